//! Tells text from binary data.

use wide::u8x16;

/// Whether bytes are UTF-8 with no control characters but tabs and line ends.
pub fn is_printable(bytes: &[u8]) -> bool {
    !has_controls(bytes) && simdutf8::basic::from_utf8(bytes).is_ok()
}

/// Whether there is a control character other than a tab or a line ending.
#[inline(never)]
pub fn has_controls(bytes: &[u8]) -> bool {
    let (blocks, rest) = bytes.as_chunks();
    for &block in blocks {
        let lanes = u8x16::from_array(block);
        let is = |byte| lanes.simd_eq(u8x16::splat(byte));
        let is_low = lanes.min(u8x16::splat(0x1f)).simd_eq(lanes);
        if (is_low & !(is(b'\t') | is(b'\n') | is(b'\r')) | is(0x7f)).any() {
            return true;
        }
    }
    rest.iter().any(|&byte| is_control(byte))
}

#[inline(always)]
fn is_control(byte: u8) -> bool {
    (byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r')) || byte == 0x7f
}

/// How many such control characters there are.
pub fn count_controls(bytes: &[u8]) -> usize {
    if has_controls(bytes) { bytes.iter().filter(|&&byte| is_control(byte)).count() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_is_judged_alike_in_a_block_and_after_one() {
        for byte in 0..=u8::MAX {
            let expected = byte.is_ascii_control() && !b"\t\n\r".contains(&byte);
            assert_eq!([has_controls(&[byte; 16]), has_controls(&[byte])], [expected; 2], "{byte}");
        }
    }
}
