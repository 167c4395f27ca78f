//! The inspector's queries, asked as the page asks them.

use std::rc::Rc;

use magicbyte::engine::{Files, Router, Session};
use magicbyte::protocol::inspect::{
    Document, Extract, Folding, HexBytes, Inspect, Lines, Locate, Located, Notation, Paint, Selection,
    TreeRows,
};
use magicbyte::protocol::session::{Input, LoadSchemas, Open};
use magicbyte::protocol::{Query, Role, Side, Span};

use crate::support::source;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: u32, _: u64, _: &mut [u8]) -> Result<(), String> {
        unreachable!("these tests paste their input")
    }
}

struct Page(Router, Session);

impl Page {
    fn with(text: &str) -> Self {
        let mut page = Self(Router::default(), Session::new(Rc::new(NoFiles)));
        page.ask(Open(Input { text: text.into(), ..Input::default() }));
        page
    }

    fn ask<Q: Query>(&mut self, query: Q) -> Q::Reply {
        self.0.ask(&mut self.1, &query).unwrap()
    }

    fn rows(&mut self, folding: &Folding) -> Vec<String> {
        let window = self.ask(TreeRows { record: 0, folding: folding.clone(), rows: 0..u32::MAX });
        window
            .rows
            .iter()
            .map(|row| format!("{}{} {}", " ".repeat(row.depth as usize), row.name, row.value))
            .collect()
    }

    fn locate(&mut self, folding: &Folding, selection: Selection) -> Option<Located> {
        self.ask(Locate { record: 0, folding: folding.clone(), selection })
    }
}

const JSON: &str = r#"{"a":[1,{"b":"x"}],"c":null}"#;
const SCHEMA: &str =
    r#"{"type":"record","name":"R","fields":[{"name":"n","type":"long"},{"name":"s","type":"string"}]}"#;

#[test]
fn folding_hides_rows_and_a_hidden_byte_names_what_to_open() {
    let (mut page, mut folding) = (Page::with(JSON), Folding::default());
    assert_eq!(
        page.rows(&folding),
        ["value 2 fields", " a 2 items", "  [0] 1", "  [1] 1 field", "   b \"x\"", " c null"]
    );
    folding.toggle(1);
    assert_eq!(page.rows(&folding), ["value 2 fields", " a 2 items", " c null"]);
    let at = JSON.find('x').unwrap() as u32;
    let located = page.locate(&folding, Selection::Byte { buffer: 0, at }).unwrap();
    assert_eq!((located.path.as_str(), located.row, located.closed), ("value.a[1].b", None, vec![1]));
}

#[test]
fn a_new_schema_explains_the_same_bytes_again() {
    let mut page = Page::with("00 00 00 00 07 d0 01 02 41 ff");
    assert!(!page.ask(Inspect(0)).findings.is_empty());
    page.ask(LoadSchemas(vec![source(Some("7"), "r.avsc", SCHEMA)]));
    let [framing, value, length, text] =
        [Role::Framing, Role::Value, Role::Length, Role::Text].map(Paint::Role);
    let window = page.ask(HexBytes { record: 0, buffer: 0, bytes: 4..99 });
    assert_eq!(window.paints[..5], [framing, value, value, length, text]);
    assert!(matches!(window.paints[5], Paint::Unclaimed | Paint::Failed));
    let segments = page.ask(Inspect(0)).segments;
    assert_eq!(segments[..2].iter().map(|it| it.span.range()).collect::<Vec<_>>(), [0..5, 5..9]);
}

#[test]
fn long_values_are_cut_on_screen_and_whole_when_copied() {
    let text = "é".repeat(50_000);
    let mut page = Page::with(&format!("[\"{text}\"]"));
    assert!(page.rows(&Folding::default())[1].len() < 500);
    let lines = page.ask(Lines { document: Document::Data(0, Side::Value), lines: 0..9 });
    assert!(lines.total == 3 && lines.rows[1].value.ends_with('…'));
    assert_eq!(*page.ask(Extract::Field(0, 1)), text.as_bytes());
    assert_eq!(page.ask(Extract::Bytes(0, Side::Value, Notation::Raw)).len(), text.len() + 4);
}

#[test]
fn every_byte_of_damaged_input_finds_a_field_that_holds_it() {
    let (mut random, folding) = (fastrand::Rng::with_seed(7), Folding::default());
    for round in 0..200 {
        let mut bytes = if round % 2 == 0 { JSON.into() } else { b"\0\0\0\0\x07\xd0\x01\x06DHL".to_vec() };
        let damaged = random.usize(..bytes.len());
        bytes[damaged] = random.u8(..);
        bytes.truncate(random.usize(4..=bytes.len()));
        let mut page = Page::with(&format!("0x{}", hex::encode(&bytes)));
        page.ask(LoadSchemas(vec![source(Some("7"), "r.avsc", SCHEMA)]));
        for at in 0..bytes.len() as u32 {
            let located = page.locate(&folding, Selection::Byte { buffer: 0, at }).unwrap();
            assert!(located.span.range().contains(&(at as usize)) && located.row.is_some(), "{bytes:?} {at}");
        }
    }
}

/// A share link can hold any selection.
#[test]
fn selections_and_windows_past_the_end_are_harmless() {
    let (mut page, folding) = (Page::with(JSON), Folding { collapsed: true, toggled: vec![u32::MAX, 3] });
    let far = u32::MAX;
    for selection in [Selection::Field(far), Selection::Row(far), Selection::Byte { buffer: 0, at: far }] {
        assert_eq!(page.locate(&folding, selection), None);
    }
    let backwards = Span { buffer: 0, start: far, end: 1 };
    assert_eq!(page.locate(&folding, Selection::Bytes(backwards)).unwrap().path, "value");
    assert!(page.ask(HexBytes { record: 0, buffer: 0, bytes: far - 1..far }).bytes.is_empty());
    assert!(page.ask(TreeRows { record: 0, folding, rows: far - 1..far }).rows.is_empty());
}
