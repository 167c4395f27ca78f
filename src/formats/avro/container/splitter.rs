//! Finds the blocks of a container file, a window at a time, and the way on after damage.

use super::file::unreadable_block;
use super::{Container, SYNC_BYTES, size};
use crate::decode::{Error, Reader, limits::MAX_DECOMPRESSED_BYTES, plural};
use crate::kafka::log::{Frame, Read};
use crate::protocol::{Code, Finding, Severity};

/// Goes through one file from its first block.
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
    ) -> Result<Vec<u8>, String> {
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
