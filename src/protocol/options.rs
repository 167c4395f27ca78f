//! How the user wants records read.

use serde::{Deserialize, Serialize};

use super::Side;

/// Kafka's default for `message.max.bytes`.
pub const BROKER_MAX_MESSAGE_BYTES: u64 = 1_048_588;

/// How to read one side of a record. `None` leaves the decision to detection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// A format's name.
    pub format: Option<String>,
    /// A schema's label. It overrides the id in the bytes.
    pub schema: Option<String>,
    /// The Protobuf message, where the bytes do not say.
    pub message: Option<String>,
}

/// How to read keys and values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub key: Choice,
    pub value: Choice,
}

impl Choices {
    /// The choice for one side.
    pub fn side(&self, side: Side) -> &Choice {
        match side {
            Side::Key => &self.key,
            Side::Value => &self.value,
        }
    }

    /// The choice for one side, to change it.
    pub fn side_mut(&mut self, side: Side) -> &mut Choice {
        match side {
            Side::Key => &mut self.key,
            Side::Value => &mut self.value,
        }
    }
}

/// Whether records that are aborted, undecided or past the last stable offset are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Isolation {
    #[default]
    ReadCommitted,
    ReadUncommitted,
}

/// Everything but the input and the schemas that decides what is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// For records whose topic is unknown or not in `topics`.
    pub choices: Choices,
    /// Choices by topic name. They are few, and a map would add kilobytes to the page.
    pub topics: Vec<(String, Choices)>,
    /// A WHATWG encoding label. `None` is UTF-8.
    pub charset: Option<String>,
    pub avro_omit_nulls: bool,
    pub avro_short_names: bool,
    pub avro_plain_unions: bool,
    /// The topic's size limit.
    pub max_message_bytes: u64,
    pub isolation: Isolation,
    /// Whether records that are on disk, but that the broker no longer serves, are shown.
    pub deleted: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            choices: Choices::default(),
            topics: Vec::new(),
            charset: None,
            avro_omit_nulls: false,
            avro_short_names: false,
            avro_plain_unions: false,
            max_message_bytes: BROKER_MAX_MESSAGE_BYTES,
            isolation: Isolation::default(),
            deleted: false,
        }
    }
}

impl Options {
    /// The options that outlast an input. The others, and a schema chosen by hand, are about the bytes at hand.
    pub fn lasting(&self) -> Self {
        let lasting =
            |choice: &Choice| if choice.schema.is_some() { Choice::default() } else { choice.clone() };
        let topics = self.topics.iter().map(|(name, Choices { key, value })| {
            (name.clone(), Choices { key: lasting(key), value: lasting(value) })
        });
        Self {
            topics: topics.filter(|(_, choices)| *choices != Choices::default()).collect(),
            avro_omit_nulls: self.avro_omit_nulls,
            avro_short_names: self.avro_short_names,
            avro_plain_unions: self.avro_plain_unions,
            max_message_bytes: self.max_message_bytes,
            ..Self::default()
        }
    }

    /// The choices in force for a topic.
    pub fn choices_for(&self, topic: Option<&str>) -> &Choices {
        self.position_of(topic).map_or(&self.choices, |at| &self.topics[at].1)
    }

    /// A topic's choices, to change them. They start as those for records without a topic.
    pub fn choices_mut(&mut self, topic: Option<&str>) -> &mut Choices {
        let Some(name) = topic else { return &mut self.choices };
        let at = self.position_of(topic).unwrap_or_else(|| {
            self.topics.push((name.to_owned(), self.choices.clone()));
            self.topics.len() - 1
        });
        &mut self.topics[at].1
    }

    fn position_of(&self, topic: Option<&str>) -> Option<usize> {
        self.topics.iter().position(|(name, _)| Some(name.as_str()) == topic)
    }
}
