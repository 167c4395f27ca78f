//! What stays in this browser: options, each topic's formats, and the schema sets that the user chose to keep.
//! Payloads never do.

use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use web_sys::Storage;
use yew::prelude::*;

use super::examples;
use super::host::Outcome;
use super::state::{App, State, Theme};
use crate::protocol::{Choices, Options, SchemaSource};

/// Starts every stored value. Raise it when [`Settings`], `Options` or `SchemaSource` changes shape.
const VERSION: &str = "1:";
const PREFIX: &str = "magicbyte.";
const SETTINGS: &str = "magicbyte.settings";
const SCHEMA_SET: &str = "magicbyte.schemas.";

const BLOCKED: &str =
    "This browser blocks storage for the page, so options and schemas last until the tab closes.";
const FULL: &str = "This browser's storage is full, so the last change lasts only until the tab closes. \
    Delete a schema set to make room.";
const UNREADABLE: &str =
    "What this browser remembered is damaged, or from another version of magicbyte, and was not used.";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Settings {
    options: Options,
    theme: Theme,
    schema_set: Option<String>,
}

impl Settings {
    /// Formats chosen for bytes without a topic are about those bytes, and so is a schema chosen by hand.
    fn of(state: &State) -> Self {
        let mut options = Options { choices: Choices::default(), ..(*state.view.options).clone() };
        options.topics.retain_mut(|(_, choices)| {
            (choices.key.schema, choices.value.schema) = (None, None);
            *choices != Choices::default()
        });
        Self { options, theme: state.theme, schema_set: state.schema_set.clone() }
    }
}

/// The state that a new tab starts with.
pub fn restore() -> State {
    let mut state = State::default();
    // Blocked storage is no problem until there is something to keep.
    if storage().is_ok() {
        state.alert = read::<Settings>(SETTINGS)
            .and_then(|settings| {
                (state.view.options, state.theme) = (settings.options.into(), settings.theme);
                switch_set(&mut state, settings.schema_set)
            })
            .err();
    }
    state
}

/// Writes the settings, and the schema set in use, when they change.
#[hook]
pub fn use_remembering(app: &App) {
    let schemas = (app.schema_set.clone(), app.view.schemas.clone());
    let current = (Settings::of(app), schemas);
    let written = use_mut_ref(|| current.clone());
    let app = app.clone();
    use_effect_with(current, move |current @ (settings, (set, schemas))| {
        let before = written.replace(current.clone());
        if !app.host.may_store() {
            return;
        }
        let mut outcome =
            if before.0 == *settings || app.is_from_link { Ok(()) } else { write(SETTINGS, settings) };
        if let Some(name) = set.as_ref().filter(|_| before.1.0 == *set && before.1.1 != *schemas) {
            outcome = outcome.and(keep_set(name, schemas));
        }
        outcome.unwrap_or_else(|problem| app.alert(problem));
    });
}

/// Replaces the schemas with a kept set. `None` keeps them, but only in this tab.
pub fn switch_set(state: &mut State, name: Option<String>) -> Outcome<()> {
    if let Some(name) = &name {
        state.view.schemas = Rc::new(read(&[SCHEMA_SET, name].concat())?);
    }
    state.schema_set = name;
    Ok(())
}

/// Keeps schemas under a name.
pub fn keep_set(name: &str, schemas: &[SchemaSource]) -> Outcome<()> {
    let own: Vec<_> = schemas.iter().filter(|source| !examples::owns(source)).collect();
    write(&[SCHEMA_SET, name].concat(), &own)
}

/// The names of the kept sets.
pub fn set_names() -> Vec<String> {
    let names = keys().into_iter().filter_map(|key| Some(key.strip_prefix(SCHEMA_SET)?.to_owned()));
    names.fold(Vec::new(), |mut sorted, name| {
        sorted.insert(sorted.partition_point(|earlier| *earlier < name), name);
        sorted
    })
}

/// Deletes a kept set.
pub fn delete_set(name: &str) {
    remove(&[SCHEMA_SET, name].concat());
}

/// Deletes everything that is kept, and resets the options. Schemas stay until the tab closes.
pub fn forget_everything(state: &mut State) {
    keys().iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| remove(key));
    (state.view.options, state.theme, state.schema_set) = Default::default();
}

fn storage() -> Outcome<Storage> {
    web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or_else(|| BLOCKED.to_owned())
}

fn keys() -> Vec<String> {
    let all = |storage: Storage| (0..).map_while(|index| storage.key(index).ok()?).collect();
    storage().map(all).unwrap_or_default()
}

fn remove(key: &str) {
    let _ = storage().map(|storage| storage.remove_item(key));
}

fn read<T: DeserializeOwned + Default>(key: &str) -> Outcome<T> {
    let Ok(Some(text)) = storage()?.get_item(key) else { return Ok(T::default()) };
    let bytes: Vec<u8> = text.strip_prefix(VERSION).ok_or(UNREADABLE)?.chars().map(|c| c as u8).collect();
    postcard::from_bytes(&bytes).map_err(|_| UNREADABLE.to_owned())
}

/// One character for each byte, since the browser's quota counts characters. A default leaves no trace.
fn write<T: Serialize>(key: &str, value: &T) -> Outcome<()> {
    let bytes = postcard::to_allocvec(value).unwrap_or_default();
    if key == SETTINGS && postcard::to_allocvec(&Settings::default()).is_ok_and(|default| default == bytes) {
        remove(key);
        return Ok(());
    }
    let text: String = VERSION.chars().chain(bytes.into_iter().map(char::from)).collect();
    storage()?.set_item(key, &text).map_err(|_| FULL.to_owned())
}
