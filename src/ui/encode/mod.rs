//! The Encode dialog: from text to a record's bytes as the user types, and editing a record that was read.

mod drafts;
mod part;

use yew::prelude::*;

use self::drafts::Drafts;
use self::part::Part;
use super::display::plural;
use super::query::use_query;
use super::state::{App, Modal, use_app};
use super::widgets::{Icon, button, command, message, paragraph, value_of};
use crate::protocol::Side;
use crate::protocol::encode::{Draft, Edit, Encoded, ListWritable};
use crate::protocol::inspect::RecordId;

/// The inspector's button that opens its record in the dialog.
pub fn edit_button(app: &App, record: RecordId) -> Html {
    let onclick = app.on_click_ask(&Edit(record), |state, draft| {
        state.local_mut::<Drafts>().open(draft);
        state.modal = Some(Modal::Encode);
    });
    html! {
        <button type="button" class="button quiet" aria-haspopup="dialog" title="Edit" {onclick}>
            {Icon::EDIT.view()}<span class="wide-only">{"Edit"}</span>
        </button>
    }
}

/// A callback that changes the draft.
fn on_draft<T: 'static>(app: &App, change: impl Fn(&mut Draft, T) + 'static) -> Callback<T> {
    app.on(move |state, value| change(state.local_mut::<Drafts>().shown_mut(), value))
}

/// The dialog's content.
#[component]
pub fn EncodeDialog() -> Html {
    let app = use_app();
    let draft = &app.local::<Drafts>().shown();
    let answer = use_query(Some((**draft).clone()));
    let encoded = answer.value.as_deref();
    let formats = use_query(Some(ListWritable)).value.unwrap_or_default();
    html! {
        <>
            if let Some(problem) = &answer.error { {message("error", problem)} }
            <Part side={Side::Value} formats={formats.clone()} outcome={encoded.map(|it| it.value.clone())} />
            <Part side={Side::Key} {formats} outcome={encoded.map(|it| it.key.clone())} />
            {headers(&app, draft, encoded)}
            {produce(&app, draft, encoded)}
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
    let on_partition = on_draft(app, |draft, event: InputEvent| draft.partition = Some(value_of(&event)));
    let partition = encoded.map(|encoded| &encoded.partition);
    let own_partition = || partition?.as_ref().ok()?.map(|number| number.to_string());
    let is_dropped = draft.partition.is_none() && partition == Some(&Ok(None)) && draft.key.unknown.is_none();
    let drafts = app.local::<Drafts>();
    let encoded = encoded.filter(|_| !drafts.is_blank());
    let outcome = match (partition, encoded.and_then(|it| it.command.as_ref())) {
        (Some(Err(problem)), _) => message("error", problem),
        (_, None) => paragraph("muted", "A kcat command appears here when every part encodes."),
        (_, Some(Err(why))) => {
            message("warning", &format!("{why} Send the bytes with a client library instead."))
        }
        (_, Some(Ok(text))) => command(text),
    };
    html! {
        <div class="stack draft-part" role="group" aria-label="Produce">
            <div class="row">
                <h3>{"Produce"}</h3>
                <label class="labelled"><span>{"Topic"}</span><input value={draft.topic.clone()} spellcheck="false" oninput={on_topic} /></label>
                <label class="labelled">
                    <span>{"Partition"}</span>
                    <input class="long-number" inputmode="numeric" placeholder="as Java would" oninput={on_partition}
                        value={draft.partition.clone().or_else(own_partition).unwrap_or_default()}
                        aria-invalid={matches!(partition, Some(Err(_))).then_some("true")} />
                </label>
                <span class="row push">
                    if drafts.has_earlier() {
                        {button("quiet", Some(Icon::UNDO), "Earlier draft", app.on(|state, _| state.local_mut::<Drafts>().go_back()))}
                    }
                    {button("quiet", Some(Icon::TRASH), "Start over", app.on(|state, _| state.local_mut::<Drafts>().start_over()))}
                </span>
            </div>
            if let Some(place) = draft.place.as_ref().filter(|_| is_dropped) {
                {paragraph("muted", &format!("It was in partition {}. With another key or topic, it goes where Java would send it.", place.partition))}
            }
            {for draft.caveats.iter().map(|caveat| paragraph("muted", caveat))}
            {outcome}
        </div>
    }
}
