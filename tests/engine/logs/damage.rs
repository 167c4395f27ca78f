//! Damaged segments: what is reported, and that no intact batch is lost.

use magicbyte::protocol::Finding;
use serde_json::json;

use super::{codes, offsets, parsed, run, segment_file};
use crate::support::log_writer::{Log, entry};

const PER_BATCH: usize = 3;

fn log(batches: usize, codec: u16) -> Log {
    let entries: Vec<_> =
        (0..batches * PER_BATCH).map(|n| entry(n as i64, format!("parcel {n} is on its way"))).collect();
    let mut log = Log { codec, ..Log::default() };
    entries.chunks(PER_BATCH).for_each(|batch| log.append(batch, None));
    log
}

fn read(bytes: Vec<u8>) -> (String, Vec<Finding>) {
    let (lines, report) = run(&segment_file(bytes), json!({"value": "string", "order": "input"}), 1);
    (lines, report.findings)
}

#[test]
fn whatever_is_done_to_one_stretch_every_other_batch_is_read() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..600 {
        let Log { mut bytes, starts, .. } = log(6, round % 5);
        let start = random.usize(..bytes.len());
        let end = bytes.len().min(start + random.usize(1..150));
        let ends: Vec<_> = starts[1..].iter().copied().chain([bytes.len()]).collect();
        let filler: Vec<u8> = match random.u8(..4) {
            0 => Vec::new(),
            1 => vec![0; end - start],
            2 => (start..end).map(|_| random.u8(..)).collect(),
            _ => (0..random.usize(..9000)).map(|_| random.u8(..3)).collect(),
        };
        bytes.splice(start..end, filler);
        let lines = parsed(&read(bytes).0);
        for batch in (0..6).filter(|&batch| ends[batch] <= start || starts[batch] >= end) {
            for n in batch * PER_BATCH..(batch + 1) * PER_BATCH {
                let found = lines.iter().find(|line| line["offset"] == n && line["findings"] == json!([]));
                assert_eq!(
                    found.map(|line| &line["value"]["data"]),
                    Some(&json!(format!("parcel {n} is on its way"))),
                    "round {round}"
                );
            }
        }
    }
}

#[test]
fn a_flipped_bit_under_the_checksum_is_reported_at_its_batch_and_on_its_records() {
    let Log { bytes, starts, .. } = log(3, 0);
    for at in starts[1] + 17..starts[2] {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x04;
        let (lines, findings) = read(flipped);
        assert_eq!(findings[0].code.name(), "crc-mismatch", "byte {at}");
        assert!(findings[0].problem.contains(&format!("byte {}", starts[1])));
        let unmarked =
            parsed(&lines).into_iter().filter(|line| !line["findings"].to_string().contains("crc-mismatch"));
        assert_eq!(unmarked.map(|line| line["offset"].clone()).collect::<Vec<_>>(), [0, 1, 2, 6, 7, 8]);
    }
}

#[test]
fn a_wrong_length_alone_loses_no_record() {
    let Log { bytes, starts, .. } = log(4, 1);
    let to_a_later_batch = (starts[3] - starts[1] - 12) as i32;
    for length in [-1, 0, 60, to_a_later_batch, 5000, i32::MAX] {
        let mut changed = bytes.clone();
        changed[starts[1] + 8..][..4].copy_from_slice(&length.to_be_bytes());
        let (lines, findings) = read(changed);
        assert_eq!((offsets(&lines), codes(&findings)), (Vec::from_iter(0..12), vec!["input-damaged"]));
    }
}

#[test]
fn every_cut_keeps_the_whole_batches_before_it() {
    let Log { bytes, starts, .. } = log(3, 0);
    for length in starts[1] + 9..starts[2] {
        let (lines, findings) = read(bytes[..length].to_vec());
        let expected = if bytes[starts[1]..length].iter().all(|&byte| byte == 0) {
            "preallocated-tail"
        } else {
            "input-truncated"
        };
        assert_eq!((offsets(&lines), codes(&findings)), (vec![0, 1, 2], vec![expected]), "{length}");
    }
    let (lines, _) = read(bytes[..starts[1] - 3].to_vec());
    assert_eq!(offsets(&lines), [0, 1]);
    assert!(lines.lines().all(|line| line.contains("input-truncated")));
}

#[test]
fn zeros_are_padding_only_at_the_end() {
    let (bytes, zeros) = (log(1, 0).bytes, vec![0; 3 << 20]);
    assert_eq!(codes(&read([&bytes[..], &zeros].concat()).1), ["preallocated-tail"]);
    assert_eq!(codes(&read(zeros.clone()).1), ["preallocated-tail"]);
    let (lines, findings) = read([&zeros[..], &bytes].concat());
    assert_eq!((offsets(&lines), codes(&findings)), (vec![0, 1, 2], vec!["input-damaged"]));
    assert_eq!(read(Vec::new()), (String::new(), vec![]));
}

#[test]
fn a_batch_larger_than_the_window_reads() {
    let entries = [entry(0, "small"), entry(1, "x".repeat(1_500_000)), entry(2, "small")];
    let (lines, findings) = read(Log::of(&entries, 1).bytes);
    assert_eq!((offsets(&lines), findings), (vec![0, 1, 2], vec![]));
}

#[test]
fn much_damage_is_listed_briefly_and_counted() {
    let Log { mut bytes, starts, .. } = log(300, 0);
    starts[..299].iter().for_each(|start| bytes[start + 70] ^= 1);
    let (lines, findings) = read(bytes);
    assert_eq!((offsets(&lines).len(), findings.len()), (900, 20));
    assert!(findings[19].advice.contains("299"));
}
