//! A session's long work, in steps short enough to cancel: indexing, searching and counting findings.

use serde::{Deserialize, Serialize};

use super::{Router, Session, router::mismatch};
use crate::engine::store::{Bits, Block, IndexEntry, measure};
use crate::engine::view::{Matcher, Scanned, notes, scan};
use crate::protocol::records::{
    Find, Help, Hideable, Lend, Order, Parcel, Phase, Progress, Scope, Search, Status, Step, Switch,
};
use crate::protocol::session::{Configure, Input, LoadSchemas, Open};
use crate::protocol::{Options, SchemaSource};

/// What one step indexes, and what one step decodes.
pub(super) const INDEX_WEIGHT: u64 = 9 << 20;
const SCAN_WEIGHT: u64 = 9 << 20;
/// Smaller files are done before another worker has started.
const LEND_FROM_BYTES: u64 = 4 << 20;

/// Blocks for another worker to scan.
#[derive(Serialize, Deserialize)]
struct Work {
    ticket: u32,
    setup: Option<(Input, Options, Vec<SchemaSource>)>,
    search: Search,
    blocks: Vec<Block>,
}

impl Session {
    pub(super) fn apply_find(&mut self, find: Find) -> Result<(), String> {
        let input = &mut self.input;
        let natural = if input.catalog.is_timeline(&*self.files) { Order::Time } else { Order::Input };
        let is_new_search = find.filter.search != input.view.search;
        let checked = input.view.set(
            &find.filter,
            find.order.unwrap_or(natural),
            self.decoders.options(),
            &input.index,
        );
        input.find = find;
        self.ticket += u32::from(is_new_search);
        self.rows_revision += 1;
        if matches!(input.find.filter.search.scope, Scope::Column(_)) {
            self.learn_first_columns()?;
        }
        checked
    }

    pub(super) fn index_some(&mut self, mut budget: u64) {
        let (input, files) = (&mut self.input, &*self.files);
        while budget > 0
            && let Some(chunk) = input.chunker.next(&input.catalog, files)
        {
            let measured = measure(chunk, &input.catalog, files, self.loader.scratch());
            input.chunker.pace(&measured.of, measured.weight, INDEX_WEIGHT + INDEX_WEIGHT / 8);
            budget = budget.saturating_sub(measured.weight);
            input.index.absorb(measured, &input.catalog);
        }
        input.view.follow(&input.index);
        self.rows_revision += 1;
        if input.chunker.is_done() {
            input.inspection = Default::default();
            // Transactions are settled, and all times and offsets known. A wrong filter was refused before.
            _ = self.apply_find(self.input.find.clone());
        } else {
            input.view.tidy(&input.index, false);
        }
    }

    fn absorb(&mut self, scanned: Scanned) {
        let (is_indexed, was_searching) = (self.is_indexed(), self.input.view.is_searching());
        self.input.view.absorb(scanned, &self.input.index);
        self.input.view.tidy(&self.input.index, is_indexed);
        self.rows_revision += u32::from(was_searching);
    }

    fn step(&mut self, _: Step) -> Result<Status, String> {
        let (is_indexed, input) = (self.is_indexed(), &mut self.input);
        let may_scan = is_indexed || input.view.is_searching();
        let blocks =
            if may_scan { input.view.take_blocks(&input.index, SCAN_WEIGHT, is_indexed) } else { Vec::new() };
        if !blocks.is_empty() {
            let matcher = input.view.matcher.as_mut();
            let scanned =
                scan(&blocks, matcher, &input.catalog, &*self.files, &mut self.loader, &mut self.decoders)?;
            self.absorb(scanned);
        } else if !is_indexed {
            self.index_some(INDEX_WEIGHT);
        }
        Ok(self.status())
    }

    fn lend(&mut self, Lend { worker, result, is_first }: Lend) -> Result<Option<Parcel>, String> {
        if let Some(Parcel(bytes)) = result {
            let (ticket, scanned): (u32, Scanned) = postcard::from_bytes(&bytes).map_err(mismatch)?;
            if ticket == self.ticket {
                self.absorb(scanned);
            }
        }
        self.helpers.retain(|&helper| helper != worker || !is_first);
        let input = &mut self.input;
        let blocks = input.view.take_blocks(&input.index, SCAN_WEIGHT, false);
        if blocks.is_empty() {
            return Ok(None);
        }
        let setup = (!self.helpers.contains(&worker)).then(|| {
            self.helpers.push(worker);
            (input.catalog.input.clone(), self.decoders.options().clone(), self.schemas.clone())
        });
        let work = Work { ticket: self.ticket, setup, search: input.view.search.clone(), blocks };
        postcard::to_allocvec(&work).map(|bytes| Some(Parcel(bytes))).map_err(mismatch)
    }

    /// The other worker's side of `lend`.
    fn help(&mut self, Help(Parcel(bytes)): Help) -> Result<Parcel, String> {
        let Work { ticket, setup, search, blocks } = postcard::from_bytes(&bytes).map_err(mismatch)?;
        if let Some((input, options, schemas)) = setup {
            if schemas != self.schemas {
                self.load_schemas(LoadSchemas(schemas))?;
            }
            self.configure(Configure(options))?;
            if input != self.input.catalog.input {
                self.open(Open(input))?;
            }
        }
        let input = &mut self.input;
        if input.catalog.lanes.is_empty() {
            return Err("A worker has started again, and has no input.".into());
        }
        let mut matcher = Matcher::new(&search, self.decoders.options())?;
        let matcher = matcher.as_mut();
        let scanned =
            scan(&blocks, matcher, &input.catalog, &*self.files, &mut self.loader, &mut self.decoders)?;
        postcard::to_allocvec(&(ticket, scanned)).map(Parcel).map_err(mismatch)
    }

    fn phase(&self) -> Phase {
        match &self.input.view {
            _ if !self.is_indexed() => Phase::Indexing,
            view if view.is_searching() => Phase::Searching,
            view if view.is_checking() && self.input.index.count() > 1 => Phase::Checking,
            _ => Phase::Done,
        }
    }

    fn progress(&self) -> Vec<Progress> {
        let (index, view, lanes) = (&self.input.index, &self.input.view, &self.input.catalog.lanes);
        let mut blocks = vec![(0, 0); lanes.len()];
        if self.is_indexed() || view.is_searching() {
            let waiting = view.waiting();
            for (block, position) in index.blocks.iter().zip(0..) {
                let (left, all) = &mut blocks[block.lane as usize];
                (*left, *all) = (*left + u32::from(waiting.has(position)), *all + 1);
            }
        }
        let progress = lanes.iter().zip(blocks).enumerate().map(|(number, (lane, (left, all)))| {
            let indexed =
                if lane.bytes == 0 { 1.0 } else { index.lane_done(number) as f32 / lane.bytes as f32 };
            Progress {
                name: lane.name.clone(),
                bytes: lane.bytes,
                done: indexed * (1.0 - left as f32 / all.max(1) as f32),
            }
        });
        progress.collect()
    }

    fn switches(&self) -> Vec<Switch> {
        let (marks, matches) = (&self.input.index.marks, &self.input.view.hidden_matches);
        let switch = |shows, sets: &[&Bits], apart: &[&Bits]| {
            let all = [sets, apart].concat();
            Switch {
                shows,
                records: Bits::count_union(&all) - Bits::count_union(apart),
                hidden_matches: matches.count_without(apart) - matches.count_without(&all),
            }
        };
        let all = [
            switch(Hideable::Uncommitted, &[&marks.aborted, &marks.undecided, &marks.held_back], &[]),
            switch(Hideable::Deleted, &[&marks.deleted], &[&marks.control]),
            switch(Hideable::Markers, &[&marks.control], &[]),
        ];
        all.into_iter().filter(|switch| switch.records > 0).collect()
    }

    pub(super) fn status(&self) -> Status {
        let (index, view) = (&self.input.index, &self.input.view);
        let mut partitions: Vec<_> =
            index.sorted_partitions().map(|number| index.partitions[number as usize].0.clone()).collect();
        partitions.dedup();
        let has_position = |id| {
            id < index.count() && index.entry(id).time.max(index.entry(id).offset) != IndexEntry::UNKNOWN
        };
        let unknown_column = view.unknown_column().filter(|_| self.is_indexed());
        let unknown_column =
            unknown_column.map(|column| notes::unknown_column(column, &self.input.columns.paths()));
        Status {
            phase: self.phase(),
            revision: self.rows_revision,
            records: view.unfiltered_count(index),
            rows: view.rows.len() as u32,
            first: view.rows.first().copied(),
            order: view.order,
            aborted: index.marks.aborted.count(),
            switches: self.switches(),
            hidden_matches: view.hidden_matches.count(),
            bounds: view.criteria.bounds.clone(),
            filter_findings: unknown_column.into_iter().collect(),
            has_positions: [0, index.count().saturating_sub(1)].into_iter().any(has_position),
            is_worth_sharing: self.input.catalog.bytes >= LEND_FROM_BYTES,
            progress: self.progress(),
            partitions,
            findings: index.findings(self.decoders.options()),
            repeated: view.repeated(index),
        }
    }
}

pub(super) fn routes(router: &mut Router) {
    router.add(Session::step);
    router.add(Session::lend);
    router.add(Session::help);
    router.add(|session, find: Find| session.apply_find(find).map(|()| session.status()));
}
