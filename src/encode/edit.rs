//! From a record to the text with which it is edited. Text that would encode to another value is not offered.

use std::{fmt::Write, sync::Arc};

use super::Encoder;
use crate::decode::Tree;
use crate::decode::charset;
use crate::decode::layout::laid_out;
use crate::decoder::{Decoder, PartExplanation};
use crate::formats::is_printable;
use crate::kafka::headers::text;
use crate::kafka::record::{Part, Record};
use crate::protocol::encode::{Draft, Framing, Original, PartDraft, Source, Writable};
use crate::protocol::{Choice, Code, Options, PartSummary, Role, Severity, Side};
use crate::schema::{Library, SchemaId};

/// Bytes on each line of a part that is edited as hex.
const HEX_LINE: usize = 16;

/// Enough for a record with hundreds of fields.
const TEMPLATE_ZEROS: usize = 4096;

/// The record as a draft, with each part in the format that `decoder` reads it in.
pub fn draft_of(record: &Record, decoder: &mut Decoder) -> Result<Draft, String> {
    let shown = decoder.explain(record);
    let part = |side, shown: Option<PartExplanation>| match (record.part(side).bytes(), shown) {
        (Some(bytes), Some(shown)) => {
            Editor::new(record, side, decoder, &shown.summary).map(|editor| editor.draft(bytes))
        }
        _ => Ok(PartDraft::default()),
    };
    let headers = record.headers();
    Ok(Draft {
        key: part(Side::Key, shown.key)?,
        value: part(Side::Value, shown.value)?,
        headers: if headers.is_empty() {
            String::new()
        } else {
            text::as_lines(headers).unwrap_or_else(|| text::as_json(headers))
        },
        topic: record.topic.as_deref().unwrap_or_default().to_owned(),
        partition: record.partition.filter(|&partition| partition >= 0),
    })
}

/// JSON to start from for an Avro or Protobuf schema: what bytes of nothing but zeros read as.
pub fn template(source: &Source, library: &Arc<Library>) -> Option<String> {
    let schema = Encoder::new(library).schema(source).ok()?;
    let mut options = Options::default();
    let (format, label) = (source.format.name().to_owned(), schema.summary.label.clone());
    options.choices.value =
        Choice { format: Some(format), schema: Some(label), message: source.message.clone() };
    let zeros = vec![0; if schema.avro().is_some() { TEMPLATE_ZEROS } else { 0 }];
    let read = Decoder::new(options, library.clone()).ok()?.explain(&Record::from_value(zeros)).value?;
    (read.summary.failure.is_none() && !read.tree.json.is_empty()).then(|| laid_out(read.tree.json))
}

/// Reads one side as the inspector does, but with the Avro display that loses nothing.
struct Editor<'a> {
    record: &'a Record<'a>,
    side: Side,
    decoder: Decoder,
    /// The title of a format that the inspector has, and `decoder` does not.
    foreign: Option<String>,
}

impl<'a> Editor<'a> {
    fn new(
        record: &'a Record<'a>,
        side: Side,
        shown_by: &Decoder,
        shown: &PartSummary,
    ) -> Result<Self, String> {
        let mut options = Options { charset: shown_by.options().charset.clone(), ..Options::default() };
        let choice = options.choices.side_mut(side);
        choice.clone_from(shown_by.options().choices_for(record.topic.as_deref()).side(side));
        choice.format = Writable::named(&shown.format).map(|format| format.name().to_owned());
        let foreign = choice.format.is_none().then(|| shown.title.clone());
        Ok(Self { record, side, foreign, decoder: Decoder::new(options, shown_by.library().clone())? })
    }

    fn draft(mut self, bytes: &[u8]) -> PartDraft {
        let (source, note) = self
            .as_text(bytes)
            .unwrap_or_else(|why| (as_hex(bytes), format!("{why}, so it is edited as hex.")));
        PartDraft {
            original: Some(Original { source: source.clone(), bytes: bytes.to_vec().into(), note }),
            source,
        }
    }

    fn read(&mut self, bytes: &[u8]) -> Option<PartExplanation> {
        let mut record = Record { key: Part::Absent, value: Part::Absent, ..self.record.clone() };
        *(if self.side == Side::Key { &mut record.key } else { &mut record.value }) = Some(bytes).into();
        let explained = self.decoder.explain(&record);
        explained.key.or(explained.value)
    }

    /// The source and a note on it, or else why there is none.
    fn as_text(&mut self, bytes: &[u8]) -> Result<(Source, String), String> {
        if let Some(title) = &self.foreign {
            return Err(format!("{title} can be read here and not written"));
        }
        let read = self.read(bytes).ok_or("It has no bytes")?;
        let format = Writable::named(&read.summary.format).unwrap_or(Writable::Bytes);
        if let Some(layer) = read.summary.layers.first() {
            return Err(format!("It is wrapped in {layer}"));
        }
        let is_lost = |code| matches!(code, Code::UnknownField | Code::TrailingBytes);
        if read.findings.iter().any(|finding| finding.severity == Severity::Error || is_lost(finding.code)) {
            return Err(format!("Some of its bytes do not read as {}", read.summary.title));
        }
        let source = self.source(format, bytes, &read).ok_or("It has characters that cannot be typed")?;
        let library = self.decoder.library().clone();
        let encoded = Encoder::new(&library).bytes(&source).ok().flatten();
        match encoded {
            Some(encoded) if encoded == bytes => {
                let has_returns = source.text.contains('\r');
                Ok((
                    source,
                    if has_returns { "Editing turns its CRLF line ends into LF." } else { "" }.to_owned(),
                ))
            }
            Some(encoded)
                if format.schema_kind().is_some()
                    && self.read(&encoded).is_some_and(|again| again.tree.json == read.tree.json) =>
            {
                Ok((source, String::new()))
            }
            // A value that breaks its schema's rules is what the user came to mend, and the error names its field.
            None if format.schema_kind().is_some() => Ok((source, String::new())),
            _ => Err(format!("As {} it would not come back the same", read.summary.title)),
        }
    }

    fn source(&self, format: Writable, bytes: &[u8], read: &PartExplanation) -> Option<Source> {
        let (prefix, body) =
            bytes.split_at(if read.summary.framing.is_some() { prefix_length(&read.tree) } else { 0 });
        let charset = self.decoder.options().charset.clone().filter(|_| format.has_charset());
        let text = match format {
            Writable::Bytes => return Some(as_hex(bytes)),
            // The JSON that we show may interpret values, as it does in a Connect envelope.
            Writable::Json => laid_out(str::from_utf8(body).ok()?.trim().to_owned()),
            Writable::Avro | Writable::Protobuf => laid_out(read.tree.json.clone()),
            _ if format.has_charset() => {
                let encoding = charset.as_deref().map_or(Ok(encoding_rs::UTF_8), charset::named).ok()?;
                Some(charset::decode_lossily(encoding, bytes).into_owned())
                    .filter(|text| is_printable(text.as_bytes()))?
            }
            _ => read.tree.json.trim_matches('"').to_owned(),
        };
        let schema = read.summary.schema.as_ref().map(|schema| schema.label.clone());
        let message = read.summary.type_name.clone().filter(|_| format == Writable::Protobuf);
        Some(Source { format, text, schema, message, framing: framing(prefix, format, read), charset })
    }
}

fn prefix_length(tree: &Tree) -> usize {
    let prefix = tree.marks.iter().take_while(|mark| mark.span.buffer == 0 && mark.role == Role::Framing);
    prefix.last().map_or(0, |mark| mark.span.end as usize)
}

/// Confluent's prefix is written anew, so that it follows a change of schema or message. Any other is kept.
fn framing(prefix: &[u8], format: Writable, read: &PartExplanation) -> Framing {
    let (id, indexes) = match *prefix {
        [] => return Framing::None,
        [0, a, b, c, d, ref rest @ ..] if [a, b, c, d] != [0; 4] => {
            (SchemaId::Number(i32::from_be_bytes([a, b, c, d]).into()), rest)
        }
        [1, ref rest @ ..] if let Some((guid, rest)) = rest.split_first_chunk() => {
            (SchemaId::Guid(uuid::Uuid::from_bytes(*guid)), rest)
        }
        _ => return Framing::Original(prefix.to_vec().into()),
    };
    // Apicurio's four-byte id looks the same, and is followed by the message's name or by nothing.
    let has_indexes = !indexes.is_empty() && !indexes.iter().any(u8::is_ascii_alphabetic);
    if format == Writable::Protobuf && !has_indexes {
        return Framing::Original(prefix.to_vec().into());
    }
    let own_id = read.summary.schema.as_ref().and_then(|schema| SchemaId::parse(schema.id.as_ref()?));
    Framing::Confluent(if own_id == Some(id) { String::new() } else { id.to_string() })
}

fn as_hex(bytes: &[u8]) -> Source {
    let mut text = String::with_capacity(3 * bytes.len());
    for (index, byte) in bytes.iter().enumerate() {
        let gap = if index % HEX_LINE == 0 { "\n" } else { " " };
        _ = write!(text, "{}{byte:02x}", if index == 0 { "" } else { gap });
    }
    Source { format: Writable::Bytes, text, ..Source::default() }
}
