//! Encoding, against the bytes that apache-avro and prost-reflect write and read.

use std::sync::Arc;

use magicbyte::decode::limits::MAX_DEPTH;
use magicbyte::decoder::Decoder;
use magicbyte::engine::encode::{EncodeArguments, Encoder, draft_of};
use magicbyte::kafka::record::{Header, Part, Record};
use magicbyte::protocol::encode::{FramingChoice, PartText};
use magicbyte::protocol::{Options, SchemaSource};
use magicbyte::schema::Library;
use serde_json::{Value, json};

use crate::support::{decoder, framed, line, saved, saved_record, source, value_line};
use crate::support::{random_avro, random_protobuf};

const PARCEL: &str = r#"{"type": "record", "name": "Parcel", "namespace": "shop", "fields": [
    {"name": "id", "type": "int"},
    {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "SENT"]}, "default": "SENT"},
    {"name": "note", "type": ["string", "null"], "default": "ÿ"},
    {"name": "stops", "default": [], "type": {"type": "array", "items": {"type": "record", "name": "Stop", "fields": [
        {"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}}]}}},
    {"name": "mask", "type": "bytes", "default": "\u00ff"}]}"#;

const ORDER: &str = "syntax = 'proto3'; package shop;
    message Order { int32 order_id = 1; oneof pay { string card = 2; string iban = 3; } repeated Line lines = 4;
        message Line { uint32 count = 1; } }
    message Refund { message Reason { string text = 1; } }";

fn run(arguments: Value, text: &str, schemas: &[SchemaSource]) -> Result<Vec<u8>, String> {
    serde_json::from_value::<EncodeArguments>(arguments).unwrap().run(text, schemas)
}

fn hex_of(arguments: Value, text: &str, schemas: &[SchemaSource]) -> String {
    String::from_utf8(run(arguments, text, schemas).unwrap()).unwrap()
}

fn raw(text: &str, schemas: &[SchemaSource]) -> Vec<u8> {
    run(json!({"output": "raw"}), text, schemas).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

/// The JSON text of a value, with every digit.
fn shown(decoder: &mut Decoder, bytes: &[u8]) -> String {
    decoder.explain(&Record::from_value(bytes)).value.unwrap().tree.json
}

#[test]
fn random_avro_encodes_back_to_what_apache_avro_wrote() {
    for seed in 0..500 {
        let sample = random_avro::sample(seed);
        let (schemas, bytes) = ([source(Some("7"), "a.avsc", &sample.schema)], framed(7, &sample.bytes));
        let mut decoder = decoder(&schemas);
        let encoded = raw(&shown(&mut decoder, &bytes), &schemas);
        assert_eq!(value_line(&mut decoder, &encoded)["value"]["data"], sample.expected, "seed {seed}");
        // The samples pad their decimals, where we write the shortest bytes as Java does.
        assert!(encoded == bytes || sample.schema.contains("decimal"), "seed {seed}: {}", sample.schema);
    }
}

#[test]
fn every_avro_display_encodes_to_bytes_that_are_shown_the_same() {
    for seed in 500..800 {
        let sample = random_avro::sample(seed);
        let schemas = [source(Some("7"), "a.avsc", &sample.schema)];
        let options = Options {
            avro_omit_nulls: seed & 1 == 1,
            avro_short_names: true,
            avro_plain_unions: seed & 2 == 2,
            ..Options::default()
        };
        let arguments = json!({"output": "raw", "avroOmitNulls": options.avro_omit_nulls});
        let mut decoder = Decoder::new(options, Arc::new(Library::load(&schemas))).unwrap();
        let text = shown(&mut decoder, &framed(7, &sample.bytes));
        let encoded = run(arguments, &text, &schemas)
            .unwrap_or_else(|problem| panic!("seed {seed}: {problem}\n{text}"));
        assert_eq!(shown(&mut decoder, &encoded), text, "seed {seed}: {}", sample.schema);
    }
}

#[test]
fn prost_reflect_reads_random_protobuf_back_as_it_was() {
    for seed in 0..120 {
        let mut sample = random_protobuf::Sample::new(seed);
        let schemas = [source(Some("7"), "a.proto", &sample.schema)];
        let mut decoder = decoder(&schemas);
        for _ in 0..3 {
            let body = sample.bytes();
            let encoded = raw(&shown(&mut decoder, &framed(7, &[&[0], &body[..]].concat())), &schemas);
            assert_eq!(encoded[..6], [0, 0, 0, 0, 7, 0]);
            assert_eq!(
                sample.expected(&encoded[6..]),
                sample.expected(&body),
                "seed {seed}: {}",
                sample.schema
            );
        }
    }
}

#[test]
fn simple_formats_write_what_kafkas_serializers_write() {
    for (format, text, bytes) in [
        ("string", " é\n", "20c3a90a"),
        ("boolean", "true", "01"),
        ("int16", "-2", "fffe"),
        ("int32", " 104 ", "00000068"),
        ("int64", "-9223372036854775808", "8000000000000000"),
        ("uint64", "18446744073709551615", "ffffffffffffffff"),
        ("float", "1.5", "3fc00000"),
        ("double", "-Infinity", "fff0000000000000"),
        ("uuid", "0f8fad5b-d9cb-469f-a165-70867728950e", "0f8fad5bd9cb469fa16570867728950e"),
        ("bytes", "0x00ff", "00ff"),
        ("bytes", "00 ff\n10", "00ff10"),
        ("base64", "AP8Q", "00ff10"),
    ] {
        assert_eq!(hex_of(json!({"value": format}), text, &[]), bytes, "{format} {text}");
    }
    assert_eq!(hex_of(json!({"charset": "utf-16be"}), "é😀", &[]), "00e9d83dde00");
    assert_eq!(hex_of(json!({"charset": "shift_jis"}), "大", &[]), "91e5");
}

#[test]
fn documents_come_from_their_json_or_from_their_own_text() {
    for (format, text, written) in [
        ("json", "{ \"a\" : 1.10,\n \"b \\\\\": \"x \\\" y\" }", r#"{"a":1.10,"b \\":"x \" y"}"#),
        ("csv", r#"[["a,b", 1], ["say \"hi\"", null]]"#, "\"a,b\",1\n\"say \"\"hi\"\"\","),
        ("csv-with-headers", r#"[{"id": "1", "city": "Oslo"}, {"city": "Rome"}]"#, "id,city\n1,Oslo\n,Rome"),
        ("csv", "a;b\r\n1;2\r\n", "a;b\r\n1;2\r\n"),
        (
            "xml",
            r##"{"a": {"@id": "<1>", "b": ["x & y", {"@n": 2, "#text": "z"}]}}"##,
            r#"<a id="&lt;1&gt;"><b>x &amp; y</b><b n="2">z</b></a>"#,
        ),
        ("xml", "<a> <b/> </a>", "<a> <b/> </a>"),
    ] {
        let bytes = run(json!({"value": format, "output": "raw"}), text, &[]).unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), written);
    }
}

#[test]
fn a_missing_avro_field_takes_its_default() {
    let schemas = [source(None, "parcel.avsc", PARCEL)];
    assert_eq!(hex_of(json!({}), r#"{"id": 1}"#, &schemas), "02020004c3bf0002ff");
    assert_eq!(hex_of(json!({"avroOmitNulls": true}), r#"{"id": 1}"#, &schemas), "0202020002ff");
}

#[test]
fn the_schema_is_picked_by_id_or_subject_and_framed_as_confluent_does() {
    let listing = json!([
        {"subject": "a-value", "version": 1, "id": 3, "schema": "\"int\""},
        {"subject": "a-value", "version": 2, "id": 258, "schema": "\"long\""},
        {"subject": "b-value", "version": 1, "id": 4, "schema": "\"bytes\""},
        {"subject": "c-value", "version": 1, "id": 5, "schemaType": "PROTOBUF", "schema": ORDER},
    ]);
    let schemas = [source(None, "schemas.json", &listing.to_string())];
    for (arguments, text, bytes) in [
        (json!({"valueSchema": "a-value"}), "1", "000000010202"),
        (json!({"valueSchema": "3"}), "1", "000000000302"),
        (json!({"valueSchema": "3", "framing": "none"}), "1", "02"),
        (json!({"valueSchema": "b-value"}), "\"0xab\"", "0000000004ab"),
        (json!({"valueSchema": "5"}), r#"{"orderId": 1}"#, "0000000005000801"),
        (json!({"valueSchema": "5", "message": "Reason"}), "{}", "0000000005040200"),
        (
            json!({"value": "json", "schemaId": "0f8fad5b-d9cb-469f-a165-70867728950e"}),
            "1",
            "010f8fad5bd9cb469fa16570867728950e31",
        ),
    ] {
        assert_eq!(hex_of(arguments.clone(), text, &schemas), bytes, "{arguments}");
    }
}

#[test]
fn errors_name_the_field() {
    let schemas = [source(None, "parcel.avsc", PARCEL), source(None, "order.proto", ORDER)];
    for (format, text, problem) in [
        ("avro", r#"{"id": 3000000000}"#, "in `id`, expected a whole number from -2147483648 to 2147483647"),
        ("avro", "{}", "in `id`, a value is needed"),
        ("avro", r#"{"ID": 1}"#, "in `ID`, `shop.Parcel` has no such field; it has `id`, `state`"),
        ("avro", r#"{"id": 1, "id": 2}"#, "in `id`, the name is given twice"),
        ("avro", r#"{"id": 1, "state": "LOST"}"#, "in `state`, expected one of `NEW`, `SENT`"),
        ("avro", r#"{"id": 1, "note": 5}"#, "in `note`, expected a string, and found 5"),
        (
            "avro",
            r#"{"id": 1, "stops": [{"fee": 1}, {"fee": "1.005"}]}"#,
            "in `stops[1].fee`, expected a number that the scale of 2 keeps",
        ),
        ("avro", r#"{"id": 1, "stops": [{"fee": 10000}]}"#, "within the precision of 6"),
        ("avro", "{\"id\": 1,\n}", "at line 2 column 1"),
        ("protobuf", r#"{"lines": [{"count": -1}]}"#, "in `lines[0].count`, expected a whole number from 0"),
        ("protobuf", r#"{"card": "a", "iban": "b"}"#, "in `iban`, `card` of the same oneof"),
        ("csv", r#"[["a", {}]]"#, "in `[0][1]`"),
        ("xml", "<a><b></a>", "cannot be encoded"),
        ("bytes", "0g", "cannot be encoded"),
        ("msgpack", "1", "not a format that can be written"),
    ] {
        let said = run(json!({"value": format}), text, &schemas).unwrap_err();
        assert!(said.contains(problem), "{said}");
    }
    assert!(run(json!({"charset": "windows-1252"}), "大", &[]).unwrap_err().contains("U+5927"));
}

/// The bytes are those of Python's protobuf.
#[test]
fn protobuf_numbers_are_exact_or_refused() {
    let schema =
        "syntax = 'proto3'; message A { int64 n = 1; float f = 2; double d = 3; map<string, int32> m = 4; }";
    let schemas = [source(None, "a.proto", schema)];
    for (text, bytes) in [
        (r#"{"n": 9007199254740993.0}"#, "088180808080808010"),
        (r#"{"n": 0, "f": 0, "d": -0.0}"#, "190000000000000080"),
        (r#"{"f": "-Infinity"}"#, "15000080ff"),
        (r#"{"m": {"b": 0, "a": 1}}"#, "22050a0162100022050a01611001"),
    ] {
        assert_eq!(hex_of(json!({}), text, &schemas), bytes, "{text}");
    }
    for text in [
        r#"{"n": 1.5}"#,
        r#"{"n": 9223372036854775808}"#,
        r#"{"f": 1e-60}"#,
        r#"{"f": 1e39}"#,
        r#"{"d": 1e400}"#,
    ] {
        assert!(run(json!({}), text, &schemas).unwrap_err().contains("expected a"), "{text}");
    }
}

#[test]
fn a_group_is_written_between_its_tags() {
    let schemas =
        [source(None, "a.proto", "message A { repeated group Line = 1 { optional int32 n = 2; } }")];
    assert_eq!(hex_of(json!({}), r#"{"line": [{"n": 5}, {}]}"#, &schemas), "0b10050c0b0c");
}

#[test]
fn a_template_has_the_schemas_fields() {
    let library = Arc::new(Library::load(&[
        source(Some("1"), "parcel.avsc", PARCEL),
        source(Some("2"), "order.proto", ORDER),
    ]));
    for (format, message, expected) in [
        ("avro", None, json!({"id": 0, "state": "NEW", "note": {"string": ""}, "stops": [], "mask": "0x"})),
        ("protobuf", None, json!({"order_id": 0, "lines": []})),
        ("protobuf", Some("Reason".to_owned()), json!({"text": ""})),
    ] {
        let text = Encoder::new(&library)
            .template(&PartText { format: Some(format.into()), message, ..PartText::default() })
            .unwrap();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), expected);
    }
}

#[test]
fn endless_nesting_is_refused() {
    let looping = r#"{"type": "record", "name": "A", "fields": [{"name": "a", "type": "A", "default": {}}]}"#;
    let schemas = [source(None, "a.avsc", looping)];
    assert!(run(json!({}), "{}", &schemas).unwrap_err().contains("limit"));
    assert!(run(json!({}), &("[".repeat(5000) + &"]".repeat(5000)), &schemas).unwrap_err().contains("limit"));
}

#[test]
fn the_deepest_value_that_is_read_can_be_written() {
    let avro = r#"{"type": "record", "name": "A", "fields": [{"name": "a", "type": ["null", "A"]}]}"#;
    let text = r#"{"a":"#.repeat(MAX_DEPTH) + "null" + &"}".repeat(MAX_DEPTH);
    assert_eq!(raw(&text, &[source(None, "a.avsc", avro)]).len(), MAX_DEPTH);
    assert!(
        raw(&text, &[source(None, "a.proto", "syntax = 'proto3'; message A { A a = 1; }")]).len() > MAX_DEPTH
    );
}

#[test]
fn a_record_that_is_not_touched_keeps_every_byte() {
    let files = [
        "consumed/printed-0.read_committed.json",
        "dead-letters/spring.json",
        "internal/transaction-state.json",
    ];
    for record in files.into_iter().flat_map(saved).map(|sample| saved_record(&sample)) {
        let draft = draft_of(&record, &mut decoder(&[]));
        let again = Encoder::new(&Library::default()).record(&draft).unwrap();
        assert_eq!(
            (again.key.bytes(), again.value.bytes(), again.headers()),
            (record.key.bytes(), record.value.bytes(), record.headers())
        );
    }
}

#[test]
fn editing_one_part_leaves_the_others_as_they_were() {
    let mut decoder = decoder(&[source(Some("7"), "order.proto", ORDER)]);
    // The key has blanks and the value has its fields out of order, neither of which we would write.
    let record = Record {
        key: Some(&b"{ \"id\": 1 }"[..]).into(),
        headers: Some(vec![Header { key: b"n".into(), value: None }]),
        ..Record::from_value(framed(7, b"\0\x12\x01a\x08\x01"))
    };
    let mut draft = draft_of(&record, &mut decoder);
    let library = decoder.library().clone();
    assert_eq!(Encoder::new(&library).record(&draft).unwrap().value, record.value);
    draft.value.input.text = draft.value.input.text.replace("\"a\"", "\"b\"");
    let edited = Encoder::new(&library).record(&draft).unwrap();
    assert_eq!((&edited.key, &edited.headers), (&record.key, &record.headers));
    assert_eq!(
        line(&mut decoder, &edited)["value"]["data"],
        json!({"order_id": 1, "card": "b", "lines": []})
    );
}

#[test]
fn what_text_would_lose_is_edited_as_hex() {
    let value = draft_of(&Record::from_value(b"\x82\xa1a\x01\xa1b\xa3xyz"), &mut decoder(&[])).value;
    assert_eq!(value.input.format.as_deref(), Some("bytes"));
    assert!(value.original.as_ref().unwrap().note.contains("not written"), "{value:?}");
}

#[test]
fn a_prefix_that_is_not_confluents_is_kept() {
    let guid = "0f8fad5bd9cb469fa16570867728950e";
    let mut decoder = decoder(&[source(Some(guid), "a.avsc", "\"string\"")]);
    let prefix = hex::decode(format!("0300{guid}")).unwrap();
    let record = Record { key: Part::Null, ..Record::from_value([&prefix[..], b"\x02a"].concat()) };
    let mut draft = draft_of(&record, &mut decoder);
    assert_eq!(draft.value.input.framing, FramingChoice::Original);
    draft.value.input.text = "\"bc\"".into();
    let edited = Encoder::new(decoder.library()).record(&draft).unwrap();
    assert_eq!(edited.value.bytes().unwrap(), [&prefix[..], b"\x04bc"].concat());
}

#[test]
fn json_is_read_with_its_brackets_and_quotes_in_strings() {
    let text = r#" { "a" : { "@b" : "}\"]," , "c" : [ 1e3 , "\\" , null ] } } "#;
    let xml = run(json!({"value": "xml", "output": "raw"}), text, &[]).unwrap();
    assert_eq!(String::from_utf8(xml).unwrap(), r#"<a b="}&quot;],"><c>1e3</c><c>\</c><c/></a>"#);
    let refusal = run(json!({"value": "xml"}), r#"{"a":"\u0001"}"#, &[]).unwrap_err();
    assert!(refusal.contains("in `a`, XML cannot hold the control character U+0001"), "{refusal}");
}
