//! Share links and share files: making them of the state, and opening them into it.

mod dialog;
mod mask;

use std::rc::Rc;

use yew::prelude::*;

pub use dialog::ShareDialog;
pub use mask::{MaskDialog, MaskItem, Masking, masking_badge};

use super::host::Attached;
use super::state::{App, State, Typed};
use super::sync;
use crate::protocol::share::{Scene, Unpack, Unpacked};

const FILE_EXTENSION: &str = ".magicbyte";
/// Above the engine's limit on the content, in base64.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// Stands in a scene for the groups view, in place of a tab of the inspector.
const GROUPS_TAB: &str = "groups";

/// Opens what the instance was started with, if anything, and each link that is followed from the open tab.
/// A link leaves the address bar together with its input.
#[hook]
pub fn use_start(app: &App) {
    let host = app.host.clone();
    use_effect_with(app.is_from_link(), move |&was_from_link| {
        move || {
            if was_from_link {
                host.forget_link();
            }
        }
    });
    let app = app.clone();
    use_effect_with((), move |()| {
        let (host, open_link) = (app.host.clone(), move |code| open(&app, code));
        host.start().into_iter().for_each(&open_link);
        host.on_link(open_link);
    });
}

/// Whether a dropped file was saved by the Share dialog.
pub fn is_share_file(file: &Attached) -> bool {
    file.path().ends_with(FILE_EXTENSION)
}

/// Opens a share file.
pub async fn open_file(app: App, file: Attached) {
    if file.size() > MAX_FILE_BYTES {
        return app.alert(format!("`{}` is larger than any share file can be.", file.path()));
    }
    match file.text().await {
        Ok(code) => open(&app, code),
        Err(problem) => app.alert(problem),
    }
}

/// Replaces what is on screen with a link's or a file's content.
fn open(app: &App, code: String) {
    let host = app.host.clone();
    app.ask_then(&Unpack(code), move |state, Unpacked { scene, schemas, files }| {
        let files = files.iter().map(|(path, bytes)| host.attach_bytes(path, bytes));
        state.open_shared(files.collect(), schemas, scene.options.clone());
        if host.embedded() && state.preset.is_none() {
            (state.preset, state.history) = (Some(state.view.options.clone()), Default::default());
            state.history.skip();
        }
        show(state, scene);
    });
}

fn show(state: &mut State, scene: Scene) {
    let (view, input) = (&mut state.view, scene.input);
    view.typed = Typed {
        text: input.text.into(),
        key: input.key.map(Rc::new),
        headers: input.headers.map(Rc::new),
        topic: input.topic.map(Rc::new),
        form: input.form,
        key_form: input.key_form,
    };
    view.record = scene.record;
    (view.shows_groups, view.group, view.plotted) = (scene.pane == GROUPS_TAB, scene.group, scene.plotted);
    view.pane = scene.pane.parse().unwrap_or_default();
    (view.selection, view.folding, view.header) = (scene.selection, scene.folding, scene.header);
    let browsing = Rc::make_mut(&mut state.browsing);
    (browsing.find, browsing.as_table) = (scene.find, scene.as_table);
}

fn scene(state: &State) -> Scene {
    let view = &state.view;
    Scene {
        input: sync::input(&state.setup()),
        options: (*view.options).clone(),
        record: state.record(),
        pane: if view.shows_groups { GROUPS_TAB } else { view.pane.into() }.into(),
        selection: view.selection,
        folding: view.folding.clone(),
        header: view.header,
        find: state.browsing.find.clone(),
        as_table: state.browsing.as_table,
        group: view.group.clone(),
        plotted: view.plotted.clone(),
    }
}
