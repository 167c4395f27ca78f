//! Control records, after Kafka's `ControlRecordType`, `EndTxnMarker.json` and the messages of KRaft's quorum.

use super::layout::LayoutType::{Array, Int16, Int32, Millis, Struct, Text, UInt16, Uuid};
use super::layout::{LayoutField, RecordType, Versions, field};
use super::{begin, read_value, unreadable};
use crate::decode::{Reader, Result, Sink};
use crate::formats::format::{Evidence, Fit, Format, Payload};
use crate::kafka::log::Control;
use crate::protocol::{Role, Side};

/// The key and the value of a transaction's marker, or of another record in a control batch.
pub struct ControlRecord;

impl ControlRecord {
    /// Its name as a format.
    pub const NAME: &str = "control-record";
}

impl Format for ControlRecord {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn title(&self) -> &str {
        "Control record"
    }

    fn fit(&self, payload: &Payload) -> Fit {
        match payload.record.is_control() {
            true => Fit::new(Evidence::Declared, "its batch is a control batch"),
            false => Fit::refused("is not in a control batch"),
        }
    }

    fn decode(&self, &Payload { bytes, side, record, .. }: &Payload, sink: &mut Sink) -> Result<usize> {
        let key = record.key.bytes().filter(|_| side == Side::Value);
        if side == Side::Key || key.is_none() && bytes.len() == 4 {
            return read_key(bytes, sink);
        }
        match key.map_or(Control::Commit, Control::of_key) {
            Control::Abort | Control::Commit => read_value(&MARKER, bytes, sink),
            Control::Other(id) => match QUORUM.iter().find(|kind| kind.id == Some(id)) {
                Some(kind) => read_value(kind, bytes, sink),
                None => Ok(unreadable(bytes, sink)),
            },
        }
    }
}

fn read_key(bytes: &[u8], sink: &mut Sink) -> Result<usize> {
    let mut reader = Reader::new(bytes);
    let (version, id) = (reader.i16()?, reader.i16()?);
    begin(&kind("ControlRecordType", None, NEVER_FLEXIBLE, &[]), sink)?;
    sink.beside_int("version", version.into());
    sink.detail("version", Role::Framing, 0..2, || version.to_string());
    sink.key("type");
    sink.symbol(Control::of_key(bytes).name(), 2..4);
    sink.describe("int16", || id.to_string());
    sink.end();
    Ok(4)
}

const NEVER_FLEXIBLE: Versions = Versions { latest: 0, flexible_from: i16::MAX };
const FLEXIBLE: Versions = Versions { latest: 0, flexible_from: 0 };

const fn kind(
    name: &'static str,
    id: Option<i16>,
    versions: Versions,
    layouts: &'static [&'static [LayoutField]],
) -> RecordType {
    RecordType { name, id, key: &[], versions: Some(versions), layouts }
}

const MARKER: RecordType =
    kind("EndTxnMarker", None, NEVER_FLEXIBLE, &[&[field("coordinator_epoch", Int32)]]);

const QUORUM: &[RecordType] = &[
    kind("LeaderChangeMessage", Some(2), Versions { latest: 1, ..FLEXIBLE }, &[LEADER_CHANGE]),
    kind("SnapshotHeaderRecord", Some(3), FLEXIBLE, &[&[field("last_contained_log_timestamp", Millis)]]),
    kind("SnapshotFooterRecord", Some(4), FLEXIBLE, &[&[]]),
    kind("KRaftVersionRecord", Some(5), FLEXIBLE, &[&[field("kraft_version", Int16)]]),
    kind("VotersRecord", Some(6), FLEXIBLE, &[&[field("voters", Array(&Struct(VOTER_DETAILS)))]]),
];

const LEADER_CHANGE: &[LayoutField] = &[
    field("leader_id", Int32),
    field("voters", Array(&Struct(VOTER))),
    field("granting_voters", Array(&Struct(VOTER))),
];

const VOTER: &[LayoutField] = &[field("voter_id", Int32), field("voter_directory_id", Uuid).since(1)];

const VOTER_DETAILS: &[LayoutField] = &[
    field("voter_id", Int32),
    field("voter_directory_id", Uuid),
    field("endpoints", Array(&Struct(&[field("name", Text), field("host", Text), field("port", UInt16)]))),
    field(
        "kraft_version_feature",
        Struct(&[field("min_supported_version", Int16), field("max_supported_version", Int16)]),
    ),
];
