//! Follows a log's offsets, to tell compaction's gaps from missing segments and from wrong base offsets.

use std::ops::Range;

use super::BatchSummary;
use crate::decode::plural;
use crate::protocol::{Code, Finding, Severity};

/// How the next part of a log joins what came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// Nothing is lost. Compaction may have left a gap, but it keeps a marker for as long as its records.
    Continues,
    /// The offsets between them may have held a marker.
    AfterGap,
    /// The offsets start again, so this is another log.
    Restarts,
}

/// Batches whose offsets follow each other without a gap.
#[derive(Debug)]
pub struct Run {
    /// The caller's number for the segment.
    pub segment: u32,
    /// Those of its first batches.
    pub records: Range<u32>,
    position: u64,
    offsets: Range<i64>,
    is_after_damage: bool,
}

/// What could not be read since the last intact batch.
#[derive(Clone, Copy, Debug, Default)]
struct Damage {
    /// The offsets that batches with a wrong checksum claim.
    span: i64,
    has_lost_bytes: bool,
}

/// The offsets of one log. Feed it the segments and batches in order.
#[derive(Debug, Default)]
pub struct Sequence {
    /// Runs that break the sequence. The checksum does not cover a base offset.
    pub misplaced: Vec<(Run, Finding)>,
    segment: u32,
    /// From the segment's name.
    base_offset: Option<i64>,
    is_new_segment: bool,
    /// Where the batches before `run` end.
    expected: Option<i64>,
    /// It is judged once the offset after it is known.
    run: Option<Run>,
    damage: Option<Damage>,
    gaps_between_segments: Vec<Range<i64>>,
    /// The last offset near which compaction has been at work.
    compacted_at: Option<i64>,
}

impl Sequence {
    /// Goes on to a segment, with the base offset in its name if it has one.
    pub fn begin_segment(&mut self, segment: u32, base_offset: Option<i64>) -> Join {
        let join = base_offset.map_or(Join::Continues, |offset| self.start_at(offset));
        (self.segment, self.base_offset, self.is_new_segment) = (segment, base_offset, true);
        join
    }

    /// Takes note of bytes that are no batch.
    pub fn lose_bytes(&mut self) {
        self.damage.get_or_insert_default().has_lost_bytes = true;
    }

    /// Goes on to a batch.
    pub fn add(&mut self, batch: &BatchSummary) -> Join {
        if !batch.is_intact {
            let damage = self.damage.get_or_insert_default();
            damage.span = damage.span.saturating_add(batch.span());
            return Join::Continues;
        }
        let (start, mut join) = (batch.offsets.start, Join::Continues);
        // A producer sends every batch with offset 0.
        if (std::mem::take(&mut self.is_new_segment) || start <= 0) && self.base_offset.is_none() {
            join = self.start_at(start);
        }
        let damage = self.damage.take();
        if batch.is_compacted {
            self.compacted_at = Some(start);
        }
        if let Some(run) = self.run.as_mut().filter(|run| run.offsets.end == start) {
            run.offsets.end = batch.offsets.end;
            return join;
        }
        self.end_run(Some(start));
        if let Some(Damage { span, has_lost_bytes: true }) = damage
            && self.expected != Some(start)
            && self.expected != Some(start.saturating_sub(span))
        {
            join = Join::AfterGap;
        }
        self.run = Some(Run {
            segment: self.segment,
            records: batch.records.clone(),
            position: batch.position,
            offsets: batch.offsets.clone(),
            is_after_damage: damage.is_some(),
        });
        join
    }

    fn start_at(&mut self, start: i64) -> Join {
        self.end_run(Some(start));
        let span = self.damage.take().map_or(0, |damage| damage.span);
        let Some(expected) = self.expected.replace(start) else { return Join::Continues };
        let gap = expected.saturating_add(span)..start;
        if start < expected {
            Join::Restarts
        } else if gap.is_empty() {
            Join::Continues
        } else {
            // Nothing says that files under other names belong together.
            self.gaps_between_segments.extend(self.base_offset.map(|_| gap));
            Join::AfterGap
        }
    }

    /// Judges the present run by the offset that comes after it, if any does.
    pub fn end_run(&mut self, next: Option<i64>) {
        let Some(run) = self.run.take() else { return };
        let (Range { start, end }, expected) = (run.offsets.clone(), self.expected.unwrap_or(0));
        let end_in_place = expected.saturating_add(end.saturating_sub(start));
        let fits_in_place = next.is_some_and(|next| next >= end_in_place);
        // A segment's index holds offsets as 32-bit differences from its name.
        let is_out_of_reach = self.base_offset.is_some() && start.saturating_sub(expected) > i32::MAX.into();
        let jumps = start > expected && (fits_in_place && next < Some(end) || is_out_of_reach);
        if !jumps && start >= expected {
            if start > expected && !run.is_after_damage {
                self.compacted_at = Some(start);
            }
            self.expected = Some(end);
            return;
        }
        self.expected = Some(if jumps || fits_in_place { end_in_place } else { end });
        let problem = format!(
            "The batch at byte {} has base offset {start}, where the log had come to {expected}: its offsets {}.",
            run.position,
            if jumps { "jump out of the sequence" } else { "run backwards" },
        );
        let advice = "The checksum does not cover that field. The records are shown with the offsets that they \
                      claim, and marked. Compare them with another replica.";
        self.misplaced.push((run, Finding::new(Code::InputDamaged, Severity::Error, problem, advice)));
    }

    /// The gaps between segments that compaction does not explain. The log cleaner has come to `cleaned_until`.
    pub fn missing(&self, cleaned_until: Option<i64>, log_start: i64) -> Option<Finding> {
        // A replica that copied a compacted log has gaps that its own cleaner knows nothing of.
        if self.compacted_at.is_some() && self.compacted_at >= cleaned_until {
            return None;
        }
        let explained_until = log_start.max(cleaned_until.unwrap_or(0));
        let gaps: Vec<_> =
            self.gaps_between_segments.iter().filter(|gap| gap.end > explained_until).collect();
        let count: u64 = gaps.iter().map(|gap| gap.end.abs_diff(gap.start)).fold(0, u64::saturating_add);
        let (first, others) = gaps.split_first()?;
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", and {}", plural(others.len(), "more gap"))
        };
        let problem = format!(
            "The segments lack {}: {} to {}{others}.",
            plural(count, "offset"),
            first.start,
            first.end - 1
        );
        let advice = format!(
            "Nothing shows that compaction removed them. If the broker has {:020}.log, open it with the others.",
            first.start
        );
        Some(Finding::new(Code::OffsetsMissing, Severity::Warning, problem, advice))
    }
}
