//! The sources of one input, in the order in which they are read.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::cutter::{FIRST_WINDOW, Position};
use super::kept::Kept;
use super::lanes::{self, Lane};
use super::source::{Kind, Source, check_whole_size};
use crate::decoder::SURVEY_SIZE;
use crate::engine::Files;
use crate::kafka::log;
use crate::kafka::record::{Part, Record};
use crate::protocol::session::{Input, InputFile, ReadAs};
use crate::protocol::{Code, Finding, Severity};
use crate::sources::text::{self, Content};

/// The most bytes of keys and values that are kept for the survey.
const SAMPLE_BYTES: usize = 16 << 20;

/// Everything that was opened. A file is looked at only when its turn comes.
#[derive(Default)]
pub struct Catalog {
    /// Without its text.
    pub input: Input,
    pub lanes: Vec<Lane>,
    pub findings: Vec<Finding>,
    pub key_read_as: Option<ReadAs>,
    /// The size of all its files.
    pub bytes: u64,
    sources: Vec<(InputFile, OnceLock<Source>)>,
}

impl Catalog {
    /// Lists the sources of an input. Pasted text is read at once.
    pub fn new(mut input: Input, files: &dyn Files) -> Self {
        let text = std::mem::take(&mut input.text);
        let mut catalog =
            Self { bytes: input.files.iter().map(|file| file.size).sum(), input, ..Self::default() };
        let Input { key, headers, files: given, form, .. } = &catalog.input;
        let has_fields = given.len() <= 1 && (key.is_some() || headers.is_some());
        if !given.is_empty() && !has_fields {
            let (lanes, sources) = lanes::arrange(given, form.is_some(), files, &mut catalog.findings);
            catalog.lanes = lanes;
            catalog.sources = sources.into_iter().map(|file| (file, OnceLock::new())).collect();
        } else if has_fields || !text.is_empty() {
            let source = match check_whole_size(given.first().map_or(text.len() as u64, |file| file.size)) {
                Err(reason) => Source::empty(vec![unreadable(&reason)]),
                Ok(()) if has_fields => catalog.assemble(text.into_bytes(), files),
                Ok(()) => Source::of_bytes(text::Origin::Paste, text.as_bytes(), form.as_deref()),
            };
            let file = InputFile { id: 0, path: String::new(), size: source.length() };
            catalog.lanes.push(Lane::of_one_source(file.size));
            catalog.sources.push((file, catalog.with_topic(source).into()));
        }
        catalog
    }

    /// One record from a value, a key and headers that were entered separately.
    fn assemble(&mut self, mut value: Vec<u8>, files: &dyn Files) -> Source {
        let (mut source, mut record) = (Source::empty(Vec::new()), Record::default());
        if let Some(file) = self.input.files.first() {
            value = vec![0; file.size as usize];
            if let Err(reason) = files.read(file.id, 0, &mut value) {
                return Source::empty(vec![unreadable(&reason)]);
            }
        }
        let origin = if self.input.files.is_empty() { text::Origin::Paste } else { text::Origin::File };
        (record.value, source.read_as) =
            read_part(origin, &value, self.input.form.as_deref(), &mut source.findings);
        let key = self.input.key.as_deref().unwrap_or_default().as_bytes();
        (record.key, self.key_read_as) =
            read_part(text::Origin::KeyField, key, self.input.key_form.as_deref(), &mut source.findings);
        if let Some(text) = self.input.headers.as_deref().filter(|text| !text.trim().is_empty()) {
            let (headers, findings) = text::read_headers(text.as_bytes());
            record.headers = Some(headers);
            source.findings.extend(findings);
        }
        if source.read_as.is_some() || self.key_read_as.is_some() || record.headers.is_some() {
            source.kind = Kind::Records(vec![record]);
        }
        source
    }

    fn with_topic(&self, mut source: Source) -> Source {
        let topic = self.input.topic.clone().filter(|topic| !topic.is_empty());
        source.template.topic = source.template.topic.take().or(topic.map(Into::into));
        source
    }

    /// A source's file.
    pub fn file(&self, source: u32) -> &InputFile {
        &self.sources[source as usize].0
    }

    /// A source, which is looked at now if it has not been.
    pub fn source(&self, source: u32, files: &dyn Files) -> &Source {
        let (file, opened) = &self.sources[source as usize];
        opened.get_or_init(|| {
            let source = Source::of_file(file, self.input.form.as_deref(), files);
            let mut source = source.unwrap_or_else(|reason| Source::empty(vec![unreadable(&reason)]));
            source.kept = Kept::new(file.size, self.bytes);
            self.with_topic(source)
        })
    }

    /// The source that is read first.
    pub fn first(&self, files: &dyn Files) -> Option<&Source> {
        self.lanes.first().map(|lane| self.source(lane.sources[0], files))
    }

    /// Whether its records belong on a timeline. One paste or dump keeps its own order.
    pub fn is_timeline(&self, files: &dyn Files) -> bool {
        self.sources.len() > 1 || self.first(files).is_some_and(|source| matches!(source.kind, Kind::Segment))
    }

    /// The first records of each topic, for detection. Every worker gets the same ones.
    pub fn sample(&self, files: &dyn Files) -> Vec<Record<'static>> {
        let (mut sample, mut bytes) = (Vec::new(), 0);
        let mut counts = FxHashMap::<Option<String>, usize>::default();
        // A topic that was deleted and made again may have had another format.
        let (given_up, served): (Vec<_>, Vec<_>) = self.lanes.iter().partition(|lane| lane.is_given_up);
        for lane in served.into_iter().chain(given_up) {
            let mut sources = lane.sources.clone();
            sources.sort_by_key(|&source| &self.file(source).path);
            for number in sources.into_iter().take(SURVEY_SIZE) {
                let folder_topic =
                    log::partition_of(&self.file(number).path).map(|(topic, _)| topic.to_owned());
                if bytes > SAMPLE_BYTES || counts.get(&folder_topic) >= Some(&SURVEY_SIZE) {
                    break;
                }
                let source = self.source(number, files);
                let piece = Position::start(source).cut(source, number, files, FIRST_WINDOW / 2);
                for extent in &piece.extents {
                    source.read_extent(
                        extent,
                        (piece.start, &piece.bytes),
                        &mut Vec::new(),
                        None,
                        &mut |record, origin| {
                            let count = counts.entry(record.topic.as_deref().map(str::to_owned)).or_default();
                            if *count < SURVEY_SIZE && origin.control.is_none() && bytes <= SAMPLE_BYTES {
                                *count += 1;
                                bytes += super::measure::size_of(record) as usize;
                                sample.push(record.clone().into_owned());
                            }
                        },
                    );
                }
            }
        }
        sample
    }
}

/// Reads a key or a value. Lines that would each be a message elsewhere are only text here.
fn read_part(
    origin: text::Origin,
    text: &[u8],
    form: Option<&str>,
    findings: &mut Vec<Finding>,
) -> (Part<'static>, Option<ReadAs>) {
    if text.is_empty() {
        return (Part::Absent, None);
    }
    let reading = text::read_part(origin, text, form);
    let (form, bytes) = match reading.content {
        Content::Bytes(bytes) => {
            findings.extend(reading.findings);
            (reading.form, bytes)
        }
        Content::Records(records) if records.is_empty() => {
            findings.extend(reading.findings);
            return (Part::Absent, Some(ReadAs { form: reading.form.into(), ..ReadAs::default() }));
        }
        Content::Records(_) => ("text", text.to_vec()),
    };
    let alternatives =
        reading.alternatives.into_iter().filter(|&other| other != form).map(str::to_owned).collect();
    let read_as = ReadAs { form: form.into(), alternatives, size: bytes.len() as u64 };
    (Part::Bytes(bytes.into()), Some(read_as))
}

/// The finding for input that could not be read at all, or no further.
pub(super) fn unreadable(reason: &str) -> Finding {
    Finding::new(Code::InputUnreadable, Severity::Error, "The input could not be read.", reason)
}
