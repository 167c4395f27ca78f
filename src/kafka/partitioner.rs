//! The partition that each client family chooses for a key, and the one that holds a group's offsets.

use std::num::NonZeroU32;

/// The default number of partitions of `__consumer_offsets` and `__transaction_state`.
pub const COORDINATOR_PARTITIONS: NonZeroU32 = NonZeroU32::new(50).unwrap();

/// The Java client's choice, which franz-go, kafka-python and librdkafka's `murmur2_random` share.
pub fn java(key: &[u8], partitions: NonZeroU32) -> u32 {
    (murmur2(key) & 0x7fff_ffff) % partitions
}

/// The choice of librdkafka's default partitioner, which sends an empty key to a random partition.
pub fn librdkafka(key: &[u8], partitions: NonZeroU32) -> Option<u32> {
    (!key.is_empty()).then(|| super::checksum::crc32(key) % partitions)
}

/// The choice of Sarama's default partitioner: FNV-1a as a signed number.
pub fn sarama(key: &[u8], partitions: NonZeroU32) -> u32 {
    let hash =
        key.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    hash.cast_signed().unsigned_abs() % partitions
}

/// The `__consumer_offsets` partition of a group, or the `__transaction_state` one of a transactional id.
pub fn coordinator(id: &str, partitions: NonZeroU32) -> u32 {
    let hash = id.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    // Kafka takes a true absolute value here, where the key partitioner masks the sign bit.
    hash.checked_abs().unwrap_or(0).cast_unsigned() % partitions
}

/// 32-bit MurmurHash2 with Kafka's seed.
fn murmur2(bytes: &[u8]) -> u32 {
    const MULTIPLIER: u32 = 0x5bd1_e995;
    let (words, tail) = bytes.as_chunks();
    let mut hash = 0x9747_b28c ^ bytes.len() as u32;
    for &word in words {
        let word = u32::from_le_bytes(word).wrapping_mul(MULTIPLIER);
        hash = hash.wrapping_mul(MULTIPLIER) ^ (word ^ (word >> 24)).wrapping_mul(MULTIPLIER);
    }
    if !tail.is_empty() {
        let word = tail.iter().rfold(0, |word, &byte| (word << 8) | u32::from(byte));
        hash = (hash ^ word).wrapping_mul(MULTIPLIER);
    }
    hash = (hash ^ (hash >> 13)).wrapping_mul(MULTIPLIER);
    hash ^ (hash >> 15)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWELVE: NonZeroU32 = NonZeroU32::new(12).unwrap();

    #[test]
    fn murmur2_gives_the_values_in_kafkas_own_tests() {
        for (text, hash) in [("21", -973_932_308), ("foobar", -790_332_482), ("abc", 479_470_107)] {
            assert_eq!(murmur2(text.as_bytes()).cast_signed(), hash, "{text}");
        }
    }

    #[test]
    fn clients_disagree_about_the_same_key() {
        assert_eq!(java(b"foobar", TWELVE), 6);
        assert_eq!(librdkafka(b"foobar", TWELVE), Some(5));
        assert_eq!(librdkafka(b"", TWELVE), None);
        // FNV-1a's published value for "foobar" is 0xbf9cf968, which is -1080231576.
        assert_eq!(sarama(b"foobar", NonZeroU32::MAX), 1_080_231_576);
    }

    #[test]
    fn a_group_takes_the_absolute_value_of_its_hash() {
        assert_eq!(coordinator("my-group", COORDINATOR_PARTITIONS), 12);
        assert_eq!(coordinator("polygenelubricants", COORDINATOR_PARTITIONS), 0);
    }
}
