//! Text with backslash escapes: Python, C, Go, Ruby and JSON literals, and Kafka's `Bytes.toString`.

use super::{Cut, FilledLines, Grammar, Literal, each_line, found, rendered, without_ellipsis};
use crate::sources::text::attempt::{Attempt, Confidence, Refusal};
use crate::sources::text::dumps::consumer_record::headers_alone;
use crate::sources::text::json::Json;
use crate::sources::text::scan::{contains, has_controls};
use crate::sources::text::source::Source;
use crate::sources::text::unescape::{Unescaped, closing_quote, ends_in_backslash};

/// Reads escapes. Where `\u00XX` stands for bytes, as in Avro's JSON, each character is one byte.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    read_with(source, literal)
}

/// Reads escapes, and takes every character beyond ASCII as UTF-8.
pub fn read_utf8<'a>(source: &Source<'a>) -> Attempt<'a> {
    read_with(source, |text| Ok(parse(text)?.literal))
}

fn read_with<'a>(source: &Source<'a>, grammar: Grammar) -> Attempt<'a> {
    let text = source.as_text()?;
    if !source.chosen && ![&b"b'"[..], b"b\"", b"\\"].iter().any(|sign| contains(source.body, sign)) {
        return Err(Refusal::new(text, "a backslash escape"));
    }
    if !source.chosen && headers_alone(source.body.trim_ascii()).is_some() {
        return Err(Refusal::new(text, "one literal, and not a list of headers"));
    }
    let first = FilledLines::of(source)?.next().unwrap_or_default().trim();
    let continues = first.ends_with(['\\', '+']) || (first.starts_with('(') && !first.ends_with(')'));
    if continues { Ok(found(vec![grammar(text)?])) } else { each_line(source, grammar) }
}

/// Reads one literal, quoted or not.
pub fn literal(text: &str) -> Result<Literal, Refusal<'_>> {
    let Parsed { mut literal, has_byte_escapes } = parse(text)?;
    if !has_byte_escapes
        && !literal.bytes.is_ascii()
        && let Ok(wide) = str::from_utf8(&literal.bytes)
    {
        let is_latin1 = wide.chars().all(|c| c <= '\u{ff}');
        let is_rendered = rendered::looks_rendered(wide);
        if let Some(narrow) = rendered::narrow(wide).filter(|_| is_latin1 || is_rendered) {
            literal.bytes = narrow;
            literal.confidence =
                literal.confidence.min(if is_rendered { Confidence::Sure } else { Confidence::Guess });
        }
    }
    Ok(literal)
}

struct Parsed {
    literal: Literal,
    /// Whether `\xHH` or octal escapes occur; characters beyond ASCII beside them are UTF-8.
    has_byte_escapes: bool,
}

fn parse(text: &str) -> Result<Parsed, Refusal<'_>> {
    let trimmed = text.trim();
    let mut out = Unescaped::default();
    let (is_bytes_literal, cut) = match quoted_parts(trimmed) {
        Some(Quoted { parts, is_bytes_literal, cut }) => {
            parts.iter().try_for_each(|part| out.append(part.as_bytes()))?;
            (is_bytes_literal, cut)
        }
        None => {
            // A space at the end of `Bytes.toString` is a byte, so only indentation is dropped.
            let bare = if trimmed.starts_with('\\') { text.trim_start() } else { text };
            let inside =
                ['"', '\''].iter().find_map(|&quote| trimmed.strip_prefix(quote)?.strip_suffix(quote));
            let (bare, cut) = without_ellipsis(inside.unwrap_or(bare.trim_end_matches(['\r', '\n'])));
            out.append(bare.as_bytes())?;
            (false, cut)
        }
    };
    let is_document = || trimmed.starts_with(['{', '[']) && Json::whole(trimmed.as_bytes()).is_some();
    let is_binary = || has_controls(&out.bytes) && !has_controls(text.as_bytes());
    let confidence = if is_bytes_literal || (is_binary() && !is_document()) {
        Confidence::Sure
    } else if out.byte_escapes > 0 && (contains(text.as_bytes(), b"\\x") || !is_document()) {
        Confidence::Guess
    } else {
        Confidence::Unlikely
    };
    let literal = Literal { bytes: out.bytes, confidence, cut };
    Ok(Parsed { literal, has_byte_escapes: out.byte_escapes > 0 || is_bytes_literal })
}

struct Quoted<'a> {
    parts: Vec<&'a str>,
    is_bytes_literal: bool,
    cut: Option<Cut>,
}

/// The insides of one quoted literal, or of several that follow each other.
fn quoted_parts(text: &str) -> Option<Quoted<'_>> {
    let mut rest = ["bytearray(", "bytes(", "[]byte(", "("]
        .iter()
        .find_map(|call| text.strip_prefix(call))
        .unwrap_or(text);
    let closing = text.len() - text.trim_end_matches([')', ',', ';']).len();
    let mut quoted = Quoted { parts: Vec::new(), is_bytes_literal: false, cut: None };
    loop {
        let unprefixed = rest.strip_prefix(['b', 'B', '$']);
        quoted.is_bytes_literal |= unprefixed.is_some();
        let (inside, after) = split_quoted(unprefixed.unwrap_or(rest))?;
        let Some(after) = after else {
            let (inside, ellipsis) = without_ellipsis(inside);
            quoted.parts.push(without_half_escape(inside));
            quoted.cut = ellipsis.or(Some("the closing quote is missing".into()));
            return Some(quoted);
        };
        quoted.parts.push(inside);
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\\' | '+'));
        let (end, ellipsis) = without_ellipsis(&rest[..rest.len().saturating_sub(closing)]);
        if end.is_empty() {
            quoted.cut = ellipsis;
            return Some(quoted);
        }
    }
}

fn without_half_escape(text: &str) -> &str {
    let Some((kept, escape)) = text.rsplit_once('\\') else { return text };
    let is_half = escape.is_empty()
        || (escape.starts_with('x') && escape.len() < 3)
        || (escape.starts_with('u') && escape.len() < 5);
    if is_half && !ends_in_backslash(kept.as_bytes()) { kept } else { text }
}

/// The inside of the quotes that `text` starts with, and what follows them if they close.
pub fn split_quoted(text: &str) -> Option<(&str, Option<&str>)> {
    let inside = text.strip_prefix(['"', '\''])?;
    Some(closing_quote(text.as_bytes()).map_or((inside, None), |at| (&text[1..at], Some(&text[at + 1..]))))
}
