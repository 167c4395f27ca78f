//! Named sets of schemas, kept in this browser on request.

use yew::prelude::*;

use crate::ui::state::{storage, use_app};
use crate::ui::widgets::{Icon, Menu, button, menu_choice, menu_heading, menu_item, safe_text, value_of};

#[component]
pub fn Sets() -> Html {
    let (app, name) = (use_app(), use_state_eq(String::new));
    let (names, active) = (storage::set_names(), &app.schema_set);
    let replaces =
        if active.is_none() && !app.view.schemas.is_empty() { "Replaces the schemas above" } else { "" };
    let item = |set: &String| {
        let (is_active, name) = (active.as_ref() == Some(set), set.clone());
        let onclick = app.on(move |state, _| state.use_set(Some(name.clone())));
        menu_choice(set, replaces, is_active, onclick)
    };
    let start_empty = app.on(|state, _| state.use_set(None));
    let (typed, clear) = (name.trim().to_owned(), name.setter());
    let is_taken = names.contains(&typed);
    let can_keep = !typed.is_empty() && !is_taken;
    let onsubmit =
        app.on(move |state, ()| state.keep_set(typed.clone())).reform(move |event: SubmitEvent| {
            event.prevent_default();
            clear.set(String::new());
        });
    let lifetime = match app.link_schemas_give_way() {
        true => "The link's schemas go with its input. Those that you add stay.",
        false => "These schemas last until the tab closes.",
    };
    let setter = name.setter();
    html! {
        <div class="row">
            if !names.is_empty() {
                <div class="labelled">
                    <span aria-hidden="true">{"Set"}</span>
                    <Menu name="Set" label={html! { <span class="clip">{safe_text(active.as_deref().unwrap_or("none"))}</span> }}>
                        {menu_item("Start a new set", "Begin with no schemas. Kept sets stay.", start_empty)}
                        {menu_heading("Kept in this browser")}
                        {for names.iter().map(item)}
                    </Menu>
                </div>
            }
            if active.is_some() {
                <span class="muted">{"Changes to this set are kept in this browser."}</span>
                {button("push", Some(Icon::TRASH), "Delete the set", app.on(|state, _| state.delete_set()))}
            } else if !app.view.schemas.is_empty() {
                <span class="muted">{if is_taken { "A set has that name already." } else { lifetime }}</span>
                <form class="row push" {onsubmit}>
                    <input aria-label="Name of the set" placeholder="A name, such as staging" value={(*name).clone()}
                        oninput={move |event: InputEvent| setter.set(value_of(&event))} />
                    <button class="button" disabled={!can_keep}>{"Keep in this browser"}</button>
                </form>
            }
        </div>
    }
}
