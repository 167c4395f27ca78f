//! Finds the blocks of a container file, a window at a time, and the way on after damage.

use std::ops::Range;

use crate::decode::{Error, Reader, limits::MAX_DECOMPRESSED_BYTES, plural};
use crate::formats::avro::container::{CHECKSUM_FAILS, Container, SYNC_BYTES, read_count};
use crate::protocol::{Code, Finding, Severity};
use crate::sources::chunk::Chunk;
use crate::sources::kind::{ReadAt, Splitter};

/// Goes through one file from its first block.
pub struct BlockSplitter {
    container: Container,
    position: u64,
    size: u64,
    /// Where the damage began, while the next sync marker is being looked for.
    lost_at: Option<u64>,
}

impl Splitter for BlockSplitter {
    fn rest(&self) -> Range<u64> {
        self.position..self.size
    }

    fn split(&mut self, read: &ReadAt, window: usize, chunk: &mut Chunk) -> Result<(), String> {
        let start = self.position;
        if let Some(lost_at) = self.lost_at {
            let bytes = read(start, window.min(4096 + 2 * (start - lost_at).min(window as u64) as usize))?;
            chunk.findings.extend(self.seek(&bytes, lost_at));
            return Ok(());
        }
        let mut bytes = read(start, window)?;
        let first_size =
            stated_size(&bytes).filter(|&size| size > bytes.len() as u64 && size <= self.size - start);
        if let Some(size) = first_size
            && read(start + size - SYNC_BYTES as u64, SYNC_BYTES)? == self.container.sync
        {
            if size > MAX_DECOMPRESSED_BYTES as u64 {
                let cause = format!("it is larger than the limit of {} MiB", MAX_DECOMPRESSED_BYTES >> 20);
                chunk.findings.push(unreadable_block(
                    &Error::limit(0..0, cause),
                    start,
                    read_count(&mut Reader::new(&bytes)).unwrap_or(0),
                ));
                self.position += size;
                return Ok(());
            }
            bytes = read(start, size as usize)?;
        }
        let mut reader = Reader::new(&bytes);
        while self.container.block(&mut reader).is_ok() {
            let end = start + reader.position() as u64;
            chunk.add(self.position, (end - self.position) as usize, None);
            self.position = end;
        }
        self.lost_at = chunk.extents.is_empty().then_some(start);
        chunk.bytes = bytes;
        Ok(())
    }
}

impl BlockSplitter {
    /// For a file of `size` bytes.
    pub fn new(container: Container, size: u64) -> Self {
        Self { position: container.length as u64, container, size, lost_at: None }
    }

    fn seek(&mut self, bytes: &[u8], lost_at: u64) -> Option<Finding> {
        let (code, problem) = if let Some(found) = memchr::memmem::find(bytes, &self.container.sync) {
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
    let data = read_count(&mut reader).and_then(|_| read_count(&mut reader)).ok()?;
    Some(data + (reader.position() + SYNC_BYTES) as u64)
}

/// The finding for the block of `count` rows at `position`.
pub fn unreadable_block(error: &Error, position: u64, count: u64) -> Finding {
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
