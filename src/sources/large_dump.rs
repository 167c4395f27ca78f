//! A dump too large to read at once, whose records each start on a new line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::chunk::{Chunk, EXTENT_BYTES, Extent};
use super::kind::{
    EachStoredRecord, FileContent, OpenedFile, Probe, ReadAt, ReadContext, RecordReader, SourceKind, Splitter,
};
use super::text::stream::Dump;
use crate::decode::limits::MAX_PASTE_BYTES;
use crate::decode::{has_controls, require_full_engine};
use crate::protocol::{Code, Finding, Severity};

pub const KIND: SourceKind = SourceKind { form: None, archive_endings: &[], open };

/// More than a file's path takes, and than it takes to tell whether a line starts a record.
pub(super) const LONGEST_HEADING: usize = 4096;
/// A form is told from at least this many lines, however long they are.
const FEWEST_LINES: usize = 4;
/// How much of a record that is past the limit is skipped at a time.
const SKIPPED_BYTES: usize = 4 << 20;

fn open(probe: &Probe) -> Result<Option<OpenedFile>, String> {
    let (mut head, size) = (Cow::Borrowed(probe.head), probe.file.size);
    if probe.file.is_decoded || head.len() as u64 == size {
        return Ok(None);
    }
    require_full_engine();
    while needs_more_lines(&head) && (head.len() as u64) < size {
        head = probe.file.read(probe.files, 0, MAX_PASTE_BYTES.min(8 * head.len()))?.into();
    }
    Ok(Dump::sniff(&head, probe.options.form).map(|dump| {
        let (form, records) = (dump.form(), dump.start() as u64..size);
        probe.opened(form, FileContent::Records(Box::new(DumpReader::new(dump.into(), records, 0))))
    }))
}

/// Whether bytes could be a tool's output, and are no segment or compressed file.
pub(super) fn starts_as_text(head: &[u8]) -> bool {
    !has_controls(&head[..head.len().min(8)])
}

/// Whether a text's first lines are so long that more of it is needed to tell its form.
pub(super) fn needs_more_lines(head: &[u8]) -> bool {
    starts_as_text(head)
        && head.len() < MAX_PASTE_BYTES
        && memchr::memchr_iter(b'\n', head).nth(FEWEST_LINES - 1).is_none()
}

/// The finding for a record that is skipped.
pub(super) fn record_too_large(position: u64) -> Finding {
    let problem = format!(
        "The record at byte {position} is past the limit of {} MiB for one record.",
        MAX_PASTE_BYTES >> 20
    );
    Finding::new(Code::InputUnreadable, Severity::Error, problem, "It was skipped, and the others were read.")
}

pub(super) struct DumpReader {
    dump: Arc<Dump>,
    records: Range<u64>,
    /// Where its file starts in the input, of which it may be one piece.
    origin: u64,
    /// The lines that name the topic of the records below them, which may lie in other extents. By their positions.
    headings: Mutex<BTreeMap<u64, Vec<u8>>>,
}

impl DumpReader {
    pub(super) fn new(dump: Arc<Dump>, records: Range<u64>, origin: u64) -> Self {
        Self { dump, records, origin, headings: Mutex::default() }
    }

    fn headings(&self) -> MutexGuard<'_, BTreeMap<u64, Vec<u8>>> {
        self.headings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RecordReader for DumpReader {
    fn splitter(&self) -> Box<dyn Splitter> {
        Box::new(DumpSplitter {
            dump: self.dump.clone(),
            rest: self.records.clone(),
            origin: self.origin,
            heading: None,
        })
    }

    fn prepare(&self, extent: &Extent, read: &ReadAt) -> Result<(), String> {
        if let Some(at) = extent.heading.filter(|at| !self.headings().contains_key(at)) {
            let line = read(at, LONGEST_HEADING)?.into_iter().take_while(|&byte| byte != b'\n').collect();
            self.headings().insert(at, line);
        }
        Ok(())
    }

    fn read(
        &self,
        extent: &Extent,
        bytes: &[u8],
        context: &mut ReadContext,
        each: &mut EachStoredRecord,
    ) -> Vec<Finding> {
        let heading = extent.heading.and_then(|at| self.headings().get(&at).cloned()).unwrap_or_default();
        let (records, mut findings) = self.dump.read(&heading, bytes);
        for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            let (start, end) = (self.origin + extent.position, self.origin + extent.end());
            finding.problem += &format!(" It lies between bytes {start} and {end}.");
        }
        context.give(&records, each);
        findings
    }
}

struct DumpSplitter {
    dump: Arc<Dump>,
    rest: Range<u64>,
    origin: u64,
    /// The position of the last heading.
    heading: Option<u64>,
}

impl Splitter for DumpSplitter {
    fn rest(&self) -> Range<u64> {
        self.rest.clone()
    }

    fn split(&mut self, read: &ReadAt, window: usize, chunk: &mut Chunk) -> Result<(), String> {
        let Range { start: at, end } = &mut self.rest;
        chunk.bytes = read(*at, window)?;
        let (mut bytes, is_last) = (&chunk.bytes[..], *at + chunk.bytes.len() as u64 == *end);
        while !bytes.is_empty() {
            let boundary = self.dump.boundary(bytes, bytes.len().min(EXTENT_BYTES as usize));
            let before_long_record =
                || self.dump.last_boundary(bytes, 0).filter(|_| chunk.extents.is_empty());
            let Some(size) = boundary.or(is_last.then_some(bytes.len())).or_else(before_long_record) else {
                break;
            };
            chunk.extents.push(Extent { heading: self.heading, ..Extent::new(*at, size) });
            self.heading =
                self.dump.last_heading(&bytes[..size]).map(|line| *at + line as u64).or(self.heading);
            (bytes, *at) = (&bytes[size..], *at + size as u64);
        }
        if !chunk.extents.is_empty() {
            return Ok(());
        }
        let widest = MAX_PASTE_BYTES + LONGEST_HEADING;
        chunk.bytes = Vec::new();
        if window < widest {
            return self.split(read, widest.min(2 * window), chunk);
        }
        chunk.findings.push(record_too_large(self.origin + *at));
        self.skip_record(read, MAX_PASTE_BYTES as u64)
    }
}

impl DumpSplitter {
    /// Moves on to the first record that starts more than `length` bytes on.
    fn skip_record(&mut self, read: &ReadAt, length: u64) -> Result<(), String> {
        for at in (self.rest.start + length..self.rest.end).step_by(SKIPPED_BYTES) {
            if let Some(next) = self.dump.boundary(&read(at, SKIPPED_BYTES + LONGEST_HEADING)?, 0) {
                self.rest.start = at + next as u64;
                return Ok(());
            }
        }
        self.rest.start = self.rest.end;
        Ok(())
    }
}
