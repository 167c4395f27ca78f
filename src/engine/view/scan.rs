//! Decodes whole blocks, for their findings and their matches. It needs no index, so any worker can do it.

use serde::{Deserialize, Serialize};

use super::Matcher;
use crate::engine::store::{Block, Catalog, Loader};
use crate::engine::{Files, decoders::Decoders};
use crate::protocol::Finding;
use crate::protocol::records::RecordId;

/// What some blocks hold.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scanned {
    /// Each block's first record.
    pub blocks: Vec<RecordId>,
    pub matches: Vec<RecordId>,
    pub has_met_column: bool,
    /// For each code, the first of its worst findings and the records that have one.
    pub findings: Vec<(Finding, Vec<RecordId>)>,
}

/// Decodes every record of `blocks`.
pub fn scan(
    blocks: &[Block],
    mut matcher: Option<&mut Matcher>,
    catalog: &Catalog,
    files: &dyn Files,
    loader: &mut Loader,
    decoders: &mut Decoders,
) -> Result<Scanned, String> {
    let mut scanned =
        Scanned { blocks: blocks.iter().map(|block| block.first).collect(), ..Scanned::default() };
    let decoder = decoders.get(matcher.as_ref().is_some_and(|matcher| matcher.needs_columns()));
    let mut line = Vec::new();
    loader.read_blocks(blocks, catalog, files, &mut |id, record, _| {
        line.clear();
        let written = decoder.write_record(record, &mut line);
        if matcher.as_mut().is_some_and(|matcher| matcher.matches(record, &line, 0, written)) {
            scanned.matches.push(id);
        }
        for finding in &written.findings {
            match scanned.findings.iter_mut().find(|(known, _)| known.code == finding.code) {
                Some((known, ids)) => {
                    if finding.severity < known.severity {
                        known.clone_from(finding);
                    }
                    ids.push(id);
                }
                None => scanned.findings.push((finding.clone(), vec![id])),
            }
        }
    })?;
    scanned.has_met_column = matcher.is_some_and(|matcher| matcher.has_met_column);
    Ok(scanned)
}
