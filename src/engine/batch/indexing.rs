//! Indexes a run's input, and searches it in the same pass.

use super::parallel;
use crate::engine::decoders::Decoders;
use crate::engine::filter::Matcher;
use crate::engine::store::{Bits, Catalog, Chunker, Index, measure};
use crate::sources::Files;

/// A match is decoded again when it is written. So once this many records of a chunk have matched, and they are a
/// quarter or more, its other records are left to be searched then.
const MANY_MATCHES: usize = 32;

/// What a search found while some records were indexed, by their position among those.
#[derive(Default)]
pub(super) struct EarlySearch<Records> {
    /// The others are known not to match.
    pub candidates: Records,
    /// Those of which the input does not tell the part that is searched.
    pub untested: Records,
    pub has_met_column: bool,
}

/// Without `decodes_early`, every record is a candidate.
pub(super) fn index(
    catalog: &Catalog,
    files: &(dyn Files + Sync),
    (matcher, decodes_early): (Option<&Matcher>, bool),
    decoders: &(dyn Fn() -> Result<Decoders, String> + Sync),
    threads: usize,
) -> Result<(Index, EarlySearch<Bits>), String> {
    let (mut chunker, mut index, mut all) =
        (Chunker::new(catalog), Index::new(catalog), EarlySearch::<Bits>::default());
    parallel::in_order(
        threads,
        || chunker.next(catalog, files),
        || {
            let (mut matcher, mut scratch) = (matcher.cloned(), Vec::new());
            let mut decoders = (decodes_early && matcher.is_some()).then(decoders).and_then(Result::ok);
            move |chunk| {
                let (mut found, mut nth) = (EarlySearch::<Vec<u32>>::default(), 0);
                let measured = measure(chunk, catalog, files, &mut scratch, &mut |record| {
                    let Some(matcher) = &mut matcher else { return };
                    let is_dense = found.candidates.len() >= MANY_MATCHES.max(nth as usize / 4);
                    let decoders = decoders.as_mut().filter(|_| !is_dense);
                    if decoders.is_none_or(|decoders| matcher.decodes_to_match(record, decoders)) {
                        found.candidates.push(nth);
                    }
                    if matcher.lacks_part(record) {
                        found.untested.push(nth);
                    }
                    (found.has_met_column, nth) = (matcher.has_met_column, nth + 1);
                });
                (measured, found)
            }
        },
        |(measured, found)| {
            all.candidates.extend(found.candidates.into_iter().map(|nth| index.count() + nth));
            all.untested.extend(found.untested.into_iter().map(|nth| index.count() + nth));
            all.has_met_column |= found.has_met_column;
            index.absorb(measured, catalog);
            Ok(())
        },
    )?;
    Ok((index, all))
}
