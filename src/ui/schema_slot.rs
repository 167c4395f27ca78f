//! A place to paste or pick a schema.

use yew::prelude::*;

use crate::ui::files::{Purpose, add_pasted_schema, on_pick};
use crate::ui::paste;
use crate::ui::state::use_app;
use crate::ui::widgets::{button, file_button, value_of, visible};

#[derive(Properties, PartialEq)]
pub struct SlotProps {
    /// The id that the schema gets.
    pub id: Option<String>,
    /// In the dialog the id can be typed, and a folder picked.
    #[prop_or_default]
    pub in_dialog: bool,
}

/// A pasted schema is added at once. A typed one waits for its button.
#[component]
pub fn SchemaSlot(props: &SlotProps) -> Html {
    let app = use_app();
    let (text, typed_id) = (use_state_eq(String::new), use_state_eq(String::new));
    let id = props.id.clone().or_else(|| Some(typed_id.trim().to_owned()).filter(|id| !id.is_empty()));
    let label =
        props.id.as_ref().map_or("Paste a schema".into(), |id| format!("Paste schema {}", visible(id)));

    let (given, fields) = (id.clone(), [text.setter(), typed_id.setter()]);
    let clear = Callback::from(move |()| fields.iter().for_each(|field| field.set(String::new())));
    let (adder, cleared) = (app.clone(), clear.clone());
    let add = Callback::from(move |text: String| {
        cleared.emit(());
        add_pasted_schema(&adder, given.clone(), &text);
    });
    let (add_at_once, is_blank) = (add.clone(), text.trim().is_empty());
    let onpaste = Callback::from(move |event: Event| {
        if let Some(text) = paste::text(&event).filter(|_| is_blank) {
            event.prevent_default();
            add_at_once.emit(text.into());
        }
    });
    let picked = on_pick(&app, Purpose::Schemas { id }).reform(move |files| {
        clear.emit(());
        files
    });
    let (typed, set_text, set_id) = ((*text).clone(), text.setter(), typed_id.setter());
    html! {
        <div class="schema-slot" data-id={props.id.clone()}>
            if props.in_dialog {
                <input class="schema-id" aria-label="Id of the new schema" placeholder="Id, if you know it"
                    value={(*typed_id).clone()} oninput={move |event: InputEvent| set_id.set(value_of(&event))} />
            }
            <textarea aria-label={label.clone()} placeholder={label + ", or the registry's reply"} spellcheck="false"
                rows={if is_blank { "1" } else { "5" }} value={typed.clone()} data-autofocus={props.in_dialog.then_some("")}
                {onpaste} oninput={move |event: InputEvent| set_text.set(value_of(&event))} />
            if !is_blank { {button("primary", None, "Add", add.reform(move |_| typed.clone()))} }
            {file_button("", "Choose files", false, picked.clone())}
            if props.in_dialog { {file_button("", "Choose a folder", true, picked)} }
        </div>
    }
}
