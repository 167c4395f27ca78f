//! The ways bytes get printed. Each grammar reads one literal; this file applies it to a whole input.

pub(super) mod base64;
pub(super) mod caret;
pub(super) mod embedded;
pub(super) mod escapes;
pub(super) mod hex;
pub(super) mod hexdump;
pub(super) mod identifier;
pub(super) mod list;
pub(super) mod rendered;

use std::borrow::Cow;

use super::form_match::{Confidence, ENOUGH_RECORDS, FormMatch, FormResult};
use super::input_text::InputText;
use super::refusal::Refusal;
use super::{notes, scan};

/// How a text shows that it is incomplete.
pub(super) type Cut = Cow<'static, str>;

const ELLIPSIS: &str = "it ends in an ellipsis";

/// The bytes that one printed literal stands for.
pub(super) struct Literal {
    pub bytes: Vec<u8>,
    pub confidence: Confidence,
    pub cut: Option<Cut>,
}

impl Literal {
    pub fn new(bytes: Vec<u8>, confidence: Confidence) -> Self {
        Self { bytes, confidence, cut: None }
    }
}

/// Reads one literal.
pub(super) type Grammar = fn(&str) -> Result<Literal, Refusal<'_>>;

/// The lines that hold something.
#[derive(Clone)]
struct FilledLines<'a> {
    rest: &'a str,
    /// That of the next line, if it has been measured.
    length: Option<usize>,
}

impl<'a> FilledLines<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, length: None }
    }

    fn of(input: &InputText<'a>) -> Result<Self, Refusal<'a>> {
        Ok(Self { rest: input.as_text()?, length: Some(input.first_line_length) })
    }
}

impl<'a> Iterator for FilledLines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while !self.rest.is_empty() {
            let length = self.length.take().unwrap_or_else(|| scan::line_length(self.rest.as_bytes()));
            let line;
            (line, self.rest) = self.rest.split_at(length);
            if !scan::after_space(line.as_bytes()).is_empty() {
                return Some(&line[..scan::without_line_ending(line.as_bytes()).len()]);
            }
        }
        None
    }
}

/// Reads the input as one literal or, failing that, as one on each line.
fn whole_or_lines<'a>(input: &InputText<'a>, grammar: Grammar) -> FormResult<'a> {
    let refusal = match grammar(input.as_text()?) {
        Ok(literal) => return Ok(found(vec![literal])),
        Err(refusal) => refusal,
    };
    let mut lines = FilledLines::of(input)?;
    let (Some(first), Some(_)) = (lines.next(), lines.next()) else { return Err(refusal) };
    let is_message = |literal: Literal| literal.cut.is_none() || scan::contains(first.as_bytes(), b"...");
    if grammar(first).is_ok_and(is_message) {
        each_line(input, grammar).or(Err(refusal))
    } else {
        Err(refusal)
    }
}

/// Reads one message from each line. A few bad lines are reported and do not spoil the rest.
fn each_line<'a>(input: &InputText<'a>, grammar: Grammar) -> FormResult<'a> {
    const LINES_BEFORE_GIVING_UP: usize = 8;
    let (mut literals, mut first_bad, mut bad) = (Vec::new(), None, 0);
    for line in FilledLines::of(input)? {
        match grammar(line) {
            Ok(_) if literals.len() == ENOUGH_RECORDS => break,
            Ok(literal) => literals.push(literal),
            Err(refusal) => {
                first_bad.get_or_insert(refusal);
                bad += 1;
                if bad > literals.len() + LINES_BEFORE_GIVING_UP {
                    return Err(first_bad.unwrap_or(refusal));
                }
            }
        }
    }
    let sure = literals.iter().filter(|literal| literal.confidence == Confidence::Sure).count();
    if literals.is_empty() {
        return Err(first_bad.unwrap_or(Refusal::new(input.body, "some bytes")));
    }
    let mut found = found(literals);
    if let Some(refusal) = first_bad {
        found.findings.push(notes::skipped(bad, refusal));
        if sure < bad {
            found.confidence = Confidence::Unlikely;
        }
    }
    Ok(found)
}

/// Gathers messages. They are as certain as the middle one of them.
fn found(literals: Vec<Literal>) -> FormMatch {
    let half_reach = |level: &Confidence| {
        2 * literals.iter().filter(|literal| literal.confidence >= *level).count() >= literals.len()
    };
    let confidence = [Confidence::Sure, Confidence::Guess, Confidence::Possible].into_iter().find(half_reach);
    let confidence = confidence.unwrap_or(Confidence::Unlikely);
    let cuts =
        literals.iter().enumerate().filter_map(|(index, literal)| Some((index, literal.cut.as_ref()?)));
    let finding = cuts.clone().next().map(|(index, how)| match literals.len() {
        1 => notes::cut(how),
        _ => notes::cut(&format!("{how} (message {}; {} cut in all)", index + 1, cuts.count())),
    });
    let mut found =
        FormMatch::messages(literals.into_iter().map(|literal| literal.bytes).collect(), confidence);
    found.findings.extend(finding);
    found
}

/// Drops the space, the quotes and the punctuation that come along when a value is copied out of code.
fn unquoted(text: &str) -> &str {
    const PAIRS: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let text = text.trim();
    let mut inside = text.trim_end_matches([',', ';']).chars();
    let ends = inside.next().zip(inside.next_back());
    if ends.is_some_and(|ends| PAIRS.contains(&ends)) { inside.as_str().trim() } else { text }
}

/// Splits off the dots with which tools mark output that they cut.
fn without_ellipsis(text: &str) -> (&str, Option<Cut>) {
    match text.strip_suffix("...").or_else(|| text.strip_suffix('…')) {
        Some(kept) => (kept.trim_end(), Some(ELLIPSIS.into())),
        None => (text, None),
    }
}
