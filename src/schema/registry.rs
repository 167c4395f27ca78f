//! Schemas as a Schema Registry hands them out: saved replies, and dumps of the `_schemas` topic.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::{Digest, Md5};
use prost::Message;
use prost_types::FileDescriptorProto;
use serde_json::{Deserializer, Value};
use uuid::Uuid;

use super::SchemaId;
use super::contract::Contract;
use super::entry::{self, Entry, Parsed, Reference};
use super::subject;
use crate::kafka::compression::decompress;
use crate::kafka::log::{self, Batch};
use crate::kafka::record::Record;
use crate::protocol::{SchemaKind, Severity};
use crate::sources::text::{self, FormContent, FormReading};

/// The registered schemas in a file, which is given both as text and as it was. None, if it is something else.
pub(super) fn entries(name: &str, text: &str, bytes: &[u8]) -> Vec<Entry> {
    if log::starts_with_batch(bytes) {
        return in_segment(name, bytes);
    }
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
    let (mut entries, FormReading { content, findings, .. }) = (Vec::new(), text::read(bytes, None));
    if let FormContent::Records(records) = content {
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

fn in_segment(name: &str, mut rest: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    while rest.iter().any(|&byte| byte != 0) {
        let size = Batch::new(rest).and_then(Batch::stated_size);
        let batch =
            size.and_then(|size| Batch::new(rest.split_off(..size)?)).filter(|batch| batch.is_intact());
        let each = &mut |record: &Record, _| {
            harvest_all(name, record.value.bytes().unwrap_or_default(), &mut entries)
        };
        let scratch = (&decompress as &log::Decompress, &mut Vec::new());
        if batch
            .is_none_or(|batch| log::read_records(batch, &Record::default(), scratch, None, each).is_err())
        {
            entries.push(Entry::broken(
                name,
                "the segment is damaged or cut short, so schemas may be lost".into(),
            ));
            break;
        }
    }
    if entries.is_empty() {
        entries.push(Entry::broken(name, "it is a log segment that holds no schema".into()));
    }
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
    entry.contract = Contract::of(reply);
    entry.ids.extend(reply["id"].as_i64().map(SchemaId::Number));
    let stated_guid = member("guid", "SchemaVersionId").and_then(SchemaId::parse);
    let guid = stated_guid.or_else(|| (!entry.ids.is_empty()).then(|| guid(reply, text, &entry)));
    entry.ids.extend(guid);
    if let Some((own, _)) = entry.registered_as.first() {
        for (subject, _) in
            entry.references.iter_mut().filter_map(|reference| reference.registered_as.as_mut())
        {
            *subject = subject::in_context_of(own, subject);
        }
    }
    Some(entry)
}

fn subject_and_version(value: &Value) -> Option<(String, i32)> {
    Some((value["subject"].as_str()?.to_owned(), value["version"].as_i64()?.try_into().ok()?))
}

/// `_schemas` stores no GUID. It is the MD5 of the schema, its references and its data contract.
fn guid(reply: &Value, text: &str, entry: &Entry) -> SchemaId {
    let stored =
        reply["md5"].as_str().and_then(|digest| BASE64_STANDARD.decode(digest).ok()?.try_into().ok());
    SchemaId::Guid(Uuid::from_bytes(stored.unwrap_or_else(|| {
        let mut digest = Md5::new_with_prefix(text);
        for Reference { name, registered_as } in &entry.references {
            digest.update(name);
            if let Some((subject, version)) = registered_as {
                digest.update(subject);
                digest.update(version.to_be_bytes());
            }
        }
        entry.contract.hash_into(&mut digest);
        digest.finalize().into()
    })))
}
