//! Dead letters that went through several publishers, and Java objects inside them.

use magicbyte::kafka::record::{Header, Record};

use crate::support::{decoder, explain_fully, line, messages};

fn said_of(headers: &[(&'static str, &'static str)]) -> String {
    let header = |&(key, value): &(&'static str, &'static str)| Header {
        key: key.as_bytes().into(),
        value: Some(value.as_bytes().into()),
    };
    let record = Record { headers: Some(headers.iter().map(header).collect()), ..Record::default() };
    messages(&line(&mut decoder(&[]), &record))
}

#[test]
fn the_origin_is_the_first_hops_and_the_failure_the_last_hops() {
    let connect = [
        ("__connect.errors.topic", "orders"),
        ("__connect.errors.stage", "TASK_PUT"),
        ("__connect.errors.exception.stacktrace", "a.First: old\n\tat a.B.c(B.java:1)"),
    ];
    let spring = [
        ("kafka_dlt-original-topic", "orders-dlq"),
        ("kafka_dlt-original-offset", "9"),
        ("kafka_dlt-exception-fqcn", "a.Second"),
        ("kafka_dlt-exception-message", "new"),
    ];
    let said = said_of(&[&connect[..], &spring].concat());
    assert!(said.starts_with("A Spring Kafka dead letter from `orders`: `a.Second: new`."), "{said}");

    let said =
        said_of(&[&connect[..], &[connect[0], ("__connect.errors.exception.message", "again")]].concat());
    assert!(said.contains(": `again`."), "{said}");
}

/// A stream with one object of a class that has a `writeObject`, and then the string `after`.
fn object_with(fields: &[u8], data: &[u8]) -> String {
    let stream =
        [b"\xac\xed\0\x05sr\0\x01A\0\0\0\0\0\0\0\x01\x03\0\x01", fields, b"xp", data, b"xt\0\x05after"]
            .concat();
    explain_fully(&stream, Some("java")).tree.json
}

#[test]
fn a_field_is_told_from_what_write_object_adds_in_its_place() {
    const INT: &[u8] = b"I\0\x01n";
    // These numbers start with the tags that end an object's data and that open a block.
    for number in [0x7800_0001_i32, 0x7704_0000, 5] {
        let json = object_with(INT, &number.to_be_bytes());
        assert!(json.contains(&format!("\"n\":{number}")) && json.contains("after"), "{json}");
    }
    for instead in [&b""[..], b"w\x04\0\0\0\x05", b"t\0\x05other"] {
        let json = object_with(INT, instead);
        assert!(!json.contains("\"n\"") && json.contains("after"), "{json}");
    }
}
