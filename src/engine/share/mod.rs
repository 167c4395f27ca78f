//! Share links: packs what is on screen, and opens it again.

mod document;
mod needs;

use self::document::{Document, Stored, too_large};
use super::{Router, Session};
use crate::decode::limits::MAX_SHARED_BYTES;
use crate::protocol::SchemaSource;
use crate::protocol::session::InputFile;
use crate::protocol::share::{Pack, Packed, Unpack, Unpacked};

pub(super) fn routes(router: &mut Router) {
    router.add(pack);
    router.add(unpack);
}

fn pack(session: &mut Session, Pack(mut view): Pack) -> Result<Packed, String> {
    let files = std::mem::take(&mut view.input.files);
    if files.iter().map(|file| file.size).sum::<u64>() + view.input.text.len() as u64
        > MAX_SHARED_BYTES as u64
    {
        return Err(too_large());
    }
    let read = |InputFile { id, path, size }| {
        let mut bytes = vec![0; size as usize];
        session.files().read(id, 0, &mut bytes)?;
        Ok(Stored::new(SchemaSource { id: None, name: path, bytes }))
    };
    let files = files.into_iter().map(read).collect::<Result<_, String>>()?;

    if !session.is_indexed() {
        return Err("The input is still being read. It can be shared in a moment.".into());
    }
    let (sources, labels) = needs::schemas(session, view.record.unwrap_or_default())?;
    let partitions = session.status().partitions;
    // The browser remembers formats for other topics too, and their names are nobody else's business.
    view.options
        .topics
        .retain(|(topic, _)| partitions.iter().any(|partition| partition.topic.as_ref() == Some(topic)));
    let document = Document { view, schemas: sources.into_iter().map(Stored::new).collect(), files };
    Ok(Packed { code: document.to_code()?, schemas: labels })
}

fn unpack(_: &mut Session, Unpack(text): Unpack) -> Result<Unpacked, String> {
    let read = if text.starts_with('{') { Document::from_json } else { Document::from_code };
    let Document { view, schemas, files } = read(&text)?;
    let open = |stored: Vec<Stored>| stored.into_iter().map(Stored::open).collect::<Result<Vec<_>, _>>();
    let files = open(files)?.into_iter().map(|file| (file.name, file.bytes.into())).collect();
    Ok(Unpacked { scene: view, schemas: open(schemas)?, files })
}
