//! An open transaction against what its coordinator wrote.

use serde_json::json;

use super::{Named, run};
use crate::support::log_writer::{Entry, Log, entry};

const EMPTY: char = '\0';
const ONGOING: char = '\x01';
const PREPARE_COMMIT: char = '\x02';
const COMPLETE_COMMIT: char = '\x04';

/// A `TransactionLogValue` of version 0, for one partition of `pay` or for none.
fn state(time: i64, id: &str, producer: u8, status: char, partition: Option<u8>) -> Entry {
    let int = |value: u8| format!("\0\0\0{}", char::from(value));
    let partitions =
        partition.map_or(int(0), |number| format!("{}\0\x03pay{}{}", int(1), int(1), int(number)));
    let value =
        format!("\0\0\0\0\0\0{}\0\0{}{status}{partitions}{}", int(producer), int(100), "\0".repeat(16));
    Entry { key: Some(format!("\0\0\0{}{id}", char::from(id.len() as u8))), ..entry(time, value) }
}

/// Producer 7 opens a transaction in `pay-0` at time 100, and the log goes on until 200.
fn verdict(states: &[Entry]) -> &'static str {
    let mut log = Log::default();
    log.append(&[entry(100, "open")], Some(7));
    log.append(&[entry(200, "plain")], None);
    let files: Named = vec![
        ("pay-0/00000000000000000000.log".into(), log.bytes),
        ("__transaction_state-0/00000000000000000000.log".into(), Log::of(states, 1).bytes),
    ];
    run(&files, json!({"topic": "pay"}), 1).1.findings[0].code.name()
}

#[test]
fn a_transaction_hangs_if_its_coordinator_has_none_for_that_partition() {
    let ended = [state(110, "app", 7, PREPARE_COMMIT, Some(0)), state(300, "app", 7, COMPLETE_COMMIT, None)];
    assert_eq!(verdict(&ended), "hanging-transaction");
    assert_eq!(verdict(&[state(150, "app", 7, EMPTY, None)]), "hanging-transaction");
    assert_eq!(verdict(&[state(150, "app", 7, ONGOING, Some(1))]), "hanging-transaction");
    assert_eq!(verdict(&[state(150, "app", 7, ONGOING, Some(0))]), "open-transaction");
    assert_eq!(verdict(&[state(150, "app", 7, PREPARE_COMMIT, Some(0))]), "open-transaction");
}

#[test]
fn folders_copied_at_different_times_prove_nothing() {
    assert_eq!(verdict(&[state(50, "app", 7, COMPLETE_COMMIT, None)]), "open-transaction");
    let later = [state(250, "app", 7, PREPARE_COMMIT, Some(0)), state(260, "app", 7, COMPLETE_COMMIT, None)];
    assert_eq!(verdict(&later), "open-transaction");
}

#[test]
fn an_unknown_producer_hangs_only_if_no_coordinator_can_be_missing() {
    // Java's hash of `2` is 50, of `d` 100, and of `3` 51.
    assert_eq!(
        verdict(&[state(150, "2", 1, EMPTY, None), state(150, "d", 2, EMPTY, None)]),
        "open-transaction"
    );
    assert_eq!(
        verdict(&[state(150, "2", 1, EMPTY, None), state(150, "3", 2, EMPTY, None)]),
        "hanging-transaction"
    );
}
