//! How the user's files are read without touching a file system.

use std::{ops::Range, sync::Arc};

use crate::decode::limits::MAX_PASTE_BYTES;
use crate::protocol::session::InputFile;

/// Reads the user's files by slices.
pub trait Files {
    /// Fills `into` from position `at` of a file.
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String>;
}

/// Files in memory, numbered by their position.
impl<B: AsRef<[u8]>> Files for Vec<B> {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        let slice = || self.get(file as usize)?.as_ref().get(usize::try_from(at).ok()?..)?.get(..into.len());
        into.copy_from_slice(slice().ok_or("The file is shorter than it was said to be.")?);
        Ok(())
    }
}

/// One of the user's files, or bytes that came out of one.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub path: String,
    pub size: u64,
    /// Whether it is what some text stood for. Such bytes are not read as text again.
    pub is_decoded: bool,
    id: u32,
    /// `None` if [`Files`] has them.
    bytes: Option<Arc<Vec<u8>>>,
}

impl From<&InputFile> for File {
    fn from(file: &InputFile) -> Self {
        Self { path: file.path.clone(), size: file.size, id: file.id, ..Self::default() }
    }
}

impl File {
    /// The bytes that the text at `path` stood for.
    pub fn decoded(path: &str, bytes: Vec<u8>) -> Self {
        Self {
            path: path.to_owned(),
            size: bytes.len() as u64,
            is_decoded: true,
            id: 0,
            bytes: Some(bytes.into()),
        }
    }

    /// Reads `length` bytes, or as many as there are.
    pub fn read(&self, files: &dyn Files, at: u64, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.read_into(files, at..at + length as u64, &mut bytes).map(|()| bytes)
    }

    /// Replaces the contents of `into` with as much of a range as there is.
    pub fn read_into(&self, files: &dyn Files, range: Range<u64>, into: &mut Vec<u8>) -> Result<(), String> {
        into.resize(self.size.min(range.end).saturating_sub(range.start) as usize, 0);
        match &self.bytes {
            _ if into.is_empty() => {}
            Some(bytes) => {
                into.copy_from_slice(&bytes[range.start as usize..self.size.min(range.end) as usize])
            }
            None => files.read(self.id, range.start, into)?,
        }
        Ok(())
    }

    /// Reads all of it, unless it is too large for that.
    pub fn into_bytes(mut self, files: &dyn Files) -> Result<Vec<u8>, String> {
        check_whole_size(self.size)?;
        self.bytes
            .take()
            .map_or_else(|| self.read(files, 0, self.size as usize), |bytes| Ok(Arc::unwrap_or_clone(bytes)))
    }
}

/// Refuses input that must be read at once and is too large for that.
pub fn check_whole_size(size: u64) -> Result<(), String> {
    if size <= MAX_PASTE_BYTES as u64 {
        return Ok(());
    }
    Err(format!(
        "It is past the limit of {} MiB for input that is read at once. Segments, Avro files and dumps with a line \
         for each record may be any size.",
        MAX_PASTE_BYTES >> 20
    ))
}
