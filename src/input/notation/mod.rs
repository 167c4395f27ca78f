//! The ways bytes get printed. Each grammar reads one literal; this file applies it to a whole input.

pub(super) mod base64;
pub(super) mod caret;
pub(super) mod embedded;
pub(super) mod escapes;
pub(super) mod hex;
pub(super) mod hexdump;
pub(super) mod list;
pub(super) mod rendered;

use super::attempt::{Attempt, Confidence, ENOUGH_RECORDS, Found, Refusal};
use super::notes;
use super::source::Source;

/// The bytes that one printed literal stands for.
pub(super) struct Literal {
    pub bytes: Vec<u8>,
    pub confidence: Confidence,
    /// How the text shows that it is incomplete.
    pub cut: Option<String>,
}

impl Literal {
    pub fn new(bytes: Vec<u8>, confidence: Confidence) -> Self {
        Self { bytes, confidence, cut: None }
    }
}

/// Reads one literal.
pub(super) type Grammar = fn(&str) -> Result<Literal, Refusal<'_>>;

/// The input as text; notations are nothing else.
fn text_of<'a>(source: &Source<'a>) -> Result<&'a str, Refusal<'a>> {
    source.text.ok_or(Refusal::new(source.body, "text in UTF-8"))
}

/// The lines that hold something.
fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// Reads the input as one literal or, failing that, as one on each line.
fn whole_or_lines<'a>(source: &Source<'a>, grammar: Grammar) -> Attempt<'a> {
    let text = text_of(source)?;
    let first_line = filled_lines(text).next().unwrap_or_default();
    match grammar(text) {
        Ok(literal) => Ok(found(vec![literal])),
        Err(refusal)
            if !grammar(first_line).is_ok_and(|first| first.cut.is_none() || first_line.contains("...")) =>
        {
            Err(refusal)
        }
        Err(refusal) => each_line(source, grammar).map_err(|_| refusal),
    }
}

/// Reads one message from each line. A few bad lines are reported and do not spoil the rest.
fn each_line<'a>(source: &Source<'a>, grammar: Grammar) -> Attempt<'a> {
    const LINES_BEFORE_GIVING_UP: usize = 8;
    let (mut literals, mut first_bad, mut bad) = (Vec::new(), None, 0);
    for line in filled_lines(text_of(source)?) {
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
        return Err(first_bad.unwrap_or(Refusal::new(source.body, "some bytes")));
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
fn found(literals: Vec<Literal>) -> Found {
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
    let mut found = Found::messages(literals.into_iter().map(|literal| literal.bytes).collect(), confidence);
    found.findings.extend(finding);
    found
}

/// Drops the space, the quotes and the punctuation that come along when a value is copied out of code.
fn unquoted(text: &str) -> &str {
    const PAIRS: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let text = text.trim();
    let bare = text.trim_end_matches([',', ';']);
    let inside = PAIRS.iter().find_map(|&(open, close)| bare.strip_prefix(open)?.strip_suffix(close));
    inside.map_or(text, str::trim)
}

/// Splits off the dots with which tools mark output that they cut.
fn without_ellipsis(text: &str) -> (&str, Option<String>) {
    match text.strip_suffix("...").or_else(|| text.strip_suffix('…')) {
        Some(kept) => (kept.trim_end(), Some("it ends in an ellipsis".to_owned())),
        None => (text, None),
    }
}
