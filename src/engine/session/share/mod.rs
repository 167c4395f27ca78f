//! Share links: packs what is on screen, and opens it again.

mod document;
mod lone_record;
mod needs;

use self::document::{Document, Stored, too_large};
use super::{Router, Session};
use crate::decode::limits::MAX_SHARED_BYTES;
use crate::protocol::SchemaSource;
use crate::protocol::records::RecordId;
use crate::protocol::session::InputFile;
use crate::protocol::share::{Pack, Packed, Scene, Unpack, Unpacked};

pub(super) fn routes(router: &mut Router) {
    router.add(pack);
    router.add(unpack);
}

fn pack(session: &mut Session, Pack { scene, only_record }: Pack) -> Result<Packed, String> {
    let shown = scene.record.unwrap_or_default();
    let (document, schemas) =
        if only_record { of_record(session, scene, shown) } else { of_input(session, scene, shown) }?;
    Ok(Packed { code: document.to_code()?, schemas })
}

/// A document, and the labels of the schemas in it.
type Contents = (Document, Vec<String>);

fn of_input(session: &mut Session, mut view: Scene, shown: RecordId) -> Result<Contents, String> {
    let files = std::mem::take(&mut view.input.files);
    let size = files.iter().map(|file| file.size).sum::<u64>() + view.input.text.len() as u64;
    if size > MAX_SHARED_BYTES as u64 {
        return Err(too_large());
    }
    if !session.is_indexed() {
        return Err("The input is still being read. It can be shared in a moment.".into());
    }
    let read = |InputFile { id, path, size }| {
        let mut bytes = vec![0; size as usize];
        session.files().read(id, 0, &mut bytes)?;
        Ok(Stored::new(SchemaSource { id: None, name: path, bytes }))
    };
    let files = files.into_iter().map(read).collect::<Result<_, String>>()?;
    let partitions = session.status().partitions;
    keep_topics(&mut view, &|topic| partitions.iter().any(|it| it.topic.as_deref() == Some(topic)));
    let (sources, labels) = needs::schemas(session, shown, 0..session.input.index.count())?;
    Ok((Document { view, schemas: stored(sources), files }, labels))
}

fn of_record(session: &mut Session, scene: Scene, id: RecordId) -> Result<Contents, String> {
    let record = session.record(id)?;
    let Scene { options, pane, selection, folding, header, .. } = scene;
    let input = lone_record::input(&record)?;
    let mut view = Scene { input, options, pane, selection, folding, header, ..Scene::default() };
    keep_topics(&mut view, &|topic| record.topic.as_deref() == Some(topic));
    let (sources, labels) = match crate::schema::Schema::carried_by(&record) {
        Some(carried) => {
            let (name, bytes) = (carried.summary.label.clone(), carried.text.as_bytes().to_vec());
            view.options.choices_mut(record.topic.as_deref()).value.schema = Some(name.clone());
            (vec![SchemaSource { id: None, name: name.clone(), bytes }], vec![name])
        }
        None => needs::schemas(session, id, id..id + 1)?,
    };
    Ok((Document { view, schemas: stored(sources), files: Vec::new() }, labels))
}

/// The browser remembers formats for other topics too, and their names are nobody else's business.
fn keep_topics(view: &mut Scene, is_shared: &dyn Fn(&str) -> bool) {
    view.options.topics.retain(|(topic, _)| is_shared(topic));
}

fn stored(sources: Vec<SchemaSource>) -> Vec<Stored> {
    sources.into_iter().map(Stored::new).collect()
}

fn unpack(_: &mut Session, Unpack(text): Unpack) -> Result<Unpacked, String> {
    let read = if text.starts_with('{') { Document::from_json } else { Document::from_code };
    let Document { view, schemas, files } = read(&text)?;
    let open = |stored: Vec<Stored>| stored.into_iter().map(Stored::open).collect::<Result<Vec<_>, _>>();
    let files = open(files)?.into_iter().map(|file| (file.name, file.bytes.into())).collect();
    Ok(Unpacked { scene: view, schemas: open(schemas)?, files })
}
