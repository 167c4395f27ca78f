//! The forms that people paste, and tools' record dumps.
//!
//! Every form in `forms` says how sure it is that an input is its own. The first that is sure, or at least
//! willing to guess, wins, and a guess is always reported with the other readings.

mod attempt;
mod dumps;
mod forms;
mod headers;
mod json;
mod notation;
mod notes;
mod plain;
mod scan;
pub mod shared;
mod source;
pub mod stream;
mod tidy;
mod unescape;

use attempt::{Confidence, Found};
pub use forms::{FORMS, Form, Holds};
pub use source::Origin;
use source::Source;

use crate::decode::limits::MAX_PASTE_BYTES;
use crate::kafka::record::{Header, Record};
use crate::protocol::Finding;

/// Past this size, the forms after the chosen one are not tried. A guess still offers the text itself.
const COMPARED_BYTES: usize = 256 << 10;

/// What an input holds.
#[derive(Debug)]
pub enum Content {
    /// Lone bytes: a value, or perhaps a batch.
    Bytes(Vec<u8>),
    Records(Vec<Record<'static>>),
}

/// One way to read an input.
#[derive(Debug)]
pub struct Reading {
    /// The name of the form it was read as.
    pub form: &'static str,
    /// No records at all, if it could not be read; a finding then says why.
    pub content: Content,
    /// About the input as a whole.
    pub findings: Vec<Finding>,
    /// The other forms that also read it, each to a different result.
    pub alternatives: Vec<&'static str>,
}

/// Reads pasted text or a file's bytes as `form`, or as the form that fits best.
///
/// ```
/// use magicbyte::sources::text::{Content, read};
/// let reading = read(b"[0, 7, -12]", None);
/// assert!(matches!(reading.content, Content::Bytes(bytes) if bytes == [0, 7, 0xf4]));
/// ```
pub fn read(bytes: &[u8], form: Option<&str>) -> Reading {
    read_from(Origin::Paste, bytes, form)
}

/// The same for input of any origin.
pub fn read_from(origin: Origin, bytes: &[u8], form: Option<&str>) -> Reading {
    read_among(bytes, form, origin, |_| true)
}

/// Reads a lone key or value. Text such as `user:1` is not taken for headers, nor JSON for records.
pub fn read_part(origin: Origin, bytes: &[u8], form: Option<&str>) -> Reading {
    read_among(bytes, form, origin, |form| form.holds == Holds::Bytes)
}

/// The same for pasted text.
pub fn read_bytes(bytes: &[u8], form: Option<&str>) -> Reading {
    read_part(Origin::Paste, bytes, form)
}

/// Reads headers alone, as lines, as JSON, or as Java or Python print them.
pub fn read_headers(bytes: &[u8]) -> (Vec<Header<'static>>, Vec<Finding>) {
    let Reading { content, mut findings, .. } = read(bytes, Some("headers"));
    let Content::Records(records) = content else { return (Vec::new(), findings) };
    findings.extend(headers::split_at_commas(bytes));
    (records.into_iter().flat_map(|record| record.headers.unwrap_or_default()).collect(), findings)
}

fn read_among(bytes: &[u8], name: Option<&str>, origin: Origin, allowed: fn(&Form) -> bool) -> Reading {
    let name = name.filter(|&name| name != "auto");
    if bytes.len() > MAX_PASTE_BYTES {
        return reading(&forms::RAW, Found::nothing(notes::too_large(), Confidence::Sure));
    }
    let whole = tidy::without_bom(bytes);
    let tidied = tidy::plain(&whole);
    let source = Source { origin, ..Source::new(bytes, &whole, &tidied, name.is_some()) };
    let Some(name) = name else { return detect(&source, allowed, bytes.len() <= COMPARED_BYTES) };
    read_as(&source, name)
}

fn read_as(source: &Source, name: &str) -> Reading {
    let Some(form) = Form::named(name) else {
        return reading(&forms::RAW, Found::nothing(notes::no_such_form(name), Confidence::Sure));
    };
    let found = form
        .read(source)
        .unwrap_or_else(|refusal| Found::nothing(notes::unreadable(form, source, refusal), Confidence::Sure));
    reading(form, found)
}

/// Reads `source` as the first form that fits. If it `compares`, it also tries the later ones.
fn detect(source: &Source, allowed: fn(&Form) -> bool, compares: bool) -> Reading {
    let mut chosen: Option<(&Form, Found)> = None;
    let mut others: Vec<(&Form, Found)> = Vec::new();
    for form in FORMS.iter().filter(|form| allowed(form)) {
        let Ok(found) = form.read(source) else { continue };
        match found.confidence {
            Confidence::Unlikely => {}
            Confidence::Guess | Confidence::Sure if chosen.is_none() => chosen = Some((form, found)),
            _ => others.push((form, found)),
        }
        if chosen.as_ref().is_some_and(|(_, found)| {
            !compares || (found.confidence == Confidence::Sure && !found.is_guessed())
        }) {
            break;
        }
    }
    let (form, mut found) =
        chosen.unwrap_or_else(|| (&forms::RAW, Found::bytes(source.file.to_vec(), Confidence::Sure)));
    let mut alternatives: Vec<&Form> = Vec::new();
    for (index, (other, reading)) in others.iter().enumerate() {
        let mut earlier = others[..index].iter().map(|(_, earlier)| earlier).chain([&found]);
        if !earlier.any(|earlier| earlier.same_content(reading)) {
            alternatives.push(other);
        }
    }
    if !compares && found.confidence == Confidence::Guess && source.text.is_some() {
        alternatives.push(&forms::TEXT);
    }
    if !alternatives.is_empty() && !found.is_guessed() {
        found.findings.push(notes::form_guessed(source.origin, form, &alternatives));
    }
    Reading { alternatives: alternatives.iter().map(|form| form.name).collect(), ..reading(form, found) }
}

fn reading(form: &Form, found: Found) -> Reading {
    Reading { form: form.name, content: found.content, findings: found.findings, alternatives: Vec::new() }
}
