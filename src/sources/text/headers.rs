//! Headers on their own: as lines, as JSON, and as kcat, Java and Python print them.

use std::borrow::Cow;

use super::attempt::{Attempt, Confidence, ENOUGH_RECORDS, Found, Refusal};
use super::dumps::{consumer_record, json::headers_of, json::is_our_header};
use super::json::Json;
use super::notes;
use super::scan::{self, has_controls, unindented};
use super::source::Source;
use crate::kafka::headers::known::{self, Layout};
use crate::kafka::record::{Header, Record};
use crate::protocol::{Action, Finding};

/// How far below a stack trace's first line its first frame is looked for.
const MESSAGE_LINES: usize = 20;

/// Reads headers in any of their notations.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    let body = source.body.trim_ascii();
    if let Some(headers) = consumer_record::headers_alone(body) {
        return Ok(found(headers, Confidence::Sure));
    }
    if super::json::starts_document(body) {
        return read_json(body, source.chosen);
    }
    if !source.chosen && !are_lines(source) {
        return Err(Refusal::new(body, "a line such as key=value"));
    }
    let headers = read_lines(source.body)?;
    let confidence = if headers.len() > 1 { Confidence::Sure } else { Confidence::Guess };
    Ok(found(headers, confidence))
}

fn found(headers: Vec<Header>, confidence: Confidence) -> Found {
    let record = Record { headers: Some(headers), ..Record::default() };
    Found::records(vec![record.into_owned()], confidence)
}

fn read_json(body: &[u8], chosen: bool) -> Attempt<'_> {
    let refusal = Refusal::new(body, "a complete JSON array of objects with a key and a value");
    let json = Json::whole(body).ok_or(refusal)?;
    if json.items().next().is_some()
        && json.items().all(|item| is_our_header(item) && (chosen || item.get("wireSize").is_some()))
    {
        return Ok(found(headers_of(json).ok_or(refusal)?, Confidence::Sure));
    }
    let is_pair = |item: Json| {
        let is_part = |(name, _): (Json, Json)| matches!(name.0, b"\"key\"" | b"\"value\"");
        let is_plain =
            item.get("value").is_none_or(|value| !value.is_object() || value.byte_array().is_some());
        item.get("key").is_some_and(Json::is_string) && item.members().all(is_part) && is_plain
    };
    let all_pairs = json.items().next().is_some() && json.items().all(is_pair);
    let mut headers = headers_of(json).filter(|_| chosen || all_pairs).ok_or(refusal)?;
    headers.iter_mut().for_each(read_hex);
    Ok(found(headers, Confidence::Sure))
}

/// Turns `0x…` into bytes. In a key it stays text unless the bytes could not have been typed.
fn read_hex(header: &mut Header) {
    let bytes_of = |text: &[u8]| hex::decode(text.strip_prefix(b"0x")?).ok();
    if let Some(bytes) = header.value.as_deref().and_then(bytes_of) {
        header.value = Some(bytes.into());
    }
    if let Some(bytes) = bytes_of(&header.key).filter(|bytes| str::from_utf8(bytes).is_err()) {
        header.key = bytes.into();
    }
}

/// One line, as a header if it can be one.
#[derive(Clone)]
struct Line<'a> {
    text: &'a [u8],
    key: &'a [u8],
    /// `None` without a separator.
    value: Option<&'a [u8]>,
    /// Whether it can only be the middle of a stack trace.
    is_trace: bool,
}

impl<'a> Line<'a> {
    #[inline(never)]
    fn new(text: &'a [u8]) -> Self {
        let at = memchr::memchr2(b'=', b':', text);
        let (key, value) = (&text[..at.unwrap_or(text.len())], at.map(|at| text[at + 1..].trim_ascii()));
        Self { text, key: key.trim_ascii(), value, is_trace: is_trace_line(text) }
    }

    /// Whether it would be taken for a header by someone who did not know what the text is.
    fn looks_like_header(&self) -> bool {
        is_name(self.key)
            && !self.names_exception()
            && self.value.is_some_and(|value| !value.starts_with(b"//"))
    }

    /// Whether it is an exception's class and message, as the first line of a stack trace is.
    fn names_exception(&self) -> bool {
        let has_equals_sign = self.text.iter().find(|byte| matches!(byte, b'=' | b':')) == Some(&b'=');
        is_exception(self.key) && !has_equals_sign
    }
}

/// Whether the text is what header keys usually are: one word that does not start with a digit.
pub fn is_name(key: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$' | b'@' | 0x80..);
    key.len() <= 256
        && key.first().is_some_and(is_letter)
        && key
            .iter()
            .all(|byte| is_letter(byte) || byte.is_ascii_digit() || matches!(byte, b'-' | b'.' | b'/'))
}

/// Whether the text names a Java exception's class, as the first line of a stack trace does.
fn is_exception(name: &[u8]) -> bool {
    (name.ends_with(b"Exception") || name.ends_with(b"Error"))
        && matches!(scan::rsplit_once(name, b"."), Some((_, [b'A'..=b'Z', ..])))
}

/// Whether a header's key says that its value is a stack trace.
pub fn names_trace(key: &[u8]) -> bool {
    key.array_windows::<10>().any(|word| word[4] | 0x20 == b'k' && word.eq_ignore_ascii_case(b"stacktrace"))
}

/// Whether a line can only be the middle of a stack trace.
pub fn is_trace_line(line: &[u8]) -> bool {
    let line = unindented(line);
    let start: &[u8] = match line.first() {
        Some(b'a') => b"at ",
        Some(b'.') => b"... ",
        Some(b'C') => b"Caused by: ",
        Some(b'S') => b"Suppressed: ",
        Some(b'F') => b"File \"",
        Some(b'T') => b"Traceback (",
        _ => return false,
    };
    line.starts_with(start)
}

/// The lines, without the indentation that they share with the first.
fn dedented(body: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let indentation = &body[..body.len() - unindented(body).len()];
    scan::lines(body).map(move |line| Line::new(line.strip_prefix(indentation).unwrap_or(line)))
}

/// How many headers the text has, if it starts with one and its other lines are headers or belong to one.
pub fn count_lines(body: &[u8]) -> usize {
    let mut lines = dedented(body).filter(|line| !line.text.trim_ascii().is_empty());
    if !lines.next().is_some_and(|first| first.looks_like_header()) {
        return 0;
    }
    let (mut headers, mut strays, has_frames) = (1, 0, lines.clone().any(|line| line.is_trace));
    for line in lines.filter(|line| !line.is_trace) {
        if line.looks_like_header() || line.names_exception() && line.value.is_some() && !has_frames {
            headers += 1;
        } else if !line.text.starts_with(b" ") && !line.text.starts_with(b"\t") {
            strays += 1;
        }
    }
    if has_frames || strays * 2 < headers { headers } else { 0 }
}

/// Whether `auto` takes the input for header lines. Binary data needs to show more of them than text.
pub fn are_lines(source: &Source) -> bool {
    let first_line = scan::split_line(source.head).0;
    let needed = if source.is_binary() { 2 } else { 1 };
    !has_controls(Line::new(first_line).key) && count_lines(source.head) >= needed
}

fn read_lines(body: &[u8]) -> Result<Vec<Header<'_>>, Refusal<'_>> {
    let mut headers: Vec<Header> = Vec::new();
    let (mut is_multiline, mut has_frames) = (false, false);
    let mut blank_lines = 0;
    let mut lines = dedented(body).peekable();
    while let Some(line) = lines.next() {
        if line.text.trim_ascii().is_empty() {
            blank_lines += 1;
            continue;
        }
        let precedes_trace = lines.peek().is_some_and(|next| next.is_trace);
        // An exception's message can have lines that look like headers.
        let is_message = !has_frames
            && headers.last().is_some_and(|header| names_trace(&header.key))
            && !names_trace(line.key)
            && known::lookup(line.key).is_none()
            && lines
                .clone()
                .take(MESSAGE_LINES)
                .take_while(|later| !names_trace(later.key))
                .any(|later| later.is_trace);
        match headers.last_mut().and_then(|header| header.value.as_mut()) {
            Some(value)
                if is_message
                    || continues(
                        &line,
                        is_multiline || precedes_trace || value.is_empty() && line.names_exception(),
                    ) =>
            {
                has_frames |= line.is_trace;
                let value = value.to_mut();
                value.extend(std::iter::repeat_n(b'\n', if value.is_empty() { 0 } else { blank_lines + 1 }));
                value.extend_from_slice(line.text.trim_ascii_end());
                is_multiline = true;
            }
            _ if line.value.is_none() && !is_name(line.key) => {
                return Err(Refusal::new(line.text, "key=value or key: value"));
            }
            _ => {
                headers.push(Header { key: line.key.into(), value: line.value.map(Cow::Borrowed) });
                (is_multiline, has_frames) = (false, false);
            }
        }
        blank_lines = 0;
    }
    headers.iter_mut().for_each(read_hex);
    Ok(headers)
}

/// Whether a line belongs to the value above it. Inside a trace, only a plain header ends the value.
fn continues(line: &Line, in_trace: bool) -> bool {
    let is_indented = line.text.first().is_some_and(u8::is_ascii_whitespace);
    if line.is_trace {
        true
    } else if in_trace {
        is_indented || !line.looks_like_header()
    } else if line.names_exception() {
        // With no frames near it, it is a header that has dots in its key.
        false
    } else {
        (is_indented && !line.looks_like_header()) || (line.value.is_none() && !is_name(line.key))
    }
}

/// The other reading of lines such as `a=1,b=2`, each of which was taken for one header.
pub fn split_at_commas(text: &[u8]) -> Option<Finding> {
    let is_pair =
        |pair: &str| pair.trim_start().split_once('=').is_some_and(|(key, _)| is_name(key.as_bytes()));
    let is_list = |line: &&str| {
        // The values of `tracestate` and `baggage` are such lists.
        let is_known = known::lookup(Line::new(line.as_bytes()).key)
            .is_some_and(|(_, known)| matches!(known.layout, Layout::Trace(_)));
        line.contains(',') && line.split(',').all(is_pair) && !is_known
    };
    let text = str::from_utf8(text).ok()?;
    let first = text.lines().find(is_list)?;
    let problem = format!(
        "{} was read as one header, but it could be {}.",
        notes::quoted(first.as_bytes()),
        first.split(',').count()
    );
    let split =
        |line| if is_list(&line) { line.split(',').map(str::trim_start).collect() } else { vec![line] };
    let lines: Vec<&str> = text.lines().flat_map(split).collect();
    let finding = notes::guessed(&problem, "If so, put each header on a line of its own.");
    Some(finding.offering(Action::SplitHeaders(lines.join("\n"))))
}

/// Reads kcat's `%h`: `a=1,b=NULL`, one record's headers on each line.
pub fn read_kcat<'a>(source: &Source<'a>) -> Attempt<'a> {
    let mut records = Vec::new();
    for line in scan::lines(source.body.trim_ascii()).take(ENOUGH_RECORDS) {
        let header = |pair: &'a [u8]| {
            let (key, value) =
                scan::split_once(pair, b"=").filter(|(key, _)| source.chosen || is_name(key))?;
            Some(Header { key: key.into(), value: (value != b"NULL").then_some(value.into()) })
        };
        let headers: Option<Vec<_>> = line.split(|&byte| byte == b',').map(header).collect();
        let headers = headers.filter(|headers| source.chosen || headers.len() > 1);
        let headers = headers.ok_or(Refusal::new(line, "key=value pairs between commas"))?;
        records.push(Record { headers: Some(headers), ..Record::default() }.into_owned());
    }
    if !records.iter().flat_map(Record::headers).any(|header| header.value.is_none()) {
        let confidence = if records.is_empty() { Confidence::Unlikely } else { Confidence::Possible };
        return Ok(Found::records(records, confidence));
    }
    let problem =
        "kcat's %h escapes nothing, so each comma was taken to start a header and NULL to mean null.";
    Ok(Found::records(records, Confidence::Guess)
        .with(notes::guessed(problem, "kcat -J keeps headers exactly.")))
}
