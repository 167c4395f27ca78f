//! Copying and saving what the engine holds.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::state::App;
use super::widgets::copy_text;
use crate::protocol::inspect::Extract;

/// Fetches something whole and saves it under `file_name`, or without one copies it. Then calls `on_done`.
pub fn hand_over(
    app: &App,
    what: Extract,
    file_name: Option<String>,
    on_done: Callback<bool>,
) -> Callback<MouseEvent> {
    let app = app.clone();
    Callback::from(move |_| {
        let (app, bytes, file_name, on_done) =
            (app.clone(), app.ask(&what), file_name.clone(), on_done.clone());
        spawn_local(async move {
            match (bytes.await, file_name) {
                (Err(problem), _) => app.alert(problem),
                (Ok(bytes), Some(name)) => app.host.save(&name, &bytes),
                (Ok(bytes), None) if copy_text(&String::from_utf8_lossy(&bytes)).await => on_done.emit(true),
                (Ok(_), None) => app
                    .alert("The browser did not let the page use the clipboard. Download it instead.".into()),
            }
        });
    })
}

/// A topic's name as the start of a file's name. Only the characters of a legal topic get through.
pub fn file_stem(topic: &str) -> String {
    topic.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')).collect()
}
