//! What a topic's keys or values usually are. It settles ambiguous payloads, and saves detecting each one.

use super::attempt::{Job, Outcome, Read};
use super::{Preference, Setup};
use crate::decode::Sink;
use crate::formats::Evidence;
use crate::kafka::record::Record;
use crate::protocol::Side;
use crate::schema::protobuf::MessageId;

/// Fewer records than this show no habit.
const MIN_RECORDS: usize = 4;

/// Detecting the records of a survey must stay quick, however large they are.
const MAX_SURVEYED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Habit {
    pub is_framed: bool,
    pub format: usize,
    /// For unframed records, a position in the library.
    pub schema: Option<usize>,
    pub message: Option<MessageId>,
    /// The least evidence that the format had. A record with less is detected in full.
    pub evidence: Evidence,
    /// One bit for each way that its records opened.
    openings: [u64; 4],
}

/// The word and the bit for a payload's first byte. All letters and digits count as one.
#[inline]
fn opening(bytes: &[u8]) -> (usize, u64) {
    let first = bytes.first().map_or(0xff, |&byte| if byte.is_ascii_alphanumeric() { b'a' } else { byte });
    (usize::from(first >> 6), 1 << (first & 63))
}

impl Habit {
    fn shown_by(setup: &Setup, read: &Read) -> Option<Self> {
        let blank = Self {
            is_framed: false,
            format: read.format,
            schema: None,
            message: None,
            evidence: Evidence::Certain,
            openings: [0; 4],
        };
        if read.frame.is_some() {
            return Some(Self { is_framed: true, format: 0, ..blank });
        }
        let schema = read.schema.map_or(Some(None), |schema| setup.library.position_of(schema).map(Some))?;
        (read.outcome == Outcome::Complete && read.format != setup.bytes).then_some(Self {
            schema,
            message: read.message,
            ..blank
        })
    }

    /// Whether bytes open as the topic's others do, which spares weighing the evidence for them.
    #[inline]
    pub fn knows_opening(&self, bytes: &[u8]) -> bool {
        let (word, bit) = opening(bytes);
        !bytes.is_empty() && self.openings[word] & bit != 0
    }

    /// The reading that three in four of these records have.
    pub fn of(setup: &Setup, preference: &Preference, records: &[&Record], side: Side) -> Option<Self> {
        let preference = &Preference { habit: None, ..preference.clone() };
        let (mut shown, mut sink, mut surveyed) = (Vec::new(), Sink::default(), 0);
        for record in records {
            let Some(bytes) = record.part(side).bytes().filter(|bytes| !bytes.is_empty()) else { continue };
            surveyed += bytes.len();
            if surveyed > MAX_SURVEYED_BYTES && shown.len() >= MIN_RECORDS {
                break;
            }
            sink.clear();
            let read = Job::new(setup, record, side, preference, bytes).search(bytes, &mut sink);
            shown.push((Self::shown_by(setup, &read), read.evidence, opening(bytes)));
        }
        let agreeing = |habit: Self| shown.iter().filter(move |(other, ..)| *other == Some(habit));
        let usual =
            shown.iter().filter_map(|&(habit, ..)| habit).max_by_key(|&habit| agreeing(habit).count())?;
        let evidence = agreeing(usual).map(|&(_, evidence, _)| evidence).min()?;
        let mut openings = [0; 4];
        agreeing(usual).for_each(|&(.., (word, bit))| openings[word] |= bit);
        (shown.len() >= MIN_RECORDS && 4 * agreeing(usual).count() >= 3 * shown.len()).then_some(Self {
            evidence,
            openings,
            ..usual
        })
    }
}
