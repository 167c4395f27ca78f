//! Nothing that was masked can be got back, and other libraries still read the bytes.

use std::io::Read;

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::types::Value as Avro;
use apache_avro::writer::datum::GenericDatumWriter;
use base64::prelude::{BASE64_STANDARD, Engine};
use magicbyte::protocol::encode::Edit;
use magicbyte::protocol::inspect::{Document, Extract, Inspect, Notation};
use magicbyte::protocol::mask::{DescribeFinding, ExtractMasked, Mask};
use magicbyte::protocol::records::{Export, ExportPlan};
use magicbyte::protocol::share::{Scene, ShareScope};
use magicbyte::protocol::{SchemaSource, Side};
use serde_json::{Value, json};

use crate::support::log_writer::{Entry, Log, compress, entry};
use crate::support::tab::{Tab, holds, inflated};
use crate::support::{codes, framed, source};

const SECRET: &str = "c0rrect-h0rse";

fn all_text() -> Mask {
    Mask { all_text: true, ..Mask::default() }
}

fn choosing(fields: &[&str]) -> Mask {
    Mask { fields: fields.iter().map(|&field| field.into()).collect(), ..Mask::default() }
}

fn of_value(bytes: &[u8], schemas: Vec<SchemaSource>) -> Tab {
    let mut scene = Scene::default();
    scene.input.form = Some("raw".into());
    Tab::open(scene, vec![("value.bin".into(), bytes.to_vec())], schemas)
}

/// Opens a link of the whole input, and checks that no piece of `text` is in it, as it is or in hex.
fn shared_without(text: &str, sender: &mut Tab, mask: Mask) -> Tab {
    let code = sender.pack(ShareScope::Input, 0, mask).code;
    let (mut receiver, mut everything) = (Tab::of_link(&code), inflated(&code).into_bytes());
    (0..receiver.status.records).for_each(|record| everything.extend(receiver.everything(record)));
    for piece in text.as_bytes().windows(5) {
        let is_there = holds(&everything, piece) || holds(&everything, hex::encode(piece));
        assert!(!is_there, "{}", String::from_utf8_lossy(&everything));
    }
    receiver
}

/// A line's findings, but for the one that says that it is masked.
fn without_note(line: &Value) -> Value {
    line["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["code"] != "masked")
        .cloned()
        .collect()
}

fn value_bytes(tab: &mut Tab) -> Vec<u8> {
    tab.ask(Extract::Bytes(0, Side::Value, Notation::Raw)).into_vec()
}

#[test]
fn secrets_are_masked_by_default_wherever_they_are_repeated() {
    let config = json!({"connection.user": "scott", "connection.password": SECRET,
        "note": format!("tried \"{SECRET}\""), "url": "jdbc:mysql://db/shop?password=0ther-0ne&ssl=true"});
    let headers = vec![("authorization", "Bearer abcdefgh"), ("error", "denied for c0rrect-h0rse")];
    let entries =
        [Entry { key: Some(SECRET.into()), headers, ..entry(0, config) }, entry(1, format!("also {SECRET}"))];
    let mut log = Log { codec: 1, ..Log::default() };
    log.append(&entries, None);
    let mut sender = Tab::pasted(&hex::encode(log.bytes), Vec::new());
    sender.search(SECRET, false);

    let line = shared_without(SECRET, &mut sender, Mask::default()).line(0);
    let data = &line["value"]["data"];
    assert_eq!(
        (&data["connection.user"], &data["connection.password"]),
        (&json!("scott"), &json!("*".repeat(13)))
    );
    assert_eq!(data["url"], "jdbc:mysql://db/shop?password=*********&ssl=true");
    assert_eq!(
        [&line["headers"][0]["data"], &line["headers"][1]["data"]],
        ["***************", "denied for *************"]
    );

    let fields = sender.pack(ShareScope::Record, 0, Mask::default()).fields;
    let spared: Vec<_> =
        fields.into_iter().filter(|field| field.secret.is_some()).map(|it| it.path).collect();
    assert_eq!(spared, ["value.connection.password", "value.url", "headers.authorization"]);
    let packed = sender.pack(ShareScope::Record, 0, Mask { spared, ..Mask::default() });
    assert_eq!((packed.masked, Tab::of_link(&packed.code).line(0)), (0, sender.line(0)));
}

#[test]
fn a_secret_is_found_in_every_format_and_layer_and_in_what_does_not_decode() {
    let object = format!(r#"{{"password":"{SECRET}","user":"scott"}}"#).into_bytes();
    let gzip = compress(1, &object);
    let utf16 = format!("\u{feff}<a><password>{SECRET}</password></a>");
    let samples = [
        object.clone(),
        object[..20].to_vec(),
        format!(r#"{{"user":"scott" "password":"{SECRET}"}}"#).into(),
        format!(r#"[{{"name":"ssl.key.password","value":"{SECRET}"}}]"#).into(),
        format!(r#"{{"a":1}} password={SECRET}"#).into(),
        format!("<a><password>{SECRET}</password><!-- was {SECRET} --></a>").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("user,password\nann,{SECRET}\nbob,x\n").into(),
        format!("user: ann\npassword: my {SECRET}\n").into(),
        format!("id,password\n1,{SECRET}\n2,x\n").into(),
        [b"\x81\xa8password\xad", SECRET.as_bytes()].concat(),
        [b"\xa1\x68password\x6d", SECRET.as_bytes()].concat(),
        BASE64_STANDARD.encode(&gzip).into(),
        gzip[..gzip.len() - 3].to_vec(),
        [&gzip[..], b"\n"].concat(),
        compress(3, &object),
        compress(4, &object),
        framed(7, &object),
    ];
    for bytes in samples {
        let mut sender = of_value(&bytes, Vec::new());
        let (sent, received) = (sender.line(0), shared_without(SECRET, &mut sender, Mask::default()).line(0));
        for fact in ["format", "layers", "schemaId"] {
            assert_eq!(sent["value"][fact], received["value"][fact], "{sent}");
        }
        assert_eq!(sent["findings"], without_note(&received), "{sent}");
    }
}

#[test]
fn a_masked_gzip_stream_has_the_checksum_of_the_masked_text() {
    let mut sender = of_value(&compress(1, format!(r#"{{"token":"{SECRET}"}}"#).as_bytes()), Vec::new());
    let (bytes, mut text) =
        (value_bytes(&mut shared_without(SECRET, &mut sender, Mask::default())), String::new());
    flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, r#"{"token":"*************"}"#);
}

const ACCOUNT: &str = r#"{"type":"record","name":"Account","fields":[{"name":"id","type":"long"},
    {"name":"owner","type":"string"},{"name":"balance","type":"double"},{"name":"password","type":"string"}]}"#;

fn account(id: i64, owner: &str, balance: f64, password: &str) -> Avro {
    let values = [id.into(), owner.into(), balance.into(), password.into()];
    Avro::Record(["id", "owner", "balance", "password"].map(String::from).into_iter().zip(values).collect())
}

fn datum(schema: &apache_avro::Schema, value: Avro) -> Vec<u8> {
    GenericDatumWriter::builder(schema).build().unwrap().write_value_to_vec(value).unwrap()
}

#[test]
fn apache_avro_reads_masked_fields_as_stars_and_zero() {
    let schema = apache_avro::Schema::parse_str(ACCOUNT).unwrap();
    let datum = datum(&schema, account(123_456_789, "Zoë Quill", 9.5, SECRET));
    let mut sender = of_value(&framed(7, &datum), vec![source(Some("7"), "account.avsc", ACCOUNT)]);
    let mask = choosing(&["value.id", "value.owner", "value.balance"]);
    let masked = value_bytes(&mut shared_without("Quill 123456789", &mut sender, mask));
    assert_eq!(masked.len(), 5 + datum.len());
    let read = GenericDatumReader::builder(&schema).build().unwrap().read_value(&mut &masked[5..]).unwrap();
    assert_eq!(read, account(0, "**********", 0.0, "*************"));
}

#[test]
fn a_damaged_record_fails_in_the_same_way_wherever_it_is_damaged() {
    let schema = apache_avro::Schema::parse_str(ACCOUNT).unwrap();
    let datum = framed(7, &datum(&schema, account(5, "Ann", 9.5, SECRET)));
    let object = format!(r#"{{"id":5,"password":"{SECRET}","owner":"Ann"}}"#).into_bytes();
    for whole in [datum, object] {
        let cut = (6..whole.len()).map(|length| whole[..length].to_vec());
        let spoiled = (6..whole.len()).map(|at| [&whole[..at], &[0xff], &whole[at + 1..]].concat());
        for bytes in cut.chain(spoiled) {
            let mut sender = of_value(&bytes, vec![source(Some("7"), "account.avsc", ACCOUNT)]);
            let (sent, received) = (sender.line(0), shared_without(SECRET, &mut sender, all_text()).line(0));
            assert_eq!(sent["findings"], without_note(&received), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn protobuf_keeps_no_replaced_value_and_no_finding_quotes_an_unknown_field() {
    let schema = r#"syntax = "proto3"; message User { string name = 1; map<string, string> notes = 2; }"#;
    let text = |number: u8, text: &[u8]| [&[number << 3 | 2, text.len() as u8], text].concat();
    let note = |value: &str| text(2, &[text(1, b"k"), text(2, value.as_bytes())].concat());
    let fields =
        [text(1, SECRET.as_bytes()), text(1, b"Ann"), note(SECRET), note("new"), text(9, SECRET.as_bytes())];
    let bytes = framed(7, &[&[0], &fields.concat()[..]].concat());
    let mut sender = of_value(&bytes, vec![source(Some("7"), "user.proto", schema)]);
    assert!(sender.text(0).contains(SECRET));
    let line = shared_without(SECRET, &mut sender, all_text()).line(0);
    assert_eq!(line["value"]["data"], json!({"name": "***", "notes": {"k": "***"}}));
    assert_eq!(codes(&line), ["unknown-field", "masked"]);
}

#[test]
fn keys_that_are_data_are_masked_and_stay_apart() {
    let mut sender = Tab::pasted(r#"{"seats":{"ann@example.com":1,"bob@example.com":2}}"#, Vec::new());
    let line = shared_without("example.com", &mut sender, all_text()).line(0);
    assert_eq!(line["value"]["data"], json!({"seats": {"**************1": 1, "**************2": 2}}));
}

#[test]
fn a_secret_beside_the_bytes_in_a_log_line_stays_behind() {
    let line = format!("WARN login password={SECRET} failed on [0, 0, 0, 0, 7, 2, 4, 6, 8, 10]");
    let mut sender = Tab::pasted(&line, Vec::new());
    assert_eq!(
        value_bytes(&mut shared_without(SECRET, &mut sender, Mask::default())),
        value_bytes(&mut sender)
    );
}

#[test]
fn every_kind_of_copy_is_masked() {
    let record = json!({"topic": "t", "partition": 0, "offset": 1, "key": "k",
        "value": json!({"token": SECRET}).to_string(), "headers": [{"key": "h", "value": SECRET}]});
    let mut tab = Tab::pasted(&record.to_string(), Vec::new());
    let copies = [
        Extract::Document(Document::Record(0)),
        Extract::Document(Document::Data(0, Side::Value)),
        Extract::Bytes(0, Side::Value, Notation::Raw),
        Extract::Field(0, 2),
        Extract::Headers { record: 0, as_lines: true },
    ];
    for what in copies {
        let plain = String::from_utf8(tab.ask(what.clone()).into_vec()).unwrap();
        let masked = String::from_utf8(tab.ask(ExtractMasked(what, Mask::default())).into_vec()).unwrap();
        assert!(plain.contains(SECRET), "{plain}");
        let data = |text: &str| text.split("\"findings\"").next().unwrap().to_owned();
        assert_eq!(data(&masked), data(&plain).replace(SECRET, "*************"));
    }
}

#[test]
fn a_finding_as_markdown_names_its_record_and_quotes_no_secret() {
    let headers: Value = [SECRET, "0ther-0ne"].map(|value| json!({"key": "token", "value": value})).into();
    let record = json!({"topic": "my_topic", "partition": 2, "offset": 17, "key": "k", "value": "v", "headers": headers});
    let mut tab = Tab::pasted(&record.to_string(), Vec::new());
    let finding = tab.ask(Inspect(0)).findings.remove(0);
    assert!(finding.message().contains(SECRET));
    let markdown = tab.ask(DescribeFinding { finding, record: Some(0), mask: Mask::default() });
    assert!(
        markdown.starts_with("**magicbyte warning** `duplicate-header-key`\n\nHeader `token`"),
        "{markdown}"
    );
    assert!(markdown.contains("- Record: topic `my_topic`, partition 2, offset 17\n"), "{markdown}");
    assert!(!markdown.contains(SECRET) && !markdown.contains("0ther"), "{markdown}");
}

#[test]
fn a_value_is_a_secret_if_its_key_says_so() {
    let value = json!({"key": SECRET, "algorithm": "HmacSHA256"}).to_string();
    let record = json!({"topic": "connect-configs", "partition": 0, "offset": 1, "key": "session-key", "value": value});
    let line =
        shared_without(SECRET, &mut Tab::pasted(&record.to_string(), Vec::new()), Mask::default()).line(0);
    assert_eq!(line["key"]["data"], "session-key");
}

#[test]
fn a_checksum_finding_survives_masking_and_the_batch_stays_behind() {
    let mut log = Log::of(&[entry(0, json!({"pin": SECRET}))], 1);
    log.bytes[17] ^= 1;
    let checksum = log.bytes[17..21].to_vec();
    let mut receiver =
        shared_without(SECRET, &mut Tab::pasted(&hex::encode(log.bytes), Vec::new()), Mask::default());
    assert_eq!(codes(&receiver.line(0)), ["crc-mismatch", "masked"]);
    let everything = receiver.everything(0);
    assert!(!holds(&everything, hex::encode(&checksum)) && !holds(&everything, checksum));
    assert!(receiver.session.explain_batch(0).unwrap().is_none());
}

#[test]
fn secrets_and_their_copies_are_found_in_encoded_and_compressed_fields() {
    let inner = br#"{"token":"0ther-0ne"}"#;
    let said = format!("it was {SECRET}").into_bytes();
    let value = json!({"pin": SECRET, "a": BASE64_STANDARD.encode(inner), "b": hex::encode(&said),
        "c": BASE64_STANDARD.encode(compress(1, &said)), "d": BASE64_STANDARD.encode("nothing to hide here")});
    let line =
        shared_without(SECRET, &mut Tab::pasted(&value.to_string(), Vec::new()), Mask::default()).line(0);
    let is_masked =
        |name: &str| line["value"]["data"][name].as_str().unwrap().bytes().all(|byte| byte == b'*');
    assert_eq!(["a", "b", "c", "d"].map(is_masked), [true, true, true, false]);
}

#[test]
fn the_receiver_is_told_what_is_masked_and_gets_no_command_for_the_real_topic() {
    let value = json!({"user": "al", "password": SECRET, "card": 4_111_111_111_111_111_u64}).to_string();
    let record = json!({"topic": "payments", "partition": 1, "offset": 5, "key": "k", "value": value});
    let mut receiver =
        shared_without(SECRET, &mut Tab::pasted(&record.to_string(), Vec::new()), Mask::default());
    let note = receiver.ask(Inspect(0)).findings.remove(0);
    assert_eq!(note.problem, "This record is masked: `value.card`, `value.password`.");
    let draft = receiver.ask(Edit(0));
    assert!(draft.topic.is_empty() && draft.caveats.contains(&note.problem), "{draft:?}");
}

#[test]
fn a_masked_input_counts_what_it_leaves_out_and_keeps_the_names_of_forms() {
    let mut log = Log::default();
    log.append(&[entry(0, "aborted")], Some(1));
    log.end_transaction(1, false);
    log.append(&[entry(1, "one"), entry(2, "two")], None);
    assert_eq!(
        Tab::pasted(&hex::encode(log.bytes), Vec::new()).pack(ShareScope::Input, 2, all_text()).left_out,
        2
    );

    let pasted = BASE64_STANDARD.encode(compress(1, format!(r#"{{"pin":"{SECRET}"}}"#).as_bytes()));
    let mut sender = Tab::pasted(&pasted, Vec::new());
    let received = shared_without(SECRET, &mut sender, Mask::default()).status.findings;
    assert!(received.iter().all(|finding| !finding.problem.contains('*')), "{received:?}");
}

#[test]
fn a_secret_of_one_record_is_masked_in_a_link_and_an_export_of_another() {
    let lines =
        [json!({"password": SECRET}), json!({"note": format!("pw is {SECRET}")})].map(|it| it.to_string());
    let mut sender = Tab::pasted(&lines.join("\n"), Vec::new());
    sender.search("note", false);
    let link = inflated(&sender.pack(ShareScope::Record, 1, Mask::default()).code);
    let plan = ExportPlan { only_matches: true, mask: Some(Mask::default()), ..ExportPlan::default() };
    for text in [link, String::from_utf8(sender.ask(Export(Some(plan))).bytes).unwrap()] {
        assert!(text.contains("pw is *************") && !text.contains(SECRET), "{text}");
    }
}

#[test]
fn files_that_were_skipped_stay_behind() {
    let files = vec![
        ("orders-0/00000000000000000000.log".into(), Log::of(&[entry(0, "one"), entry(1, "two")], 1).bytes),
        ("orders-0/jaas.conf.deleted".into(), format!("password=\"{SECRET}\"").into()),
    ];
    let receiver =
        shared_without(SECRET, &mut Tab::open(Scene::default(), files, Vec::new()), Mask::default());
    assert_eq!(receiver.status.records, 2);
}
