//! Text with backslash escapes: Python, C, Go, Ruby and JSON literals, and Kafka's `Bytes.toString`.

use super::{Cut, FilledLines, Grammar, Literal, each_line, found, rendered, without_ellipsis};
use crate::sources::text::form_match::{Confidence, FormResult};
use crate::sources::text::header_lines::is_python_list;
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::RawJson;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{contains, has_controls};
use crate::sources::text::unescape::{Unescaped, closing_quote, ends_in_backslash};

/// Reads escapes. Where `\u00XX` stands for bytes, as in Avro's JSON, each character is one byte.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    read_with(input, literal)
}

/// Reads escapes, and takes every character beyond ASCII as UTF-8.
pub fn read_utf8<'a>(input: &InputText<'a>) -> FormResult<'a> {
    read_with(input, |text| Ok(parse(text)?.literal))
}

fn read_with<'a>(input: &InputText<'a>, grammar: Grammar) -> FormResult<'a> {
    let text = input.as_text()?;
    if !input.chosen && ![&b"b'"[..], b"b\"", b"\\"].iter().any(|sign| contains(input.body, sign)) {
        return Err(Refusal::new(text, "a backslash escape"));
    }
    if !input.chosen && is_python_list(input.body) {
        return Err(Refusal::new(text, "one literal, and not a list of headers"));
    }
    let first = FilledLines::of(input)?.next().unwrap_or_default().trim();
    let continues = first.ends_with(['\\', '+']) || (first.starts_with('(') && !first.ends_with(')'));
    if continues { Ok(found(vec![grammar(text)?])) } else { each_line(input, grammar) }
}

/// Reads one literal, quoted or not.
pub fn literal(text: &str) -> Result<Literal, Refusal<'_>> {
    let ParsedLiteral { mut literal, has_byte_escapes } = parse(text)?;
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

struct ParsedLiteral {
    literal: Literal,
    /// Whether `\xHH` or octal escapes occur; characters beyond ASCII beside them are UTF-8.
    has_byte_escapes: bool,
}

fn parse(text: &str) -> Result<ParsedLiteral, Refusal<'_>> {
    let trimmed = text.trim();
    let mut out = Unescaped::default();
    let (is_bytes_literal, cut) = match quoted_parts(trimmed) {
        Some(QuotedParts { parts, is_bytes_literal, cut }) => {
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
    let is_document = || trimmed.starts_with(['{', '[']) && RawJson::whole(trimmed.as_bytes()).is_some();
    let is_binary = || has_controls(&out.bytes) && !has_controls(text.as_bytes());
    let confidence = if is_bytes_literal || (is_binary() && !is_document()) {
        Confidence::Sure
    } else if out.byte_escapes > 0 && (contains(text.as_bytes(), b"\\x") || !is_document()) {
        Confidence::Guess
    } else {
        Confidence::Unlikely
    };
    let literal = Literal { bytes: out.bytes, confidence, cut };
    Ok(ParsedLiteral { literal, has_byte_escapes: out.byte_escapes > 0 || is_bytes_literal })
}

struct QuotedParts<'a> {
    parts: Vec<&'a str>,
    is_bytes_literal: bool,
    cut: Option<Cut>,
}

/// The insides of one quoted literal, or of several that follow each other.
fn quoted_parts(text: &str) -> Option<QuotedParts<'_>> {
    let mut rest = ["bytearray(", "bytes(", "[]byte(", "("]
        .iter()
        .find_map(|call| text.strip_prefix(call))
        .unwrap_or(text);
    let closing = text.len() - text.trim_end_matches([')', ',', ';']).len();
    let mut quoted = QuotedParts { parts: Vec::new(), is_bytes_literal: false, cut: None };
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
