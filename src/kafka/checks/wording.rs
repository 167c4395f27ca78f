//! Phrases that the findings about headers share.

use crate::kafka::headers::excerpt;
use crate::kafka::record::Header;

/// How much of a key or value a finding quotes.
pub const QUOTED_BYTES: usize = 60;

/// A header's key, between backticks.
pub fn quoted_key(header: &Header) -> String {
    format!("`{}`", excerpt(&header.key, QUOTED_BYTES))
}

/// Ends a sentence about one header by counting the others.
pub fn and_others(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => " So does 1 other header.".to_owned(),
        _ => format!(" So do {count} other headers."),
    }
}
