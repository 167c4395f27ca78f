//! The laws of choosing a reading: what must not change it, and what must be said of it.

use std::sync::Arc;

use fastrand::Rng;
use magicbyte::decoder::Decoder;
use magicbyte::kafka::record::{Header, Record};
use magicbyte::protocol::{Basis, PinnedReading, SchemaSource};
use serde_json::{Value, json};

use crate::detection::samples;
use crate::support::*;
use crate::support::{random_avro, random_protobuf};

const AMOUNT: &str = r#"{"type":"record","name":"Amount","fields":[{"name":"cents","type":"long"},{"name":"currency","type":"string"}]}"#;
const WEIGHT: &str = r#"{"type":"record","name":"Weight","fields":[{"name":"kilograms","type":"long"},{"name":"depot","type":"string"}]}"#;
/// 500 and `EUR`.
const BODY: &[u8] = b"\xe8\x07\x06EUR";

/// A registry's listing of 200 schemas, with ids from `first_id` on, whose subjects name other topics.
pub fn unrelated_schemas(first_id: u64) -> SchemaSource {
    let reply = |seed: u64| {
        let (kind, schema) = match seed % 8 {
            0 | 1 => ("PROTOBUF", random_protobuf::Sample::new(seed).schema),
            2 => ("AVRO", json!(["long", "string", "int", "bytes", "double"][seed as usize % 5]).to_string()),
            _ => ("AVRO", random_avro::sample(seed).schema),
        };
        let subject = format!("other{seed}-{}", if seed.is_multiple_of(3) { "key" } else { "value" });
        json!({"subject": subject, "version": 1, "id": first_id + seed, "schemaType": kind, "schema": schema})
    };
    listing((0..200).map(reply).collect())
}

fn listing(replies: Value) -> SchemaSource {
    source(None, "schemas.json", &replies.to_string())
}

fn registered(id: i32, subject: &str, version: i32, schema: &str) -> Value {
    json!({"subject": subject, "version": version, "id": id, "schema": schema})
}

fn of_topic(topic: &str, value: &[u8]) -> Record<'static> {
    Record { topic: Some(topic.into()), offset: Some(0), ..Record::from_value(value) }.into_owned()
}

fn lines(decoder: &mut Decoder, records: &[Record]) -> Vec<Value> {
    decoder.survey(records);
    records.iter().map(|record| line(decoder, record)).collect()
}

fn with_long_key(number: i64) -> Record<'static> {
    Record { key: Some(number.to_be_bytes().to_vec()).into(), ..of_topic("accounts", b"{}") }
}

#[test]
fn unrelated_schemas_change_no_reading() {
    let (mut without, mut with) = (decoder(&[]), decoder(&[unrelated_schemas(1)]));
    let unframed = samples().into_iter().filter(|sample| sample.expected != "confluent");
    let records: Vec<_> = unframed.map(|sample| of_topic(&sample.kind, &sample.bytes)).collect();
    for record in records.iter().step_by(5) {
        assert_eq!(line(&mut with, record)["value"], line(&mut without, record)["value"]);
    }
    assert_eq!(
        lines(&mut with, &records).iter().map(|line| &line["value"]).collect::<Vec<_>>(),
        lines(&mut without, &records).iter().map(|line| &line["value"]).collect::<Vec<_>>()
    );
}

#[test]
fn long_keys_stay_longs_whatever_ids_are_loaded() {
    let (mut decoder, mut random) = (decoder(&[unrelated_schemas(1)]), Rng::with_seed(3));
    for _ in 0..150 {
        let (first, step) = (random.i64(17_000_000..3_000_000_000), random.choice([1, 7, 1000]).unwrap());
        let numbers: Vec<_> = (0..40).map(|index| first + index * step).collect();
        let records: Vec<_> = numbers.iter().map(|&number| with_long_key(number)).collect();
        for (line, number) in lines(&mut decoder, &records).iter().zip(numbers) {
            assert_eq!((&line["key"]["data"], codes(line)), (&json!(number), vec![]), "{line}");
        }
    }
}

#[test]
fn short_framed_keys_are_told_from_longs_by_their_topic() {
    let keys = (20_000..20_040).map(|number: u32| {
        let zigzag = number << 1;
        let key = framed(3, &[zigzag as u8 | 0x80, (zigzag >> 7) as u8 | 0x80, (zigzag >> 14) as u8]);
        Record { key: Some(key).into(), ..of_topic("accounts", b"{}") }
    });
    let records: Vec<_> = keys.collect();
    assert_eq!(codes(&lines(&mut decoder(&[]), &records)[0]), ["schema-missing"]);
    let mut decoder = decoder(&[listing(json!([registered(3, "accounts-key", 1, r#""long""#)]))]);
    assert_eq!(lines(&mut decoder, &records)[1]["key"]["data"], 20_001);
}

#[test]
fn a_time_or_a_length_is_no_schema_id() {
    let millis = 1_798_897_147_000_i64;
    let timed = Record {
        timestamp: Some(millis),
        ..of_topic("t", &[&millis.to_be_bytes()[..], b"\x01\xffuser"].concat())
    };
    for record in [
        timed,
        of_topic("t", b"\0\0\0\x07\0\0\0\0\0\0\0\x09"),
        of_topic("t", b"\0\0\0\x05hello\0\0\0\x01"),
        of_topic("t", b"\0\xff\xff\xff\xfe\x99\x98\x97\x96"),
    ] {
        let line = line(&mut decoder(&[]), &record);
        assert_eq!(
            (&line["value"]["schemaId"], codes(&line)),
            (&Value::Null, vec!["unknown-format"]),
            "{line}"
        );
    }
}

#[test]
fn the_order_of_schema_files_changes_no_reading() {
    let proto = |name: &str, text: &str| source(None, name, &format!("syntax = 'proto3'; {text}"));
    let mut sources = vec![
        proto("address.proto", "message Address { string street = 1; string city = 2; }"),
        proto("order.proto", "import 'address.proto'; message Order { string id = 1; Address to = 2; }"),
        proto("refund.proto", "message Refund { string order = 1; bytes reason = 2; }"),
        source(None, "amount.avsc", AMOUNT),
        source(None, "weight.avsc", WEIGHT),
    ];
    let values = [&b"\x0a\x05ord-1\x12\x06\x0a\x04Main"[..], BODY, &framed(9, BODY)];
    let read = |sources: &[SchemaSource]| values.map(|value| value_line(&mut decoder(sources), value));
    let (expected, mut random) = (read(&sources), Rng::with_seed(1));
    assert_eq!(expected[0]["value"]["data"], json!({"id": "ord-1", "to": {"street": "Main", "city": ""}}));
    for (line, second) in expected.iter().zip(["`Refund` of refund.proto", "weight.avsc", "weight.avsc"]) {
        assert!(line["findings"][0]["severity"] == "warning" && messages(line).contains(second), "{line}");
    }
    for _ in 0..12 {
        random.shuffle(&mut sources);
        assert_eq!(read(&sources), expected);
    }
}

/// The writer's schema is never loaded. Another may stand under its id, under no id, or for another topic.
#[test]
fn no_other_schema_gives_a_value_without_a_finding() {
    for seed in 0..200 {
        let written = random_avro::sample(seed);
        let other = written.schema.replace(r#""name":""#, r#""name":"x"#);
        let records = vec![of_topic("orders", &framed(7, &written.bytes)); 6];
        for loaded in
            [source(None, "other.avsc", &other), listing(json!([registered(7, "stock-value", 1, &other)]))]
        {
            let line = &lines(&mut decoder(&[loaded]), &records)[0];
            // Eight bytes that never change may as well be a long.
            assert!(written.bytes.len() == 3 || !codes(line).is_empty(), "seed {seed}: {line}");
        }
    }
}

#[test]
fn a_topic_whose_format_changes_reads_its_later_records_as_they_read_alone() {
    let uuid = |number: u64| {
        let mut bytes = Rng::with_seed(number).u128(..).to_be_bytes();
        (bytes[6], bytes[8]) = (0x41, 0x81);
        bytes.to_vec()
    };
    let writers: [&dyn Fn(u64) -> Vec<u8>; 9] = [
        &|number| format!(r#"{{"id":{number}}}"#).into_bytes(),
        &|number| format!("usr-{number:04}").into_bytes(),
        &|number| format!("customer-{number:07}").into_bytes(),
        &|number| (1_790_000_000_000 + number).to_be_bytes().to_vec(),
        &|number| (number as u32).to_be_bytes().to_vec(),
        &|number| (number as f64 * 1.25).to_be_bytes().to_vec(),
        &|number| framed(7, &[&[number as u8 & 0x7e][..], b"\x08oslo"].concat()),
        &|number| format!("<a><id>{number}</id></a>").into_bytes(),
        &uuid,
    ];
    let topic = |writer: &dyn Fn(u64) -> Vec<u8>, first: u64| -> Vec<_> {
        (first..first + 40).map(|number| of_topic("t", &writer(number))).collect()
    };
    for (earlier, later) in
        writers.iter().flat_map(|earlier| writers.iter().map(move |later| (earlier, later)))
    {
        let alone = lines(&mut decoder(&[]), &topic(later, 1000));
        let after = lines(&mut decoder(&[]), &[topic(earlier, 1), topic(later, 1000)].concat());
        // One in a few hundred random UUIDs also parses as Protobuf.
        let differing: Vec<_> = alone
            .iter()
            .zip(&after[40..])
            .filter(|(alone, after)| after["value"] != alone["value"])
            .collect();
        assert!(differing.len() <= 1, "{differing:?}");
        assert!(
            differing.iter().all(|(_, after)| codes(after).contains(&"reading-guessed")),
            "{differing:?}"
        );
    }
}

#[test]
fn each_of_a_hundred_versions_reads_its_own_unframed_records() {
    let version = |number: usize| {
        let added = (0..number).map(|index| json!({"name": format!("x{index}"), "type": ["null", "int"]}));
        let fields: Vec<_> = [json!({"name": "city", "type": "string"})].into_iter().chain(added).collect();
        let schema = json!({"type": "record", "name": "Order", "fields": fields}).to_string();
        registered(number as i32, "orders-value", number as i32, &schema)
    };
    let records: Vec<_> = (1..=100)
        .map(|nulls| of_topic("orders", &[&b"\x10istanbul"[..], &vec![0; nulls]].concat()))
        .collect();
    for (index, line) in
        lines(&mut decoder(&[listing((1..=100).map(version).collect())]), &records).iter().enumerate()
    {
        assert_eq!(
            (&line["value"]["readWith"], codes(line)),
            (&json!(format!("schema {}", index + 1)), vec![])
        );
    }
}

#[test]
fn the_basis_says_what_the_reading_rests_on() {
    let schemas = [listing(json!([registered(7, "orders-value", 1, AMOUNT)]))];
    let basis = |record: &Record| decoder(&schemas).explain(record).value.unwrap().summary.basis;
    for (topic, expected) in
        [("orders", Basis::Declared), ("east.orders", Basis::Declared), ("stock", Basis::Guessed)]
    {
        assert_eq!(basis(&of_topic(topic, &framed(7, BODY))), expected, "{topic}");
    }
    assert_eq!(basis(&of_topic("stock", br#"{"a":1}"#)), Basis::Inferred);
    assert_eq!(basis(&of_topic("stock", &std::f64::consts::PI.to_be_bytes())), Basis::Guessed);
    assert_eq!(value_line(&mut decoder(&[]), &21.2_f64.to_be_bytes())["value"]["data"], 21.2);
}

#[test]
fn a_pinned_reading_holds_away_from_its_topic() {
    let mut random = Rng::with_seed(5);
    let mut records: Vec<_> = (0..20).map(|_| of_topic("counts", &random.i64(..).to_be_bytes())).collect();
    records.push(of_topic("counts", b"sessions"));
    let mut sender = decoder(&[]);
    let sent = lines(&mut sender, &records).pop().unwrap();
    let explained = sender.explain(&records[20]).value.unwrap();
    let pinned =
        PinnedReading { reading: explained.summary.reading(), findings: explained.findings, schemas: None };
    let alone = Record { pinned: Some(Arc::new([None, Some(pinned)])), ..records[20].clone() };
    assert_eq!((line(&mut decoder(&[]), &alone), &sent["value"]["format"]), (sent.clone(), &json!("int64")));
}

#[test]
fn encryption_is_named() {
    let tagged = AMOUNT.replace(r#""type":"string""#, r#""type":"string","confluent:tags":["PII"]"#);
    let with_rules = |id, schema, rules| {
        let mut reply = registered(id, "orders-value", id, schema);
        reply["ruleSet"] = rules;
        reply
    };
    let mut decoder = decoder(&[listing(json!([
        with_rules(1, &tagged, json!({"domainRules": [{"name": "pii", "type": "ENCRYPT", "tags": ["PII"]}]})),
        with_rules(2, AMOUNT, json!({"encodingRules": [{"name": "all", "type": "ENCRYPT_PAYLOAD"}]})),
    ]))]);
    let fields = line(&mut decoder, &of_topic("orders", &framed(1, BODY)));
    assert!(codes(&fields) == ["encrypted"] && messages(&fields).contains("`currency`"), "{fields}");
    let payload = line(&mut decoder, &of_topic("orders", &framed(2, b"\x9f\xff\xfe\x01")));
    assert_eq!((&payload["value"]["data"], codes(&payload)), (&json!("0x9ffffe01"), vec!["encrypted"]));
}

#[test]
fn azures_id_is_read_from_the_header_and_from_the_old_prefix() {
    let id = "a1b2c3d4e5f60718293a4b5c6d7e8f90";
    let header =
        Header { key: b"content-type".into(), value: Some(format!("avro/binary+{id}").into_bytes().into()) };
    let in_header = Record { headers: Some(vec![header]), ..Record::from_value(BODY) };
    for record in [in_header, Record::from_value([&[0; 4], id.as_bytes(), BODY].concat())] {
        let line = line(&mut decoder(&[source(Some(id), "amount.avsc", AMOUNT)]), &record);
        assert_eq!((&line["value"]["schemaId"], &line["value"]["data"]["cents"]), (&json!(id), &json!(500)));
        assert_eq!(codes(&crate::support::line(&mut decoder(&[]), &record)), ["schema-missing"]);
    }
}

#[test]
fn a_topic_of_numbers_has_one_type_though_some_spell_text() {
    let mut random = Rng::with_seed(9);
    let temperatures = (150..300).map(|tenths| (tenths as f32 / 10.0).to_be_bytes());
    let keys = (0..300).map(|_| random.i32(100_000_000..2_000_000_000).to_be_bytes());
    for (format, values) in [("float", Vec::from_iter(temperatures)), ("int32", keys.collect())] {
        let records: Vec<_> = values.iter().map(|value| of_topic("t", value)).collect();
        for line in lines(&mut decoder(&[]), &records) {
            assert_eq!((&line["value"]["format"], codes(&line)), (&json!(format), vec![]), "{line}");
        }
    }
}

#[test]
fn a_schema_that_nothing_ties_to_a_topic_stays_a_guess_and_survives_a_new_field() {
    let ship =
        source(None, "ship.proto", "syntax = 'proto3'; message Ship { string id = 1; int32 cost = 2; }");
    let (old, new) = (b"\x0a\x05S-001\x10\x64", b"\x0a\x05S-001\x10\x64\x20\x01");
    let records: Vec<_> =
        [&old[..]; 8].into_iter().chain([&new[..]]).map(|value| of_topic("t", value)).collect();
    let lines = lines(&mut decoder(&[ship]), &records);
    assert_eq!(codes(&lines[0]), ["reading-guessed"]);
    assert_eq!((&lines[8]["value"]["data"]["cost"], codes(&lines[8])[0]), (&json!(100), "unknown-field"));
}

#[test]
fn a_record_unlike_its_topics_others_is_pointed_out() {
    let values = [&br#"{"id":1}"#[..]; 8].into_iter().chain([&b"id=4"[..], b"{'id': 1}"]);
    let lines = lines(&mut decoder(&[]), &values.map(|value| of_topic("t", value)).collect::<Vec<_>>());
    assert!(
        codes(&lines[0]).is_empty() && lines[8..].iter().all(|line| codes(line).contains(&"unusual-format"))
    );
}
