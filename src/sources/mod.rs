//! The kinds of input, and the one list of them.
//!
//! A kind says whether a file is its own, and what the file holds: records, one document, or more files.

mod avro_file;
mod chunk;
mod fields;
mod file;
mod kind;
mod large_dump;
mod parsed;
mod segment;
pub mod side_file;
mod source;
pub mod text;
mod whole_file;

pub use chunk::{Chunk, Extent};
pub use fields::assemble;
pub use file::{File, Files};
pub use kind::{OpenOptions, ReadContext, Storage};
pub use source::{Cursor, Source};

use crate::kafka::record::Record;
use kind::{Content, HEAD_BYTES, Opened, Probe, SourceKind};

/// The first that takes a file reads it. The last takes any.
const KINDS: &[SourceKind] =
    &[side_file::KIND, segment::KIND, avro_file::KIND, large_dump::KIND, whole_file::KIND];

/// The names of all the forms that an input can be read as.
pub fn forms() -> impl Iterator<Item = &'static str> {
    KINDS.iter().filter_map(|kind| kind.form).chain(text::FORMS.iter().map(|form| form.name))
}

/// Looks at a file, and reads all of it only if it cannot be streamed.
pub fn open(file: File, options: OpenOptions, files: &dyn Files) -> Source {
    let opened = file.read(files, 0, HEAD_BYTES).and_then(|head| {
        let probe = Probe { file: &file, head: &head, options, files };
        KINDS.iter().find_map(|kind| (kind.open)(&probe).transpose()).expect("the last kind takes any file")
    });
    opened.map_or_else(|reason| Source::unreadable(&reason), |opened| finish(file, opened, options, files))
}

/// Reads pasted text.
pub fn open_paste(pasted: &[u8], options: OpenOptions, files: &dyn Files) -> Source {
    match file::check_whole_size(pasted.len() as u64) {
        Ok(()) => finish(
            File::default(),
            whole_file::read(text::InputOrigin::Paste, "", pasted, options.form),
            options,
            files,
        ),
        Err(reason) => Source::unreadable(&reason),
    }
}

fn finish(file: File, opened: Opened, options: OpenOptions, files: &dyn Files) -> Source {
    let mut source = match opened.content {
        Content::Records(reader) => Source::new(file, reader),
        Content::Document(document) => {
            // The two may share their bytes, which are then moved and not copied.
            drop(file);
            let of_value = |bytes| Source::of_records(vec![Record::from_value(bytes)]);
            document.into_bytes(files).map_or_else(|reason| Source::unreadable(&reason), of_value)
        }
        Content::Files(mut inner) if inner.len() == 1 && inner[0].path == file.path => {
            open(inner.remove(0), OpenOptions { form: None, ..options }, files)
        }
        Content::Files(inner_files) => Source { inner_files, ..Source::default() },
    };
    source.read_as = opened.read_as.or(source.read_as);
    source.findings.splice(..0, opened.findings);
    source
}
