//! Control records, which the broker writes among the data and consumers never get.

use crate::protocol::{Code, Finding, Severity};

/// What a control record is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Abort,
    Commit,
    /// One of KRaft's, by its type.
    Other(i16),
}

impl Control {
    /// Reads the type from a control record's key: a version, then the type.
    pub fn of_key(key: &[u8]) -> Self {
        match *key {
            [_, _, 0, 0, ..] => Self::Abort,
            [_, _, 0, 1, ..] => Self::Commit,
            [_, _, high, low, ..] => Self::Other(i16::from_be_bytes([high, low])),
            _ => Self::Other(-1),
        }
    }

    /// Kafka's name for the type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Abort => "ABORT",
            Self::Commit => "COMMIT",
            Self::Other(2) => "LEADER_CHANGE",
            Self::Other(3) => "SNAPSHOT_HEADER",
            Self::Other(4) => "SNAPSHOT_FOOTER",
            Self::Other(5) => "KRAFT_VERSION",
            Self::Other(6) => "KRAFT_VOTERS",
            Self::Other(_) => "UNKNOWN",
        }
    }

    /// Says what the record means.
    pub fn finding(self, producer: Option<i64>) -> Finding {
        let name = self.name();
        let problem = match (self, producer) {
            (Self::Abort | Self::Commit, Some(producer)) => {
                format!("This {name} marker ends a transaction of producer {producer}.")
            }
            _ => format!("This is a control record of type {name}."),
        };
        Finding::new(
            Code::ControlRecord,
            Severity::Info,
            problem,
            "It takes up an offset, and no consumer gets it.",
        )
    }
}
