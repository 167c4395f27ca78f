//! Finds the schemas that an input needs, so that a link gives away no others.

use std::{ops::Range, sync::Arc};

use crate::decoder::Decoder;
use crate::engine::Session;
use crate::kafka::record::Record;
use crate::protocol::records::RecordId;
use crate::protocol::{Action, SchemaSource};
use crate::schema::{Excerpt, Library};

/// How many records are compared before looking whether one differed.
const RUN: usize = 1024;

/// The sources to share, and the labels of the schemas in them. It starts from the shown record's schemas,
/// and adds more whenever a record would read differently without them.
pub(super) fn schemas(
    session: &mut Session,
    shown: RecordId,
    shared: Range<RecordId>,
) -> Result<(Vec<SchemaSource>, Vec<String>), String> {
    let (sources, library) = (session.schemas.clone(), session.library.clone());
    let mut excerpt = Excerpt::new(&sources, &library);
    let ids: Vec<_> = shared.clone().collect();
    if shared.contains(&shown) {
        excerpt.add(&labels_of(session, shown)?);
    }
    let mut rest = &ids[..];
    while !excerpt.is_whole()
        && let Some(id) = first_difference(session, &excerpt.sources(), rest)?
    {
        rest = &ids[(id - shared.start) as usize..];
        // Nothing points at the schema of a Protobuf `Any`, or at an import under another name.
        if !excerpt.add(&labels_of(session, id)?) {
            excerpt.add_all();
        }
    }
    let sources = excerpt.sources();
    let labels =
        Library::load(&sources).schemas().iter().map(|schema| schema.summary.label.clone()).collect();
    Ok((sources, labels))
}

/// The schemas that a record was read with, and those that its findings offer instead.
fn labels_of(session: &mut Session, id: RecordId) -> Result<Vec<String>, String> {
    let record = session.record(id)?;
    let explanation = session.decoder().explain(&record);
    let parts = [explanation.key, explanation.value].into_iter().flatten();
    let used = parts.filter_map(|part| Some(part.summary.schema?.label));
    let actions = explanation.findings.into_iter().flat_map(|finding| finding.actions);
    let offered = actions.filter_map(|action| match action {
        Action::UseSchema { label, .. } => Some(label),
        _ => None,
    });
    Ok(used.chain(offered).collect())
}

fn first_difference(
    session: &mut Session,
    sources: &[SchemaSource],
    ids: &[RecordId],
) -> Result<Option<RecordId>, String> {
    let options = session.decoders.options().clone();
    let mut reduced = session.decoders.with(options, Arc::new(Library::load(sources)))?;
    let (mut found, mut full_line, mut reduced_line) = (None, Vec::new(), Vec::new());
    for run in ids.chunks(RUN) {
        session.visit(run, &mut |id, record, full| {
            if found.is_none()
                && data(full, record, &mut full_line) != data(reduced.shown(), record, &mut reduced_line)
            {
                found = Some(id);
            }
        })?;
        if found.is_some() {
            break;
        }
    }
    Ok(found)
}

/// The JSON of a record's key and value.
fn data<'l>(decoder: &mut Decoder, record: &Record, line: &'l mut Vec<u8>) -> [&'l [u8]; 2] {
    line.clear();
    let written = decoder.write_record(record, line);
    [&line[written.key.clone()], &line[written.value.clone()]]
}
