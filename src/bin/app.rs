//! The page. JavaScript calls `mount` once for each instance.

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

fn main() {
    #[cfg(debug_assertions)]
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
