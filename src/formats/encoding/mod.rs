//! What a format needs to encode: the way back from the text that is shown to the bytes.

mod error;
mod json;
pub(crate) mod scalars;

use std::collections::VecDeque;
use std::hash::Hash;

pub(crate) use error::listed;
pub use error::{EncodeError, EncodeResult};
pub use json::JsonValue;
pub(crate) use json::compact;
use rustc_hash::FxHashMap;

use crate::decode::{Result, Sink};
use crate::protocol::{Finding, Severity};

/// A value decoded by itself, with no decoder around it.
pub(crate) struct DecodedValue {
    /// After a failure, what decoded before it. Empty if nothing did.
    pub json: String,
    /// How many bytes it took, or else the path of the field at which it failed.
    pub length: std::result::Result<usize, String>,
    pub error: Option<String>,
    pub findings: Vec<Finding>,
}

impl DecodedValue {
    /// Runs `decode` with a sink of its own.
    pub fn by(decode: impl FnOnce(&mut Sink) -> Result<usize>) -> Self {
        let mut sink = Sink::default();
        let start = sink.checkpoint();
        let result = decode(&mut sink);
        let error = result
            .as_ref()
            .err()
            .map(|error| format!("stopped at byte {}: {}", error.bytes().start, error.cause()));
        let length = result.map_err(|error| sink.recover(&start, &error));
        Self {
            json: String::from_utf8_lossy(sink.json()).into_owned(),
            length,
            error,
            findings: sink.findings,
        }
    }

    /// Refuses text of `length` bytes unless all of it decoded.
    pub fn require_whole(self, length: usize) -> EncodeResult<()> {
        let reported = self.findings.iter().find(|finding| finding.severity == Severity::Error);
        match (self.error, reported, self.length) {
            (Some(error), ..) => Err(EncodeError::new(error)),
            (_, Some(finding), _) => Err(EncodeError::from_sentence(&finding.problem)),
            (_, _, Ok(end)) if end < length => {
                Err(EncodeError::new(format!("more text follows its end at byte {end}")))
            }
            _ => Ok(()),
        }
    }
}

/// For each item of an edited list, the old item that it is, or that it was changed from.
pub(crate) fn counterparts<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let is_in_place = |index: usize| old.len() == new.len() && old[index] == new[index];
    let mut unused = FxHashMap::<&T, VecDeque<usize>>::default();
    for index in (0..old.len()).filter(|&index| !is_in_place(index)) {
        unused.entry(&old[index]).or_default().push_back(index);
    }
    let mut found: Vec<_> = (0..new.len())
        .map(|index| if is_in_place(index) { Some(index) } else { unused.get_mut(&new[index])?.pop_front() })
        .collect();
    // With items added or removed as well, nothing tells which changed item is which.
    if old.len() == new.len() {
        let mut changed: Vec<_> = unused.into_values().flatten().collect();
        changed.sort_unstable();
        found
            .iter_mut()
            .filter(|slot| slot.is_none())
            .zip(changed)
            .for_each(|(slot, index)| *slot = Some(index));
    }
    found
}
