//! The formats that a registry keeps schemas for: finding the schema, and writing the prefix that names it.

use super::error::{Error, Result, listed};
use super::json::{self, Json};
use super::wire::zigzag;
use super::{Encoder, avro, protobuf};
use crate::protocol::SchemaKind;
use crate::protocol::encode::{Framing, Source, Writable};
use crate::schema::protobuf::{File, MessageId};
use crate::schema::{Plan, Schema, SchemaId};

impl<'a> Encoder<'a> {
    /// An Avro, Protobuf or JSON body after its framing.
    pub(super) fn framed(self, source: &Source) -> Result<Vec<u8>> {
        let text = source.text.trim_start_matches('\u{feff}');
        let is_confluent = matches!(source.framing, Framing::Confluent(_));
        let mut out = self.prefix(source)?;
        if source.format == Writable::Json {
            out.extend(json::compact(text)?.bytes());
            return Ok(out);
        }
        let schema = self.schema(source)?;
        match &schema.plan {
            Plan::Avro(plan) => {
                let body = avro::encode(plan, &Json::parse(text)?, self.avro_omits_nulls)?;
                out.extend_from_slice(if is_confluent { avro::without_length(plan, &body) } else { &body });
            }
            Plan::Protobuf(file) => {
                let message = message(schema, file, source.message.as_deref())?;
                if is_confluent {
                    message_indexes(&file.path_of(message), &mut out);
                }
                out.extend(protobuf::encode(file, message, &Json::parse(text)?)?);
            }
            Plan::Json | Plan::Broken => {
                let why = schema.summary.error.as_ref().map_or("", |error| &error.message);
                return Err(Error::new(format!("{} is broken ({why})", schema.summary.label)));
            }
        }
        Ok(out)
    }

    fn prefix(self, source: &Source) -> Result<Vec<u8>> {
        let id = match &source.framing {
            Framing::None => return Ok(Vec::new()),
            Framing::Original(prefix) => return Ok(prefix.to_vec()),
            Framing::Confluent(id) if !id.trim().is_empty() => id,
            Framing::Confluent(_) => {
                let schema = self.schema(source);
                // JSON needs a schema only for its id.
                let schema = if source.format == Writable::Json && source.schema.is_none() {
                    schema.ok()
                } else {
                    Some(schema?)
                };
                schema
                    .and_then(|schema| schema.summary.id.as_ref())
                    .ok_or_else(|| Error::new("Confluent framing needs a schema id"))?
            }
        };
        match SchemaId::parse(id) {
            Some(SchemaId::Guid(guid)) => Ok([&[1], &guid.as_bytes()[..]].concat()),
            Some(SchemaId::Number(number @ 0..=0x7fff_ffff)) => Ok(number.to_be_bytes()[3..].to_vec()),
            _ => Err(Json::String(id.clone())
                .is_not("a schema id that is a GUID or a number from 0 to 2147483647")),
        }
    }

    /// The schema that `source` names by label, id or subject; a subject means its newest version.
    pub(super) fn schema(self, source: &Source) -> Result<&'a Schema> {
        let kind = source.format.schema_kind().unwrap_or(SchemaKind::Json);
        let of_kind = || self.library.schemas().iter().filter(|schema| schema.summary.kind == kind);
        let labels = || listed(of_kind().map(|schema| schema.summary.label.as_str()));
        let Some(name) = source.schema.as_deref() else {
            return match of_kind().collect::<Vec<_>>()[..] {
                [only] => Ok(only),
                [] => Err(Error::new(format!("no {} is loaded", noun(kind)))),
                _ => Err(Error::new(format!("the schema must be chosen among {}", labels()))),
            };
        };
        let by_id: Vec<_> =
            SchemaId::parse(name).into_iter().flat_map(|id| self.library.with_id(id)).collect();
        if by_id.len() > 1 {
            return Err(Error::new(format!(
                "different schemas have the id {name}; choose among {}",
                labels()
            )));
        }
        let by_subject = || {
            of_kind()
                .filter(|schema| schema.subjects.iter().any(|subject| subject.name == name))
                .max_by_key(|schema| schema.summary.version)
        };
        let found = self.library.by_label(name).or(by_id.first().copied()).or_else(by_subject);
        found.filter(|schema| schema.summary.kind == kind).ok_or_else(|| {
            Error::new(format!(
                "no loaded {} has the id, subject or name `{name}` (loaded: {})",
                noun(kind),
                labels()
            ))
        })
    }
}

fn noun(kind: SchemaKind) -> String {
    format!("{} schema", kind.title().trim_end_matches(" Schema"))
}

fn message(schema: &Schema, file: &File, name: Option<&str>) -> Result<MessageId> {
    name.map_or(file.top_level.first().copied(), |name| file.message_named(name)).ok_or_else(|| {
        let known = listed(schema.summary.types.iter().map(String::as_str));
        Error::new(format!(
            "{} has no message `{}`; it has {known}",
            schema.summary.label,
            name.unwrap_or_default()
        ))
    })
}

fn message_indexes(path: &[usize], out: &mut Vec<u8>) {
    // A count of 0 is short for the file's first message.
    let path = if path == [0] { &[] } else { path };
    zigzag(out, path.len() as i64);
    path.iter().for_each(|&index| zigzag(out, index as i64));
}
