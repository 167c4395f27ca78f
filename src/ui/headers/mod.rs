//! The inspector's Headers and Size tabs, and the summary of a dead letter.

mod dead_letter;
mod detail;
mod list;
mod size;

pub use dead_letter::DeadLetterSummary;
pub use detail::HeaderPane;
pub use list::HeadersTab;
pub use size::{Cluster, SizeTab};
use yew::prelude::*;

use super::state::App;
use super::widgets::{NumberField, prose, safe_text, select};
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
    app.ask_then(query, |state, found| state.view.header = found.or(state.view.header));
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
