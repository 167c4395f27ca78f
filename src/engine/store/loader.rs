//! Reads indexed records again.

use super::{Block, Catalog, Index, Origin, cutter::LARGEST_WINDOW, source::Kind};
use crate::engine::Files;
use crate::kafka::record::Record;
use crate::protocol::records::RecordId;

/// Gets each record with its number.
pub type Each<'e> = dyn FnMut(RecordId, &Record, &Origin) + 'e;

/// Buffers that last from one read to the next.
#[derive(Debug, Default)]
pub struct Loader {
    window: Vec<u8>,
    scratch: Vec<u8>,
}

impl Loader {
    /// Its room for decompression.
    pub fn scratch(&mut self) -> &mut Vec<u8> {
        &mut self.scratch
    }

    /// Gives every record of some blocks to `each`. Neighbouring blocks are fetched in one read.
    pub fn read_blocks(
        &mut self,
        mut blocks: &[Block],
        catalog: &Catalog,
        files: &dyn Files,
        each: &mut Each,
    ) -> Result<(), String> {
        while let Some(Block { extent: first, .. }) = blocks.first() {
            let follows = |pair: &&[Block]| {
                let (before, next) = (pair[0].extent, pair[1].extent);
                next.source == first.source
                    && next.position == before.end()
                    && next.end() - first.position <= LARGEST_WINDOW as u64
            };
            let run;
            (run, blocks) = blocks.split_at(1 + blocks.windows(2).take_while(follows).count());
            let source = catalog.source(first.source, files);
            let changed = || {
                format!("{} has changed since it was opened. Open it again.", catalog.file(first.source).path)
            };
            let end = run[run.len() - 1].extent.end();
            if end > source.length() {
                return Err(changed());
            }
            if !matches!(source.kind, Kind::Records(_)) {
                source.read_into(files, first.position..end, &mut self.window)?;
            }
            for block in run {
                source.prepare(&block.extent, files)?;
                let mut ids = block.records();
                source.read_extent(
                    &block.extent,
                    (first.position, &self.window),
                    &mut self.scratch,
                    None,
                    &mut |record, origin| {
                        if let Some(id) = ids.next() {
                            each(id, record, origin);
                        }
                    },
                );
                if !ids.is_empty() {
                    return Err(changed());
                }
            }
        }
        Ok(())
    }

    /// Gives `each` the records with these ascending numbers, with their source and the findings about their place in the log.
    pub fn read(
        &mut self,
        ids: &[RecordId],
        index: &Index,
        catalog: &Catalog,
        files: &dyn Files,
        each: &mut Each,
    ) -> Result<(), String> {
        let blocks: Vec<Block> = index.blocks_of(ids).copied().collect();
        let (mut wanted, marks) = (ids.iter().peekable(), index.marks.on_records().collect::<Vec<_>>());
        self.read_blocks(&blocks, catalog, files, &mut |id, record, origin| {
            if wanted.next_if_eq(&&id).is_none() {
                return;
            }
            let mut findings = marks.iter().filter(|(_, records)| records.has(id)).peekable();
            let source = &index.partitions[index.fact(id).partition as usize].0.source;
            if findings.peek().is_none() && source.is_none() {
                return each(id, record, origin);
            }
            let mut record = Record { source: source.as_deref().map(Into::into), ..record.clone() };
            record.findings.extend(findings.map(|(finding, _)| finding.clone()));
            each(id, &record, origin);
        })
    }
}
