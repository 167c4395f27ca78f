//! Text in a character set, and CSV and XML from their own text or from the JSON that we show for them.

use std::sync::Arc;

use encoding_rs::UTF_8;

use super::error::{Error, Result};
use super::json::Json;
use crate::decode::charset;
use crate::decoder::Decoder;
use crate::protocol::Options;
use crate::protocol::encode::{Source, Writable};

/// `text` in the character set with this label. A character that it lacks is refused, never replaced.
pub fn in_charset(text: &str, label: Option<&str>) -> Result<Vec<u8>> {
    let charset =
        label.map_or(Ok(UTF_8), charset::named).map_err(|sentence| Error::from_sentence(&sentence))?;
    charset::encode(charset, text).map_err(|character| {
        Error::new(format!("{} has no `{character}` (U+{:04X})", charset.name(), u32::from(character)))
    })
}

/// CSV or XML. Its own text is checked, and then written as it is.
pub fn document(source: &Source) -> Result<Vec<u8>> {
    let start = source.text.trim_start();
    let text = match source.format {
        Writable::Xml if start.starts_with('{') => super::xml::from_json(&Json::parse(start)?)?,
        Writable::Csv | Writable::CsvWithHeaders if is_json_table(start) => {
            csv(&Json::parse(start)?, source.format == Writable::CsvWithHeaders)?
        }
        _ => source.text.clone(),
    };
    let reader = Decoder::new(Options::default(), Arc::default()).map_err(Error::new)?;
    match super::first_error(reader.explain_bytes(text.as_bytes(), Some(source.format.name())).findings) {
        Some(problem) => Err(Error::from_sentence(&problem)),
        None => in_charset(&text, source.charset.as_deref()),
    }
}

/// A CSV row such as `[INFO],started` starts with a bracket too.
fn is_json_table(text: &str) -> bool {
    text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{', ']', '"']))
        || text.starts_with("{\"")
}

fn csv(json: &Json, has_header_row: bool) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let mut write =
        |cells: &[&str]| writer.write_record(cells).map_err(|error| Error::new(error.to_string()));
    if has_header_row {
        let columns = columns(json)?;
        write(&columns)?;
        json.each_item(&mut |row| {
            let given = row.by_name()?;
            let cells = columns.iter().map(|name| {
                given.get(name).map_or(Ok(""), |value| cell(value).map_err(|error| error.in_field(name)))
            });
            write(&cells.collect::<Result<Vec<_>>>()?)
        })?;
    } else {
        json.each_item(&mut |row| {
            let cells = row
                .items()?
                .iter()
                .enumerate()
                .map(|(index, value)| cell(value).map_err(|error| error.in_item(index)));
            write(&cells.collect::<Result<Vec<_>>>()?)
        })?;
    }
    let mut bytes = writer.into_inner().map_err(|error| Error::new(error.to_string()))?;
    bytes.pop_if(|last| *last == b'\n');
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Every name that a row has, in the order in which they first come.
fn columns<'a>(json: &'a Json) -> Result<Vec<&'a str>> {
    let (mut columns, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (index, row) in json.items()?.iter().enumerate() {
        let names =
            row.members().map_err(|error| error.in_item(index))?.iter().map(|(name, _)| name.as_str());
        columns.extend(names.filter(|&name| seen.insert(name)));
    }
    Ok(columns)
}

/// The text of a value that has no parts. Null has none.
pub fn cell<'a>(json: &'a Json) -> Result<&'a str> {
    match json {
        Json::Null => Ok(""),
        Json::Bool(true) => Ok("true"),
        Json::Bool(false) => Ok("false"),
        _ => json.digits("a string or a number"),
    }
}
