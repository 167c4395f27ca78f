//! How often the first choice of format is right, on payloads from other libraries' encoders.

use std::io::Read;

use magicbyte::kafka::record::Record;

use crate::certainty::unrelated_schemas;
use crate::support::{codes, decoder, line};

/// One payload of `tests/fixtures/detection`.
pub struct Sample {
    pub kind: String,
    /// A format, or a framing whose schema is not at hand.
    pub expected: String,
    pub bytes: Vec<u8>,
    /// The JSON that the writing library reads back; empty for most.
    pub read_back: String,
}

/// The committed set, or the one in the file that `DETECTION_SET` names.
pub fn samples() -> Vec<Sample> {
    let path = std::env::var("DETECTION_SET").unwrap_or("tests/fixtures/detection/payloads.tsv.gz".into());
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut text).unwrap();
    let sample = |line: &str| {
        let [kind, expected, bytes, read_back] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        Sample {
            kind: kind.into(),
            expected: expected.into(),
            bytes: hex::decode(bytes).unwrap(),
            read_back: read_back.into(),
        }
    };
    text.lines().map(sample).collect()
}

/// Run it with `--nocapture` to see the figure and each confusion.
#[test]
fn the_first_choice_is_right_for_99_in_100() {
    let (samples, mut decoder, mut wrong) = (samples(), decoder(&[]), 0);
    for Sample { kind, expected, bytes, .. } in &samples {
        let line = line(&mut decoder, &Record::from_value(&bytes[..]));
        let choice = line["value"].get("framing").unwrap_or(&line["value"]["format"]);
        if choice != expected {
            wrong += 1;
            println!("{kind} taken for {choice}: {}", bytes.escape_ascii());
        }
    }
    println!("{} of {} right", samples.len() - wrong, samples.len());
    assert!(samples.len() >= 2000 && wrong * 100 <= samples.len());
}

/// Each kind's payloads form topics of 30, with a registry's listing loaded whose ids many of them start like.
#[test]
fn on_whole_topics_no_wrong_choice_is_silent() {
    let (samples, mut decoder) = (samples(), decoder(&[unrelated_schemas(1)]));
    let (mut reported, mut silent) = (0, 0);
    for topic in samples
        .chunk_by(|one, next| one.kind == next.kind)
        .flat_map(|kind| kind.chunks(kind.len().div_ceil((kind.len() / 30).max(1))))
    {
        let record = |sample: &'_ Sample| Record {
            topic: Some("events".into()),
            ..Record::from_value(sample.bytes.clone())
        };
        let records: Vec<_> = topic.iter().map(record).collect();
        decoder.survey(&records);
        for (record, Sample { kind, expected, bytes, .. }) in records.iter().zip(topic) {
            let line = line(&mut decoder, record);
            let choice = line["value"].get("framing").unwrap_or(&line["value"]["format"]);
            if choice != expected {
                *if codes(&line).is_empty() { &mut silent } else { &mut reported } += 1;
                println!("{kind} taken for {choice}, with {:?}: {}", codes(&line), bytes.escape_ascii());
            }
        }
    }
    println!(
        "{} of {} right, {reported} wrong with a finding, {silent} silently",
        samples.len() - reported - silent,
        samples.len()
    );
    assert!(silent == 0 && reported * 200 <= samples.len());
}
