//! MirrorMaker 2's records, after its `Heartbeat`, `Checkpoint` and `OffsetSync` classes.

use super::layout::LayoutType::{Int64, Millis, Text};
use super::layout::{LayoutField, PARTITION, RecordType, TOPIC, Versions, field};

const ONE_VERSION: Option<Versions> = Some(Versions { latest: 0, flexible_from: i16::MAX });
const UPSTREAM: LayoutField = field("upstream_offset", Int64);
const DOWNSTREAM: LayoutField = field("downstream_offset", Int64);

pub(super) const RECORD_TYPES: &[RecordType] = &[
    RecordType {
        name: "Heartbeat",
        id: None,
        key: &[field("source_cluster_alias", Text), field("target_cluster_alias", Text)],
        versions: ONE_VERSION,
        layouts: &[&[field("timestamp", Millis)]],
    },
    RecordType {
        name: "Checkpoint",
        id: None,
        key: &[field("group", Text), TOPIC, PARTITION],
        versions: ONE_VERSION,
        layouts: &[&[UPSTREAM, DOWNSTREAM, field("metadata", Text)]],
    },
    RecordType {
        name: "OffsetSync",
        id: None,
        key: &[TOPIC, PARTITION],
        versions: None,
        layouts: &[&[UPSTREAM, DOWNSTREAM]],
    },
];

/// The record type that a topic of this name holds. The separator in these names can be configured.
pub(super) fn kind_on(topic: &str) -> Option<&'static RecordType> {
    let [heartbeat, checkpoint, offset_sync] = RECORD_TYPES else { return None };
    let Some(stem) = topic.strip_suffix("internal") else {
        return topic.ends_with("heartbeats").then_some(heartbeat);
    };
    if stem.contains("mm2-offset-syncs") {
        Some(offset_sync)
    } else {
        stem.contains("checkpoints").then_some(checkpoint)
    }
}
