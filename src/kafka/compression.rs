//! Every compression that Kafka batches, Avro containers and applications use, behind one call.

use std::cell::RefCell;
use std::fmt;
use std::io::{self, Read, Write};
use std::ops::Range;

use flate2::{Decompress, FlushDecompress, Status};
use structured_zstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use structured_zstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::decode::require_full_engine;
use crate::decode::{Error, limits::MAX_DECOMPRESSED_BYTES};

const XERIAL_MAGIC: &[u8] = b"\x82SNAPPY\0";
const LZ4_MAGIC: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];
/// The version of Xerial's framing, and the oldest that can read it.
const XERIAL_VERSIONS: [u8; 8] = [0, 0, 0, 1, 0, 0, 0, 1];
const XERIAL_BLOCK: usize = 32 << 10;
/// How far back a linked LZ4 block may copy from.
const LZ4_WINDOW: usize = 64 << 10;
/// Room for the 64 MiB dictionary of `xz -9`.
const XZ_MEMORY_KIB: u32 = 80 << 10;

/// A compression format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Codec {
    Gzip,
    Zlib,
    /// Deflate with no wrapper.
    Deflate,
    /// Xerial's framing if its signature is there, and otherwise one raw block.
    Snappy,
    /// The LZ4 frame format.
    Lz4,
    Zstd,
    Bzip2,
    Xz,
}

impl Codec {
    /// The codec whose signature `bytes` start with. Raw snappy and deflate have none.
    pub fn from_signature(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, 0x08, ..] => Some(Self::Gzip),
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => Some(Self::Zlib),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ if bytes.starts_with(&LZ4_MAGIC) => Some(Self::Lz4),
            _ => bytes.starts_with(XERIAL_MAGIC).then_some(Self::Snappy),
        }
    }
}

/// Why bytes did not decompress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecompressFault {
    CutShort,
    Corrupt,
    /// The result would pass [`MAX_DECOMPRESSED_BYTES`].
    TooLarge,
}

/// A failed decompression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecompressError {
    pub codec: Codec,
    pub fault: DecompressFault,
}

impl fmt::Display for DecompressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} data ", self.codec)?;
        match self.fault {
            DecompressFault::CutShort => f.write_str("is cut short"),
            DecompressFault::Corrupt => f.write_str("is damaged"),
            DecompressFault::TooLarge => {
                write!(f, "expands past the limit of {} MiB", MAX_DECOMPRESSED_BYTES >> 20)
            }
        }
    }
}

impl std::error::Error for DecompressError {}

impl DecompressError {
    /// As the failure of decoding the compressed `bytes`.
    pub fn at(self, bytes: Range<usize>) -> Error {
        match self.fault {
            DecompressFault::TooLarge => Error::limit(bytes, self.to_string()),
            _ => Error::new(bytes, self.to_string()),
        }
    }
}

/// Tables and windows that cost more to build than a small batch costs to decompress.
#[derive(Default)]
struct Decompressors {
    inflater: Option<Decompress>,
    zstd: Option<FrameDecoder>,
    lz4_block: Vec<u8>,
}

thread_local! {
    static STATE: RefCell<Decompressors> = RefCell::default();
}

/// Replaces the contents of `out` with the decompressed `bytes`.
/// After an error, `out` holds what came out before it.
pub fn decompress(codec: Codec, bytes: &[u8], out: &mut Vec<u8>) -> Result<(), DecompressError> {
    decompress_stream(codec, bytes, out).map(drop)
}

/// Like [`decompress`], and returns the bytes that follow the compressed data.
pub fn decompress_stream<'a>(
    codec: Codec,
    bytes: &'a [u8],
    out: &mut Vec<u8>,
) -> Result<&'a [u8], DecompressError> {
    out.clear();
    let result = STATE.with_borrow_mut(|state| match codec {
        Codec::Gzip => each_stream(codec, bytes, |bytes| gunzip(state, bytes, out)),
        Codec::Zlib | Codec::Deflate => inflate(state, codec == Codec::Zlib, bytes, out),
        Codec::Snappy => unsnap(bytes, out),
        Codec::Lz4 => unlz4(&mut state.lz4_block, bytes, out),
        Codec::Zstd => unzstd(state, bytes, out),
        Codec::Bzip2 => {
            require_full_engine();
            each_stream(codec, bytes, |bytes| drain(&mut bzip2::bufread::BzDecoder::new(bytes), out))
        }
        Codec::Xz => each_stream(codec, bytes, |bytes| {
            require_full_engine();
            drain(&mut lzma_rust2::XzReader::new_mem_limit(bytes, false, XZ_MEMORY_KIB), out)
        }),
    });
    result.map_err(|fault| DecompressError { codec, fault })
}

/// Compresses `bytes` as one stream. Snappy gets Xerial's framing, as Kafka's Java client writes it.
pub fn compress(codec: Codec, bytes: &[u8]) -> Vec<u8> {
    require_full_engine();
    use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
    fn fill<W: Write>(mut writer: W, bytes: &[u8]) -> io::Result<W> {
        writer.write_all(bytes).map(|()| writer)
    }
    let (out, level) = (Vec::new(), flate2::Compression::default());
    let written = || match codec {
        Codec::Gzip => fill(GzEncoder::new(out, level), bytes)?.finish(),
        Codec::Zlib => fill(ZlibEncoder::new(out, level), bytes)?.finish(),
        Codec::Deflate => fill(DeflateEncoder::new(out, level), bytes)?.finish(),
        Codec::Snappy => {
            bytes.chunks(XERIAL_BLOCK).try_fold([XERIAL_MAGIC, &XERIAL_VERSIONS].concat(), |out, chunk| {
                let block = snap::raw::Encoder::new().compress_vec(chunk)?;
                fill(fill(out, &(block.len() as u32).to_be_bytes())?, &block)
            })
        }
        Codec::Lz4 => Ok(fill(lz4_flex::frame::FrameEncoder::new(out), bytes)?.finish()?),
        Codec::Zstd => {
            // Only decoding needs speed, so the smaller library writes.
            Ok(ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest))
        }
        Codec::Bzip2 => {
            fill(bzip2::write::BzEncoder::new(out, bzip2::Compression::default()), bytes)?.finish()
        }
        Codec::Xz => {
            fill(lzma_rust2::XzWriter::new(out, lzma_rust2::XzOptions::with_preset(1))?, bytes)?.finish()
        }
    };
    written().expect("writing to memory does not fail")
}

fn within_limit(size: usize) -> Result<(), DecompressFault> {
    if size > MAX_DECOMPRESSED_BYTES { Err(DecompressFault::TooLarge) } else { Ok(()) }
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], DecompressFault> {
    bytes.split_off(..count).ok_or(DecompressFault::CutShort)
}

fn take_array<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], DecompressFault> {
    take(bytes, N)?.try_into().map_err(|_| DecompressFault::CutShort)
}

fn drain(reader: &mut dyn Read, out: &mut Vec<u8>) -> Result<(), DecompressFault> {
    match reader.take(MAX_DECOMPRESSED_BYTES as u64 + 1).read_to_end(out) {
        Ok(_) => within_limit(out.len()),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(DecompressFault::CutShort),
        Err(_) => Err(DecompressFault::Corrupt),
    }
}

/// Inflates one stream and returns the bytes after it.
fn inflate<'a>(
    state: &mut Decompressors,
    zlib: bool,
    mut bytes: &'a [u8],
    out: &mut Vec<u8>,
) -> Result<&'a [u8], DecompressFault> {
    let inflater = state.inflater.get_or_insert_with(|| Decompress::new(zlib));
    inflater.reset(zlib);
    loop {
        if out.capacity() - out.len() < 1024 {
            out.reserve_exact(out.len().max(16 << 10).min(MAX_DECOMPRESSED_BYTES + 1024 - out.len()));
        }
        let (read, written) = (inflater.total_in(), out.len());
        let status = inflater
            .decompress_vec(bytes, out, FlushDecompress::None)
            .map_err(|_| DecompressFault::Corrupt)?;
        let used = take(&mut bytes, (inflater.total_in() - read) as usize)?;
        within_limit(out.len())?;
        if status == Status::StreamEnd {
            return Ok(bytes);
        }
        if used.is_empty() && out.len() == written {
            return Err(DecompressFault::CutShort);
        }
    }
}

/// Reads streams for as long as another of the same codec follows, and returns the bytes after the last.
fn each_stream<'a>(
    codec: Codec,
    mut bytes: &'a [u8],
    mut read: impl FnMut(&mut &'a [u8]) -> Result<(), DecompressFault>,
) -> Result<&'a [u8], DecompressFault> {
    loop {
        read(&mut bytes)?;
        if Codec::from_signature(bytes) != Some(codec) {
            return Ok(bytes);
        }
    }
}

fn gunzip(state: &mut Decompressors, bytes: &mut &[u8], out: &mut Vec<u8>) -> Result<(), DecompressFault> {
    // Kafka's clients write the bare ten-byte header. The library's reader takes any other,
    // but builds a new inflater each time.
    let [0x1f, 0x8b, 0x08, 0, _, _, _, _, _, _, body @ ..] = *bytes else {
        return drain(&mut flate2::bufread::GzDecoder::new(bytes), out);
    };
    let start = out.len();
    *bytes = inflate(state, false, body, out)?;
    let checksum = u32::from_le_bytes(take_array(bytes)?);
    take(bytes, 4)?;
    if checksum == super::checksum::crc32(&out[start..]) { Ok(()) } else { Err(DecompressFault::Corrupt) }
}

fn unsnap<'a>(mut bytes: &'a [u8], out: &mut Vec<u8>) -> Result<&'a [u8], DecompressFault> {
    if !bytes.starts_with(XERIAL_MAGIC) {
        return unsnap_block(bytes, out).map(|()| &[][..]);
    }
    // The framing has no end mark. A block's length starts with a zero, so a line end cannot be one.
    while !matches!(bytes, [] | b"\n" | b"\r\n") {
        if bytes.starts_with(XERIAL_MAGIC) {
            take(&mut bytes, XERIAL_MAGIC.len() + 8)?;
        } else {
            let size = u32::from_be_bytes(take_array(&mut bytes)?);
            unsnap_block(take(&mut bytes, size as usize)?, out)?;
        }
    }
    Ok(bytes)
}

fn unsnap_block(block: &[u8], out: &mut Vec<u8>) -> Result<(), DecompressFault> {
    let size = snap::raw::decompress_len(block).map_err(|_| DecompressFault::Corrupt)?;
    // Snappy's longest copy makes 64 bytes of 3, so a larger claim is not worth allocating for.
    if size / 22 > block.len() {
        return Err(DecompressFault::Corrupt);
    }
    let start = out.len();
    within_limit(start.saturating_add(size))?;
    out.resize(start + size, 0);
    snap::raw::Decoder::new().decompress(block, &mut out[start..]).map(drop).map_err(|_| {
        out.truncate(start);
        DecompressFault::Corrupt
    })
}

/// Walks the frames itself, because Kafka's oldest format computes the frame header's checksum
/// wrongly and the library's frame reader refuses it.
fn unlz4<'a>(
    scratch: &mut Vec<u8>,
    mut bytes: &'a [u8],
    out: &mut Vec<u8>,
) -> Result<&'a [u8], DecompressFault> {
    loop {
        let (magic, [flags, sizes]) = (take_array(&mut bytes)?, take_array(&mut bytes)?);
        if magic != LZ4_MAGIC || flags >> 6 != 1 {
            return Err(DecompressFault::Corrupt);
        }
        let optional = |flag: u8, size: usize| if flags & flag == 0 { 0 } else { size };
        let (content_size, dictionary_id) = (optional(0x08, 8), optional(0x01, 4));
        let (block_checksum, content_checksum) = (optional(0x10, 4), optional(0x04, 4));
        let window = if flags & 0x20 == 0 { LZ4_WINDOW } else { 0 };
        take(&mut bytes, content_size + dictionary_id + 1)?;
        let largest_block = 1 << (8 + 2 * (sizes >> 4 & 7));
        if scratch.len() < largest_block {
            scratch.resize(largest_block, 0);
        }
        while let word @ 1.. = u32::from_le_bytes(take_array(&mut bytes)?) {
            let mut block = take(&mut bytes, (word & 0x7fff_ffff) as usize)?;
            if word >> 31 == 0 {
                let size = match &out[out.len().saturating_sub(window)..] {
                    [] => lz4_flex::block::decompress_into(block, scratch),
                    history => lz4_flex::block::decompress_into_with_dict(block, scratch, history),
                };
                block = &scratch[..size.map_err(|_| DecompressFault::Corrupt)?];
            }
            within_limit(out.len() + block.len())?;
            out.extend_from_slice(block);
            take(&mut bytes, block_checksum)?;
        }
        take(&mut bytes, content_checksum)?;
        if !bytes.starts_with(&LZ4_MAGIC) {
            return Ok(bytes);
        }
    }
}

fn unzstd<'a>(
    state: &mut Decompressors,
    mut bytes: &'a [u8],
    out: &mut Vec<u8>,
) -> Result<&'a [u8], DecompressFault> {
    require_full_engine();
    let decoder = state.zstd.get_or_insert_with(FrameDecoder::new);
    let fault =
        |rest: &[u8]| if rest.is_empty() { DecompressFault::CutShort } else { DecompressFault::Corrupt };
    loop {
        match decoder.reset(&mut bytes) {
            Ok(()) => {
                let (start, mut finished) = (out.len(), false);
                // The decoder holds back a window's worth, which counts towards the limit too.
                let mut mebibytes = 0;
                while !finished {
                    let step = decoder.decode_blocks(&mut bytes, BlockDecodingStrategy::UptoBytes(1 << 20));
                    finished = step.map_err(|_| fault(bytes))?;
                    decoder.collect_to_writer(&mut *out).map_err(|_| DecompressFault::Corrupt)?;
                    within_limit(out.len().max(start + (mebibytes << 20)))?;
                    mebibytes += 1;
                }
                let stated = decoder.get_checksum_from_data();
                if stated.is_some() && stated != decoder.get_calculated_checksum() {
                    return Err(DecompressFault::Corrupt);
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                take(&mut bytes, length as usize)?;
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Err(DecompressFault::TooLarge),
            Err(_) => return Err(fault(bytes)),
        }
        let is_skippable = matches!(bytes, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
        if !is_skippable && Codec::from_signature(bytes) != Some(Codec::Zstd) {
            return Ok(bytes);
        }
    }
}
