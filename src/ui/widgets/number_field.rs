//! A field for a positive number.

use yew::prelude::*;

use super::value_of;
use crate::ui::display::count;

#[derive(Properties, PartialEq)]
pub struct NumberProps {
    pub label: &'static str,
    pub value: u64,
    pub on_change: Callback<u64>,
    #[prop_or("long-number")]
    pub class: &'static str,
}

/// What is typed stays while it is no number, as when the field is emptied to type another.
#[derive(Clone, PartialEq)]
struct Typing {
    text: String,
    /// The value before the typing began.
    original: u64,
    reported: u64,
}

/// Reports each valid number as it is typed. While the text is no number the value is the one it had before, and
/// not whatever the text's first digits came to.
#[component]
pub fn NumberField(props: &NumberProps) -> Html {
    let state = use_state_eq(|| None::<Typing>);
    let typing = state.as_ref().filter(|typing| typing.reported == props.value).cloned();
    let original = typing.as_ref().map_or(props.value, |typing| typing.original);
    let (on_change, setter) = (props.on_change.clone(), state.setter());
    let oninput = Callback::from(move |event: InputEvent| {
        let text = value_of(&event);
        let reported = number_in(&text).unwrap_or(original);
        setter.set(Some(Typing { text, original, reported }));
        on_change.emit(reported);
    });
    let is_invalid = typing.as_ref().is_some_and(|typing| number_in(&typing.text).is_none());
    html! {
        <input class={classes!("number", props.class)} aria-label={props.label} {oninput} spellcheck="false"
            aria-invalid={is_invalid.then_some("true")} onblur={move |_| state.set(None)}
            value={typing.map_or_else(|| count(props.value), |typing| typing.text)} />
    }
}

/// Reads `1,048,588`, `2MB`, `1.5 MiB` and `10k`.
fn number_in(text: &str) -> Option<u64> {
    let text = text.replace(['_', ' '], "").to_ascii_lowercase();
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor: u64 = match unit.trim_end_matches('s').trim_end_matches("yte").trim_end_matches('b') {
        "" => return digits.replace(',', "").parse().ok().filter(|&number| number > 0),
        "k" => 1000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "ki" => 1 << 10,
        "mi" => 1 << 20,
        "gi" => 1 << 30,
        _ => return None,
    };
    Some((digits.parse::<f64>().ok()? * factor as f64).round() as u64).filter(|&number| number > 0)
}
