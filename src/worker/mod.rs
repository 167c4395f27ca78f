//! The engine's face toward JavaScript: sessions for the page's workers.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::engine::{Files, Router, Session};

#[wasm_bindgen]
extern "C" {
    /// Bytes that JavaScript holds, read by slices.
    pub type FileSource;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_slice(this: &FileSource, file: u32, at: f64, into: &mut [u8]) -> Result<(), js_sys::Error>;
}

impl Files for FileSource {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        self.read_slice(file, at as f64, into).map_err(|error| error.message().into())
    }
}

/// The session of one instance of the page.
#[wasm_bindgen]
pub struct PageSession {
    router: Router,
    session: Session,
}

#[wasm_bindgen]
impl PageSession {
    /// Starts with no input.
    #[wasm_bindgen(constructor)]
    pub fn new(files: FileSource) -> Self {
        Self { router: Router::default(), session: Session::new(Rc::new(files)) }
    }

    /// Answers one query. A refusal is thrown as a string; anything else thrown means that the engine broke.
    pub fn answer(&mut self, name: &str, body: &[u8]) -> Result<Vec<u8>, String> {
        self.router.answer(&mut self.session, name, body)
    }
}
