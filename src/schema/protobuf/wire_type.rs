//! Which wire types each kind of field is written in.

use super::{Cardinality, FieldType, Scalar};

/// How a field's value is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireType {
    Varint,
    Fixed64,
    Delimited,
    Group,
    GroupEnd,
    Fixed32,
}

impl WireType {
    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Varint => "varint",
            Self::Fixed64 => "64-bit",
            Self::Delimited => "length-delimited",
            Self::Group => "group",
            Self::GroupEnd => "end of group",
            Self::Fixed32 => "32-bit",
        }
    }
}

impl FieldType {
    /// The wire type of one value. `None` if its type is not defined.
    #[inline]
    pub fn wire_type(self) -> Option<WireType> {
        Some(match self {
            Self::Scalar(Scalar::Double | Scalar::Fixed64 | Scalar::Sfixed64) => WireType::Fixed64,
            Self::Scalar(Scalar::Float | Scalar::Fixed32 | Scalar::Sfixed32) => WireType::Fixed32,
            Self::Scalar(Scalar::String | Scalar::Bytes) | Self::Message(_) => WireType::Delimited,
            Self::Scalar(_) | Self::Enum(_) => WireType::Varint,
            Self::Group(_) => WireType::Group,
            Self::Missing => return None,
        })
    }
}

/// The wire types that a field is read from, one bit each.
#[derive(Clone, Copy, Debug)]
pub struct WireTypes(u8);

impl WireTypes {
    /// A repeated field may come packed, whatever its schema says.
    pub(super) fn of(kind: FieldType, cardinality: Cardinality) -> Self {
        Self(kind.wire_type().map_or(u8::MAX, |own| {
            let may_be_packed = matches!(cardinality, Cardinality::Repeated { .. }) && own != WireType::Group;
            1 << own as u8 | u8::from(may_be_packed) << WireType::Delimited as u8
        }))
    }

    /// Whether this is one of them.
    #[inline(always)]
    pub fn contains(self, wire_type: WireType) -> bool {
        self.0 >> wire_type as u8 & 1 != 0
    }
}
