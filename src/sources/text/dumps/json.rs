//! Records as JSON. One reader serves every tool; they differ in names, and in how they write bytes.

mod fields;
mod headers;
mod redpanda;

use fields::{DumpObject, Encoding, RecordFields};
pub use headers::{headers_of, is_our_header};

use super::unmarked::Unmarked;
use super::{DumpLayout, DumpOutput, RecognisedDump, partition_of, topic_of};
use crate::kafka::record::{Header, Part, Record};
use crate::kafka::schema_id::SchemaId;
use crate::protocol::Severity;
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::RawJson;
use crate::sources::text::json_shape::{JsonShape, JsonTool};
use crate::sources::text::notation::base64;
use crate::sources::text::notes;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{offset_in, split_line};

/// This many records decide whether strings are base64.
const SAMPLED_RECORDS: usize = 20;

struct JsonDump {
    tool: JsonTool,
    shape: JsonShape,
}

/// Recognises `tool`'s output by its first record.
pub fn sniff(input: &InputText, tool: JsonTool) -> Option<RecognisedDump> {
    let first = input.json_shape.get_or_init(|| shape_of(input)).as_ref()?;
    let confidence = match first.writer {
        _ if input.chosen => Confidence::Sure,
        Some(JsonTool::Other) if first.could_be_encoded && tool == JsonTool::RestProxy => {
            Confidence::Possible
        }
        Some(writer) if writer == tool => Confidence::Sure,
        Some(JsonTool::Kafbat | JsonTool::Kafkactl) if tool == JsonTool::Other => Confidence::Possible,
        _ => return None,
    };
    RecognisedDump::new(JsonDump { tool, shape: first.clone() }, confidence)
}

fn shape_of(input: &InputText) -> Option<JsonShape> {
    let mut scan = RecordScanner { rest: input.body, is_wrapped: false };
    // A copy often starts in the middle of a line, or with a warning.
    let (start, fields) = scan.next().and_then(Result::ok).or_else(|| {
        scan = RecordScanner { rest: &input.body[input.first_line_length..], is_wrapped: false };
        scan.next()?.ok().filter(|(_, fields)| fields.tool(false, fields.encoding()).is_some())
    })?;
    let opening = opening(&input.body[..offset_in(input.body, start)], start);
    let is_wrapped = scan.is_wrapped;
    let later = scan.map_while(Result::ok).take(SAMPLED_RECORDS).map(|(_, fields)| fields.encoding());
    let encoding = later.fold(fields.encoding(), Encoding::max);
    let could_be_encoded = encoding == Encoding::Either && fields.timestamp.is_none();
    Some(JsonShape { writer: fields.tool(is_wrapped, encoding), could_be_encoded, opening, is_wrapped })
}

fn opening(before: &[u8], start: &[u8]) -> Option<Vec<u8>> {
    let indentation = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
    let opening = [indentation, b"{"].concat();
    let (first_line, rest) = split_line(start);
    // Without deeper indentation inside a record, its headers' braces look like records.
    let is_flat = !first_line.trim_ascii_end().ends_with(b"}")
        && !first_line.trim_ascii_end().ends_with(b"},")
        && !rest.get(indentation.len()).is_some_and(u8::is_ascii_whitespace);
    (indentation.trim_ascii().is_empty() && !is_flat).then_some(opening)
}

/// Finds record objects, whether they stand alone, in an array or under `records`.
struct RecordScanner<'a> {
    rest: &'a [u8],
    is_wrapped: bool,
}

impl<'a> Iterator for RecordScanner<'a> {
    /// The text from the record on, and its fields.
    type Item = Result<(&'a [u8], RecordFields<'a>), &'a [u8]>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.rest.trim_ascii_start();
            self.rest = match start.first()? {
                b'[' | b']' | b',' => &start[1..],
                b'}' | b':' if self.is_wrapped => &start[1..],
                // Guardian ends its array with this.
                b'n' if let Some(rest) = start.strip_prefix(b"null")
                    && rest.trim_ascii_start().starts_with(b"]") =>
                {
                    rest
                }
                // kcat's status lines.
                b'%' => split_line(start).1,
                b'{' => match DumpObject::read(start) {
                    Some(DumpObject::Record(fields, rest)) => {
                        self.rest = rest;
                        return Some(Ok((start, fields)));
                    }
                    Some(DumpObject::Wrapper(inside)) => {
                        self.is_wrapped = true;
                        inside
                    }
                    None => break,
                },
                _ if self.is_wrapped
                    && let Some((_, rest)) = RawJson::split(start) =>
                {
                    rest
                }
                _ => break,
            };
        }
        Some(Err(std::mem::take(&mut self.rest).trim_ascii_start()))
    }
}

impl DumpLayout for JsonDump {
    fn starts_record(&self, text: &[u8]) -> bool {
        // The brace settles most lines.
        let opens =
            |opening: &Vec<u8>| text.get(opening.len() - 1) == Some(&b'{') && text.starts_with(opening);
        self.shape.opening.as_ref().is_some_and(opens)
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        // The text before the first record may end inside the object that wraps them all.
        for item in (RecordScanner { rest: text, is_wrapped: self.shape.is_wrapped }) {
            match item {
                _ if out.is_full() => return,
                Ok((start, fields)) if fields.is_empty() => {
                    out.skip(Refusal::new(start, "a record's fields"))
                }
                Ok((start, fields)) => match self.record(&fields, out) {
                    Ok(record) => out.push(record),
                    Err(expected) => out.skip(Refusal::new(start, expected)),
                },
                Err(start) if start.starts_with(b"{") && RawJson::split(start).is_none() => {
                    out.cut(start);
                }
                Err(start) => out.skip(Refusal::new(start, "a record as a JSON object")),
            }
        }
    }
}

impl JsonDump {
    fn record<'a>(
        &self,
        fields: &RecordFields<'a>,
        out: &mut DumpOutput,
    ) -> Result<Record<'a>, &'static str> {
        let headers = fields.headers.filter(|json| !json.is_null());
        let mut record = Record {
            topic: fields.topic.and_then(RawJson::string).map(topic_of),
            partition: partition_of(fields.partition.and_then(RawJson::integer)),
            offset: fields.offset.and_then(RawJson::integer),
            timestamp: fields
                .timestamp
                .and_then(|json| out.timestamp(json.inside_quotes().unwrap_or(json.0))),
            key: self.part(fields.key, fields, out).ok_or("a key in base64")?,
            value: self.part(fields.value, fields, out).ok_or("a value in base64")?,
            headers: headers
                .map(|json| headers_of(json).ok_or("headers with a key and a value"))
                .transpose()?,
            ..Record::default()
        };
        if matches!(self.tool, JsonTool::Kcat | JsonTool::Rpk) && !fields.is_meta_only {
            record.headers.get_or_insert_default();
        }
        if self.tool == JsonTool::Lambda {
            let [key, value] = fields.schema_metadata;
            record.stripped_ids = [stripped_id(key, &record.key), stripped_id(value, &record.value)];
        }
        self.settle_headers(record.headers.as_deref_mut().unwrap_or_default(), out)?;
        if fields.is_meta_only || (self.tool == JsonTool::RedpandaConsole && record.value == Part::Absent) {
            let problem = "The export leaves out this record's value.";
            record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
        } else if self.tool == JsonTool::RedpandaConsole && record.key == Part::Absent && fields.key.is_some()
        {
            let problem = "The export leaves out this record's key.";
            record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
        }
        record.findings.extend(fields.is_truncated.then(|| notes::cut("AKHQ shortened this record's value")));
        if fields.failed.contains(&true) {
            for (part, _) in
                [&mut record.key, &mut record.value].into_iter().zip(fields.failed).filter(|pair| pair.1)
            {
                *part = Part::Absent;
            }
            let problem = "kcat could not decode this record, and printed null in place of its bytes.";
            record.findings.push(notes::not_shown(Severity::Warning, problem, &record));
        }
        Ok(record)
    }

    /// Undoes what the tool did to header values, and reports what cannot be undone.
    fn settle_headers(&self, headers: &mut [Header], out: &mut DumpOutput) -> Result<(), &'static str> {
        let has = |text: &[u8]| headers.iter().any(|header| header.value.as_deref() == Some(text));
        match self.tool {
            JsonTool::RestProxy => {
                for value in headers.iter_mut().filter_map(|header| header.value.as_mut()) {
                    *value = base64::decode(value).ok_or("header values in base64")?.into();
                }
            }
            JsonTool::Kafkactl => Unmarked::Kafkactl.headers(headers, out),
            JsonTool::Rpk if has(b"") => {
                out.header_may_be("A header is shown as empty, but null is printed the same way.")
            }
            JsonTool::Akhq if has(b"null") => {
                out.header_may_be("A header is shown as the text `null`, but null is printed the same way.");
            }
            _ => {}
        }
        Ok(())
    }

    /// What it means that the tool printed no key or no value.
    fn left_out(&self, fields: &RecordFields) -> Part<'static> {
        match self.tool {
            JsonTool::Lambda | JsonTool::Akhq | JsonTool::Kafbat | JsonTool::Guardian => Part::Null,
            JsonTool::Rpk if !fields.is_meta_only => Part::NullOr(""),
            // kafkactl prints keys only on request.
            _ => Part::Absent,
        }
    }

    fn part<'a>(
        &self,
        json: Option<RawJson<'a>>,
        fields: &RecordFields,
        out: &mut DumpOutput,
    ) -> Option<Part<'a>> {
        let Some(json) = json else {
            return Some(self.left_out(fields));
        };
        Some(match self.tool {
            _ if json.is_null() => Part::Null,
            JsonTool::RedpandaConsole if json.is_object() => redpanda::part(json, out)?,
            JsonTool::RestProxy if let Some((kind, data)) = json.get("type").zip(json.get("data")) => {
                Part::Bytes(if kind.0 == b"\"BINARY\"" {
                    base64::decode(&data.text())?.into()
                } else {
                    data.text()
                })
            }
            JsonTool::Lambda | JsonTool::RestProxy | JsonTool::Guardian if json.is_string() => {
                Part::Bytes(base64::decode(&json.text())?.into())
            }
            JsonTool::Kafbat if json.is_string() => Part::Bytes(Unmarked::Kafbat.bytes(json.text(), out)),
            JsonTool::Kafkactl if json.is_string() => Part::Bytes(Unmarked::Kafkactl.bytes(json.text(), out)),
            JsonTool::Other
                if json.is_object()
                    && let Some(bytes) = json.byte_array() =>
            {
                Part::Bytes(bytes.into())
            }
            _ => Part::Bytes(json.text()),
        })
    }
}

/// The id that Lambda took off a part's bytes. It names the writer's schema also when it made JSON of them.
fn stripped_id(metadata: Option<RawJson>, part: &Part) -> Option<SchemaId> {
    let id = metadata?.get("schemaId")?.text();
    let is_json = RawJson::whole(part.bytes()?).is_some_and(RawJson::is_object);
    SchemaId::parse(str::from_utf8(&id).ok()?).filter(|_| !is_json)
}
