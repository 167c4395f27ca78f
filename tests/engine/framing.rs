//! Framings, layers, and the classic mistakes. Layouts are those of the registries' serializers.

use std::io::Write;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use magicbyte::decoder::Decoder;
use magicbyte::kafka::record::{Header, Record};
use magicbyte::protocol::Options;
use magicbyte::schema::Library;
use serde_json::json;

use crate::support::*;

const PROTO: &str = "syntax='proto3'; package p; message Z { map<string, int32> m = 1; message Inner { int32 i = 1; } } message B { string b = 1; }";
const NOTE: &str = r#"{"type":"record","name":"Note","fields":[{"name":"id","type":"long"},{"name":"text","type":"string"}]}"#;
const GUID: &str = "00112233-4455-6677-8899-aabbccddeeff";

fn guid() -> Vec<u8> {
    hex::decode(GUID.replace('-', "")).unwrap()
}

fn with_header(key: &str, header: &[u8], value: &[u8]) -> Record<'static> {
    let headers = Some(vec![Header { key: key.as_bytes().into(), value: Some(header.into()) }]);
    Record { headers, ..Record::from_value(value) }.into_owned()
}

fn choosing(format: &str) -> Decoder {
    let mut options = Options::default();
    options.choices.value.format = Some(format.to_owned());
    Decoder::new(options, Arc::new(Library::load(&[source(Some("7"), "note.avsc", NOTE)]))).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_writers_way_of_naming_a_message_is_read() {
    let mut decoder = decoder(&[source(Some("7"), "p.proto", PROTO), source(Some(GUID), "p.proto", PROTO)]);
    let apicurio_2 = [&[0][..], &7_i64.to_be_bytes(), b"\x03\x0a\x01B\x0a\x01x"].concat();
    // Sorted by name, the messages are B, Z, Z.Inner and Z.MEntry.
    let glue = [&[3, 0][..], &guid(), b"\x02\x08\x05"].concat();
    let guid_prefix = [&[1][..], &guid(), b"\x02\x02\x0a\x01x"].concat();
    for (bytes, framing, data) in [
        (framed(7, b"\x04\x00\x00\x08\x05"), "confluent", json!({"i": 5})),
        (framed(7, b"\x03\x0a\x01B\x0a\x01x"), "apicurio", json!({"b": "x"})),
        (apicurio_2, "apicurio", json!({"b": "x"})),
        (glue, "glue", json!({"i": 5})),
        (guid_prefix, "confluent", json!({"b": "x"})),
    ] {
        assert_eq!(data_explained(&mut decoder, &bytes), data);
        assert_eq!(value_line(&mut decoder, &bytes)["value"]["framing"], framing);
    }
    let python = value_line(&mut decoder, &framed(7, b"\x04\x00\x02\x08\x05"));
    assert_eq!((&python["value"]["data"], codes(&python)), (&json!({"i": 5}), vec!["message-indexes"]));
    assert!(
        messages(&value_line(&mut decoder, &framed(7, b"\x02\x06\x08\x05")))
            .contains("no message at the message indexes [3]")
    );
}

#[test]
fn ids_and_indexes_are_read_from_headers() {
    let mut decoder = decoder(&[source(Some(GUID), "p.proto", PROTO), source(Some("7"), "note.avsc", NOTE)]);
    let confluent =
        with_header("__value_schema_id", &[&[1][..], &guid(), b"\x02\x02"].concat(), b"\x0a\x01x");
    assert_eq!(line(&mut decoder, &confluent)["value"]["data"], json!({"b": "x"}));
    let apicurio =
        line(&mut decoder, &with_header("apicurio.value.globalId", &7_i64.to_be_bytes(), b"\x00\x02x"));
    assert_eq!(
        apicurio["value"],
        json!({"format": "avro", "framing": "apicurio", "schemaId": 7, "size": 3, "data": {"id": 0, "text": "x"}})
    );
}

#[test]
fn a_missing_schema_has_its_command_and_protobuf_still_shows_its_fields() {
    let line = value_line(&mut decoder(&[]), &framed(100_042, b"\x00\x08\x05\x12\x02hi"));
    assert_eq!((&line["value"]["data"], codes(&line)), (&json!({"1": 5, "2": "hi"}), vec!["schema-missing"]));
    assert!(messages(&line).ends_with(r#"curl -s "$SCHEMA_REGISTRY"/schemas/ids/100042"#), "{line}");
}

#[test]
fn the_wrong_schema_names_one_that_fits() {
    let mut decoder =
        decoder(&[source(Some("7"), "long.avsc", r#""long""#), source(Some("9"), "note.avsc", NOTE)]);
    let line = value_line(&mut decoder, &framed(7, b"\x02\x0ahello"));
    assert_eq!(codes(&line), ["trailing-bytes"]);
    assert!(messages(&line).contains("reads completely with schema 9"), "{line}");
}

#[test]
fn json_under_an_avro_schemas_id_is_named() {
    let line = value_line(&mut decoder(&[source(Some("7"), "note.avsc", NOTE)]), &framed(7, br#"{"id":1}"#));
    assert!(messages(&line).contains("What follows the schema id is JSON"), "{line}");
}

#[test]
fn framed_bytes_read_as_text_are_warned_of() {
    let bytes = framed(7, b"\x02\x0ahello");
    assert_eq!(codes(&value_line(&mut choosing("string"), &bytes)), ["framed-as-text"]);
    let candidates = decoder(&[]).explain_bytes(&bytes, None).summary.candidates;
    assert!(candidates.iter().any(|candidate| candidate.format == "string" && candidate.warning.is_some()));
}

#[test]
fn an_unknown_magic_byte_says_what_the_bytes_are_instead() {
    let line = value_line(&mut choosing("avro"), br#"{"id":1}"#);
    assert!(
        codes(&line).contains(&"unknown-magic-byte")
            && messages(&line)
                .contains("0x7b, not the magic byte 0x00: these bytes have no schema id, and read as JSON"),
        "{line}"
    );
}

#[test]
fn a_replacement_character_is_damage_unless_it_is_inside_a_string() {
    let mut decoder = decoder(&[source(Some("7"), "note.avsc", NOTE)]);
    // 9a 01 became ef bf bd 01, which is still a varint.
    assert_eq!(codes(&value_line(&mut decoder, &framed(7, b"\xef\xbf\xbd\x01\x02x"))), ["utf8-damage"]);
    assert_eq!(
        data_explained(&mut decoder, &framed(7, b"\x02\x06\xef\xbf\xbd")),
        json!({"id": 1, "text": "\u{fffd}"})
    );
}

#[test]
fn layers_are_unwrapped_and_listed() {
    let mut decoder = decoder(&[source(Some("7"), "note.avsc", NOTE)]);
    let wrapped = BASE64_STANDARD.encode(gzip(&framed(7, b"\x02\x02x")));
    assert_eq!(data_explained(&mut decoder, wrapped.as_bytes()), json!({"id": 1, "text": "x"}));
    assert_eq!(value_line(&mut decoder, wrapped.as_bytes())["value"]["layers"], json!(["base64", "gzip"]));
    assert_eq!(value_line(&mut decoder, b"customer1234")["value"]["data"], "customer1234");
    let cut = gzip(br#"{"a":1}"#);
    assert!(
        messages(&value_line(&mut decoder, &cut[..cut.len() - 6])).contains("the gzip data is cut short")
    );
}

#[test]
fn a_topics_other_records_settle_what_one_alone_cannot() {
    let record = |bytes: Vec<u8>| Record { topic: Some("counts".into()), ..Record::from_value(bytes) };
    let mut decoder = decoder(&[]);

    let ambiguous = record(b"sessions".to_vec());
    assert_eq!(line(&mut decoder, &ambiguous)["value"]["format"], "string");
    let mut random = fastrand::Rng::with_seed(5);
    decoder.survey(&(0..20).map(|_| record(random.i64(..).to_be_bytes().to_vec())).collect::<Vec<_>>());
    assert_eq!(line(&mut decoder, &ambiguous)["value"]["data"], i64::from_be_bytes(*b"sessions"));
    assert_eq!(line(&mut decoder, &record(br#"{"a":1}"#.to_vec()))["value"]["format"], "json");
}

#[test]
fn an_unframed_record_among_framed_ones_is_warned_of() {
    let record =
        |bytes: Vec<u8>| Record { topic: Some("notes".into()), offset: Some(1), ..Record::from_value(bytes) };
    let mut decoder = decoder(&[source(Some("7"), "note.avsc", NOTE)]);
    decoder.survey(&vec![record(framed(7, b"\x02\x02x")); 8]);
    assert_eq!(codes(&line(&mut decoder, &record(b"test".to_vec()))), ["unknown-magic-byte"]);
}
