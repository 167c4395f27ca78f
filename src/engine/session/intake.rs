//! Picks the schemas out of dropped files, and lists the input forms.

use super::{Router, Session};
use crate::protocol::SchemaSource;
use crate::protocol::intake::{FindSchemas, FormSummary, FoundSchema, ListForms, SortedFiles};
use crate::schema;
use crate::sources::schema_dumps::as_listing;
use crate::sources::text::{FORMS, Form, Holds};
use crate::sources::{self, SourceFile, schema_file};

/// A larger archive is taken for data alone, so that it is not unpacked twice.
const SEARCHED_ARCHIVE_BYTES: u64 = 8 << 20;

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

fn find_schemas(session: &mut Session, query: FindSchemas) -> Result<SortedFiles, String> {
    let mut sorted = SortedFiles::default();
    for file in query.files.iter().map(SourceFile::from) {
        let is_meant = query.meant_as_schemas && !file.path.contains('/');
        let is_searched =
            sources::is_named_as_archive(&file.path) && (is_meant || file.size <= SEARCHED_ARCHIVE_BYTES);
        let (schemas, has_data) = if is_searched {
            sources::find_schemas(file, is_meant, session.files())?
        } else {
            schema_file::read(&file, is_meant, session.files())?
                .map_or((Vec::new(), true), |it| (vec![it], false))
        };
        let found = |source: SchemaSource| FoundSchema {
            stated_ids: schema::stated_ids(&as_listing(source.clone())),
            source,
        };
        sorted.schemas.extend(schemas.into_iter().map(found));
        sorted.has_data.push(has_data);
    }
    Ok(sorted)
}
