//! The engine as WebAssembly, for the JavaScript API.

pub use magicbyte::wasm::Call;

fn main() {
    magicbyte::wasm::throw_panics();
}
