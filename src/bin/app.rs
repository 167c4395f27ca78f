//! The page. JavaScript calls `mount` once for each instance.

use magicbyte::ui::{self, host::Host};
use wasm_bindgen::prelude::*;

/// Draws an instance inside `root`.
#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: Host) {
    ui::mount(root, host);
}

fn main() {
    #[cfg(debug_assertions)]
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
