//! Reads the place of a failure out of the JSON written so far, so that decoding keeps no path of its own.

use std::borrow::Cow;

/// The member that an open object or array had reached.
pub(super) struct LastMember {
    /// Its position in the container's text.
    pub start: usize,
    /// How many members precede it.
    pub index: usize,
}

/// Finds the last member in `text`, which runs from a container's opening bracket.
pub(super) fn last_member(text: &[u8]) -> LastMember {
    let mut last = LastMember { start: 1, index: 0 };
    let (mut depth, mut in_string, mut at) = (0, false, 1);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b',' if depth == 0 => last = LastMember { start: at, index: last.index + 1 },
            _ => {}
        }
    }
    last
}

/// The text that a JSON string stands for.
pub(super) fn unquote(quoted: &str) -> Cow<'_, str> {
    let inner = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    serde_json::from_str(quoted).map_or(Cow::Borrowed(inner), Cow::Owned)
}
