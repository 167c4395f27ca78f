//! Text by lines. Compact JSON is laid out without being parsed, so numbers and repeated keys stay as written.

use std::ops::Range;

use super::{cut, kind_of_json, window};
use crate::protocol::inspect::{Line, ValueKind, Window};

/// Characters shown of one line.
const LINE_CHARACTERS: usize = 2000;
/// Levels of nesting that indent. Past them, indentation would make the text far larger than its data.
const MAX_INDENT: u32 = 40;

pub(super) struct Layout {
    text: String,
    is_json: bool,
    /// Each line's start and depth.
    lines: Vec<(u32, u32)>,
}

impl Layout {
    pub fn json(text: String) -> Self {
        let (bytes, mut lines) = (text.as_bytes(), Vec::new());
        let (mut at, mut depth, mut starts_line) = (0, 0u32, true);
        while let Some(&byte) = bytes.get(at) {
            let is_empty_pair = matches!(bytes.get(at..at + 2), Some(b"{}" | b"[]"));
            if matches!(byte, b'}' | b']') {
                (depth, starts_line) = (depth.saturating_sub(1), true);
            }
            if starts_line && byte != b' ' {
                lines.push((at as u32, depth.min(MAX_INDENT)));
                starts_line = false;
            }
            match byte {
                b'"' => at += string_length(&bytes[at..]) - 1,
                _ if is_empty_pair => at += 1,
                b'{' | b'[' => (depth, starts_line) = (depth + 1, true),
                b',' => starts_line = true,
                _ => {}
            }
            at += 1;
        }
        Self { text, is_json: true, lines }
    }

    /// A schema as its author wrote it, or laid out if it is JSON on one line.
    pub fn schema(text: &str) -> Self {
        if text.starts_with(['{', '[']) && !text.trim_end().contains('\n') {
            return Self::json(text.trim_end().to_owned());
        }
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let lines = starts.filter(|&at| at < text.len()).map(|at| (at as u32, 0)).collect();
        Self { text: text.to_owned(), is_json: false, lines }
    }

    pub fn window(&self, lines: Range<u32>) -> Window<Line> {
        window(self.lines.len(), lines, |index| {
            let Parts { depth, key, value, comma } = self.line(index);
            let kind = if self.is_json { kind_of_json(value) } else { ValueKind::Plain };
            Line { depth, key: cut(key, LINE_CHARACTERS), value: cut(value, LINE_CHARACTERS), kind, comma }
        })
    }

    /// The whole text, with nothing cut.
    pub fn whole(&self) -> String {
        if !self.is_json {
            return self.text.clone();
        }
        let mut text = String::with_capacity(2 * self.text.len());
        for Parts { depth, key, value, comma } in (0..self.lines.len()).map(|index| self.line(index)) {
            text.extend(std::iter::repeat_n("  ", depth as usize));
            text.extend([
                key,
                if key.is_empty() { "" } else { ": " },
                value,
                if comma { ",\n" } else { "\n" },
            ]);
        }
        text
    }

    fn line(&self, index: usize) -> Parts<'_> {
        let (start, depth) = self.lines[index];
        let end = self.lines.get(index + 1).map_or(self.text.len(), |next| next.0 as usize);
        let line = self.text[start as usize..end].trim_end();
        if !self.is_json {
            return Parts { depth, key: "", value: line, comma: false };
        }
        let (line, comma) = line.strip_suffix(',').map_or((line, false), |line| (line, true));
        let (name, rest) =
            line.split_at(if line.starts_with('"') { string_length(line.as_bytes()) } else { 0 });
        match rest.trim_start().strip_prefix(':') {
            Some(value) => Parts { depth, key: name, value: value.trim_start(), comma },
            None => Parts { depth, key: "", value: line, comma },
        }
    }
}

struct Parts<'a> {
    depth: u32,
    key: &'a str,
    value: &'a str,
    comma: bool,
}

/// The length of the string that `json` starts with, quotes included.
fn string_length(json: &[u8]) -> usize {
    let mut at = 1;
    while let Some(step) = json.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += step;
        if json[at] == b'"' {
            return at + 1;
        }
        at += 2;
    }
    json.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_laid_out_as_serde_json_does() {
        let compact = r#"{"a":[1,[],{},{"b":"x,\"]:{\\"},[[2]]],"c:":null,"d":"é"}"#;
        let value: serde_json::Value = serde_json::from_str(compact).unwrap();
        assert_eq!(Layout::json(compact.into()).whole(), format!("{value:#}\n"));
    }

    #[test]
    fn broken_json_keeps_all_its_text() {
        for text in [r#"{"a": "é\"#, "]]}", r#"{"a", "#] {
            let unspaced = |text: &str| text.replace([' ', '\n'], "");
            assert_eq!(unspaced(&Layout::json(text.into()).whole()), unspaced(text));
        }
    }
}
