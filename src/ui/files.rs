//! Files that are dropped, pasted or picked: schemas go to the library, and the rest becomes the input.

use std::future::ready;

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Date, JsString};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, FileList};
use yew::prelude::*;

use super::host::{Attached, PageResult};
use super::state::{App, Modal, PASTED, State};
use super::{paste, share};
use crate::protocol::intake::{FindSchemas, FoundSchema, SortedFiles};
use crate::protocol::session::InputFile;

/// From this many files on, opening them shows progress.
pub const MANY_FILES: usize = 1000;
const SLICE_MILLIS: f64 = 40.0;

/// What the user means files to be.
#[derive(Clone)]
pub enum Purpose {
    /// Whatever they look like.
    Any,
    /// Schemas. A single one gets the id.
    Schemas { id: Option<String> },
}

/// The callback for a `file_button`.
pub fn on_pick(app: &App, purpose: Purpose) -> Callback<FileList> {
    let app = app.clone();
    Callback::from(move |files: FileList| {
        let total = files.length() as usize;
        if total >= MANY_FILES {
            app.update(move |state| state.listing = Some((0, total)));
        }
        take(&app, app.host.attach_picked(&files), purpose.clone());
    })
}

fn take(app: &App, files: impl Future<Output = PageResult<Vec<Attached>>> + 'static, purpose: Purpose) {
    let (app, waiting) = (app.clone(), app.busy.start());
    spawn_local(async move {
        let outcome = async { sort_out(&app, files.await?, purpose).await }.await;
        if outcome.is_err() {
            app.update(|state| state.listing = None);
        }
        outcome.unwrap_or_else(|problem| app.alert(problem));
        drop(waiting);
    });
}

/// The browser asks the disk for each file's size, so many files are listed a slice at a time.
async fn list(app: &App, attached: &[Attached]) -> Vec<InputFile> {
    let (mut files, mut slice_start) = (Vec::new(), Date::now());
    for file in attached {
        // Indexes are most of a broker's files, and are not read when they come with their segments.
        let path = file.path();
        let is_unread =
            attached.len() >= MANY_FILES && [".index", ".timeindex"].iter().any(|it| path.ends_with(it));
        files.push(if is_unread { InputFile { id: file.id(), path, size: 0 } } else { file.describe() });
        let listing = (files.len(), attached.len());
        if attached.len() >= MANY_FILES
            && (Date::now() - slice_start > SLICE_MILLIS || listing.0 == listing.1)
        {
            app.update(move |state| state.listing = Some(listing));
            app.host.pause().await;
            slice_start = Date::now();
        }
    }
    files
}

async fn sort_out(app: &App, attached: Vec<Attached>, purpose: Purpose) -> PageResult<()> {
    if let [file] = &attached[..]
        && share::is_share_file(file)
    {
        share::open_file(app.clone(), file.clone()).await;
        return Ok(());
    }
    let (id, meant_as_schemas) = match purpose {
        Purpose::Any => (None, false),
        Purpose::Schemas { id } => (id.filter(|_| attached.len() == 1), true),
    };
    let query = FindSchemas { files: list(app, &attached).await, meant_as_schemas };
    let SortedFiles { schemas, has_data } = app.ask(&query).await?;
    let data = query.files.into_iter().zip(has_data).filter(|&(_, has_data)| has_data && !meant_as_schemas);
    let data: Vec<_> = data.map(|(file, _)| file).collect();
    app.update(move |state| {
        state.listing = None;
        match data.first() {
            // Files that were dropped later have got here first.
            Some(first) if state.files.first().is_some_and(|open| open.id > first.id) => {}
            Some(_) => open_data(state, data),
            None if schemas.is_empty() => {
                state.alert = Some(format!(
                    "That folder holds no {}.",
                    if meant_as_schemas { "schemas" } else { "files" }
                ));
            }
            None => {}
        }
        let id = id.filter(|_| schemas.len() == 1);
        state.add_schemas(schemas.into_iter().map(|schema| with_id(schema, id.as_deref())));
    });
    Ok(())
}

/// A lone message becomes the value that a typed key and headers wait for. Those of an earlier value are left over.
fn open_data(state: &mut State, files: Vec<InputFile>) {
    let is_message = |path: &str| !path.contains('/') && !path.ends_with(".log") && !path.ends_with(".avro");
    let typed = state.view.typed.clone();
    let is_waiting = typed.text.is_empty() && state.files.is_empty();
    if is_waiting && matches!(&files[..], [file] if is_message(&file.path)) {
        return state.replace_value(String::new(), files);
    }
    state.replace_input(String::new(), files);
    state.view.typed.topic = typed.topic.filter(|_| is_waiting);
}

/// Gives a schema the id, unless it states one of that kind itself: the reply may be for another schema.
fn with_id(mut schema: FoundSchema, id: Option<&str>) -> FoundSchema {
    let is_number = |id: &str| id.parse::<i64>().is_ok();
    let is_stated = |id: &&str| schema.stated_ids.iter().any(|stated| is_number(stated) == is_number(id));
    schema.source.id = id.filter(|id| !is_stated(id)).map(String::from);
    schema
}

/// Adds a text that the user gave as a schema.
pub fn add_pasted_schema(app: &App, id: Option<String>, text: &str) {
    take(app, ready(Ok(vec![app.host.attach_bytes(PASTED, text.as_bytes())])), Purpose::Schemas { id });
}

/// A place on screen that asks for a schema.
#[derive(Clone)]
pub struct Slot {
    id: Option<String>,
}

/// The slot that a pasted text may be meant for: that of the finding which has the focus, or else the only one.
/// Among several, the schema gets no id, and is matched by its content.
pub fn waiting_slot(app: &App, event: &Event, text: &JsString) -> Option<Slot> {
    const SLOT: &str = ".finding .schema-slot";
    let find = |within: &Element, selector: &str| within.query_selector(selector).ok().flatten();
    // Every schema has a brace. Pasted bytes seldom do, and so need not wait for the engine's verdict.
    let first = find(&app.root, SLOT).filter(|_| text.includes("{", 0))?;
    let focused =
        event.target_dyn_into::<Element>().and_then(|it| find(&it.closest(".finding").ok()??, SLOT));
    let is_only = |id: &String| find(&app.root, &format!("{SLOT}:not([data-id='{id}'])")).is_none();
    let id = match focused {
        Some(slot) => slot.get_attribute("data-id"),
        None => first.get_attribute("data-id").filter(is_only),
    };
    Some(Slot { id })
}

/// A callback that gives a text to the slot if it is a schema, and to `otherwise` if not.
pub fn schema_or(app: &App, slot: Option<Slot>, otherwise: Callback<String>) -> Callback<String> {
    let Some(Slot { id }) = slot else { return otherwise };
    let app = app.clone();
    Callback::from(move |text: String| {
        let files = vec![app.host.attach_bytes(PASTED, text.as_bytes()).describe()];
        let found = app.ask(&FindSchemas { files, meant_as_schemas: false });
        let (app, id, otherwise) = (app.clone(), id.clone(), otherwise.clone());
        spawn_local(async move {
            match found.await.ok().and_then(|mut found| found.schemas.pop()) {
                Some(schema) => app.update(move |state| state.add_schemas([with_id(schema, id.as_deref())])),
                None => otherwise.emit(text),
            }
        });
    })
}

/// Takes drops and pastes anywhere: in the window on the site, and inside the element in an embed.
/// Says whether files are being dragged over it.
#[hook]
pub fn use_drop_anywhere(app: &App) -> bool {
    let is_dragging = use_state_eq(|| false);
    let (app, setter) = (app.clone(), is_dragging.setter());
    use_effect_with((app.modal, app.host.read_only()), move |&(modal, read_only)| {
        let target = app.event_target();
        let listen = |name: &'static str| {
            let (app, setter) = (app.clone(), setter.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&target, name, options, move |event| {
                setter.set(handle(&app, modal, name, event).is_some() && name == "dragover");
            })
        };
        let listeners = (!read_only).then(|| ["dragover", "dragleave", "drop", "paste"].map(listen));
        move || drop(listeners)
    });
    *is_dragging
}

/// `None` if the event carries no files.
fn handle(app: &App, modal: Option<Modal>, name: &str, event: &Event) -> Option<()> {
    let transfer = match name {
        "paste" => paste::transfer(event)?,
        _ => event.unchecked_ref::<DragEvent>().data_transfer()?,
    };
    // Office programs put a picture of copied text beside the text.
    let has_text = name == "paste" && transfer.types().includes(&"text/plain".into(), 0);
    if has_text {
        let is_in_field = event.target()?.dyn_ref::<Element>()?.matches("input, textarea").ok()?;
        let text = paste::text(event).filter(|_| !is_in_field)?;
        let slot = match modal {
            None => waiting_slot(app, event, &text),
            Some(Modal::Schemas) => Some(Slot { id: None }),
            Some(_) => return None,
        };
        let replace = app.on(|state, text| state.replace_input(text, Vec::new()));
        paste::deliver(
            app,
            text,
            schema_or(app, slot, if modal.is_none() { replace } else { Callback::noop() }),
        );
    }
    if has_text || !transfer.types().includes(&"Files".into(), 0) {
        return None;
    }
    event.prevent_default();
    if matches!(name, "drop" | "paste") {
        let purpose =
            if modal == Some(Modal::Schemas) { Purpose::Schemas { id: None } } else { Purpose::Any };
        take(app, app.host.attach_dropped(&transfer), purpose);
    }
    Some(())
}
