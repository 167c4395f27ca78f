//! Native controls with their labels. They hold no state, so they are functions and not components.

use web_sys::{FileList, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{Icon, aria, prose, visible};

/// What the `<input>`, `<textarea>` or `<select>` that sent the event now holds.
pub fn value_of(event: &Event) -> String {
    // All three have the same `value` property.
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Whether nothing of the field's old text is left after this change.
pub fn replaces_all(event: &InputEvent) -> bool {
    event.data().unwrap_or_default().trim().len() >= value_of(event).trim().len()
}

/// A button with an icon and a label. `class` adds `quiet`, `primary` or `small`.
pub fn button(class: &'static str, icon: Option<Icon>, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class={classes!("button", class)} {onclick}>{icon.map(Icon::view)}{label}</button>
    }
}

/// Ignores the second click of a double click, which may land on whatever the first brought under the pointer.
pub fn once(on_click: Callback<()>) -> Callback<MouseEvent> {
    Callback::from(move |event: MouseEvent| {
        if event.detail() < 2 {
            on_click.emit(());
        }
    })
}

/// A small button that shows only an icon.
pub fn icon_button(icon: Icon, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(visible(label));
    html! {
        <button type="button" class="button quiet small" title={&label} aria-label={&label} {onclick}>
            {icon.view()}
        </button>
    }
}

/// A button that opens the browser's picker for files, or for one folder.
pub fn file_button(class: &'static str, label: &str, folder: bool, on_pick: Callback<FileList>) -> Html {
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().into_iter().for_each(|files| on_pick.emit(files));
        // Or picking the same file again would not count as a change.
        input.set_value("");
    });
    html! {
        <label class={classes!("button", class)}>
            {if folder { Icon::FOLDER } else { Icon::FILE }.view()}
            <span>{label}</span>
            <input class="unseen" type="file" multiple=true webkitdirectory={folder} {onchange} />
        </label>
    }
}

/// A checkbox with its label.
pub fn checkbox(label: &str, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange =
        on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="check"><input type="checkbox" {checked} {onchange} />{label}</label> }
}

/// A native menu after its label. It reports the index of the choice.
pub fn select(label: &str, choices: &[&str], chosen: usize, on_change: Callback<usize>) -> Html {
    let onchange = on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    let option = |(index, choice): (usize, &&str)| {
        // Once the user has chosen, `selected` counts only on a new element, which the key makes.
        html! { <option key={2 * index + usize::from(index == chosen)} selected={index == chosen}>{visible(choice)}</option> }
    };
    html! {
        <label class="labelled">
            <span>{label}</span>
            <select aria-label={label.to_owned()} {onchange}>{for choices.iter().enumerate().map(option)}</select>
        </label>
    }
}

/// Buttons side by side, of which one is pressed. `class` may add `small`.
pub fn segmented(
    label: &'static str,
    class: &'static str,
    choices: &[&str],
    chosen: usize,
    on_change: Callback<usize>,
) -> Html {
    let choice = |(index, name): (usize, &&str)| {
        html! {
            <button type="button" class={classes!("button", class)} aria-pressed={aria(index == chosen)}
                onclick={on_change.reform(move |_| index)}>{*name}</button>
        }
    };
    html! { <div class="segmented" role="group" aria-label={label}>{for choices.iter().enumerate().map(choice)}</div> }
}

/// A field whose text narrows a list.
pub fn search_field(label: &'static str, class: &'static str, text: &UseStateHandle<String>) -> Html {
    let setter = text.setter();
    html! {
        <input type="search" {class} aria-label={label} placeholder={label} value={(**text).clone()}
            oninput={move |event: InputEvent| setter.set(value_of(&event))} />
    }
}

/// A callback that puts what it is given into a component's state.
pub fn setting<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

/// A sentence in a paragraph of its own, with what stands between backticks set as code.
pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{prose(text)}</p> }
}

/// A [`notice`] of one sentence.
pub fn message(tone: &str, text: &str) -> Html {
    notice(tone, paragraph("", text))
}

/// A boxed message. `tone` is `error`, `warning` or `info`.
pub fn notice(tone: &str, content: Html) -> Html {
    let icon = match tone {
        "error" => Icon::ERROR,
        "warning" => Icon::WARNING,
        _ => Icon::INFO,
    };
    html! {
        <div class={format!("notice tone-{tone}")} role={if tone == "error" { "alert" } else { "status" }}>
            {icon.view()}
            <div class="grow">{content}</div>
        </div>
    }
}
