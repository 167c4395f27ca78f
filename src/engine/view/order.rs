//! Sorts records by the entries in the index.

use crate::engine::store::Index;
use crate::protocol::records::{Order, RecordId};

/// What the order is by, then the fixed tie-break: the partition's rank, the offset and the record's number.
type Key = (i64, u32, i64, RecordId);

/// About this many keys are sorted at once, so that they stay in the processor's cache and need little memory.
const BUCKET: usize = 1 << 14;
const SAMPLES_PER_BUCKET: usize = 16;

/// The records that `admits`, in order.
pub fn select(index: &Index, order: Order, admits: &dyn Fn(RecordId) -> bool) -> Vec<RecordId> {
    let mut ids = Vec::with_capacity(index.count() as usize);
    ids.extend((0..index.count()).filter(|&id| admits(id)));
    ids.shrink_to_fit();
    sort(&mut ids, index, order);
    ids
}

/// Puts `ids` in order.
pub fn sort(ids: &mut Vec<RecordId>, index: &Index, order: Order) {
    let mut ranks = vec![0; index.partitions.len()];
    for (number, rank) in index.sorted_partitions().zip(0..) {
        ranks[number as usize] = rank;
    }
    let key = |id: RecordId| -> Key {
        let entry = index.entry(id);
        let first = match order {
            Order::Time => entry.time,
            Order::Offset => 0,
            Order::Size => -i64::from(entry.size),
            Order::Input => id.into(),
        };
        (first, ranks[entry.partition as usize], entry.offset, id)
    };
    if ids.is_sorted_by_key(|&id| key(id)) {
        return;
    }
    let (mut start, mut keys) = (0, Vec::new());
    for end in spread(ids, &key) {
        keys.clear();
        keys.extend(ids[start..end].iter().map(|&id| key(id)));
        keys.sort_unstable();
        ids[start..end].iter_mut().zip(&keys).for_each(|(id, key)| *id = key.3);
        start = end;
    }
}

/// Moves `ids` into buckets of ascending keys, and returns where each ends.
fn spread(ids: &mut Vec<RecordId>, key: &impl Fn(RecordId) -> Key) -> Vec<usize> {
    let mut sample: Vec<Key> =
        ids.iter().step_by(BUCKET / SAMPLES_PER_BUCKET - 1).map(|&id| key(id)).collect();
    sample.sort_unstable();
    let bounds: Vec<Key> = sample.into_iter().step_by(SAMPLES_PER_BUCKET).skip(1).collect();
    let mut last = 0;
    let mut bucket_of = |id| {
        // Neighbours in a log mostly land in the same bucket.
        let key = key(id);
        if last > 0 && key < bounds[last - 1] || bounds.get(last).is_some_and(|bound| key >= *bound) {
            last = bounds.partition_point(|bound| *bound <= key);
        }
        last
    };
    let mut places = vec![0; bounds.len() + 1];
    ids.iter().for_each(|&id| places[bucket_of(id)] += 1);
    places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
    let mut spread = vec![0; ids.len()];
    for &id in ids.iter() {
        let place = &mut places[bucket_of(id)];
        spread[*place] = id;
        *place += 1;
    }
    *ids = spread;
    places
}
