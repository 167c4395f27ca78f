//! Headers as lines of text, among which a stack trace is one value.

use std::borrow::Cow;

use super::input_text::InputText;
use super::refusal::Refusal;
use super::scan::{self, has_controls, unindented};
use crate::kafka::headers::known;
use crate::kafka::record::Header;

/// How far below a stack trace's first line its first frame is looked for.
const MESSAGE_LINES: usize = 20;

/// Whether the text opens as Python's list of headers does.
pub fn is_python_list(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'[' | b'(', b'(', b'\'' | b'"', ..])
}

/// The text from the first of Java's `RecordHeader(…)` on, if it opens with a list of them.
pub fn java_list(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start();
    let list = text.strip_prefix(b"RecordHeaders(headers = ").unwrap_or(text);
    Some(list.strip_prefix(b"[").unwrap_or(list)).filter(|list| list.starts_with(b"RecordHeader("))
}

/// Turns `0x…` into bytes. In a key it stays text unless the bytes could not have been typed.
pub fn read_hex(header: &mut Header) {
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
struct HeaderLine<'a> {
    text: &'a [u8],
    key: &'a [u8],
    /// `None` without a separator.
    value: Option<&'a [u8]>,
    /// Whether it can only be the middle of a stack trace.
    is_trace: bool,
}

impl<'a> HeaderLine<'a> {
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
fn dedented(body: &[u8]) -> impl Iterator<Item = HeaderLine<'_>> + Clone {
    let indentation = &body[..body.len() - unindented(body).len()];
    scan::lines(body).map(move |line| HeaderLine::new(line.strip_prefix(indentation).unwrap_or(line)))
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
pub fn are_lines(input: &InputText) -> bool {
    let first_line = scan::split_line(input.head).0;
    let needed = if input.is_binary() { 2 } else { 1 };
    !has_controls(HeaderLine::new(first_line).key) && count_lines(input.head) >= needed
}

/// Reads one header from each line that does not belong to the value above it.
pub fn read_lines(body: &[u8]) -> Result<Vec<Header<'_>>, Refusal<'_>> {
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
fn continues(line: &HeaderLine, in_trace: bool) -> bool {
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
