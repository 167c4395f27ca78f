//! The schema library: what it accepts, how it links, and what it says when it cannot.

use magicbyte::protocol::{Code, SchemaSource, Side};
use magicbyte::schema::{self, Library};
use serde_json::json;

use crate::support::*;

const OUTER: &str = r#"{"type":"record","name":"Outer","namespace":"shop","fields":[{"name":"n","type":"int"},{"name":"to","type":["null","Address"]}]}"#;

fn address(field: &str) -> String {
    json!({"type": "record", "name": "shop.Address", "fields": [{"name": field, "type": "string"}]})
        .to_string()
}

fn listing(replies: serde_json::Value) -> SchemaSource {
    source(None, "schemas.json", &replies.to_string())
}

fn outer_reply() -> serde_json::Value {
    json!({"subject": "orders-value", "version": 1, "id": 7, "schema": OUTER, "references": [{"name": "shop.Address", "subject": "a/b c", "version": 1}]})
}

#[test]
fn a_reference_gets_the_version_it_names() {
    let version = |number: i32, field| json!({"subject": "a/b c", "version": number, "id": 20 + number, "schema": address(field)});
    let mut decoder = decoder(&[listing(json!([version(2, "town"), outer_reply(), version(1, "city")]))]);
    assert_eq!(
        data_explained(&mut decoder, &framed(7, b"\x02\x02\x02x")),
        json!({"n": 1, "to": {"shop.Address": {"city": "x"}}})
    );
}

#[test]
fn a_missing_reference_has_its_command_and_no_other_version_stands_in() {
    let newer = json!({"subject": "a/b c", "version": 2, "id": 22, "schema": address("town")});
    let mut decoder = decoder(&[listing(json!([outer_reply(), newer]))]);
    assert_eq!(
        value_line(&mut decoder, &framed(7, b"\x02\x00"))["value"]["data"],
        json!({"n": 1, "to": null})
    );
    let line = value_line(&mut decoder, &framed(7, b"\x02\x02\x02x"));
    assert_eq!(codes(&line), ["decode-failed", "reference-missing"]);
    assert!(messages(&line).contains("/subjects/a%2Fb%20c/versions/1"), "{line}");
}

#[test]
fn two_files_that_define_a_name_differently_are_not_chosen_between() {
    let library = Library::load(&[
        source(Some("7"), "outer.avsc", OUTER),
        source(None, "a.avsc", &address("city")),
        source(None, "b.avsc", &address("town")),
    ]);
    assert!(library.findings()[0].problem.contains("defined differently in a.avsc and in b.avsc"));
}

#[test]
fn two_schemas_with_one_id_are_both_kept_and_reported() {
    let sources = [
        source(Some("7"), "staging.avsc", r#""boolean""#),
        source(Some("7"), "production.avsc", &address("city")),
    ];
    let line = value_line(&mut decoder(&sources), &framed(7, b"\x04ab"));
    assert_eq!((&line["value"]["data"], codes(&line)), (&json!({"city": "ab"}), vec!["schema-conflict"]));
    let twice = [source(Some("7"), "a.avsc", OUTER), source(Some("7"), "b.avsc", &OUTER.replace(',', ",\n"))];
    assert_eq!(Library::load(&twice).schemas().len(), 1);
}

#[test]
fn errors_point_at_their_line() {
    let broken = [
        ("a.avsc", "{\n\"type\": \"record\",\n\"name\": \"A\"\n\"fields\": []}", 4),
        (
            "b.avsc",
            "{\"type\":\"record\",\"name\":\"B\",\"fields\":[\n{\"name\":\"x\",\n\"type\":\"strng\"}]}",
            3,
        ),
        (
            "c.avsc",
            "{\"type\":\"record\",\"name\":\"C\",\"fields\":[\n{\"name\":\"x\",\"type\":{\"type\":\"array\"}}]}",
            2,
        ),
        ("d.proto", "syntax = \"proto3\";\nmessage D {\n  int32 a = ;\n}", 3),
        ("e.proto", "syntax = \"proto3\";\nmessage E {\n\n  Nope a = 1;\n}", 4),
    ];
    for (name, text, line) in broken {
        let library = Library::load(&[source(None, name, text)]);
        assert_eq!(
            library.schemas()[0].summary.error.as_ref().and_then(|error| error.line),
            Some(line),
            "{name}"
        );
        assert!(library.findings()[0].problem.contains(&format!("line {line}")), "{:?}", library.findings());
    }
}

#[test]
fn a_schema_reads_the_same_however_it_was_saved() {
    let schema = address("city");
    let utf16 = format!("\u{feff}{schema}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reply = json!({"schema": schema});
    let texts = [
        format!("\u{feff}{schema}\r\n"),
        format!("/* Copyright\n * \"quoted\" */\n// more\n{schema}"),
        json!(schema).to_string(),
        schema.replace(',', ",\n\u{a0}\u{a0}"),
        format!("$ curl localhost:8081/schemas/ids/7\n{reply}"),
        json!({"SchemaDefinition": schema, "DataFormat": "AVRO"}).to_string(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let mut decoder = decoder(&[SchemaSource { id: Some("7".into()), name: "pasted".into(), bytes }]);
        assert_eq!(data_explained(&mut decoder, &framed(7, b"\x04ab")), json!({"city": "ab"}));
    }
}

#[test]
fn imports_are_found_in_any_order_from_any_folder() {
    let order = "syntax='proto3'; package shop; import 'common/money.proto'; message Order { money.Money total = 1; }";
    let money =
        |field: &str| format!("syntax='proto3'; package money; message Money {{ int32 {field} = 1; }}");
    let sources = [
        source(None, "protos/old/money.proto", &money("pence")),
        source(Some("7"), "protos/shop/order.proto", order),
        source(None, "protos/common/money.proto", &money("cents")),
    ];
    assert_eq!(
        data_explained(&mut decoder(&sources), &framed(7, b"\x00\x0a\x02\x08\x05")),
        json!({"total": {"cents": 5}})
    );
    assert_eq!(Library::load(&sources[1..2]).findings()[0].code, Code::ReferenceMissing);
}

#[test]
fn a_descriptor_set_gives_its_id_to_its_last_file() {
    let schema = "syntax='proto3'; import 'google/protobuf/duration.proto'; message Job { google.protobuf.Duration took = 1; }";
    let bytes = crate::support::random_protobuf::compile(schema).encode_to_vec();
    assert!(schema::recognises("all.bin", &bytes));
    let mut decoder = decoder(&[SchemaSource { id: Some("7".into()), name: "all.bin".into(), bytes }]);
    assert_eq!(data_explained(&mut decoder, &framed(7, b"\x00\x0a\x02\x08\x05")), json!({"took": "5s"}));
}

#[test]
fn a_listing_is_found_by_guid_too() {
    // printf '"string"' | md5sum
    let guid = hex::decode("095d71cf12556b9d5e330ad575b3df5d").unwrap();
    let mut decoder =
        decoder(&[listing(json!([{"subject": "s", "version": 1, "id": 3, "schema": "\"string\""}]))]);
    assert_eq!(data_explained(&mut decoder, &[&[1][..], &guid, b"\x04ab"].concat()), "ab");
}

#[test]
fn a_topics_own_subjects_are_offered_first() {
    let reply = |id: i32, subject: &str| json!({"subject": subject, "version": 1, "id": id, "schema": address(&format!("f{id}"))});
    let subjects = ["other-value", "orders-key", "shop.Address", "orders-shop.Address", ":.eu:orders-value"];
    let library =
        Library::load(&[listing((1..).zip(subjects).map(|(id, subject)| reply(id, subject)).collect())]);
    let offered: Vec<_> =
        library.offered(&["orders"], Side::Value).map(|schema| &*schema.summary.label).collect();
    assert_eq!(offered, ["schema 4", "schema 5", "schema 3", "schema 1", "schema 2"]);
}

#[test]
fn a_dump_with_a_lost_line_keeps_the_rest_and_says_so() {
    let payload = json!({"subject": "s", "version": 1, "id": 3, "schema": address("city")}).to_string();
    let line = json!({"topic": "_schemas", "partition": 0, "offset": 0, "key": "{}", "payload": payload})
        .to_string();
    let library = magicbyte::sources::schema_dumps::load_schemas(&[source(
        None,
        "dump.jsonl",
        &format!("{line}\n{}\n{line}\n", &line[..70]),
    )]);
    assert!(library.by_label("schema 3").is_some());
    assert!(library.findings()[0].problem.contains("part of the dump is lost"), "{:?}", library.findings());
}

#[test]
fn types_are_shared_along_a_long_chain_and_around_a_circle() {
    let link = |number: usize| {
        let next = json!(["null", format!("T{}", (number + 1) % 3000)]);
        let schema = json!({"type": "record", "name": format!("T{number}"), "fields": [{"name": "next", "type": next}]});
        source((number == 0).then_some("7"), &format!("t{number}.avsc"), &schema.to_string())
    };
    let mut decoder = decoder(&(0..3000).map(link).collect::<Vec<_>>());
    let expected = json!({"next": {"T1": {"next": {"T2": {"next": null}}}}});
    assert_eq!(data_explained(&mut decoder, &framed(7, b"\x02\x02\x00")), expected);
}

#[test]
fn an_error_in_a_registered_schema_is_reported_by_the_records_that_need_it() {
    let broken = r#"{"type":"record","name":"C","fields":[{"name":"x","type":{"type":"array"}}]}"#;
    let replies = json!([{"subject": "c-value", "version": 1, "id": 7, "schema": broken}]);
    let line = value_line(&mut decoder(&[listing(replies)]), &framed(7, b"\x02\x02\x00\x00"));
    assert!(codes(&line).contains(&"schema-invalid") && messages(&line).contains("has no `items`"), "{line}");
}
