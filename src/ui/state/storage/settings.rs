//! The settings, as JSON in which each has a name. One that is missing takes its default, and one that is
//! unknown is skipped, so adding a setting needs no new version. Rename none.

use serde::{Deserialize, Serialize};

use crate::protocol::{Choices, Isolation, Options};
use crate::ui::state::Theme;

/// What is remembered, apart from the schema sets.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub options: Options,
    pub theme: Theme,
    /// The set that was chosen last, which a new tab starts with.
    pub schema_set: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSettings {
    /// Its own `topics` give way to those below.
    #[serde(flatten)]
    options: Options,
    topics: Vec<StoredTopic>,
    theme: Theme,
    schema_set: Option<String>,
    #[serde(skip_serializing)]
    read_uncommitted: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredTopic {
    name: String,
    #[serde(flatten)]
    choices: Choices,
}

impl Settings {
    /// The text to store.
    pub fn to_json(&self) -> String {
        let Self { options, theme, schema_set } = self.clone();
        let topics =
            options.topics.iter().cloned().map(|(name, choices)| StoredTopic { name, choices }).collect();
        serde_json::json!(StoredSettings { options, topics, theme, schema_set, read_uncommitted: false })
            .to_string()
    }

    /// `None` if the text is damaged. Release 0.1.0 also stored options that now last for one input.
    pub fn from_json(text: &str) -> Option<Self> {
        let StoredSettings { mut options, topics, theme, schema_set, read_uncommitted } =
            serde_json::from_str(text).ok()?;
        options.topics = topics.into_iter().map(|topic| (topic.name, topic.choices)).collect();
        if read_uncommitted {
            options.isolation = Isolation::ReadUncommitted;
        }
        Some(Self { options, theme, schema_set })
    }
}
