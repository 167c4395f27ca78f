//! What a `paste` event carries.

use gloo::timers::callback::Timeout;
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, HtmlTextAreaElement};
use yew::prelude::*;

use super::state::App;

#[wasm_bindgen]
extern "C" {
    type Paste;

    #[wasm_bindgen(method, getter, js_name = clipboardData)]
    fn clipboard_data(this: &Paste) -> Option<DataTransfer>;

    /// A `DataTransfer` whose text stays on JavaScript's side.
    type Transfer;

    #[wasm_bindgen(method, js_name = getData)]
    fn get_data(this: &Transfer, format: &str) -> JsString;

    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Vec<u8>;
}

/// The clipboard's content.
pub fn transfer(event: &Event) -> Option<DataTransfer> {
    event.unchecked_ref::<Paste>().clipboard_data()
}

/// The clipboard's text, not yet copied into the page's memory.
pub fn text(event: &Event) -> Option<JsString> {
    Some(transfer(event)?.unchecked_ref::<Transfer>().get_data("text")).filter(|text| text.length() > 0)
}

/// What the field that is pasted into holds before and after its selection.
pub fn around_selection(event: &Event) -> (String, String) {
    let field: HtmlTextAreaElement = event.target_unchecked_into();
    let [start, end] =
        [field.selection_start(), field.selection_end()].map(|at| at.ok().flatten().unwrap_or(0));
    // The positions count UTF-16 units.
    let text = JsString::from(field.value());
    (text.slice(0, start).into(), text.slice(end, text.length()).into())
}

/// Hands over a text of any length. The browser has just spent a long task on fetching it, so this waits for the next.
pub fn deliver(app: &App, text: JsString, on_text: Callback<String>) {
    let waiting = app.busy.start();
    let copy = move || {
        // Several times as fast as wasm-bindgen's own conversion, which loops over ASCII in JavaScript.
        on_text.emit(String::from_utf8(TextEncoder::new().encode(&text)).unwrap_or_default());
        drop(waiting);
    };
    Timeout::new(0, copy).forget();
}
