//! Three-way merges. They let a tab, or an undo, apply its own change without overwriting anyone else's.
//!
//! Each takes what both sides started from, and what each made of it. Where both changed one thing, ours wins.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::protocol::{Options, SchemaSource};

/// Merges a value that has no parts.
pub fn value<T: Clone + PartialEq>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base { theirs } else { ours }.clone()
}

/// Keeps what either side added, without what either side removed.
pub fn schemas(base: &[SchemaSource], ours: &[SchemaSource], theirs: &[SchemaSource]) -> Vec<SchemaSource> {
    if ours == base {
        return theirs.to_vec();
    }
    if theirs == base {
        return ours.to_vec();
    }
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(HashSet::<&SchemaSource>::from_iter);
    let kept = ours.iter().filter(|it| in_theirs.contains(it) || !in_base.contains(it));
    let added = theirs.iter().filter(|it| !in_base.contains(it) && !in_ours.contains(it));
    kept.chain(added).cloned().collect()
}

/// Merges option by option and topic by topic.
pub fn options(base: &Options, ours: &Options, theirs: &Options) -> Options {
    if ours == base || theirs == base {
        return value(base, ours, theirs);
    }
    let [fields, topics] =
        [fields_of, topics_of].map(|parts| members(parts(base), parts(ours), parts(theirs)));
    let merged = serde_json::from_value(fields.into()).unwrap_or_else(|_| ours.clone());
    let topic = |(name, choices)| Some((name, serde_json::from_value(choices).ok()?));
    Options { topics: topics.into_iter().filter_map(topic).collect(), ..merged }
}

type Members = Map<String, Value>;

fn fields_of(options: &Options) -> Members {
    serde_json::to_value(options).and_then(serde_json::from_value).unwrap_or_default()
}

fn topics_of(options: &Options) -> Members {
    options.topics.iter().map(|(name, choices)| (name.clone(), serde_json::json!(choices))).collect()
}

fn members(base: Members, ours: Members, theirs: Members) -> Members {
    let merge = |name: &String| {
        Some((name.clone(), value(&base.get(name), &ours.get(name), &theirs.get(name))?.clone()))
    };
    ours.keys().chain(theirs.keys()).filter_map(merge).collect()
}
