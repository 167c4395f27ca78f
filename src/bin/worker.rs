//! The engine as WebAssembly, for the page's workers and the JavaScript API.

pub use magicbyte::worker::{Call, PageSession};

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
