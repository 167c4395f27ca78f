//! Text by lines. Compact JSON is laid out without being parsed, so numbers and repeated keys stay as written.

use super::json_cursor::{Cursor, is_closing, is_opening};

/// Levels of nesting that indent. Past them, indentation would make the text far larger than its data.
const MAX_INDENT: u32 = 40;

/// Compact JSON with one member on each line.
pub fn laid_out(json: String) -> String {
    Layout::json(json).whole().trim_end().to_owned()
}

/// A text, and where its lines start.
pub struct Layout {
    text: String,
    is_json: bool,
    /// Each line's start and depth.
    lines: Vec<(u32, u32)>,
}

impl Layout {
    /// One member on each line.
    pub fn json(text: String) -> Self {
        let (mut cursor, mut lines) = (Cursor::new(text.as_bytes()), Vec::new());
        let (mut depth, mut starts_line) = (0u32, true);
        while let Some(byte) = cursor.peek() {
            depth = depth.saturating_sub(is_closing(byte).into());
            if starts_line || is_closing(byte) {
                lines.push((cursor.position() as u32, depth.min(MAX_INDENT)));
            }
            // An empty container stays on its line.
            let has_items = is_opening(byte) && cursor.next_item();
            if !is_opening(byte) {
                cursor.next();
            }
            (depth, starts_line) = (depth + u32::from(has_items), has_items || byte == b',');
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

    /// Whether its lines are members of JSON.
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// How many lines there are.
    pub fn line_count(&self) -> usize {
        self.lines.len()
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

    /// One line, taken apart.
    pub fn line(&self, index: usize) -> Parts<'_> {
        let (start, depth) = self.lines[index];
        let end = self.lines.get(index + 1).map_or(self.text.len(), |next| next.0 as usize);
        let line = self.text[start as usize..end].trim_end();
        if !self.is_json {
            return Parts { depth, key: "", value: line, comma: false };
        }
        let (line, comma) = line.strip_suffix(',').map_or((line, false), |line| (line, true));
        let name = Cursor::new(line.as_bytes()).next().filter(|_| line.starts_with('"'));
        let (name, rest) = line.split_at(name.map_or(0, <[u8]>::len));
        match rest.trim_start().strip_prefix(':') {
            Some(value) => Parts { depth, key: name, value: value.trim_start(), comma },
            None => Parts { depth, key: "", value: line, comma },
        }
    }
}

/// One line. Plain text is all in `value`.
pub struct Parts<'a> {
    pub depth: u32,
    pub key: &'a str,
    pub value: &'a str,
    pub comma: bool,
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
