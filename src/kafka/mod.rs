//! Kafka's own structures: records, headers and logs.

pub mod headers;
pub mod partitioner;
pub mod record;
pub mod size;
