//! Avro container files that apache-avro wrote, and dumps that are read in pieces.

use apache_avro::{Codec, Schema, Writer, types::Value};
use serde_json::json;

use super::{Page, codes, offsets, parsed, run};
use crate::support::{decoder, explain_fully, line};
use magicbyte::kafka::record::Record;

const ROWS: i64 = 6000;

fn container(codec: Codec) -> Vec<u8> {
    container_of(ROWS, codec)
}

fn container_of(rows: i64, codec: Codec) -> Vec<u8> {
    let fields = json!([{"name": "n", "type": "long"}, {"name": "note", "type": "string"}]);
    let schema = Schema::parse(json!({"type": "record", "name": "Row", "fields": fields})).unwrap();
    let mut writer = Writer::with_codec(&schema, Vec::new(), codec).unwrap();
    for n in 0..rows {
        let note = Value::String("note ".repeat(n as usize % 20));
        writer
            .append_value(Value::Record(vec![("n".into(), Value::Long(n)), ("note".into(), note)]))
            .unwrap();
    }
    writer.into_inner().unwrap()
}

fn numbers(bytes: Vec<u8>) -> (Vec<i64>, Vec<String>) {
    let (lines, report) = run(&vec![("rows.avro".into(), bytes)], json!({}), 1);
    let numbers = parsed(&lines).iter().map(|line| line["value"]["data"]["n"].as_i64().unwrap()).collect();
    (numbers, codes(&report.findings).into_iter().map(str::to_owned).collect())
}

#[test]
fn each_row_is_a_record_across_many_blocks() {
    for codec in [Codec::Null, Codec::Deflate(Default::default())] {
        assert_eq!(numbers(container(codec)), ((0..ROWS).collect(), vec![]));
    }
}

#[test]
fn reading_resumes_after_a_damaged_block_and_keeps_what_precedes_a_cut() {
    let whole = container(Codec::Null);
    let mut holed = whole.clone();
    holed.drain(100_000..100_007);
    let (kept, findings) = numbers(holed);
    assert_eq!(findings, ["input-damaged"]);
    assert!(kept.is_sorted() && kept.len() > 5000 && kept.len() < 6000 && kept.last() == Some(&(ROWS - 1)));

    let (kept, findings) = numbers(whole[..200_000].to_vec());
    assert_eq!(findings, ["input-truncated"]);
    assert!(kept.len() > 3000 && kept.iter().copied().eq(0..kept.len() as i64));
    assert_eq!(numbers(whole[..40].to_vec()), (vec![], vec!["input-truncated".into()]));
}

#[test]
fn as_a_messages_value_it_is_an_array_of_rows_with_every_byte_explained() {
    for codec in [Codec::Null, Codec::Deflate(Default::default())] {
        let bytes = container_of(2, codec);
        explain_fully(&bytes, None);
        let value = line(&mut decoder(&[]), &Record::from_value(bytes))["value"].take();
        assert_eq!(
            (&value["format"], &value["data"]),
            (&json!("avro"), &json!([{"n": 0, "note": ""}, {"n": 1, "note": "note "}]))
        );
    }
}

#[test]
fn endless_empty_rows_are_refused() {
    let sync = [7; 16];
    let header = [b"Obj\x01\x02\x16avro.schema\x0c\"null\"\0", &sync[..]].concat();
    let block = [&[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 0][..], &sync].concat();
    assert_eq!(numbers([header, block].concat()), (vec![], vec!["limit-exceeded".into()]));
}

#[test]
fn a_streamed_dump_says_a_thing_once_and_places_its_errors() {
    let guessed = "CreateTime:1790000000000\tPartition:0\tOffset:5\ta:1,b:x,y\tk\tv\n".repeat(6000);
    let (lines, report) = run(&vec![("out.txt".into(), guessed.into())], json!({}), 1);
    assert_eq!((lines.lines().count(), codes(&report.findings)), (6000, vec!["input-guessed"]));

    let good =
        "{\"topic\":\"t\",\"partition\":0,\"offset\":1,\"tstype\":\"create\",\"ts\":1,\"payload\":\"hi\"}\n"
            .repeat(4000);
    let (lines, report) =
        run(&vec![("out.jsonl".into(), format!("{good}{{\"topic\": 7 7}}\n{good}").into())], json!({}), 1);
    assert_eq!((lines.lines().count(), report.findings.len()), (8000, 1));
    let bounds = report.findings[0].problem.split_once("between bytes ").unwrap().1.trim_end_matches('.');
    let (start, end) = bounds.split_once(" and ").unwrap();
    assert!((start.parse().unwrap()..end.parse().unwrap()).contains(&good.len()), "{bounds}");
}

#[test]
fn a_large_dump_streams_and_keeps_its_order() {
    let line = |n: i64| json!({"topic": "t", "partition": n % 3, "offset": n, "tstype": "create", "ts": 9000 - n, "key": null, "payload": format!("parcel {n}")});
    let files = vec![(
        "dump.jsonl".to_owned(),
        (0..5000).flat_map(|n| format!("{}\n", line(n)).into_bytes()).collect(),
    )];
    let first = Page::begin(&files).status;
    assert!((1..5000).contains(&first.rows));
    assert_eq!(offsets(&run(&files, json!({}), 1).0), Vec::from_iter(0..5000));
    assert_eq!(offsets(&run(&files, json!({"order": "time"}), 1).0), Vec::from_iter((0..5000).rev()));
}
