//! As much of the engine as explains a paste. The site loads it first, and the whole one when that is needed.

pub use magicbyte::wasm::PageSession;

fn main() {
    magicbyte::wasm::throw_panics();
}
