//! The whole engine as WebAssembly, for the page's workers and the JavaScript API.

pub use magicbyte::wasm::{Call, PageSession};

fn main() {
    magicbyte::wasm::throw_panics();
}
