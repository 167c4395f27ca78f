//! Holds each field's bytes and notes to the files in `tests/explained`.
//!
//! A file opens with its input, one `name: value` to a line, and after a blank line has the explanation. To write the
//! explanations again, run this test with `UPDATE_EXPLAINED=1`, and check the difference against the specification.

use std::fmt::Write;
use std::sync::Arc;
use std::{collections::BTreeSet, fs};

use magicbyte::decode::{NodeKind, Tree};
use magicbyte::decoder::Decoder;
use magicbyte::kafka::log::{self, Batch};
use magicbyte::kafka::record::{Header, Record};
use magicbyte::protocol::{Options, Span};
use magicbyte::schema::Library;

use crate::support::source;

/// The explanation of an input, and the formats that it was read in.
fn explain(input: &str) -> (String, Vec<String>) {
    let (mut record, mut options, mut schemas) = (Record::default(), Options::default(), Vec::new());
    for (name, text) in input.lines().filter_map(|line| line.split_once(": ")) {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        match name {
            "batch" => {
                return (rows(&log::explain(Batch::new(&hex::decode(text).unwrap()).unwrap())), Vec::new());
            }
            "schema" => {
                let (id, file) = first.split_once('=').unwrap();
                schemas.push(source(Some(id), file, rest));
            }
            "format" => {
                (options.choices.key.format, options.choices.value.format) =
                    (Some(text.into()), Some(text.into()))
            }
            "charset" => options.charset = Some(text.into()),
            "topic" => record.topic = Some(text.into()),
            "header" => {
                let header =
                    Header { key: first.as_bytes().into(), value: Some(hex::decode(rest).unwrap().into()) };
                record.headers.get_or_insert_default().push(header);
            }
            "key" => record.key = hex::decode(text).ok().into(),
            "value" => record.value = hex::decode(text).ok().into(),
            _ => panic!("no input is called {name}"),
        }
    }
    let explanation = Decoder::new(options, Arc::new(Library::load(&schemas))).unwrap().explain(&record);
    let parts = [("key", explanation.key), ("value", explanation.value)];
    let parts = parts.into_iter().filter_map(|(side, part)| Some((side, part?)));
    parts
        .map(|(side, part)| {
            (format!("{side}: {}\n{}", part.summary.title, rows(&part.tree)), part.summary.format)
        })
        .unzip()
}

/// Each row of the tree, and under it the runs of bytes that belong to it.
fn rows(tree: &Tree) -> String {
    let range = |Span { buffer, start, end }: Span| match buffer {
        0 => format!("{start}..{end}"),
        _ => format!("#{buffer} {start}..{end}"),
    };
    let (mut text, mut depths) = (String::new(), Vec::new());
    for (index, node) in tree.nodes.iter().enumerate() {
        depths.push(node.parent.map_or(0, |parent| depths[parent as usize] + 1));
        let indent = "  ".repeat(depths[index]);
        let value = match node.kind {
            NodeKind::Object => "{}",
            NodeKind::Array => "[]",
            _ => tree.value(node),
        };
        let name = tree.name(node).map(|name| format!("{name}: ")).unwrap_or_default();
        let notes = [&*node.type_name, &*node.note]
            .map(|note| if note.is_empty() { String::new() } else { format!("  ({note})") });
        writeln!(text, "{:<12}{indent}{name}{value}{}", range(node.span), notes.concat()).unwrap();
        for mark in
            tree.marks.iter().filter(|mark| mark.node as usize == index && mark.span.start < mark.span.end)
        {
            let bytes = &tree.buffers[mark.span.buffer as usize].bytes[mark.span.range()];
            let shown =
                hex::encode(&bytes[..bytes.len().min(10)]) + if bytes.len() > 10 { "…" } else { "" };
            let line = format!(
                "{:<12}{indent}  | {shown} {} {}",
                range(mark.span),
                <&str>::from(mark.role),
                mark.note
            );
            writeln!(text, "{}", line.trim_end()).unwrap();
        }
    }
    for gap in (0..tree.buffers.len() as u32)
        .flat_map(|buffer| tree.unclaimed(buffer).into_iter().map(move |gap| Span::new(buffer, gap)))
    {
        writeln!(text, "{:<12}unclaimed", range(gap)).unwrap();
    }
    text
}

#[test]
fn every_format_explains_its_bytes_as_written_down() {
    let mut formats = BTreeSet::new();
    for path in fs::read_dir("tests/explained").unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let (input, expected) = text.split_once("\n\n").unwrap();
        let (explained, read_in) = explain(input);
        formats.extend(read_in);
        match std::env::var_os("UPDATE_EXPLAINED") {
            Some(_) => fs::write(&path, format!("{input}\n\n{explained}")).unwrap(),
            None => assert!(explained == expected, "{} is now:\n{explained}", path.display()),
        }
    }
    let all = magicbyte::formats::built_in();
    let missing: Vec<_> =
        all.iter().map(|format| format.name()).filter(|name| !formats.contains(*name)).collect();
    assert!(missing.is_empty(), "tests/explained has no file for {missing:?}");
}
