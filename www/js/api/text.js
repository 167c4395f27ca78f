// The engine's output as a string.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const NEWLINE = 10;

/**
 * Long strings are made in fresh memory, which is slower than decoding. So lines are taken about `piece` bytes at a time.
 * @param {Uint8Array} lines
 * @param {number} [piece]
 */
export function textOf(lines, piece = 1 << 16) {
  let text = "";
  for (let [at, end] = [0, 0]; at < lines.length; at = end) {
    end = lines.indexOf(NEWLINE, at + piece) + 1 || lines.length;
    text += decoder.decode(lines.subarray(at, end));
  }
  return text;
}
