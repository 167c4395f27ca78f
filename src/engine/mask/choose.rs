//! Decides which bytes of a subject to overwrite: what the mask covers, and then copies of that anywhere else.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::fields::{FieldContent, PayloadField, bytes_of};
use super::secrets;
use super::subject::MaskSubject;
use crate::decode::Tree;
use crate::protocol::mask::{Mask, SecretKind, is_within};
use crate::protocol::{Role, Span};

/// Shorter text, and shorter numbers, turn up elsewhere by chance.
const MIN_COPIED_TEXT: usize = 4;
const MIN_COPIED_DIGITS: usize = 6;
/// From this length on, a masked value also counts as a piece of a field's name.
const MIN_COPY_IN_NAME: usize = 8;

/// Text that says how the bytes after it are read: in a Protobuf `Any`, and in a group's metadata.
const STEERING_FIELDS: [&str; 2] = [".@type", ".protocol_type"];

/// What some bytes are, which decides what can stand in their place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    Text,
    Name,
    Bytes,
    Number,
    Unread,
}

/// The bytes to overwrite in one subject.
pub type Targets = Vec<(Span, Fill)>;

/// The fields that are masked as secrets, by choice or as copies.
pub type Paths = BTreeSet<String>;

/// Finds copies of the values that are masked.
#[derive(Default)]
pub struct Copies(Vec<AhoCorasick>);

impl Copies {
    /// These, and copies of `values`.
    pub fn and(&self, values: &[Vec<u8>]) -> Self {
        // The other kinds take longer to build than one record takes to search.
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(values);
        let added = (!values.is_empty()).then(|| build().expect("one record's values fit in a searcher"));
        Self(self.0.iter().cloned().chain(added).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where copies lie in `bytes`. Those that overlap are one.
    pub fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for copy in self.0.iter().flat_map(|searcher| searcher.find_overlapping_iter(bytes)) {
            match found.last_mut() {
                Some(last) if copy.start() < last.end && last.start < copy.end() => {
                    *last = last.start.min(copy.start())..last.end.max(copy.end());
                }
                _ => found.push(copy.range()),
            }
        }
        found
    }
}

/// The secret that a field is or holds, and where. No ranges means all of it.
pub fn secret_in(subject: &MaskSubject, field: &PayloadField) -> Option<(SecretKind, Vec<Range<usize>>)> {
    let is_blank =
        field.content != FieldContent::Unread && secrets::is_empty_or_keyword(field.text.as_bytes());
    let is_default = field.runs.is_empty() && field.content != FieldContent::Text;
    if is_blank || is_default {
        return None;
    }
    if let Some(kind) = field.secret {
        return Some((kind, Vec::new()));
    }
    if matches!(field.content, FieldContent::Bytes | FieldContent::Unread) {
        // With no fields to tell where a secret ends, its name or shape anywhere condemns all of them.
        let of_schema = subject.unread_secret.filter(|_| field.content == FieldContent::Unread);
        let of_run = |(span, _): &(Span, Role)| {
            let bytes = bytes_of(&subject.tree, *span);
            let inner = secrets::decompressed(bytes);
            let bytes = inner.as_deref().unwrap_or(bytes);
            secrets::inside(bytes).first().map(|(kind, _)| *kind).or_else(|| secrets::named_in(bytes))
        };
        return Some((of_schema.or_else(|| field.runs.iter().find_map(of_run))?, Vec::new()));
    }
    let mut found = secrets::inside(field.text.as_bytes());
    let encoded =
        secrets::encoded_runs(field.text.as_bytes()).filter(|_| field.content == FieldContent::Text);
    found.extend(encoded.filter_map(|(run, bytes)| Some((secrets::inside(&bytes).first()?.0, run))));
    Some((found.first()?.0, found.into_iter().map(|(_, range)| range).collect()))
}

/// Whether masking all text covers a field.
pub fn is_text(subject: &MaskSubject, field: &PayloadField) -> bool {
    // Kafka Connect's envelope needs its schema to be read, as other formats need theirs.
    let is_schema = subject.tree.json.starts_with(r#"{"schema":{"type":"#)
        && field.path.strip_prefix(&subject.root).is_some_and(|path| is_within(path, ".schema"));
    match field.content {
        _ if subject.is_plumbing
            || is_schema
            || STEERING_FIELDS.iter().any(|name| field.path.ends_with(name)) =>
        {
            false
        }
        FieldContent::Text | FieldContent::Bytes | FieldContent::Unread => true,
        FieldContent::Number => {
            subject.may_be_misread && field.runs.iter().any(|run| is_in_word(&subject.tree, run.0))
        }
        FieldContent::Container => false,
    }
}

/// Whether some bytes are part of a run of letters and digits that chance would rarely give.
fn is_in_word(tree: &Tree, span: Span) -> bool {
    let bytes = &tree.buffers[span.buffer as usize].bytes;
    let margin = MIN_COPIED_TEXT - 1;
    let around = span.range().start.saturating_sub(margin)..bytes.len().min(span.range().end + margin);
    bytes[around].windows(MIN_COPIED_TEXT).any(|run| run.iter().all(u8::is_ascii_alphanumeric))
}

/// The bytes that the mask covers. Adds to `values` those that must not stay anywhere else either.
pub fn covered(subject: &MaskSubject, mask: &Mask, values: &mut Vec<Vec<u8>>, paths: &mut Paths) -> Targets {
    let (tree, mut targets) = (&subject.tree, Targets::new());
    let has_chosen_field = mask.fields.iter().any(|field| is_within(field, &subject.root));
    subject.visit(&mut |field| {
        // A chosen field may lie anywhere in what was not read.
        let is_chosen = mask.covers(field.path) || has_chosen_field && field.content == FieldContent::Unread;
        let secret = secret_in(subject, field).filter(|_| !mask.spares(field.path));
        let before = targets.len();
        let pieces = secret.map(|(_, pieces)| pieces);
        if is_chosen || pieces.as_ref().is_some_and(Vec::is_empty) {
            values.extend(values_of(tree, field));
            add_all(field, &mut targets);
        } else if let Some(pieces) = pieces {
            let texts = pieces.iter().map(|piece| field.text.as_bytes()[piece.clone()].to_vec());
            values.extend(texts.filter(|text| text.len() >= MIN_COPIED_TEXT));
            add_pieces(tree, field, pieces, &mut targets);
        }
        if targets.len() > before {
            paths.insert(field.path.to_owned());
        }
        if mask.all_text && is_text(subject, field) {
            add_all(field, &mut targets);
        }
        let is_inside_chosen = is_chosen && !mask.fields.iter().any(|chosen| chosen == field.path);
        let name = field.name.filter(|_| mask.all_text && !subject.is_plumbing || is_inside_chosen);
        targets.extend(name.filter(|&name| is_data(bytes_of(tree, name))).map(|name| (name, Fill::Name)));
    });
    targets
}

/// Whether a name is a map's key that tells of someone or something, such as an address or a number.
pub fn is_data(name: &[u8]) -> bool {
    name.contains(&b'@') || name.windows(4).any(|run| run.iter().all(u8::is_ascii_digit))
}

fn values_of(tree: &Tree, field: &PayloadField) -> Vec<Vec<u8>> {
    let text = field.text.as_bytes();
    let runs = field.runs.iter().map(|(span, _)| bytes_of(tree, *span));
    let values: Vec<&[u8]> = match field.content {
        FieldContent::Text => vec![text],
        FieldContent::Number if text.len() >= MIN_COPIED_DIGITS => vec![text],
        FieldContent::Bytes => runs.collect(),
        FieldContent::Unread => {
            runs.flat_map(|run| secrets::inside(run).into_iter().map(|(_, piece)| &run[piece])).collect()
        }
        FieldContent::Number | FieldContent::Container => Vec::new(),
    };
    let tells = |value: &&[u8]| value.len() >= MIN_COPIED_TEXT && !secrets::is_empty_or_keyword(value);
    values.into_iter().filter(tells).map(<[u8]>::to_vec).collect()
}

/// The bytes that repeat a masked value.
pub fn copied(subject: &MaskSubject, copies: &Copies, paths: &mut Paths) -> Targets {
    let (tree, mut targets) = (&subject.tree, Targets::new());
    let is_compressed_copy = |span| {
        secrets::decompressed(bytes_of(tree, span)).is_some_and(|inner| !copies.find(&inner).is_empty())
    };
    subject.visit(&mut |field| {
        let (text, before) = (field.text.as_bytes(), targets.len());
        match field.content {
            FieldContent::Text => {
                let encoded = secrets::encoded_runs(text).filter(|(_, bytes)| !copies.find(bytes).is_empty());
                let pieces = copies.find(text).into_iter().chain(encoded.map(|(run, _)| run)).collect();
                add_pieces(tree, field, pieces, &mut targets);
            }
            FieldContent::Bytes if field.runs.iter().any(|&(span, _)| is_compressed_copy(span)) => {
                add_all(field, &mut targets)
            }
            FieldContent::Number if copies.find(text).contains(&(0..text.len())) => {
                add_all(field, &mut targets)
            }
            _ => {}
        }
        // An earlier Protobuf value is one of its field's runs, and not in its text.
        for &(span, _) in
            field.runs.iter().filter(|(_, role)| *role != Role::Text && field.content != FieldContent::Number)
        {
            let fill =
                |copy: &Range<usize>| if copy.len() == span.range().len() { Fill::Bytes } else { Fill::Text };
            targets.extend(
                copies.find(bytes_of(tree, span)).iter().map(|copy| (within(span, copy.clone()), fill(copy))),
            );
        }
        if targets.len() > before {
            paths.insert(field.path.to_owned());
        }
        if let Some(span) = field.name {
            let name = bytes_of(tree, span);
            let counts = |copy: &Range<usize>| copy.len() == name.len() || copy.len() >= MIN_COPY_IN_NAME;
            // Masking the name `password` would only tell what the password is.
            if field.secret.is_none() && copies.find(name).iter().any(counts) {
                targets.push((span, Fill::Name));
            }
        }
    });
    targets
}

fn add_all(field: &PayloadField, targets: &mut Targets) {
    targets.extend(field.runs.iter().map(|&(span, role)| match field.content {
        _ if role == Role::Text => (span, Fill::Text),
        FieldContent::Unread => (span, Fill::Unread),
        FieldContent::Number => (span, Fill::Number),
        _ => (span, Fill::Bytes),
    }));
}

/// Pieces of a field's text. Where the bytes spell it differently, as with escapes, all of it is masked.
fn add_pieces(tree: &Tree, field: &PayloadField, pieces: Vec<Range<usize>>, targets: &mut Targets) {
    match field.runs[..] {
        _ if pieces.is_empty() => {}
        [(span, Role::Text)] if bytes_of(tree, span) == field.text.as_bytes() => {
            targets.extend(pieces.into_iter().map(|piece| (within(span, piece), Fill::Text)));
        }
        _ => add_all(field, targets),
    }
}

fn within(span: Span, piece: Range<usize>) -> Span {
    Span { start: span.start + piece.start as u32, end: span.start + piece.end as u32, ..span }
}
