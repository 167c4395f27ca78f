//! From text or JSON to bytes: the inverse of what the formats show.

mod arguments;
mod avro;
mod edit;
mod error;
mod json;
mod kcat;
mod protobuf;
mod registry;
mod scalars;
mod text;
pub(crate) mod wire;
mod xml;

use base64::prelude::{BASE64_STANDARD, Engine};

pub use arguments::{Arguments, FramingName, Output};
pub use edit::{draft_of, template};
pub use kcat::command as kcat_command;

use self::error::{Error, Result};
use self::json::Json;
use self::scalars::{signed, unsigned};
use crate::input::{self, Content};
use crate::kafka::record::{Header, Record};
use crate::protocol::encode::{Draft, Encoded, PartDraft, Source, Writable, Written};
use crate::protocol::{Finding, Severity, Side};
use crate::schema::Library;

/// Encodes with one set of schemas. Every `Err` is a sentence that names the field at fault.
///
/// ```
/// use magicbyte::{encode::Encoder, protocol::encode::{Source, Writable}, schema::Library};
///
/// let source = Source { format: Writable::Int16, text: "-2".into(), ..Source::default() };
/// assert_eq!(Encoder::new(&Library::default()).bytes(&source), Ok(Some(vec![0xff, 0xfe])));
/// ```
#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    library: &'a Library,
    /// Whether the JSON was shown without Avro's null fields, so that a missing field is null and not its default.
    pub avro_omits_nulls: bool,
}

impl<'a> Encoder<'a> {
    /// An encoder that finds its schemas in `library`.
    pub fn new(library: &'a Library) -> Self {
        Self { library, avro_omits_nulls: false }
    }

    /// The bytes of some text, or `None` for null.
    pub fn bytes(self, source: &Source) -> std::result::Result<Option<Vec<u8>>, String> {
        self.write(source).map_err(|error| error.sentence("It"))
    }

    /// The whole record. A part that the user has not touched keeps its exact bytes.
    pub fn record(self, draft: &Draft) -> std::result::Result<Record<'static>, String> {
        let (key, value) = (self.part(&draft.key, Side::Key)?, self.part(&draft.value, Side::Value)?);
        Ok(assemble(draft, key, value, headers(&draft.headers)?))
    }

    /// Each part by itself, so that a fault in one hides nothing of the others.
    pub fn preview(self, draft: &Draft) -> Encoded {
        let (key, value) = (self.part(&draft.key, Side::Key), self.part(&draft.value, Side::Value));
        let headers = headers(&draft.headers);
        let count = headers.as_ref().map(|headers| headers.len() as u32).map_err(String::clone);
        let command = match (&key, &value, headers) {
            (Ok(key), Ok(value), Ok(headers)) => {
                Some(kcat::command(&assemble(draft, key.clone(), value.clone(), headers)))
            }
            _ => None,
        };
        let written = |bytes: Option<Vec<u8>>| {
            bytes.map(|bytes| Written { base64: BASE64_STANDARD.encode(&bytes), bytes: bytes.into() })
        };
        Encoded { key: key.map(written), value: value.map(written), headers: count, command }
    }

    fn part(self, part: &PartDraft, side: Side) -> std::result::Result<Option<Vec<u8>>, String> {
        match part.untouched() {
            Some(original) => Ok(Some(original.bytes.to_vec())),
            None => self.write(&part.source).map_err(|error| error.sentence(&format!("The {}", side.name()))),
        }
    }

    fn write(self, source: &Source) -> Result<Option<Vec<u8>>> {
        let word = source.text.trim();
        let scalar = || Json::parse(word).unwrap_or_else(|_| Json::String(word.to_owned()));
        let integer = |range, width: usize| {
            Ok(scalars::integer(&scalar(), range)?.to_be_bytes()[16 - width..].to_vec())
        };
        let bytes = match source.format {
            Writable::Null => return Ok(None),
            Writable::String => text::in_charset(&source.text, source.charset.as_deref()),
            Writable::Csv | Writable::CsvWithHeaders | Writable::Xml => text::document(source),
            Writable::Json | Writable::Avro | Writable::Protobuf => self.framed(source),
            Writable::Bytes => notation(word, "hex-joined"),
            Writable::Base64 => notation(word, "base64-joined"),
            Writable::Boolean => scalar().boolean().map(|flag| vec![flag.into()]),
            Writable::Int16 => integer(signed(16), 2),
            Writable::Int32 => integer(signed(32), 4),
            Writable::Int64 => integer(signed(64), 8),
            Writable::Uint32 => integer(unsigned(32), 4),
            Writable::Uint64 => integer(unsigned(64), 8),
            Writable::Float => scalars::float(&scalar()).map(|number| number.to_be_bytes().into()),
            Writable::Double => scalars::double(&scalar()).map(|number| number.to_be_bytes().into()),
            Writable::Uuid => scalars::uuid(&Json::String(word.trim_matches('"').to_owned())).map(Vec::from),
        };
        bytes.map(Some)
    }
}

fn assemble(
    draft: &Draft,
    key: Option<Vec<u8>>,
    value: Option<Vec<u8>>,
    headers: Vec<Header<'static>>,
) -> Record<'static> {
    Record {
        topic: Some(draft.topic.trim().to_owned()).filter(|topic| !topic.is_empty()).map(Into::into),
        partition: draft.partition,
        key: key.into(),
        value: value.into(),
        headers: Some(headers),
        ..Record::default()
    }
}

fn first_error(findings: Vec<Finding>) -> Option<String> {
    findings.into_iter().find(|finding| finding.severity == Severity::Error).map(|finding| finding.problem)
}

fn headers(text: &str) -> std::result::Result<Vec<Header<'static>>, String> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let (headers, findings) = input::read_headers(text.as_bytes());
    first_error(findings).map_or(Ok(headers), Err)
}

/// Bytes written down in one of the input forms.
fn notation(text: &str, form: &str) -> Result<Vec<u8>> {
    let text = text.trim_matches('"');
    if text.is_empty() || text == "0x" && form.starts_with("hex") {
        return Ok(Vec::new());
    }
    let reading = input::read_bytes(text.as_bytes(), Some(form));
    match (first_error(reading.findings), reading.content) {
        (None, Content::Bytes(bytes)) => Ok(bytes),
        // What precedes the colon names the form, which the user did not choose by that name.
        (Some(problem), _) => {
            Err(Error::from_sentence(problem.split_once(": ").map_or(&problem, |(_, place)| place)))
        }
        (None, _) => Err(Error::new("the text holds several messages")),
    }
}
