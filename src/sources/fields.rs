//! One record from a value, a key and headers that were entered separately.

use super::file::{Files, SourceFile, check_whole_size};
use super::source::Source;
use super::text::{self, FormContent, InputOrigin};
use crate::kafka::record::{Part, Record};
use crate::protocol::Finding;
use crate::protocol::session::{Input, ReadAs};

/// The record, whose value is the input's one file or else `pasted`, and how its key was read.
pub fn assemble(
    input: &Input,
    pasted: Vec<u8>,
    files: &dyn Files,
) -> Result<(Source, Option<ReadAs>), String> {
    let (origin, value) = match input.files.first() {
        Some(file) => (InputOrigin::File, SourceFile::from(file).into_bytes(files)?),
        None => (InputOrigin::Paste, check_whole_size(pasted.len() as u64).map(|()| pasted)?),
    };
    let mut findings = Vec::new();
    let (value, read_as) = read_part(origin, &value, input.form.as_deref(), &mut findings);
    let key = input.key.as_deref().unwrap_or_default().as_bytes();
    let (key, key_read_as) = read_part(InputOrigin::KeyField, key, input.key_form.as_deref(), &mut findings);
    let headers = input.headers.as_deref().filter(|lines| !lines.trim().is_empty()).map(|lines| {
        let (headers, about_headers) = text::read_headers(lines.as_bytes());
        findings.extend(about_headers);
        headers
    });
    let is_entered = read_as.is_some() || key_read_as.is_some() || headers.is_some();
    let records = Vec::from_iter(is_entered.then(|| Record { key, value, headers, ..Record::default() }));
    Ok((Source { read_as, findings, ..Source::of_records(records) }, key_read_as))
}

/// Reads a key or a value. Lines that would each be a message elsewhere are only text here.
fn read_part(
    origin: InputOrigin,
    text: &[u8],
    form: Option<&str>,
    findings: &mut Vec<Finding>,
) -> (Part<'static>, Option<ReadAs>) {
    if text.is_empty() {
        return (Part::Absent, None);
    }
    let reading = text::read_part(origin, text, form);
    let (form, bytes) = match reading.content {
        FormContent::Bytes(bytes) => {
            findings.extend(reading.findings);
            (reading.form, bytes)
        }
        FormContent::Records(records) if records.is_empty() => {
            findings.extend(reading.findings);
            return (Part::Absent, Some(ReadAs { form: reading.form.into(), ..ReadAs::default() }));
        }
        FormContent::Records(_) => ("text", text.to_vec()),
    };
    let alternatives =
        reading.alternatives.into_iter().filter(|&other| other != form).map(str::to_owned).collect();
    let read_as = ReadAs { form: form.into(), alternatives, size: bytes.len() as u64 };
    (Part::Bytes(bytes.into()), Some(read_as))
}
