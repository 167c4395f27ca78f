//! What the records leave out of the groups' history, and the sentences that say so.

use crate::decode::plural;
use crate::engine::store::{Index, IndexEntry};

/// The offsets that the input has of one partition, markers and aborted records included.
#[derive(Clone, Copy)]
struct Offsets {
    first: i64,
    last: i64,
    count: u64,
}

#[derive(Default)]
pub(super) struct Coverage {
    /// By the partition's position in the index.
    partitions: Vec<Option<Offsets>>,
    aborted: u32,
    undecided: u32,
    pub unreadable: u32,
    pub repeated: u32,
    /// Whether the records came in batches. A consumer never sees transaction markers.
    pub has_markers: bool,
    /// Whether a tool had already decoded them.
    pub is_printed: bool,
    pub is_masked: bool,
}

impl Coverage {
    /// Surveys the records of the partitions that are `picked`.
    pub fn new(index: &Index, picked: &[bool]) -> Self {
        let mut coverage = Self { partitions: vec![None; picked.len()], ..Self::default() };
        for id in 0..index.count() {
            let IndexEntry { offset, partition, .. } = *index.entry(id);
            if picked[partition as usize] && offset >= 0 {
                let seen = coverage.partitions[partition as usize].get_or_insert(Offsets {
                    first: offset,
                    last: offset,
                    count: 0,
                });
                *seen = Offsets {
                    first: seen.first.min(offset),
                    last: seen.last.max(offset),
                    count: seen.count + 1,
                };
                coverage.aborted += u32::from(index.marks.aborted.has(id));
                coverage.undecided += u32::from(index.marks.undecided.has(id));
            }
        }
        coverage
    }

    /// About the input as a whole.
    pub fn caveats(&self) -> Vec<String> {
        let ignored = [
            (self.aborted, "from aborted transactions"),
            (self.undecided, "from transactions that no marker settles"),
            (self.repeated, "repeating offsets that were already applied"),
            (self.unreadable, "that could not be read"),
        ];
        let reasons = ignored.iter().filter(|(count, _)| *count > 0);
        let reasons: Vec<_> =
            reasons.map(|&(count, why)| format!("{} {why}", plural(count, "record"))).collect();
        let printed = "A tool's printout has offset commits only, so there are no members or rebalances. It includes \
                       aborted commits unless the consumer ran with `--isolation-level read_committed`.";
        let ignored = (!reasons.is_empty()).then(|| format!("Ignored: {}.", reasons.join("; ")));
        let masked = "These records are masked. Names of one length look alike, so groups, members and topics may be merged.";
        let notes = [self.is_printed.then_some(printed), self.is_masked.then_some(masked)];
        ignored.into_iter().chain(notes.into_iter().flatten().map(str::to_owned)).collect()
    }

    /// About the partition that holds a group's records.
    pub fn gaps(&self, partition: u32) -> Vec<String> {
        let Some(&Some(Offsets { first, last, count })) = self.partitions.get(partition as usize) else {
            return Vec::new();
        };
        let missing = (last.abs_diff(first) + 1).saturating_sub(count);
        let gaps = match (first, missing) {
            (0, 0) => return Vec::new(),
            (_, 0) => format!("start at offset {first}"),
            (0, _) => format!("lack {} up to {last}", plural(missing, "offset")),
            _ => format!("start at offset {first} and lack {} up to {last}", plural(missing, "offset")),
        };
        let markers =
            if self.has_markers || missing == 0 { "" } else { " Transaction markers leave gaps too." };
        vec![format!(
            "The records of this group's partition {gaps}. Compaction keeps only the latest record of each key, so \
             earlier commits, rewinds and rebalances may be missing.{markers}"
        )]
    }
}
