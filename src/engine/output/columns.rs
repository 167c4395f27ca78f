//! The columns of a table, learned from the records that it shows.

use rustc_hash::FxHashMap;

use crate::decoder::Written;
use crate::engine::fields::{self, Arrays};

/// Fields beyond these get no column of their own.
const MAX_COLUMNS: usize = 1000;

#[derive(Debug)]
struct Column {
    path: String,
    has_value: bool,
}

/// Paths of fields, in the order in which records have them.
#[derive(Debug, Default)]
pub struct Columns {
    columns: Vec<Column>,
    /// Positions in `columns`, in the order shown.
    order: Vec<usize>,
    positions: FxHashMap<Vec<u8>, usize>,
}

impl Columns {
    /// Adds a decoded record's fields. Returns whether each has a column to itself.
    pub fn learn(&mut self, line: &[u8], written: &Written) -> bool {
        let (mut before, mut seen, mut all_fit) = (None, vec![false; MAX_COLUMNS], true);
        fields::flatten(line, written, Arrays::Whole, &mut Vec::new(), &mut |path, json| {
            let known = self.positions.get(path).copied();
            match known.or_else(|| self.add(path, before)) {
                Some(position) if !seen[position] => {
                    self.columns[position].has_value |= json != b"null";
                    (seen[position], before) = (true, Some(position));
                }
                _ => all_fit = false,
            }
        });
        all_fit
    }

    /// Whether a path has a column.
    pub fn has(&self, path: &[u8]) -> bool {
        self.positions.contains_key(path)
    }

    fn add(&mut self, path: &[u8], before: Option<usize>) -> Option<usize> {
        let position = Some(self.columns.len()).filter(|&count| count < MAX_COLUMNS)?;
        let after = self.order.iter().position(|&other| Some(other) == before);
        self.order.insert(after.map_or(0, |after| after + 1), position);
        self.positions.insert(path.to_owned(), position);
        self.columns.push(Column { path: String::from_utf8_lossy(path).into(), has_value: false });
        Some(position)
    }

    /// The paths worth showing, keys first and headers last. An optional object that was null adds nothing
    /// to the columns of its fields.
    pub fn paths(&self) -> Vec<String> {
        let has_fields = |path: &str| {
            self.columns
                .iter()
                .any(|other| other.path.strip_prefix(path).is_some_and(|rest| rest.starts_with(['.', '['])))
        };
        let columns = || self.order.iter().map(|&position| &self.columns[position]);
        let of_part = |part| columns().filter(move |column| column.path.starts_with(part));
        let columns = ["key", "value", "headers"].into_iter().flat_map(of_part);
        columns
            .filter(|column| column.has_value || !has_fields(&column.path))
            .map(|column| column.path.clone())
            .collect()
    }
}
