//! Follows a log's offsets, to tell compaction's gaps from missing segments and from wrong base offsets.

use std::ops::Range;

use super::BatchSummary;
use crate::decode::plural;
use crate::protocol::{Code, Finding, Severity};

/// How the next part of a log joins what came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Continues,
    /// After a gap inside a segment, as compaction leaves. That keeps a marker for as long as its records.
    AfterCompaction,
    /// The offsets between them may have held a marker.
    AfterGap,
    /// The offsets start again, so this is another log.
    Restarts,
}

/// Batches whose offsets follow each other without a gap.
#[derive(Debug)]
struct Run {
    segment: u32,
    /// Those of its first batches.
    records: Range<u32>,
    position: u64,
    offsets: Range<i64>,
    is_after_damage: bool,
}

/// Batches that break the sequence. The checksum does not cover a base offset.
#[derive(Debug)]
pub struct Misplaced {
    /// The caller's numbers for the segment and the records.
    pub segment: u32,
    pub records: Range<u32>,
    /// Records from this offset on are in their place again.
    pub until: i64,
    pub finding: Finding,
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
    pub misplaced: Vec<Misplaced>,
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
    /// The gap between two batches, while nothing else speaks for compaction.
    lone_gap: Option<Range<i64>>,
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
            (self.compacted_at, self.lone_gap) = (Some(start), None);
        }
        if let Some(run) = self.run.as_mut().filter(|run| run.offsets.end == start) {
            run.offsets.end = batch.offsets.end;
            return join;
        }
        if self.run.is_some() {
            join = Join::AfterCompaction;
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
                self.lone_gap = (self.compacted_at.is_none() && run.position > 0).then_some(expected..start);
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
        let until = if jumps || fits_in_place { i64::MAX } else { expected };
        let finding = Finding::new(Code::InputDamaged, Severity::Error, problem, advice);
        self.misplaced.push(Misplaced { segment: run.segment, records: run.records, until, finding });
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
            format!(" and have {}", plural(others.len(), "more gap"))
        };
        let problem = format!("The segments lack {}{others}: {count} in all.", range_text(first));
        let advice = "Nothing shows that compaction removed them. A segment is missing there, or the one before is cut short.";
        Some(Finding::new(Code::OffsetsMissing, Severity::Warning, problem, advice))
    }

    /// The only gap in a log that shows no other sign of compaction, if it may have done harm.
    pub fn doubtful_gap(&self, cleaned_until: Option<i64>, is_in_transaction: bool) -> Option<Finding> {
        let gap = self.lone_gap.as_ref().filter(|gap| Some(gap.end) > cleaned_until)?;
        // No later batch tells on the last one. Compaction's small gaps often differ in one bit too.
        let is_flipped_bit = (gap.start ^ gap.end).count_ones() == 1 && gap.end - gap.start >= 16;
        let advice = match () {
            () if is_flipped_bit => {
                "The base offset after them, which no checksum covers, differs by one bit from the one \
                                     expected. It may be wrong, and so may the offsets of that batch's records."
            }
            () if is_in_transaction => {
                "A transaction was open there. If a batch was cut out with its ABORT marker, its \
                                        records are shown as committed even so."
            }
            () => return None,
        };
        let problem =
            format!("A segment lacks {}, and nothing else shows that the log is compacted.", range_text(gap));
        Some(Finding::new(Code::OffsetsMissing, Severity::Warning, problem, advice))
    }
}

fn range_text(Range { start, end }: &Range<i64>) -> String {
    if *start == end - 1 { format!("offset {start}") } else { format!("offsets {start} to {}", end - 1) }
}
