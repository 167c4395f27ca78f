//! The engine's faces toward JavaScript: sessions for the page's workers, and calls for `api.js`.

#[cfg(feature = "engine")]
mod api;
mod files;
mod session;

#[cfg(feature = "engine")]
pub use api::Call;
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

/// Makes a panic reach JavaScript with its message.
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
