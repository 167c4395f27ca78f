//! Kafka's own structures: records, headers and logs.

pub mod checksum;
pub mod compression;
pub mod headers;
pub mod layers;
pub mod log;
pub mod partitioner;
pub mod record;
pub mod size;
