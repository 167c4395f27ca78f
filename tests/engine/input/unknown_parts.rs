//! What a tool does not print, or prints like something else, stays unknown.

use magicbyte::kafka::record::{Header, Record};
use magicbyte::sources::text::read;

use super::dumps::summaries;
use super::{Mismatches, auto, codes, records};
use crate::support::{decoder, line, saved, saved_record};

#[test]
fn nothing_becomes_null_or_empty() {
    let mut mismatches = Mismatches::default();
    for (text, expected, code) in [
        ("Offset:5\tk\tnull", "-@5 - [] 'k' null|'null'", "reading-guessed"),
        ("Offset:5\tnull\tv", "-@5 - [] null|'null' 'v'", "reading-guessed"),
        ("Offset:5\ta:null\tk\tv", "-@5 - [a] 'k' 'v'", "reading-guessed"),
        (
            r#"{"topic":"t","key":"k","timestamp":17,"partition":0,"offset":5}"#,
            "0@5 17 [] 'k' null|''",
            "reading-guessed",
        ),
        ("partition,offset,key,value\n0,5,k,\n", "0@5 - [] 'k' null|''", "reading-guessed"),
        ("+---+-----+\n|key|value|\n|k  |NULL |\n", "-@- - [] 'k' null|'NULL'", "reading-guessed"),
        (
            "ProducerRecord(topic=t, partition=0, headers=RecordHeaders(headers = [], isReadOnly = true), key=k, value=null, timestamp=17)",
            "0@- 17 [] 'k' null|'null'",
            "reading-guessed",
        ),
        (r#"{"Value":"v","Offset":5,"Key":"AAPL","Partition":0}"#, "0@5 - [] 'AAPL' 'v'", "reading-guessed"),
        ("rowtime: N/A, key: k, value: <Failed to deserialize>", "-@- - [] 'k' -", "bytes-not-shown"),
        (
            r#"[{"partitionID":0,"offset":5,"key":{"payload":"","size":30000},"value":{"payload":"","size":0}}]"#,
            "0@5 - [] - ''",
            "bytes-not-shown",
        ),
    ] {
        let reading = auto(text);
        mismatches.compare(
            text,
            (summaries(&records(&reading)).join("; ").as_str(), codes(&reading)),
            (expected, vec![code]),
        );
    }
    mismatches.assert_none();
}

#[test]
fn an_unknown_part_is_left_out_of_the_json() {
    let json = line(&mut decoder(&[]), &records(&auto("Offset:5\tnull\tnull"))[0]);
    assert_eq!((json.get("key"), json.get("value")), (None, None));
    assert_eq!(json["findings"][0]["severity"], "warning");
}

#[test]
fn strings_are_base64_only_where_something_says_so() {
    let words = auto(r#"[{"topic":"t","key":"user1234","value":"paid","partition":0,"offset":5}]"#);
    assert_eq!(summaries(&records(&words)), ["0@5 - [] 'user1234' 'paid'"]);
    assert_eq!(words.alternatives, ["rest-proxy"]);
    let later =
        auto(r#"[{"value":"paid","partition":0,"offset":5},{"value":"aGk=","partition":0,"offset":6}]"#);
    assert_eq!(later.form, "rest-proxy");
    let python =
        auto(r#"{"partition":0,"offset":5,"timestamp":17,"timestamp_type":0,"key":"k-1","value":"paid"}"#);
    assert_eq!(summaries(&records(&python)), ["0@5 17 [] 'k-1' 'paid'"]);
}

#[test]
fn the_headers_that_we_print_paste_back_whole() {
    let header = |key: &[u8], value: Option<&[u8]>| Header {
        key: key.to_vec().into(),
        value: value.map(|value| value.to_vec().into()),
    };
    let odd = vec![
        header(b"text", Some(b"0xff00")),
        header(b"binary", Some(b"\xff\x00")),
        header(b"\xfe", None),
        header(b"empty", Some(b"")),
        header(b"retry_topic-attempts", Some(b"\x02")),
        header(b"retry_topic-attempts", Some(b"2")),
        header(b"retry_topic-backoff-timestamp", Some(b"\x01\xa0\xc4\x50\x6c\x00")),
        header(b"x-opt-sequence-number", Some(b"\x81\0\0\0\0\0\0\0\x09")),
    ];
    let real = ["dead-letters/spring.json", "dead-letters/connect.json"].into_iter().flat_map(saved);
    for record in
        real.map(|item| saved_record(&item)).chain([Record { headers: Some(odd), ..Record::default() }])
    {
        let printed = line(&mut decoder(&[]), &record)["headers"].to_string();
        for form in [None, Some("headers")] {
            assert_eq!(records(&read(printed.as_bytes(), form))[0].headers, record.headers);
        }
    }
}
