//! The two CRCs that batches and their codecs carry.
//!
//! WebAssembly has no instruction for them. So there a long input is first folded into a short one with the same
//! checksum: adding a multiple of a CRC's polynomial changes nothing, and each has a multiple with so few terms that
//! dividing by it takes only a few XORs. With the libraries alone, indexing a segment takes 18% longer in Node, and
//! decoding one of long texts 11%.

use wide::u8x16;

const BLOCK: usize = 16;
/// What is folded at a time, so that it stays in the processor's cache.
const RUN: usize = 16 << 10;

/// CRC-32C, which v2 batches have.
pub fn crc32c(bytes: &[u8]) -> u32 {
    CASTAGNOLI.of(bytes, cfg!(target_family = "wasm"))
}

/// CRC-32, which the older message formats, gzip and Avro's snappy blocks have.
pub fn crc32(bytes: &[u8]) -> u32 {
    IEEE.of(bytes, cfg!(target_family = "wasm"))
}

/// x²⁰⁹ + x¹⁴⁴ + x⁵⁴ + x³⁹ + x¹⁴ + 1, with each x standing for four bytes.
const CASTAGNOLI: Crc<5> =
    Crc { append: crc32c::crc32c_append, degree: 4 * 209, terms: [4 * 144, 4 * 54, 4 * 39, 4 * 14, 0] };

/// x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1, with each x standing for two bytes.
const IEEE: Crc<4> =
    Crc { append: zlib_rs::crc32::crc32, degree: 2 * 300, terms: [2 * 155, 2 * 117, 2 * 89, 0] };

/// A library's CRC, and a multiple of its polynomial with exponents in bytes.
struct Crc<const TERMS: usize> {
    append: fn(u32, &[u8]) -> u32,
    degree: usize,
    terms: [usize; TERMS],
}

impl<const TERMS: usize> Crc<TERMS> {
    #[inline(always)]
    fn of(&self, bytes: &[u8], may_fold: bool) -> u32 {
        if !may_fold || bytes.len() < 2 * self.degree {
            return (self.append)(0, bytes);
        }
        let (blocks, _) = bytes[..bytes.len() - self.degree].as_chunks::<BLOCK>();
        // The quotient's latest bytes, and room for the next run's.
        let mut quotient = vec![0; self.degree + bytes.len().min(RUN)];
        // A CRC starts by inverting the first four bytes.
        let mut start = u8x16::from_array(u128::from(u32::MAX).to_le_bytes());
        for run in blocks.chunks(RUN / BLOCK) {
            for (block, at) in run.iter().zip((0..).step_by(BLOCK)) {
                let (before, next) = quotient[at..][..self.degree + BLOCK].split_at_mut(self.degree);
                let block_at =
                    |term: usize| u8x16::from_array(before[term..][..BLOCK].try_into().unwrap_or_default());
                let mut sum = u8x16::from_array(*block) ^ std::mem::take(&mut start);
                for term in self.terms {
                    sum ^= block_at(term);
                }
                next.copy_from_slice(sum.as_array());
            }
            quotient.copy_within(run.len() * BLOCK..run.len() * BLOCK + self.degree, 0);
        }
        let mut remainder = bytes[blocks.len() * BLOCK..].to_vec();
        for term in self.terms {
            xor(&mut remainder, &quotient[term..self.degree]);
        }
        (self.append)(u32::MAX, &remainder)
    }
}

fn xor(target: &mut [u8], other: &[u8]) {
    let (blocks, rest) = other.as_chunks::<BLOCK>();
    let (whole, after) = target.split_at_mut(blocks.len() * BLOCK);
    for (target, block) in whole.as_chunks_mut().0.iter_mut().zip(blocks) {
        *target = (u8x16::from_array(*target) ^ u8x16::from_array(*block)).to_array();
    }
    after.iter_mut().zip(rest).for_each(|(target, byte)| *target ^= byte);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_gives_the_libraries_checksums() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(3 * RUN).collect();
        let edges = [1200, 1672, RUN + 600, RUN + 836].into_iter().flat_map(|edge| edge - 17..edge + 17);
        for length in edges.chain((0..40).map(|_| random.usize(..=bytes.len()))) {
            assert_eq!(CASTAGNOLI.of(&bytes[..length], true), crc32c::crc32c(&bytes[..length]), "{length}");
            assert_eq!(
                IEEE.of(&bytes[..length], true),
                zlib_rs::crc32::crc32(0, &bytes[..length]),
                "{length}"
            );
        }
    }
}
