//! Removes what editors, terminals and chats put around text: byte-order marks, colours, prompts and fences.

use std::borrow::Cow;

use super::scan::{self, rsplit_once, split_line, split_once, unindented};
use crate::decode::{charset, is_printable};

/// A prompt is told from this much of its line.
const PROMPT_BYTES: usize = 160;

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
pub fn without_bom(file: &[u8]) -> Cow<'_, [u8]> {
    let (encoding, rest) = charset::announced(file, encoding_rs::UTF_8);
    if encoding == encoding_rs::UTF_8 {
        return Cow::Borrowed(rest);
    }
    // A negative number can start with `ff fe` too, and nearly any bytes are valid UTF-16.
    match charset::decode(encoding, rest).ok() {
        Some(text) if text.bytes().any(|byte| byte.is_ascii_graphic()) && rest.len() > 2 => {
            Cow::Owned(text.into_bytes())
        }
        _ => Cow::Borrowed(file),
    }
}

/// Drops colour codes, and ends lines with newlines if they end in CR alone. Binary data is left as it is.
pub fn plain(whole: &[u8]) -> Cow<'_, [u8]> {
    let has_only_returns =
        memchr::memchr2(b'\n', b'\r', whole).is_some_and(|first| !scan::contains(&whole[first..], b"\n"));
    if !has_only_returns && !scan::contains(whole, b"\x1b") {
        return Cow::Borrowed(whole);
    }
    let (mut text, mut rest) = (Vec::new(), whole);
    while let Some((before, code)) = split_once(rest, b"\x1b[") {
        let parameters = code.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
        // grep follows each colour with a code that clears the line.
        let [b'm' | b'K', after @ ..] = &code[parameters..] else { return Cow::Borrowed(whole) };
        text.extend_from_slice(before);
        rest = after;
    }
    text.extend_from_slice(rest);
    text.iter_mut().filter(|byte| has_only_returns && **byte == b'\r').for_each(|byte| *byte = b'\n');
    if is_printable(&text) { Cow::Owned(text) } else { Cow::Borrowed(whole) }
}

/// Drops the prompts and fences above and below the output.
pub fn without_prompts(bytes: &[u8]) -> &[u8] {
    without_closing_prompt(without_opening_prompts(bytes))
}

/// Drops blank lines, fences, and commands with their continuation lines.
fn without_opening_prompts(mut bytes: &[u8]) -> &[u8] {
    let mut continued = false;
    loop {
        let start = split_line(scan::first(unindented(bytes), PROMPT_BYTES)).0.trim_ascii();
        if !(continued || start.is_empty() || is_fence(start) || is_prompt(start)) {
            return bytes;
        }
        let (line, rest) = split_line(bytes);
        if rest.is_empty() {
            return bytes;
        }
        continued = matches!(line.trim_ascii_end(), [.., b'\\' | b'|']);
        bytes = rest;
    }
}

fn without_closing_prompt(bytes: &[u8]) -> &[u8] {
    let trimmed = bytes.trim_ascii_end();
    let tail = &trimmed[trimmed.len().saturating_sub(PROMPT_BYTES)..];
    let Some((_, line)) = rsplit_once(tail, b"\n") else { return bytes };
    let last = line.trim_ascii();
    let is_idle_prompt = matches!(last, [.., b'$' | b'#' | b'%' | b'>']) && is_prompt(last);
    if is_fence(last) || is_idle_prompt { &trimmed[..trimmed.len() - line.len()] } else { bytes }
}

fn is_fence(line: &[u8]) -> bool {
    line.strip_prefix(b"```").is_some_and(|language| language.iter().all(u8::is_ascii_alphanumeric))
}

fn is_prompt(line: &[u8]) -> bool {
    const MARKS: [&str; 10] = ["$", "#", "//", "%", ">", ">>>", "❯", "➜", "λ", "jshell>"];
    let head = String::from_utf8_lossy(line);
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
