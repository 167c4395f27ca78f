//! Compares the copies of a partition, such as the replicas of two brokers.

use std::collections::BTreeMap;

use super::lanes::Lane;
use super::log_state::LogState;
use crate::decode::plural;
use crate::protocol::{Code, Finding, Severity};

const LISTED: &str = "Each copy is read on its own, and its records name it as their source.";

/// A warning for each partition whose copies differ, and one note for all those whose copies agree.
pub fn compare<'l>(logs: impl Iterator<Item = (&'l Lane, &'l LogState)>) -> Vec<Finding> {
    let mut by_partition = BTreeMap::<_, Vec<_>>::new();
    for (lane, log) in logs.filter(|(lane, _)| lane.copy.is_some() && !lane.is_given_up) {
        by_partition.entry(&lane.partition).or_default().push((&lane.name, log));
    }
    let (mut findings, mut alike) = (Vec::new(), Vec::new());
    for (partition, copies) in by_partition {
        let (Some((topic, number)), (_, first)) = (partition, copies[0]) else { continue };
        let have_same_offsets = copies.iter().all(|(_, log)| log.offsets == first.offsets);
        if have_same_offsets && copies.iter().all(|(_, log)| log.checksums == first.checksums) {
            alike.push(format!("{topic}-{number} is open in {} copies, which agree", copies.len()));
            continue;
        }
        let holdings = copies.iter().map(|(name, log)| match &log.offsets {
            Some(offsets) => {
                format!("{name} has offsets {} to {}", offsets.start, offsets.end.wrapping_sub(1))
            }
            None => format!("{name} is empty"),
        });
        let problem =
            format!("The copies of {topic}-{number} differ: {}.", holdings.collect::<Vec<_>>().join("; "));
        let cause = if have_same_offsets {
            "Their batches are not the same: one is damaged, has diverged, or was compacted at another time."
        } else {
            "A follower may be behind, or the brokers deleted old segments at different times."
        };
        findings.push(Finding::new(
            Code::PartitionCopies,
            Severity::Warning,
            problem,
            format!("{cause} {LISTED}"),
        ));
    }
    if let Some((first, others)) = alike.split_first() {
        let problem = match others.len() {
            0 => format!("{first}."),
            more => format!("{first}, as do those of {}.", plural(more, "more partition")),
        };
        findings.push(Finding::new(Code::PartitionCopies, Severity::Info, problem, LISTED));
    }
    findings
}
