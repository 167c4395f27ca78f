//! Finds keys that occur more than once in an object or a map.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// Up to this many keys, comparing each pair is faster than hashing.
const FEW: usize = 24;

/// For each key that comes again, its position in `keys` and that of its next occurrence.
#[inline]
pub fn find_repeats(buffer: &[u8], keys: &[Range<usize>]) -> Vec<(usize, usize)> {
    let text = |position: usize| &buffer[keys[position].clone()];
    let mut repeats = Vec::new();
    if keys.len() <= FEW {
        for (later, key) in keys.iter().enumerate() {
            let is_same =
                |&earlier: &usize| keys[earlier].len() == key.len() && text(earlier).iter().eq(text(later));
            repeats.extend((0..later).rfind(is_same).map(|earlier| (earlier, later)));
        }
    } else {
        let mut latest = FxHashMap::with_capacity_and_hasher(keys.len(), Default::default());
        repeats.extend((0..keys.len()).filter_map(|later| Some((latest.insert(text(later), later)?, later))));
    }
    repeats
}
