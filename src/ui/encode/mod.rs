//! The Encode dialog: from text to a record's bytes as the user types, and editing a record that was read.

mod part;

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::display::plural;
use super::query::use_query;
use super::state::{App, Modal, use_app};
use super::widgets::{Command, CopyButton, Dialog, Icon, button, notice, prose, safe_lines, value_of};
use crate::protocol::Side;
use crate::protocol::encode::{Draft, Edit, Encoded, PartDraft, Source, Writable};
use crate::protocol::inspect::RecordId;

/// A command longer than this is cut on screen, and copied whole.
const MAX_SHOWN_COMMAND: usize = 2000;

/// What the dialog starts with.
pub fn blank() -> Draft {
    let source = Source { format: Writable::String, ..Source::default() };
    Draft { value: PartDraft { source, original: None }, ..Draft::default() }
}

/// The inspector's button that opens its record in the dialog.
pub fn edit_button(app: &App, record: RecordId) -> Html {
    let app = app.clone();
    let onclick = Callback::from(move |_| {
        let (app, draft) = (app.clone(), app.ask(&Edit(record)));
        spawn_local(async move {
            match draft.await {
                Ok(draft) => {
                    app.update(|state| (state.draft, state.modal) = (Some(draft.into()), Some(Modal::Encode)))
                }
                Err(problem) => app.alert(problem),
            }
        });
    });
    html! {
        <button type="button" class="button quiet" aria-haspopup="dialog" title="Edit" {onclick}>
            {Icon::EDIT.view()}<span class="wide-only">{"Edit"}</span>
        </button>
    }
}

/// A callback that changes the draft. The draft outlives the dialog, so Escape loses nothing.
fn on_draft<T: 'static>(app: &App, change: impl Fn(&mut Draft, T) + 'static) -> Callback<T> {
    app.on(move |state, value| change(Rc::make_mut(state.draft.get_or_insert_with(|| blank().into())), value))
}

#[derive(Properties, PartialEq)]
pub struct EncodeProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn EncodeDialog(props: &EncodeProps) -> Html {
    let app = use_app();
    let draft = app.draft.clone().unwrap_or_else(|| blank().into());
    let answer = use_query(Some((*draft).clone()));
    let encoded = answer.value.as_deref();
    html! {
        <Dialog title="Encode a record" wide=true on_close={&props.on_close}>
            if let Some(problem) = &answer.error { {notice("error", prose(problem))} }
            {part::view(&app, &draft, Side::Value, encoded.map(|it| &it.value))}
            {part::view(&app, &draft, Side::Key, encoded.map(|it| &it.key))}
            {headers(&app, &draft, encoded)}
            {produce(&app, &draft, encoded)}
        </Dialog>
    }
}

fn headers(app: &App, draft: &Draft, encoded: Option<&Encoded>) -> Html {
    let oninput = on_draft(app, |draft, event: InputEvent| draft.headers = value_of(&event));
    let outcome = encoded.map(|encoded| &encoded.headers);
    html! {
        <div class="stack draft-part" role="group" aria-label="Headers">
            <div class="row">
                <h3>{"Headers"}</h3>
                if let Some(&Ok(count @ 1..)) = outcome { <span class="muted">{plural(count.into(), "header")}</span> }
            </div>
            <textarea aria-label="Headers to encode" rows={rows(&draft.headers, 1, 6)} spellcheck="false" value={draft.headers.clone()}
                placeholder="key=value on each line. 0x… is bytes." {oninput} />
            if let Some(Err(problem)) = outcome { {notice("error", html! { <p>{prose(problem)}</p> })} }
        </div>
    }
}

/// As many rows as the text has lines, within bounds.
fn rows(text: &str, least: usize, most: usize) -> String {
    text.split('\n').take(most).count().max(least).to_string()
}

fn produce(app: &App, draft: &Draft, encoded: Option<&Encoded>) -> Html {
    let on_topic = on_draft(app, |draft, event: InputEvent| draft.topic = value_of(&event));
    let on_partition = on_draft(app, |draft, event: InputEvent| {
        draft.partition = value_of(&event).parse().ok().filter(|&it| it >= 0)
    });
    let outcome = match encoded.filter(|_| app.draft.is_some()).and_then(|encoded| encoded.command.as_ref()) {
        None => html! { <p class="muted">{"A kcat command appears here when every part encodes."}</p> },
        Some(Err(why)) => {
            notice("warning", html! { <p>{prose(why)}{" Send the bytes with a client library instead."}</p> })
        }
        Some(Ok(command)) if command.len() <= MAX_SHOWN_COMMAND => {
            html! { <Command text={command.clone()} /> }
        }
        Some(Ok(command)) => html! {
            <div class="command">
                <pre>{safe_lines(command.get(..MAX_SHOWN_COMMAND / 4).unwrap_or_default())}{"…"}</pre>
                <CopyButton text={command.clone()} label="Copy all" />
            </div>
        },
    };
    html! {
        <div class="stack draft-part" role="group" aria-label="Produce">
            <div class="row">
                <h3>{"Produce"}</h3>
                <label class="labelled"><span>{"Topic"}</span><input value={draft.topic.clone()} spellcheck="false" oninput={on_topic} /></label>
                <label class="labelled">
                    <span>{"Partition"}</span>
                    <input class="long-number" inputmode="numeric" placeholder="as Java would" oninput={on_partition}
                        value={draft.partition.map(|it| it.to_string()).unwrap_or_default()} />
                </label>
                {button("quiet push", Some(Icon::TRASH), "Start over", app.on(|state, _| state.draft = None))}
            </div>
            {outcome}
        </div>
    }
}
