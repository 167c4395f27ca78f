//! The first reading that a search tries, worked out once for the openings that a topic's records have.
//!
//! It only saves time: whatever does not read completely and without remark is left to the search.

use super::attempt::{Attempt, Job, Outcome, Read, begin_data, close_object};
use super::framing::{Frame, Framing};
use super::message_prefix::Style;
use super::search::{Way, opens_as_json};
use super::{Preference, Setup};
use crate::decode::{Sink, json_text};
use crate::formats::{Evidence, Payload};
use crate::kafka::record::Record;
use crate::protocol::Side;
use crate::schema::SchemaId;
use crate::schema::protobuf::MessageId;

/// A topic with several kinds of event has a schema for each.
const MAX_ROUTINES: usize = 6;

/// The evidence for a frame is the same in all payloads of this size or more.
const SETTLED_FRAME_BYTES: usize = 10;

/// One reading, with everything looked up.
#[derive(Clone, Debug)]
pub(super) struct Routine {
    /// `None` if it is for the unframed payloads that open as the topic's habit knows.
    opening: Option<Opening>,
    format: usize,
    /// A position in the library.
    schema: Option<usize>,
    message: Option<MessageId>,
    is_confluent: bool,
    /// The part's JSON up to its size.
    head: Vec<u8>,
}

/// All that a search looks at to choose the reading of framed bytes.
#[derive(Clone, Debug)]
struct Opening {
    /// The frame, and any prefix that names a Protobuf message.
    bytes: Vec<u8>,
    frame_length: usize,
    is_json: bool,
    evidence: Evidence,
}

impl Opening {
    #[inline(always)]
    fn starts(&self, bytes: &[u8]) -> bool {
        bytes.len() >= self.bytes.len().max(SETTLED_FRAME_BYTES)
            && self.bytes.iter().zip(bytes).all(|(expected, found)| expected == found)
            && opens_as_json(&bytes[self.frame_length..]) == self.is_json
    }
}

impl Routine {
    /// Those that these records need.
    pub fn all_of(setup: &Setup, preference: &Preference, records: &[&Record], side: Side) -> Vec<Self> {
        let mut routines = Vec::new();
        for record in records {
            let bytes = record.part(side).bytes().unwrap_or_default();
            let job = Job::new(setup, record, side, preference, bytes);
            if routines.len() < MAX_ROUTINES && job.routine_for(&routines, bytes).is_none() {
                routines.extend(job.new_routine(bytes));
            }
        }
        routines
    }
}

impl<'a> Job<'a> {
    fn new_routine(&self, bytes: &[u8]) -> Option<Routine> {
        let habit =
            self.preference.habit.filter(|_| self.preference.schema.is_none() && self.is_on_its_own())?;
        if !habit.is_framed {
            let attempt = Attempt::plain(habit.format, Outcome::Complete);
            return (habit.schema.is_none() && habit.knows_opening(bytes))
                .then(|| self.routine(&attempt, None));
        }
        // The id 0 may also be the top of a longer one.
        let frame = Frame::in_prefix(bytes)
            .filter(|frame| !frame.is_compressed && frame.id != SchemaId::Number(0))?;
        let (body, mut attempt) =
            (&bytes[frame.length..], Attempt::plain(self.setup.json, Outcome::Complete));
        if let Way::Schema(_, schema) = self.usual_framed_way(&frame, bytes)? {
            (attempt.format, attempt.schema) = (self.setup.format_for(schema.summary.kind), Some(schema));
            if let Some(file) = schema.protobuf() {
                let prefix = Style::of(Some(&frame)).first()?.read(body, Some(file));
                attempt.prefix = Some(prefix.filter(|prefix| prefix.message.is_some())?);
            }
        }
        let opening = Opening {
            bytes: bytes[..frame.length + attempt.prefix.map_or(0, |prefix| prefix.length)].to_vec(),
            frame_length: frame.length,
            is_json: opens_as_json(body),
            evidence: frame.evidence,
        };
        opening
            .starts(bytes)
            .then(|| self.routine(&Attempt { frame: Some(&frame), ..attempt }, Some(opening)))
    }

    fn routine(&self, attempt: &Attempt, opening: Option<Opening>) -> Routine {
        let mut head = Vec::new();
        self.write_head(attempt, &mut head);
        Routine {
            opening,
            format: attempt.format,
            schema: attempt.schema.and_then(|schema| self.setup.library.position_of(schema)),
            message: attempt.message(),
            is_confluent: attempt.frame.is_some_and(|frame| frame.framing == Framing::Confluent),
            head,
        }
    }

    /// Whether nothing else in the record says how to read the bytes.
    #[inline(always)]
    fn is_on_its_own(&self) -> bool {
        self.record.value_schema.is_none()
            && (self.record.headers().is_empty() || Frame::in_headers(self.record, self.side).is_none())
    }

    #[inline(always)]
    fn routine_for<'r>(&self, routines: &'r [Routine], bytes: &[u8]) -> Option<&'r Routine> {
        let habit = self.preference.habit.as_ref()?;
        routines.iter().find(
            #[inline(always)]
            |routine| match &routine.opening {
                Some(opening) => opening.starts(bytes),
                None => habit.knows_opening(bytes),
            },
        )
    }

    /// Writes what [`Self::search`] would, or else nothing. It builds no tree.
    #[inline(always)]
    pub fn by_routine(&self, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let routine = self.routine_for(&self.preference.routines, bytes).filter(|_| self.is_on_its_own())?;
        let (start, findings) = (sink.checkpoint(), sink.findings.len());
        if !self.is_bare {
            json_text::append(&mut sink.json, &routine.head);
            begin_data(self.size, &mut sink.json);
        }
        let data_start = sink.start_value();
        let schema = routine.schema.map(|schema| &self.setup.library.schemas()[schema]);
        let payload = Payload {
            schema,
            message: routine.message,
            is_confluent: routine.is_confluent,
            ..self.payload(&bytes[routine.opening.as_ref().map_or(0, |opening| opening.bytes.len())..])
        };
        let used = self.setup.formats[routine.format].format.decode(&payload, sink);
        if used.ok() != Some(payload.bytes.len()) || sink.findings.len() != findings {
            return sink.undo(&start);
        }
        Some(Read {
            format: routine.format,
            schema,
            message: routine.message,
            frame: routine.opening.as_ref().map(|opening| opening.evidence),
            outcome: Outcome::Complete,
            evidence: Evidence::Certain,
            layers: self.layers,
            data: close_object(data_start, self.is_bare, sink),
        })
    }
}
