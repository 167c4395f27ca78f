//! How the user's files are read without touching a file system.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use crate::decode::limits::MAX_PASTE_BYTES;
use crate::protocol::session::InputFile;

/// Reads the user's files by slices.
pub trait Files {
    /// Fills `into` from position `at` of a file.
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String>;

    /// A new temporary file, for what archives hold. Without one, that is kept in memory.
    fn scratch(&self) -> Option<Box<dyn Scratch>> {
        None
    }
}

/// A temporary file that is removed when it is dropped.
pub trait Scratch: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Scratch for T {}

pub(super) type SharedScratch = Arc<Mutex<Box<dyn Scratch>>>;

/// Files in memory, numbered by their position.
impl<B: AsRef<[u8]>> Files for Vec<B> {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        let slice = || self.get(file as usize)?.as_ref().get(usize::try_from(at).ok()?..)?.get(..into.len());
        into.copy_from_slice(slice().ok_or("The file is shorter than it was said to be.")?);
        Ok(())
    }
}

/// One of the user's files, or bytes that came out of one.
#[derive(Clone)]
pub struct SourceFile {
    pub path: String,
    pub size: u64,
    /// Whether it is what some text stood for. Such bytes are not read as text again.
    pub is_decoded: bool,
    place: BytesPlace,
    /// Its position in its place.
    start: u64,
}

#[derive(Clone)]
enum BytesPlace {
    Given(u32),
    Memory(Arc<Vec<u8>>),
    Scratch(SharedScratch),
}

impl Default for SourceFile {
    fn default() -> Self {
        Self::in_memory(String::new(), Vec::new())
    }
}

impl From<&InputFile> for SourceFile {
    fn from(file: &InputFile) -> Self {
        Self {
            path: file.path.clone(),
            size: file.size,
            is_decoded: false,
            place: BytesPlace::Given(file.id),
            start: 0,
        }
    }
}

impl SourceFile {
    /// Bytes under a name.
    pub fn in_memory(path: String, bytes: Vec<u8>) -> Self {
        Self {
            path,
            size: bytes.len() as u64,
            is_decoded: false,
            place: BytesPlace::Memory(bytes.into()),
            start: 0,
        }
    }

    /// The bytes that the text at `path` stood for.
    pub(super) fn decoded(path: &str, bytes: Vec<u8>) -> Self {
        Self { is_decoded: true, ..Self::in_memory(path.to_owned(), bytes) }
    }

    pub(super) fn in_scratch(path: String, scratch: SharedScratch, start: u64, size: u64) -> Self {
        Self { path, size, is_decoded: false, place: BytesPlace::Scratch(scratch), start }
    }

    /// As much as there is of `size` bytes from `at` on, as a file of its own.
    pub(super) fn part(&self, path: String, at: u64, size: u64) -> Self {
        Self { path, size: size.min(self.size.saturating_sub(at)), start: self.start + at, ..self.clone() }
    }

    /// For libraries that take a stream.
    pub(super) fn reader<'a>(&'a self, files: &'a dyn Files) -> FileReader<'a> {
        FileReader { file: self, files, position: 0, window_start: 0, window: Vec::new() }
    }

    /// Reads `length` bytes, or as many as there are.
    pub fn read(&self, files: &dyn Files, at: u64, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.read_into(files, at..at + length as u64, &mut bytes).map(|()| bytes)
    }

    /// Replaces the contents of `into` with as much of a range as there is.
    pub fn read_into(&self, files: &dyn Files, range: Range<u64>, into: &mut Vec<u8>) -> Result<(), String> {
        into.resize(self.size.min(range.end).saturating_sub(range.start) as usize, 0);
        let at = self.start + range.start;
        match &self.place {
            _ if into.is_empty() => Ok(()),
            BytesPlace::Given(id) => files.read(*id, at, into),
            BytesPlace::Memory(bytes) => vec![&**bytes].read(0, at, into),
            BytesPlace::Scratch(scratch) => {
                let mut scratch = scratch.lock().unwrap_or_else(PoisonError::into_inner);
                let read = scratch.seek(SeekFrom::Start(at)).and_then(|_| scratch.read_exact(into));
                read.map_err(|error| format!("A temporary file cannot be read: {error}."))
            }
        }
    }

    /// Reads all of it, unless it is too large for that.
    pub fn into_bytes(self, files: &dyn Files) -> Result<Vec<u8>, String> {
        check_whole_size(self.size)?;
        match self.place {
            BytesPlace::Memory(bytes) if bytes.len() as u64 == self.size => Ok(Arc::unwrap_or_clone(bytes)),
            _ => self.read(files, 0, self.size as usize),
        }
    }
}

/// Reads a window at a time, and keeps it across seeks: in a browser each read is slow.
pub(super) struct FileReader<'a> {
    file: &'a SourceFile,
    files: &'a dyn Files,
    position: u64,
    window_start: u64,
    window: Vec<u8>,
}

impl Read for FileReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let (at, end) = (self.position, self.window_start + self.window.len() as u64);
        if !(self.window_start..end).contains(&at) {
            let length = if at == end { 1 << 20 } else { 64 << 10 };
            self.window_start = at;
            self.file
                .read_into(self.files, at..at.saturating_add(length), &mut self.window)
                .map_err(io::Error::other)?;
        }
        let count = (&self.window[(at - self.window_start) as usize..]).read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for FileReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(at) => at,
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            SeekFrom::End(by) => self.file.size.saturating_add_signed(by),
        }
        .min(self.file.size);
        Ok(self.position)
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
