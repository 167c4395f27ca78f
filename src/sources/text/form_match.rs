//! What a form makes of an input: what it found and how sure it is.

use super::notes;
use super::refusal::Refusal;
use crate::decode::limits::MAX_HELD_RECORDS;
use crate::kafka::record::Record;
use crate::protocol::{Code, Finding};

/// How many records a reader collects at most: one more than is kept, to tell that there were more.
pub(super) const ENOUGH_RECORDS: usize = MAX_HELD_RECORDS + 1;

pub(super) type FormResult<'a> = Result<FormMatch, Refusal<'a>>;

/// What an input holds.
#[derive(Debug)]
pub enum FormContent {
    /// Lone bytes: a value, or perhaps a batch.
    Bytes(Vec<u8>),
    Records(Vec<Record<'static>>),
}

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

pub(super) struct FormMatch {
    pub content: FormContent,
    pub confidence: Confidence,
    pub findings: Vec<Finding>,
}

impl FormMatch {
    pub fn bytes(bytes: Vec<u8>, confidence: Confidence) -> Self {
        Self { content: FormContent::Bytes(bytes), confidence, findings: Vec::new() }
    }

    /// Readers stop soon after the limit is passed, and that is reported here.
    pub fn records(mut records: Vec<Record<'static>>, confidence: Confidence) -> Self {
        let findings = (records.len() > MAX_HELD_RECORDS).then(notes::too_many_records).into_iter().collect();
        records.truncate(MAX_HELD_RECORDS);
        Self { content: FormContent::Records(records), confidence, findings }
    }

    /// The records that a dump held, and what reading it found.
    pub fn dumped((records, findings): (Vec<Record>, Vec<Finding>), confidence: Confidence) -> Self {
        let content = FormContent::Records(records.into_iter().map(Record::into_owned).collect());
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
            (FormContent::Bytes(a), FormContent::Bytes(b)) => a == b,
            (FormContent::Records(a), FormContent::Records(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(same)
            }
            _ => false,
        }
    }
}
