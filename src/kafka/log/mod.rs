//! A partition's log as the broker stores it: record batches (v2) and message sets (v0 and v1).
//!
//! <https://kafka.apache.org/documentation/#recordbatch>

mod batch;
mod control;
mod explain;
mod names;
mod records;
mod splitter;
mod transactions;

pub use batch::{Batch, starts_with_batch};
pub use control::Control;
pub use explain::explain;
pub use names::{base_offset_of, is_side_file, partition_of};
pub use records::{Decompress, read_records};
pub use splitter::{Flaw, Frame, Read, Splitter};
pub use transactions::{Transaction, Transactions};
