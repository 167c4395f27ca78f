//! Numbers as JSON text.

use super::{Room, Start, Token, append, put};

const EIGHT_DIGITS: u64 = 100_000_000;
const SIXTEEN_DIGITS: u64 = EIGHT_DIGITS * EIGHT_DIGITS;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Appends a signed integer.
#[inline(never)]
pub fn int(out: &mut Vec<u8>, value: i64) {
    put(out, value);
}

/// Appends an unsigned integer.
#[inline(never)]
pub fn uint(out: &mut Vec<u8>, value: u64) {
    put(out, value);
}

/// Appends an `f32` or `f64` with the fewest digits that give it back.
#[inline(never)]
pub fn float<F: zmij::Float + Into<f64> + Copy>(out: &mut Vec<u8>, value: F) {
    let mut buffer = zmij::Buffer::new();
    let text = match value.into() {
        wide if wide.is_finite() => buffer.format_finite(value),
        f64::INFINITY => "\"Infinity\"",
        f64::NEG_INFINITY => "\"-Infinity\"",
        _ => "\"NaN\"",
    };
    append(out, text.as_bytes());
}

impl Token for i64 {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        // Without a branch, as signs are hard to predict.
        (Start(b"-", usize::from(self < 0)), self.unsigned_abs()).put(room);
    }
}

impl Token for u64 {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        if self < 10_000 {
            return put_without_zeros(four_digits(self) << 32, room);
        }
        let leading = match self {
            ..EIGHT_DIGITS => self,
            EIGHT_DIGITS..SIXTEEN_DIGITS => self / EIGHT_DIGITS,
            _ => self / SIXTEEN_DIGITS,
        };
        put_without_zeros(eight_digits(leading), room);
        if self >= EIGHT_DIGITS {
            if self >= SIXTEEN_DIGITS {
                (eight_digits(self / EIGHT_DIGITS % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes().put(room);
            }
            (eight_digits(self % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes().put(room);
        }
    }
}

/// A number below 10,000 as `N` digits, with zeros in front.
pub struct Digits<const N: usize>(pub u32);

impl<const N: usize> Token for Digits<N> {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        Start(&((four_digits(self.0.into()) | ASCII_ZEROS) >> (8 * (4 - N))).to_le_bytes(), N).put(room);
    }
}

/// Adds eight digits, less the zeros that lead them.
#[inline(always)]
fn put_without_zeros(digits: u64, room: &mut Room) {
    let zero_bits = (digits | 1 << 56).trailing_zeros() & 56;
    Start(&((digits | ASCII_ZEROS) >> zero_bits).to_le_bytes(), 8 - zero_bits as usize / 8).put(room);
}

/// The digits of a number below 10⁸, one in each byte and the first lowest. Libraries use 128-bit products, which
/// WebAssembly lacks.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    // It stands for a division by 10,000.
    let high = (value * 109_951_163) >> 40;
    four_digits(high) | four_digits(value - 10_000 * high) << 32
}

#[inline(always)]
fn four_digits(value: u64) -> u64 {
    u32::from_le_bytes(FOUR_DIGITS[value as usize % FOUR_DIGITS.len()]).into()
}

/// Computing the digits instead makes decoding up to 8% slower in Node.
/// Its length is a power of two, so that looking a number up needs no check.
static FOUR_DIGITS: [[u8; 4]; 1 << 14] = {
    let (mut table, mut number) = ([[0; 4]; 1 << 14], 0);
    while number < 10_000 {
        table[number] =
            [(number / 1000) as u8, (number / 100 % 10) as u8, (number / 10 % 10) as u8, (number % 10) as u8];
        number += 1;
    }
    table
};

/// A double of up to six decimals, as prices are.
///
/// With at most 15 digits, a decimal that gives the double back is the only one, and so the shortest.
#[derive(Clone, Copy)]
pub struct ShortDecimal {
    is_negative: bool,
    millionths: u64,
}

impl ShortDecimal {
    /// `None` for any other double, and for one so small that it is written with an exponent.
    #[inline(always)]
    pub fn of(value: f64) -> Option<Self> {
        // Adding this rounds to a whole number, which the low bits then hold.
        const ROUNDER: f64 = (1_u64 << 52) as f64;
        let shifted = value.abs() * 1e6 + ROUNDER;
        let millionths = shifted.to_bits().wrapping_sub(ROUNDER.to_bits());
        let is_short =
            matches!(millionths, 0 | 100..100_000_000_000_000) && (shifted - ROUNDER) / 1e6 == value.abs();
        is_short.then_some(Self { is_negative: value.is_sign_negative(), millionths })
    }
}

impl Token for ShortDecimal {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        Start(b"-", usize::from(self.is_negative)).put(room);
        put_without_zeros(eight_digits(self.millionths / 1_000_000), room);
        let decimals = eight_digits(self.millionths % 1_000_000) >> 16;
        let count = 8 - (decimals | 1).leading_zeros() as usize / 8;
        Start(&((decimals | ASCII_ZEROS) << 8 | u64::from(b'.')).to_le_bytes(), 1 + count).put(room);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        write(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn integers_have_the_digits_that_the_standard_library_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        let tops = (1..10_000).map(|high| high * 10_000 - 1);
        let any = (0..5000).map(|_| random.u64(..) >> random.u32(..64));
        for value in edges.chain(tops).chain(any).chain([u64::MAX, 1 << 63]) {
            assert_eq!(text(|out| uint(out, value)), value.to_string());
            let signed = value.cast_signed().wrapping_neg();
            assert_eq!(text(|out| int(out, signed)), signed.to_string());
        }
    }

    #[test]
    fn short_decimals_have_the_digits_that_the_standard_library_gives() {
        let mut random = fastrand::Rng::with_seed(2);
        let any =
            (0..20_000).map(|_| (random.i64(..) >> random.u32(8..64)) as f64 / 10_f64.powi(random.i32(0..9)));
        for value in any.chain([0.0, -0.0, 1e-300, f64::MAX, f64::NAN, f64::INFINITY]) {
            if let Some(decimal) = ShortDecimal::of(value) {
                assert_eq!(text(|out| put(out, decimal)), format!("{value:?}"));
            }
        }
        assert!(ShortDecimal::of(19.99).is_some());
    }
}
