//! Encoding with only a decoder, which is all that browsers have: a character is the first sequence that reads as it.

use encoding_rs::{BIG5, Encoding, GB18030, ISO_2022_JP, SHIFT_JIS};
use rustc_hash::FxHashMap;

const TO_JIS: &[u8] = b"\x1b$B";
const TO_ASCII: &[u8] = b"\x1b(B";

/// The sequences that may stand for one character, in groups of like ones.
fn sequences(charset: &'static Encoding) -> impl Iterator<Item = Vec<Vec<u8>>> {
    // The standard's encoders pass over these rows, which mostly repeat others.
    let is_written = move |lead: &u8| match lead {
        _ if charset.is_single_byte() => false,
        ..0xa1 => charset != BIG5 && charset != ISO_2022_JP,
        0xed..=0xef => charset != SHIFT_JIS,
        _ => true,
    };
    let pair = move |lead: u8, trail: u8| match charset == ISO_2022_JP {
        true => [TO_JIS, &[lead & 0x7f, trail.max(0xa1) & 0x7f], TO_ASCII].concat(),
        false => vec![lead, trail],
    };
    let quads = |first: u8| {
        let digit = |number: u32| b'0' + (number % 10) as u8;
        (0..12_600)
            .map(|nth| vec![first, digit(nth / 1260), 0x81 + (nth / 10 % 126) as u8, digit(nth)])
            .collect()
    };
    std::iter::once((0x80..=0xff).map(|byte| vec![byte]).filter(|_| charset != GB18030).collect())
        .chain(
            (0x81..=0xfe)
                .filter(is_written)
                .map(move |lead| (0x40..=0xfe).map(|trail| pair(lead, trail)).collect()),
        )
        .chain((0x81..=0xe3).filter(move |_| charset == GB18030).map(quads))
}

pub fn encode(charset: &'static Encoding, text: &str) -> Result<Vec<u8>, char> {
    let is_itself = |character: char| {
        character.is_ascii() && !(charset == ISO_2022_JP && "\x0e\x0f\x1b".contains(character))
    };
    let mut spellings: FxHashMap<char, Vec<u8>> =
        text.chars().map(|it| (it, if is_itself(it) { vec![it as u8] } else { Vec::new() })).collect();
    for group in sequences(charset) {
        if !spellings.values().any(Vec::is_empty) {
            break;
        }
        for (sequence, read) in
            group.iter().zip(super::decode_lossily(charset, &group.join(&b'\n')).split('\n'))
        {
            let character = read.parse().ok().filter(|&character| character != char::REPLACEMENT_CHARACTER);
            if let Some(spelling) =
                character.and_then(|character| spellings.get_mut(&character)).filter(|it| it.is_empty())
            {
                spelling.clone_from(sequence);
            }
        }
    }
    let mut bytes = Vec::new();
    for character in text.chars() {
        match spellings[&character].strip_prefix(TO_JIS).filter(|_| bytes.ends_with(TO_ASCII)) {
            Some(rest) => _ = bytes.splice(bytes.len() - TO_ASCII.len().., rest.iter().copied()),
            None if spellings[&character].is_empty() => return Err(character),
            None => bytes.extend_from_slice(&spellings[&character]),
        }
    }
    Ok(bytes)
}

#[cfg(all(test, not(feature = "worker")))]
mod tests {
    use super::super::{decode, library, named};

    #[test]
    fn a_sample_of_characters_is_written_as_the_library_writes_it() {
        for label in [
            "windows-1252",
            "koi8-r",
            "windows-874",
            "shift_jis",
            "euc-jp",
            "iso-2022-jp",
            "euc-kr",
            "gbk",
            "gb18030",
            "big5",
        ] {
            let charset = named(label).unwrap();
            let comes_back = |text: &String| {
                library::encode(charset, text).is_ok_and(|bytes| decode(charset, &bytes).as_ref() == Ok(text))
            };
            // ISO-2022-JP has the first two in a set of their own; Big5 has the others twice, and the library takes the second.
            let characters = ('\0'..'\u{fffd}')
                .step_by(7)
                .chain("aé€ 注文😀".chars())
                .filter(|it| !"¥‾═╞╡╪十卅".contains(*it));
            let text: String = characters.map(String::from).filter(comes_back).collect();
            assert!(super::encode(charset, &text) == library::encode(charset, &text), "{label}");
        }
        assert_eq!(super::encode(named("shift_jis").unwrap(), "注é"), Err('é'));
    }
}
