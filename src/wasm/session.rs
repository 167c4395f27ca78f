//! What a worker keeps for one instance of the page.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::files::FileSource;
use crate::engine::{Router, Session};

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
