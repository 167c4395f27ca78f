//! Finds the parts of a value that is being edited, so that those which did not change keep their bytes.

use super::super::datum;
use crate::decode::{Reader, Sink};
use crate::protocol::Options;
use crate::schema::avro::{Plan, TypeId};

/// One value that decodes, as it is shown by default.
pub struct StoredValue<'a> {
    pub json: String,
    pub bytes: &'a [u8],
}

/// The value that `bytes` start with.
pub fn value<'a>(plan: &Plan, id: TypeId, bytes: &'a [u8]) -> Option<StoredValue<'a>> {
    let mut sink = Sink::default();
    let length = datum::read_type(plan, id, &Options::default(), bytes, 0, &mut sink).ok()?;
    Some(StoredValue { json: String::from_utf8_lossy(sink.json()).into_owned(), bytes: &bytes[..length] })
}

/// What follows a union's index, if that picks the branch `index`.
pub fn in_branch(bytes: &[u8], index: usize) -> Option<&[u8]> {
    let mut reader = Reader::new(bytes);
    (reader.varlong().ok()? == index as i64).then(|| reader.rest())
}

/// The items of an array, or of a map with their keys, for as long as they decode and take bytes.
pub fn items<'a>(
    plan: &Plan,
    id: TypeId,
    bytes: &'a [u8],
    is_map: bool,
) -> impl Iterator<Item = (&'a [u8], StoredValue<'a>)> {
    let (mut reader, mut left_in_block) = (Reader::new(bytes), 0);
    std::iter::from_fn(move || {
        if left_in_block == 0 {
            let count = reader.varlong().ok()?;
            if count < 0 {
                reader.varlong().ok()?;
            }
            left_in_block = count.unsigned_abs();
        }
        left_in_block = left_in_block.checked_sub(1)?;
        let key_length = if is_map { reader.varlong().ok()? } else { 0 };
        let key = reader.take(key_length.cast_unsigned()).ok()?;
        let item = value(plan, id, reader.rest()).filter(|item| !item.bytes.is_empty())?;
        reader.skip(item.bytes.len() as u64).ok()?;
        Some((key, item))
    })
}
