//! How much of a list, a buffer or a text one answer holds.

use std::ops::Range;

use crate::protocol::inspect::Window;

const MAX_ROWS: u32 = 4096;
const MAX_HEX_WINDOW: u32 = 64 << 10;

/// As many of the `wanted` rows as there are, and as one answer holds.
pub fn window<T>(total: usize, wanted: Range<u32>, row: impl Fn(usize) -> T) -> Window<T> {
    let end = wanted.end.min(total as u32).min(wanted.start.saturating_add(MAX_ROWS));
    let rows = (wanted.start..end).map(|index| row(index as usize)).collect();
    Window { total: total as u32, start: wanted.start, rows }
}

/// As much of `wanted` as a buffer of `size` bytes has, and as one answer holds.
pub fn hex_range(size: u32, wanted: Range<u32>) -> Range<u32> {
    let start = wanted.start.min(size);
    start..wanted.end.clamp(start, size).min(start.saturating_add(MAX_HEX_WINDOW))
}

/// The first characters of `text`, with an ellipsis if there are more.
pub fn cut(text: &str, characters: usize) -> String {
    text.char_indices()
        .nth(characters)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
