//! The text or regular expression of a search, compiled.

use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use wide::u8x16;

use crate::decode::require_full_engine;
use crate::protocol::records::Search;

/// Room for a compiled expression, and for the states that one thread learns of it. With the library's usual room,
/// `\w{1,255}` is refused, and a list of a thousand ids forgets its states faster than it learns them.
const MAX_REGEX_BYTES: usize = 128 << 20;
const MAX_REGEX_STATE_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub enum Pattern {
    Exact(Finder<'static>),
    /// Lower-case ASCII, with room to lower the text it is looked for in.
    AnyCase(Finder<'static>, Vec<u8x16>),
    Regex(Regex),
    /// A list such as `a1|b2` in lower case. The library finds such lists fast, but not in either case.
    AnyCaseList(Regex, Vec<u8x16>),
    /// `\b` is slow on text beyond ASCII, so the first is the expression without it, which rules most text out.
    WithBoundaries(Regex, Regex),
}

impl Pattern {
    /// `text`, matched in the way of `search`. Fails, with a sentence, on a wrong regular expression.
    pub fn new(text: &str, &Search { is_regex, match_case, .. }: &Search) -> Result<Self, String> {
        let finder = |text: &str| Finder::new(text).into_owned();
        Ok(match (is_regex, match_case) {
            (false, true) => Self::Exact(finder(text)),
            (false, false) if text.is_ascii() => {
                Self::AnyCase(finder(&text.to_ascii_lowercase()), Vec::new())
            }
            (false, false) => Self::Regex(compile(&regex::escape(text), false)?),
            (true, false)
                if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"|-_:/@ ".contains(&byte)) =>
            {
                Self::AnyCaseList(compile(&text.to_ascii_lowercase(), true)?, Vec::new())
            }
            (true, _) => {
                let (regex, wider) = (compile(text, match_case)?, without_boundaries(text));
                match (wider != text).then(|| compile(&wider, match_case)) {
                    Some(Ok(wider)) => Self::WithBoundaries(wider, regex),
                    _ => Self::Regex(regex),
                }
            }
        })
    }

    #[inline]
    pub fn is_in(&mut self, text: &[u8]) -> bool {
        match self {
            Self::Exact(finder) => finder.find(text).is_some(),
            Self::AnyCase(finder, room) => finder.find(lowered(text, room)).is_some(),
            Self::Regex(regex) => regex.is_match(text),
            Self::AnyCaseList(regex, room) => regex.is_match(lowered(text, room)),
            Self::WithBoundaries(wider, regex) => wider.is_match(text) && regex.is_match(text),
        }
    }
}

/// `text` with its ASCII letters in lower case, a block at a time.
fn lowered<'r>(text: &[u8], room: &'r mut Vec<u8x16>) -> &'r [u8] {
    let blocks = text.len().div_ceil(size_of::<u8x16>());
    room.resize(room.len().max(blocks), u8x16::default());
    wide::bytemuck::cast_slice_mut(room)[..text.len()].copy_from_slice(text);
    for block in &mut room[..blocks] {
        let letter = *block - u8x16::splat(b'A');
        *block |= letter.min(u8x16::splat(b'Z' - b'A')).simd_eq(letter) & u8x16::splat(b'a' - b'A');
    }
    &wide::bytemuck::cast_slice(room)[..text.len()]
}

fn compile(source: &str, match_case: bool) -> Result<Regex, String> {
    require_full_engine();
    let mut builder = RegexBuilder::new(source);
    builder.case_insensitive(!match_case).size_limit(MAX_REGEX_BYTES).dfa_size_limit(MAX_REGEX_STATE_BYTES);
    builder.build().map_err(wrong_regex)
}

/// An expression with an empty group in place of each `\b`. One such as `\b{start}` then does not compile.
fn without_boundaries(source: &str) -> String {
    source.split(r"\\").map(|piece| piece.replace(r"\b", "(?:)")).collect::<Vec<_>>().join(r"\\")
}

fn wrong_regex(error: regex::Error) -> String {
    if let regex::Error::CompiledTooBig(_) = error {
        return "The regular expression is too large. Write `+` in place of a long repetition such as `{1,5000}`.".into();
    }
    let text = error.to_string();
    let cause = text.rsplit("error: ").next().unwrap_or(&text).trim_end_matches('.');
    format!("The regular expression is not valid: {cause}.")
}

/// A piece of JSON such as `"status": "paid"` without the spaces between its tokens, as the decoder writes it.
/// `None` if the text is no such piece.
pub fn as_compact_json(text: &str) -> Option<String> {
    let mut is_escaped = false;
    let is_quote = |character| {
        let is_quote = character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_quote
    };
    let pieces: Vec<&str> = text.split(is_quote).collect();
    let last = pieces.len() - 1;
    // The text may start inside a string or outside one.
    let compact = |first_outside: usize| {
        let piece = |(position, piece): (usize, &&str)| {
            if position % 2 != first_outside {
                return Some((*piece).to_owned());
            }
            let tokens =
                [r"\s+", r"\s*", r"\s"].iter().fold((*piece).to_owned(), |text, it| text.replace(it, ""));
            let tokens: String = tokens.split_whitespace().collect();
            let follows_string = position == 0 || tokens.starts_with([':', ',', '}', ']']);
            let precedes_string = position == last || tokens.ends_with([':', ',', '{', '[']);
            let is_edge = tokens.is_empty() && (position == 0 || position == last);
            (is_edge || follows_string && precedes_string).then_some(tokens)
        };
        Some(pieces.iter().enumerate().map(piece).collect::<Option<Vec<_>>>()?.join("\""))
    };
    (last > 0).then(|| compact(0).or_else(|| compact(1)))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_faster_forms_match_what_the_library_matches() {
        let sources =
            [r"\b\d{2}\b", r"a\\b", r"\\\bb", r"\b{start}ö", r"\bKö?\b|x", "AB-1|kÖ", "AB-1|b12", "ab-1|"];
        let texts = ["ö12 34", "ö123", r"a\b", r"\b", "Kö ö", "köln", "xab-1", "B12", ""];
        for (source, match_case) in sources.into_iter().flat_map(|source| [(source, true), (source, false)]) {
            let mut pattern =
                Pattern::new(source, &Search { is_regex: true, match_case, ..Search::default() }).unwrap();
            let regex = RegexBuilder::new(source).case_insensitive(!match_case).build().unwrap();
            for text in texts.map(str::as_bytes) {
                assert_eq!(pattern.is_in(text), regex.is_match(text), "{source} in {text:?}");
            }
        }
    }

    #[test]
    fn spaces_go_only_between_the_tokens_of_json() {
        let cases = [
            (r#""status": "paid in full""#, Some(r#""status":"paid in full""#)),
            (r#"status" : "pa"#, Some(r#"status":"pa"#)),
            ("\"a\": [\n  1,\n  2\n],\n\"b\": {", Some(r#""a":[1,2],"b":{"#)),
            (r#""say": "\"a, b\": c""#, Some(r#""say":"\"a, b\": c""#)),
            (r#""n":\s+\d+"#, Some(r#""n":\d+"#)),
            (r#""a b""#, Some(r#""a b""#)),
            (r#"say "hi there" twice"#, None),
            ("Oslo, Norway", None),
        ];
        for (text, expected) in cases {
            assert_eq!(as_compact_json(text).as_deref(), expected, "{text}");
        }
    }
}
