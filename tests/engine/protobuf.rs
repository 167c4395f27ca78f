//! Protobuf, against prost-reflect and the encoding guide.

use magicbyte::decoder::Decoder;
use serde_json::json;

use crate::support::random_protobuf::Sample;
use crate::support::*;

fn reading(schema: &str) -> Decoder {
    decoder(&[source(Some("7"), "sample.proto", schema)])
}

fn first_message(body: &[u8]) -> Vec<u8> {
    framed(7, &[&[0], body].concat())
}

#[test]
fn random_messages_read_as_prost_reflect_reads_them() {
    for seed in 0..120 {
        let mut sample = Sample::new(seed);
        let mut decoder = reading(&sample.schema);
        for _ in 0..4 {
            let bytes = sample.bytes();
            let data = data_explained(&mut decoder, &first_message(&bytes));
            assert_eq!(Some(data), sample.expected(&bytes), "seed {seed}: {}", sample.schema);
        }
        if seed < 25 {
            assert_truncations_hold(&mut decoder, &first_message(&sample.bytes()));
        }
    }
}

#[test]
fn concatenated_messages_merge_as_prost_reflect_merges_them() {
    let mut compared = 0;
    for seed in 200..320 {
        let mut sample = Sample::new(seed);
        let bytes = [sample.bytes(), sample.bytes(), sample.bytes()].concat();
        // Merged durations may mix signs, and then have no JSON of their own.
        if let Some(expected) = sample.expected(&bytes).filter(|_| !sample.schema.contains(".Duration")) {
            assert_eq!(
                data_explained(&mut reading(&sample.schema), &first_message(&bytes)),
                expected,
                "seed {seed}: {}",
                sample.schema
            );
            compared += 1;
        }
    }
    assert!(compared > 50);
}

#[test]
fn a_cut_message_shows_no_defaults_and_names_the_innermost_field() {
    let schema = "syntax='proto3'; message A { int32 n = 1; repeated B lines = 2; bool last = 3; } message B { int32 m = 1; string sku = 2; }";
    let line = value_line(&mut reading(schema), &first_message(b"\x08\x05\x12\x08\x08\x01\x12\x04ab"));
    assert_eq!(line["value"]["data"], json!({"n": 5, "lines": [{"m": 1}]}));
    assert!(messages(&line).contains("in `lines[0].sku`: the length says 4 bytes, and 2 remain"), "{line}");
}

#[test]
fn a_field_of_another_wire_type_is_reported_with_its_value() {
    let line = value_line(
        &mut reading("syntax='proto3'; message A { string name = 1; }"),
        &first_message(b"\x08\x2a"),
    );
    assert_eq!(codes(&line), ["unknown-field"]);
    assert!(messages(&line).contains("is `string name`, but holds the varint value 42"), "{line}");
}

#[test]
fn proto2_has_extensions_and_required_fields() {
    let schema = "package p; message A { required int32 id = 1; optional int32 n = 2 [default = 9]; extensions 10 to 20; } extend A { optional string note = 10; }";
    let line = value_line(&mut reading(schema), &first_message(b"\x52\x02hi"));
    assert_eq!(line["value"]["data"], json!({"[p.note]": "hi"}));
    assert_eq!(codes(&line), ["required-field-missing"]);
}

#[test]
fn a_newline_after_the_message_is_not_a_tag() {
    let line = value_line(
        &mut reading("syntax='proto3'; message A { string name = 1; }"),
        &first_message(b"\x0a\x02hi\n"),
    );
    assert_eq!((&line["value"]["data"], codes(&line)), (&json!({"name": "hi"}), vec!["trailing-bytes"]));
    assert_eq!(line["findings"][0]["severity"], "warning");
}

#[test]
fn without_a_schema_each_field_has_its_other_readings() {
    // The encoding guide's examples: 150, "testing", a nested 150 and packed 3, 270, 86942.
    let explained = explain_fully(
        b"\x08\x96\x01\x12\x07testing\x1a\x03\x08\x96\x01\x32\x06\x03\x8e\x02\x9e\xa7\x05",
        None,
    );
    assert_eq!(explained.tree.json, r#"{"1":150,"2":"testing","3":{"1":150},"6":"0x038e029ea705"}"#);
    let notes: Vec<_> = explained.tree.nodes.iter().map(|node| &*node.note).collect();
    assert!(notes.contains(&"or sint 75") && notes.contains(&"or packed varints 3, 270, 86942"), "{notes:?}");
}

/// The values are those of Python's protobuf, which keeps each of these numbers among the unknown fields.
#[test]
fn a_number_that_a_closed_enum_lacks_is_an_unknown_field_wherever_it_stands() {
    let schema = "message A { enum E { Z = 0; X = 1; Y = 2; } repeated E list = 1; map<string, E> by_name = 2; oneof pick { E one = 3; int32 other = 4; } }";
    for (body, data) in [
        (&b"\x08\x01\x08\x09\x08\x02"[..], json!({"list": ["X", "Y"], "by_name": {}})),
        (b"\x0a\x03\x01\x09\x02", json!({"list": ["X", "Y"], "by_name": {}})),
        (b"\x12\x05\x0a\x01k\x10\x02\x12\x05\x0a\x01k\x10\x09", json!({"list": [], "by_name": {"k": "Y"}})),
        (b"\x20\x05\x18\x09", json!({"list": [], "by_name": {}, "other": 5})),
    ] {
        let line = value_line(&mut reading(schema), &first_message(body));
        assert_eq!((&line["value"]["data"], codes(&line)), (&data, vec!["unknown-field"]));
        assert!(messages(&line).contains("holds 9, which its enum does not have"), "{line}");
        let tree = reading(schema).explain_bytes(&first_message(body), None).tree;
        assert_consistent(&tree);
        assert_covered(&tree);
    }
}

#[test]
fn only_proto3_fails_on_a_string_that_is_not_utf8() {
    let fields = "message A { optional string name = 1; map<string, int32> counts = 2; }";
    let bytes = first_message(b"\x0a\x02a\xe9\x12\x05\x0a\x01\xe9\x10\x05");
    let line = value_line(&mut reading(fields), &bytes);
    assert_eq!(line["value"]["data"], json!({"name": "a\u{fffd}", "counts": {"\u{fffd}": 5}}));
    assert_eq!(codes(&line), ["string-not-utf8"; 2]);
    assert_eq!(
        codes(&value_line(&mut reading(&format!("syntax = 'proto3'; {fields}")), &bytes)),
        ["decode-failed"]
    );
}

#[test]
fn indexes_after_apicurios_name_tell_namesakes_apart() {
    let schema = "syntax = 'proto3'; message A { message Item { int32 a = 1; } } message B { message Item { int32 b = 1; } }";
    let bytes = framed(7, b"\x06\x0a\x04Item\x04\x02\x00\x08\x05");
    assert_eq!(data_explained(&mut reading(schema), &bytes), json!({"b": 5}));
}
