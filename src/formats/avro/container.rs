//! Avro's object container files: a header with the schema, then blocks of rows between sync markers.
//!
//! <https://avro.apache.org/docs/current/specification/#object-container-files>

use std::{ops::Range, sync::Arc};

use crate::decode::{Error, Reader, Result};
use crate::kafka::checksum::crc32;
use crate::kafka::compression::{Codec, decompress};
use crate::schema::Schema;

/// How every container starts.
pub const MAGIC: &[u8] = b"Obj\x01";
/// The length of the marker between blocks.
pub const SYNC_BYTES: usize = 16;
/// The cause of the error for a block whose checksum is wrong.
pub const CHECKSUM_FAILS: &str = "its checksum fails";

/// A container's header. Positions count from its first byte.
#[derive(Clone, Debug)]
pub struct Container {
    /// Each entry's key and value.
    pub metadata: Vec<(Range<usize>, Range<usize>)>,
    pub codec: Option<Codec>,
    /// The header's last 16 bytes, which also follow every block.
    pub sync: [u8; SYNC_BYTES],
    /// Where the first block starts.
    pub length: usize,
}

/// One block. Positions are those of the reader that it was read from.
#[derive(Clone, Debug)]
pub struct DataBlock {
    pub count: u64,
    /// Its rows as stored. The count and the size come before, and the sync marker after.
    pub data: Range<usize>,
}

/// Reads a count or a length.
pub fn read_count(reader: &mut Reader) -> Result<u64> {
    let start = reader.position();
    reader.varlong()?.try_into().map_err(|_| Error::new(reader.since(start), "a count or length is negative"))
}

fn sized(reader: &mut Reader) -> Result<Range<usize>> {
    let length = read_count(reader)?;
    reader.skip(length)
}

impl Container {
    /// Reads the header at the start of `bytes`.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.take(MAGIC.len() as u64)? != MAGIC {
            return Err(Error::new(0..MAGIC.len(), "an Avro container starts with `Obj` and 01"));
        }
        let mut metadata = Vec::new();
        while let count @ (..=-1 | 1..) = reader.varlong()? {
            if count < 0 {
                read_count(&mut reader)?;
            }
            for _ in 0..count.unsigned_abs() {
                metadata.push((sized(&mut reader)?, sized(&mut reader)?));
            }
        }
        let mut container = Self { metadata, codec: None, sync: reader.array()?, length: reader.position() };
        let name = container.entry(bytes, "avro.codec").unwrap_or_default();
        container.codec = match &bytes[name.clone()] {
            b"" | b"null" => None,
            b"deflate" => Some(Codec::Deflate),
            b"snappy" => Some(Codec::Snappy),
            b"zstandard" => Some(Codec::Zstd),
            b"bzip2" => Some(Codec::Bzip2),
            b"xz" => Some(Codec::Xz),
            other => {
                return Err(Error::new(
                    name,
                    format!("`{}` is not one of Avro's codecs", other.escape_ascii()),
                ));
            }
        };
        Ok(container)
    }

    pub(super) fn entry(&self, bytes: &[u8], name: &str) -> Option<Range<usize>> {
        self.metadata
            .iter()
            .rfind(|(key, _)| bytes[key.clone()] == *name.as_bytes())
            .map(|(_, value)| value.clone())
    }

    /// Compiles the schema in the header, which is at the start of `bytes`.
    pub fn schema(&self, bytes: &[u8]) -> Result<Arc<Schema>> {
        let text =
            self.entry(bytes, "avro.schema").ok_or_else(|| Error::new(0..0, "the header has no schema"))?;
        Schema::embedded_avro("the container's header", &bytes[text.clone()])
            .map_err(|error| Error::new(text, format!("the schema cannot be used ({})", error.message)))
    }

    /// Reads one block and the sync marker after it.
    pub fn block(&self, reader: &mut Reader) -> Result<DataBlock> {
        let block = DataBlock { count: read_count(reader)?, data: sized(reader)? };
        if reader.array()? != self.sync {
            return Err(Error::new(
                reader.since(block.data.end),
                "a block does not end in the header's sync marker",
            ));
        }
        Ok(block)
    }

    /// A block's rows: a slice of `bytes`, or of `scratch` after decompression.
    pub fn rows<'b>(&self, block: &DataBlock, bytes: &'b [u8], scratch: &'b mut Vec<u8>) -> Result<&'b [u8]> {
        let data = &bytes[block.data.clone()];
        let Some(codec) = self.codec else { return Ok(data) };
        // Snappy has no checksum of its own, so Avro adds one.
        let (packed, checksum) =
            data.split_at(data.len().saturating_sub(if codec == Codec::Snappy { 4 } else { 0 }));
        decompress(codec, packed, scratch).map_err(|error| error.at(block.data.clone()))?;
        if !checksum.is_empty() && checksum != crc32(scratch).to_be_bytes() {
            return Err(Error::new(block.data.clone(), CHECKSUM_FAILS));
        }
        Ok(scratch)
    }
}
