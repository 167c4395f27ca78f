//! The AMQP 1.0 primitives that Event Hubs hands to Kafka consumers when the producer spoke AMQP.
//!
//! Specification: <https://docs.oasis-open.org/amqp/core/v1.0/os/amqp-core-types-v1.0-os.html>.

/// One primitive value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amqp<'a> {
    Null,
    Boolean(bool),
    Integer(i128),
    Float(f32),
    Double(f64),
    Timestamp(i64),
    Uuid([u8; 16]),
    String(&'a str),
    Binary(&'a [u8]),
}

/// Reads `bytes` as exactly one primitive, and names its type.
pub fn read(bytes: &[u8]) -> Option<(&'static str, Amqp<'_>)> {
    let (&code, rest) = bytes.split_first()?;
    // The high half of a type code gives the width of the value, or of its length.
    let body = match code >> 4 {
        class @ 0x4..=0x9 => (rest.len() == [0, 1, 2, 4, 8, 16][usize::from(class) - 4]).then_some(rest)?,
        0xa => after_length(rest, 1)?,
        0xb => after_length(rest, 4)?,
        _ => return None,
    };
    let signed = || super::big_endian(body).map(|number| Amqp::Integer(number.into()));
    let unsigned = || Amqp::Integer(unsigned(body).into());
    Some(match code {
        0x40 => ("null", Amqp::Null),
        0x41 | 0x42 => ("boolean", Amqp::Boolean(code == 0x41)),
        0x56 if matches!(body, [0 | 1]) => ("boolean", Amqp::Boolean(body == [1])),
        0x50 => ("ubyte", unsigned()),
        0x60 => ("ushort", unsigned()),
        0x43 | 0x52 | 0x70 => ("uint", unsigned()),
        0x44 | 0x53 | 0x80 => ("ulong", unsigned()),
        0x51 => ("byte", signed()?),
        0x61 => ("short", signed()?),
        0x54 | 0x71 => ("int", signed()?),
        0x55 | 0x81 => ("long", signed()?),
        0x72 => ("float", Amqp::Float(f32::from_be_bytes(body.try_into().ok()?))),
        0x82 => ("double", Amqp::Double(f64::from_be_bytes(body.try_into().ok()?))),
        0x83 => ("timestamp", Amqp::Timestamp(super::big_endian(body)?)),
        0x98 => ("uuid", Amqp::Uuid(body.try_into().ok()?)),
        0xa0 | 0xb0 => ("binary", Amqp::Binary(body)),
        0xa1 | 0xb1 => ("string", Amqp::String(str::from_utf8(body).ok()?)),
        0xa3 | 0xb3 => ("symbol", Amqp::String(str::from_utf8(body).ok()?)),
        _ => return None,
    })
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| (number << 8) | u64::from(byte))
}

fn after_length(bytes: &[u8], width: usize) -> Option<&[u8]> {
    let (length, body) = bytes.split_at_checked(width)?;
    (unsigned(length) == body.len() as u64).then_some(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primitives_read_as_the_specification_lays_them_out() {
        assert_eq!(read(b"\xa1\x02hi"), Some(("string", Amqp::String("hi"))));
        assert_eq!(read(b"\x54\xfe"), Some(("int", Amqp::Integer(-2))));
        assert_eq!(read(b"\x70\xff\xff\xff\xff"), Some(("uint", Amqp::Integer(4_294_967_295))));
        assert_eq!(
            read(b"\x83\x00\x00\x01\x31\x67\xad\xb8\xa1"),
            Some(("timestamp", Amqp::Timestamp(1_311_704_463_521)))
        );
    }

    #[test]
    fn a_value_must_use_every_byte() {
        for bytes in [&b"\xa1\x03hi"[..], b"\xa1\x01hi", b"\x71\x00", b"\xb1\x00", b""] {
            assert_eq!(read(bytes), None);
        }
    }
}
