//! Writes records in any order, a window at a time, while reading each block as seldom as it can.

use super::{Columns, csv::Sheet};
use crate::engine::mask::Masker;
use crate::engine::store::{Bits, Catalog, Index, Loader};
use crate::engine::view::Matcher;
use crate::engine::{Files, decoders::Decoders};
use crate::kafka::record::Record;
use crate::protocol::records::{ExportFormat, RecordId};
use crate::protocol::{Code, Severity};
use crate::sources::Storage;

/// The most that a window's records weigh.
const MAX_WINDOW_WEIGHT: u64 = 24 << 20;
/// How many runs of rows a CSV file's columns are learned from, and their length.
const SAMPLE_RUNS: usize = 64;
const SAMPLE_RUN: usize = 128;

/// How many of `ids` to write next: those that weigh about `usual`, if they lie together.
///
/// Where the order jumps between blocks, the window grows until it uses most of each block that it reads.
pub fn next_window(ids: &[RecordId], index: &Index, usual: u64) -> usize {
    let (mut count, mut weight, mut goal) = (0, 0, usual);
    loop {
        while count < ids.len() && weight < goal {
            weight += index.entry(ids[count]).weight();
            count += 1;
        }
        if ids[..count].is_sorted() {
            // Growing would share no block. Sparse matches end early instead, to keep the step short.
            let mut read = 0;
            let past = index.blocks_of(&ids[..count]).find(|block| {
                read += block.weight;
                read - block.weight > 8 * usual
            });
            let Some(block) = past else { return to_end_of_block(ids, count, index) };
            return ids[..count].partition_point(|&id| id < block.first);
        }
        let read: u64 = index.blocks_of(&ascending(&ids[..count]).0).map(|block| block.weight).sum();
        if count == ids.len() || read <= weight + weight / 2 || goal >= MAX_WINDOW_WEIGHT {
            return count;
        }
        goal = MAX_WINDOW_WEIGHT.min(3 * goal);
    }
}

/// Takes in the ascending `ids` after the first `count` that are in the same block, which is read anyway.
fn to_end_of_block(ids: &[RecordId], count: usize, index: &Index) -> usize {
    let Some(last) = count.checked_sub(1) else { return 0 };
    let end = index.blocks[index.block_of(ids[last])].records().end;
    count + ids[last..].windows(2).take_while(|pair| pair[0] < pair[1] && pair[1] < end).count()
}

/// The numbers in ascending order, and the position that each had.
fn ascending(ids: &[RecordId]) -> (Vec<RecordId>, Vec<u32>) {
    let mut pairs: Vec<u64> =
        ids.iter().zip(0..).map(|(&id, position)| u64::from(id) << 32 | position).collect();
    pairs.sort_unstable();
    pairs.into_iter().map(|pair| ((pair >> 32) as u32, pair as u32)).unzip()
}

/// The shape of an export.
#[derive(Debug)]
pub enum Layout {
    JsonLines,
    Csv(Sheet),
}

impl Layout {
    /// Appends what comes before the first record.
    pub fn write_start(&self, out: &mut Vec<u8>) {
        if let Self::Csv(sheet) = self {
            sheet.write_header(out);
        }
    }
}

/// Conditions that need the decoded record, for a face that has not searched beforehand.
#[derive(Clone, Default)]
pub struct Sieve<'i> {
    pub matcher: Option<Matcher>,
    pub finding: Option<Code>,
    /// Records that are only counted when they pass.
    pub hidden: Vec<&'i Bits>,
}

/// What writing some records found.
#[derive(Default)]
pub struct Outcome {
    /// Whether a written record has an error finding.
    pub has_error: bool,
    pub hidden_matches: u32,
    /// Whether a record had the column that is searched.
    pub has_met_column: bool,
}

/// All that it takes to read and decode indexed records.
pub struct Reading<'r> {
    pub index: &'r Index,
    pub catalog: &'r Catalog,
    pub files: &'r dyn Files,
    pub loader: &'r mut Loader,
    pub decoders: &'r mut Decoders,
    /// Every record passes through it first.
    pub masker: Option<&'r Masker>,
}

/// Gets a record's position among those asked for, and the record. They come in the order of the files.
pub type Each<'e> = dyn FnMut(usize, &Record, &Storage, &mut Decoders) + 'e;

impl Reading<'_> {
    /// Reads the records with these numbers, none of which repeats.
    pub fn visit(&mut self, ids: &[RecordId], each: &mut Each) -> Result<(), String> {
        let reordered = (!ids.is_sorted()).then(|| ascending(ids));
        let (sorted, mut nth) = (reordered.as_ref().map_or(ids, |(sorted, _)| sorted), 0);
        if sorted.last().is_some_and(|&last| last >= self.index.count()) {
            return Err("That record is not part of this input.".into());
        }
        self.loader.read(sorted, self.index, self.catalog, self.files, &mut |_, record, storage| {
            let masked = self.masker.and_then(|masker| masker.apply(record, self.decoders.shown()));
            each(
                reordered.as_ref().map_or(nth, |(_, positions)| positions[nth] as usize),
                masked.as_ref().unwrap_or(record),
                storage,
                self.decoders,
            );
            nth += 1;
        })
    }

    /// Decides the shape of an export of `ids`. Unless they are `chosen`, CSV columns come from runs of rows spread
    /// over all of them.
    pub fn plan(
        &mut self,
        format: ExportFormat,
        ids: &[RecordId],
        chosen: Option<Vec<String>>,
    ) -> Result<Layout, String> {
        if format == ExportFormat::Jsonl {
            return Ok(Layout::JsonLines);
        }
        let has_source = self.index.partitions.iter().any(|(partition, _)| partition.source.is_some());
        if let Some(mut paths) = chosen {
            paths.retain(|path| !self.masker.is_some_and(|masker| masker.may_rename(path)));
            return Ok(Layout::Csv(Sheet::new(paths, false, has_source)));
        }
        let runs = ids.chunks(ids.len().div_ceil(SAMPLE_RUNS).max(1));
        let sample: Vec<_> = runs.flat_map(|run| run.iter().take(SAMPLE_RUN)).copied().collect();
        let mut columns = Columns::default();
        let all_fit = self.learn_columns(&sample, &mut columns)? && sample.len() == ids.len();
        Ok(Layout::Csv(Sheet::new(columns.paths(), !all_fit, has_source)))
    }

    /// Adds the fields of some records to `columns`. Returns whether each has a column to itself.
    pub fn learn_columns(&mut self, ids: &[RecordId], columns: &mut Columns) -> Result<bool, String> {
        let (mut line, mut all_fit) = (Vec::new(), true);
        self.visit(ids, &mut |_, record, _, decoders| {
            line.clear();
            let written = decoders.get(true).write_record(record, &mut line);
            all_fit &= columns.learn(&line, written);
        })?;
        Ok(all_fit)
    }

    /// Appends those of `ids` that pass the sieve, in that order.
    pub fn write(
        &mut self,
        ids: &[RecordId],
        layout: &Layout,
        sieve: &mut Sieve,
        out: &mut Vec<u8>,
    ) -> Result<Outcome, String> {
        let is_in_order = ids.is_sorted();
        let (mut unordered, mut places) = (Vec::new(), vec![0..0; if is_in_order { 0 } else { ids.len() }]);
        let (mut line, mut path, mut outcome) = (Vec::new(), Vec::new(), Outcome::default());
        let target = if is_in_order { &mut *out } else { &mut unordered };
        let is_csv = matches!(layout, Layout::Csv(_));
        self.visit(ids, &mut |position, record, _, decoders| {
            // A search may need the other form of the JSON than the file does.
            let mut matcher = sieve.matcher.as_mut();
            if let Some(first) = matcher.take_if(|matcher| matcher.needs_columns() != is_csv) {
                line.clear();
                let written = decoders.get(!is_csv).write_record(record, &mut line);
                if !first.matches(record, &line, 0, written) {
                    return;
                }
            }
            line.clear();
            let start = target.len();
            let json = if is_csv { &mut line } else { &mut *target };
            let written = decoders.get(is_csv).write_record(record, json);
            let has_finding = |code| written.findings.iter().any(|finding| finding.code == code);
            if !sieve.finding.is_none_or(has_finding)
                || matcher.is_some_and(|matcher| {
                    !matcher.matches(record, json, if is_csv { 0 } else { start }, written)
                })
            {
                return target.truncate(start);
            }
            if sieve.hidden.iter().any(|hidden| hidden.has(ids[position])) {
                outcome.hidden_matches += 1;
                return target.truncate(start);
            }
            outcome.has_error |=
                written.findings.first().is_some_and(|worst| worst.severity == Severity::Error);
            if let Layout::Csv(sheet) = layout {
                sheet.write_row(record, &line, written, &mut path, target);
            }
            if let Some(place) = places.get_mut(position) {
                *place = start..target.len();
            }
        })?;
        places.into_iter().for_each(|place| out.extend_from_slice(&unordered[place]));
        outcome.has_met_column = sieve.matcher.as_ref().is_some_and(|matcher| matcher.has_met_column);
        Ok(outcome)
    }
}
