//! Decompression against other libraries' encoders.

use std::io::Write;

use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};
use magicbyte::kafka::compression::{Codec, DecompressFault, decompress};

use crate::support::log_writer::compress;

const CODECS: [(u16, Codec); 4] = [(1, Codec::Gzip), (2, Codec::Snappy), (3, Codec::Lz4), (4, Codec::Zstd)];

fn text(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..).flat_map(|_| format!("parcel {} ", random.u32(..500)).into_bytes()).take(length).collect()
}

fn plain(codec: Codec, packed: &[u8]) -> Result<Vec<u8>, DecompressFault> {
    let mut out = b"left over".to_vec();
    decompress(codec, packed, &mut out).map(|()| out).map_err(|error| error.fault)
}

#[test]
fn every_codec_gives_its_input_back_and_refuses_every_truncation() {
    for (number, codec) in CODECS {
        for length in [1, 300, 150_000] {
            assert_eq!(plain(codec, &compress(number, &text(length))), Ok(text(length)), "{codec}");
        }
        let packed = compress(number, &text(300));
        (1..packed.len())
            .for_each(|length| assert!(plain(codec, &packed[..length]).is_err(), "{codec} {length}"));
    }
}

#[test]
fn frames_that_follow_each_other_are_joined() {
    for (number, codec) in CODECS.into_iter().filter(|(_, codec)| *codec != Codec::Snappy) {
        assert_eq!(
            plain(codec, &[compress(number, b"one "), compress(number, b"two")].concat()),
            Ok(b"one two".into())
        );
    }
}

#[test]
fn lz4_blocks_may_be_linked_and_carry_checksums() {
    let info = FrameInfo::new()
        .block_mode(BlockMode::Linked)
        .block_size(BlockSize::Max64KB)
        .content_size(Some(200_000));
    let mut encoder =
        FrameEncoder::with_frame_info(info.block_checksums(true).content_checksum(true), Vec::new());
    encoder.write_all(&text(200_000)).unwrap();
    assert_eq!(plain(Codec::Lz4, &encoder.finish().unwrap()), Ok(text(200_000)));
}

#[test]
fn a_gzip_header_may_name_a_file() {
    let mut encoder =
        flate2::GzBuilder::new().filename("a.json").write(Vec::new(), flate2::Compression::fast());
    encoder.write_all(b"{}").unwrap();
    assert_eq!(plain(Codec::Gzip, &encoder.finish().unwrap()), Ok(b"{}".into()));
}

#[test]
fn a_bomb_is_refused() {
    // A zstd frame with a 128 KiB window, then blocks that each repeat one byte 128 Ki times.
    let bomb = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x38][..], &[0x02, 0x00, 0x10, b'x'].repeat(100_000)].concat();
    assert_eq!(plain(Codec::Zstd, &bomb), Err(DecompressFault::TooLarge));
    assert_eq!(plain(Codec::Snappy, &[0xff, 0xff, 0xff, 0x7f, 0]), Err(DecompressFault::Corrupt));
}

#[test]
fn damaged_zstd_is_refused_or_reads_as_another_library_reads_it() {
    let (mut random, sound) = (fastrand::Rng::with_seed(2), compress(4, &text(3000)));
    // Without the checksum, which Kafka's clients leave out, most damage reaches the blocks.
    let mut unchecked = sound[..sound.len() - 4].to_vec();
    unchecked[4] &= !0x04;
    assert_eq!(plain(Codec::Zstd, &unchecked), Ok(text(3000)));
    for _ in 0..3000 {
        let (mut packed, mut expected) = (unchecked.clone(), Vec::new());
        let at = random.usize(4..packed.len());
        packed[at] ^= 1 << random.u8(..8);
        let other = ruzstd::decoding::StreamingDecoder::new(&packed[..]).ok();
        let is_read = other.is_some_and(|mut other| std::io::copy(&mut other, &mut expected).is_ok());
        if let Some(found) = plain(Codec::Zstd, &packed).ok().filter(|_| is_read) {
            assert_eq!(found, expected, "byte {at}");
        }
    }
    let mut wrong_checksum = sound;
    *wrong_checksum.last_mut().unwrap() ^= 1;
    assert_eq!(plain(Codec::Zstd, &wrong_checksum), Err(DecompressFault::Corrupt));
}
