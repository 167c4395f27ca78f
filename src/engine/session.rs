//! One page's or one embed's input, schemas and options.

use std::{rc::Rc, sync::Arc};

use super::Router;
use crate::protocol::session::{LoadSchemas, LoadedSchemas};
use crate::schema::Library;

/// Reads the user's files by slices, so that the engine itself touches no file system.
pub trait Files {
    /// Fills `into` from position `at` of a file.
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String>;
}

/// The state behind one page or one embed.
pub struct Session {
    pub(super) files: Rc<dyn Files>,
    pub(super) library: Arc<Library>,
}

impl Session {
    /// A session with no input yet.
    pub fn new(files: Rc<dyn Files>) -> Self {
        Self { files, library: Arc::default() }
    }

    /// The files it reads.
    pub fn files(&self) -> &dyn Files {
        &*self.files
    }

    fn load_schemas(&mut self, LoadSchemas(sources): LoadSchemas) -> Result<LoadedSchemas, String> {
        self.library = Arc::new(Library::load(&sources));
        let schemas = self.library.schemas().iter().map(|schema| schema.summary.clone()).collect();
        Ok(LoadedSchemas { schemas, findings: self.library.findings().to_vec() })
    }
}

pub(super) fn routes(router: &mut Router) {
    router.add(Session::load_schemas);
}
