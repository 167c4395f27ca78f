//! The prefixes and headers by which bytes name their schema.

use uuid::Uuid;

use crate::decode::Sink;
use crate::formats::Evidence;
use crate::kafka::record::Record;
use crate::protocol::{Role, Side};
use crate::schema::SchemaId;

/// Registries count from 1, and Confluent Cloud from 100,001. Many other payloads start with a zero byte too.
const USUAL_IDS: std::ops::Range<i64> = 1..10_000_000;

const GLUE_ZLIB: u8 = 5;

/// Whose convention a frame follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Framing {
    Confluent,
    Apicurio,
    Glue,
    AvroSingleObject,
}

/// One way to read a schema's name out of a key or a value.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub framing: Framing,
    pub id: SchemaId,
    /// How many bytes precede the body; none if a header holds the id.
    pub length: usize,
    /// What follows the id in that header.
    pub header_rest: Option<&'a [u8]>,
    pub is_compressed: bool,
    /// How much it says for itself, before any schema is found.
    pub evidence: Evidence,
}

impl<'a> Frame<'a> {
    fn new(framing: Framing, id: SchemaId, length: usize, evidence: Evidence) -> Self {
        Self { framing, id, length, header_rest: None, is_compressed: false, evidence }
    }

    /// The frame of a key or a value. A header goes before any prefix, as it does for the Java clients.
    #[inline(always)]
    pub fn of(record: &'a Record, side: Side, bytes: &[u8]) -> Option<Self> {
        if record.headers().is_empty() {
            Self::in_prefix(bytes)
        } else {
            Self::in_headers(record, side).or_else(|| Self::in_prefix(bytes))
        }
    }

    /// The frame that a header gives.
    pub(super) fn in_headers(record: &'a Record, side: Side) -> Option<Self> {
        let [confluent, apicurio @ ..] = match side {
            Side::Key => ["__key_schema_id", "apicurio.key.globalId", "apicurio.key.contentId"],
            Side::Value => ["__value_schema_id", "apicurio.value.globalId", "apicurio.value.contentId"],
        };
        if let Some(value) = record.last_header(confluent)
            && let Some(frame) = Self::in_prefix(value).filter(|frame| frame.framing == Framing::Confluent)
        {
            return Some(Self {
                length: 0,
                header_rest: Some(&value[frame.length..]),
                evidence: Evidence::Certain,
                ..frame
            });
        }
        let id = apicurio.iter().find_map(|name| record.last_header(name)?.try_into().ok())?;
        Some(Self::new(Framing::Apicurio, SchemaId::Number(i64::from_be_bytes(id)), 0, Evidence::Certain))
    }

    /// The frame that the bytes start with.
    #[inline]
    pub fn in_prefix(bytes: &[u8]) -> Option<Self> {
        let guid = |from: usize| Some(SchemaId::Guid(Uuid::from_bytes(*bytes.get(from..)?.first_chunk()?)));
        Some(match *bytes {
            // No registry gives out the id 0, so this can only be the top of an 8-byte id.
            [0, 0, 0, 0, 0, a, b, c, d, ..] if [a, b, c, d] != [0; 4] => {
                let id = u32::from_be_bytes([a, b, c, d]).into();
                let evidence = if USUAL_IDS.contains(&id) && bytes.len() > 9 {
                    Evidence::Likely
                } else {
                    Evidence::Possible
                };
                Self::new(Framing::Apicurio, SchemaId::Number(id), 9, evidence)
            }
            [0, a, b, c, d, ..] => {
                let id = i32::from_be_bytes([a, b, c, d]).into();
                let evidence = match bytes.len() {
                    _ if id == 0 => Evidence::Possible,
                    _ if !USUAL_IDS.contains(&id) => Evidence::Weak,
                    // As long as a long.
                    8 => Evidence::Weak,
                    _ => Evidence::Strong,
                };
                Self::new(Framing::Confluent, SchemaId::Number(id), 5, evidence)
            }
            [1, ..] => Self::new(Framing::Confluent, guid(1)?, 17, Evidence::Weak),
            [3, compression @ (0 | GLUE_ZLIB), ..] => Self {
                is_compressed: compression == GLUE_ZLIB,
                ..Self::new(Framing::Glue, guid(2)?, 18, Evidence::Likely)
            },
            [0xc3, 1, ref rest @ ..] => {
                let fingerprint = SchemaId::Fingerprint(u64::from_le_bytes(*rest.first_chunk()?));
                Self::new(Framing::AvroSingleObject, fingerprint, 10, Evidence::Strong)
            }
            _ => return None,
        })
    }

    /// The frame in words, such as `Confluent schema 7`.
    pub fn title(&self) -> String {
        let place = if self.length == 0 { ", named in a header" } else { "" };
        match self.framing {
            Framing::Confluent => format!("Confluent schema {}{place}", self.id),
            Framing::Apicurio => format!("Apicurio schema {}{place}", self.id),
            Framing::Glue => format!("AWS Glue schema version {}", self.id),
            Framing::AvroSingleObject => format!("single-object fingerprint {}", self.id),
        }
    }

    /// Adds rows for the prefix that `bytes` start with.
    #[cold]
    pub(super) fn explain(&self, bytes: &[u8], sink: &mut Sink) {
        let (magic, id_name, how) = match (self.framing, self.id) {
            (Framing::AvroSingleObject, _) => (2, "fingerprint", "CRC-64-AVRO of the schema, little-endian"),
            (_, SchemaId::Guid(_)) => (1, "schema id", "a GUID of 16 bytes"),
            _ => (1, "schema id", "big-endian"),
        };
        let mut id_start = self.length.min(magic);
        if self.length > 0 {
            sink.detail("magic byte", Role::Framing, 0..magic, || {
                format!("0x{}", hex::encode(&bytes[..magic]))
            });
            sink.describe("", || format!("announces {}", self.title()));
        }
        if self.framing == Framing::Glue {
            sink.detail("compression", Role::Framing, 1..2, || {
                if self.is_compressed { "zlib" } else { "none" }.into()
            });
            id_start = 2;
        }
        sink.detail(id_name, Role::Framing, id_start..self.length, || self.id.to_string());
        sink.describe("", || if self.length == 0 { "from a header" } else { how }.into());
    }
}
