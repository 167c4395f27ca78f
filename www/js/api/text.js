// The engine's output as a string.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const NEWLINE = 10;
/** Longer strings are made in fresh memory, which is slower than decoding. */
const LARGE_PIECE = 1 << 16;

/**
 * Node decodes slowly from a piece's first accent to its end. So pieces of whole lines start at about `least` bytes,
 * and grow only while they are ASCII.
 * @param {Uint8Array} lines
 * @param {number} [least]
 */
export function textOf(lines, least = 1 << 10) {
  let text = "";
  for (let [at, end, size] = [0, 0, least]; at < lines.length; at = end) {
    end = lines.indexOf(NEWLINE, at + size) + 1 || lines.length;
    const piece = decoder.decode(lines.subarray(at, end));
    text += piece;
    if (piece.length < end - at) size = least;
    else if (size < LARGE_PIECE) size *= 2;
  }
  return text;
}
