//! A container as a file of any size, in which each row is a record.

use super::{CHECKSUM_FAILS, Container, SYNC_BYTES, size};
use crate::decode::limits::{MAX_DECOMPRESSED_BYTES, MAX_EMPTY_ITEMS};
use crate::decode::{Error, Reader, Result, Sink, plural};
use crate::formats::avro::row_length;
use crate::kafka::log::{Frame, Read};
use crate::protocol::{Code, Finding, Severity};
use crate::schema::Schema;

/// Gets the rows of one block, with its codec and compression ratio.
pub type EachBlock<'e> = dyn FnMut(&mut dyn Iterator<Item = &[u8]>, Option<(&'static str, f32)>) + 'e;

impl Container {
    /// Gives `each` the rows of the whole blocks in `bytes`, which lie at `position` of their file.
    pub fn read_rows(
        &self,
        schema: &Schema,
        bytes: &[u8],
        position: u64,
        scratch: &mut Vec<u8>,
        each: &mut EachBlock,
    ) -> Vec<Finding> {
        let (mut reader, mut findings, mut empty_rows) = (Reader::new(bytes), Vec::new(), 0);
        let mut sink = Sink::default();
        loop {
            let at = position + reader.position() as u64;
            let Ok(block) = self.block(&mut reader) else { return findings };
            let outcome = self.rows(&block, bytes, scratch).and_then(|rest| {
                let ratio = rest.len() as f32 / block.data.len().max(1) as f32;
                let mut rows = Rows {
                    schema,
                    sink: &mut sink,
                    rest,
                    left: block.count,
                    empty_rows: &mut empty_rows,
                    error: None,
                };
                each(&mut rows, self.codec.map(|codec| (codec.into(), ratio)));
                rows.finish()
            });
            findings.extend(outcome.err().map(|error| unreadable_block(&error, at, block.count)));
        }
    }
}

/// The rows of one block. Nothing but the schema says where one ends.
struct Rows<'r> {
    schema: &'r Schema,
    sink: &'r mut Sink,
    rest: &'r [u8],
    left: u64,
    empty_rows: &'r mut u64,
    error: Option<Error>,
}

impl<'r> Iterator for Rows<'r> {
    type Item = &'r [u8];

    fn next(&mut self) -> Option<&'r [u8]> {
        self.left = self.left.checked_sub(1)?;
        let length = row_length(self.schema, self.rest, self.sink).and_then(|length| {
            *self.empty_rows += if length == 0 { 1 } else { 0 };
            if length == 0 && self.empty_rows.saturating_add(self.left) > MAX_EMPTY_ITEMS {
                return Err(Error::limit(
                    0..0,
                    format!("it has more than {MAX_EMPTY_ITEMS} empty rows, which is the limit"),
                ));
            }
            Ok(length)
        });
        self.rest.split_off(..length.map_err(|error| (self.left, self.error) = (0, Some(error))).ok()?)
    }
}

impl Rows<'_> {
    fn finish(self) -> Result<()> {
        match self.error {
            Some(error) => Err(error),
            None if self.rest.is_empty() => Ok(()),
            None => Err(Error::new(
                0..0,
                format!("its last row is followed by {} more", plural(self.rest.len(), "byte")),
            )),
        }
    }
}

fn unreadable_block(error: &Error, position: u64, count: u64) -> Finding {
    let code = match error.cause() {
        _ if error.is_limit() => Code::LimitExceeded,
        CHECKSUM_FAILS => Code::CrcMismatch,
        _ => Code::InputDamaged,
    };
    let problem = format!(
        "The block of {} at byte {position} cannot be read to its end: {}.",
        plural(count, "row"),
        error.cause()
    );
    Finding::new(code, Severity::Error, problem, "Reading goes on with the next block.")
}

/// The finding for a file whose header does not read, of which `length` bytes were tried.
pub fn bad_header(error: &Error, length: usize) -> Finding {
    let code = if error.bytes().end == length { Code::InputTruncated } else { Code::InputDamaged };
    let problem = format!("This Avro container's header cannot be read: {error}.");
    Finding::new(code, Severity::Error, problem, "Its rows cannot be read without it. Get the file again.")
}

/// Finds the blocks of a container file, a window at a time, and the way on after damage.
#[derive(Debug)]
pub struct Splitter {
    position: u64,
    size: u64,
    /// Where the damage began, while the next sync marker is being looked for.
    lost_at: Option<u64>,
}

impl Splitter {
    /// For a file of `size` bytes whose first block is at `position`.
    pub fn new(position: u64, size: u64) -> Self {
        Self { position, size, lost_at: None }
    }

    /// How far it has come.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Works through about `window` bytes. Returns the bytes from the old position on, which hold the frames.
    pub fn split(
        &mut self,
        container: &Container,
        read: &mut Read,
        window: usize,
        frames: &mut Vec<Frame>,
        findings: &mut Vec<Finding>,
    ) -> std::result::Result<Vec<u8>, String> {
        let start = self.position;
        if let Some(lost_at) = self.lost_at {
            let bytes = read(start, window.min(4096 + 2 * (start - lost_at).min(window as u64) as usize))?;
            findings.extend(self.seek(container, &bytes, lost_at));
            return Ok(Vec::new());
        }
        let mut bytes = read(start, window)?;
        let first_size =
            stated_size(&bytes).filter(|&size| size > bytes.len() as u64 && size <= self.size - start);
        if let Some(size) = first_size
            && read(start + size - SYNC_BYTES as u64, SYNC_BYTES)? == container.sync
        {
            if size > MAX_DECOMPRESSED_BYTES as u64 {
                let cause = format!("it is larger than the limit of {} MiB", MAX_DECOMPRESSED_BYTES >> 20);
                findings.push(unreadable_block(
                    &Error::limit(0..0, cause),
                    start,
                    super::size(&mut Reader::new(&bytes)).unwrap_or(0),
                ));
                self.position += size;
                return Ok(Vec::new());
            }
            bytes = read(start, size as usize)?;
        }
        let mut reader = Reader::new(&bytes);
        while container.block(&mut reader).is_ok() {
            let end = start + reader.position() as u64;
            frames.push(Frame { position: self.position, size: (end - self.position) as usize, flaw: None });
            self.position = end;
        }
        self.lost_at = frames.is_empty().then_some(start);
        Ok(bytes)
    }

    fn seek(&mut self, container: &Container, bytes: &[u8], lost_at: u64) -> Option<Finding> {
        let (code, problem) = if let Some(found) = memchr::memmem::find(bytes, &container.sync) {
            self.position += (found + SYNC_BYTES) as u64;
            let (length, end) = (plural(self.position - lost_at, "byte"), self.position);
            (
                Code::InputDamaged,
                format!(
                    "The {length} from byte {lost_at} are no valid block; reading resumes at byte {end}."
                ),
            )
        } else if self.position + bytes.len() as u64 >= self.size {
            self.position = self.size;
            (
                Code::InputTruncated,
                format!("The input ends inside the block at byte {lost_at}, before its sync marker."),
            )
        } else {
            self.position += (bytes.len() - SYNC_BYTES) as u64;
            return None;
        };
        self.lost_at = None;
        Some(Finding::new(
            code,
            Severity::Error,
            problem,
            "The rows there are lost. The others are complete.",
        ))
    }
}

/// The size that the block at the start of `bytes` claims, with its sync marker.
fn stated_size(bytes: &[u8]) -> Option<u64> {
    let mut reader = Reader::new(bytes);
    let data = size(&mut reader).and_then(|_| size(&mut reader)).ok()?;
    Some(data + (reader.position() + SYNC_BYTES) as u64)
}
