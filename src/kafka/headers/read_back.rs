//! The way back from a header's JSON to its bytes. `wire_size` settles what `data` alone leaves open.

use std::borrow::Cow;

use super::known::{self, ValueLayout};
use crate::kafka::record::Header;
use crate::kafka::size;

/// The header whose key and data were written as text, or as `0x` and hex.
pub fn with_text<'a>(key: Cow<'a, [u8]>, data: Option<Cow<'a, [u8]>>, wire_size: Option<u64>) -> Header<'a> {
    // Only what is not UTF-8 is written as hex.
    let binary = |text: &[u8]| {
        hex::decode(text.strip_prefix(b"0x")?).ok().filter(|bytes| str::from_utf8(bytes).is_err())
    };
    let as_text = Header { key, value: data };
    if wire_size == Some(size::header(&as_text).total()) {
        return as_text;
    }
    let Header { key, value } = as_text;
    let decoded = |text: Cow<'a, [u8]>| binary(&text).map_or(text, Cow::Owned);
    Header { key: decoded(key), value: value.map(decoded) }
}

/// The header whose data was written as a number.
pub fn with_number(key: Cow<'_, [u8]>, number: i64, wire_size: Option<u64>) -> Header<'_> {
    let layout = known::lookup(&key).map(|(_, known)| known.layout);
    let is_time = key.ends_with(b"time");
    let bytes = number.to_be_bytes();
    let last = |width: usize| bytes[bytes.len() - width..].to_vec();
    let values: Vec<Vec<u8>> = match layout {
        // The type code is not printed. These are the ones that Event Hubs uses.
        Some(ValueLayout::Amqp) => {
            [(if is_time { 0x83 } else { 0x81 }, 8), (0x71, 4), (0x61, 2), (0x55, 1), (0x44, 0)]
                .map(|(code, width)| [vec![code], last(width)].concat())
                .into()
        }
        Some(ValueLayout::ShortestMillis) => (1..=8).map(last).collect(),
        _ => [4, 8, 1].map(last).into(),
    };
    let fits = |header: &Header| {
        super::number(header) == Some(number)
            && wire_size.is_none_or(|size| size == size::header(header).total())
    };
    let mut headers = values.into_iter().map(|value| Header { key: key.clone(), value: Some(value.into()) });
    headers
        .find(fits)
        .unwrap_or_else(|| Header { key: key.clone(), value: Some(number.to_string().into_bytes().into()) })
}
