//! Headers on their own: as lines, as JSON, and as kcat, Java and Python print them.

use super::consumer_record;
use super::json::{headers_of, is_our_header};
use crate::kafka::headers::known::{self, ValueLayout};
use crate::kafka::record::{Header, Record};
use crate::protocol::{Action, Finding};
use crate::sources::text::form_match::{Confidence, ENOUGH_RECORDS, FormMatch, FormResult};
use crate::sources::text::header_lines::{are_lines, is_name, read_hex, read_lines};
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::{self, RawJson};
use crate::sources::text::refusal::Refusal;
use crate::sources::text::{notes, scan};

/// Reads headers in any of their notations.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let body = input.body.trim_ascii();
    if let Some(headers) = consumer_record::headers_alone(body) {
        return Ok(found(headers, Confidence::Sure));
    }
    if json::starts_document(body) {
        return read_json(body, input.chosen);
    }
    if !input.chosen && !are_lines(input) {
        return Err(Refusal::new(body, "a line such as key=value"));
    }
    let headers = read_lines(input.body)?;
    let confidence = if headers.len() > 1 { Confidence::Sure } else { Confidence::Guess };
    Ok(found(headers, confidence))
}

fn found(headers: Vec<Header>, confidence: Confidence) -> FormMatch {
    let record = Record { headers: Some(headers), ..Record::default() };
    FormMatch::records(vec![record.into_owned()], confidence)
}

fn read_json(body: &[u8], chosen: bool) -> FormResult<'_> {
    let refusal = Refusal::new(body, "a complete JSON array of objects with a key and a value");
    let json = RawJson::whole(body).ok_or(refusal)?;
    if json.items().next().is_some()
        && json.items().all(|item| is_our_header(item) && (chosen || item.get("wireSize").is_some()))
    {
        return Ok(found(headers_of(json).ok_or(refusal)?, Confidence::Sure));
    }
    let is_pair = |item: RawJson| {
        let is_part = |(name, _): (RawJson, RawJson)| matches!(name.0, b"\"key\"" | b"\"value\"");
        let is_plain =
            item.get("value").is_none_or(|value| !value.is_object() || value.byte_array().is_some());
        item.get("key").is_some_and(RawJson::is_string) && item.members().all(is_part) && is_plain
    };
    let all_pairs = json.items().next().is_some() && json.items().all(is_pair);
    let mut headers = (chosen || all_pairs).then(|| headers_of(json)).flatten().ok_or(refusal)?;
    headers.iter_mut().for_each(read_hex);
    Ok(found(headers, Confidence::Sure))
}

/// The other reading of lines such as `a=1,b=2`, each of which was taken for one header.
pub fn split_at_commas(text: &[u8]) -> Option<Finding> {
    let is_pair =
        |pair: &str| pair.trim_start().split_once('=').is_some_and(|(key, _)| is_name(key.as_bytes()));
    let is_list = |line: &&str| {
        // The values of `tracestate` and `baggage` are such lists.
        let is_known = known::lookup(line.split('=').next().unwrap_or_default().trim().as_bytes())
            .is_some_and(|(_, known)| matches!(known.layout, ValueLayout::Trace(_)));
        line.contains(',') && line.split(',').all(is_pair) && !is_known
    };
    let text = str::from_utf8(text).ok()?;
    let first = text.lines().find(is_list)?;
    let problem = format!(
        "{} was read as one header, but it could be {}.",
        notes::quoted(first.as_bytes()),
        first.split(',').count()
    );
    let split =
        |line| if is_list(&line) { line.split(',').map(str::trim_start).collect() } else { vec![line] };
    let lines: Vec<&str> = text.lines().flat_map(split).collect();
    let finding = notes::guessed(&problem, "If so, put each header on a line of its own.");
    Some(finding.offering(Action::SplitHeaders(lines.join("\n"))))
}

/// Reads kcat's `%h`: `a=1,b=NULL`, one record's headers on each line.
pub fn read_kcat<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let mut records = Vec::new();
    for line in scan::lines(input.body.trim_ascii()).take(ENOUGH_RECORDS) {
        let header = |pair: &'a [u8]| {
            let (key, value) =
                scan::split_once(pair, b"=").filter(|(key, _)| input.chosen || is_name(key))?;
            Some(Header { key: key.into(), value: (value != b"NULL").then_some(value.into()) })
        };
        let headers: Option<Vec<_>> = line.split(|&byte| byte == b',').map(header).collect();
        let headers = headers.filter(|headers| input.chosen || headers.len() > 1);
        let headers = headers.ok_or(Refusal::new(line, "key=value pairs between commas"))?;
        records.push(Record { headers: Some(headers), ..Record::default() }.into_owned());
    }
    if !records.iter().flat_map(Record::headers).any(|header| header.value.is_none()) {
        let confidence = if records.is_empty() { Confidence::Unlikely } else { Confidence::Possible };
        return Ok(FormMatch::records(records, confidence));
    }
    let problem =
        "kcat's %h escapes nothing, so each comma was taken to start a header and NULL to mean null.";
    Ok(FormMatch::records(records, Confidence::Guess)
        .with(notes::guessed(problem, "kcat -J keeps headers exactly.")))
}
