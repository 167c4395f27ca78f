//! Inputs that are the bytes themselves: binary files and plain text.

use super::attempt::{Attempt, Confidence, ENOUGH_RECORDS, Found, Refusal};
use super::notation::Literal;
use super::source::{self, Source, without_line_ending};
use super::{headers, json, notes};
use crate::kafka::record::{Part, Record};

/// Every byte of the input, untouched.
pub fn raw<'a>(source: &Source<'a>) -> Attempt<'a> {
    let is_binary = source.has_controls || source.text.is_none();
    if !source.chosen && (!is_binary || headers::are_lines(source)) {
        return Err(Refusal::new(source.file, "binary data"));
    }
    Ok(Found::bytes(source.file.to_vec(), Confidence::Sure))
}

/// The text as typed, without the line ending that editors and shells add.
pub fn text<'a>(source: &Source<'a>) -> Attempt<'a> {
    if !source.chosen && source.text.is_none() {
        return Err(Refusal::new(source.file, "text"));
    }
    // Above anything but a document, a line that looks like a prompt may be part of the message.
    let is_document = json::starts_document(source.body) || source.body.trim_ascii_start().starts_with(b"<");
    let text = if is_document { source.body } else { source.whole };
    let found = Found::bytes(without_line_ending(text).to_vec(), Confidence::Sure);
    let address =
        text.trim_ascii().strip_prefix(b"[B@").filter(|hash| hash.iter().all(u8::is_ascii_hexdigit));
    Ok(if address.is_some() { found.with(notes::array_address()) } else { found })
}

/// One message on each line. `auto` takes this for JSON Lines.
pub fn lines<'a>(source: &Source<'a>) -> Attempt<'a> {
    let lines = source::lines(source.body).filter(|line| !line.trim_ascii().is_empty());
    let is_json = |line: &&[u8]| json::starts_document(line) && json::Json::whole(line).is_some();
    if !source.chosen {
        let (sampled, documents) =
            (lines.clone().take(20).count(), lines.clone().take(20).filter(is_json).count());
        if documents < 2 || documents * 2 <= sampled || json::Json::whole(source.body).is_some() {
            return Err(Refusal::new(source.body, "a JSON document on each line"));
        }
    }
    Ok(Found::messages(lines.take(ENOUGH_RECORDS).map(<[u8]>::to_vec).collect(), Confidence::Sure))
}

/// One line of [`lines`].
pub fn line(text: &str) -> Result<Literal, Refusal<'_>> {
    Ok(Literal::new(text.into(), Confidence::Sure))
}

/// Messages that each follow a big-endian length of four bytes, which is -1 for null.
pub fn length_prefixed<'a>(source: &Source<'a>) -> Attempt<'a> {
    let mut records = Vec::new();
    let mut rest = source.file;
    while !rest.is_empty() && records.len() < ENOUGH_RECORDS {
        let refusal = Refusal::new(rest, "a length of four bytes and as many bytes");
        let (length, after) = rest.split_first_chunk().ok_or(refusal)?;
        let value;
        (value, rest) = match i32::from_be_bytes(*length) {
            -1 => (Part::Null, after),
            // Zeros are in every kind of binary data.
            0 if !source.chosen => return Err(refusal),
            length => {
                let (value, rest) = after.split_at_checked(length as u32 as usize).ok_or(refusal)?;
                (Part::Bytes(value.to_vec().into()), rest)
            }
        };
        records.push(Record { value, ..Record::default() });
    }
    let confidence = match records.iter().filter(|record| record.value.bytes().is_some()).count() {
        0 => Confidence::Unlikely,
        1 => Confidence::Possible,
        _ => Confidence::Guess,
    };
    Ok(Found::records(records, confidence))
}
