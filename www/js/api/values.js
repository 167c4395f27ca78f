// Hands many small values to the engine in a few large pieces, as each call into it has a cost.

import { textOf } from "./text.js";

/** @import * as Api from "./types.js" */

/** Small enough that a piece stays in the processor's cache. */
const PIECE_BYTES = 1 << 16;
const PIECE_VALUES = 4096;
/** Most polls give less text than this, and so a string in one piece. */
const TEXT_BYTES = 1 << 18;

/** @type {(finding: Api.Finding, index: number) => void} */
function throwErrors({ severity, code, message }, index) {
  if (severity === "error") throw new Error(`Value ${index}: ${code}: ${message}`);
}

/**
 * @param {import("#engine").ValueDecoder} engine
 * @returns {Api.Decoder}
 */
export function valueDecoder(engine) {
  const lengths = new Int32Array(PIECE_VALUES);
  const piece = new Uint8Array(PIECE_BYTES);
  /** @type {Uint8Array} A view of the engine's memory. */
  let lines = piece;
  /** @type {[Api.Finding, number][]} */
  const findings = [];
  let first = 0;
  /** @type {import("#engine").ValueOutput} */
  const output = {
    write: (chunk) => (lines = chunk),
    report: (code, severity, message, index) => findings.push([{ code, severity, message }, first + index]),
  };

  /**
   * Decodes as many values from `first` on as a piece holds.
   * @param {(Uint8Array | null)[]} values
   */
  function decodePiece(values) {
    let [count, size, packed] = [0, 0, /** @type {Uint8Array} */ (piece)];
    for (; count < PIECE_VALUES && first + count < values.length; count++) {
      const value = values[first + count];
      if (value !== null && !(value instanceof Uint8Array)) throw new TypeError("A value is a Uint8Array or null.");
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

  /** @param {typeof throwErrors} onFinding */
  function takeLines(onFinding) {
    engine.flush(output);
    for (const [finding, index] of findings.splice(0)) onFinding(finding, index);
    return lines;
  }

  /** Forgets whatever a call that threw left behind. */
  function start() {
    takeLines(() => {});
    first = 0;
  }

  return {
    decodeValues(values, onFinding = throwErrors) {
      for (start(); first < values.length; ) decodePiece(values);
      return textOf(takeLines(onFinding), TEXT_BYTES);
    },
    decodeValuesTo(write, values, onFinding = throwErrors) {
      for (start(); first < values.length; write(takeLines(onFinding).slice())) decodePiece(values);
    },
  };
}
