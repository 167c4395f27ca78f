//! What MessagePack and CBOR share: keys that are not text, and the evidence that a container gives.

use super::format::{Evidence, Fit};
use crate::decode::limits::MAX_KEY_DEPTH;
use crate::decode::{Error, Reader, Result, Sink};
use crate::protocol::Role;

/// Reads one value that is inside this many keys.
type Read = fn(&mut Reader, &mut Sink, u8) -> Result<()>;

/// Names the next value with the JSON text of a key that is inside `key_depth` others.
#[inline(never)]
pub fn any_key(read: Read, reader: &mut Reader, sink: &mut Sink, key_depth: u8) -> Result<()> {
    let (before, start, position) = (sink.checkpoint(), sink.json.len(), reader.position());
    if key_depth >= MAX_KEY_DEPTH {
        let cause = format!("map keys are nested more than {MAX_KEY_DEPTH} deep, which is the limit");
        return Err(Error::limit(position..position + 1, cause));
    }
    let bytes = read(reader, sink, key_depth + 1).map(|()| reader.since(position));
    let json = String::from_utf8_lossy(&sink.json[start..]).into_owned();
    sink.rollback(&before);
    let (bytes, json) = (bytes?, json.trim_end_matches(','));
    if json.starts_with('"') {
        sink.key_with(|out| out.extend_from_slice(json.as_bytes()));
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
