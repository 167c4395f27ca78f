//! Headers grouped by key. Keys are compared byte for byte, as every client does.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::kafka::record::Header;
use crate::kafka::size;

/// Up to this many headers, repeats are looked for without allocating.
const FEW: usize = 256;

/// The headers that share one key.
#[derive(Clone, Debug)]
pub struct KeyGroup<'a> {
    headers: &'a [Header<'a>],
    /// Their positions in the record, in order. Never empty.
    pub positions: Vec<u32>,
}

impl<'a> KeyGroup<'a> {
    /// The group at `positions`, which [`groups`] gave for the same headers.
    pub fn at(headers: &'a [Header<'a>], positions: &[u32]) -> Self {
        Self { headers, positions: positions.to_vec() }
    }

    /// The headers, in order.
    pub fn headers(&self) -> impl Iterator<Item = &'a Header<'a>> {
        self.positions.iter().map(|&position| &self.headers[position as usize])
    }

    /// The one that code gets if it stops at the first match.
    pub fn first(&self) -> &'a Header<'a> {
        &self.headers[self.positions[0] as usize]
    }

    /// The one that most clients return.
    pub fn last(&self) -> &'a Header<'a> {
        &self.headers[self.positions[self.positions.len() - 1] as usize]
    }

    /// Whether any two values differ. Null differs from empty.
    pub fn values_differ(&self) -> bool {
        self.headers().any(|header| header.value != self.first().value)
    }

    /// How the key repeats: `twice, with different values`.
    pub fn repetition(&self) -> String {
        let values = if self.values_differ() { "different values" } else { "the same value" };
        match self.positions.len() {
            2 => ["twice, with ", values].concat(),
            count => format!("{count} times, with {values}"),
        }
    }

    /// What they take on the wire.
    pub fn wire_size(&self) -> u64 {
        self.headers().map(|header| size::header(header).total()).sum()
    }
}

/// One group for each key, in the order in which the keys first appear.
pub fn groups<'a>(headers: &'a [Header<'a>]) -> Vec<KeyGroup<'a>> {
    let mut groups: Vec<KeyGroup> = Vec::new();
    let mut index_of = FxHashMap::default();
    for (position, header) in (0..).zip(headers) {
        let index = *index_of.entry(&*header.key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.positions.push(position),
            None => groups.push(KeyGroup { headers, positions: vec![position] }),
        }
    }
    groups
}

/// The groups with more than one header.
#[inline]
pub fn repeated<'a>(headers: &'a [Header<'a>]) -> Vec<KeyGroup<'a>> {
    if headers.len() < 2 || headers.len() <= FEW && !any_repeats(headers) {
        return Vec::new();
    }
    groups(headers).into_iter().filter(|group| group.positions.len() > 1).collect()
}

/// Compares a key with the earlier ones only if one of them had the same hash.
fn any_repeats(headers: &[Header]) -> bool {
    let mut seen = [0_u64; 16];
    headers.iter().enumerate().any(|(position, header)| {
        let hash = FxBuildHasher.hash_one(&*header.key);
        let (word, bit) = (&mut seen[(hash >> 6) as usize % 16], 1 << (hash % 64));
        let collides = *word & bit != 0;
        *word |= bit;
        collides && headers[..position].iter().any(|earlier| earlier.key == header.key)
    })
}
