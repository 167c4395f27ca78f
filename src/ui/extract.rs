//! Copying and saving what the engine holds.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::masking::Masking;
use super::state::App;
use super::widgets::copy_text;
use crate::protocol::inspect::Extract;
use crate::protocol::mask::ExtractMasked;

/// Fetches something whole and saves it under `file_name`, or without one copies it. Then calls `on_done`.
/// While masking is on, it comes from the masked record.
pub fn hand_over(
    app: &App,
    what: Extract,
    file_name: Option<String>,
    on_done: Callback<bool>,
) -> Callback<MouseEvent> {
    let app = app.clone();
    Callback::from(move |_| {
        spawn_local(deliver(app.clone(), what.clone(), file_name.clone(), on_done.clone()));
    })
}

async fn deliver(app: App, what: Extract, file_name: Option<String>, on_done: Callback<bool>) {
    let (bytes, file_name) = match app.local::<Masking>().in_force() {
        Some(mask) => (app.ask(&ExtractMasked(what, mask)).await, file_name.as_deref().map(masked_name)),
        None => (app.ask(&what).await, file_name),
    };
    match (bytes, file_name) {
        (Err(problem), _) => app.alert(problem),
        (Ok(bytes), Some(name)) => app.host.save(&name, &bytes),
        (Ok(bytes), None) => copy(&app, &String::from_utf8_lossy(&bytes), &on_done).await,
    }
}

/// Copies text and calls `on_done`, or tells the user that the browser refused.
pub async fn copy(app: &App, text: &str, on_done: &Callback<bool>) {
    match copy_text(text).await {
        true => on_done.emit(true),
        false => app.alert("The browser did not let the page use the clipboard. Download it instead.".into()),
    }
}

/// `orders-masked.json` from `orders.json`.
fn masked_name(name: &str) -> String {
    name.rsplit_once('.').map_or_else(|| name.to_owned(), |(stem, ending)| format!("{stem}-masked.{ending}"))
}

/// A topic's name as the start of a file's name. Only the characters of a legal topic get through.
pub fn file_stem(topic: &str) -> String {
    topic.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')).collect()
}
