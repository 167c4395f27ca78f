//! Order and transactions over many files, against a plain model.

use magicbyte::protocol::records::{ExportPlan, Find, Order, Phase, TransactionStatus};
use magicbyte::protocol::session::Configure;
use magicbyte::protocol::{Isolation, Options};
use serde_json::json;

use super::{Named, Page, codes, offsets, parsed, run, segment_file};
use crate::support::log_writer::{Log, START, entry};

/// A committed record's time, topic, partition and offset, which is also its place on the timeline.
type Expected = (i64, &'static str, i64, i64);

fn random_partition(
    random: &mut fastrand::Rng,
    topic: &'static str,
    partition: i64,
    batches: usize,
) -> (Named, Vec<Expected>) {
    let (mut log, mut files, mut base) = (Log { codec: random.u16(..4), ..Log::default() }, Named::new(), 0);
    let (mut committed, mut pending) = (Vec::new(), [const { Vec::new() }; 3]);
    for batch in 1..=batches {
        let producer = random.usize(..6);
        if producer < 3 && random.bool() {
            let commits = random.bool();
            log.end_transaction(producer as i64, commits);
            committed.extend(pending[producer].drain(..).filter(|_| commits));
        } else {
            let entries: Vec<_> =
                (0..random.usize(1..40)).map(|_| entry(random.i64(0..500), "parcel on its way")).collect();
            let expected = entries
                .iter()
                .zip(log.next_offset..)
                .map(|(entry, offset)| (START + entry.time, topic, partition, offset));
            pending.get_mut(producer).unwrap_or(&mut committed).extend(expected);
            log.append(&entries, (producer < 3).then_some(producer as i64));
        }
        if batch == batches || random.usize(..batches) < 3 {
            files.push((format!("{topic}-{partition}/{base:020}.log"), std::mem::take(&mut log.bytes)));
            base = log.next_offset;
        }
    }
    let last_stable_offset = pending.iter().flatten().map(|record| record.3).min().unwrap_or(i64::MAX);
    committed.retain(|record| record.3 < last_stable_offset);
    (files, committed)
}

#[test]
fn every_face_gives_the_models_timeline_whatever_order_the_files_come_in() {
    let mut random = fastrand::Rng::with_seed(11);
    for batches in [3, 8, 20, 20, 60, 700] {
        let places = [("stock-moves", 2), ("orders", 10), ("orders", 9), ("stock-moves", 0)];
        let (files, expected): (Vec<_>, Vec<_>) = places
            .into_iter()
            .map(|(topic, partition)| random_partition(&mut random, topic, partition, batches))
            .unzip();
        let (mut files, mut expected) = (files.concat(), expected.concat());
        random.shuffle(&mut files);
        expected.sort();

        let (lines, _) = run(&files, json!({}), 3);
        let got = parsed(&lines);
        let got = got.iter().map(|line| {
            let number = |name: &str| line[name].as_i64().unwrap();
            (number("timestamp"), line["topic"].as_str().unwrap(), number("partition"), number("offset"))
        });
        assert!(got.eq(expected.iter().copied()), "{batches} batches");
        assert!(Page::open(&files).export(ExportPlan::default()) == lines);
    }
}

#[test]
fn the_other_orders_are_by_offset_and_by_size() {
    let mut page =
        Page::open(&segment_file(Log::of(&[entry(9, "bb"), entry(1, "a"), entry(5, "ccc")], 2).bytes));
    for (order, expected) in [(Order::Time, [1, 2, 0]), (Order::Offset, [0, 1, 2]), (Order::Size, [2, 0, 1])]
    {
        assert_eq!(page.find(Find { order: Some(order), ..Find::default() }), expected);
    }
}

#[test]
fn first_rows_are_provisional_until_a_late_marker_is_read() {
    let mut log = Log::default();
    log.append(&[entry(0, "aborted much later")], Some(7));
    (0..300).for_each(|_| log.append(&[entry(1, "x".repeat(1000))], None));
    log.end_transaction(7, false);
    let mut page = Page::begin(&segment_file(log.bytes));
    assert_eq!((page.status.phase, page.rows(false).rows[0].offset), (Phase::Indexing, Some(0)));
    page.finish();
    assert_eq!((page.status.rows, page.status.aborted, page.rows(false).rows[0].offset), (300, 1, Some(1)));
}

#[test]
fn a_marker_settles_only_its_own_partition() {
    let (mut open, mut other) = (Log::default(), Log::default());
    open.append(&[entry(0, "first"), entry(1, "second")], Some(7));
    open.append(&[entry(2, "plain")], None);
    other.end_transaction(7, false);
    for paths in
        [["a-0/00000000000000000000.log", "a-1/00000000000000000000.log"], ["first.log", "second.log"]]
    {
        let files =
            paths.map(str::to_owned).into_iter().zip([open.bytes.clone(), other.bytes.clone()]).collect();
        let mut page = Page::open(&files);
        page.ask(Configure(Options { isolation: Isolation::ReadUncommitted, ..Options::default() }));
        let statuses: Vec<_> = page.rows(false).rows.into_iter().map(|row| row.transaction_status).collect();
        assert_eq!(
            statuses,
            [TransactionStatus::LastStable, TransactionStatus::Undecided, TransactionStatus::HeldBack]
        );
        let (lines, report) =
            run(&files, json!({"finding": "open-transaction", "isolation": "read_uncommitted"}), 1);
        assert_eq!(
            (offsets(&lines), codes(&report.findings), report.has_errors),
            (vec![0, 1], vec!["open-transaction", "held-back"], false)
        );
    }
}

#[test]
fn a_marker_beyond_a_missing_segment_settles_nothing_before_it() {
    let mut log = Log::default();
    log.append(&[entry(0, "committed in the missing segment")], Some(7));
    let first = std::mem::take(&mut log.bytes);
    log.end_transaction(7, true);
    log.bytes.clear();
    log.append(&[entry(1, "aborted")], Some(7));
    log.end_transaction(7, false);
    let paths = ["a-0/00000000000000000000.log", "a-0/00000000000000000002.log"];
    let files: Named = paths.map(str::to_owned).into_iter().zip([first, log.bytes]).collect();
    let (lines, report) =
        run(&files, json!({"finding": "open-transaction", "isolation": "read_uncommitted"}), 1);
    assert_eq!(offsets(&lines), [0]);
    assert!(codes(&report.findings).contains(&"open-transaction"));
}

#[test]
fn a_marker_beyond_lost_records_settles_nothing_before_them() {
    let mut log = Log::default();
    log.append(&[entry(0, "committed")], Some(7));
    log.end_transaction(7, true);
    log.append(&[entry(1, "aborted")], Some(7));
    log.end_transaction(7, false);
    let read = |bytes| run(&vec![("a-0/00000000000000000000.log".to_owned(), bytes)], json!({}), 1);

    let mut overwritten = log.bytes.clone();
    overwritten[log.starts[1]..log.starts[2]].fill(0xee);
    let (lines, report) = read(overwritten);
    assert_eq!(lines, "");
    assert!(codes(&report.findings).contains(&"open-transaction"));

    // Bytes that take the place of no record hide no marker.
    log.bytes.splice(log.starts[3]..log.starts[3], [0xee; 100]);
    let (lines, report) = read(log.bytes);
    assert_eq!(offsets(&lines), [0]);
    assert!(!codes(&report.findings).contains(&"open-transaction"));
}
