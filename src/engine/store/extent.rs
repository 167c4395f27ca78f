//! The records in one run of a source.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::source::{Kind, Source};
use crate::decode::{Error, plural};
use crate::kafka::log::{self, Batch, BatchSummary, Control, Flaw};
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding, Severity};

/// A run of a source that reads on its own. In records that are already parsed, it counts records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub source: u32,
    pub position: u64,
    pub length: u32,
    /// A flawed batch is an extent of its own.
    pub flaw: Option<Flaw>,
    /// In a dump, the position of the last heading before it.
    pub heading: Option<u64>,
}

impl Extent {
    /// The position after it.
    pub fn end(&self) -> u64 {
        self.position + u64::from(self.length)
    }
}

/// What is known about a record from the way it was stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    pub batch: Option<Batch<'a>>,
    /// Its batch's or block's codec and compression ratio.
    pub compression: Option<(&'static str, f32)>,
    pub control: Option<Control>,
}

/// Gets each record of an extent.
pub type Each<'e> = dyn FnMut(&Record, &Origin) + 'e;

impl Source {
    /// Gives the records of an extent to `each`, the same ones every time, and returns what went wrong.
    /// `window` holds the source's bytes from `start` on. A segment adds its batches to `batches`.
    pub fn read_extent(
        &self,
        extent: &Extent,
        window: (u64, &[u8]),
        scratch: &mut Vec<u8>,
        batches: Option<&mut Vec<BatchSummary>>,
        each: &mut Each,
    ) -> Vec<Finding> {
        let (start, window) = window;
        let bytes = || &window[(extent.position - start) as usize..][..extent.length as usize];
        let mut give = |record: &Record| match (&record.topic, &self.template.topic) {
            (None, Some(topic)) => {
                each(&Record { topic: Some(Cow::Borrowed(topic)), ..record.clone() }, &Origin::default())
            }
            _ => each(record, &Origin::default()),
        };
        match &self.kind {
            Kind::Segment => self.read_batches(extent, bytes(), scratch, batches, each),
            Kind::Container(container, schema) => {
                let template = Record { value_schema: Some(schema.clone()), ..self.borrowed_template() };
                container.read_rows(schema, bytes(), extent.position, scratch, &mut |rows, compression| {
                    let (mut record, origin) =
                        (template.clone(), Origin { compression, ..Origin::default() });
                    for row in rows {
                        record.value = Some(row).into();
                        each(&record, &origin);
                    }
                })
            }
            Kind::Dump(dump, headings) => {
                let heading = headings.at(extent.heading);
                let (records, mut findings) = dump.read(&heading, bytes());
                for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
                    finding.problem +=
                        &format!(" It lies between bytes {} and {}.", extent.position, extent.end());
                }
                records.iter().for_each(&mut give);
                findings
            }
            Kind::Records(records) => {
                records[extent.position as usize..extent.end() as usize].iter().for_each(&mut give);
                Vec::new()
            }
        }
    }

    fn borrowed_template(&self) -> Record<'_> {
        let topic = self.template.topic.as_deref().map(Cow::Borrowed);
        Record { topic, partition: self.template.partition, ..Record::default() }
    }

    fn read_batches(
        &self,
        extent: &Extent,
        mut bytes: &[u8],
        scratch: &mut Vec<u8>,
        mut batches: Option<&mut Vec<BatchSummary>>,
        each: &mut Each,
    ) -> Vec<Finding> {
        let (mut template, mut position, mut findings) =
            (self.borrowed_template(), extent.position, Vec::new());
        template.findings.extend(extent.flaw.and_then(|flaw| flaw.on_record(position)));
        while let Some(rest) = Batch::new(bytes) {
            let batch =
                rest.ending_at(rest.stated_size().filter(|_| extent.flaw.is_none()).unwrap_or(bytes.len()));
            let (size, is_control) = (batch.bytes().len(), batch.is_control());
            let codec = batch.codec().ok().flatten().map(<&str>::from);
            let mut origin = Origin { batch: Some(batch), ..Origin::default() };
            let (mut count, mut first_offset) = (0, None);
            let decompress =
                |codec, bytes: &[u8], out: &mut Vec<u8>| self.kept.decompress(position, codec, bytes, out);
            let outcome = log::read_records(
                batch,
                &template,
                (&decompress, scratch),
                None,
                &mut |record, inflated_size| {
                    if let (Some(codec), None) = (codec, origin.compression) {
                        origin.compression = Some((codec, inflated_size as f32 / size as f32));
                    }
                    (count, first_offset) = (count + 1, first_offset.or(record.offset));
                    origin.control =
                        is_control.then(|| Control::of_key(record.key.bytes().unwrap_or_default()));
                    let Some(control) = origin.control else { return each(record, &origin) };
                    let mut record = record.clone();
                    record.findings.push(control.finding(batch.transactional_producer()));
                    each(&record, &origin);
                },
            );
            if let Err(error) = outcome
                && extent.flaw != Some(Flaw::Cut)
            {
                findings.push(unreadable_batch(&error, position, batch, count));
            }
            if let Some(batches) = &mut batches {
                let first = batches.last().map_or(0, |last| last.records.end);
                let is_intact = matches!(extent.flaw, None | Some(Flaw::WrongLength));
                let summary =
                    BatchSummary::of(batch, position, first..first + count, first_offset, is_intact);
                BatchSummary { control: origin.control, ..summary }.append_to(batches);
            }
            (bytes, position) = (&bytes[size..], position + size as u64);
        }
        findings
    }
}

/// `read` of its records came before the error.
fn unreadable_batch(error: &Error, position: u64, batch: Batch, read: u32) -> Finding {
    let code = if error.is_limit() { Code::LimitExceeded } else { Code::InputDamaged };
    let (offset, cause) = (batch.offset(), error.cause());
    let problem =
        format!("The batch at byte {position}, offset {offset}, cannot be read to its end: {cause}.");
    let shown = match batch.record_count().filter(|&count| count > read) {
        Some(count) => format!("That loses {} of its {}", count - read, plural(count, "record")),
        None => "Its records up to there are shown".into(),
    };
    Finding::new(code, Severity::Error, problem, format!("{shown}. Reading goes on with the next batch."))
}
