//! Editing a record: one field changes, and nothing else does, as other libraries read the bytes.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::{fs, io};

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::types::Value as Avro;
use magicbyte::decoder::Decoder;
use magicbyte::engine::encode::{EncodeArguments, Encoder, draft_of};
use magicbyte::engine::{Router, Session};
use magicbyte::kafka::compression::{Codec, compress};
use magicbyte::kafka::layers::Envelope;
use magicbyte::kafka::record::{Header, Part, Record};
use magicbyte::kafka::schema_id::SchemaId;
use magicbyte::protocol::encode::{Draft, Edit, OriginalPart, PartText, SuggestSchema};
use magicbyte::protocol::session::{Input, InputFile, LoadSchemas, Open};
use magicbyte::protocol::{SchemaSource, Side};
use magicbyte::schema::Library;
use prost_reflect::{DynamicMessage, MessageDescriptor, ReflectMessage, Value as Proto};
use serde_json::{Value, json};

use crate::support::{decoder, framed, source};
use crate::support::{random_avro, random_protobuf};

/// Each plain value by its path.
type Leaves = BTreeMap<String, String>;

fn avro_leaves(value: &Avro, path: String, out: &mut Leaves) {
    let mut inside = |name: &dyn std::fmt::Debug, value| avro_leaves(value, format!("{path}.{name:?}"), out);
    match value {
        Avro::Record(fields) => fields.iter().for_each(|(name, value)| inside(name, value)),
        Avro::Map(entries) => entries.iter().for_each(|(key, value)| inside(key, value)),
        Avro::Array(items) => items.iter().enumerate().for_each(|(index, item)| inside(&index, item)),
        Avro::Union(index, value) => inside(index, value),
        _ => _ = out.insert(path, format!("{value:?}")),
    }
}

fn protobuf_leaves(value: &Proto, path: String, out: &mut Leaves) {
    let mut inside =
        |name: &dyn std::fmt::Debug, value: &Proto| protobuf_leaves(value, format!("{path}.{name:?}"), out);
    match value {
        Proto::List(items) => items.iter().enumerate().for_each(|(index, item)| inside(&index, item)),
        Proto::Map(entries) => entries.iter().for_each(|(key, value)| inside(key, value)),
        Proto::Message(message) => {
            let is_one_value =
                ["Decimal", "Timestamp", "Duration", "FieldMask"].contains(&message.descriptor().name());
            if is_one_value {
                out.insert(path, message.to_string());
                return;
            }
            for field in message
                .descriptor()
                .fields()
                .filter(|field| message.has_field(field) || !field.supports_presence())
            {
                inside(&field.name(), &message.get_field(&field));
            }
            out.insert(
                format!("{path} unknown"),
                format!("{:?}", message.unknown_fields().collect::<Vec<_>>()),
            );
        }
        _ => _ = out.insert(path, format!("{value:?}")),
    }
}

fn json_leaves(value: &Value, path: String, out: &mut Leaves) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(name, value)| json_leaves(value, format!("{path}.{name}"), out))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, item)| json_leaves(item, format!("{path}.{index}"), out))
        }
        _ => _ = out.insert(path, value.to_string()),
    }
}

/// Another library's reader.
enum Oracle {
    Avro(apache_avro::Schema),
    Protobuf(MessageDescriptor),
    Json,
}

impl Oracle {
    /// `None` if the library rejects the schema, or it needs other files.
    fn of(original: &OriginalPart, library: &Library) -> Option<Self> {
        let input = &original.input;
        let loaded = || Some(&*library.by_label(input.schema.as_ref()?)?.text);
        let text = original.file_schema.as_ref().map(|(_, text)| &**text).or_else(loaded);
        match input.format.as_deref()? {
            "avro" => apache_avro::Schema::parse_str(text?).ok().map(Self::Avro),
            "protobuf" => random_protobuf::try_compile(text?)?
                .get_message_by_name(input.message.as_ref()?)
                .map(Self::Protobuf),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    fn read(&self, mut body: &[u8]) -> Option<Leaves> {
        let (path, mut leaves) = (String::new(), Leaves::new());
        match self {
            Self::Avro(schema) => {
                let value = GenericDatumReader::builder(schema).build().ok()?.read_value(&mut body).ok()?;
                avro_leaves(&value, path, &mut leaves);
                leaves.insert("the rest".into(), hex::encode(body));
            }
            Self::Protobuf(message) => protobuf_leaves(
                &Proto::Message(DynamicMessage::decode(message.clone(), body).ok()?),
                path,
                &mut leaves,
            ),
            Self::Json => json_leaves(&serde_json::from_slice(body).ok()?, path, &mut leaves),
        }
        Some(leaves)
    }
}

/// The text with the value on one of its lines changed.
fn changed_at(text: &str, index: usize) -> Option<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let line = &mut lines[index];
    let start = line.rfind("\": ").map_or(0, |at| at + 3);
    if line.contains("\"@type\"") || line[start..].contains(['{', '[', '\\']) {
        return None;
    }
    let at = start + line[start..].find(|letter: char| letter.is_ascii_alphanumeric())?;
    let at = at + if line[at..].starts_with("0x") { 2 } else { 0 };
    let (old, new) = [("true", "false"), ("false", "true"), ("1", "2")]
        .into_iter()
        .find(|(old, _)| line[at..].starts_with(old))
        .unwrap_or(("?", "1"));
    line.replace_range(at..at + old.len(), new);
    Some(lines.join("\n"))
}

/// Changes some fields of a part, one at a time, and says how many edits were checked.
fn check_edits(name: &str, draft: &Draft, side: Side, library: &Library) -> usize {
    let Some(original) = &draft.part(side).original else { return 0 };
    let content = |bytes: &[u8]| Envelope::open(bytes, &original.layers, original.is_glue).content().to_vec();
    let old = content(&original.bytes);
    let Some(oracle) = Oracle::of(original, library).filter(|_| !original.note.contains("stopped")) else {
        return 0;
    };
    let Some(before) = oracle.read(&old[original.body.clone()]) else { return 0 };
    let (text, encoder, mut checked) = (&original.input.text, Encoder::new(library), 0);
    let count = text.lines().count();
    for text in (0..count).step_by(1 + count / 8).filter_map(|index| changed_at(text, index)) {
        let mut draft = draft.clone();
        draft.part_mut(side).input.text.clone_from(&text);
        let encoded = encoder.preview(&draft);
        // A changed symbol or date may be none.
        let Ok(Some(edited)) = (if side == Side::Key { encoded.key } else { encoded.value }) else {
            continue;
        };
        let new = content(&edited.bytes);
        assert_eq!(new[..original.body.start], old[..original.body.start], "{name}");
        assert!(!original.is_glue || edited.bytes[..18] == original.bytes[..18], "{name}");
        let after = oracle.read(&new[original.body.start..]).unwrap_or_else(|| panic!("{name}: {text}"));
        assert!(before.keys().eq(after.keys()), "{name}: {text}");
        let changed: Vec<_> = before.iter().zip(&after).filter(|(old, new)| old != new).collect();
        // Of a JSON key that comes twice, the library reads only the last.
        let is_hidden = changed.is_empty() && matches!(oracle, Oracle::Json);
        assert!(changed.len() == 1 || is_hidden, "{name}: {changed:?}\n{text}");
        checked += 1;
    }
    checked
}

fn files_at(path: &Path) -> Vec<(String, Vec<u8>)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_at(&entry.unwrap().path())).collect(),
        Err(_) => fs::read(path).map(|bytes| (path.display().to_string(), bytes)).into_iter().collect(),
    }
}

/// Opens files as the page does, and checks edits of their first records.
fn check_input(
    name: &str,
    files: Vec<(String, Vec<u8>)>,
    schemas: Vec<SchemaSource>,
    form: Option<String>,
    records: u32,
) -> usize {
    let described = |(id, (path, bytes)): (u32, (String, Vec<u8>))| {
        (InputFile { id, path, size: bytes.len() as u64 }, bytes)
    };
    let (files, contents): (Vec<_>, Vec<_>) = (0..).zip(files).map(described).unzip();
    let (router, mut session) = (Router::default(), Session::new(Rc::new(contents)));
    router.ask(&mut session, &LoadSchemas(schemas)).unwrap();
    if router.ask(&mut session, &Open(Input { files, form, ..Input::default() })).is_err() {
        return 0;
    }
    let (library, mut checked) = (session.decoder().library().clone(), 0);
    for draft in (0..records).map_while(|record| router.ask(&mut session, &Edit(record)).ok()) {
        checked += [Side::Key, Side::Value]
            .map(|side| check_edits(name, &draft, side, &library))
            .iter()
            .sum::<usize>();
    }
    checked
}

#[test]
fn in_every_case_and_fixture_an_edit_changes_only_its_field() {
    let mut checked = BTreeMap::new();
    for (path, case) in
        files_at("tests/cases".as_ref()).into_iter().filter(|(path, _)| path.ends_with("case.json"))
    {
        let (folder, case) =
            (Path::new(&path).parent().unwrap(), serde_json::from_slice::<Value>(&case).unwrap());
        let (mut files, mut schemas, mut form, mut previous) = (Vec::new(), Vec::new(), None, "");
        for argument in case["args"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let (id, file) =
                argument.split_once('=').map_or((None, argument), |(id, file)| (Some(id.to_owned()), file));
            let found = if file.is_empty() { Vec::new() } else { files_at(&folder.join(file)) };
            match std::mem::replace(&mut previous, argument) {
                "--schema" => schemas.extend(found.into_iter().map(|(name, bytes)| SchemaSource {
                    id: id.clone(),
                    name,
                    bytes,
                })),
                "--input" => form = Some(argument.to_owned()),
                _ => files.extend(found),
            }
        }
        checked.insert(folder.file_name().unwrap().to_owned(), check_input(&path, files, schemas, form, 2));
    }
    for entry in fs::read_dir("tests/fixtures/kafka/logs").unwrap().map(Result::unwrap) {
        let name = entry.path().display().to_string();
        checked.insert(entry.file_name(), check_input(&name, files_at(&entry.path()), Vec::new(), None, 2));
    }
    let apicurio = Path::new("tests/fixtures/clients/apicurio");
    let schemas = [(7, "parcel.avsc"), (8, "parcel.proto")].into_iter().flat_map(|(id, name)| {
        [id, id + 100]
            .map(|id| source(Some(&id.to_string()), name, &fs::read_to_string(apicurio.join(name)).unwrap()))
    });
    let files = files_at(&apicurio.join("records.jsonl"));
    assert!(check_input("Apicurio", files, schemas.collect(), None, 13) >= 24);
    for name in [
        "glue-zlib",
        "gzipped-json",
        "avro-container-null",
        "protobuf-unknown-field",
        "protobuf-unframed",
        "avro-kcat-newline",
    ] {
        assert!(checked[std::ffi::OsStr::new(name)] > 0, "{name}");
    }
    println!(
        "{} edits in {} inputs",
        checked.values().sum::<usize>(),
        checked.values().filter(|&&count| count > 0).count()
    );
}

#[test]
fn in_random_values_an_edit_changes_only_its_field() {
    let check = |name: String, schema: &str, body: &[u8]| {
        let mut decoder = decoder(&[source(Some("7"), "schema", schema)]);
        let draft = draft_of(&Record::from_value(framed(7, body)), &mut decoder);
        check_edits(&name, &draft, Side::Value, decoder.library())
    };
    let avro = (0..80)
        .map(random_avro::sample)
        .map(|sample| check(sample.schema.clone(), &sample.schema, &sample.bytes));
    let protobuf = (0..25).map(|seed| {
        let mut sample = random_protobuf::Sample::new(seed);
        let body = [&[0][..], &sample.bytes(), b"\xf8\x7f\x05"].concat();
        check(format!("seed {seed}"), &sample.schema, &body)
    });
    assert!(avro.sum::<usize>() > 80 && protobuf.sum::<usize>() > 25);
}

fn keyless(value: &[u8]) -> Record<'static> {
    Record { key: Part::Null, ..Record::from_value(value.to_vec()) }
}

/// The value after `old` is replaced with `new` in its text.
fn replaced(decoder: &mut Decoder, record: &Record, old: &str, new: &str) -> Result<Vec<u8>, String> {
    let mut draft = draft_of(record, decoder);
    assert!(draft.value.input.text.contains(old), "{:?}", draft.value);
    draft.value.input.text = draft.value.input.text.replacen(old, new, 1);
    Ok(Encoder::new(decoder.library()).record(&draft)?.value.bytes().unwrap().to_vec())
}

const PARCEL: &str = r#"{"type": "record", "name": "Parcel", "fields": [
    {"name": "refs", "type": {"type": "array", "items": {"type": "string", "logicalType": "uuid"}}},
    {"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 2, "scale": 0}},
    {"name": "city", "type": "string"}, {"name": "count", "type": "int"}]}"#;

fn parcels() -> Decoder {
    decoder(&[source(Some("7"), "parcel.avsc", PARCEL)])
}

#[test]
fn avro_fields_that_break_their_logical_type_stay_as_they_are() {
    let parcel = |refs: &[u8], city: &[u8]| framed(7, &[refs, b"\x06\x00\x03\xe8", city, b"\x02"].concat());
    let record = keyless(&parcel(b"\x04\x02a\x02b\x00", b"\x08Oslo"));
    assert_eq!(
        replaced(&mut parcels(), &record, "Oslo", "Ulm"),
        Ok(parcel(b"\x04\x02a\x02b\x00", b"\x06Ulm"))
    );
    assert_eq!(replaced(&mut parcels(), &record, "\"a\",", ""), Ok(parcel(b"\x02\x02b\x00", b"\x08Oslo")));
    assert!(
        replaced(&mut parcels(), &record, "\"a\"", "\"c\"")
            .unwrap_err()
            .contains("in `refs[0]`, expected a UUID")
    );
}

#[test]
fn a_cut_record_opens_with_what_decoded_and_a_newline_is_left_out() {
    let whole = framed(7, b"\x00\x02\x05\x08Oslo\x02");
    let cut = keyless(&whole[..whole.len() - 3]);
    let note = draft_of(&cut, &mut parcels()).value.original.unwrap().note;
    assert!(note.contains("stopped in `city`"), "{note}");
    assert!(
        replaced(&mut parcels(), &cut, "[]", "[ ]").unwrap_err().contains("in `city`, a value is needed")
    );
    assert_eq!(replaced(&mut parcels(), &cut, "[]", r#"[], "city": "Oslo", "count": 1"#), Ok(whole.clone()));
    for (after, kept) in [(&b"\n"[..], &b""[..]), (b"\x06new", b"\x06new")] {
        let edited = replaced(&mut parcels(), &keyless(&[&whole, after].concat()), "Oslo", "Rome");
        assert_eq!(edited, Ok([&framed(7, b"\x00\x02\x05\x08Rome\x02"), kept].concat()));
    }
}

#[test]
fn protobuf_keeps_unknown_fields_their_order_and_a_decimal_without_precision() {
    let schema = "syntax = 'proto3'; import 'confluent/type/decimal.proto';
        message Order { string id = 1; confluent.type.Decimal total = 2; repeated Line lines = 3; oneof pay { int32 card = 4; int32 cash = 5; } }
        message Line { string sku = 1; }";
    let mut decoder = decoder(&[source(Some("7"), "order.proto", schema)]);
    let (total, first, second) = (
        &b"\x12\x05\x0a\x01\x7b\x18\x02"[..],
        &b"\x1a\x05\x0a\x01p\x48\x01"[..],
        &b"\x1a\x05\x0a\x01q\x48\x02"[..],
    );
    let order = |fields: &[&[u8]]| framed(7, &[b"\0\x78\x09", &fields.concat()[..]].concat());
    let (id, pay) = (&b"\x0a\x01x"[..], &b"\x20\x06\x28\x07"[..]);
    let record = keyless(&order(&[total, first, second, id, pay]));
    for (old, new, fields) in [
        ("\"x\"", "\"yz\"", [total, first, second, b"\x0a\x02yz", pay]),
        ("\"q\"", "\"r\"", [total, first, b"\x1a\x05\x0a\x01r\x48\x02", id, pay]),
        ("{\n      \"sku\": \"p\"\n    },", "", [total, b"", second, id, pay]),
        ("\"cash\": 7", "\"cash\": null", [total, first, second, id, b""]),
    ] {
        assert_eq!(replaced(&mut decoder, &record, old, new), Ok(order(&fields)), "{old}");
    }
}

#[test]
fn layers_and_line_ends_come_back() {
    let record = keyless(&[&compress(Codec::Gzip, br#"{"city":"Oslo"}"#)[..], b"\n"].concat());
    let edited = replaced(&mut decoder(&[]), &record, "Oslo", "Rome").unwrap();
    assert_eq!(
        io::read_to_string(flate2::read::MultiGzDecoder::new(&edited[..])).unwrap(),
        r#"{"city":"Rome"}"#
    );
    let edited = replaced(&mut decoder(&[]), &keyless(b"one\r\ntwo"), "one\r\n", "1\n2\n");
    assert_eq!(edited, Ok(b"1\r\n2\r\ntwo".to_vec()));
    assert_eq!(
        replaced(&mut decoder(&[]), &keyless(br#"{"a": NaN, "b": 1}"#), "1", "2"),
        Ok(br#"{"a": NaN, "b": 2}"#.to_vec())
    );
}

#[test]
fn what_the_input_does_not_tell_is_never_written_as_null() {
    for unknown in [Part::Absent, Part::NullOr("")] {
        let known = Record { key: Some(&b"k"[..]).into(), ..Record::from_value(b"v") };
        for record in [Record { value: unknown.clone(), ..known.clone() }, Record { key: unknown, ..known }] {
            let draft = draft_of(&record, &mut decoder(&[]));
            let library = Library::default();
            assert!(Encoder::new(&library).preview(&draft).command.is_none());
            assert!(Encoder::new(&library).record(&draft).unwrap_err().contains("does not tell"));
        }
    }
}

#[test]
fn a_schema_that_is_named_outside_the_bytes_stays_named() {
    let body = b"\x00\x02\x05\x08Oslo\x02";
    let stripped = Record { stripped_ids: [None, Some(SchemaId::Number(7))], ..keyless(body) };
    assert_eq!(replaced(&mut parcels(), &stripped, "Oslo", "Oslo"), Ok(framed(7, body)));

    let mut decoder =
        decoder(&[source(Some("7"), "a.avsc", "\"string\""), source(Some("8"), "b.avsc", r#"["string"]"#)]);
    let header = Header { key: b"__value_schema_id".into(), value: Some(framed(7, b"").into()) };
    let record = Record { headers: Some(vec![header]), ..keyless(b"\x02a") };
    assert_eq!(replaced(&mut decoder, &record, "a", "b"), Ok(b"\x02b".to_vec()));
    let mut draft = draft_of(&record, &mut decoder);
    draft.value.input.schema = Some("schema 8".into());
    assert!(Encoder::new(decoder.library()).record(&draft).unwrap_err().contains("a header still names"));
}

#[test]
fn the_partition_is_kept_only_with_its_key_and_topic() {
    let record = Record {
        topic: Some("a".into()),
        partition: Some(2),
        key: Some(&b"key"[..]).into(),
        ..Record::from_value(b"v")
    };
    let partition = |change: fn(&mut Draft)| {
        let mut draft = draft_of(&record, &mut decoder(&[]));
        change(&mut draft);
        Encoder::new(&Library::default()).record(&draft).map(|record| record.partition)
    };
    assert_eq!(partition(|draft| draft.value.input.text += "2"), Ok(Some(2)));
    assert_eq!(partition(|draft| draft.key.input.text += "2"), Ok(None));
    assert_eq!(partition(|draft| draft.topic += "2"), Ok(None));
    assert!(partition(|draft| draft.partition = Some("-1".into())).unwrap_err().contains("from 0"));
    let arguments: EncodeArguments =
        serde_json::from_value(json!({"output": "kcat", "partition": -1})).unwrap();
    assert!(arguments.check().unwrap_err().contains("from 0"));
}

#[test]
fn the_suggested_schema_is_the_topics_newest_that_fits() {
    let version = |topic: &str, version: u32, id: u32, field: &str| {
        let schema = json!({"type": "record", "name": "A", "fields": [{"name": field, "type": "int"}]});
        json!({"subject": format!("{topic}-value"), "version": version, "id": id, "schema": schema.to_string()})
    };
    let listing = json!([
        version("a", 9, 1, "x"),
        version("b", 1, 2, "old"),
        version("b", 2, 3, "x"),
        version("b", 3, 4, "new")
    ]);
    let library = Library::load(&[source(None, "schemas.json", &listing.to_string())]);
    for (text, label) in [(r#"{"x": 1}"#, "schema 3"), (r#"{"old": 1}"#, "schema 2"), ("", "schema 4")] {
        let input = PartText { format: Some("avro".into()), text: text.into(), ..PartText::default() };
        let query = SuggestSchema { input, topic: "b".into(), side: Side::Value };
        assert_eq!(Encoder::new(&library).suggest_schema(&query), Some((label.into(), None)));
    }
}
