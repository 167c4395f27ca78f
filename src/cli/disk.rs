//! The files, folders and standard input that a command names.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::engine::{Files, Scratch};
use crate::protocol::SchemaSource;
use crate::protocol::session::InputFile;
use crate::{schema, sources};

enum Entry {
    /// Opened for each read, because a broker's folder may hold more files than a process may keep open.
    File(PathBuf),
    /// A pipe, which can be read only once.
    Memory(Vec<Vec<u8>>),
}

/// The inputs of one run.
#[derive(Default)]
pub struct Disk(Vec<Entry>);

impl Disk {
    /// Lists files, and everything below folders. `-`, or no path at all, is standard input.
    pub fn open(paths: &[PathBuf]) -> Result<(Self, Vec<InputFile>), String> {
        if paths.is_empty() && io::stdin().is_terminal() {
            return Err("Name a file or a folder, or pipe bytes in. --help lists the options.".into());
        }
        let (mut disk, mut inputs) = (Self::default(), Vec::new());
        let mut segments = HashSet::new();
        for given in paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(Path::new("-"))) {
            for path in files_below(given)? {
                // A folder that is named twice is not two copies of its partition.
                let is_of_log = crate::kafka::log::partition_of(&name_of(&path)).is_some();
                if is_of_log && !segments.insert(std::path::absolute(&path).unwrap_or(path.clone())) {
                    continue;
                }
                let (entry, size) = Entry::open(&path).map_err(|error| unreadable(&path, &error))?;
                let name = if path == Path::new("-") { String::new() } else { name_of(&path) };
                inputs.push(InputFile { id: disk.0.len() as u32, path: name, size });
                disk.0.push(entry);
            }
        }
        Ok((disk, inputs))
    }
}

impl Entry {
    fn open(path: &Path) -> io::Result<(Self, u64)> {
        let mut bytes = Vec::new();
        if path == Path::new("-") {
            io::stdin().read_to_end(&mut bytes)?;
        } else {
            let mut file = File::open(path)?;
            let metadata = file.metadata()?;
            if metadata.is_file() {
                return Ok((Self::File(path.to_owned()), metadata.len()));
            }
            file.read_to_end(&mut bytes)?;
        }
        let size = bytes.len() as u64;
        Ok((Self::Memory(vec![bytes]), size))
    }
}

impl Files for Disk {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        match &self.0[file as usize] {
            Entry::Memory(bytes) => bytes.read(0, at, into),
            Entry::File(path) => File::open(path)
                .and_then(|mut file| file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(into)))
                .map_err(|error| unreadable(path, &error)),
        }
    }

    /// The file has no name, so it goes however the process ends. A small archive needs none.
    fn scratch(&self) -> Option<Box<dyn Scratch>> {
        Some(Box::new(tempfile::spooled_tempfile(16 << 20)))
    }
}

/// The sentence about a file that could not be read.
pub fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("{} cannot be read: {error}.", path.display())
}

/// The path with `/` between its parts. A segment in the working folder gets that folder's name, which may
/// tell its topic and partition.
fn name_of(path: &Path) -> String {
    let has_folder = path.parent().and_then(Path::file_name).is_some();
    let with_folder = || {
        let full = path.canonicalize().ok()?;
        let name = format!("{}/{}", full.parent()?.file_name()?.display(), path.file_name()?.display());
        crate::kafka::log::base_offset_of(&name)
            .and(crate::kafka::log::partition_of(&name))
            .is_some()
            .then_some(name)
    };
    (!has_folder)
        .then(with_folder)
        .flatten()
        .unwrap_or_else(|| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The path itself or, for a folder, the files below it by name. Links to folders are not followed.
fn files_below(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| unreadable(path, &error))?;
    entries.retain(|entry| entry.is_file() || entry.is_dir() && !entry.is_symlink());
    entries.sort();
    Ok(entries.iter().map(|entry| files_below(entry)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Reads the schemas that `[ID=]FILE` arguments name. Of a folder's files, it takes those that are schemas.
pub fn read_schemas(arguments: &[String]) -> Result<Vec<SchemaSource>, String> {
    let mut found = Vec::new();
    for argument in arguments {
        let with_id = argument.split_once('=').filter(|_| !Path::new(argument).exists());
        let (id, given) =
            with_id.map_or((None, Path::new(argument)), |(id, path)| (Some(id), Path::new(path)));
        if id.is_some_and(|id| id.parse::<i64>().is_err() && uuid::Uuid::try_parse(id).is_err()) {
            return Err(format!(
                "In --schema {argument}, what stands before = is neither a number nor a GUID."
            ));
        }
        for path in files_below(given)? {
            let bytes = fs::read(&path).map_err(|error| unreadable(&path, &error))?;
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if path == given || schema::recognises(&name, &bytes) {
                found.extend(sources::unpack_schemas(SchemaSource {
                    id: id.map(str::to_owned),
                    name,
                    bytes,
                })?);
            }
        }
    }
    Ok(found)
}
