//! Decompressed batches of a small input, kept so that reading its records does not decompress them again.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::kafka::compression::{Codec, DecompressError, decompress};

/// Larger inputs keep nothing, so that their memory does not grow with their size.
const SMALL_INPUT_BYTES: u64 = 16 << 20;
/// How many times its size a source may keep.
const EXPANSION: u64 = 8;

#[derive(Default)]
struct CachedBatches {
    by_position: FxHashMap<u64, Vec<u8>>,
    room: usize,
}

/// The decompressed batches of one source.
pub struct BatchCache(Option<Mutex<CachedBatches>>);

impl BatchCache {
    /// For a source of `size` bytes, in an input of `total`.
    pub fn new(size: u64, total: u64) -> Self {
        let batches =
            || CachedBatches { room: (EXPANSION * size) as usize, ..CachedBatches::default() }.into();
        Self((total <= SMALL_INPUT_BYTES).then(batches))
    }

    /// Decompresses the batch at `position` into `out`, unless that has been done before.
    pub fn decompress(
        &self,
        position: u64,
        codec: Codec,
        bytes: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), DecompressError> {
        let batches = || self.0.as_ref()?.lock().ok();
        if batches()
            .and_then(|batches| batches.by_position.get(&position).map(|kept| out.clone_from(kept)))
            .is_some()
        {
            return Ok(());
        }
        decompress(codec, bytes, out)?;
        if let Some(mut batches) = batches().filter(|batches| batches.room >= out.len()) {
            batches.room -= out.len();
            batches.by_position.insert(position, out.clone());
        }
        Ok(())
    }
}
