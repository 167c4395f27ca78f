//! What a form makes of an input: what it found and how sure it is, or where it gave up.

use super::{Content, notes};
use crate::decode::limits::MAX_HELD_RECORDS;
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding};

/// How many records a reader collects at most: one more than is kept, to tell that there were more.
pub(super) const ENOUGH_RECORDS: usize = MAX_HELD_RECORDS + 1;

pub(super) type Attempt<'a> = Result<Found, Refusal<'a>>;

/// How likely it is that the input was written in a form that reads it. It counts only for `auto`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    /// Not worth mentioning.
    Unlikely,
    /// Offered as another reading, and never chosen.
    Possible,
    /// Chosen, with the later forms that also read it offered beside it.
    Guess,
    Sure,
}

/// Where a form gave up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal<'a> {
    /// A slice of the input that starts at the place.
    pub at: &'a [u8],
    /// What should be there, such as `a hex digit`.
    pub expected: &'static str,
}

impl<'a> Refusal<'a> {
    pub fn new(at: &'a (impl AsRef<[u8]> + ?Sized), expected: &'static str) -> Self {
        Self { at: at.as_ref(), expected }
    }
}

pub(super) struct Found {
    pub content: Content,
    pub confidence: Confidence,
    pub findings: Vec<Finding>,
}

impl Found {
    pub fn bytes(bytes: Vec<u8>, confidence: Confidence) -> Self {
        Self { content: Content::Bytes(bytes), confidence, findings: Vec::new() }
    }

    /// Readers stop soon after the limit is passed, and that is reported here.
    pub fn records(mut records: Vec<Record<'static>>, confidence: Confidence) -> Self {
        let findings = (records.len() > MAX_HELD_RECORDS).then(notes::too_many_records).into_iter().collect();
        records.truncate(MAX_HELD_RECORDS);
        Self { content: Content::Records(records), confidence, findings }
    }

    /// The records that a dump held, and what reading it found.
    pub fn dumped((records, findings): (Vec<Record>, Vec<Finding>), confidence: Confidence) -> Self {
        let content = Content::Records(records.into_iter().map(Record::into_owned).collect());
        Self { content, confidence, findings }
    }

    /// Lone bytes if there is one message, and otherwise a record for each.
    pub fn messages(messages: Vec<Vec<u8>>, confidence: Confidence) -> Self {
        match <[_; 1]>::try_from(messages) {
            Ok([bytes]) => Self::bytes(bytes, confidence),
            Err(messages) => {
                Self::records(messages.into_iter().map(Record::from_value).collect(), confidence)
            }
        }
    }

    /// No records, and the reason.
    pub fn nothing(finding: Finding, confidence: Confidence) -> Self {
        Self::records(Vec::new(), confidence).with(finding)
    }

    pub fn with(mut self, finding: Finding) -> Self {
        self.findings.push(finding);
        self
    }

    pub fn at_most(mut self, confidence: Confidence) -> Self {
        self.confidence = self.confidence.min(confidence);
        self
    }

    /// Whether the form has reported a guess of its own.
    pub fn is_guessed(&self) -> bool {
        self.findings.iter().any(|finding| finding.code == Code::InputGuessed)
    }

    pub fn same_content(&self, other: &Self) -> bool {
        let same =
            |(a, b): (&Record, &Record)| a.key == b.key && a.value == b.value && a.headers == b.headers;
        match (&self.content, &other.content) {
            (Content::Bytes(a), Content::Bytes(b)) => a == b,
            (Content::Records(a), Content::Records(b)) => a.len() == b.len() && a.iter().zip(b).all(same),
            _ => false,
        }
    }
}
