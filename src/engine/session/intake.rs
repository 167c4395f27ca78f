//! Picks the schemas out of dropped files, and lists the input forms.

use super::{Router, Session};
use crate::decode::limits::MAX_SCHEMA_BYTES;
use crate::protocol::SchemaSource;
use crate::protocol::intake::{FindSchemas, FormSummary, FoundSchema, ListForms};
use crate::protocol::session::InputFile;
use crate::schema;
use crate::sources::text::{FORMS, Form, Holds};

/// How much of a file is read to tell what it is.
const HEAD_BYTES: u64 = 16 << 10;

pub(super) fn routes(router: &mut Router) {
    router.add(find_schemas);
    router.add(|_, ListForms| Ok(FORMS.iter().map(summary).collect()));
}

fn summary(form: &Form) -> FormSummary {
    FormSummary {
        name: form.name.into(),
        title: form.title.into(),
        holds_records: form.holds == Holds::Records,
    }
}

fn find_schemas(session: &mut Session, query: FindSchemas) -> Result<Vec<Option<FoundSchema>>, String> {
    let read = |file: &InputFile, length: u64| {
        let mut bytes = vec![0; length as usize];
        session.files().read(file.id, 0, &mut bytes).map(|()| bytes)
    };
    let schema = |file: &InputFile| {
        let is_meant = query.meant_as_schemas && !file.path.contains('/');
        if !is_meant && !schema::recognises(&file.path, &read(file, file.size.min(HEAD_BYTES))?) {
            return Ok(None);
        }
        if file.size > MAX_SCHEMA_BYTES as u64 {
            let limit = MAX_SCHEMA_BYTES >> 20;
            return Err(format!(
                "`{}` is larger than the limit of {limit} MiB for a schema file.",
                file.path
            ));
        }
        let source = SchemaSource { id: None, name: file.path.clone(), bytes: read(file, file.size)? };
        let is_schema = is_meant || file.size <= HEAD_BYTES || schema::recognises(&file.path, &source.bytes);
        Ok(is_schema.then(|| FoundSchema { stated_ids: schema::stated_ids(&source), source }))
    };
    query.files.iter().map(schema).collect()
}
