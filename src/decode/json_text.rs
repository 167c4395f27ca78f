//! Appends JSON tokens to a buffer.
//!
//! In WebAssembly a copy of unknown length is a call into the runtime, which costs more than decoding a small
//! field. So short runs are copied as whole fixed-size blocks, and the buffer is then cut back to length.

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 16;

/// Appends the first `length` bytes of `block`.
#[inline(always)]
pub(super) fn append_block<const N: usize>(out: &mut Vec<u8>, block: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(block);
    out.truncate(end);
}

/// Appends bytes that need no escaping and are usually few.
#[inline]
pub fn append(out: &mut Vec<u8>, bytes: &[u8]) {
    let length = bytes.len();
    let mut block = [0; 2 * BLOCK];
    match length {
        0 => return,
        1..4 => {
            block[0] = bytes[0];
            block[length / 2] = bytes[length / 2];
            block[length - 1] = bytes[length - 1];
        }
        4..8 => copy_both_ends::<4>(&mut block, bytes),
        8..16 => copy_both_ends::<8>(&mut block, bytes),
        16..=32 => copy_both_ends::<16>(&mut block, bytes),
        _ => return out.extend_from_slice(bytes),
    }
    append_block(out, &block, length);
}

#[inline(always)]
fn copy_both_ends<const N: usize>(block: &mut [u8], bytes: &[u8]) {
    let tail = bytes.len() - N;
    block[..N].copy_from_slice(&bytes[..N]);
    block[tail..][..N].copy_from_slice(&bytes[tail..][..N]);
}

/// Appends a signed integer.
#[inline]
pub fn int(out: &mut Vec<u8>, value: i64) {
    if value < 0 {
        out.push(b'-');
    }
    uint(out, value.unsigned_abs());
}

/// Appends an unsigned integer.
#[inline]
pub fn uint(out: &mut Vec<u8>, value: u64) {
    append(out, itoa::Buffer::new().format(value).as_bytes());
}

/// Appends a quoted, escaped string.
#[inline]
pub fn string(out: &mut Vec<u8>, text: &str) {
    quote(out, text.as_bytes(), 0..text.len());
}

/// Appends `bytes[range]` as a string. If it is not UTF-8, appends nothing and gives the bad byte's position.
#[inline]
pub fn utf8(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> Result<(), usize> {
    let start = out.len();
    let is_ascii = quote(out, bytes, range.clone());
    if is_ascii || simdutf8::basic::from_utf8(&bytes[range.clone()]).is_ok() {
        return Ok(());
    }
    out.truncate(start);
    Err(range.start + str::from_utf8(&bytes[range]).map_or_else(|error| error.valid_up_to(), str::len))
}

/// Appends bytes as a string of `0x` and hex digits.
pub fn hex(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(b"\"0x");
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    hex::encode_to_slice(bytes, &mut out[start..]).expect("two digits were reserved for each byte");
    out.push(b'"');
}

/// The position of the first quote, backslash or control character from `at` on, or the end.
#[inline]
pub fn find_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&block) = bytes[at..].first_chunk() {
        let plain = specials(u8x16::from_array(block)).trailing_zeros() as usize;
        if plain < BLOCK {
            return at + plain;
        }
        at += BLOCK;
    }
    at + bytes[at..].iter().take_while(|&&byte| !is_special(byte)).count()
}

#[inline(always)]
fn specials(block: u8x16) -> u32 {
    let control = block.min(u8x16::splat(0x1f)).simd_eq(block);
    (control | block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
}

#[inline(always)]
fn is_special(byte: u8) -> bool {
    byte < 0x20 || byte == b'"' || byte == b'\\'
}

/// Appends `bytes[range]` quoted and escaped, and says whether it was all ASCII. Looks past the range where it can.
#[inline]
fn quote(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> bool {
    out.push(b'"');
    let (mut at, mut high_bits) = (range.start, 0);
    while at < range.end {
        let Some(block) = bytes[at..].first_chunk::<BLOCK>() else { break };
        let lanes = u8x16::from_array(*block);
        let wanted = (range.end - at).min(BLOCK);
        let plain = (specials(lanes) | 1 << wanted).trailing_zeros() as usize;
        high_bits |= lanes.to_bitmask() & ((1 << plain) - 1);
        append_block(out, block, plain);
        at += plain;
        if plain < wanted {
            escape(out, bytes[at]);
            at += 1;
        }
    }
    for &byte in &bytes[at..range.end] {
        high_bits |= u32::from(byte & 0x80);
        if is_special(byte) { escape(out, byte) } else { out.push(byte) }
    }
    out.push(b'"');
    high_bits == 0
}

fn escape(out: &mut Vec<u8>, byte: u8) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        _ => {
            let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble & 15)];
            return out.extend_from_slice(&[b'\\', b'u', b'0', b'0', digit(byte >> 4), digit(byte)]);
        }
    };
    out.extend_from_slice(&[b'\\', letter]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_integers_parse_back_with_serde() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = ['a', 'b', 'c', ' ', '"', '\\', '\n', '\u{1}', '\u{7f}', 'é', '大', '😀'];
        for _ in 0..2000 {
            let text: String = (0..random.usize(..50)).map(|_| random.choice(alphabet).unwrap()).collect();
            let surrounded = [b"\xff\"", text.as_bytes(), &vec![0xff; random.usize(..20)]].concat();
            let number = random.i64(..) >> random.u32(..64);
            let mut out = b"[".to_vec();
            utf8(&mut out, &surrounded, 2..2 + text.len()).unwrap();
            out.push(b',');
            int(&mut out, number);
            out.push(b']');
            assert_eq!(serde_json::from_slice::<(String, i64)>(&out).unwrap(), (text, number));
        }
    }

    #[test]
    fn invalid_utf8_is_located_and_leaves_nothing() {
        let mut out = Vec::new();
        assert_eq!(utf8(&mut out, b"..abc\xc3(0123456789abcdef", 2..9), Err(5));
        assert!(out.is_empty());
    }
}
