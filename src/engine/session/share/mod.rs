//! What leaves the page: share links, masked copies, and findings for a ticket.

mod code;
mod copies;
mod document;
mod needs;
mod pack;
mod sample;
mod version1;

use self::document::{Document, Stored};
use super::{Router, Session};
use crate::protocol::share::{Unpack, Unpacked};

pub(super) fn routes(router: &mut Router) {
    router.add(unpack);
}

/// The queries by which data leaves the page.
pub(super) fn sending_routes(router: &mut Router) {
    router.add(pack::pack);
    router.add(copies::list_maskable);
    router.add(copies::extract_masked);
    router.add(copies::describe_finding);
}

fn unpack(_: &mut Session, Unpack(text): Unpack) -> Result<Unpacked, String> {
    let read = if text.starts_with('{') { Document::from_json } else { Document::from_code };
    let Document { view, schemas, files } = read(&text)?;
    let open = |stored: Vec<Stored>| {
        stored.into_iter().map(Stored::open).collect::<Option<Vec<_>>>().ok_or(code::DAMAGED)
    };
    let files = open(files)?.into_iter().map(|file| (file.name, file.bytes.into())).collect();
    Ok(Unpacked { scene: view, schemas: open(schemas)?, files })
}
