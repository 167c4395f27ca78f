//! A surveyed topic is decoded by cached plans, and explained without them. The two must never differ.

use fastrand::Rng;
use magicbyte::kafka::record::{Header, Record};

use crate::support::{decoder, framed, source};

const AVRO: &str =
    r#"{"type":"record","name":"R","fields":[{"name":"n","type":"long"},{"name":"s","type":"string"}]}"#;
const PROTO: &str = "syntax = 'proto3'; message A { string s = 1; } message B { int32 n = 1; string s = 2; }";
const GUID: &str = "01010101-0101-0101-0101-010101010101";

/// Each topic has these values in turn.
fn topics() -> Vec<Vec<Vec<u8>>> {
    let (avro, a, b) = (b"\x02\x0eparcels", b"\x0a\x07parcels", b"\x08\x05\x12\x07parcels");
    vec![
        vec![
            framed(1, avro),
            framed(2, &[b"\0", &a[..]].concat()),
            framed(2, &[b"\x02\x02", &b[..]].concat()),
        ],
        vec![framed(9, avro), framed(9, br#"{"id":12345}"#)],
        vec![[&[1; 17][..], avro].concat()],
        vec![[&[3, 0][..], &[1; 16], avro].concat()],
        vec![[&[0; 8][..], &[1], avro].concat()],
        vec![br#"{"id":1,"tags":["a"]}"#.to_vec(), br#"[{"id":2}]"#.to_vec()],
        vec![b"order-1234".to_vec()],
        vec![7_i64.to_be_bytes().to_vec()],
    ]
}

fn damaged(value: &[u8], random: &mut Rng) -> Record<'static> {
    let mut bytes = value.to_vec();
    let at = random.usize(..bytes.len());
    match random.u8(..6) {
        0 => bytes.truncate(at),
        1 => bytes.extend(random.choice([&b"\n"[..], b"\0", b"\x18\x01", "\u{fffd}".as_bytes()]).unwrap()),
        2 => bytes[at] = random.choice(*b"\0\x01\x02{[\"").unwrap(),
        3 => bytes[at] = random.u8(..),
        _ => {}
    }
    let named = Header { key: b"__value_schema_id".into(), value: Some(framed(1, b"").into()) };
    Record { headers: (random.u8(..8) == 0).then(|| vec![named]), ..Record::from_value(bytes) }
}

#[test]
fn lines_agree_with_explanations() {
    let schemas = [
        source(Some("1"), "r.avsc", AVRO),
        source(Some("2"), "a.proto", PROTO),
        source(Some(GUID), "guid.avsc", AVRO),
        source(None, "any.avsc", AVRO),
    ];
    let mut random = Rng::with_seed(1);
    for values in topics() {
        let mut decoder = decoder(&schemas);
        decoder.survey(&values.iter().cycle().take(12).map(Record::from_value).collect::<Vec<_>>());
        for value in values.iter().cycle().take(150) {
            let record = damaged(value, &mut random);
            let (mut line, context) = (Vec::new(), hex::encode(record.value.bytes().unwrap()));
            let written = decoder.write_record(&record, &mut line).clone();
            let explained = decoder.explain(&record).value.unwrap();
            let parsed: serde_json::Value = serde_json::from_slice(&line).unwrap();
            assert_eq!(&line[written.value], explained.tree.json.as_bytes(), "{context}");
            assert_eq!(written.findings, explained.findings, "{context}");
            assert_eq!(parsed["value"]["format"], explained.summary.format, "{context}");
            assert_eq!(
                parsed["value"]["framing"].is_string(),
                explained.summary.framing.is_some(),
                "{context}"
            );
        }
    }
}
