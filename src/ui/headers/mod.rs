//! The inspector's Headers and Size tabs, and the summary of a dead letter.

mod dead_letter;
mod detail;
mod list;
mod size;

pub use dead_letter::DeadLetterSummary;
pub use detail::HeaderPane;
pub use list::HeadersTab;
pub use size::{Cluster, SizeTab};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::state::App;
use super::widgets::{prose, safe_text, select, value_of};
use crate::protocol::headers::{Detail, FindHeader, JAVA_MAX_REQUEST_SIZE, LIBRDKAFKA_MAX_MESSAGE_BYTES};
use crate::protocol::inspect::Overview;
use crate::protocol::{BROKER_MAX_MESSAGE_BYTES, Place};

const PRESETS: [(&str, u64); 3] = [
    ("Broker's default", BROKER_MAX_MESSAGE_BYTES),
    ("Java producer's default", JAVA_MAX_REQUEST_SIZE),
    ("librdkafka's default", LIBRDKAFKA_MAX_MESSAGE_BYTES),
];

/// The header that the user picked, or else the one that the worst finding is about.
fn selected(app: &App, overview: &Overview) -> u32 {
    let of_findings = overview.findings.iter().find_map(|finding| match finding.place {
        Some(Place::Header(position)) => Some(position),
        _ => None,
    });
    app.view.header.or(of_findings).unwrap_or(0)
}

/// Selects the header that the engine finds.
fn select_found(app: &App, query: &FindHeader) {
    let (app, found) = (app.clone(), app.ask(query));
    spawn_local(async move {
        if let Ok(Some(position)) = found.await {
            app.update(move |state| state.view.header = Some(position));
        }
    });
}

/// A field for a positive number, which reports each valid one as it is typed.
#[component]
fn NumberField(props: &NumberProps) -> Html {
    // What is typed stays while it is no number, as when the field is emptied to type another.
    let typed = use_state_eq(|| None::<(u64, String)>);
    let shown = typed.as_ref().filter(|(about, _)| *about == props.value).map(|(_, text)| text.clone());
    let (value, on_change, setter) = (props.value, props.on_change.clone(), typed.setter());
    let oninput = Callback::from(move |event: InputEvent| {
        let text = value_of(&event);
        let number = number_in(&text);
        setter.set(Some((number.unwrap_or(value), text)));
        number.into_iter().for_each(|number| on_change.emit(number));
    });
    let is_invalid = shown.as_ref().is_some_and(|text| number_in(text).is_none());
    html! {
        <input class={classes!("number", props.class)} inputmode="numeric" aria-label={props.label} {oninput}
            aria-invalid={is_invalid.then_some("true")} onblur={move |_| typed.set(None)}
            value={shown.unwrap_or_else(|| super::display::count(value))} />
    }
}

#[derive(Properties, PartialEq)]
struct NumberProps {
    label: &'static str,
    value: u64,
    on_change: Callback<u64>,
    #[prop_or("long-number")]
    class: &'static str,
}

fn number_in(text: &str) -> Option<u64> {
    text.replace([',', '_', ' '], "").parse().ok().filter(|&number| number > 0)
}

fn limit_field(app: &App) -> Html {
    let on_change = app.on(|state, limit| state.options_mut().max_message_bytes = limit);
    html! { <NumberField label="Size limit in bytes" value={app.view.options.max_message_bytes} {on_change} /> }
}

fn limit_presets(app: &App) -> Html {
    let chosen = PRESETS.iter().position(|&(_, limit)| limit == app.view.options.max_message_bytes);
    let names: Vec<_> =
        PRESETS.iter().map(|&(name, _)| name).chain(chosen.is_none().then_some("Custom")).collect();
    let on_change = app.on(|state, index: usize| {
        if let Some(&(_, limit)) = PRESETS.get(index) {
            state.options_mut().max_message_bytes = limit;
        }
    });
    select("Preset", &names, chosen.unwrap_or(PRESETS.len()), on_change)
}

/// One name and value of a `<dl class="facts">`.
fn fact(detail: &Detail) -> Html {
    html! {
        <>
            <dt>{safe_text(&detail.name)}</dt>
            <dd>
                <span class="mono">{safe_text(&detail.value)}</span>
                if !detail.note.is_empty() { {" "}<span class="muted small remark">{prose(&detail.note)}</span> }
            </dd>
        </>
    }
}
