//! A dump too large to read at once, whose records each start on a new line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::chunk::{Chunk, EXTENT_BYTES, Extent};
use super::file::check_whole_size;
use super::kind::{
    Content, EachRecord, Opened, Probe, ReadAt, ReadContext, RecordReader, SourceKind, Splitter,
};
use super::text::stream::Dump;
use crate::protocol::{Finding, Severity};

pub const KIND: SourceKind = SourceKind { form: None, archive_endings: &[], open };

/// More than a file's path takes.
const LONGEST_HEADING: usize = 4096;

fn open(probe: &Probe) -> Result<Option<Opened>, String> {
    let is_large = !probe.file.is_decoded && (probe.head.len() as u64) < probe.file.size;
    Ok(is_large.then(|| Dump::sniff(probe.head, probe.options.form)).flatten().map(|dump| {
        let (form, size) = (dump.form(), probe.file.size);
        probe.opened(
            form,
            Content::Records(Box::new(DumpReader { dump: dump.into(), size, headings: Mutex::default() })),
        )
    }))
}

struct DumpReader {
    dump: Arc<Dump>,
    size: u64,
    /// The lines that name the topic of the records below them, which may lie in other extents. By their positions.
    headings: Mutex<BTreeMap<u64, Vec<u8>>>,
}

impl DumpReader {
    fn headings(&self) -> MutexGuard<'_, BTreeMap<u64, Vec<u8>>> {
        self.headings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RecordReader for DumpReader {
    fn splitter(&self) -> Box<dyn Splitter> {
        Box::new(DumpSplitter {
            dump: self.dump.clone(),
            rest: self.dump.start() as u64..self.size,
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
        each: &mut EachRecord,
    ) -> Vec<Finding> {
        let heading = extent.heading.and_then(|at| self.headings().get(&at).cloned()).unwrap_or_default();
        let (records, mut findings) = self.dump.read(&heading, bytes);
        for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            finding.problem += &format!(" It lies between bytes {} and {}.", extent.position, extent.end());
        }
        context.give(&records, each);
        findings
    }
}

struct DumpSplitter {
    dump: Arc<Dump>,
    rest: Range<u64>,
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
            let Some(size) = boundary.or(is_last.then_some(bytes.len())) else { break };
            chunk.extents.push(Extent { heading: self.heading, ..Extent::new(*at, size) });
            self.heading =
                self.dump.last_heading(&bytes[..size]).map(|line| *at + line as u64).or(self.heading);
            (bytes, *at) = (&bytes[size..], *at + size as u64);
        }
        if !chunk.extents.is_empty() {
            return Ok(());
        }
        check_whole_size(2 * window as u64)
            .map_err(|reason| format!("One record starts at byte {at}. {reason}"))?;
        self.split(read, 2 * window, chunk)
    }
}
