//! Reads and writes the browser's storage.

use gloo::storage::{LocalStorage, SessionStorage, Storage};
use serde_bytes::{ByteBuf, Bytes};

use super::settings::Settings;
use crate::protocol::SchemaSource;
use crate::ui::host::PageResult;

/// Starts every stored value. The browser tests hold samples of it, which must always open.
const VERSION: &str = "1:";
const PREFIX: &str = "magicbyte.";
const SETTINGS: &str = "magicbyte.settings";
const SCHEMA_SET: &str = "magicbyte.schemas.";
const TAB_SET: &str = "magicbyte.set";

const BLOCKED: &str =
    "This browser blocks storage for the page, so options and schemas last until the tab closes.";
const FULL: &str = "This browser's storage is full, so the last change lasts only until the tab closes. \
    Delete a schema set to make room.";
const UNREADABLE: &str =
    "What this browser remembered is damaged, or from another version of magicbyte, and was not used.";

/// A stored schema: its id, name and bytes. Sets are postcard, which is compact but positional, so this shape is
/// that of version 1 for good.
type StoredSchema = (Option<String>, String, ByteBuf);

pub fn read_settings() -> PageResult<Settings> {
    let Some(json) = read(SETTINGS)? else { return Ok(Settings::default()) };
    Ok(Settings::from_json(&json).ok_or(UNREADABLE)?)
}

/// Defaults leave no trace.
pub fn write_settings(settings: &Settings) -> PageResult<()> {
    if *settings != Settings::default() {
        return write(SETTINGS, &settings.to_json());
    }
    delete(SETTINGS);
    Ok(())
}

/// `None` if there is no such set.
pub fn read_set(name: &str) -> PageResult<Option<Vec<SchemaSource>>> {
    let Some(text) = read(&[SCHEMA_SET, name].concat())? else { return Ok(None) };
    let bytes: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let stored: Vec<StoredSchema> = postcard::from_bytes(&bytes).map_err(|_| UNREADABLE)?;
    let source = |(id, name, bytes): StoredSchema| SchemaSource { id, name, bytes: bytes.into_vec() };
    Ok(Some(stored.into_iter().map(source).collect()))
}

/// Writes one character for each byte, because the browser's quota counts characters.
pub fn write_set(name: &str, schemas: &[SchemaSource]) -> PageResult<()> {
    let stored: Vec<_> = schemas.iter().map(|it| (&it.id, &it.name, Bytes::new(&it.bytes))).collect();
    let text: String =
        postcard::to_allocvec(&stored).unwrap_or_default().into_iter().map(char::from).collect();
    write(&[SCHEMA_SET, name].concat(), &text)
}

pub fn delete_set(name: &str) {
    delete(&[SCHEMA_SET, name].concat());
}

/// The names of the kept sets, in order.
pub fn set_names() -> Vec<String> {
    let mut names: Vec<_> =
        keys().iter().filter_map(|key| key.strip_prefix(SCHEMA_SET)).map(String::from).collect();
    names.sort();
    names
}

/// What this tab was using before it was reloaded: a set, or none. `None` in a new tab.
pub fn read_tab_set() -> Option<Option<String>> {
    is_allowed().then(|| SessionStorage::get(TAB_SET).ok())?
}

pub fn write_tab_set(name: Option<&str>) {
    if is_allowed() {
        _ = SessionStorage::set(TAB_SET, name);
    }
}

pub fn delete_everything() {
    keys().iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| delete(key));
}

/// gloo takes storage for granted, and a browser may block it.
fn is_allowed() -> bool {
    matches!(gloo::utils::window().local_storage(), Ok(Some(_)))
}

fn keys() -> Vec<String> {
    let key = |index| LocalStorage::raw().key(index).ok()?;
    if is_allowed() { (0..LocalStorage::length()).filter_map(key).collect() } else { Vec::new() }
}

fn delete(key: &str) {
    if is_allowed() {
        LocalStorage::delete(key);
    }
}

/// Blocked storage is no problem until there is something to keep.
fn read(key: &str) -> PageResult<Option<String>> {
    let Some(Ok(Some(text))) = is_allowed().then(|| LocalStorage::raw().get_item(key)) else {
        return Ok(None);
    };
    Ok(Some(text.strip_prefix(VERSION).ok_or(UNREADABLE)?.to_owned()))
}

fn write(key: &str, text: &str) -> PageResult<()> {
    let storage = is_allowed().then(LocalStorage::raw).ok_or(BLOCKED)?;
    storage.set_item(key, &[VERSION, text].concat()).map_err(|_| FULL.to_owned())
}
