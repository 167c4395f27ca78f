//! Dumps and segments of the `_schemas` topic, turned into the listing that the schema library reads.

use memchr::memmem;
use serde_json::{json, value::RawValue};

use super::text::{self, FormContent};
use crate::kafka::compression::decompress;
use crate::kafka::log::{self, Batch};
use crate::kafka::record::Record;
use crate::protocol::{SchemaSource, Severity};
use crate::schema::{self, Library};

/// Loads schema files, dumps of `_schemas` among them.
pub fn load_schemas(sources: &[SchemaSource]) -> Library {
    match sources.iter().any(|source| may_be_dump(&source.bytes)) {
        true => Library::load(&sources.iter().cloned().map(as_listing).collect::<Vec<_>>()),
        false => Library::load(sources),
    }
}

/// The values of a dump's records, one to a line. Any other file stays as it is.
pub fn as_listing(source: SchemaSource) -> SchemaSource {
    let mut listing = Vec::new();
    let mut add = |record: &Record| {
        let json = record.value.bytes().and_then(|value| serde_json::from_slice::<&RawValue>(value).ok());
        listing.extend(json.into_iter().flat_map(|json| json.get().bytes().chain([b'\n'])));
    };
    let is_segment = log::starts_with_batch(&source.bytes);
    let loss = match is_segment {
        true => read_segment(&source.bytes, &mut add),
        false if may_be_dump(&source.bytes) => read_dump(&source.bytes, &mut add),
        false => return source,
    };
    let has_schemas = memmem::find(&listing, br#""schema":"#).is_some();
    if !has_schemas && !is_segment {
        return source;
    }
    let loss = loss.or_else(|| (!has_schemas).then(|| "it is a log segment that holds no schema".to_owned()));
    listing.extend(
        loss.map(|cause| json!({ schema::LOSS: cause }).to_string().into_bytes()).unwrap_or_default(),
    );
    SchemaSource { bytes: listing, ..source }
}

fn may_be_dump(bytes: &[u8]) -> bool {
    let words = [&b"_schemas"[..], b"keytype", b"subject\\\""];
    log::starts_with_batch(bytes) || words.iter().any(|word| memmem::find(bytes, word).is_some())
}

/// Says why records are lost, if some are.
fn read_dump(bytes: &[u8], add: &mut dyn FnMut(&Record)) -> Option<String> {
    let read = text::read(bytes, None);
    if let FormContent::Records(records) = &read.content {
        records.iter().for_each(add);
    }
    let loss = read.findings.iter().find(|finding| finding.severity == Severity::Error)?;
    Some(format!("part of the dump is lost ({})", loss.problem.trim_end_matches('.')))
}

fn read_segment(mut rest: &[u8], add: &mut dyn FnMut(&Record)) -> Option<String> {
    while rest.iter().any(|&byte| byte != 0) {
        let size = Batch::new(rest).and_then(Batch::stated_size);
        let batch =
            size.and_then(|size| Batch::new(rest.split_off(..size)?)).filter(|batch| batch.is_intact());
        let scratch = (&decompress as &log::Decompress, &mut Vec::new());
        let read = batch.map(|batch| {
            log::read_records(batch, &Record::default(), scratch, None, &mut |record, _| add(record))
        });
        if !matches!(read, Some(Ok(()))) {
            return Some("the segment is damaged or cut short, so schemas may be lost".to_owned());
        }
    }
    None
}
