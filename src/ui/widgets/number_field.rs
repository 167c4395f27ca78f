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

/// Reports each valid number as it is typed.
#[component]
pub fn NumberField(props: &NumberProps) -> Html {
    // What is typed stays while it is no number, as when the field is emptied to type another.
    let typed = use_state_eq(|| None::<(u64, String)>);
    let shown = typed.as_ref().filter(|(about, _)| *about == props.value).map(|(_, text)| text.clone());
    let (value, on_change, setter) = (props.value, props.on_change.clone(), typed.setter());
    let oninput = Callback::from(move |event: InputEvent| {
        let text = value_of(&event);
        let number = number_in(&text);
        setter.set(Some((number.unwrap_or(value), text)));
        number.into_iter().for_each(|number| on_change.emit(number));
    });
    let is_invalid = shown.as_ref().is_some_and(|text| number_in(text).is_none());
    html! {
        <input class={classes!("number", props.class)} inputmode="numeric" aria-label={props.label} {oninput}
            aria-invalid={is_invalid.then_some("true")} onblur={move |_| typed.set(None)}
            value={shown.unwrap_or_else(|| count(value))} />
    }
}

fn number_in(text: &str) -> Option<u64> {
    text.replace([',', '_', ' '], "").parse().ok().filter(|&number| number > 0)
}
