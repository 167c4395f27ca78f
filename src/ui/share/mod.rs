//! Share links and share files: making them of the state, and opening them into it.

mod dialog;

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub use dialog::ShareDialog;

use super::host::Attached;
use super::state::{App, State, Typed, View};
use super::sync;
use crate::protocol::share::{Scene, Unpack, Unpacked};

const FILE_EXTENSION: &str = ".magicbyte";
/// Above the engine's limit on the content, in base64.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// Stands in a scene for the groups view, in place of a tab of the inspector.
const GROUPS_TAB: &str = "groups";

/// Opens what the instance was started with, if anything.
#[hook]
pub fn use_start(app: &App) {
    let app = app.clone();
    use_effect_with((), move |()| {
        if let Some(code) = app.host.start() {
            spawn_local(open(app, code));
        }
    });
}

/// Whether a dropped file was saved by the Share dialog.
pub fn is_share_file(file: &Attached) -> bool {
    file.path().ends_with(FILE_EXTENSION)
}

/// Opens a share file.
pub async fn open_file(app: App, file: &Attached) {
    if file.size() > MAX_FILE_BYTES {
        return app.alert(format!("`{}` is larger than any share file can be.", file.path()));
    }
    match file.text().await {
        Ok(code) => open(app, code).await,
        Err(problem) => app.alert(problem),
    }
}

/// Replaces what is on screen with a link's or a file's content.
async fn open(app: App, code: String) {
    let Unpacked { scene, schemas, files } = match app.ask(&Unpack(code)).await {
        Ok(unpacked) => unpacked,
        Err(problem) => return app.alert(problem),
    };
    let files: Vec<_> = files.iter().map(|(path, bytes)| app.host.attach_bytes(path, bytes)).collect();
    let Scene { input, options, record, pane, selection, folding, header } = scene;
    let typed = Typed {
        text: input.text.into(),
        key: input.key.map(Rc::new),
        headers: input.headers.map(Rc::new),
        topic: input.topic.map(Rc::new),
        form: input.form,
        key_form: input.key_form,
    };
    app.update(move |state| {
        state.replace_input(String::new(), files);
        let (shows_groups, pane) = (pane == GROUPS_TAB, pane.parse().unwrap_or_default());
        state.view = View {
            typed,
            schemas: schemas.into(),
            options: options.into(),
            record,
            shows_groups,
            pane,
            selection,
            folding,
            header,
        };
        (state.schema_set, state.is_from_link) = (None, true);
    });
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
    }
}

/// The offer of the single file, on the site's empty page.
pub fn offline_offer(app: &App) -> Html {
    html! {
        if app.host.site().is_some() {
            <p class="offline-offer">
                {"For a machine with no network, "}
                <a href="magicbyte.html" download="magicbyte.html">{"download the whole tool as one file"}</a>
                {"."}
            </p>
        }
    }
}
