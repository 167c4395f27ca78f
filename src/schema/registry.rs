//! Schemas as a Schema Registry hands them out: saved replies, and dumps of the `_schemas` topic.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::{Digest, Md5};
use prost::Message;
use prost_types::FileDescriptorProto;
use serde_json::{Deserializer, Value};
use uuid::Uuid;

use super::SchemaId;
use super::entry::{self, Entry, Parsed, Reference};
use crate::input::{self, Content, Reading};
use crate::protocol::{SchemaKind, Severity};

/// The registered schemas in a file, which is given both as text and as it was. None, if it is something else.
pub(super) fn entries(name: &str, text: &str, bytes: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    // What stands before the JSON is a shell prompt, or the headers that `curl -i` prints.
    let json =
        text.find("\n{").or_else(|| text.find("\n[")).filter(|_| !text.trim_start().starts_with(['{', '[']));
    harvest_all(name, &text.as_bytes()[json.unwrap_or(0)..], &mut entries);
    let may_be_a_dump = text.contains("_schemas") || text.contains("keytype") || text.contains("subject\\\"");
    if may_be_a_dump {
        entries.extend(in_dump(name, bytes));
    }
    entries
}

/// Lines that were lost may have held schemas, so that is reported beside the rest.
fn in_dump(name: &str, bytes: &[u8]) -> Vec<Entry> {
    let (mut entries, Reading { content, findings, .. }) = (Vec::new(), input::read(bytes, None));
    if let Content::Records(records) = content {
        for value in records.iter().filter_map(|record| record.value.bytes()) {
            harvest_all(name, value, &mut entries);
        }
    }
    let loss =
        findings.iter().find(|finding| finding.severity == Severity::Error).filter(|_| !entries.is_empty());
    entries.extend(loss.map(|loss| {
        Entry::broken(name, format!("part of the dump is lost ({})", loss.problem.trim_end_matches('.')))
    }));
    entries
}

fn harvest_all(name: &str, json: &[u8], entries: &mut Vec<Entry>) {
    for value in Deserializer::from_slice(json).into_iter::<Value>().map_while(Result::ok) {
        let replies = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        entries.extend(replies.iter().filter_map(|reply| from_reply(name, reply)));
    }
}

fn from_reply(name: &str, reply: &Value) -> Option<Entry> {
    if let (Some(code), Some(message)) = (reply["error_code"].as_i64(), reply["message"].as_str()) {
        return Some(Entry::broken(
            name,
            format!("it is the registry's error {code}, not a schema: {message}"),
        ));
    }
    if let (Some(id), Some(Value::Null)) = (reply["id"].as_i64(), reply.get("schema")) {
        return Some(Entry::broken(name, format!("the entry for schema {id} holds no schema")));
    }
    // The second name of each pair is AWS Glue's.
    let member = |confluent: &str, glue: &str| reply[confluent].as_str().or(reply[glue].as_str());
    let text = member("schema", "SchemaDefinition").filter(|_| reply.get("type").is_none())?;
    let kind = match member("schemaType", "DataFormat") {
        Some("PROTOBUF") => SchemaKind::Protobuf,
        Some("JSON") => SchemaKind::Json,
        _ => SchemaKind::Avro,
    };
    let serialized =
        BASE64_STANDARD.decode(text).ok().and_then(|bytes| FileDescriptorProto::decode(&*bytes).ok());
    let mut entry = match serialized.filter(|_| kind == SchemaKind::Protobuf) {
        Some(file) => Entry::new(name, super::protobuf::outline(&file), Parsed::Protobuf(Box::new(file))),
        None => Entry::new(name, text.to_owned(), entry::parse(name, text, Some(kind))),
    };
    entry.registered_as.extend(subject_and_version(reply));
    let references = reply["references"].as_array().into_iter().flatten();
    entry.references.extend(references.filter_map(|reference| {
        Some(Reference {
            name: reference["name"].as_str()?.to_owned(),
            registered_as: subject_and_version(reference),
        })
    }));
    entry.ids.extend(reply["id"].as_i64().map(SchemaId::Number));
    let stated_guid = member("guid", "SchemaVersionId").and_then(SchemaId::parse);
    let guid = stated_guid.or_else(|| (!entry.ids.is_empty()).then(|| guid(reply, text, &entry.references)));
    entry.ids.extend(guid);
    Some(entry)
}

fn subject_and_version(value: &Value) -> Option<(String, i32)> {
    Some((value["subject"].as_str()?.to_owned(), value["version"].as_i64()?.try_into().ok()?))
}

/// `_schemas` stores no GUID. It is the MD5 of the schema and its references.
fn guid(reply: &Value, text: &str, references: &[Reference]) -> SchemaId {
    let stored =
        reply["md5"].as_str().and_then(|digest| BASE64_STANDARD.decode(digest).ok()?.try_into().ok());
    SchemaId::Guid(Uuid::from_bytes(stored.unwrap_or_else(|| {
        let mut digest = Md5::new_with_prefix(text);
        for Reference { name, registered_as } in references {
            digest.update(name);
            if let Some((subject, version)) = registered_as {
                digest.update(subject);
                digest.update(version.to_be_bytes());
            }
        }
        digest.finalize().into()
    })))
}
