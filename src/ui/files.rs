//! Files that are dropped, pasted or picked: schemas go to the library, and the rest becomes the input.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, EventTarget, FileList};
use yew::prelude::*;

use super::host::Attached;
use super::state::{App, Modal, Typed};
use super::{paste, share};
use crate::protocol::SchemaSource;
use crate::protocol::intake::FindSchemas;
use crate::protocol::session::InputFile;

/// What the user means files to be.
#[derive(Clone)]
pub enum Purpose {
    /// Whatever they look like.
    Any,
    /// Schemas. A single one gets the id.
    Schemas { id: Option<String> },
}

/// A file as the engine knows it.
pub fn describe(file: &Attached) -> InputFile {
    InputFile { id: file.id(), path: file.path(), size: file.size() }
}

/// The callback for a `file_button`.
pub fn on_pick(app: &App, purpose: Purpose) -> Callback<FileList> {
    let app = app.clone();
    Callback::from(move |files| take(&app, app.host.attach_picked(&files), purpose.clone()))
}

fn take(app: &App, files: Vec<Attached>, purpose: Purpose) {
    if let [file] = &files[..]
        && share::is_share_file(file)
    {
        return spawn_local(share::open_file(app.clone(), file.clone()));
    }
    let (id, meant_as_schemas) = match purpose {
        Purpose::Any => (None, false),
        Purpose::Schemas { id } => (id.filter(|_| files.len() == 1), true),
    };
    let query = FindSchemas { files: files.iter().map(describe).collect(), meant_as_schemas };
    app.ask_then(&query, move |state, found| {
        let data = files.iter().zip(&found).filter(|(_, schema)| schema.is_none() && !meant_as_schemas);
        let data: Vec<_> = data.map(|(file, _)| file.clone()).collect();
        if !data.is_empty() {
            // A lone file is the value beside a key and headers that the user typed.
            let fields = (data.len() == 1 && !state.is_example).then(|| state.view.typed.clone());
            state.replace_input(String::new(), data);
            state.view.typed = Typed { text: Default::default(), form: None, ..fields.unwrap_or_default() };
        } else if found.iter().all(Option::is_none) {
            state.alert =
                Some(format!("That folder holds no {}.", if meant_as_schemas { "schemas" } else { "files" }));
        }
        state
            .add_schemas(found.into_iter().flatten().map(|schema| SchemaSource { id: id.clone(), ..schema }));
    });
}

/// Takes drops and pastes anywhere: in the window on the site, and inside the element in an embed.
/// Says whether files are being dragged over it.
#[hook]
pub fn use_drop_anywhere(app: &App) -> bool {
    let is_dragging = use_state_eq(|| false);
    let (app, setter) = (app.clone(), is_dragging.setter());
    use_effect_with((app.modal, app.host.read_only()), move |&(modal, read_only)| {
        let document = app.root.owner_document().filter(|_| !app.host.embedded());
        let target: EventTarget = document.map_or_else(|| app.root.clone().into(), Into::into);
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
        let text = (!is_in_field && modal.is_none()).then(|| paste::text(event))??;
        paste::deliver(app, text, app.on(|state, text| state.replace_input(text, Vec::new())));
    }
    if has_text || !transfer.types().includes(&"Files".into(), 0) {
        return None;
    }
    event.prevent_default();
    if matches!(name, "drop" | "paste") {
        let purpose =
            if modal == Some(Modal::Schemas) { Purpose::Schemas { id: None } } else { Purpose::Any };
        let (app, files, waiting) = (app.clone(), app.host.attach_dropped(&transfer), app.busy.start());
        spawn_local(async move {
            match files.await {
                Ok(files) => take(&app, files, purpose),
                Err(problem) => app.alert(problem),
            }
            drop(waiting);
        });
    }
    Some(())
}
