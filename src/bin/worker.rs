//! The engine as WebAssembly, for the page's workers.

pub use magicbyte::wasm::PageSession;

fn main() {
    magicbyte::wasm::throw_panics();
}
