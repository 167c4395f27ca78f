//! The paste box and its extra fields.

mod formats;
mod toolbar;

use std::rc::Rc;

use yew::prelude::*;

pub use self::toolbar::Toolbar;
use super::display::{plural, size};
use super::files::pasted_text;
use super::state::{App, State, Typed, use_app};
use super::widgets::{Icon, focus, icon_button, safe_text, value_of};

/// A longer text is held outside its field: laying it out there would take longer than decoding it.
const MAX_SHOWN_BYTES: usize = 200 << 10;
/// Files named in the paste box.
const MAX_CHIPS: usize = 6;

/// A field that appears on request.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Key,
    Headers,
    Topic,
}

impl Extra {
    const ALL: [Self; 3] = [Self::Key, Self::Headers, Self::Topic];

    fn name(self) -> &'static str {
        ["Key", "Headers", "Topic"][self as usize]
    }

    fn of(self, typed: &Typed) -> Option<&Rc<String>> {
        [&typed.key, &typed.headers, &typed.topic][self as usize].as_ref()
    }

    fn set(self, state: &mut State, text: Option<String>) {
        state.edit(|typed| {
            *[&mut typed.key, &mut typed.headers, &mut typed.topic][self as usize] = text.map(Rc::new)
        });
    }
}

#[component]
pub fn InputFields() -> Html {
    let (app, node) = (use_app(), use_node_ref());
    let (is_site, field) = (!app.host.embedded(), node.clone());
    use_effect_with((), move |()| focus(field.cast().filter(|_| is_site)));
    let extras = Extra::ALL.into_iter().filter_map(|extra| {
        let text = extra.of(&app.view.typed)?.clone();
        Some(html! { <ExtraField key={extra.name()} {extra} {text} /> })
    });
    let extras: Vec<_> = extras.collect();
    html! {
        <>
            {paste_box(&app, node)}
            if !extras.is_empty() { <div class="extra-fields">{for extras}</div> }
        </>
    }
}

fn paste_box(app: &App, node: NodeRef) -> Html {
    let Typed { text, key, headers, .. } = &app.view.typed;
    let is_holding = text.len() > MAX_SHOWN_BYTES || !app.files.is_empty();
    let (label, placeholder) = match () {
        () if is_holding => ("Input", "Paste or drop something else to replace it"),
        () if key.is_some() || headers.is_some() => ("Value", "The value"),
        () => (
            "Input",
            "Paste hex, base64, a hexdump, a log line, headers or a tool's output. Or drop files anywhere.",
        ),
    };
    let on_text = app.on(move |state, text: String| match is_holding {
        true if !state.files.is_empty() => state.replace_input(text, Vec::new()),
        _ => state.edit(|typed| typed.text = text.into()),
    });
    let (field, clear) = (node.clone(), app.on(|state, ()| state.replace_input(String::new(), Vec::new())));
    let clear = clear.reform(move |_| focus(field.cast()));
    let shown = if is_holding { "" } else { text.as_str() };
    html! {
        <div class={classes!("paste", is_holding.then_some("holding"))}>
            {text_field(app, node, label, placeholder, shown, on_text)}
            if is_holding { <div class="row paste-held">{held(app)}</div> }
            if !app.host.read_only() && (is_holding || !text.is_empty()) { {icon_button(Icon::CLOSE, "Clear", clear)} }
        </div>
    }
}

fn text_field(
    app: &App,
    node: NodeRef,
    label: &'static str,
    placeholder: &'static str,
    text: &str,
    on_text: Callback<String>,
) -> Html {
    let on_long_paste = on_text.clone();
    let onpaste = Callback::from(move |event: Event| {
        if let Some(text) = pasted_text(&event).filter(|text| text.len() > MAX_SHOWN_BYTES) {
            event.prevent_default();
            on_long_paste.emit(text);
        }
    });
    let rows = text.split('\n').take(6).map(|line| line.len() / 150 + 1).sum::<usize>().min(6);
    let is_editable = !app.host.read_only();
    html! {
        <textarea ref={node} aria-label={label} {placeholder} value={text.to_owned()} rows={rows.to_string()}
            readonly={!is_editable} spellcheck="false" autocomplete="off" autocapitalize="off" autocorrect="off"
            oninput={on_text.reform(|event: InputEvent| value_of(&event))} onpaste={is_editable.then_some(onpaste)} />
    }
}

fn chip(name: &str, bytes: u64) -> Html {
    html! {
        <span class="chip">
            {Icon::FILE.view()}<span class="clip">{safe_text(name)}</span><span class="muted">{size(bytes)}</span>
        </span>
    }
}

fn held(app: &App) -> Html {
    if app.files.is_empty() {
        return chip("Pasted text", app.view.typed.text.len() as u64);
    }
    let (named, others) = app.files.split_at(app.files.len().min(MAX_CHIPS));
    let others = (!others.is_empty()).then(|| {
        chip(&plural(others.len() as u64, "more file"), others.iter().map(|file| file.size()).sum())
    });
    named.iter().map(|file| chip(&file.path(), file.size())).chain(others).collect()
}

#[derive(Properties, PartialEq)]
struct ExtraProps {
    extra: Extra,
    text: Rc<String>,
}

#[component]
fn ExtraField(ExtraProps { extra, text }: &ExtraProps) -> Html {
    let (app, node, extra) = (use_app(), use_node_ref(), *extra);
    // An empty field has just been asked for; a filled one comes from a link or an example.
    let (field, is_new) = (node.clone(), text.is_empty());
    use_effect_with((), move |()| focus(field.cast().filter(|_| is_new)));
    let on_text = app.on(move |state, text| extra.set(state, Some(text)));
    let field = match extra {
        _ if text.len() > MAX_SHOWN_BYTES => html! { <div>{chip("Pasted text", text.len() as u64)}</div> },
        Extra::Key => text_field(&app, node, "Key", "The key, as text, hex or base64", text, on_text),
        Extra::Headers => {
            text_field(&app, node, "Headers", "One key=value on each line, or JSON", text, on_text)
        }
        Extra::Topic => html! {
            <input ref={node} aria-label="Topic" placeholder="The topic's name" value={text.to_string()} spellcheck="false"
                readonly={app.host.read_only()} oninput={on_text.reform(|event: InputEvent| value_of(&event))} />
        },
    };
    let remove = ["Remove the ", &extra.name().to_ascii_lowercase()].concat();
    html! {
        <div class="field extra-field">
            <span>{extra.name()}</span>
            {field}
            if !app.host.read_only() { {icon_button(Icon::CLOSE, &remove, app.on(move |state, _| extra.set(state, None)))} }
        </div>
    }
}
