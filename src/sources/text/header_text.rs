//! Headers as text that pastes back to the same bytes.

use super::detect::read;
use super::form_match::FormContent;
use crate::decode::{is_printable, json_text};
use crate::kafka::headers::write_text_or_hex;
use crate::kafka::record::Header;

/// A JSON array of `{key, value}`, one header on each line.
pub fn as_json(headers: &[Header]) -> String {
    let mut out = b"[".to_vec();
    for header in headers {
        out.extend_from_slice(b"\n  {\"key\": ");
        write_text_or_hex(&mut out, &header.key);
        out.extend_from_slice(b", \"value\": ");
        match header.value.as_deref() {
            Some(value) => json_text::string(&mut out, &text_or_hex(value, is_text(value))),
            None => out.extend_from_slice(b"null"),
        }
        out.extend_from_slice(b"},");
    }
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(b"\n]");
    String::from_utf8_lossy(&out).into_owned()
}

/// `key=value` lines, unless a null or an unusual key would not survive them.
pub fn as_lines(headers: &[Header]) -> Option<String> {
    let reads_back = |text: &str, form| match read(text.as_bytes(), form).content {
        FormContent::Records(records) => matches!(&records[..], [record] if record.headers() == headers),
        FormContent::Bytes(_) => false,
    };
    // Line breaks read better as they are, but only those of a stack trace paste back.
    [true, false].into_iter().map(|keeps_breaks| lines(headers, keeps_breaks)).find(|text| {
        let is_typable = !text.contains('\r') && is_printable(text.as_bytes());
        is_typable && reads_back(text, Some("headers")) && reads_back(text, None)
    })
}

fn lines(headers: &[Header], keeps_breaks: bool) -> String {
    let line = |header: &Header| {
        let key = text_or_hex(&header.key, str::from_utf8(&header.key).is_ok());
        let Some(value) = header.value.as_deref() else { return key };
        let stays_text = is_text(value)
            && value.trim_ascii() == value
            && !value.contains(&b'\r')
            && (keeps_breaks || !value.contains(&b'\n'));
        format!("{key}={}", text_or_hex(value, stays_text))
    };
    headers.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Text that starts with `0x` would be pasted back as the bytes it spells.
fn is_text(value: &[u8]) -> bool {
    is_printable(value) && !value.starts_with(b"0x")
}

fn text_or_hex(bytes: &[u8], is_text: bool) -> String {
    if is_text { String::from_utf8_lossy(bytes).into_owned() } else { format!("0x{}", hex::encode(bytes)) }
}
