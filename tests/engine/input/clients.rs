//! What Spring Cloud Stream, Apicurio's serializers, Sarama and kafkactl really wrote.

use std::num::NonZeroU32;

use magicbyte::kafka::partitioner;
use magicbyte::kafka::record::{Part, Record};
use serde_json::{Value, json};

use super::{auto, codes, records};
use crate::support::{self, decoder, line, messages, saved_record, source};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("tests/fixtures/clients/{path}")).unwrap()
}

fn records_in(path: &str) -> Vec<Record<'static>> {
    records(&auto(fixture(path)))
}

#[test]
fn spring_cloud_streams_dead_letters_name_their_origin_and_root_cause() {
    let said = records_in("spring-cloud-stream/dead-letters.jsonl")
        .into_iter()
        .map(|record| messages(&line(&mut decoder(&[]), &record)));
    let expected = [
        "A Spring Cloud Stream dead letter from `orders`, partition 0, offset 1: `java.lang.ArithmeticException: The bank said: card expired`",
        "partition 0, offset 2: `tools.jackson.core.exc.UnexpectedEndOfInputException",
    ];
    assert_eq!(said.len(), expected.len());
    for (said, expected) in said.zip(expected) {
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn each_setting_of_apicurios_serializers_reads_as_the_parcel_that_was_sent() {
    let files =
        [("avro", 7, "parcel.avsc"), ("protobuf", 8, "parcel.proto"), ("json", 9, "parcel.schema.json")];
    let written = records_in("apicurio/records.jsonl");
    assert_eq!(written.len(), 13);
    for record in written {
        let setting = str::from_utf8(record.key.bytes().unwrap()).unwrap();
        let (_, content_id, file) =
            files.into_iter().find(|(format, ..)| setting.starts_with(format)).unwrap();
        let is_global = setting.ends_with("global-id") || setting.ends_with("eight-bytes");
        let id = content_id + if is_global { 100 } else { 0 };
        let schema = String::from_utf8(fixture(&format!("apicurio/{file}"))).unwrap();
        let read = line(&mut decoder(&[source(Some(&id.to_string()), file, &schema)]), &record);
        assert_eq!(read["value"]["data"], json!({"city": "Oslo", "grams": 300}), "{setting}");
        assert_eq!((&read["value"]["schemaId"], support::codes(&read)), (&json!(id), vec![]), "{setting}");
    }
}

#[test]
fn keys_go_where_sarama_sent_them() {
    let samples: Vec<Value> = serde_json::from_slice(&fixture("sarama/keys.json")).unwrap();
    assert!(samples.len() > 20);
    for sample in samples {
        let partitions = NonZeroU32::new(sample["partitions"].as_u64().unwrap() as u32).unwrap();
        assert_eq!(
            partitioner::sarama(saved_record(&sample).key.bytes().unwrap(), partitions),
            sample["sarama"],
            "{sample}"
        );
    }
}

#[test]
fn kafkactl_gives_what_kcat_got_or_leaves_it_unknown() {
    let exact = records_in("kafkactl/kcat.jsonl");
    let is_unknown_or = |part: &Part, exact: &Part| match part {
        Part::NullOr(text) => *exact == Part::Null || exact.bytes() == Some(text.as_bytes()),
        Part::Absent => *exact == Part::Null,
        _ => part == exact,
    };
    for (file, form) in [("all.json", "kafkactl"), ("plain.txt", "kafkactl-plain")] {
        let reading = auto(fixture(&format!("kafkactl/{file}")));
        assert_eq!((reading.form, records(&reading).len()), (form, exact.len()));
        assert!(codes(&reading).contains(&"reading-guessed"));
        for (read, exact) in records(&reading).iter().zip(&exact) {
            assert!(
                is_unknown_or(&read.key, &exact.key) && is_unknown_or(&read.value, &exact.value),
                "{read:?}"
            );
            assert_eq!(read.last_header("tenant"), exact.last_header("tenant"));
        }
    }
    for (read, exact) in records_in("kafkactl/values.json").iter().zip(&exact) {
        assert_eq!((&read.key, &read.value, read.offset), (&Part::Absent, &exact.value, exact.offset));
    }
}
