//! JSON, against serde_json.

use serde_json::{Value, json};

use crate::support::random_avro::sample;
use crate::support::*;

#[test]
fn random_documents_read_as_serde_json_reads_them() {
    let mut decoder = decoder(&[]);
    for seed in 0..200 {
        let document = sample(seed).expected;
        let text = if seed % 2 == 0 { document.to_string() } else { format!(" {document:#}\r\n") };
        assert_eq!(
            data_explained(&mut decoder, text.as_bytes()),
            serde_json::from_str::<Value>(&text).unwrap()
        );
        if seed < 20 {
            assert_truncations_hold(&mut decoder, text.as_bytes());
        }
    }
}

#[test]
fn damaged_documents_fail_where_serde_json_fails() {
    let (decoder, mut random) = (decoder(&[]), fastrand::Rng::with_seed(3));
    let document = r#"{"a":[1,-0.5e+3,true,null,"x\n\u00e9"],"b":{"c":false,"d":[]}}"#;
    for _ in 0..400 {
        let mut text = document.as_bytes().to_vec();
        text[random.usize(..document.len())] = random.choice(*b"{}[],:\"\\0-e.x \x01").unwrap();
        let has_error = decoder
            .explain_bytes(&text, Some("json"))
            .findings
            .iter()
            .any(|finding| finding.code.name() != "duplicate-json-key");
        assert_eq!(
            has_error,
            serde_json::from_slice::<Value>(&text).is_err(),
            "{}",
            String::from_utf8_lossy(&text)
        );
    }
}

#[test]
fn keys_are_duplicates_however_they_are_spelled_and_however_many_there_are() {
    let many: String = (0..100).map(|index| format!("\"k{index}\":0,")).collect();
    for text in [r#"{"a":1,"\u0061":2}"#.to_owned(), format!("{{{many}\"k7\":1}}")] {
        assert_eq!(codes(&value_line(&mut decoder(&[]), text.as_bytes())), ["duplicate-json-key"]);
    }
    assert!(codes(&value_line(&mut decoder(&[]), br#"{"a":{"a":1},"b":{"a":2}}"#)).is_empty());
}

#[test]
fn a_cut_object_is_an_error_rather_than_text() {
    let line = value_line(&mut decoder(&[]), br#"{"id":7,"items":[{"sku":"ab"#);
    assert_eq!(line["value"]["data"], json!({"id": 7, "items": [{}]}));
    assert!(messages(&line).contains("in `items[0].sku`: the string is never closed"), "{line}");
}

#[test]
fn connects_envelope_gives_decimals_dates_and_times_their_values() {
    let field = |name: &str, base: &str, logical: &str| json!({"field": name, "type": base, "name": logical, "parameters": {"scale": "2"}});
    let row = json!({"field": "after", "type": "struct", "fields": [
        field("price", "bytes", "org.apache.kafka.connect.data.Decimal"),
        field("refund", "bytes", "org.apache.kafka.connect.data.Decimal"),
        field("day", "int32", "io.debezium.time.Date"),
        field("at", "int64", "org.apache.kafka.connect.data.Timestamp"),
        field("amount", "struct", "io.debezium.data.VariableScaleDecimal"),
    ]});
    let payload = json!({"after": {"price": "BNI=", "refund": null, "day": 365, "at": 1500, "amount": {"scale": 1, "value": "/w=="}}});
    let text = format!(r#"{{"schema":{},"payload":{payload}}}"#, json!({"type": "struct", "fields": [row]}));
    assert_eq!(
        data_explained(&mut decoder(&[]), text.as_bytes())["payload"]["after"],
        json!({"price": "12.34", "refund": null, "day": "1971-01-01", "at": "1970-01-01T00:00:01.500Z", "amount": "-0.1"})
    );
}

#[test]
fn pythons_non_finite_numbers_are_kept_and_flagged() {
    let line = value_line(&mut decoder(&[]), br#"{"low": -Infinity, "mean": NaN}"#);
    assert_eq!(line["value"]["data"], json!({"low": "-Infinity", "mean": "NaN"}));
    assert_eq!(codes(&line), ["non-finite-json-number"; 2]);
}
