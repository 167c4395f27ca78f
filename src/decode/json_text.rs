//! Appends JSON tokens to a buffer.
//!
//! In WebAssembly a copy of unknown length is a call into the runtime, which costs more than decoding a small
//! field. So short runs are copied as whole fixed-size blocks, and the buffer is then cut back to length.

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 16;
const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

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
    match bytes.len() {
        ..4 => bytes.iter().for_each(|&byte| out.push(byte)),
        4..8 => append_both_ends::<4>(out, bytes),
        8..16 => append_both_ends::<8>(out, bytes),
        16..=32 => append_both_ends::<16>(out, bytes),
        _ => out.extend_from_slice(bytes),
    }
}

/// Two blocks that overlap cover any length from one block to two.
#[inline(always)]
fn append_both_ends<const N: usize>(out: &mut Vec<u8>, bytes: &[u8]) {
    if let (Some(first), Some(last)) = (bytes.first_chunk::<N>(), bytes.last_chunk::<N>()) {
        append_block(out, first, bytes.len() - N);
        out.extend_from_slice(last);
    }
}

/// Appends `source[range]`, which needs no escaping. Looks past the range where it can.
#[inline(always)]
pub fn append_from(out: &mut Vec<u8>, source: &[u8], range: Range<usize>) {
    match source[range.start..].first_chunk::<BLOCK>() {
        Some(block) if range.len() <= BLOCK => append_block(out, block, range.len()),
        _ => append(out, &source[range]),
    }
}

/// Appends a signed integer.
#[inline]
pub fn int(out: &mut Vec<u8>, value: i64) {
    // Without a branch, as signs are hard to predict.
    append_block(out, b"-", usize::from(value < 0));
    uint(out, value.unsigned_abs());
}

/// Appends an unsigned integer.
#[inline]
pub fn uint(out: &mut Vec<u8>, value: u64) {
    match value {
        ..10 => return out.push(b'0' + value as u8),
        EIGHT_DIGITS.. => return long_uint(out, value),
        _ => {}
    }
    let digits = eight_digits(value);
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    append_block(out, &((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes(), 8 - zeros);
}

fn long_uint(out: &mut Vec<u8>, value: u64) {
    uint(out, value / EIGHT_DIGITS);
    out.extend_from_slice(&(eight_digits(value % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes());
}

/// The digits of a number below 10⁸, one in each byte and the first lowest. It halves all its parts at once, with
/// multiplications that stand for division. Libraries use 128-bit products, which WebAssembly lacks.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let (high, low) = (value as u32 / 10_000, value as u32 % 10_000);
    let fours = u64::from(high) | u64::from(low) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

/// Appends a double of up to six decimals, as prices are, and says whether it was one.
///
/// With at most 15 digits, a decimal that gives the double back is the only one, and so the shortest.
#[inline]
pub(super) fn short_decimal(out: &mut Vec<u8>, value: f64) -> bool {
    let millionths = (value.abs() * 1e6).round_ties_even();
    let is_short = (1e2..1e15).contains(&millionths) && millionths / 1e6 == value.abs();
    if is_short {
        if value < 0.0 {
            out.push(b'-');
        }
        let whole = u64::from(value.abs() as u32);
        uint(out, whole);
        let decimals = eight_digits(millionths as u64 - 1_000_000 * whole) >> 16;
        let count = 8 - (decimals | 1).leading_zeros() as usize / 8;
        append_block(out, &((decimals | ASCII_ZEROS) << 8 | u64::from(b'.')).to_le_bytes(), 1 + count);
    }
    is_short
}

/// Appends a quoted, escaped string.
#[inline]
pub fn string(out: &mut Vec<u8>, text: &str) {
    quote(out, text.as_bytes(), 0..text.len());
}

/// Appends `bytes[range]` as a string. If it is not UTF-8, appends nothing and gives the bad byte's position.
#[inline(always)]
pub fn utf8(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> Result<(), usize> {
    if let Some(block) = bytes[range.start..].first_chunk::<BLOCK>().filter(|_| range.len() <= BLOCK) {
        let lanes = u8x16::from_array(*block);
        if (specials(lanes) | lanes.to_bitmask()).trailing_zeros() as usize >= range.len() {
            out.push(b'"');
            append_block(out, block, range.len());
            out.push(b'"');
            return Ok(());
        }
    }
    any_utf8(out, bytes, range)
}

/// For text that is longer than a block, or not plain ASCII.
fn any_utf8(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> Result<(), usize> {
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

/// The position of the first quote, backslash or control character from `at` on, or the end; and whether all before
/// it is ASCII.
#[inline(always)]
pub fn find_special(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut high_bits = 0;
    while let Some(&block) = bytes[at..].first_chunk() {
        let lanes = u8x16::from_array(block);
        let plain = (specials(lanes) | 1 << BLOCK).trailing_zeros() as usize;
        high_bits |= lanes.to_bitmask() & ((1 << plain) - 1);
        if plain < BLOCK {
            return (at + plain, high_bits == 0);
        }
        at += BLOCK;
    }
    let end = at + bytes[at..].iter().take_while(|&&byte| !is_special(byte)).count();
    (end, high_bits == 0 && bytes[at..end].is_ascii())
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
    // The common case has no step that waits for the one before, so the processor runs ahead.
    for block in bytes[range.clone()].as_chunks::<BLOCK>().0 {
        let lanes = u8x16::from_array(*block);
        if specials(lanes) != 0 {
            break;
        }
        out.extend_from_slice(block);
        (at, high_bits) = (at + BLOCK, high_bits | lanes.to_bitmask());
    }
    while at < range.end {
        let Some(lanes) = block_at(bytes, at) else { break };
        let wanted = (range.end - at).min(BLOCK);
        let plain = (specials(lanes) | 1 << wanted).trailing_zeros() as usize;
        high_bits |= lanes.to_bitmask() & ((1 << plain) - 1);
        append_block(out, &lanes.to_array(), plain);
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

/// The bytes from `at` on, filled up with zeros near the end. `None` if there are fewer than a block in all.
#[inline(always)]
fn block_at(bytes: &[u8], at: usize) -> Option<u8x16> {
    let block = match bytes[at..].first_chunk() {
        Some(&block) => block,
        None => (u128::from_le_bytes(*bytes.last_chunk()?) >> (8 * (at + BLOCK - bytes.len()))).to_le_bytes(),
    };
    Some(u8x16::from_array(block))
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
    fn short_decimals_have_the_digits_that_the_standard_library_gives() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let value = (random.i64(..) >> random.u32(8..64)) as f64 / 10_f64.powi(random.i32(0..9));
            let mut out = Vec::new();
            let expected = if short_decimal(&mut out, value) { format!("{value:?}") } else { String::new() };
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
        assert!(short_decimal(&mut Vec::new(), 19.99));
    }

    #[test]
    fn invalid_utf8_is_located_and_leaves_nothing() {
        let mut out = Vec::new();
        assert_eq!(utf8(&mut out, b"..abc\xc3(0123456789abcdef", 2..9), Err(5));
        assert!(out.is_empty());
    }
}
