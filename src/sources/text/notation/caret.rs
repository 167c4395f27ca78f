//! The output of `cat -v`: `^@` for control bytes and `M-` for the upper half.

use crate::sources::text::form_match::{Confidence, FormMatch, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{contains, without_line_ending};

/// Reads caret notation. It is always a guess, because `^A` may also be those two characters.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let text = input.as_text()?;
    if !(input.chosen || contains(input.head, b"^")) || !text.is_ascii() {
        return Err(Refusal::new(text, "ASCII text with ^ and M- marks"));
    }
    let (mut bytes, mut marks) = (Vec::new(), 0);
    let mut rest = without_line_ending(input.body);
    loop {
        let (high, unmarked) = match rest {
            [b'M', b'-', after @ ..] if after.first().is_some_and(|next| *next >= b' ') => (0x80, after),
            _ => (0, rest),
        };
        let (byte, after) = match unmarked {
            // Tabs and newlines are printed as they are.
            [b'^', letter @ b'?'..=b'_', after @ ..] if high > 0 || *letter != b'J' => {
                marks += 1;
                (letter ^ 0x40, after)
            }
            [b'\r', b'\n', after @ ..] => (b'\n', after),
            [byte, after @ ..] => (*byte, after),
            [] => break,
        };
        bytes.push(high | byte);
        rest = after;
    }
    let is_likely =
        contains(input.body, b"^@") || (marks >= 2 && (text.starts_with('^') || contains(input.body, b"M-")));
    let is_document = text.starts_with(['{', '[', '<']);
    Ok(FormMatch::bytes(
        bytes,
        if is_likely && !is_document { Confidence::Guess } else { Confidence::Unlikely },
    ))
}
