//! Sorts records by what the index knows of them.

use std::cmp::Reverse;

use super::store::Index;
use crate::protocol::records::{Order, RecordId};

/// The records that `admits`, in order.
pub fn select(index: &Index, order: Order, admits: &dyn Fn(RecordId) -> bool) -> Vec<RecordId> {
    let mut ids = Vec::with_capacity(index.count() as usize);
    ids.extend((0..index.count()).filter(|&id| admits(id)));
    ids.shrink_to_fit();
    sort(&mut ids, index, order);
    ids
}

/// Puts `ids` in order. Ties go by topic, partition and offset.
pub fn sort(ids: &mut [RecordId], index: &Index, order: Order) {
    if order == Order::Input {
        return ids.sort_unstable();
    }
    let mut ranks = vec![0; index.partitions.len()];
    for (number, rank) in index.sorted_partitions().zip(0_u32..) {
        ranks[number as usize] = rank;
    }
    // Both sorts are stable, and quick on the long ascending runs that logs have.
    ids.sort_by_key(|&id| {
        let entry = index.entry(id);
        (ranks[entry.partition as usize], entry.offset, id)
    });
    match order {
        Order::Time => ids.sort_by_key(|&id| index.entry(id).time),
        Order::Size => ids.sort_by_key(|&id| Reverse(index.entry(id).size)),
        Order::Offset | Order::Input => {}
    }
}
