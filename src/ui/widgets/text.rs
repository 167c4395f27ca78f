//! Text from payloads, schemas and file names, shown so that it can do nothing and hide nothing.

use yew::prelude::*;

/// The text on one line, with control, invisible and direction characters spelled out.
pub fn safe_text(text: &str) -> Html {
    marked(text, is_invisible)
}

/// As [`safe_text`], but line ends and tabs stay: for a `<pre>`.
pub fn safe_lines(text: &str) -> Html {
    marked(&text.replace("\r\n", "\n"), |c| is_invisible(c) && !matches!(c, '\n' | '\t'))
}

/// As [`safe_text`], for an attribute such as `title` or for an `<option>`.
pub fn visible(text: &str) -> String {
    text.chars().map(|c| if is_invisible(c) { spelled(c) } else { c.into() }).collect()
}

/// One of the engine's sentences, with what stands between backticks set as code.
pub fn prose(text: &str) -> Html {
    let piece = |(index, piece)| match index % 2 {
        0 => safe_text(piece),
        _ => html! { <code>{safe_text(piece)}</code> },
    };
    text.split('`').enumerate().map(piece).collect()
}

fn marked(text: &str, hidden: fn(char) -> bool) -> Html {
    if text.is_ascii() && !text.contains(hidden) {
        return text.into();
    }
    let pieces = text.split_inclusive(hidden).map(|piece| match piece.char_indices().next_back() {
        Some((at, last)) if hidden(last) => {
            html! { <>{&piece[..at]}<span class="invisible-character">{spelled(last)}</span></> }
        }
        _ => piece.into(),
    });
    // Right-to-left letters must not reorder the text around them.
    html! { <bdi dir="ltr">{pieces.collect::<Html>()}</bdi> }
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}')
}

fn spelled(c: char) -> String {
    match c {
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        _ => format!("\\u{:04x}", c as u32),
    }
}
