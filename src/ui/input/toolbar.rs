//! The row below the paste box: every guess, and the way to override it.

use std::rc::Rc;

use yew::prelude::*;

use super::Extra;
use super::formats::{choice_label, side_menus};
use crate::protocol::Side;
use crate::protocol::inspect::Overview;
use crate::protocol::session::ReadAs;
use crate::ui::display::plural;
use crate::ui::files::{Purpose, on_pick};
use crate::ui::options;
use crate::ui::state::{App, Typed, use_app};
use crate::ui::widgets::{Icon, Menu, file_button, menu_choice, menu_heading};

#[derive(Properties, PartialEq)]
pub struct ToolbarProps {
    pub overview: Option<Rc<Overview>>,
}

#[component]
pub fn Toolbar(ToolbarProps { overview }: &ToolbarProps) -> Html {
    let app = use_app();
    if app.host.compact() && app.host.read_only() {
        return Html::default();
    }
    let sides =
        overview.iter().flat_map(|it| [Side::Key, Side::Value].map(|side| side_menus(&app, it, side)));
    let value = overview.as_ref().and_then(|overview| overview.value.summary());
    // Plain text needs no menu, unless it is being read in another character set or is not UTF-8.
    let is_unread_text = value.is_some_and(|value| match value.format.as_str() {
        "string" | "csv" | "csv-with-headers" => value.failure.is_some(),
        format => format == "bytes",
    });
    html! {
        <div class="row toolbar">
            {readings(&app)}
            {for sides}
            if is_unread_text || (overview.is_some() && app.view.options.charset.is_some()) { {options::charset(&app)} }
            if !app.host.read_only() && !app.host.compact() { {additions(&app)} }
        </div>
    }
}

fn readings(app: &App) -> Html {
    let Some(opened) = &app.opened else { return Html::default() };
    let typed = &app.view.typed;
    let text =
        opened.read_as.iter().map(|it| reading(app, "Read as", it, &typed.form, |typed| &mut typed.form));
    let key = opened
        .key_read_as
        .iter()
        .map(|it| reading(app, "Key read as", it, &typed.key_form, |typed| &mut typed.key_form));
    text.chain(key).collect()
}

fn reading(
    app: &App,
    name: &'static str,
    read_as: &ReadAs,
    chosen: &Option<String>,
    field: fn(&mut Typed) -> &mut Option<String>,
) -> Html {
    let item = |label: &str, detail, form: Option<&str>| {
        let (is_chosen, form) = (chosen.as_deref() == form, form.map(str::to_owned));
        let onclick = app.on(move |state, _| state.edit(|typed| field(typed).clone_from(&form)));
        menu_choice(label, detail, "", is_chosen, onclick)
    };
    let ReadAs { form, alternatives, size } = read_as;
    html! {
        <div class="labelled">
            <span aria-hidden="true">{name}</span>
            <Menu {name} label={choice_label(chosen.is_none(), form)}>
                {item("Automatic", "Whichever reading fits best", None)}
                {menu_heading("Readings of this input")}
                {for [form].into_iter().chain(alternatives).map(|form| item(form, "", Some(form)))}
            </Menu>
            if app.files.is_empty() { <span class="muted">{plural(*size, "byte")}</span> }
        </div>
    }
}

fn additions(app: &App) -> Html {
    let is_many = app.opened.as_ref().is_some_and(|opened| opened.status.is_many());
    let is_offered = |extra: &Extra| {
        extra.of(&app.view.typed).is_none() && (*extra == Extra::Topic || (app.files.is_empty() && !is_many))
    };
    let add = |extra: Extra| {
        html! {
            <button type="button" class="button quiet" onclick={app.on(move |state, _| extra.set(state, Some(String::new())))}>
                {Icon::PLUS.view()}<span class="unseen">{"Add "}</span>{extra.name()}
            </button>
        }
    };
    html! {
        <div class="row push">
            {for Extra::ALL.into_iter().filter(is_offered).map(add)}
            {file_button("quiet", "Open files", false, on_pick(app, Purpose::Any))}
            {file_button("quiet", "Folder", true, on_pick(app, Purpose::Any))}
        </div>
    }
}
