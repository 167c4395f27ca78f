//! Numbers, ids and hashes, which are valid hex or base64 and yet are mostly meant as text.

use crate::sources::text::form_match::{Confidence, FormContent, FormMatch};
use crate::sources::text::input_text::{InputOrigin, InputText};

/// The hex of a SHA-512 hash.
const LONGEST_IDENTIFIER: usize = 128;

/// Lowers the confidence in bytes that were read from one bare word, unless they are clearly something.
pub fn doubt_identifier(input: &InputText, found: FormMatch) -> FormMatch {
    let (word, FormContent::Bytes(bytes)) = (input.body.trim_ascii(), &found.content) else { return found };
    let is_key = input.origin == InputOrigin::KeyField;
    // A key's separators can be an address's or a date's.
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || is_key && b"-_:/".contains(byte);
    if word.starts_with(b"0x") || !word.iter().all(is_in_word) {
        return found;
    }
    // Random bytes give hex and base64 both letters and digits, or both cases.
    let is_all = |is: fn(&u8) -> bool| word.iter().all(is);
    let has_only_letters = is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase);
    let most = match word.len() > LONGEST_IDENTIFIER {
        true if has_only_letters => Confidence::Possible,
        _ if is_clearly_something(word, bytes) => Confidence::Sure,
        _ if is_key => Confidence::Possible,
        true if !is_all(u8::is_ascii_digit) => Confidence::Sure,
        _ => Confidence::Guess,
    };
    found.at_most(most)
}

/// Whether the `bytes` that `word` spells have a shape that chance seldom gives: a prefix, a small number or text.
pub fn is_clearly_something(word: &[u8], bytes: &[u8]) -> bool {
    // An account number may follow a country's letters or zeros, and half of all pairs of digits spell a letter.
    let country = word.iter().take(2).take_while(|byte| byte.is_ascii_uppercase()).count();
    if word[country..].iter().all(u8::is_ascii_digit) {
        return matches!(bytes, [0, 0, 0, high, low, _, _, _, ..] if high | low != 0);
    }
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b" -_.:\"{}".contains(byte);
    let longest_text = bytes.split(|byte| !is_in_name(byte)).map(<[u8]>::len).max().unwrap_or(0);
    matches!(bytes, [0, 0, _, _, ..] | [0, _, 0, _, ..]) || longest_text >= (bytes.len() * 2 / 3).clamp(4, 8)
}
