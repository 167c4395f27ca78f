//! The prefixes and headers by which a key or a value names its schema.

use uuid::Uuid;

use super::record::Record;
use super::schema_id::SchemaId;
use super::topic;
use crate::decode::Sink;
use crate::protocol::{Role, Side};

const GLUE_ZLIB: u8 = 5;

/// Azure writes its ids as this many hex digits.
const AZURE_ID_LENGTH: usize = 32;

/// Whose convention a frame follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Framing {
    Confluent,
    /// With a global id.
    Apicurio,
    /// With a content id, which the registry counts apart from global ids.
    #[strum(serialize = "apicurio")]
    ApicurioContent,
    Glue,
    Azure,
    AvroSingleObject,
}

/// Where a frame was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FramePlace<'a> {
    /// Before the body. Any bytes may start like this by chance.
    Prefix,
    /// In a header, with what follows the id there if that is where Protobuf's message indexes stand.
    Header(Option<&'a [u8]>),
    /// Beside the bytes, by a tool that took the prefix off.
    Beside,
}

/// One way to read a schema's name out of a key or a value.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub framing: Framing,
    pub id: SchemaId,
    pub place: FramePlace<'a>,
    /// How many bytes precede the body.
    pub length: usize,
    pub is_compressed: bool,
}

impl<'a> Frame<'a> {
    fn prefix(framing: Framing, id: SchemaId, length: usize) -> Self {
        Self { framing, id, place: FramePlace::Prefix, length, is_compressed: false }
    }

    fn outside(framing: Framing, id: SchemaId, place: FramePlace<'a>) -> Self {
        Self { framing, id, place, length: 0, is_compressed: false }
    }

    /// The frame that a key or a value may have. A header goes before any prefix, as it does for the Java clients.
    pub fn of(record: &'a Record, side: Side, bytes: &[u8]) -> Option<Self> {
        let may_have_prefix = || !record.topic.as_deref().is_some_and(topic::is_brokers_own);
        Self::outside_bytes(record, side).or_else(|| Self::in_prefix(bytes).filter(|_| may_have_prefix()))
    }

    /// The frame that the rest of the record gives.
    #[inline]
    pub fn outside_bytes(record: &'a Record, side: Side) -> Option<Self> {
        match record.stripped_ids[side as usize] {
            Some(id @ SchemaId::Number(_)) => Some(Self::outside(Framing::Confluent, id, FramePlace::Beside)),
            Some(id) => Some(Self::outside(Framing::Glue, id, FramePlace::Beside)),
            None if record.headers().is_empty() => None,
            None => Self::in_headers(record, side),
        }
    }

    fn in_headers(record: &'a Record, side: Side) -> Option<Self> {
        let [confluent, content_id, global_id] = match side {
            Side::Key => ["__key_schema_id", "apicurio.key.contentId", "apicurio.key.globalId"],
            Side::Value => ["__value_schema_id", "apicurio.value.contentId", "apicurio.value.globalId"],
        };
        if let Some(value) = record.last_header(confluent)
            && let Some(frame) = Self::in_prefix(value).filter(|frame| frame.framing == Framing::Confluent)
        {
            return Some(Self::outside(
                frame.framing,
                frame.id,
                FramePlace::Header(Some(&value[frame.length..])),
            ));
        }
        let number =
            |name| Some(SchemaId::Number(i64::from_be_bytes(record.last_header(name)?.try_into().ok()?)));
        // `avro/binary+` and the id.
        let azure = || {
            let content_type = record.last_header("content-type").filter(|_| side == Side::Value)?;
            let (media_type, id) = content_type.split_last_chunk()?;
            azure_id(id).filter(|_| media_type.ends_with(b"+"))
        };
        let (framing, id) = (number(content_id).map(|id| (Framing::ApicurioContent, id)))
            .or_else(|| Some((Framing::Apicurio, number(global_id)?)))
            .or_else(|| Some((Framing::Azure, azure()?)))?;
        Some(Self::outside(framing, id, FramePlace::Header(None)))
    }

    /// The frame that the bytes would start with, if they had one.
    pub fn in_prefix(bytes: &[u8]) -> Option<Self> {
        let guid = |from: usize| Some(SchemaId::Guid(Uuid::from_bytes(*bytes.get(from..)?.first_chunk()?)));
        Some(match *bytes {
            [0, 0, 0, 0, ref rest @ ..] if let Some(id) = rest.first_chunk().and_then(azure_id) => {
                Self::prefix(Framing::Azure, id, 4 + AZURE_ID_LENGTH)
            }
            // No registry gives out the id 0, so this can only be the top of an 8-byte id.
            [0, 0, 0, 0, 0, a, b, c, d, ..] if [a, b, c, d] != [0; 4] => {
                Self::prefix(Framing::Apicurio, SchemaId::Number(u32::from_be_bytes([a, b, c, d]).into()), 9)
            }
            [0, a, b, c, d, ..] => {
                Self::prefix(Framing::Confluent, SchemaId::Number(i32::from_be_bytes([a, b, c, d]).into()), 5)
            }
            [1, ..] => Self::prefix(Framing::Confluent, guid(1)?, 17),
            [3, compression @ (0 | GLUE_ZLIB), ..] => {
                Self { is_compressed: compression == GLUE_ZLIB, ..Self::prefix(Framing::Glue, guid(2)?, 18) }
            }
            [0xc3, 1, ref rest @ ..] => {
                let fingerprint = SchemaId::Fingerprint(u64::from_le_bytes(*rest.first_chunk()?));
                Self::prefix(Framing::AvroSingleObject, fingerprint, 10)
            }
            _ => return None,
        })
    }

    /// What follows the id in Confluent's header.
    pub fn header_rest(&self) -> Option<&'a [u8]> {
        if let FramePlace::Header(rest) = self.place { rest } else { None }
    }

    /// The id as its registry writes it.
    pub fn id_text(&self) -> String {
        match (self.framing, self.id) {
            (Framing::Azure, SchemaId::Guid(guid)) => guid.simple().to_string(),
            (_, id) => id.to_string(),
        }
    }

    /// The frame in words, such as `Confluent schema 7`.
    pub fn title(&self) -> String {
        let what = match self.framing {
            Framing::Confluent => "Confluent schema",
            Framing::Apicurio => "Apicurio schema",
            Framing::ApicurioContent => "Apicurio content id",
            Framing::Glue => "AWS Glue schema version",
            Framing::Azure => "Azure schema",
            Framing::AvroSingleObject => "single-object fingerprint",
        };
        let place = match self.place {
            FramePlace::Prefix => "",
            FramePlace::Header(_) => ", named in a header",
            FramePlace::Beside => ", named beside the bytes",
        };
        format!("{what} {}{place}", self.id_text())
    }

    /// Adds rows for the prefix that `bytes` start with.
    #[cold]
    pub fn explain(&self, bytes: &[u8], sink: &mut Sink) {
        let (magic, id_name, how) = match (self.place, self.framing, self.id) {
            (FramePlace::Header(_), ..) => (0, "schema id", "from a header"),
            (FramePlace::Beside, ..) => (0, "schema id", "from the event, which took the prefix off"),
            (_, Framing::AvroSingleObject, _) => {
                (2, "fingerprint", "CRC-64-AVRO of the schema, little-endian")
            }
            (_, Framing::Azure, _) => (4, "schema id", "32 hex digits"),
            (.., SchemaId::Guid(_)) => (1, "schema id", "a GUID of 16 bytes"),
            _ => (1, "schema id", "big-endian"),
        };
        let mut id_start = magic;
        if self.place == FramePlace::Prefix {
            sink.detail("magic byte", Role::Framing, 0..magic, || {
                format!("0x{}", hex::encode(&bytes[..magic]))
            });
            sink.describe("", || format!("announces {}", self.title()));
            if self.framing == Framing::Glue {
                let compression = if self.is_compressed { "zlib" } else { "none" };
                sink.detail("compression", Role::Framing, 1..2, || compression.into());
                id_start = 2;
            }
        }
        sink.detail(id_name, Role::Framing, id_start..self.length, || self.id_text());
        sink.describe("", || how.into());
    }
}

fn azure_id(digits: &[u8; AZURE_ID_LENGTH]) -> Option<SchemaId> {
    Uuid::try_parse_ascii(digits).ok().map(SchemaId::Guid)
}
