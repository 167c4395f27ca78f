//! The engine's side of the Encode dialog, and its verdict on a schema to write with.

use super::{Router, Session};
use crate::engine::encode::Encoder;
use crate::protocol::encode::{Draft, Edit, ListWritable, SuggestSchema, Template};

pub(super) fn routes(router: &mut Router) {
    router.add(|session, ListWritable| Ok(encoder(session).writable()));
    router.add(|session, draft: Draft| Ok(encoder(session).preview(&draft)));
    router.add(|session, Template(input)| Ok(encoder(session).template(&input)));
    router.add(|session, query: SuggestSchema| Ok(encoder(session).suggest_schema(&query)));
    #[cfg(feature = "engine")]
    router.add(|session, crate::protocol::session::CheckSchema(label)| {
        Ok(session.library.by_label(&label).and_then(|schema| schema.strict_verdict()))
    });
    router.add(|session, Edit(record)| {
        let (mut record, index) = (session.record(record)?, &session.input.index);
        // What is wrong with the input is wrong with its only record.
        if index.count() == 1 {
            record.findings.extend(index.findings(session.decoders.options()));
        }
        Ok(crate::engine::encode::draft_of(&record, session.decoder()))
    });
}

fn encoder(session: &mut Session) -> Encoder<'_> {
    let decoder = session.decoder();
    Encoder::new(decoder.library()).omitting_nulls(decoder.options().avro_omit_nulls)
}
