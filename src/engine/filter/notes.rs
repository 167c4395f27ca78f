//! What a filter's matches alone would not tell.

use super::bound::Bound;
use crate::decode::plural;
use crate::protocol::{Code, Finding, Severity};

/// How alike, from 0 to 1, a column's path must be to be suggested.
const LEAST_LIKENESS: f64 = 0.5;

/// For a column that no searched record has. `paths` are some that records do have.
pub fn unknown_column(column: &str, paths: &[String]) -> Finding {
    let likeness = |path: &String| {
        let (path, column) = (path.to_lowercase(), column.to_lowercase());
        // The start of the path may have been left out.
        if path.ends_with(&format!(".{column}")) {
            1.0
        } else {
            strsim::normalized_levenshtein(&path, &column)
        }
    };
    let nearest = paths.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest.filter(|path| likeness(path) >= LEAST_LIKENESS) {
        Some(path) => format!("The nearest is `{path}`."),
        None => "A column is named as in the table or in CSV, such as `value.address.city`.".into(),
    };
    let problem = format!("No record that was searched has the column `{column}`.");
    Finding::new(Code::UnknownColumn, Severity::Warning, problem, advice)
}

/// For matches that are not written.
pub fn hidden_matches(count: u32) -> Finding {
    let problem = format!("The filter also matches {}.", plural(count, "hidden record"));
    let advice = "Isolation read_uncommitted shows aborted, undecided and held-back records, and the option `deleted` \
                  shows deleted ones.";
    Finding::new(Code::HiddenMatches, Severity::Info, problem, advice)
}

/// For a bare number, which may have been meant the other way.
pub(super) fn bound_guessed(typed: &str, bound: &Bound, is_end: bool) -> Finding {
    let advice = match bound {
        Bound::Offset(_) => "Write a time as 2026-09-25 14:30, or as `@` and epoch seconds.".to_owned(),
        Bound::Time(_) => format!("Write `offset {typed}` for an offset."),
    };
    let problem = format!("`{typed}` was taken as {}.", bound.describe(is_end));
    Finding::new(Code::BoundGuessed, Severity::Info, problem, advice)
}
