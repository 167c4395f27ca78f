//! The settings, as JSON in which each has a name. One that is missing takes its default, and one that is
//! unknown is passed over, so adding a setting needs no new version. Rename none.

use js_sys::{Array, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use crate::protocol::{Choice, Choices, Isolation, Options};
use crate::ui::state::{State, Theme};

/// What is remembered, apart from the schema sets.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub options: Options,
    pub theme: Theme,
    pub schema_set: Option<String>,
}

impl Settings {
    /// Formats chosen for bytes without a topic are about those bytes, and so is a schema chosen by hand.
    pub fn of(state: &State) -> Self {
        let mut options = Options { choices: Choices::default(), ..(*state.view.options).clone() };
        options.topics.retain_mut(|(_, choices)| {
            (choices.key.schema, choices.value.schema) = (None, None);
            *choices != Choices::default()
        });
        Self { options, theme: state.theme, schema_set: state.schema_set.clone() }
    }

    /// The text to store.
    pub fn to_json(&self) -> String {
        let options = &self.options;
        let topics = Array::new();
        for (name, Choices { key, value }) in &options.topics {
            topics.push(&object(&[("name", name.into()), ("key", choice(key)), ("value", choice(value))]));
        }
        let json = JSON::stringify(&object(&[
            ("theme", <&str>::from(self.theme).into()),
            ("schema_set", self.schema_set.as_deref().into()),
            ("topics", topics.into()),
            ("charset", options.charset.as_deref().into()),
            ("avro_omit_nulls", options.avro_omit_nulls.into()),
            ("avro_short_names", options.avro_short_names.into()),
            ("avro_plain_unions", options.avro_plain_unions.into()),
            ("max_message_bytes", (options.max_message_bytes as f64).into()),
            ("read_uncommitted", (options.isolation == Isolation::ReadUncommitted).into()),
        ]));
        json.map(String::from).unwrap_or_default()
    }

    /// `None` if the text is no JSON.
    pub fn from_json(text: &str) -> Option<Self> {
        let (json, default) = (JSON::parse(text).ok()?, Options::default());
        let is_on = |name| member(&json, name).is_truthy();
        let topic = |json: JsValue| {
            let choices = Choices { key: choice_in(&json, "key"), value: choice_in(&json, "value") };
            Some((string(&json, "name")?, choices))
        };
        let topics = member(&json, "topics").dyn_into::<Array>().unwrap_or_default();
        let limit = member(&json, "max_message_bytes").as_f64();
        let options = Options {
            choices: default.choices,
            topics: topics.iter().filter_map(topic).collect(),
            charset: string(&json, "charset"),
            avro_omit_nulls: is_on("avro_omit_nulls"),
            avro_short_names: is_on("avro_short_names"),
            avro_plain_unions: is_on("avro_plain_unions"),
            max_message_bytes: limit.map_or(default.max_message_bytes, |limit| limit as u64),
            isolation: if is_on("read_uncommitted") { Isolation::ReadUncommitted } else { default.isolation },
        };
        let theme = string(&json, "theme").and_then(|name| name.parse().ok()).unwrap_or_default();
        Some(Self { options, theme, schema_set: string(&json, "schema_set") })
    }
}

fn choice(Choice { format, message, .. }: &Choice) -> JsValue {
    object(&[("format", format.as_deref().into()), ("message", message.as_deref().into())])
}

fn choice_in(topic: &JsValue, side: &str) -> Choice {
    let json = member(topic, side);
    Choice { format: string(&json, "format"), schema: None, message: string(&json, "message") }
}

fn object(members: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in members {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// A member of any JavaScript object, if it is text.
pub fn string(object: &JsValue, name: &str) -> Option<String> {
    member(object, name).as_string()
}
