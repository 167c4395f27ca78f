//! Looks for text in a decoded record.

use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use wide::u8x16;

use crate::decoder::Written;
use crate::engine::output::fields::{self, Arrays};
use crate::protocol::records::{Scope, Search};

#[derive(Clone, Debug)]
enum Pattern {
    Exact(Finder<'static>),
    /// Lower-case ASCII, with room to lower the text it is looked for in.
    AnyCase(Finder<'static>, Vec<u8x16>),
    Regex(Regex),
}

impl Pattern {
    #[inline]
    fn is_in(&mut self, text: &[u8]) -> bool {
        match self {
            Self::Exact(finder) => finder.find(text).is_some(),
            Self::AnyCase(finder, room) => finder.find(lowered(text, room)).is_some(),
            Self::Regex(regex) => regex.is_match(text),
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

/// A search, ready to run.
#[derive(Clone, Debug)]
pub struct Matcher {
    pattern: Pattern,
    scope: Scope,
    /// Whether a line that has neither the text nor an escape cannot match.
    is_literal: bool,
    /// Whether the JSON is searched as it is shown, escapes and all, besides its plain text.
    has_backslash: bool,
    /// Whether it may run from a header's key into its value.
    spans_header: bool,
    scratch: Vec<u8>,
}

impl Matcher {
    /// `None` if there is nothing to look for. Fails, with a sentence, on a wrong regular expression.
    pub fn new(search: &Search) -> Result<Option<Self>, String> {
        let Search { text, is_regex, match_case, scope } = search;
        let finder = |text: &str| Finder::new(text).into_owned();
        let pattern = match (is_regex, match_case) {
            _ if text.is_empty() => return Ok(None),
            (false, true) => Pattern::Exact(finder(text)),
            (false, false) if text.is_ascii() => {
                Pattern::AnyCase(finder(&text.to_ascii_lowercase()), Vec::new())
            }
            _ => {
                let source = if *is_regex { text.clone() } else { regex::escape(text) };
                Pattern::Regex(
                    RegexBuilder::new(&source).case_insensitive(!match_case).build().map_err(wrong_regex)?,
                )
            }
        };
        let (has_backslash, spans_header) = (!is_regex && text.contains('\\'), text.contains('='));
        Ok(Some(Self {
            pattern,
            scope: scope.clone(),
            is_literal: !is_regex,
            has_backslash,
            spans_header,
            scratch: Vec::new(),
        }))
    }

    /// Whether it must be given the JSON that columns are made from.
    pub fn needs_columns(&self) -> bool {
        matches!(self.scope, Scope::Column(_))
    }

    /// Whether a record matches. `written` says where its pieces are in `json`.
    #[inline]
    pub fn matches(&mut self, json: &[u8], written: &Written) -> bool {
        let mut data =
            [&written.key, &written.value, &written.headers].into_iter().filter(|range| !range.is_empty());
        let Some(first) = data.next() else { return false };
        let data = &json[first.start..data.next_back().unwrap_or(first).end];
        let is_ruled_out = self.is_literal
            && !self.spans_header
            && !self.pattern.is_in(data)
            && memchr::memchr(b'\\', data).is_none();
        !is_ruled_out && self.matches_in_scope(json, written)
    }

    fn matches_in_scope(&mut self, json: &[u8], written: &Written) -> bool {
        let Self { pattern, scope, has_backslash, spans_header, scratch, .. } = self;
        let mut is_in = |value: &[u8]| {
            !value.is_empty()
                && (pattern.is_in(&fields::unescaped(value)) || *has_backslash && pattern.is_in(value))
        };
        if let Scope::Column(column) = scope {
            let mut is_found = false;
            fields::flatten(json, written, Arrays::Whole, scratch, &mut |path, value| {
                let is_within = path
                    .strip_prefix(column.as_bytes())
                    .is_some_and(|rest| matches!(rest, [] | [b'.' | b'[', ..]));
                is_found = is_found || is_within && is_in(value);
            });
            return is_found;
        }
        let covers = |part| *scope == Scope::Record || *scope == part;
        let mut headers = fields::headers(&json[written.headers.clone()]);
        covers(Scope::Key) && is_in(&json[written.key.clone()])
            || covers(Scope::Value) && is_in(&json[written.value.clone()])
            || covers(Scope::Headers)
                && headers.any(|(key, data)| {
                    is_in(key)
                        || is_in(data)
                        || *spans_header && is_in(&[fields::text(key), fields::text(data)].join(&b'='))
                })
    }
}

fn wrong_regex(error: regex::Error) -> String {
    let text = error.to_string();
    let cause = text.rsplit("error: ").next().unwrap_or(&text).trim_end_matches('.');
    format!("The regular expression is not valid: {cause}.")
}
