// Bytes inside a script: 13 bits in every two characters, which is 8% shorter than base64.

/** Printable ASCII, but for what would end a string or a script. */
const DIGITS = Array.from({ length: 94 }, (_, index) => 33 + index).filter((code) => !`"<\\`.includes(String.fromCharCode(code)));
const GROUP_BITS = 13;

/**
 * @param {Uint8Array} bytes
 * @returns {{ length: number, digits: string }}
 */
export function toBase91(bytes) {
  const digits = new Uint8Array(2 * Math.ceil((8 * bytes.length) / GROUP_BITS));
  for (let at = 0, bit = 0; at < digits.length; at += 2, bit += GROUP_BITS) {
    const window = bytes[bit >> 3] | (bytes[(bit >> 3) + 1] << 8) | (bytes[(bit >> 3) + 2] << 16);
    const group = (window >> (bit & 7)) % 2 ** GROUP_BITS;
    digits[at] = DIGITS[group % DIGITS.length];
    digits[at + 1] = DIGITS[Math.floor(group / DIGITS.length)];
  }
  return { length: bytes.length, digits: new TextDecoder().decode(digits) };
}

/** @param {ReturnType<typeof toBase91>} text */
export function fromBase91({ length, digits }) {
  const values = new Uint8Array(128);
  DIGITS.forEach((code, value) => (values[code] = value));
  const bytes = new Uint8Array(length);
  for (let at = 0, bit = 0; at < digits.length; at += 2, bit += GROUP_BITS) {
    const window = (values[digits.charCodeAt(at)] + DIGITS.length * values[digits.charCodeAt(at + 1)]) << (bit & 7);
    for (let part = 0; part < 3; part++) bytes[(bit >> 3) + part] |= window >> (8 * part);
  }
  return bytes;
}
