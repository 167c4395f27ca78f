//! A session that shares, or that opens a link, as the page does.

use std::io::Read;
use std::rc::Rc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use magicbyte::decode::Tree;
use magicbyte::engine::{Router, Session};
use magicbyte::protocol::inspect::{Document, Extract};
use magicbyte::protocol::mask::Mask;
use magicbyte::protocol::records::{Phase, Status, Step};
use magicbyte::protocol::session::{Configure, Input, InputFile, LoadSchemas, Open};
use magicbyte::protocol::share::{Pack, Packed, Scene, ShareScope, Unpack, Unpacked};
use magicbyte::protocol::{Query, SchemaSource};
use serde_json::Value;

pub struct Tab {
    router: Router,
    pub session: Session,
    pub scene: Scene,
    pub status: Status,
}

impl Tab {
    pub fn open(mut scene: Scene, files: Vec<(String, Vec<u8>)>, schemas: Vec<SchemaSource>) -> Self {
        let described = |(id, (path, bytes)): (u32, (String, Vec<u8>))| {
            (InputFile { id, path, size: bytes.len() as u64 }, bytes)
        };
        let contents: Vec<Vec<u8>>;
        (scene.input.files, contents) = (0..).zip(files).map(described).unzip();
        let (router, session) = (Router::default(), Session::new(Rc::new(contents)));
        let mut tab = Self { router, session, scene, status: Status::default() };
        tab.ask(LoadSchemas(schemas));
        tab.ask(Configure(tab.scene.options.clone()));
        tab.status = tab.ask(Open(tab.scene.input.clone())).status;
        tab.finish();
        tab
    }

    pub fn pasted(text: &str, schemas: Vec<SchemaSource>) -> Self {
        let input = Input { text: text.into(), ..Input::default() };
        Self::open(Scene { input, ..Scene::default() }, Vec::new(), schemas)
    }

    pub fn of_link(code: &str) -> Self {
        let Unpacked { scene, schemas, files } = Self::pasted("", Vec::new()).ask(Unpack(code.into()));
        Self::open(scene, files.into_iter().map(|(path, bytes)| (path, bytes.into_vec())).collect(), schemas)
    }

    pub fn ask<Q: Query>(&mut self, query: Q) -> Q::Reply {
        self.router.ask(&mut self.session, &query).unwrap()
    }

    fn finish(&mut self) {
        while self.status.phase != Phase::Done {
            self.status = self.ask(Step);
        }
    }

    pub fn search(&mut self, text: &str, is_regex: bool) {
        let search = &mut self.scene.find.filter.search;
        (search.text, search.is_regex) = (text.into(), is_regex);
        self.status = self.ask(self.scene.find.clone());
        self.finish();
    }

    pub fn pack(&mut self, scope: ShareScope, record: u32, mask: Mask) -> Packed {
        self.ask(Pack { scene: Scene { record: Some(record), ..self.scene.clone() }, scope, mask })
    }

    /// The record as the command line prints it.
    pub fn text(&mut self, record: u32) -> String {
        String::from_utf8(self.ask(Extract::Document(Document::Record(record))).into_vec()).unwrap()
    }

    pub fn line(&mut self, record: u32) -> Value {
        serde_json::from_str(&self.text(record)).unwrap()
    }

    /// The trees of a record's key and value.
    pub fn trees(&mut self, record: u32) -> Vec<Tree> {
        let record = self.session.record(record).unwrap();
        let explanation = self.session.decoder().explain(&record);
        [explanation.key, explanation.value].into_iter().flatten().map(|part| part.tree).collect()
    }

    /// All that can be got out of a record: its JSON, its headers, and the bytes inside each of its layers.
    pub fn everything(&mut self, record: u32) -> Vec<u8> {
        let buffers = self.trees(record).into_iter().flat_map(|tree| tree.buffers).map(|buffer| buffer.bytes);
        let headers = self.session.record(record).unwrap().headers.unwrap_or_default();
        let headers = headers.into_iter().filter_map(|header| Some(header.value?.into_owned()));
        buffers.chain(headers).chain([self.text(record).into_bytes()]).collect::<Vec<_>>().join(&b'\n')
    }
}

/// The JSON inside a link's code.
pub fn inflated(code: &str) -> String {
    let (packed, mut json) = (BASE64_URL_SAFE_NO_PAD.decode(&code[2..]).unwrap(), String::new());
    flate2::read::ZlibDecoder::new(&packed[..]).read_to_string(&mut json).unwrap();
    json
}

pub fn holds(bytes: &[u8], text: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(bytes, text.as_ref()).is_some()
}
