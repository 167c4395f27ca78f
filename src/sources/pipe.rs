//! A dump that arrives through a pipe, cut into sources of whole records as it comes.

use std::sync::Arc;

use super::file::SourceFile;
use super::large_dump::{self, DumpReader};
use super::source::Source;
use super::text::stream::Dump;
use crate::decode::limits::MAX_PASTE_BYTES;
use crate::protocol::{Code, Finding};

/// Why there are no more bytes for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// More may follow at once.
    Flowing,
    /// The writer has been silent for a moment, so a line that ends here ends its record.
    Paused,
    Ended,
}

/// A recognised dump. Its caller keeps the bytes that are `pending`: those that have not been taken yet.
pub struct PipedDump {
    dump: Arc<Dump>,
    /// How many bytes came before `pending`.
    position: u64,
    /// How much of `pending` is known to hold no boundary.
    searched: usize,
    /// The last line that names the topic of the records below it.
    heading: Vec<u8>,
    /// Whether `pending` starts inside a record that is past the limit.
    is_skipping: bool,
}

impl PipedDump {
    /// Recognises a dump from the bytes so far. `None` if more are needed, or if it is none.
    pub fn recognise(head: &[u8], form: Option<&str>) -> Option<Self> {
        // An archive can hold a dump as it stands.
        if !large_dump::starts_as_text(head) || head.get(257..262) == Some(b"ustar") {
            return None;
        }
        let dump = Dump::sniff(head, form).or_else(|| Dump::sniff_first_line(head, form))?;
        Some(Self { dump: dump.into(), position: 0, searched: 0, heading: Vec::new(), is_skipping: false })
    }

    /// Whether so much has arrived that [`Self::recognise`] would not change its answer.
    pub fn has_seen_enough(head: &[u8]) -> bool {
        head.len() >= super::kind::HEAD_BYTES && !large_dump::needs_more_lines(head)
    }

    /// How many bytes have been taken.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Takes the records that are complete.
    pub fn take(&mut self, pending: &mut Vec<u8>, arrival: Arrival) -> Option<Source> {
        if self.position < self.dump.start() as u64 {
            self.split_off(pending, self.dump.start());
        }
        let boundary = self.dump.last_boundary(pending, self.searched);
        if self.is_skipping {
            let next = boundary.and_then(|_| self.dump.boundary(pending, 1));
            self.is_skipping = next.is_none();
            let skipped = next.unwrap_or_else(|| last_line_start(pending));
            self.split_off(pending, skipped);
            return next.and_then(|_| self.take(pending, arrival));
        }
        let tail = &pending[boundary.unwrap_or(0)..];
        let is_complete = arrival == Arrival::Ended || arrival == Arrival::Paused && self.ends_record(tail);
        let Some(length) = is_complete.then_some(pending.len()).or(boundary) else {
            self.searched = last_line_start(pending);
            self.is_skipping = pending.len() > MAX_PASTE_BYTES;
            let findings = vec![large_dump::record_too_large(self.position)];
            return self.is_skipping.then(|| Source { findings, ..Source::default() });
        };
        let position = self.position;
        let mut bytes = self.split_off(pending, length);
        let heading = self
            .dump
            .last_heading(&bytes)
            .map(|at| bytes[at..].split_inclusive(|&byte| byte == b'\n').next());
        let heading = heading.flatten().map_or_else(|| self.heading.clone(), <[u8]>::to_vec);
        let origin = position.saturating_sub(self.heading.len() as u64);
        bytes.splice(..0, std::mem::replace(&mut self.heading, heading));
        let reader = DumpReader::new(self.dump.clone(), 0..bytes.len() as u64, origin);
        (length > 0).then(|| Source::new(SourceFile::in_memory(String::new(), bytes), Box::new(reader)))
    }

    fn ends_record(&self, tail: &[u8]) -> bool {
        let is_cut = |finding: &Finding| finding.code == Code::InputTruncated;
        tail.ends_with(b"\n") && !self.dump.read(b"", tail).1.iter().any(is_cut)
    }

    fn split_off(&mut self, pending: &mut Vec<u8>, length: usize) -> Vec<u8> {
        (self.position, self.searched) = (self.position + length as u64, 0);
        let rest = pending.split_off(length);
        std::mem::replace(pending, rest)
    }
}

/// A record may yet turn out to start after the last newline, if that is near the end.
fn last_line_start(pending: &[u8]) -> usize {
    let near_end = pending.len().saturating_sub(large_dump::LONGEST_HEADING);
    memchr::memrchr(b'\n', &pending[near_end..]).map_or(pending.len(), |newline| near_end + newline)
}
