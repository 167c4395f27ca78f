//! Bytes in the middle of a log line.

use super::{FilledLines, Literal, base64, escapes, found, hex, list};
use crate::sources::text::form_match::{Confidence, ENOUGH_RECORDS, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::unescape::unescape;
use crate::sources::text::{header_lines, scan};

/// A line with more openings than this is data, and trying each of them would take quadratic time.
const OPENINGS_TRIED: usize = 32;
/// A log line has more than one word in this many bytes.
const LONGEST_LABEL: usize = 1024;
/// Shorter words are too often hex or base64 by chance.
const SHORTEST_WORD: usize = 12;

/// Reads the longest printed bytes of each line that has some.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let lines = FilledLines::of(input)?;
    let headers = header_lines::count_lines(input.head);
    let are_printed_headers =
        || header_lines::is_python_list(input.body) || header_lines::java_list(input.body).is_some();
    if !input.chosen && (headers > 1 || input.is_document() || are_printed_headers()) {
        return Err(Refusal::new(input.body, "a log line"));
    }
    let lines = lines.filter(|line| input.chosen || !is_bare(line.trim()));
    let mut literals: Vec<Literal> =
        lines.filter_map(|line| in_line(line, headers > 0)).take(ENOUGH_RECORDS).collect();
    let best = literals.iter().map(|literal| literal.confidence).max();
    let best =
        best.ok_or(Refusal::new(input.body, "a byte array, a bytes literal, hex or base64 in a line"))?;
    literals.retain(|literal| literal.confidence == best);
    Ok(found(literals))
}

/// Whether a line is itself printed bytes, in which whatever looks like bytes is only data.
fn is_bare(line: &str) -> bool {
    let call = line.strip_prefix("bytearray(").or_else(|| line.strip_prefix('(')).unwrap_or(line);
    let is_literal = match call.strip_prefix('b').and_then(escapes::split_quoted) {
        Some((_, after)) => !after.is_some_and(|after| after.contains(char::is_alphanumeric)),
        None => line.starts_with("\\x"),
    };
    let label = &line[..line.floor_char_boundary(LONGEST_LABEL)];
    is_literal || !label.contains(|character| is_between_words(character) || character == '\\')
}

fn is_between_words(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '"' | '\'' | '`' | ',' | ';' | ':' | '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>'
        )
}

/// The likeliest printed bytes in a line, and of those the longest.
pub fn in_line(line: &str, could_be_header: bool) -> Option<Literal> {
    let starts_word = |at: usize| !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '\\');
    let first_escape = scan::find(line.as_bytes(), b"\\").unwrap_or(line.len());
    let openings = line.match_indices(['[', '{', '<', '"', '\'']).take(OPENINGS_TRIED);
    let delimited = openings.filter(|(at, _)| *at < first_escape).filter_map(|(at, opening)| match opening {
        "\"" | "'" if line[..at].ends_with('b') && starts_word(at - 1) => quoted(line, at - 1, at),
        "\"" | "'" if starts_word(at) => quoted(line, at, at),
        "\"" | "'" => None,
        _ => bracketed(&line[at..]),
    });
    let length = line.trim().len();
    let words = line.split(is_between_words).filter(|word| (SHORTEST_WORD..length).contains(&word.len()));
    let bare = words.filter_map(|word| bare_word(word, could_be_header));
    let mut best = delimited
        .chain(bare)
        .chain(bare_escapes(line))
        .max_by_key(|literal| (literal.confidence, literal.bytes.len()))?;
    best.confidence = best.confidence.min(Confidence::Guess);
    Some(best)
}

fn quoted(line: &str, start: usize, quote: usize) -> Option<Literal> {
    let after = escapes::split_quoted(&line[quote..])?.1.unwrap_or_default();
    let is_whole_line = line[..start].trim().trim_start_matches("bytearray").len() <= 1
        && !after.contains(char::is_alphanumeric);
    let literal = escapes::literal(&line[start..line.len() - after.len()]).ok()?;
    (literal.confidence == Confidence::Sure && !is_whole_line).then_some(literal)
}

fn bracketed(text: &str) -> Option<Literal> {
    let text = &text[..text.find([']', '}', '>']).map_or(text.len(), |close| close + 1)];
    let as_hex = list::hex(text).ok().filter(|literal| literal.confidence == Confidence::Sure);
    let mut literal =
        as_hex.or_else(|| list::decimal(text).ok()).filter(|literal| literal.bytes.len() >= 4)?;
    if literal.confidence < Confidence::Sure && literal.bytes.len() < 8 {
        literal.confidence = Confidence::Possible;
    }
    Some(literal)
}

/// Hex or base64 on its own. Trace ids look the same, so only a registry prefix makes it likely.
fn bare_word(word: &str, could_be_header: bool) -> Option<Literal> {
    let word = word.trim_end_matches('.');
    let word = word.split_once('=').map(|(_, value)| value).filter(|value| value.len() > 1).unwrap_or(word);
    let is_sure = |literal: &Literal| literal.confidence == Confidence::Sure && literal.cut.is_none();
    let word = Some(word).filter(|word| word.len() >= SHORTEST_WORD)?;
    let mut literal = hex::literal(word).ok().or_else(|| base64::literal(word).ok()).filter(is_sure)?;
    let is_framed = literal.bytes.starts_with(&[0, 0]) && !could_be_header;
    literal.confidence = if is_framed { Confidence::Guess } else { Confidence::Possible };
    Some(literal)
}

/// Kafka's `Bytes.toString` after a label. Nothing marks its end, so it takes the rest of the line.
fn bare_escapes(line: &str) -> Option<Literal> {
    let (label, _) = line.split_once('\\')?;
    let rest = line[label.len()..].trim_end();
    let is_labelled =
        label.trim().len() > 1 && label.ends_with([' ', '=', ':']) && rest.starts_with("\\x00\\x0");
    is_labelled.then(|| Literal::new(unescape(rest.as_bytes()).into_owned(), Confidence::Guess))
}
