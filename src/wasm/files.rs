//! Bytes that JavaScript holds, read by slices.

use wasm_bindgen::prelude::*;

use super::message_of;
use crate::engine::Files;

#[wasm_bindgen]
extern "C" {
    /// The page's dropped files, or the inputs of one call of the API.
    pub type FileSource;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_slice(this: &FileSource, file: u32, at: f64, into: &mut [u8]) -> Result<(), JsValue>;
}

impl Files for FileSource {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        self.read_slice(file, at as f64, into).map_err(message_of)
    }
}
