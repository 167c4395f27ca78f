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
    /// The records of which the input does not tell the part that is searched.
    pub untested: Bits,
    /// Whether a record has had the column that is searched. `None` until one has been searched.
    pub has_met_column: Option<bool>,
    /// The records to search. It may change when the search is started again, which keeps the matches.
    pub criteria: Criteria,
    matcher: Matcher,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Matches {
    records: Vec<RecordId>,
    untested: Vec<RecordId>,
    has_met_column: bool,
}

impl Analysis for TextSearch {
    type Question = Search;
    type Part = Matches;

    fn new(search: &Search, options: &Options) -> Result<Self, String> {
        let (matches, untested, criteria) = Default::default();
        Ok(Self {
            matches,
            untested,
            has_met_column: None,
            criteria,
            matcher: Matcher::new(search, options)?,
        })
    }

    #[inline]
    fn wants(&self, index: &Index, id: RecordId) -> bool {
        self.criteria.admits(index, id)
    }

    #[inline]
    fn fold(&mut self, part: &mut Matches, id: RecordId, record: &Record, decoders: &mut Decoders) {
        if self.matcher.decodes_to_match(record, decoders) {
            part.records.push(id);
        }
        if self.matcher.lacks_part(record) {
            part.untested.push(id);
        }
        part.has_met_column = self.matcher.has_met_column;
    }

    fn merge(&mut self, part: Matches) {
        self.matches.extend(part.records);
        self.untested.extend(part.untested);
        self.has_met_column = self.has_met_column.max(Some(part.has_met_column));
    }
}
