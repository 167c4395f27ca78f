//! What MessagePack and CBOR share: keys that are not text, and the evidence that a container gives.

use std::ops::Range;

use super::{Evidence, Fit};
use crate::decode::{Error, Result, Sink};
use crate::protocol::Role;

/// Names the next value with the JSON text of the key that `read` writes. `read` gives the key's bytes.
#[inline(never)]
pub fn any_key(sink: &mut Sink, read: &mut dyn FnMut(&mut Sink) -> Result<Range<usize>>) -> Result<()> {
    let (before, start) = (sink.checkpoint(), sink.json.len());
    let bytes = read(sink);
    let json = String::from_utf8_lossy(&sink.json[start..]).into_owned();
    sink.rollback(&before);
    let (bytes, json) = (bytes?, json.trim_end_matches(','));
    if json.starts_with('"') {
        sink.key_with(|out| out.extend_from_slice(json.as_bytes()));
    } else if json.contains(r"\\\\\\\\") {
        // Each key inside a key doubles the escapes of the ones inside it.
        return Err(Error::limit(
            bytes,
            "map keys are nested in map keys more than 3 deep, which is the limit",
        ));
    } else {
        sink.key(json);
    }
    sink.mark(Role::Name, bytes, || format!("key {json}"));
    Ok(())
}

/// The evidence of a container without a named key. By chance, only short ones end exactly with the bytes.
pub fn container_fit(items: u64, bytes: &[u8]) -> Fit {
    let has_word = bytes.windows(4).take(256).any(|run| run.iter().all(u8::is_ascii_alphanumeric));
    match bytes.len() {
        4 | 8 | 16 if !has_word => {
            Fit::new(Evidence::Weak, "a container, with the length of a number or a UUID")
        }
        _ if has_word || items > 2 => Fit::new(Evidence::Likely, "a container whose items use every byte"),
        _ => Fit::new(Evidence::Plausible, "a small container whose items use every byte"),
    }
}
