//! The page. JavaScript calls `mount` once for each instance.

use magicbyte::protocol::Options;
use magicbyte::ui::{self, host::Host};
use wasm_bindgen::prelude::*;

/// An instance that is on screen. It stays there if this handle is dropped.
#[wasm_bindgen]
pub struct Instance(Box<dyn FnOnce()>);

#[wasm_bindgen]
impl Instance {
    /// Removes it.
    pub fn destroy(self) {
        self.0();
    }
}

/// Draws an instance inside `root`.
#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: Host) -> Instance {
    let handle = ui::mount(root, host);
    Instance(Box::new(|| handle.destroy()))
}

/// The declared options with their defaults, as a JSON object. The element has an attribute for each.
#[wasm_bindgen(js_name = optionDefaults)]
pub fn option_defaults() -> String {
    let defaults = Options::DECLARED.iter().map(|option| (option.name, option.default()));
    serde_json::Value::from_iter(defaults).to_string()
}

fn main() {
    #[cfg(debug_assertions)]
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
