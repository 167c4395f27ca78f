//! Finds keys that occur more than once in an object or a map.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// Up to this many keys, comparing each pair is faster than hashing.
const FEW: usize = 24;

/// From this many on, sorting takes a tenth of the memory that hashing does.
const MANY: usize = 1 << 16;

/// For each key that comes again, its position in `keys` and that of its next occurrence.
#[inline]
pub fn find_repeats(buffer: &[u8], keys: &[Range<usize>]) -> Vec<(usize, usize)> {
    let text = |position: usize| &buffer[keys[position].clone()];
    let mut repeats = Vec::new();
    if keys.len() <= FEW {
        let mut met = 0_u64;
        for (later, key) in keys.iter().enumerate() {
            // Only a key that is like an earlier one in length and in its last byte is compared.
            let bit = 1 << ((5 * key.len() + usize::from(text(later).last().copied().unwrap_or(0))) % 64);
            if met & bit != 0 {
                repeats.extend(
                    (0..later).rfind(|&earlier| text(earlier) == text(later)).map(|earlier| (earlier, later)),
                );
            }
            met |= bit;
        }
    } else if keys.len() >= MANY {
        let mut sorted: Vec<u32> = (0..keys.len() as u32).collect();
        sorted.sort_unstable_by_key(|&position| (text(position as usize), position));
        let neighbours = sorted.windows(2).map(|pair| (pair[0] as usize, pair[1] as usize));
        repeats.extend(neighbours.filter(|&(earlier, later)| text(earlier) == text(later)));
        repeats.sort_unstable_by_key(|&(_, later)| later);
    } else {
        let mut latest = FxHashMap::with_capacity_and_hasher(keys.len(), Default::default());
        repeats.extend((0..keys.len()).filter_map(|later| Some((latest.insert(text(later), later)?, later))));
    }
    repeats
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_and_many_keys_give_the_same_repeats() {
        for count in [FEW, FEW + 1, MANY] {
            let keys: Vec<_> = (0..count).map(|index| index % 3..index % 3 + 1).collect();
            let expected: Vec<_> = (3..count).map(|later| (later - 3, later)).collect();
            assert!(find_repeats(b"cab", &keys) == expected, "{count}");
        }
    }
}
