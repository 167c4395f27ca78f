//! The inspector's Headers and Size tabs, and the summary of a dead letter.

mod dead_letter;
mod detail;
mod list;
mod size;

pub use dead_letter::DeadLetterSummary;
pub use detail::HeaderPane;
pub use list::HeadersTab;
pub use size::SizeTab;
use yew::prelude::*;

use super::state::App;
use super::widgets::{NumberField, prose, safe_text};
use crate::protocol::headers::{Detail, FindHeader};
use crate::protocol::inspect::Overview;
use crate::protocol::{BROKER_MAX_MESSAGE_BYTES, Place};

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

/// The way back to the broker's default. The clients' limits have rows of their own.
fn limit_reset(app: &App) -> Html {
    let reset = app.on(|state, _| state.options_mut().max_message_bytes = BROKER_MAX_MESSAGE_BYTES);
    html! {
        if app.view.options.max_message_bytes != BROKER_MAX_MESSAGE_BYTES {
            <button type="button" class="link" onclick={reset}>{"Use Kafka's default"}</button>
        }
    }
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
