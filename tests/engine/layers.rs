//! Taking a payload's layers off, and putting them back.

use magicbyte::kafka::compression::{Codec, compress, decompress_stream};
use magicbyte::kafka::layers::Envelope;

const CODECS: [Codec; 8] = [
    Codec::Gzip,
    Codec::Zlib,
    Codec::Deflate,
    Codec::Snappy,
    Codec::Lz4,
    Codec::Zstd,
    Codec::Bzip2,
    Codec::Xz,
];

#[test]
fn every_codec_gives_back_its_content_and_the_bytes_after_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for codec in CODECS {
        for length in [0, 1, 300, 70_000] {
            let content: Vec<_> = (0..length).map(|_| random.u8(b'a'..b'e')).collect();
            for after in [&b""[..], b"\n"] {
                let (bytes, mut out) = ([&compress(codec, &content), after].concat(), Vec::new());
                assert_eq!(decompress_stream(codec, &bytes, &mut out), Ok(after), "{codec} {length}");
                assert!(out == content, "{codec} {length}");
            }
        }
    }
}

#[test]
fn base64_keeps_its_alphabet_padding_and_lines() {
    let again = |model: &str| {
        String::from_utf8(Envelope::open(model.as_bytes(), ["base64"], false).close(b"???>>>?")).unwrap()
    };
    assert_eq!(again("YWJjZA=="), "Pz8/Pj4+Pw==");
    assert_eq!(again("Pz8_YQ"), "Pz8_Pj4-Pw");
    assert_eq!(again("YWJj\r\nZA==\r\n"), "Pz8/\r\nPj4+\r\nPw==");
}

#[test]
fn glues_prefix_stays_outside_its_zlib() {
    let prefix = [&[3, 5][..], &[7; 16]].concat();
    let envelope = Envelope::open(&[&prefix[..], &compress(Codec::Zlib, b"old")].concat(), [""; 0], true);
    assert!(envelope.content() == b"old" && envelope.is_whole());
    let closed = envelope.close(b"new");
    let body = std::io::read_to_string(flate2::read::ZlibDecoder::new(&closed[18..])).unwrap();
    assert_eq!((&closed[..18], &*body), (&prefix[..], "new"));
}
