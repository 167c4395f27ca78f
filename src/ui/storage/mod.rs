//! What stays in this browser: options, each topic's formats, and the schema sets that the user chose to keep.
//! Payloads never do.

mod settings;

use std::rc::Rc;

use gloo_events::EventListener;
use serde_bytes::{ByteBuf, Bytes};
use web_sys::Storage;
use yew::prelude::*;

use self::settings::Settings;
use super::examples;
use super::host::Outcome;
use super::state::{App, State};
use crate::protocol::SchemaSource;

/// Starts every stored value. The browser tests hold samples of it, which must always open.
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

/// A kept schema: its id, name and bytes. Sets are postcard, which is compact but positional, so this shape is
/// that of version 1 for good.
type Kept = (Option<String>, String, ByteBuf);

/// The state that a new tab starts with.
pub fn restore() -> State {
    let mut state = State::default();
    // Blocked storage is no problem until there is something to keep.
    if storage().is_ok() {
        state.alert = restore_settings(&mut state).err();
    }
    state
}

fn restore_settings(state: &mut State) -> Outcome<()> {
    let Some(json) = read(SETTINGS)? else { return Ok(()) };
    let settings = Settings::from_json(&json).ok_or(UNREADABLE)?;
    (state.view.options, state.theme) = (settings.options.into(), settings.theme);
    settings.schema_set.map_or(Ok(()), |name| switch_set(state, name))
}

/// Writes the settings, and the schema set in use, when they change.
#[hook]
pub fn use_remembering(app: &App) {
    let current = (Settings::of(app), app.view.schemas.clone());
    let written = use_mut_ref(|| current.clone());
    let (app, follower) = (app.clone(), app.clone());
    use_effect_with(current, move |current @ (settings, schemas)| {
        let (old_settings, old_schemas) = written.replace(current.clone());
        if !app.host.may_store() {
            return;
        }
        let mut outcome = Ok(());
        if old_settings != *settings && !app.is_from_link {
            outcome = keep_settings(settings);
        }
        let same_set =
            settings.schema_set.as_ref().filter(|_| old_settings.schema_set == settings.schema_set);
        if let Some(name) = same_set.filter(|_| old_schemas != *schemas) {
            outcome = outcome.and(keep_set(name, schemas));
        }
        outcome.unwrap_or_else(|problem| app.alert(problem));
    });
    use_effect_with((), move |()| {
        let window = web_sys::window().filter(|_| follower.host.may_store());
        let follow = move |event: &Event| {
            let key = settings::string(event, "key");
            follower.update(|state| follow_other_tab(state, key));
        };
        let listener = window.map(|window| EventListener::new(&window, "storage", follow));
        move || drop(listener)
    });
}

/// Takes another tab's changes to the set in use, which this tab's next change would otherwise undo.
/// Without a key, the whole storage was cleared.
fn follow_other_tab(state: &mut State, key: Option<String>) {
    let is_changed = |name: &mut String| key.is_none_or(|key| key.strip_prefix(SCHEMA_SET) == Some(name));
    let of_examples: Vec<_> = state.view.schemas.iter().filter(|it| examples::owns(it)).cloned().collect();
    if let Some(name) = state.schema_set.take_if(is_changed)
        && switch_set(state, name).is_ok()
    {
        state.add_schemas(of_examples);
    }
}

/// Defaults leave no trace.
fn keep_settings(settings: &Settings) -> Outcome<()> {
    if *settings != Settings::default() {
        return write(SETTINGS, &settings.to_json());
    }
    remove(SETTINGS);
    Ok(())
}

/// Replaces the schemas with a kept set. If that has been deleted, nothing changes.
pub fn switch_set(state: &mut State, name: String) -> Outcome<()> {
    let Some(text) = read(&[SCHEMA_SET, &name].concat())? else { return Ok(()) };
    let bytes: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let kept: Vec<Kept> = postcard::from_bytes(&bytes).map_err(|_| UNREADABLE)?;
    let source = |(id, name, bytes): Kept| SchemaSource { id, name, bytes: bytes.into_vec() };
    (state.view.schemas, state.schema_set) = (Rc::new(kept.into_iter().map(source).collect()), Some(name));
    Ok(())
}

/// Keeps schemas under a name, with one character for each byte: the browser's quota counts characters.
pub fn keep_set(name: &str, schemas: &[SchemaSource]) -> Outcome<()> {
    let own = schemas.iter().filter(|source| !examples::owns(source));
    let kept: Vec<_> = own.map(|it| (&it.id, &it.name, Bytes::new(&it.bytes))).collect();
    let text: String = postcard::to_allocvec(&kept).unwrap_or_default().into_iter().map(char::from).collect();
    write(&[SCHEMA_SET, name].concat(), &text)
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

fn read(key: &str) -> Outcome<Option<String>> {
    let Ok(Some(text)) = storage()?.get_item(key) else { return Ok(None) };
    Ok(Some(text.strip_prefix(VERSION).ok_or(UNREADABLE)?.to_owned()))
}

fn write(key: &str, text: &str) -> Outcome<()> {
    storage()?.set_item(key, &[VERSION, text].concat()).map_err(|_| FULL.to_owned())
}
