//! A doubt about a record stands on that record, so that an export keeps it.

use magicbyte::sources::text::stream::Dump;

use super::dumps::summaries;
use super::{auto, records};
use crate::support::{codes, decoder, line, messages};

fn codes_of_each(text: impl AsRef<[u8]>) -> Vec<String> {
    records(&auto(text)).iter().map(|record| codes(&line(&mut decoder(&[]), record)).join(" ")).collect()
}

fn batch(offset: u32, producer: u32, is_valid: bool, record: &str) -> String {
    format!(
        "baseOffset: {offset} lastOffset: {offset} producerId: {producer} isTransactional: true isvalid: {is_valid}\n\
         | offset: {offset} CreateTime: 1 keySize: -1 valueSize: 2 sequence: 0 headerKeys: [] {record}\n"
    )
}

#[test]
fn a_dumps_markers_and_checksums_mark_its_records() {
    let data = |offset, producer| batch(offset, producer, true, "payload: hi");
    let marker = |offset, producer, how| {
        batch(offset, producer, true, &format!("endTxnMarker: {how} coordinatorEpoch: 0"))
    };
    let dump = [
        data(0, 7),
        data(1, 8),
        marker(2, 7, "ABORT"),
        marker(3, 8, "COMMIT"),
        batch(4, 7, false, "payload: hi"),
    ]
    .concat();
    assert_eq!(codes_of_each(&dump), ["aborted-records", "", "crc-mismatch open-transaction"]);
    let boundary = Dump::sniff(dump.as_bytes(), None).unwrap().boundary(dump.as_bytes(), 1);
    assert_eq!(boundary, Some(data(0, 7).len()));
}

#[test]
fn kafkactls_doubtful_strings_mark_their_records() {
    let dump = ["AAPL", "AAAA", "user-1", "AAAAAAAAAMg="]
        .map(|key| format!(r#"{{"Partition":0,"Offset":0,"Key":"{key}","Value":"v"}}"#));
    assert_eq!(codes_of_each(dump.join("\n"))[..3], ["reading-guessed", "", ""]);
    assert!(codes_of_each(dump.join("\n"))[3].contains("reading-guessed"));
    assert_eq!(records(&auto(&dump[1]))[0].key.bytes(), Some(&b"AAAA"[..]));
    assert_eq!(auto(r#"{"Offset":5,"Key":"k","Partition":0}"#).form, "kafbat");
}

#[test]
fn what_a_deserializer_or_a_tool_dropped_is_marked() {
    let python =
        "ConsumerRecord(topic='t', key=None, value=None, serialized_key_size=-1, serialized_value_size=44)";
    assert_eq!(summaries(&records(&auto(python))), ["-@- - [] null -"]);
    assert_eq!(codes_of_each(python), ["bytes-not-shown"]);
    let akhq = r#"[{"partition":0,"offset":5,"keySchemaId":null,"value":"the start","truncated":true}]"#;
    assert_eq!(codes_of_each(akhq), ["input-truncated"]);
    let damaged =
        r#"[{"key":"kafka_dlt-original-offset","value":"\u0000\u0000\u0000\u0000\u0000\u0000\u0000\ufffd"}]"#;
    assert!(codes_of_each(damaged)[0].contains("utf8-damage"));
}

#[test]
fn a_cause_does_not_get_the_outer_exceptions_message() {
    let record = &records(&auto(
        "kafka_dlt-exception-cause-fqcn=a.Cause\nkafka_dlt-exception-message=Listener failed",
    ))[0];
    let said = messages(&line(&mut decoder(&[]), record));
    assert!(said.contains("`a.Cause`. The exception around it says `Listener failed`."), "{said}");
}

#[test]
fn ids_and_numbers_stay_text() {
    let ids = auto(r#"[{"topic":"t","key":"aB3xK9pQ","value":"paid","partition":0,"offset":5}]"#);
    assert_eq!((ids.form, &ids.alternatives[..]), ("json-records", &["rest-proxy"][..]));
    let columns = auto("100042\t1234\n100043\t5678\n");
    assert_eq!((columns.form, columns.alternatives[0]), ("text", "console-consumer"));
}
