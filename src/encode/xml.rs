//! XML from the JSON that we show for it: `@name` is an attribute, `#text` is text, and an array repeats its element.

use quick_xml::escape::escape;

use super::error::{Error, Result};
use super::json::Json;
use super::text::cell;

/// The document of an object whose one member is the root element.
pub fn from_json(json: &Json) -> Result<String> {
    let mut out = String::new();
    match json.members()? {
        [(name, root)] if !matches!(root, Json::Array(_)) => {
            element(name, root, &mut out).map_err(|error| error.in_field(name))?
        }
        _ => return Err(Error::new("XML has exactly one root element")),
    }
    Ok(out)
}

fn element(name: &str, json: &Json, out: &mut String) -> Result<()> {
    if matches!(json, Json::Array(_)) {
        return json.each_item(&mut |item| element(name, item, out));
    }
    out.extend(["<", checked(name)?]);
    let mut content = String::new();
    if matches!(json, Json::Object(_)) {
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

fn escaped(json: &Json) -> Result<String> {
    let text = cell(json)?;
    if let Some(control) = text.bytes().find(|byte| *byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r')) {
        return Err(Error::new(format!("XML cannot hold the control character U+{control:04X}")));
    }
    Ok(escape(text).replace('\r', "&#13;"))
}

fn checked(name: &str) -> Result<&str> {
    let is_start = |letter: char| letter.is_alphabetic() || matches!(letter, '_' | ':');
    let is_valid = name.starts_with(is_start)
        && name.chars().all(|letter| is_start(letter) || letter.is_numeric() || matches!(letter, '-' | '.'));
    if is_valid { Ok(name) } else { Err(Error::new("XML does not allow this name")) }
}
