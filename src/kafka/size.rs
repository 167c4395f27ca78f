//! What a record takes on the wire, and the figure that each size limit is compared with.

use super::record::{Header, Record};
use crate::protocol::headers::{Cost, HeaderCost};

const BATCH_HEADER: u64 = 61;
/// The attributes byte, and the two deltas of a batch's first record.
const RECORD_PREFIX: u64 = 3;
/// The Java producer allows for the longest length, attributes and deltas.
const JAVA_RECORD_ALLOWANCE: u64 = 21;
/// librdkafka also allows for the longest key length, value length and header count.
const LIBRDKAFKA_RECORD_ALLOWANCE: u64 = 36;

/// The bytes of the zigzag varint that holds a length or a count. A null's -1 takes one, as 0 does.
#[inline]
pub fn varint(length: u64) -> u32 {
    (length << 1 | 1).ilog2() / 7 + 1
}

/// What one header takes.
#[inline]
pub fn header(header: &Header) -> HeaderCost {
    let (key, value) = (header.key.len() as u32, header.value.as_deref().map_or(0, <[u8]>::len) as u32);
    HeaderCost { key_varint: varint(key.into()), key, value_varint: varint(value.into()), value }
}

/// What a record takes. A key or value that the input does not tell counts as null.
#[inline]
pub fn record(record: &Record) -> Cost {
    let length = |bytes: Option<&[u8]>| bytes.map_or(0, <[u8]>::len) as u64;
    let (key, value) = (length(record.key.bytes()), length(record.value.bytes()));
    let (mut header_keys, mut header_values, mut listed) = (0, 0, 0);
    for cost in record.headers().iter().map(header) {
        header_keys += u64::from(cost.key);
        header_values += u64::from(cost.value);
        listed += cost.total();
    }
    let headers = u64::from(varint(record.headers().len() as u64)) + listed;
    let content = u64::from(varint(key) + varint(value)) + key + value + headers;
    Cost {
        overhead: BATCH_HEADER + RECORD_PREFIX,
        key,
        value,
        header_keys,
        header_values,
        varints: u64::from(varint(RECORD_PREFIX + content)) + content
            - key
            - value
            - header_keys
            - header_values,
        headers,
        java: BATCH_HEADER + JAVA_RECORD_ALLOWANCE + content,
        librdkafka: LIBRDKAFKA_RECORD_ALLOWANCE + key + value + listed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zigzag_length_grows_at_64_and_8192() {
        let sizes = [0, 63, 64, 8191, 8192, 1_048_575, 1_048_576, 134_217_728].map(varint);
        assert_eq!(sizes, [1, 1, 2, 2, 3, 3, 4, 5]);
    }
}
