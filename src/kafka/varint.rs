//! Zigzag varints and the runs of bytes that they measure, as Avro and Kafka's records write them.

use prost::encoding::encode_varint;

/// Appends a zigzag varint.
#[inline(never)]
pub fn zigzag(out: &mut Vec<u8>, number: i64) {
    encode_varint((number << 1 ^ number >> 63).cast_unsigned(), out);
}

/// Appends bytes after their length.
pub fn measured(out: &mut Vec<u8>, bytes: &[u8]) {
    zigzag(out, bytes.len() as i64);
    out.extend_from_slice(bytes);
}
