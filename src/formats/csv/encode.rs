//! CSV from its own text, or from the JSON that we show for it.

use super::Csv;
use crate::formats::encoding::{DecodedValue, EncodeError, EncodeResult, JsonValue};
use crate::formats::format::{Encode, Payload};
use crate::formats::text::Text;

impl Encode for Csv {
    fn example(&self) -> &str {
        if self.has_headers {
            r#"CSV text, or [{"id": "104", "city": "Berlin"}]"#
        } else {
            r#"CSV text, or [["104", "Berlin"]]"#
        }
    }

    fn has_charset(&self) -> bool {
        true
    }

    /// Its own text is checked, and then written as it is.
    fn encode(&self, text: &str, payload: &Payload) -> EncodeResult<Vec<u8>> {
        let text = if is_json_table(text.trim_start()) {
            &from_json(&JsonValue::parse(text)?, self.has_headers)?
        } else {
            text
        };
        DecodedValue::by(|sink| self.table(text.as_bytes(), sink)).require_whole(text.trim_end().len())?;
        Text.encode(text, payload)
    }

    fn text_of(&self, payload: &Payload, json: String) -> Option<String> {
        Text.text_of(payload, json)
    }
}

/// A CSV row such as `[INFO],started` starts with a bracket too.
fn is_json_table(text: &str) -> bool {
    text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{', ']', '"']))
        || text.starts_with("{\"")
}

fn from_json(json: &JsonValue, has_header_row: bool) -> EncodeResult<String> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let mut write =
        |cells: &[&str]| writer.write_record(cells).map_err(|error| EncodeError::new(error.to_string()));
    if has_header_row {
        let columns = columns(json)?;
        write(&columns)?;
        json.each_item(&mut |row| {
            let given = row.by_name()?;
            let cells = columns.iter().map(|name| {
                given
                    .get(name)
                    .map_or(Ok(""), |value| value.plain_text().map_err(|error| error.in_field(name)))
            });
            write(&cells.collect::<EncodeResult<Vec<_>>>()?)
        })?;
    } else {
        json.each_item(&mut |row| {
            let cells = row
                .items()?
                .iter()
                .enumerate()
                .map(|(index, value)| value.plain_text().map_err(|error| error.in_item(index)));
            write(&cells.collect::<EncodeResult<Vec<_>>>()?)
        })?;
    }
    let mut bytes = writer.into_inner().map_err(|error| EncodeError::new(error.to_string()))?;
    bytes.pop_if(|last| *last == b'\n');
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Every name that a row has, in the order in which they first come.
fn columns<'a>(json: &'a JsonValue) -> EncodeResult<Vec<&'a str>> {
    let (mut columns, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (index, row) in json.items()?.iter().enumerate() {
        let names =
            row.members().map_err(|error| error.in_item(index))?.iter().map(|(name, _)| name.as_str());
        columns.extend(names.filter(|&name| seen.insert(name)));
    }
    Ok(columns)
}
