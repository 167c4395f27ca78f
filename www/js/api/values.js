// Hands many small values to the engine in a few large pieces, as each call into it has a cost.

/** @import * as Api from "./types.js" */

/** Small enough that a piece stays in the processor's cache. */
const PIECE_BYTES = 1 << 16;
const PIECE_VALUES = 4096;

const text = new TextDecoder();

/** @param {unknown} value */
const isValue = (value) => value === null || value instanceof Uint8Array;

/** @type {(finding: Api.Finding, index: number) => void} */
function throwErrors({ severity, code, message }, index) {
  if (severity === "error") throw new Error(`Value ${index}: ${code}: ${message}`);
}

/**
 * @param {import("#worker").ValueDecoder} engine
 * @returns {Api.Decoder}
 */
export function valueDecoder(engine) {
  const lengths = new Int32Array(PIECE_VALUES);
  const piece = new Uint8Array(PIECE_BYTES);
  return {
    decodeValues(values, onFinding = throwErrors) {
      if (!values.every(isValue)) throw new TypeError("A value is a Uint8Array or null.");
      let [lines, first] = ["", 0];
      /** @type {[Api.Finding, number][]} */
      const findings = [];
      /** @type {import("#worker").ValueOutput} */
      const output = {
        write: (chunk) => (lines = text.decode(chunk)),
        report: (code, severity, message, index) => findings.push([{ code, severity, message }, first + index]),
      };
      while (first < values.length) {
        let [count, size, packed] = [0, 0, /** @type {Uint8Array} */ (piece)];
        for (; count < PIECE_VALUES && first + count < values.length; count++) {
          const value = values[first + count];
          const length = value?.length ?? 0;
          if (size + length > PIECE_BYTES && count > 0) break;
          if (value && length > PIECE_BYTES) packed = value;
          else if (value) piece.set(value, size);
          lengths[count] = value ? length : -1;
          size += length;
        }
        engine.decode(packed.subarray(0, size), lengths.subarray(0, count), output);
        first += count;
      }
      engine.flush(output);
      for (const [finding, index] of findings) onFinding(finding, index);
      return lines;
    },
  };
}
