//! Which records have each finding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::engine::decoders::Decoders;
use crate::engine::store::Bits;
use crate::kafka::record::Record;
use crate::protocol::records::RecordId;
use crate::protocol::{Code, Finding, Options};

#[derive(Default)]
pub struct FindingsCount {
    pub by_code: BTreeMap<Code, FindingRecords<Bits>>,
    line: Vec<u8>,
}

/// The records that have a finding of one code.
#[derive(Serialize, Deserialize)]
pub struct FindingRecords<Records> {
    /// The worst such finding, in the words of the first record that has it.
    pub finding: Finding,
    first: RecordId,
    pub records: Records,
}

/// The records of a finding's code, once `finding` has been weighed against the one that stands for them.
fn records_of<'m, Records: Default>(
    by_code: &'m mut BTreeMap<Code, FindingRecords<Records>>,
    finding: &Finding,
    id: RecordId,
) -> &'m mut Records {
    let new = || FindingRecords { finding: finding.clone(), first: id, records: Records::default() };
    let known = by_code.entry(finding.code).or_insert_with(new);
    if (finding.severity, id) < (known.finding.severity, known.first) {
        (known.finding, known.first) = (finding.clone(), id);
    }
    &mut known.records
}

impl Analysis for FindingsCount {
    type Question = ();
    type Part = BTreeMap<Code, FindingRecords<Vec<RecordId>>>;

    fn new((): &(), _: &Options) -> Result<Self, String> {
        Ok(Self::default())
    }

    #[inline]
    fn fold(&mut self, part: &mut Self::Part, id: RecordId, record: &Record, decoders: &mut Decoders) {
        self.line.clear();
        for finding in &decoders.shown().write_record(record, &mut self.line).findings {
            records_of(part, finding, id).push(id);
        }
    }

    fn merge(&mut self, part: Self::Part) {
        for FindingRecords { finding, first, records } in part.into_values() {
            records_of(&mut self.by_code, &finding, first).extend(records);
        }
    }
}
