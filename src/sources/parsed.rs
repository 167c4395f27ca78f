//! Records that were parsed at once, from a paste or a small file. Their positions count records.

use super::chunk::{Chunk, Extent};
use super::kind::{EachStoredRecord, ReadAt, ReadContext, RecordReader, Splitter};
use crate::kafka::record::Record;
use crate::protocol::Finding;

const EXTENT_RECORDS: u64 = 128;
/// How many bytes of a window one record counts for.
const RECORD_BYTES: u64 = 256;

pub struct ParsedRecords(pub Vec<Record<'static>>);

impl RecordReader for ParsedRecords {
    fn splitter(&self) -> Box<dyn Splitter> {
        Box::new(0..self.0.len() as u64)
    }

    fn read(
        &self,
        extent: &Extent,
        _: &[u8],
        context: &mut ReadContext,
        each: &mut EachStoredRecord,
    ) -> Vec<Finding> {
        context.give(self.0.get(extent.position as usize..extent.end() as usize).unwrap_or_default(), each);
        Vec::new()
    }
}

/// The records that are left.
impl Splitter for std::ops::Range<u64> {
    fn rest(&self) -> Self {
        self.clone()
    }

    fn split(&mut self, _: &ReadAt, window: usize, chunk: &mut Chunk) -> Result<(), String> {
        let end = self.end.min(self.start + window as u64 / RECORD_BYTES);
        let starts = (std::mem::replace(&mut self.start, end)..end).step_by(EXTENT_RECORDS as usize);
        chunk
            .extents
            .extend(starts.map(|start| Extent::new(start, EXTENT_RECORDS.min(end - start) as usize)));
        Ok(())
    }
}
