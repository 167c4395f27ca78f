//! What a mask learns from the other records of an input, without reading all of a large one.

use crate::engine::Session;
use crate::engine::mask::{FieldListing, Masker};
use crate::protocol::mask::{Mask, SAMPLE_BYTES, SAMPLE_RECORDS};
use crate::protocol::records::RecordId;

impl Session {
    /// All the records of a small input, or some spread over a large one, whatever the filter.
    pub(super) fn masking_sample(&self) -> Vec<RecordId> {
        let (index, mut bytes) = (&self.input.index, 0);
        let spread = (0..index.count()).step_by(index.count().div_ceil(SAMPLE_RECORDS).max(1) as usize);
        let fits = |&id: &RecordId| {
            bytes += u64::from(index.entry(id).size);
            bytes <= SAMPLE_BYTES
        };
        spread.take_while(fits).collect()
    }

    /// A masker that also masks copies of what it covers in the sample.
    pub(in crate::layers::engine::session) fn masker(&mut self, mask: Mask) -> Result<Masker, String> {
        let (mut masker, mut unused) = (Masker::new(mask), FieldListing::default());
        self.visit(&self.masking_sample(), &mut |_, record, decoder| {
            _ = masker.learn(record, decoder, &mut unused)
        })?;
        masker.finish_learning();
        Ok(masker)
    }
}
