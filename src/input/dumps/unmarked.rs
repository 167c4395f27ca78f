//! Strings that may be text, base64 or hex: kafbat does not name its serde, and kafkactl sets no mark.

use std::borrow::Cow;

use super::Output;
use super::json::Tool;
use crate::formats::is_printable;
use crate::input::attempt::Confidence;
use crate::input::notation::{base64, hex};

/// The bytes that `text` most likely stands for. `as_text` is the form that would leave it as it is.
pub fn unmarked<'a>(text: Cow<'a, [u8]>, tool: Tool, as_text: &str, out: &mut Output) -> Cow<'a, [u8]> {
    let Ok(string) = str::from_utf8(&text) else { return text };
    let is_kafbat = tool == Tool::Kafbat;
    let as_hex = hex::literal(string).ok().filter(|_| is_kafbat && string.get(2..3) == Some(" "));
    let as_base64 = || {
        let literal = base64::literal(string).ok().filter(|_| string.len().is_multiple_of(4))?;
        let is_marked = string.ends_with('=') || string.starts_with("AA");
        let could_be = if is_printable(&literal.bytes) { is_kafbat } else { is_marked || string.len() > 24 };
        (could_be && literal.confidence >= Confidence::Guess).then_some(literal)
    };
    let Some(literal) = as_hex.or_else(as_base64).filter(|literal| literal.cut.is_none()) else {
        return text;
    };
    let problem = "This tool does not say how it wrote keys and values; some look like base64 or hex, and were decoded.";
    out.guess(problem, &["Read the input as `", as_text, "` to keep them as text."].concat());
    literal.bytes.into()
}
