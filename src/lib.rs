//! Kafka bytes, explained.
