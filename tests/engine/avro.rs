//! Avro, against apache-avro and the specification.

use std::sync::Arc;

use apache_avro::rabin::Rabin;
use magicbyte::decoder::Decoder;
use magicbyte::protocol::Options;
use magicbyte::schema::{Library, Schema};
use serde_json::json;

use crate::support::random_avro::sample;
use crate::support::*;

fn reading(schema: &str) -> Decoder {
    decoder(&[source(Some("7"), "schema.avsc", schema)])
}

#[test]
fn random_values_read_as_apache_avro_wrote_them() {
    for seed in 0..600 {
        let sample = sample(seed);
        let (mut decoder, bytes) = (reading(&sample.schema), framed(7, &sample.bytes));
        assert_eq!(data_explained(&mut decoder, &bytes), sample.expected, "seed {seed}: {}", sample.schema);
        if seed < 40 {
            assert_truncations_hold(&mut decoder, &bytes);
        }
    }
}

#[test]
fn a_value_cut_anywhere_is_an_error() {
    for seed in 0..150 {
        let sample = sample(seed);
        let (mut decoder, bytes) = (reading(&sample.schema), framed(7, &sample.bytes));
        for length in (5..bytes.len()).step_by(3) {
            assert!(
                codes(&value_line(&mut decoder, &bytes[..length])).contains(&"decode-failed"),
                "seed {seed}, {length} bytes"
            );
        }
    }
}

#[test]
fn fingerprints_are_apache_avros() {
    // apache-avro keeps parts of logical types in its canonical form, which the specification strips.
    for schema in (0..600).map(|seed| sample(seed).schema).filter(|schema| !schema.contains("logicalType")) {
        let expected = apache_avro::Schema::parse_str(&schema).unwrap().fingerprint::<Rabin>().bytes;
        let ours = Schema::embedded_avro("test", schema.as_bytes()).unwrap().avro().unwrap().fingerprint();
        assert_eq!(ours.to_le_bytes(), *expected, "{schema}");
    }
}

#[test]
fn a_failure_keeps_what_decoded_and_names_the_field() {
    let schema = r#"{"type":"record","name":"Order","fields":[{"name":"id","type":"int"},{"name":"lines","type":
        {"type":"array","items":["null",{"type":"record","name":"Line","fields":[{"name":"sku","type":"string"}]}]}}]}"#;
    let line = value_line(&mut reading(schema), &framed(7, b"\x0a\x04\x02\x02a\x02\x0cBerl"));
    assert_eq!(line["value"]["data"], json!({"id": 5, "lines": [{"Line": {"sku": "a"}}, {"Line": {}}]}));
    assert!(
        messages(&line)
            .starts_with("Stopped at byte 12, in `lines[1].sku`: the length says 6 bytes, and 4 remain."),
        "{line}"
    );
}

#[test]
fn omitted_nulls_leave_their_bytes_explained_and_map_values_in_place() {
    let schema = r#"{"type":"record","name":"R","fields":[{"name":"a","type":["null","int"]},{"name":"b","type":"null"},
        {"name":"c","type":{"type":"map","values":["null","int"]}}]}"#;
    let library = Arc::new(Library::load(&[source(Some("7"), "r.avsc", schema)]));
    let mut decoder = Decoder::new(Options { avro_omit_nulls: true, ..Options::default() }, library).unwrap();
    assert_eq!(data_explained(&mut decoder, &framed(7, b"\x00\x02\x02k\x00\x00")), json!({"c": {"k": null}}));
}

#[test]
fn an_invalid_logical_type_is_ignored() {
    let schema = r#"{"type":"record","name":"R","fields":[{"name":"a","type":{"type":"string","logicalType":"date"}},
        {"name":"b","type":{"type":"bytes","logicalType":"decimal","precision":1,"scale":2}},
        {"name":"c","type":{"type":"fixed","name":"F","size":2,"logicalType":"decimal","precision":"4","scale":"2"}}]}"#;
    let data = data_explained(&mut reading(schema), &framed(7, b"\x02x\x02\x05\xff\x9c"));
    assert_eq!(data, json!({"a": "x", "b": "0x05", "c": "-1.00"}));
}
