//! The record of `__transaction_state`, after Kafka's `TransactionLogKey.json` and `TransactionLogValue.json`.

use super::layout::LayoutType::{Array, Int16, Int32, Int64, Millis, Owner, State, Struct};
use super::layout::{INT32S, LayoutField, LayoutType, RecordType, TOPIC, Versions, field};

pub(super) const RECORD_TYPES: &[RecordType] = &[RecordType {
    name: "TransactionLog",
    id: Some(0),
    key: &[field("transactional_id", Owner)],
    versions: Some(Versions { latest: 1, flexible_from: 1 }),
    layouts: &[VALUE],
}];

const STATUS: LayoutType = State(&[
    (0, "Empty"),
    (1, "Ongoing"),
    (2, "PrepareCommit"),
    (3, "PrepareAbort"),
    (4, "CompleteCommit"),
    (5, "CompleteAbort"),
    (6, "Dead"),
    (7, "PrepareEpochFence"),
]);

const VALUE: &[LayoutField] = &[
    field("producer_id", Int64),
    field("producer_epoch", Int16),
    field("transaction_timeout_ms", Int32),
    field("transaction_status", STATUS),
    field("transaction_partitions", Array(&Struct(&[TOPIC, field("partition_ids", INT32S)]))).nullable(),
    field("transaction_last_update_timestamp_ms", Millis),
    field("transaction_start_timestamp_ms", Millis),
    field("previous_producer_id", Int64).tagged(0),
    field("next_producer_id", Int64).tagged(1),
    field("client_transaction_version", Int16).tagged(2),
    field("next_producer_epoch", Int16).tagged(3),
];
