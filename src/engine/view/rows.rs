//! The rows of the page's list, kept up to date while indexing and searching go on.

use std::ops::Range;

use super::{Criteria, Matcher, Scanned, order};
use crate::engine::store::{Bits, Block, Index, Shown};
use crate::protocol::records::{Filter, Order, RecordId, Repeated, Scope, Search};
use crate::protocol::{Finding, Options};

/// Up to this many rows are sorted each time their number doubles. More wait for the end.
const PROVISIONAL_SORT_LIMIT: usize = 200_000;

/// Blocks that wait to be scanned, by their position in the index.
#[derive(Debug, Default)]
struct Queue {
    waiting: Bits,
    /// Those before it have been handed out once.
    cursor: u32,
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.waiting.next(0).is_none()
    }

    fn take(&mut self, index: &Index, mut budget: u64) -> Vec<Block> {
        let mut blocks = Vec::new();
        while let Some(position) = self.waiting.next(self.cursor).filter(|_| budget > 0) {
            let block = index.blocks[position as usize];
            (self.cursor, budget) = (position + 1, budget.saturating_sub(block.weight));
            blocks.push(block);
        }
        blocks
    }
}

/// A filter and an order, and the records known to pass so far.
#[derive(Debug, Default)]
pub struct View {
    pub rows: Vec<RecordId>,
    pub criteria: Criteria,
    pub matcher: Option<Matcher>,
    pub search: Search,
    pub order: Order,
    /// The records that pass but are hidden.
    pub hidden_matches: Bits,
    has_met_column: bool,
    listed: Bits,
    /// How many rows there were when they were last sorted.
    sorted: usize,
    matches: Bits,
    /// Blocks whose matches are known.
    searched: Bits,
    /// Blocks that the rows are waiting for.
    wanted: Queue,
    /// Blocks whose findings are not counted yet.
    unchecked: Queue,
    findings: Vec<(Finding, Bits)>,
    known_blocks: usize,
}

impl View {
    /// Changes the filter and the order. Matches of an unchanged search are kept. A filter that cannot be read
    /// is refused with a sentence, and leaves no rows.
    pub fn set(
        &mut self,
        filter: &Filter,
        order: Order,
        options: &Options,
        index: &Index,
    ) -> Result<(), String> {
        let checked = Criteria::new(filter, options, index)
            .and_then(|criteria| Ok((criteria, Matcher::new(&filter.search, options)?)));
        if filter.search != self.search {
            self.search = filter.search.clone();
            (self.matches, self.searched, self.has_met_column) = Default::default();
        }
        let nothing = (Criteria::matching_nothing(Shown::new(options, filter.control_records)), None);
        (self.criteria, self.matcher) = checked.clone().unwrap_or(nothing);
        (self.order, self.wanted) = (order, Queue::default());
        (0..self.known_blocks).for_each(|position| self.want(position, index));
        self.rebuild(index);
        checked.map(drop)
    }

    /// Forgets matches and findings, after a change to how records decode.
    pub fn forget_decoding(&mut self, index: &Index) {
        (self.matches, self.searched, self.has_met_column, self.findings, self.unchecked) =
            Default::default();
        self.unchecked.waiting.extend(0..index.blocks.len() as u32);
    }

    fn want(&mut self, position: usize, index: &Index) {
        let is_unknown = self.matcher.is_some() && !self.searched.has(position as u32)
            || self.criteria.finding.is_some() && self.unchecked.waiting.has(position as u32);
        if is_unknown && index.blocks[position].records().any(|id| self.criteria.admits(index, id)) {
            self.wanted.waiting.add(position as u32);
        }
    }

    /// Takes in the blocks that were indexed since the last call.
    pub fn follow(&mut self, index: &Index) {
        for position in std::mem::replace(&mut self.known_blocks, index.blocks.len())..index.blocks.len() {
            self.unchecked.waiting.add(position as u32);
            self.want(position, index);
            self.offer(index.blocks[position].records(), index);
        }
    }

    #[inline]
    fn admits(&self, index: &Index, id: RecordId) -> bool {
        let has_finding = |code| {
            index.marks.has_finding(id, code)
                || self.findings.iter().any(|(finding, records)| finding.code == code && records.has(id))
        };
        (self.matcher.is_none() || self.matches.has(id))
            && self.criteria.finding.is_none_or(has_finding)
            && self.criteria.admits(index, id)
    }

    fn offer(&mut self, ids: Range<RecordId>, index: &Index) {
        for id in ids {
            if !self.admits(index, id) || self.listed.has(id) {
                continue;
            }
            if !index.marks.hides(id, self.criteria.shown) {
                self.listed.add(id);
                self.rows.push(id);
            } else if self.criteria.narrows {
                self.hidden_matches.add(id);
            }
        }
    }

    /// Works the rows out afresh.
    pub fn rebuild(&mut self, index: &Index) {
        (self.rows, self.listed, self.hidden_matches) = Default::default();
        self.rows.reserve_exact(index.count() as usize);
        self.offer(0..index.count(), index);
        self.rows.shrink_to_fit();
        order::sort(&mut self.rows, index, self.order);
        self.sorted = self.rows.len();
    }

    /// The column that a search was pointed at, if it has ended and met no record with it.
    pub fn unknown_column(&self) -> Option<&str> {
        let Scope::Column(column) = &self.search.scope else { return None };
        let has_searched = self.matcher.is_some() && !self.searched.is_empty() && !self.is_searching();
        (has_searched && !self.has_met_column).then_some(column)
    }

    /// Sorts rows that streamed in: always when the search is over, and before that while it is cheap.
    pub fn tidy(&mut self, index: &Index, is_indexed: bool) {
        let (count, is_final) = (self.rows.len(), is_indexed && !self.is_searching());
        if count > self.sorted && (is_final || count >= 2 * self.sorted && count <= PROVISIONAL_SORT_LIMIT) {
            order::sort(&mut self.rows, index, self.order);
            self.sorted = count;
        }
    }

    /// Whether more rows may come from blocks that are indexed.
    pub fn is_searching(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Whether some findings are not counted yet.
    pub fn is_checking(&self) -> bool {
        !self.unchecked.is_empty()
    }

    /// Whether a block waits to be searched or, when there is no search, to be checked.
    pub fn waiting(&self) -> &Bits {
        if self.is_searching() { &self.wanted.waiting } else { &self.unchecked.waiting }
    }

    /// Blocks to scan next, weighing about `budget`. With `may_repeat`, blocks that were handed out and have
    /// not come back are handed out again at the end, so nothing depends on a second worker staying alive.
    pub fn take_blocks(&mut self, index: &Index, budget: u64, may_repeat: bool) -> Vec<Block> {
        let queue = if self.is_searching() { &mut self.wanted } else { &mut self.unchecked };
        if may_repeat && queue.waiting.next(queue.cursor).is_none() {
            queue.cursor = 0;
        }
        queue.take(index, budget)
    }

    /// Takes in a scan that was made with the present search.
    pub fn absorb(&mut self, scanned: Scanned, index: &Index) {
        self.matches.extend(scanned.matches);
        self.has_met_column |= scanned.has_met_column;
        for (finding, ids) in scanned.findings {
            let known = self.findings.iter().position(|(known, _)| known.code == finding.code);
            let position = known.unwrap_or_else(|| {
                self.findings.push((finding.clone(), Bits::default()));
                self.findings.len() - 1
            });
            let (known, records) = &mut self.findings[position];
            records.extend(ids);
            if finding.severity < known.severity {
                *known = finding;
            }
        }
        for position in scanned.blocks.into_iter().map(|first| index.block_of(first) as u32) {
            if self.wanted.waiting.has(position) {
                self.offer(index.blocks[position as usize].records(), index);
            }
            self.wanted.waiting.remove(position);
            self.unchecked.waiting.remove(position);
            self.searched.add(position);
        }
    }

    /// How many rows there would be without a filter.
    pub fn unfiltered_count(&self, index: &Index) -> u32 {
        index.count() - Bits::count_union(&index.marks.hidden(self.criteria.shown))
    }

    /// Each finding that records have, once, with the number of those that are not hidden.
    pub fn repeated(&self, index: &Index) -> Vec<Repeated> {
        let (hidden, of_transactions) = (index.marks.hidden(self.criteria.shown), index.marks.on_records());
        let all =
            self.findings.iter().map(|(finding, records)| (finding.clone(), records)).chain(of_transactions);
        let counted =
            all.map(|(finding, records)| Repeated { finding, records: records.count_without(&hidden) });
        let rank = |repeated: &Repeated| (repeated.finding.severity, repeated.finding.code);
        let mut repeated = Vec::new();
        for next in counted.filter(|next| next.records > 0) {
            repeated.insert(repeated.partition_point(|before| rank(before) < rank(&next)), next);
        }
        repeated
    }
}
