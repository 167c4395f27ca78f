//! Text that is valid hex or base64, and bytes that are spread over lines.

use base64::prelude::{BASE64_STANDARD, Engine};
use magicbyte::sources::text::{InputOrigin, read, read_from, read_part, stream::Dump};

use super::{Mismatches, auto, codes, records, values};
use crate::support::{saved, saved_record};

#[test]
fn a_typed_key_is_text_unless_its_bytes_are_clearly_something() {
    let mut mismatches = Mismatches::default();
    for text in [
        "100042",
        "5551234567",
        "0000000042",
        "000000000000123456",
        "507f1f77bcf86cd799439011",
        "DE89370400440532013000",
        "GB29NWBK60161331926819",
        "d41d8cd98f00b204e9800998ecf8427e",
        "89d8eb5d-01fc-429d-a42b-e6179b619c28",
        "3c:22:fb:01:9a:7e",
        "cus_NffrFeUfNV2Hib",
        "01ARZ3NDEKTSV4RRFFQ69G5FAV",
        "AAPL",
        "cafe",
    ] {
        mismatches.compare(
            text,
            values(&read_part(InputOrigin::KeyField, text.as_bytes(), None)),
            hex::encode(text),
        );
    }
    for (text, bytes) in [
        ("000000000000002a", "000000000000002a"),
        ("000000000706616263", "000000000706616263"),
        ("0x100042", "100042"),
        ("10 00 42", "100042"),
        ("0a05616c696365", "0a05616c696365"),
        ("757365722d313032", "757365722d313032"),
        ("AAAAAAcEaGn0AQ==", "0000000007046869f401"),
        ("dXNlci0xMDIz", "757365722d31303233"),
        (r"\x00\x07", "0007"),
    ] {
        mismatches.compare(
            text,
            values(&read_part(InputOrigin::KeyField, text.as_bytes(), None)).as_str(),
            bytes,
        );
    }
    mismatches.assert_none();
    assert_eq!(read_part(InputOrigin::KeyField, b"100042", None).alternatives, ["hex"]);
    assert_eq!(values(&read_part(InputOrigin::KeyField, b"100042", Some("hex"))), "100042");
}

#[test]
fn random_ids_stay_text_as_keys_and_are_a_guess_as_values() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let object_id = format!("{:08x}{:016x}", random.u32(0x5000_0000..0x7000_0000), random.u64(..));
        let iban = format!("DE{:020}", random.u64(..));
        for id in [object_id, iban, random.u64(..).to_string()] {
            assert_eq!(
                values(&read_part(InputOrigin::KeyField, id.as_bytes(), None)),
                hex::encode(&id),
                "{id}"
            );
            let pasted = auto(&id);
            assert!(pasted.form == "text" || pasted.alternatives.contains(&"text"), "{id}");
        }
    }
}

#[test]
fn a_guess_shows_at_any_size() {
    for (letter, form) in [("a", "text"), ("A", "text"), ("1", "hex")] {
        let reading = auto(letter.repeat(300_000));
        assert_eq!((reading.form, codes(&reading)), (form, vec!["input-guessed"]), "{letter}");
    }
    let numbers = "100042\n100043\n".repeat(9);
    let dump = Dump::sniff(numbers.as_bytes(), None).unwrap();
    assert_eq!(dump.read(b"", numbers.as_bytes()).1[0].code.name(), "input-guessed");
}

#[test]
fn a_file_keeps_all_its_bytes_unless_it_is_one_echoed_line() {
    for text in ["{\"a\":1}\n".to_owned(), "two\r\nlines of it\r\n".into(), "long ".repeat(300) + "\n"] {
        assert_eq!(values(&read_from(InputOrigin::File, text.as_bytes(), None)), hex::encode(&text));
    }
    assert_eq!(values(&read_from(InputOrigin::File, b"hello\n", None)), hex::encode("hello"));
}

#[test]
fn base64_wrapped_at_any_width_is_one_message() {
    let mut random = fastrand::Rng::with_seed(5);
    for width in 8..130 {
        let bytes: Vec<u8> =
            [0, 0, 0, 0, 7].into_iter().chain((0..random.usize(100..400)).map(|_| random.u8(..))).collect();
        for bytes in [&bytes[..], &bytes[5..]] {
            let text = BASE64_STANDARD.encode(bytes);
            let wrapped = text.as_bytes().chunks(width).collect::<Vec<_>>().join(&b'\n');
            let reading = auto(&wrapped);
            let is_full = text.len().is_multiple_of(width) && !text.ends_with('=');
            let is_offered = is_full && reading.alternatives.contains(&"base64-joined");
            assert!(
                is_offered || values(&reading) == hex::encode(bytes),
                "{}",
                String::from_utf8_lossy(&wrapped)
            );
        }
    }
    assert_eq!(records(&auto("eyJhIjoxMjN9\neyJhIjoxMjR9\neyJhIjoxfQ==")).len(), 3);
}

#[test]
fn binary_digits_are_told_from_groups_of_four_bytes() {
    assert_eq!(values(&auto("00000000: 00000000 00000001 01101000                    ..h")), "000168");
    assert_eq!(values(&auto("00000000: 00000000 00000001                    ........")), "0000000000000001");
}

#[test]
fn a_commits_key_and_value_on_one_line_are_one_record() {
    let escaped = |bytes: &[u8]| -> String {
        let is_shown = |byte: u8| (b' '..=b'~').contains(&byte) && byte != b'\\';
        bytes
            .iter()
            .map(|&byte| if is_shown(byte) { char::from(byte).into() } else { format!("\\x{byte:02X}") })
            .collect()
    };
    let written = saved("internal/consumer-offsets.json").iter().map(saved_record).collect::<Vec<_>>();
    let commits = written.iter().filter_map(|record| record.key.bytes().zip(record.value.bytes()));
    let commits: Vec<_> = commits.filter(|(key, _)| key[1] == 1).take(5).collect();
    assert_eq!(commits.len(), 5);
    for (key, value) in commits {
        for between in ["\t", " ", ":", "|"] {
            for line in [
                [hex::encode(key), hex::encode(value)].join(between).into_bytes(),
                [BASE64_STANDARD.encode(key), BASE64_STANDARD.encode(value)].join(between).into_bytes(),
                [escaped(key), escaped(value)].join(between).into_bytes(),
                hex::encode([key, value].concat()).into_bytes(),
                [key, between.as_bytes(), value, b"\n"].concat(),
            ] {
                let record = &records(&auto(&line))[0];
                assert_eq!(
                    (record.key.bytes(), record.value.bytes()),
                    (Some(key), Some(value)),
                    "{}",
                    line.escape_ascii()
                );
            }
        }
    }
    assert_eq!(records(&read(b"6b31 6869", Some("key-value")))[0].key.bytes(), Some(&b"k1"[..]));
}
