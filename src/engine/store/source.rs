//! One file or paste: what kind it is, and its bytes.

use std::{ops::Range, sync::Arc};

use super::extent::Extent;
use super::headings::{Headings, LONGEST_HEADING};
use super::kept::Kept;
use crate::decode::limits::MAX_PASTE_BYTES;
use crate::engine::Files;
use crate::formats::avro::container::{self, Container};
use crate::kafka::log;
use crate::kafka::record::Record;
use crate::protocol::Finding;
use crate::protocol::session::{InputFile, ReadAs};
use crate::schema::Schema;
use crate::sources::text::{self, stream::Dump};

const SEGMENT: &str = "segment";
const CONTAINER: &str = "avro-container";

/// The forms that only files have, besides those of [`text::FORMS`].
pub const FILE_FORMS: [&str; 2] = [SEGMENT, CONTAINER];

/// Enough of a file to tell its kind. A file no longer than this is never streamed as text.
const HEAD_BYTES: usize = 256 << 10;

/// What a source turned out to be.
pub enum Kind {
    Segment,
    Container(Container, Arc<Schema>),
    Dump(Dump, Headings),
    Records(Vec<Record<'static>>),
}

/// A file or a paste whose kind is known.
pub struct Source {
    pub kind: Kind,
    pub read_as: Option<ReadAs>,
    pub findings: Vec<Finding>,
    /// The topic and partition of records that name none.
    pub template: Record<'static>,
    /// The offset in a segment's name.
    pub base_offset: Option<i64>,
    pub(super) kept: Kept,
    file: u32,
    size: u64,
    /// The bytes that text stood for. They take the file's place.
    decoded: Option<Vec<u8>>,
}

impl Source {
    /// A source with nothing in it.
    pub fn empty(findings: Vec<Finding>) -> Self {
        let (kind, template) = (Kind::Records(Vec::new()), Record::default());
        Self {
            kind,
            read_as: None,
            findings,
            template,
            base_offset: None,
            kept: Kept::default(),
            file: 0,
            size: 0,
            decoded: None,
        }
    }

    /// Looks at a file, and reads all of it only if it cannot be streamed.
    pub fn of_file(file: &InputFile, form: Option<&str>, files: &dyn Files) -> Result<Self, String> {
        let mut source = Self { file: file.id, size: file.size, ..Self::empty(Vec::new()) };
        let head = source.bytes(files, 0, HEAD_BYTES)?;
        let is_whole = head.len() as u64 == file.size;
        let form_name = if form.map_or_else(|| is_segment(&file.path, &head), |form| form == SEGMENT) {
            (source.kind, source.base_offset) = (Kind::Segment, log::base_offset_of(&file.path));
            if let Some((topic, partition)) = log::partition_of(&file.path) {
                (source.template.topic, source.template.partition) =
                    (Some(topic.to_owned().into()), Some(partition));
            }
            SEGMENT
        } else if form.map_or(head.starts_with(container::MAGIC), |form| form == CONTAINER) {
            source.open_container(files)?;
            CONTAINER
        } else if is_whole {
            return Ok(Self::of_bytes(text::Origin::File, &head, form));
        } else if let Some(dump) = Dump::sniff(&head, form) {
            let name = dump.form();
            source.kind = Kind::Dump(dump, Headings::default());
            name
        } else {
            check_whole_size(file.size)?;
            return Ok(Self::of_bytes(
                text::Origin::File,
                &source.bytes(files, 0, file.size as usize)?,
                form,
            ));
        };
        source.read_as = Some(ReadAs { form: form_name.into(), alternatives: Vec::new(), size: file.size });
        Ok(source)
    }

    /// Reads text or bytes in memory. What they stand for may be a batch or a container in turn.
    pub fn of_bytes(origin: text::Origin, bytes: &[u8], form: Option<&str>) -> Self {
        let reading = text::read_from(origin, bytes, form);
        let mut source = Self::empty(reading.findings);
        let mut size = bytes.len();
        match reading.content {
            text::Content::Records(records) => source.kind = Kind::Records(records),
            text::Content::Bytes(bytes) => {
                size = bytes.len();
                source.hold(bytes, form != Some("raw"));
            }
        }
        let alternatives = reading.alternatives.into_iter().map(str::to_owned).collect();
        source.read_as = Some(ReadAs { form: reading.form.into(), alternatives, size: size as u64 });
        source
    }

    fn hold(&mut self, bytes: Vec<u8>, may_hold_records: bool) {
        let is_container = bytes.starts_with(container::MAGIC);
        if !may_hold_records || !is_container && !log::starts_with_batch(&bytes) {
            self.kind = Kind::Records(vec![Record::from_value(bytes)]);
            return;
        }
        (self.size, self.decoded) = (bytes.len() as u64, Some(bytes));
        if is_container {
            // The bytes are in memory, so no read can fail.
            _ = self.open_container(&Vec::<Vec<u8>>::new());
        } else {
            self.kind = Kind::Segment;
        }
    }

    fn open_container(&mut self, files: &dyn Files) -> Result<(), String> {
        let mut length = HEAD_BYTES;
        loop {
            let head = self.bytes(files, 0, length)?;
            match Container::read(&head).and_then(|container| Ok((container.schema(&head)?, container))) {
                Ok((schema, container)) => self.kind = Kind::Container(container, schema),
                Err(error) if error.bytes().end == length && length < MAX_PASTE_BYTES => {
                    length *= 8;
                    continue;
                }
                Err(error) => self.findings.push(container::bad_header(&error, head.len())),
            }
            return Ok(());
        }
    }

    /// Where its extents end: a count of bytes, or of records that are already parsed.
    pub fn length(&self) -> u64 {
        match &self.kind {
            Kind::Records(records) => records.len() as u64,
            _ => self.size,
        }
    }

    /// Reads `length` bytes, or as many as there are.
    pub fn bytes(&self, files: &dyn Files, at: u64, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.read_into(files, at..self.size.min(at + length as u64), &mut bytes).map(|()| bytes)
    }

    /// Replaces the contents of `bytes` with a range of the source.
    pub fn read_into(&self, files: &dyn Files, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), String> {
        bytes.resize(range.end.saturating_sub(range.start) as usize, 0);
        match &self.decoded {
            _ if bytes.is_empty() => {}
            Some(decoded) => bytes.copy_from_slice(&decoded[range.start as usize..range.end as usize]),
            None => files.read(self.file, range.start, bytes)?,
        }
        Ok(())
    }

    /// Reads what an extent needs from outside itself. Call it before [`Self::read_extent`].
    pub fn prepare(&self, extent: &Extent, files: &dyn Files) -> Result<(), String> {
        match (&self.kind, extent.heading) {
            (Kind::Dump(_, headings), Some(at)) => {
                headings.learn(at, &|| self.bytes(files, at, LONGEST_HEADING))
            }
            _ => Ok(()),
        }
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

fn is_segment(path: &str, head: &[u8]) -> bool {
    // Every batch starts with an offset, whose first byte is zero. Text under a segment's name does not.
    let is_binary = head.is_empty() || head.iter().take(4096).any(|&byte| byte == 0);
    log::base_offset_of(path).is_some() && is_binary
        || log::starts_with_batch(head)
        || path.ends_with(".log")
            && is_binary
            && (1..head.len()).any(|at| log::starts_with_batch(&head[at..head.len().min(at + 4096)]))
}
