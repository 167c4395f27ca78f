//! Why a record was dead-lettered, gathered from the headers of whichever publisher wrote them.

use strum::EnumCount;

use super::known::{self, FailureField, HeaderRole};
use super::stack_trace;
use crate::kafka::record::Header;

const ORIGIN: [FailureField; 4] =
    [FailureField::Topic, FailureField::Partition, FailureField::Offset, FailureField::Timestamp];
const CONTEXT: [FailureField; 5] = [
    FailureField::Group,
    FailureField::Connector,
    FailureField::Task,
    FailureField::Stage,
    FailureField::Class,
];
const EXCEPTION: [FailureField; 4] =
    [FailureField::Exception, FailureField::Cause, FailureField::Message, FailureField::StackTrace];

/// The headers that tell of a failure.
#[derive(Clone, Copy, Debug)]
pub struct DeadLetter<'a> {
    /// The product that wrote the last of them.
    pub publisher: &'static str,
    /// The position of the first of them.
    pub position: u32,
    facts: [Option<&'a Header<'a>>; FailureField::COUNT],
}

impl<'a> DeadLetter<'a> {
    /// Gathers the facts, if there are any. A count of attempts alone makes no dead letter.
    pub fn find(headers: &'a [Header<'a>]) -> Option<Self> {
        let facts = (0..).zip(headers).filter_map(|(position, header)| {
            let (family, known) = known::lookup(&header.key)?;
            let HeaderRole::Failure(fact) = known.role else { return None };
            Some((position, header, family, fact))
        });
        let (position, _, first, _) = facts.clone().find(|&(.., fact)| fact != FailureField::Attempts)?;
        let mut letter = Self { publisher: first.name, position, facts: [None; FailureField::COUNT] };
        // Each hop appends its own headers: the first tell where the record began, the last how it ended.
        let (mut failed_in, mut is_new_hop) = (first, false);
        for (_, header, family, fact) in facts {
            let is_repeat = letter.facts[fact as usize].is_some();
            if family.name != letter.publisher && fact != FailureField::Attempts {
                letter.publisher = family.name;
                letter.forget(&CONTEXT);
                letter.forget(&EXCEPTION);
            }
            if ORIGIN.contains(&fact) {
                is_new_hop |= is_repeat && fact == FailureField::Topic;
                if is_repeat || family.name != first.name {
                    continue;
                }
            } else if EXCEPTION.contains(&fact) {
                if is_new_hop || is_repeat || !std::ptr::eq(family, failed_in) {
                    letter.forget(&EXCEPTION);
                }
                (failed_in, is_new_hop) = (family, false);
            }
            letter.facts[fact as usize] = Some(header);
        }
        Some(letter)
    }

    fn forget(&mut self, facts: &[FailureField]) {
        facts.iter().for_each(|&fact| self.facts[fact as usize] = None);
    }

    /// A fact that is text, unless it is missing, null or empty.
    pub fn text(&self, fact: FailureField) -> Option<&'a str> {
        str::from_utf8(self.facts[fact as usize]?.value.as_deref()?).ok().filter(|text| !text.is_empty())
    }

    /// A fact that is a number, whether it was written in binary or in decimal.
    pub fn number(&self, fact: FailureField) -> Option<i64> {
        super::number(self.facts[fact as usize]?).or_else(|| self.text(fact)?.parse().ok())
    }

    /// The topic that the record was first written to.
    pub fn topic(&self) -> Option<&'a str> {
        self.text(FailureField::Topic)
    }

    /// The class and message of the innermost exception that the headers name.
    pub fn root_cause(&self) -> Option<String> {
        if let Some(cause) =
            self.text(FailureField::StackTrace).map(stack_trace::root_cause).filter(|cause| !cause.is_empty())
        {
            return Some(cause.to_owned());
        }
        // The message is the outer exception's.
        if let Some(cause) = self.text(FailureField::Cause) {
            return Some(cause.to_owned());
        }
        let said: Vec<_> =
            self.text(FailureField::Exception).into_iter().chain(self.text(FailureField::Message)).collect();
        (!said.is_empty()).then(|| said.join(": "))
    }

    /// What Connect was doing in the stage that failed.
    pub fn activity(&self) -> Option<&'static str> {
        Some(match self.text(FailureField::Stage)? {
            "KEY_CONVERTER" => "converting the key",
            "VALUE_CONVERTER" => "converting the value",
            "HEADER_CONVERTER" => "converting the headers",
            "TRANSFORMATION" => "transforming the record",
            "TASK_PUT" => "writing to the sink",
            "TASK_POLL" => "reading from the source",
            "KAFKA_PRODUCE" => "producing to Kafka",
            "KAFKA_CONSUME" => "consuming from Kafka",
            _ => return None,
        })
    }
}

/// Whether a topic is named as dead-letter topics usually are, such as `orders.DLT` or `dlq-billing`.
pub fn is_dead_letter_topic(topic: &str) -> bool {
    let is = |word: &[u8], name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    let mut previous = &[][..];
    topic.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(|word| {
        let follows_dead = is(std::mem::replace(&mut previous, word), "dead");
        ["dlq", "dlt", "deadletter", "deadletters", "deadletterqueue"].iter().any(|name| is(word, name))
            || follows_dead && (is(word, "letter") || is(word, "letters"))
    })
}
