//! XML from the JSON that we show for it: `@name` is an attribute, `#text` is text, and an array repeats its element.

use quick_xml::escape::escape;

use super::{Xml, write_document};
use crate::formats::encoding::{DecodedValue, EncodeError, EncodeResult, JsonValue};
use crate::formats::format::{Encode, Payload};
use crate::formats::text::Text;

impl Encode for Xml {
    fn example(&self) -> &str {
        r#"<order id="104"/>, or the JSON that XML is shown as"#
    }

    fn has_charset(&self) -> bool {
        true
    }

    /// Its own text is checked, and then written as it is.
    fn encode(&self, text: &str, payload: &Payload) -> EncodeResult<Vec<u8>> {
        let text =
            if text.trim_start().starts_with('{') { &from_json(&JsonValue::parse(text)?)? } else { text };
        DecodedValue::by(|sink| write_document(text.as_bytes(), sink))
            .require_whole(text.trim_end().len())?;
        Text.encode(text, payload)
    }

    fn text_of(&self, payload: &Payload, json: String) -> Option<String> {
        Text.text_of(payload, json)
    }
}

/// The document of an object whose one member is the root element.
fn from_json(json: &JsonValue) -> EncodeResult<String> {
    let mut out = String::new();
    match json.members()? {
        [(name, root)] if !matches!(root, JsonValue::Array(_)) => {
            element(name, root, &mut out).map_err(|error| error.in_field(name))?
        }
        _ => return Err(EncodeError::new("XML has exactly one root element")),
    }
    Ok(out)
}

fn element(name: &str, json: &JsonValue, out: &mut String) -> EncodeResult<()> {
    if matches!(json, JsonValue::Array(_)) {
        return json.each_item(&mut |item| element(name, item, out));
    }
    out.extend(["<", checked(name)?]);
    let mut content = String::new();
    if matches!(json, JsonValue::Object(_)) {
        json.each_member(&mut |member, value| {
            match member.strip_prefix('@') {
                // A reader turns an attribute's literal line breaks and tabs into spaces.
                Some(attribute) => out.extend([
                    " ",
                    checked(attribute)?,
                    "=\"",
                    &escaped(value)?.replace('\n', "&#10;").replace('\t', "&#9;"),
                    "\"",
                ]),
                None if member == "#text" => content += &escaped(value)?,
                None => element(member, value, &mut content)?,
            }
            Ok(())
        })?;
    } else {
        content = escaped(json)?;
    }
    if content.is_empty() {
        *out += "/>"
    } else {
        out.extend([">", &content, "</", name, ">"])
    }
    Ok(())
}

fn escaped(json: &JsonValue) -> EncodeResult<String> {
    let text = json.plain_text()?;
    if let Some(control) = text.bytes().find(|byte| *byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r')) {
        return Err(EncodeError::new(format!("XML cannot hold the control character U+{control:04X}")));
    }
    Ok(escape(text).replace('\r', "&#13;"))
}

fn checked(name: &str) -> EncodeResult<&str> {
    let is_start = |letter: char| letter.is_alphabetic() || matches!(letter, '_' | ':');
    let is_valid = name.starts_with(is_start)
        && name.chars().all(|letter| is_start(letter) || letter.is_numeric() || matches!(letter, '-' | '.'));
    if is_valid { Ok(name) } else { Err(EncodeError::new("XML does not allow this name")) }
}
