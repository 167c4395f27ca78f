//! What was pasted, without what surrounds it: byte-order marks, shell prompts and code fences.

use std::borrow::Cow;

use crate::formats::is_printable;

/// One input, at each stage of tidying.
pub(super) struct Source<'a> {
    /// The input exactly as given.
    pub file: &'a [u8],
    /// The input without a byte-order mark, and as UTF-8 if it was UTF-16.
    pub whole: &'a [u8],
    /// `whole` without colour codes, and with newlines if its lines end in CR alone.
    tidied: &'a [u8],
    /// `tidied` without the prompts and fences around it.
    pub body: &'a [u8],
    /// `body`, if it is UTF-8.
    pub text: Option<&'a str>,
    /// Whether `body` holds control characters that no one types.
    pub has_controls: bool,
    /// Whether the user named the form, so that a reader need not doubt it.
    pub chosen: bool,
}

impl<'a> Source<'a> {
    /// `whole` is what [`without_bom`] made of `file`, and `tidied` what [`tidy`] made of that.
    pub fn new(file: &'a [u8], whole: &'a [u8], tidied: &'a [u8], chosen: bool) -> Self {
        let body = without_closing_prompt(without_opening_prompts(tidied));
        let text = simdutf8::basic::from_utf8(body).ok();
        Self { file, whole, tidied, body, text, has_controls: has_controls(body), chosen }
    }

    /// The line and column, from 1, at which a slice of this input starts.
    pub fn place(&self, part: &[u8]) -> (usize, usize) {
        let before = &self.tidied[..offset_in(self.tidied, part)];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let column = before[line_start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        (memchr::memchr_iter(b'\n', before).count() + 1, column + 1)
    }
}

/// Where `part` starts in `whole`; the end, if it is no slice of it.
pub(super) fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr()).min(whole.len())
}

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
pub(super) fn without_bom(file: &[u8]) -> Cow<'_, [u8]> {
    let Some((encoding, length)) = encoding_rs::Encoding::for_bom(file) else {
        return Cow::Borrowed(file);
    };
    let rest = &file[length..];
    if encoding == encoding_rs::UTF_8 {
        return Cow::Borrowed(rest);
    }
    // A negative number can start with `ff fe` too, and nearly any bytes are valid UTF-16.
    match encoding.decode_without_bom_handling_and_without_replacement(rest) {
        Some(text) if text.bytes().any(|byte| byte.is_ascii_graphic()) && rest.len() > 2 => {
            Cow::Owned(text.into_owned().into_bytes())
        }
        _ => Cow::Borrowed(file),
    }
}

/// Undoes what terminals and editors do to text. Binary data is left as it is.
pub(super) fn tidy(whole: &[u8]) -> Cow<'_, [u8]> {
    let (first, mut coloured) =
        split_once(whole, b"\x1b[").map_or((whole, None), |(first, rest)| (first, Some(rest)));
    let has_only_returns = memchr::memchr(b'\n', whole).is_none() && memchr::memchr(b'\r', whole).is_some();
    if coloured.is_none() && !has_only_returns {
        return Cow::Borrowed(whole);
    }
    let mut text = first.to_vec();
    while let Some(rest) = coloured {
        let code = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
        let Some(rest) = rest[code..].strip_prefix(b"m") else { return Cow::Borrowed(whole) };
        let plain;
        (plain, coloured) =
            split_once(rest, b"\x1b[").map_or((rest, None), |(plain, rest)| (plain, Some(rest)));
        text.extend_from_slice(plain);
    }
    text.iter_mut().filter(|byte| has_only_returns && **byte == b'\r').for_each(|byte| *byte = b'\n');
    if is_printable(&text) { Cow::Owned(text) } else { Cow::Borrowed(whole) }
}

/// Drops leading spaces and tabs, and never goes on to the next line.
pub(super) fn unindented(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

/// Drops the blank lines after the last line that holds something.
pub(super) fn without_blank_end(bytes: &[u8]) -> &[u8] {
    let rest = split_line(&bytes[bytes.trim_ascii_end().len()..]).1;
    &bytes[..bytes.len() - rest.len()]
}

/// Whether there is a control character other than a tab or a line ending.
pub(super) fn has_controls(bytes: &[u8]) -> bool {
    let is_control = |byte: u8| (byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r')) || byte == 0x7f;
    bytes.chunks(256).any(|chunk| chunk.iter().fold(false, |found, &byte| found | is_control(byte)))
}

/// The first line without its ending, and what follows it.
pub(super) fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1));
    (without_line_ending(line), rest)
}

/// Each line without its ending.
pub(super) fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, rest) = (!rest.is_empty()).then(|| split_line(rest))?;
        Some(line)
    })
}

/// Drops one final LF or CRLF.
pub(super) fn without_line_ending(bytes: &[u8]) -> &[u8] {
    bytes.strip_suffix(b"\r\n").or_else(|| bytes.strip_suffix(b"\n")).unwrap_or(bytes)
}

/// What comes before and after the first `separator`.
pub(super) fn split_once<'a>(bytes: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = memchr::memmem::find(bytes, separator)?;
    Some((&bytes[..at], &bytes[at + separator.len()..]))
}

/// Whether `part` occurs in `bytes`.
pub(super) fn contains(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

/// The decimal integer at the start, and what follows it.
pub(super) fn leading_integer(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let sign = usize::from(bytes.first() == Some(&b'-'));
    let digits = bytes[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (number, rest) = bytes.split_at(sign + digits);
    Some((str::from_utf8(number).ok()?.parse().ok()?, rest))
}

/// Drops the lines above the output: blank ones, fences, and commands with their continuation lines.
pub(super) fn without_opening_prompts(mut bytes: &[u8]) -> &[u8] {
    let mut continued = false;
    loop {
        let (line, rest) = split_line(bytes);
        let line = line.trim_ascii();
        if rest.is_empty() || !(continued || line.is_empty() || is_fence(line) || is_prompt(line)) {
            return bytes;
        }
        continued = line.ends_with(b"\\") || line.ends_with(b"|");
        bytes = rest;
    }
}

fn without_closing_prompt(bytes: &[u8]) -> &[u8] {
    let trimmed = bytes.trim_ascii_end();
    let Some(newline) = memchr::memrchr(b'\n', trimmed) else { return bytes };
    let last = trimmed[newline + 1..].trim_ascii();
    let is_idle_prompt = is_prompt(last) && last.last().is_some_and(|end| b"$#%>".contains(end));
    if is_fence(last) || is_idle_prompt { &bytes[..=newline] } else { bytes }
}

fn is_fence(line: &[u8]) -> bool {
    line.strip_prefix(b"```").is_some_and(|language| language.iter().all(u8::is_ascii_alphanumeric))
}

fn is_prompt(line: &[u8]) -> bool {
    const MARKS: [&str; 9] = ["$", "#", "%", ">", ">>>", "❯", "➜", "λ", "jshell>"];
    let head = String::from_utf8_lossy(&line[..line.len().min(160)]);
    // Virtual environments put their name first.
    let head = head.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(&*head, |(_, rest)| rest);
    let mut words = head.split(' ');
    let first = words.next().unwrap_or_default();
    let ends_prompt = |word: &str| word.ends_with(['$', '#', '%']);
    let is_path = |word: &str| word.get(1..3) == Some(":\\");
    let is_shell = ["~", "/", "bash-", "sh-"].iter().any(|start| first.starts_with(start));
    let is_login = first.split_once('@').is_some_and(|(user, _)| {
        let user = user.trim_start_matches('[');
        !user.is_empty() && user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    });
    MARKS.contains(&first)
        || ((first == "PS" || is_path(first)) && head.contains('>'))
        || ((is_login || is_shell) && (ends_prompt(first) || words.take(2).any(ends_prompt)))
}
