//! How often the first choice of format is right, on payloads from other libraries' encoders.

use std::io::Read;

use magicbyte::kafka::record::Record;

use crate::support::{decoder, line};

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
