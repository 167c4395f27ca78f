//! The engine's side of the Encode dialog.

use super::Router;
use crate::encode::{Encoder, draft_of, template};
use crate::protocol::encode::{Draft, Edit, Template};

pub(super) fn routes(router: &mut Router) {
    router.add(|session, draft: Draft| {
        let decoder = session.decoder();
        let mut encoder = Encoder::new(decoder.library());
        encoder.avro_omits_nulls = decoder.options().avro_omit_nulls;
        Ok(encoder.preview(&draft))
    });
    router.add(|session, Template(source)| Ok(template(&source, session.decoder().library())));
    router.add(|session, Edit(record)| draft_of(&session.record(record)?, session.decoder()));
}
