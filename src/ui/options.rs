//! The Options dialog.

use serde_json::Value;
use yew::prelude::*;

use super::display::{count, plural};
use super::state::{App, Theme, storage, use_app};
use super::widgets::{Icon, NumberField, button, checkbox, once, select};
use crate::protocol::{Declaration, DialogControl, Options};

/// WHATWG labels. The first is the default.
const CHARSETS: &[&str] = &[
    "UTF-8",
    "UTF-16LE",
    "UTF-16BE",
    "windows-1252",
    "ISO-8859-2",
    "ISO-8859-5",
    "ISO-8859-7",
    "ISO-8859-15",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1256",
    "windows-1257",
    "windows-874",
    "KOI8-R",
    "Shift_JIS",
    "EUC-JP",
    "ISO-2022-JP",
    "EUC-KR",
    "GB18030",
    "Big5",
];

/// The dialog's content.
pub fn dialog(app: &App) -> Html {
    let controls: Vec<_> =
        Options::DECLARED.iter().filter_map(|option| Some((option, option.control?))).collect();
    let groups = controls.chunk_by(|(_, (one, _)), (_, (next, _))| one == next).map(|members| {
        let (_, (title, _)) = members[0];
        group(title, members.iter().map(|&(option, (_, kind))| control(app, option, kind)).collect())
    });
    html! {
        <>
            {groups.collect::<Html>()}
            if app.host.may_store() {
                {group("Appearance", theme(app))}
                <div class="divided">{group("Remembered in this browser", html! { <Remembered /> })}</div>
            }
        </>
    }
}

fn group(title: &'static str, content: Html) -> Html {
    html! { <fieldset class="stack option-group"><legend>{title}</legend>{content}</fieldset> }
}

fn control(app: &App, option: &'static Declaration, kind: DialogControl) -> Html {
    let value = (option.get)(&app.view.options);
    let set = app
        .on(|state, value| (option.set)(state.options_mut(), value).expect("the control suits the option"));
    match kind {
        DialogControl::Checkbox(label) => checkbox(label, value == true, set.reform(Value::from)),
        DialogControl::InverseCheckbox(label) => {
            checkbox(label, value == false, set.reform(|is_ticked: bool| (!is_ticked).into()))
        }
        DialogControl::Charset => charset_menu(value.as_str(), set.reform(Value::from)),
        DialogControl::Number(label) => html! {
            <div class="row">
                <label class="labelled">
                    <span>{label}</span>
                    <NumberField {label} value={value.as_u64().unwrap_or_default()} on_change={set.reform(Value::from)} />
                </label>
                <span class="muted small">{format!("The default is {}.", count(option.default().as_u64().unwrap_or_default()))}</span>
            </div>
        },
    }
}

/// The menu of character sets.
pub fn charset(app: &App) -> Html {
    charset_menu(
        app.view.options.charset.as_deref(),
        app.on(|state, label| state.options_mut().charset = label),
    )
}

/// A menu of character sets, in which `None` is UTF-8.
pub fn charset_menu(label: Option<&str>, on_change: Callback<Option<String>>) -> Html {
    let label = label.unwrap_or(CHARSETS[0]);
    let known = CHARSETS.iter().position(|known| known.eq_ignore_ascii_case(label));
    // A share link or an embed may name one that is not in the list.
    let choices: Vec<_> = CHARSETS.iter().copied().chain(known.is_none().then_some(label)).collect();
    let on_change = on_change
        .reform(|index: usize| CHARSETS.get(index).filter(|_| index > 0).map(|&label| label.to_owned()));
    select("Character set", &choices, known.unwrap_or(CHARSETS.len()), on_change)
}

fn theme(app: &App) -> Html {
    let on_change =
        app.on(|state, index: usize| state.theme = [Theme::System, Theme::Light, Theme::Dark][index]);
    select("Theme", &["As the system", "Light", "Dark"], app.theme as usize, on_change)
}

/// What is stored. Forgetting it cannot be undone, so that asks first.
#[component]
fn Remembered() -> Html {
    let (app, is_asking) = (use_app(), use_state_eq(|| false));
    let topics = plural(app.own_options().lasting().topics.len() as u64, "topic");
    let sets = plural(storage::set_names().len() as u64, "schema set");
    let (toggle, done) = (is_asking.clone(), is_asking.setter());
    let forget = app.on(|state, ()| storage::forget_everything(state)).reform(move |()| done.set(false));
    let toggle = Callback::from(move |()| toggle.set(!*toggle));
    let (icon, label) =
        if *is_asking { (None, "Keep everything") } else { (Some(Icon::TRASH), "Forget everything") };
    html! {
        <div class="row">
            <p class={classes!("grow", (!*is_asking).then_some("muted"))} role="status">
                if *is_asking {
                    <strong>{format!("Forget the options, {topics} and {sets}? This cannot be undone.")}</strong>
                } else {
                    {format!("These options, the formats of {topics}, and {sets}. Never your messages.")}
                }
            </p>
            if *is_asking { {button("tone-error", Some(Icon::TRASH), "Forget", once(forget))} }
            {button("", icon, label, once(toggle))}
        </div>
    }
}
