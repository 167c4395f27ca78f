//! From a record's bytes to its JSON line or its explanation: layers, framing, schema and format.

mod line;
mod part;

use std::{ops::Range, rc::Rc, sync::Arc};

use encoding_rs::{Encoding, UTF_8};

use crate::decode::{Sink, Tree};
use crate::formats::{self, Format};
use crate::kafka::record::Record;
use crate::protocol::{Choice, Finding, Options, PartSummary, Side};
use crate::schema::Library;

/// Decodes records with one set of options, schemas and formats.
pub struct Decoder {
    setup: Setup,
    sink: Sink,
    written: Written,
}

/// What stays the same from record to record.
struct Setup {
    options: Options,
    charset: &'static Encoding,
    library: Arc<Library>,
    formats: Vec<Rc<dyn Format>>,
}

/// Where the pieces of a record's JSON line lie in the output. A range is empty if the piece is missing.
#[derive(Clone, Debug, Default)]
pub struct Written {
    /// The key's `data`, or `null`.
    pub key: Range<usize>,
    /// The value's `data`, or `null`.
    pub value: Range<usize>,
    /// The `headers` array.
    pub headers: Range<usize>,
    /// Worst first.
    pub findings: Vec<Finding>,
}

/// A key or a value, explained. The tree's buffer 0 holds its bytes.
#[derive(Clone, Debug)]
pub struct PartExplanation {
    pub summary: PartSummary,
    pub tree: Tree,
    pub findings: Vec<Finding>,
}

/// A record, explained.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The line that [`Decoder::write_record`] gives, without its newline.
    pub json: String,
    /// `None` if the key is null or absent.
    pub key: Option<PartExplanation>,
    pub value: Option<PartExplanation>,
    /// All of the record's findings, worst first.
    pub findings: Vec<Finding>,
}

impl Decoder {
    /// A decoder with the built-in formats. Fails, with a sentence, on an unknown format or character set.
    pub fn new(options: Options, library: Arc<Library>) -> Result<Self, String> {
        Self::with_formats(options, library, Vec::new())
    }

    /// A decoder with formats of your own, which go before the built-in ones.
    pub fn with_formats(
        options: Options,
        library: Arc<Library>,
        mut formats: Vec<Rc<dyn Format>>,
    ) -> Result<Self, String> {
        formats.extend(formats::built_in());
        let choices = options.topics.values().chain([&options.choices]);
        for name in choices.flat_map(|choices| [&choices.key.format, &choices.value.format]).flatten() {
            if !formats.iter().any(|format| format.name() == name) {
                let names: Vec<_> = formats.iter().map(|format| format.name()).collect();
                return Err(format!("There is no format `{name}`. The formats are: {}.", names.join(", ")));
            }
        }
        let charset = options.charset.as_deref().map_or(Ok(UTF_8), charset_named)?;
        let setup = Setup { options, charset, library, formats };
        Ok(Self { setup, sink: Sink::default(), written: Written::default() })
    }

    /// The options it decodes with.
    pub fn options(&self) -> &Options {
        &self.setup.options
    }

    /// The schemas it decodes with.
    pub fn library(&self) -> &Arc<Library> {
        &self.setup.library
    }

    /// Learns each topic's usual formats from [`SURVEY_SIZE`] of its records, before any is decoded.
    ///
    /// Decoding itself learns nothing, so a record reads the same in the list, the inspector and an export.
    pub fn survey(&mut self, _records: &[Record]) {}

    /// Appends a record's JSON and a newline to `out`.
    pub fn write_record(&mut self, record: &Record, out: &mut Vec<u8>) -> &Written {
        std::mem::swap(&mut self.sink.json, out);
        line::write(&self.setup, record, &mut self.sink, &mut self.written);
        std::mem::swap(&mut self.sink.json, out);
        &self.written
    }

    /// Explains a record down to each byte.
    pub fn explain(&mut self, record: &Record) -> Explanation {
        let mut line = Vec::new();
        let findings = self.write_record(record, &mut line).findings.clone();
        let choices = self.setup.options.choices_for(record.topic.as_deref());
        let explain = |side| {
            Some(part::explain(&self.setup, record, side, record.part(side).bytes()?, choices.side(side)))
        };
        let json = String::from_utf8_lossy(line.trim_ascii_end()).into_owned();
        Explanation { json, key: explain(Side::Key), value: explain(Side::Value), findings }
    }

    /// Explains bytes that are no key or value, such as a header's, in the named format or the one that fits.
    pub fn explain_bytes(&self, bytes: &[u8], format: Option<&str>) -> PartExplanation {
        let choice = Choice { format: format.map(str::to_owned), ..Choice::default() };
        part::explain(&self.setup, &Record::from_value(bytes), Side::Value, bytes, &choice)
    }
}

/// How many records of a topic [`Decoder::survey`] looks at.
pub const SURVEY_SIZE: usize = 32;

/// The character set with this WHATWG label.
pub fn charset_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("There is no character set `{label}`. Try utf-8, utf-16le, windows-1252 or shift_jis.")
    })
}
