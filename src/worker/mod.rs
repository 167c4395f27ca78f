//! The engine's faces toward JavaScript: sessions for the page's workers, and calls for `api.js`.

mod call;
mod files;
mod script_format;
mod session;
mod values;

pub use call::Call;
pub use session::PageSession;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

/// The message of whatever JavaScript threw.
fn message_of(thrown: JsValue) -> String {
    thrown.dyn_ref::<js_sys::Error>().map_or_else(|| to_text(&thrown), |error| error.message().into())
}
