//! Reads an input as the form that was named, or as the one that fits best.

use super::form_match::{Confidence, FormContent, FormMatch};
use super::forms::{self, FORMS, Form, Holds};
use super::input_text::{InputOrigin, InputText};
use super::refusal::Refusal;
use super::{dumps, notes, tidy};
use crate::decode::limits::MAX_PASTE_BYTES;
use crate::kafka::record::Header;
use crate::protocol::{Code, Finding, Severity};

/// Past this size, the forms after the chosen one are not tried. A guess still offers the text itself.
const COMPARED_BYTES: usize = 256 << 10;

/// One way to read an input.
#[derive(Debug)]
pub struct FormReading {
    /// The name of the form it was read as.
    pub form: &'static str,
    /// No records at all, if it could not be read; a finding then says why.
    pub content: FormContent,
    /// About the input as a whole.
    pub findings: Vec<Finding>,
    /// The other forms that also read it, each to a different result.
    pub alternatives: Vec<&'static str>,
}

/// Reads pasted text or a file's bytes as `form`, or as the form that fits best.
///
/// ```
/// use magicbyte::sources::text::{FormContent, read};
/// let reading = read(b"[0, 7, -12]", None);
/// assert!(matches!(reading.content, FormContent::Bytes(bytes) if bytes == [0, 7, 0xf4]));
/// ```
pub fn read(bytes: &[u8], form: Option<&str>) -> FormReading {
    read_from(InputOrigin::Paste, bytes, form)
}

/// The same for input of any origin.
pub fn read_from(origin: InputOrigin, bytes: &[u8], form: Option<&str>) -> FormReading {
    read_among(bytes, form, origin, |_| true)
}

/// Reads a lone key or value. Text such as `user:1` is not taken for headers, nor JSON for records.
pub fn read_part(origin: InputOrigin, bytes: &[u8], form: Option<&str>) -> FormReading {
    read_among(bytes, form, origin, |form| form.holds == Holds::Bytes)
}

/// The same for pasted text.
pub fn read_bytes(bytes: &[u8], form: Option<&str>) -> FormReading {
    read_part(InputOrigin::Paste, bytes, form)
}

/// Reads headers alone, as lines, as JSON, or as Java or Python print them.
pub fn read_headers(bytes: &[u8]) -> (Vec<Header<'static>>, Vec<Finding>) {
    let FormReading { content, mut findings, .. } = read(bytes, Some("headers"));
    let FormContent::Records(records) = content else { return (Vec::new(), findings) };
    findings.extend(dumps::headers::split_at_commas(bytes));
    (records.into_iter().flat_map(|record| record.headers.unwrap_or_default()).collect(), findings)
}

fn read_among(
    bytes: &[u8],
    name: Option<&str>,
    origin: InputOrigin,
    allowed: fn(&Form) -> bool,
) -> FormReading {
    let name = name.filter(|&name| name != "auto");
    if bytes.len() > MAX_PASTE_BYTES {
        return reading(&forms::RAW, FormMatch::nothing(too_large(), Confidence::Sure));
    }
    let whole = tidy::without_bom(bytes);
    let tidied = tidy::plain(&whole);
    let input = InputText { origin, ..InputText::new(bytes, &whole, &tidied, name.is_some()) };
    let Some(name) = name else { return detect(&input, allowed, bytes.len() <= COMPARED_BYTES) };
    read_as(&input, name)
}

pub(super) fn read_as(input: &InputText, name: &str) -> FormReading {
    let Some(form) = Form::named(name) else {
        return reading(&forms::RAW, FormMatch::nothing(no_such_form(name), Confidence::Sure));
    };
    let found = form
        .read(input)
        .unwrap_or_else(|refusal| FormMatch::nothing(unreadable(form, input, refusal), Confidence::Sure));
    reading(form, found)
}

/// Reads `input` as the first form that fits. If it `compares`, it also tries the later ones.
pub(super) fn detect(input: &InputText, allowed: fn(&Form) -> bool, compares: bool) -> FormReading {
    let mut chosen: Option<(&Form, FormMatch)> = None;
    let mut others: Vec<(&Form, FormMatch)> = Vec::new();
    for form in FORMS.iter().filter(|form| allowed(form)) {
        let Ok(found) = form.read(input) else { continue };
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
        chosen.unwrap_or_else(|| (&forms::RAW, FormMatch::bytes(input.file.to_vec(), Confidence::Sure)));
    let mut alternatives: Vec<&Form> = Vec::new();
    for (index, (other, reading)) in others.iter().enumerate() {
        let mut earlier = others[..index].iter().map(|(_, earlier)| earlier).chain([&found]);
        if !earlier.any(|earlier| earlier.same_content(reading)) {
            alternatives.push(other);
        }
    }
    if !compares && found.confidence == Confidence::Guess && input.text.is_some() {
        alternatives.push(&forms::TEXT);
    }
    if !alternatives.is_empty() && !found.is_guessed() {
        found.findings.push(form_guessed(input.origin, form, &alternatives));
    }
    FormReading { alternatives: alternatives.iter().map(|form| form.name).collect(), ..reading(form, found) }
}

fn reading(form: &Form, found: FormMatch) -> FormReading {
    FormReading {
        form: form.name,
        content: found.content,
        findings: found.findings,
        alternatives: Vec::new(),
    }
}

/// Several forms read the input, and differently.
pub(super) fn form_guessed(origin: InputOrigin, form: &Form, others: &[&Form]) -> Finding {
    let others: Vec<_> = others.iter().map(|other| format!("`{}`", other.name)).collect();
    let subject = if origin == InputOrigin::KeyField { "key" } else { "input" };
    let problem =
        format!("The {subject} was read as `{}`, but it also reads as {}.", form.name, others.join(" or "));
    notes::guessed(&problem, "If the result looks wrong, choose the other reading.")
}

/// The form that the user chose does not read the input.
fn unreadable(form: &Form, input: &InputText, refusal: Refusal) -> Finding {
    let (line, column) = input.place(refusal.at);
    let problem = format!(
        "The input cannot be read as `{}`: line {line}, column {column} should have {}, and has {}.",
        form.name,
        refusal.expected,
        notes::quoted(refusal.at)
    );
    Finding::new(Code::InputUnreadable, Severity::Error, problem, "Correct it, or choose another reading.")
}

fn no_such_form(name: &str) -> Finding {
    let names: Vec<_> = FORMS.iter().map(|form| form.name).collect();
    let advice = format!("The forms are: auto, {}.", names.join(", "));
    Finding::new(Code::InputUnreadable, Severity::Error, format!("There is no input form `{name}`."), advice)
}

fn too_large() -> Finding {
    let problem = format!(
        "The input is larger than the limit of {} MiB for one message or paste.",
        MAX_PASTE_BYTES >> 20
    );
    let advice = "Log segments and dumps with one record after another can be of any size.";
    Finding::new(Code::LimitExceeded, Severity::Error, problem, advice)
}
