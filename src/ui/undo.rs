//! The buttons and keys that undo and redo.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::state::{App, Modal, State};
use super::widgets::{Icon, aria, safe_text};

/// Text fields undo their own typing, but for those inside `data-undo`, whose text is in the history.
const OWN_UNDO: &str =
    ":is(textarea, input:not([type=checkbox], [type=file])):not([data-undo], [data-undo] *)";

/// Draws nothing until something has been replaced or removed.
pub fn buttons(app: &App) -> Html {
    let history = &app.history;
    let button = |icon: Icon, label, title, is_on: bool, step: fn(&mut State)| {
        // A disabled button would drop the focus.
        html! {
            <button type="button" class="button quiet" aria-label={label} {title} aria-disabled={aria(!is_on)}
                onclick={app.on(move |state, _| step(state))}>
                {icon.view()}
                if label == "Undo" { <span class="wide-only">{label}</span> }
            </button>
        }
    };
    html! {
        if history.has_losses() && !app.host.read_only() {
            <div class="undo" role="group" aria-label="History">
                <span class="muted clip" aria-live="polite">{history.last_loss().map(safe_text)}</span>
                {button(Icon::UNDO, "Undo", "Undo (Ctrl+Z)", history.can_undo(), State::undo)}
                {button(Icon::REDO, "Redo", "Redo (Ctrl+Shift+Z)", history.can_redo(), State::redo)}
            </div>
        }
    }
}

/// Listens for Ctrl+Z, and for Ctrl+Shift+Z and Ctrl+Y.
#[hook]
pub fn use_keys(app: &App) {
    let is_on = !app.host.read_only() && app.modal.is_none_or(|modal| modal == Modal::Schemas);
    let app = app.clone();
    use_effect_with(is_on, move |&is_on| {
        let (target, options) = (app.event_target(), EventListenerOptions::enable_prevent_default());
        let on_key = move |event: &Event| {
            if let Some(step) = event.dyn_ref().and_then(step_for) {
                event.prevent_default();
                app.update(step);
            }
        };
        let listener = is_on.then(|| EventListener::new_with_options(&target, "keydown", options, on_key));
        move || drop(listener)
    });
}

fn step_for(event: &KeyboardEvent) -> Option<fn(&mut State)> {
    let has_own_undo =
        || event.target_dyn_into::<Element>().is_some_and(|it| it.matches(OWN_UNDO) == Ok(true));
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || has_own_undo() {
        return None;
    }
    match event.key().to_lowercase().as_str() {
        "z" if !event.shift_key() => Some(State::undo),
        "z" => Some(State::redo),
        "y" if event.ctrl_key() => Some(State::redo),
        _ => None,
    }
}
