//! Which records have some text.

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::engine::decoders::Decoders;
use crate::engine::filter::{Criteria, Matcher};
use crate::engine::store::{Bits, Index};
use crate::kafka::record::Record;
use crate::protocol::Options;
use crate::protocol::records::{RecordId, Search};

pub struct TextSearch {
    pub matches: Bits,
    /// Whether a record has had the column that is searched. `None` until one has been searched.
    pub has_met_column: Option<bool>,
    /// The records to search. It may change when the search is started again, which keeps the matches.
    pub criteria: Criteria,
    matcher: Matcher,
    line: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Matches {
    records: Vec<RecordId>,
    has_met_column: bool,
}

impl Analysis for TextSearch {
    type Question = Search;
    type Part = Matches;

    fn new(search: &Search, options: &Options) -> Result<Self, String> {
        let (matches, criteria, line) = Default::default();
        Ok(Self { matches, has_met_column: None, criteria, matcher: Matcher::new(search, options)?, line })
    }

    #[inline]
    fn wants(&self, index: &Index, id: RecordId) -> bool {
        self.criteria.admits(index, id)
    }

    #[inline]
    fn fold(&mut self, part: &mut Matches, id: RecordId, record: &Record, decoders: &mut Decoders) {
        self.line.clear();
        let written = decoders.get(self.matcher.needs_columns()).write_record(record, &mut self.line);
        if self.matcher.matches(record, &self.line, 0, written) {
            part.records.push(id);
        }
        part.has_met_column = self.matcher.has_met_column;
    }

    fn merge(&mut self, part: Matches) {
        self.matches.extend(part.records);
        self.has_met_column = self.has_met_column.max(Some(part.has_met_column));
    }
}
