//! One group's commits on one partition, kept in bounded memory.

use crate::protocol::groups::{Point, Rewind};

/// The points that all curves share, and the least and the most that one gets.
const ALL_POINTS: usize = 1 << 21;
const MIN_POINTS: usize = 32;
const MAX_POINTS: usize = 4096;
const POINTS_A_COLUMN: usize = 4;

/// The largest rewinds are kept. The others are only counted.
const KEPT_REWINDS: usize = 1000;

#[derive(Default)]
pub(super) struct CommitHistory {
    pub latest: Option<Point>,
    pub is_deleted: bool,
    pub record: u32,
    pub commits: u32,
    pub rewind_count: u32,
    topic_id: String,
    rewinds: Vec<Rewind>,
    /// Only the commits that changed the offset. Times never run backwards here, though clocks do.
    changes: Vec<Point>,
}

impl CommitHistory {
    /// Applies a commit. `topic_id` is empty if the record has none. `curves` is how many histories there are.
    pub fn commit(&mut self, point: Point, topic_id: &str, record: u32, curves: usize) {
        let is_new_topic = !topic_id.is_empty() && !self.topic_id.is_empty() && topic_id != self.topic_id;
        if !topic_id.is_empty() {
            topic_id.clone_into(&mut self.topic_id);
        }
        // A negative offset means "none", and a topic made again starts from zero by right.
        if let Some(Point { offset: from, .. }) = self.changes.last().copied()
            && (0..from).contains(&point.offset)
            && !is_new_topic
        {
            self.rewind(Rewind { from, to: point, follows_deletion: self.is_deleted, record });
        }
        if point.offset >= 0 && self.changes.last().is_none_or(|last| last.offset != point.offset) {
            self.changes.push(self.in_order(point));
            let share = (ALL_POINTS / curves).clamp(MIN_POINTS, MAX_POINTS);
            if self.changes.len() >= share {
                self.changes = thin(&self.changes, share / 2 / POINTS_A_COLUMN);
            }
        }
        (self.latest, self.is_deleted, self.record) = (Some(point), false, record);
        self.commits += 1;
    }

    /// Applies a tombstone.
    pub fn delete(&mut self, record: u32) {
        (self.is_deleted, self.record) = (true, record);
    }

    /// The first and last time of its curve.
    pub fn period(&self) -> Option<(i64, i64)> {
        Some((self.changes.first()?.time, self.in_order(self.latest?).time))
    }

    /// The commits as they would look `columns` pixels wide.
    pub fn curve(&self, columns: usize) -> Vec<Point> {
        let mut curve = thin(&self.changes, columns);
        if let (Some(&last), Some((_, end))) = (curve.last(), self.period())
            && last.time < end
        {
            curve.push(Point { time: end, ..last });
        }
        curve
    }

    /// Largest first.
    pub fn rewinds(&self) -> &[Rewind] {
        &self.rewinds
    }

    fn rewind(&mut self, rewind: Rewind) {
        self.rewind_count += 1;
        let rank = self.rewinds.partition_point(|kept| kept.distance() >= rewind.distance());
        self.rewinds.insert(rank, rewind);
        self.rewinds.truncate(KEPT_REWINDS);
    }

    fn in_order(&self, point: Point) -> Point {
        Point { time: self.changes.last().map_or(point.time, |last| last.time.max(point.time)), ..point }
    }
}

/// Keeps the first, highest, lowest and last point of each column of time, which draws the same line.
fn thin(points: &[Point], columns: usize) -> Vec<Point> {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return Vec::new() };
    let width = (first.time.abs_diff(last.time) / columns as u64).saturating_add(1);
    let column = |point: &Point| point.time.abs_diff(first.time) / width;
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| column(a) == column(b)) {
        let (mut lowest, mut highest) = (0, 0);
        for (index, point) in run.iter().enumerate() {
            lowest = if point.offset < run[lowest].offset { index } else { lowest };
            highest = if point.offset > run[highest].offset { index } else { highest };
        }
        kept.extend([0, lowest.min(highest), lowest.max(highest), run.len() - 1].map(|index| run[index]));
    }
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_keeps_its_extremes_and_its_largest_rewinds() {
        let (mut history, mut random) = (CommitHistory::default(), fastrand::Rng::with_seed(6));
        let (mut offset, mut highest, mut distances) = (10_000_000, 0, Vec::new());
        history.commit(Point { time: 0, offset }, "", 0, 1);
        for time in 1..50_000 {
            let step = if random.u8(..) < 8 { -random.i64(1..5_000) } else { random.i64(0..20) };
            distances.extend((step < 0).then_some(step.unsigned_abs()));
            offset += step;
            highest = highest.max(offset);
            history.commit(Point { time: time + random.i64(-3..3), offset }, "", 0, 1);
        }
        let curve = history.curve(100);
        assert!(history.changes.len() < MAX_POINTS && curve.len() <= 100 * POINTS_A_COLUMN + 1);
        assert!(curve.is_sorted_by_key(|point| point.time));
        assert_eq!(curve.iter().map(|point| point.offset).max(), Some(highest.max(10_000_000)));
        assert_eq!(curve.last().unwrap().offset, offset);
        assert_eq!(history.rewind_count as usize, distances.len());
        distances.sort_by_key(|&distance| std::cmp::Reverse(distance));
        assert!(history.rewinds().iter().map(Rewind::distance).eq(distances.into_iter().take(KEPT_REWINDS)));
    }

    #[test]
    fn a_topic_made_again_is_no_rewind() {
        let mut history = CommitHistory::default();
        history.commit(Point { time: 1, offset: 500 }, "old", 0, 1);
        history.delete(1);
        history.commit(Point { time: 2, offset: 3 }, "new", 2, 1);
        assert_eq!(history.rewind_count, 0);
    }
}
