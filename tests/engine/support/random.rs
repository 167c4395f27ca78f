//! Seeded values that favour the edges, for the property tests.

use fastrand::Rng;

/// Text with escapes and characters of every UTF-8 length.
pub fn text(random: &mut Rng) -> String {
    let alphabet = ['a', 'b', 'Z', '7', ' ', '"', '\\', '\n', '\0', 'é', '大', '😀'];
    (0..length(random, 70)).map(|_| random.choice(alphabet).unwrap()).collect()
}

pub fn bytes(random: &mut Rng) -> Vec<u8> {
    (0..length(random, 70)).map(|_| random.u8(..)).collect()
}

/// Mostly short.
pub fn length(random: &mut Rng, longest: usize) -> usize {
    if random.u8(..6) == 0 { random.usize(..=longest) } else { random.usize(..=longest.min(4)) }
}

/// Every varint length is as likely as every other.
pub fn long(random: &mut Rng) -> i64 {
    match random.u8(..12) {
        0 => random.choice([0, -1, i64::MIN, i64::MAX]).unwrap(),
        _ => random.i64(..) >> random.u32(..64),
    }
}

pub fn int(random: &mut Rng) -> i32 {
    match random.u8(..12) {
        0 => random.choice([0, -1, i32::MIN, i32::MAX]).unwrap(),
        _ => random.i32(..) >> random.u32(..32),
    }
}

pub fn double(random: &mut Rng) -> f64 {
    match random.u8(..8) {
        0 => random.choice([0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY]).unwrap(),
        1 => f64::from_bits(random.u64(..)),
        _ => f64::from(int(random)) / 100.0,
    }
}
