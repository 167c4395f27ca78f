//! Whole records as tools print them.

use magicbyte::kafka::record::{Part, Record};
use magicbyte::sources::text::{read, stream::Dump};

use super::{Mismatches, auto, codes, headers_text, records, values};
use crate::support::{saved, saved_record};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("tests/fixtures/kafka/{path}")).unwrap()
}

/// What a real consumer got.
fn consumed(path: &str) -> Vec<Record<'static>> {
    saved(path).iter().map(saved_record).collect()
}

/// `partition@offset time [headers] key value`.
fn summary(record: &Record) -> String {
    let number = |number: Option<i64>| number.map_or("-".into(), |number| number.to_string());
    let part = |part: &Part| match part {
        Part::Absent => "-".into(),
        Part::Null => "null".into(),
        Part::NullOr(text) => format!("null|'{text}'"),
        Part::Bytes(bytes) => format!("'{}'", bytes.escape_ascii()).replace("\\\"", "\""),
    };
    let (partition, offset) = (number(record.partition.map(i64::from)), number(record.offset));
    let (time, headers) = (number(record.timestamp), headers_text(record));
    format!("{partition}@{offset} {time} [{headers}] {} {}", part(&record.key), part(&record.value))
}

pub fn summaries(records: &[Record]) -> Vec<String> {
    records.iter().map(summary).collect()
}

#[test]
fn real_tools_give_what_a_real_consumer_got() {
    const PRINTED: &str = "consumed/printed-0.read_committed.json";
    for (file, form, expected) in [
        ("kcat.jsonl", "kcat", PRINTED),
        ("console-consumer.txt", "console-consumer", PRINTED),
        ("console-consumer-bytes.txt", "console-consumer", PRINTED),
        ("kcat-dead-letter.jsonl", "kcat", "dead-letters/connect.json"),
        ("console-consumer-dead-letter.txt", "console-consumer", "dead-letters/connect.json"),
    ] {
        let reading = auto(fixture(&format!("tools/{file}")));
        assert_eq!(reading.form, form, "{file}");
        let mut expected = consumed(expected);
        for part in expected.iter_mut().flat_map(|record| [&mut record.key, &mut record.value]) {
            if form == "console-consumer" && (*part == Part::Null || part.bytes() == Some(b"null")) {
                *part = Part::NullOr("null");
            }
        }
        assert_eq!(summaries(&records(&reading)), summaries(&expected), "{file}");
    }
    assert_eq!(codes(&auto(fixture("tools/console-consumer-dead-letter.txt"))), ["input-guessed"]);
}

#[test]
fn tools_that_print_text_lose_only_what_is_not_utf8() {
    let mut expected = consumed("consumed/printed-0.read_committed.json");
    for record in &mut expected {
        record.value =
            record.value.bytes().map(|bytes| String::from_utf8_lossy(bytes).into_owned().into_bytes()).into();
    }
    assert_eq!(summaries(&records(&auto(fixture("tools/consumer-record.txt")))), summaries(&expected));

    expected.iter_mut().for_each(|record| record.headers = None);
    let dumped = records(&auto(fixture("tools/dump-log.txt")));
    assert_eq!(summaries(&dumped), summaries(&expected));
    assert_eq!(dumped[0].topic.as_deref(), Some("printed"));
    assert!(dumped[0].findings[0].problem.contains("tenant,tenant,retry,empty"));
}

#[test]
fn transaction_markers_are_not_records() {
    let dumped = records(&auto(fixture("tools/dump-log-transactions.txt")));
    assert!(!dumped.is_empty() && dumped.iter().all(|record| record.value.bytes() == Some(b"entry")));
}

#[test]
fn an_exception_gives_the_command_that_captures_its_record() {
    let real = fixture("tools/deserialization-exception.txt");
    let streams =
        b"Exception caught during Deserialization, taskId: 0_0, topic: printed, partition: 0, offset: 0\n\
                    org.apache.kafka.common.errors.SerializationException: Unknown magic byte!";
    for text in [&real[..], streams] {
        let message = records(&auto(text))[0].findings[0].message();
        assert!(message.contains("-t printed -p 0 -o 0 -c 1"), "{message}");
    }
    assert_eq!(codes(&auto("[B@1b6d3586")), ["bytes-not-shown"]);
    let spring =
        auto("a.SerializationException: Can't deserialize data [[104, 105, -12, 1]] from topic [orders]");
    assert_eq!(
        (values(&spring).as_str(), records(&spring)[0].topic.as_deref()),
        ("6869f401", Some("orders"))
    );
}

#[test]
fn other_clients_complaints_about_the_magic_byte_are_explained() {
    for (text, words) in [
        (
            "confluent_kafka.serialization.SerializationError: Unexpected magic byte 123. This message was",
            "0x7b, as JSON",
        ),
        (
            "Expecting data with Confluent Schema Registry framing. Magic byte was 10, expecting 0",
            "0x0a and not",
        ),
        (
            r#"Error: Message encoded with magic byte {"type":"Buffer","data":[34]}, expected"#,
            "0x22, as JSON",
        ),
        ("failed to deserialize: unknown magic byte", "do not start with Schema Registry's prefix"),
    ] {
        let problem = &records(&auto(text))[0].findings[0].problem;
        assert!(problem.contains(words), "{problem}");
    }
}

#[test]
fn each_tools_shape() {
    const BINARY: &str = r"'\x00\x00\x00\x00\x07\x04hi\xf4\x01'";
    let mut mismatches = Mismatches::default();
    for (form, text, expected) in [
        (
            "rest-proxy",
            r#"[{"topic":"t","key":null,"value":"AAAAAAcEaGn0AQ==","partition":0,"offset":5}]"#,
            "0@5 - [] null BINARY",
        ),
        ("rest-proxy", r#"{"records":[{"key":"aw==","value":"aGk="}]}"#, "-@- - [] 'k' 'hi'"),
        (
            "json-records",
            r#"[{"topic":"t","key":"k 1","value":{"a":1},"partition":0,"offset":5}]"#,
            r#"0@5 - [] 'k 1' '{"a":1}'"#,
        ),
        (
            "rpk",
            r#"{"topic":"t","value":"test","headers":[{"key":"a","value":"1"}],"timestamp":17,"partition":0,"offset":5}"#,
            "0@5 17 [a=1] null|'' 'test'",
        ),
        ("rpk", r#"{"topic":"t","value_size":2,"timestamp":17,"partition":0,"offset":5}"#, "0@5 17 [] - -"),
        (
            "kcat",
            "% Auto-selecting Consumer mode\n{\"topic\":\"t\",\"partition\":0,\"offset\":5,\"tstype\":\"unknown\",\"ts\":-1,\"key\":null,\"payload\":{\"a\":1},\"value_schema_id\":7}\n% Reached end of topic t [0]\n",
            r#"0@5 - [] null '{"a":1}'"#,
        ),
        (
            "lambda",
            r#"{"eventSource":"aws:kafka","records":{"t-0":[{"topic":"t","partition":0,"offset":5,"timestamp":17,"timestampType":"CREATE_TIME","value":"aGk=","headers":[{"key":[49]},{"a":[-61,169]}]}]},"bootstrapServers":"b"}"#,
            r"0@5 17 [key=1|a=\xc3\xa9] null 'hi'",
        ),
        (
            "redpanda-console",
            r#"[{"partitionID":0,"offset":5,"timestamp":17,"headers":[{"key":"a","value":{"payload":"1"}}],"key":{"isPayloadNull":true},"value":{"rawPayload":"AAAAAAcEaGn0AQ==","isPayloadNull":false}}]"#,
            "0@5 17 [a=1] null BINARY",
        ),
        (
            "kafbat",
            "{\n\t\"Value\": \"00 00 00 00 07 04 68 69 F4 01\",\n\t\"Offset\": 5,\n\t\"Key\": \"test\",\n\t\"Partition\": 0,\n\t\"Headers\": {\n\t\t\"a\": \"1\"\n\t},\n\t\"Timestamp\": \"2023-11-14T22:13:20Z\"\n}",
            "0@5 1700000000000 [a=1] 'test' BINARY",
        ),
        (
            "kafkactl",
            r#"{"Partition":0,"Offset":5,"Headers":{"a":"1"},"Key":"user-102","Value":"AAAAAAcEaGn0AQ=="}"#,
            "0@5 - [a=1] 'user-102' BINARY",
        ),
        (
            "akhq",
            r#"[{"partition":0,"offset":5,"timestamp":"2023-11-14T23:13:20+01:00","keySchemaId":null,"valueSchemaId":null,"headers":[{"key":"a","value":"1"}],"key":"test","value":"hi"}]"#,
            "0@5 1700000000000 [a=1] 'test' 'hi'",
        ),
        (
            "console-consumer",
            "NO_TIMESTAMP\tPartition:0\tOffset:5\tDelivery:NOT_PRESENT\tEpoch:2\tk\thi\r\n",
            "0@5 - [] 'k' 'hi'",
        ),
        ("console-consumer", "Partition:0|Offset:5|a:1,b:2|k|hi\n", "0@5 - [a=1|b=2] 'k' 'hi'"),
        (
            "console-consumer",
            "CreateTime:17   Offset:5    a:1   k    {\"a\": 1}",
            r#"-@5 17 [a=1] 'k' '{"a": 1}'"#,
        ),
        ("console-consumer", "Offset:5\tk\tnull\n\n \n", "-@5 - [] 'k' null|'null'"),
        (
            "console-consumer",
            "a:1,b:2\tk\tv\nNO_HEADERS\tl\tw\n",
            "-@- - [a=1|b=2] 'k' 'v'; -@- - [] 'l' 'w'",
        ),
        ("console-consumer", "Offset:5\tuser:1\thi", "-@5 - [] 'user:1' 'hi'"),
        (
            "console-consumer",
            "Offset:9\tkafka_dlt-original-partition:\0\0\0\t,a:1\tnull\thi\n",
            r"-@9 - [kafka_dlt-original-partition=\x00\x00\x00\t|a=1] null|'null' 'hi'",
        ),
        ("console-consumer", "k\t{\"a\":1}\n", r#"-@- - [] 'k' '{"a":1}'"#),
        ("console-consumer", "two\nlines\n^CProcessed a total of 1 messages\n", r"-@- - [] - 'two\nlines'"),
        (
            "dump-log",
            "| offset: 5 CreateTime: 17 keySize: 1 valueSize: 2 sequence: -1 headerKeys: []",
            "-@5 17 [] - -",
        ),
        (
            "consumer-record",
            "12:00 INFO got ConsumerRecord(topic = t, partition = 0, offset = 5, LogAppendTime = 17, serialized key size = -1, serialized value size = 9, headers = RecordHeaders(headers = [], isReadOnly = false), key = null, value = [B@1b6d3586) in 3 ms",
            "0@5 17 [] null -",
        ),
        (
            "consumer-record",
            "ProducerRecord(topic=t, partition=null, headers=RecordHeaders(headers = [RecordHeader(key = a, value = [49])], isReadOnly = true), key=k, value=Order(id=1), timestamp=17)",
            "-@- 17 [a=1] 'k' 'Order(id=1)'",
        ),
        (
            "consumer-record",
            "ConsumerRecord(topic='t', partition=0, offset=5, timestamp=17, timestamp_type=0, key=None, value=b\"it's (x), y=1\", headers=[], checksum=None)",
            r"0@5 17 [] null 'it\'s (x), y=1'",
        ),
        (
            "ksql",
            "Key format: KAFKA_STRING\nValue format: JSON\nrowtime: 2023/11/14 22:13:20.000 Z, key: <null>, value: {\"a\":1}, partition: 0\n",
            r#"0@- 1700000000000 [] null '{"a":1}'"#,
        ),
        (
            "table",
            "+----+-------+------+\n| key|  value|offset|\n+----+-------+------+\n|NULL|[68 69]|     5|\n+----+-------+------+\nonly showing top 1 row\n",
            "-@5 - [] null 'hi'",
        ),
        (
            "table",
            "timestamp,partition,offset,key,value\n17,0,5,k,\"{\"\"a\"\":1}\"\n",
            r#"0@5 17 [] 'k' '{"a":1}'"#,
        ),
        (
            "kcat",
            r#"{"partition":0,"offset":5,"tstype":"create","ts":17,"key":"k","payload":null,"payload_error":"no schema"}"#,
            "0@5 17 [] 'k' -",
        ),
        (
            "consumer-record",
            r"ConsumerRecord(topic='t', partition=0, offset=5, timestamp=17, key='a\xa0', value=b'\xa0', headers=(('a', b'1'),))",
            r"0@5 17 [a=1] 'a\xc2\xa0' '\xa0'",
        ),
        ("console-consumer", "Offset:5\tC:\\x41\t\\x5C\\x00", r"-@5 - [] 'C:\\x41' '\\\x00'"),
        (
            "dump-log",
            "| offset: 5 CreateTime: 17 keySize: -1 valueSize: 35 sequence: -1 headerKeys: [] payload: a\nFound it\nDumping core\noffset: 1 m\n",
            r"-@5 17 [] null 'a\nFound it\nDumping core\noffset: 1 m'",
        ),
        ("ksql", "rowtime: 2023/11/14 23:13:20.000 +0100, key: k, value: v", "-@- 1700000000000 [] 'k' 'v'"),
        ("table", "+---+-----+------+\n|key|value|offset|\n|\"k |a|b  |5     |\n", r#"-@5 - [] '"k' 'a|b'"#),
        (
            "table",
            "Export of orders\n\nPartition;Offset;Key;Value\n0;1.234;Null;a\n;;;\nPartition;Offset;Key;Value\n0;5.0;k;b\n",
            "0@1234 - [] 'Null' 'a'; 0@5 - [] 'k' 'b'",
        ),
        (
            "console-consumer",
            "Offset:5\t\\x00\n \nOffset:6\ta\n\nOffset:7\tb",
            r"-@5 - [] - '\x00'; -@6 - [] - 'a\n'; -@7 - [] - 'b'",
        ),
        (
            "rpk",
            "// saved\n{\"topic\":\"t\",\"value\":\"a\",\"timestamp\":17.0,\"partition\":0.0,\"offset\":5.0}",
            "0@5 17 [] null|'' 'a'",
        ),
        (
            "kafkactl-plain",
            "a:1,b:x,y#0#k#2023-11-14T23:13:20+01:00#AAAAAAcEaGn0AQ==\n#1##2023-11-14T22:13:20Z#two # or\nlines\n",
            r"0@- 1700000000000 [a=1|b=x,y] 'k' BINARY; 1@- 1700000000000 [] null|'' 'two # or\nlines'",
        ),
        (
            "kafkactl-plain",
            "k#{\"a\":\"#\"}\nl#null\n",
            r##"-@- - [] 'k' '{"a":"#"}'; -@- - [] 'l' null|'null'"##,
        ),
        ("kafkactl-plain", "k#2023-11-14T22:13:20Z###\"int\"#7#5", "-@- 1700000000000 [] 'k' '5'"),
        ("text", "see ticket #{\"a\":1}", r#"-@- - [] - 'see ticket #{"a":1}'"#),
        ("raw", "\0\0\0\0#{\"a\":1}", r#"-@- - [] - '\x00\x00\x00\x00#{"a":1}'"#),
        ("escapes", r#"\x00\x00\x00\x00#{"a":1}"#, r#"-@- - [] - '\x00\x00\x00\x00#{"a":1}'"#),
        ("table", "partition, offset, key, value\n0, 5, k, v\nTotal, 5,,\n", "0@5 - [] 'k' 'v'"),
        ("length-prefixed", "\0\0\0\x02hi\0\0\0\x01!", "-@- - [] - 'hi'; -@- - [] - '!'"),
    ] {
        let reading = auto(text);
        let is_clean =
            !codes(&reading).iter().any(|code| ["input-unreadable", "input-truncated"].contains(code));
        let actual = (reading.form, summaries(&records(&reading)).join("; "), is_clean);
        mismatches.compare(text, actual, (form, expected.replace("BINARY", BINARY), true));
    }
    mismatches.assert_none();
}

#[test]
fn a_bad_or_cut_line_does_not_spoil_the_others() {
    let whole = fixture("tools/kcat.jsonl");
    let lines: Vec<_> = whole.split_inclusive(|&byte| byte == b'\n').collect();
    let reading = auto([&lines[4][30..], lines[0], b"oops\n", lines[2], &lines[3][..90]].concat());
    let offsets: Vec<_> = records(&reading).iter().map(|record| record.offset).collect();
    assert_eq!(offsets, [Some(0), Some(2)]);
    assert_eq!(codes(&reading), ["input-truncated", "input-unreadable"]);
}

#[test]
fn a_warning_above_the_records_and_a_time_that_does_not_read_are_reported() {
    let reading =
        auto("WARN slow broker\n{\"partition\":0,\"offset\":5,\"timestamp\":\"1/2/26\",\"value\":\"a\"}");
    assert_eq!(summaries(&records(&reading)), ["0@5 - [] null 'a'"]);
    assert_eq!(codes(&reading), ["input-guessed", "input-unreadable"]);
}

#[test]
fn rows_that_do_not_fit_their_heading_are_reported() {
    let reading = auto("partition,offset,key,value\n0,5,k,a,b\n0,6,k\n0,1.2E+10,k,c\n0,7,k,d\n");
    assert_eq!(summaries(&records(&reading)), ["0@6 - [] 'k' -", "0@7 - [] 'k' 'd'"]);
    assert_eq!(codes(&reading), ["input-unreadable", "input-truncated"]);
    assert!(reading.findings[0].problem.starts_with("Skipped 2 lines"), "{:?}", reading.findings);
}

#[test]
fn each_dumped_file_names_its_own_partition_or_none() {
    let row = "| offset: 0 CreateTime: 1 keySize: -1 valueSize: -1 sequence: 0 headerKeys: []";
    let dump = [r"C:\logs\a-1\0.log", "0.log", "/data/b-2.9f3c-delete/0.log"]
        .map(|path| format!("Dumping {path}\n{row}\n"));
    let dumped = records(&auto(dump.concat()));
    let places: Vec<_> = dumped.iter().map(|record| record.topic.as_deref().zip(record.partition)).collect();
    assert_eq!(places, [Some(("a", 1)), None, Some(("b", 2))]);
}

#[test]
fn a_line_that_looks_like_a_prompt_is_a_message_wherever_a_piece_starts() {
    let text = b"# one\n$ two\n\xff\n";
    let dump = Dump::sniff(text, Some("lines")).unwrap();
    assert_eq!(dump.start(), 0);
    assert_eq!(dump.read(b"", &text[6..]).0.len(), 2);
    assert_eq!(records(&read(text, Some("lines"))).len(), 3);
    assert_eq!(Dump::sniff(b"$ cat\n{}\n{}\n", None).unwrap().start(), 6);
}

#[test]
fn pieces_cut_at_any_boundary_give_the_same_records_as_the_whole() {
    let pretty = serde_json::to_vec_pretty(&serde_json::json!([
        {"topic": "t", "key": null, "value": "aGk=", "partition": 0, "offset": 5},
        {"topic": "t", "key": "aw==", "value": null, "partition": 0, "offset": 6},
    ]));
    let files = [
        "kcat.jsonl",
        "console-consumer.txt",
        "console-consumer-dead-letter.txt",
        "dump-log.txt",
        "consumer-record.txt",
    ];
    let dumps = files.iter().map(|file| fixture(&format!("tools/{file}")));
    for bytes in dumps.chain([pretty.unwrap(), b"AAAAAAcEaGn0AQ==\nAAAAAAcEaGk=\n".to_vec()]) {
        let dump = Dump::sniff(&bytes, None).unwrap();
        let whole = summaries(&records(&auto(&bytes)));
        let boundaries: Vec<_> =
            (0..bytes.len()).step_by(7).filter_map(|from| dump.boundary(&bytes, from)).collect();
        assert!(!boundaries.is_empty());
        for boundary in boundaries {
            let (head, tail) = bytes.split_at(boundary);
            let heading = dump.last_heading(head).map_or(&[][..], |at| &head[at..]);
            assert_eq!(summaries(&[dump.read(b"", head).0, dump.read(heading, tail).0].concat()), whole);
        }
    }
}
