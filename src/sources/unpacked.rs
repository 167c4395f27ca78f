//! Room for the bytes that come out of archives: a temporary file where there is one, and otherwise memory.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::file::{Files, SharedScratch, SourceFile};
use crate::decode::limits::{MAX_UNPACKED_BYTES_IN_MEMORY, MAX_UNPACKED_BYTES_ON_DISK};

/// What has been unpacked of one input.
#[derive(Default)]
pub struct UnpackedBytes {
    scratch: Option<SharedScratch>,
    size: AtomicU64,
}

impl UnpackedBytes {
    /// Nothing yet.
    pub fn new(files: &dyn Files) -> Self {
        Self { scratch: files.scratch().map(|scratch| Arc::new(Mutex::new(scratch))), size: 0.into() }
    }

    /// How many bytes it holds.
    pub fn size(&self) -> u64 {
        self.size.load(Relaxed)
    }

    fn limit(&self) -> u64 {
        if self.scratch.is_some() { MAX_UNPACKED_BYTES_ON_DISK } else { MAX_UNPACKED_BYTES_IN_MEMORY }
    }

    /// Fails if `size` more bytes would pass the limit.
    pub(super) fn check_room(&self, size: u64) -> io::Result<()> {
        if self.size().saturating_add(size) <= self.limit() {
            return Ok(());
        }
        let cause = format!("it comes to more than {} GB, which is the limit", self.limit() / 1_000_000_000);
        Err(io::Error::new(ErrorKind::FileTooLarge, cause))
    }

    /// Adds a file with `content` to `files`, and after a failure as much of it as there was.
    /// `stated_size` is 0 if the archive does not tell.
    pub(super) fn add(
        &self,
        path: String,
        stated_size: u64,
        content: &mut dyn Read,
        files: &mut Vec<SourceFile>,
    ) -> io::Result<()> {
        self.check_room(stated_size)?;
        let mut content = content.take(self.limit() - self.size() + 1);
        let (file, outcome) = match &self.scratch {
            Some(scratch) => spill(path, &mut content, scratch)?,
            None => {
                let mut bytes = Vec::new();
                _ = bytes.try_reserve_exact(stated_size as usize);
                let outcome = content.read_to_end(&mut bytes).map(drop);
                bytes.shrink_to_fit();
                (SourceFile::in_memory(path, bytes), outcome)
            }
        };
        self.check_room(file.size)?;
        self.size.fetch_add(file.size, Relaxed);
        files.extend((outcome.is_ok() || file.size > 0).then_some(file));
        outcome
    }
}

/// The file, and whether `content` was read to its end. `content` may lie in the same scratch file.
fn spill(
    path: String,
    content: &mut dyn Read,
    scratch: &SharedScratch,
) -> io::Result<(SourceFile, io::Result<()>)> {
    let append = |bytes: &[u8]| {
        let mut scratch = scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let written = scratch.seek(SeekFrom::End(0)).and_then(|at| scratch.write_all(bytes).map(|()| at));
        written.map_err(|error| {
            io::Error::new(ErrorKind::StorageFull, format!("a temporary file cannot be written ({error})"))
        })
    };
    let (start, mut size, mut block) = (append(&[])?, 0, Vec::new());
    loop {
        block.clear();
        let outcome = content.take(1 << 20).read_to_end(&mut block);
        size += append(&block).map(|_| block.len() as u64)?;
        if !matches!(outcome, Ok(1..)) {
            return Ok((SourceFile::in_scratch(path, scratch.clone(), start, size), outcome.map(drop)));
        }
    }
}
