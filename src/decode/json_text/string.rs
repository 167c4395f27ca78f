//! Text as JSON strings, a block at a time.

use std::ops::Range;

use wide::u8x16;

use super::{BLOCK, Room, Start, Token, padded, put};

/// Appends a quoted, escaped string.
pub fn string(out: &mut Vec<u8>, text: &str) {
    match ShortText::of(text.as_bytes(), 0..text.len()) {
        Some(text) => put(out, text),
        None => _ = quote(out, text.as_bytes(), 0..text.len()),
    }
}

/// Appends `bytes[range]` as a string. If it is not UTF-8, appends nothing and gives the bad byte's position.
pub fn utf8(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> Result<(), usize> {
    let Some(text) = ShortText::of(bytes, range.clone()) else { return any_utf8(out, bytes, range) };
    put(out, text);
    Ok(())
}

/// Plain ASCII of up to two blocks, as most names and ids are.
#[derive(Clone, Copy)]
pub struct ShortText {
    blocks: [u8x16; 2],
    length: usize,
}

impl ShortText {
    /// `None` if `bytes[range]` is any other text.
    #[inline(always)]
    pub fn of(bytes: &[u8], range: Range<usize>) -> Option<Self> {
        let length = range.end.wrapping_sub(range.start);
        let first = block_at(bytes, range.start);
        // The second block is the text's last, so that it never lies past the end.
        let last = match bytes.get(..range.end)?.last_chunk() {
            Some(&last) if length > BLOCK => u8x16::from_array(last),
            _ => u8x16::splat(b' '),
        };
        let unplain = |block: u8x16| (specials(block) | block).to_bitmask();
        let plain = (unplain(first) | unplain(last) << BLOCK).trailing_zeros() as usize;
        (plain >= length && (length <= BLOCK || plain == 2 * BLOCK))
            .then_some(Self { blocks: [first, last], length })
    }
}

impl Token for ShortText {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        let of_last = if self.length > BLOCK { BLOCK } else { 0 };
        let text = (
            Start(self.blocks[0].as_array(), self.length - of_last),
            Start(self.blocks[1].as_array(), of_last),
        );
        (b"\"", text, b"\"").put(room);
    }
}

/// [`utf8`] for text that is long, or not plain ASCII.
#[inline(never)]
pub fn any_utf8(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> Result<(), usize> {
    let start = out.len();
    let is_ascii = quote(out, bytes, range.clone());
    if is_ascii || simdutf8::basic::from_utf8(&bytes[range.clone()]).is_ok() {
        return Ok(());
    }
    out.truncate(start);
    Err(range.start + str::from_utf8(&bytes[range]).map_or_else(|error| error.valid_up_to(), str::len))
}

/// The position of the first quote, backslash or control character from `at` on, or the end; and whether all before
/// it is ASCII.
#[inline(always)]
pub fn find_special(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut high_bits = 0;
    loop {
        // The zeros past the end are control characters.
        let block = block_at(bytes, at);
        let plain = (specials(block).to_bitmask() | 1 << BLOCK).trailing_zeros() as usize;
        high_bits |= block.to_bitmask() & ((1 << plain) - 1);
        if plain < BLOCK {
            return (at + plain, high_bits == 0);
        }
        at += BLOCK;
    }
}

/// Sets the lanes that JSON must escape.
#[inline(always)]
fn specials(block: u8x16) -> u8x16 {
    let control = block.min(u8x16::splat(0x1f)).simd_eq(block);
    control | block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))
}

/// Appends `bytes[range]` quoted and escaped, and says whether it was all ASCII. Looks past the range where it can.
#[inline(never)]
fn quote(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) -> bool {
    out.push(b'"');
    let (mut at, mut high_bits) = (range.start, 0);
    while at < range.end {
        // In long text no step waits for the one before, so the processor runs ahead.
        while let Some(run) = bytes[at..range.end].first_chunk::<{ 2 * BLOCK }>() {
            let [first, second] = wide::bytemuck::cast::<_, [u8x16; 2]>(*run);
            if (specials(first) | specials(second)).to_bitmask() != 0 {
                break;
            }
            put(out, run);
            (at, high_bits) = (at + run.len(), high_bits | (first | second).to_bitmask());
        }
        let (block, wanted) = (block_at(bytes, at), (range.end - at).min(BLOCK));
        let plain = (specials(block).to_bitmask() | 1 << wanted).trailing_zeros() as usize;
        high_bits |= block.to_bitmask() & ((1 << plain) - 1);
        at += plain;
        let escape = (plain < wanted).then(|| Escape(bytes[at]));
        at += usize::from(escape.is_some());
        put(out, (Start(block.as_array(), plain), escape));
    }
    out.push(b'"');
    high_bits == 0
}

/// The bytes from `at` on, filled up with zeros near the end.
#[inline(always)]
fn block_at(bytes: &[u8], at: usize) -> u8x16 {
    let rest = &bytes[at..];
    u8x16::from_array(rest.first_chunk().copied().unwrap_or_else(|| padded(rest)))
}

/// A quote, a backslash or a control character.
struct Escape(u8);

impl Token for Escape {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble & 15)];
        let letter = match self.0 {
            byte @ (b'"' | b'\\') => byte,
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            byte => return (b"\\u00", &[digit(byte >> 4), digit(byte)]).put(room),
        };
        [b'\\', letter].put(room);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_parse_back_with_serde() {
        let mut random = fastrand::Rng::with_seed(1);
        let rare = ['"', '\\', '\n', '\u{1}', '\u{7f}', 'é', '大', '😀'];
        for _ in 0..5000 {
            let one_in = random.u32(1..100);
            let text: String = (0..random.usize(..80))
                .map(|_| {
                    if random.u32(..one_in) == 0 {
                        random.choice(rare).unwrap()
                    } else {
                        random.alphanumeric()
                    }
                })
                .collect();
            let [before, after] = [(); 2].map(|()| vec![random.u8(..); random.usize(..20)]);
            let mut out = Vec::new();
            utf8(
                &mut out,
                &[&before, text.as_bytes(), &after].concat(),
                before.len()..before.len() + text.len(),
            )
            .unwrap();
            assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
        }
    }

    #[test]
    fn invalid_utf8_is_located_and_leaves_nothing() {
        let mut out = Vec::new();
        assert_eq!(utf8(&mut out, b"..abc\xc3(0123456789abcdef", 2..9), Err(5));
        assert!(out.is_empty());
    }
}
