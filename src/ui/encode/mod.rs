//! The Encode dialog: from text to a record's bytes as the user types, and editing a record that was read.

mod part;

use std::rc::Rc;

use yew::prelude::*;

use super::display::plural;
use super::query::use_query;
use super::state::{App, Modal, State, use_app};
use super::widgets::{Icon, button, command, message, paragraph, value_of};
use crate::protocol::Side;
use crate::protocol::encode::{Draft, Edit, Encoded, ListWritable, PartDraft, Source, Writable};
use crate::protocol::inspect::RecordId;

/// What the dialog starts with.
fn blank() -> Draft {
    let source = Source { format: Writable::String, ..Source::default() };
    Draft { value: PartDraft { source, original: None }, ..Draft::default() }
}

/// The inspector's button that opens its record in the dialog.
pub fn edit_button(app: &App, record: RecordId) -> Html {
    let onclick = app.on_click_ask(&Edit(record), |state, draft| {
        (state.draft, state.modal) = (Some(draft.into()), Some(Modal::Encode));
    });
    html! {
        <button type="button" class="button quiet" aria-haspopup="dialog" title="Edit" {onclick}>
            {Icon::EDIT.view()}<span class="wide-only">{"Edit"}</span>
        </button>
    }
}

/// A callback that changes the draft. The draft outlives the dialog, so Escape loses nothing.
fn on_draft<T: 'static>(app: &App, change: impl Fn(&mut Draft, T) + 'static) -> Callback<T> {
    app.on(move |state, value| change(draft_mut(state), value))
}

fn draft_mut(state: &mut State) -> &mut Draft {
    Rc::make_mut(state.draft.get_or_insert_with(|| blank().into()))
}

/// The dialog's content.
#[component]
pub fn EncodeDialog() -> Html {
    let app = use_app();
    let draft = app.draft.clone().unwrap_or_else(|| blank().into());
    let answer = use_query(Some((*draft).clone()));
    let encoded = answer.value.as_deref();
    let formats = use_query(Some(ListWritable)).value.unwrap_or_default();
    html! {
        <>
            if let Some(problem) = &answer.error { {message("error", problem)} }
            {part::view(&app, &draft, &formats, Side::Value, encoded.map(|it| &it.value))}
            {part::view(&app, &draft, &formats, Side::Key, encoded.map(|it| &it.key))}
            {headers(&app, &draft, encoded)}
            {produce(&app, &draft, encoded)}
        </>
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
            if let Some(Err(problem)) = outcome { {message("error", problem)} }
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
        None => paragraph("muted", "A kcat command appears here when every part encodes."),
        Some(Err(why)) => message("warning", &format!("{why} Send the bytes with a client library instead.")),
        Some(Ok(text)) => command(text),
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
