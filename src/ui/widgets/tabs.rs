//! A row of tabs.

use yew::prelude::*;

use super::dom::{aria, find, focus};

/// A tab's name, and the count beside it if it has one.
pub type Tab = (&'static str, Option<String>);

#[derive(Properties, PartialEq)]
pub struct TabsProps {
    pub label: &'static str,
    pub tabs: Vec<Tab>,
    pub selected: usize,
    pub on_select: Callback<usize>,
}

/// The tabs alone: the parent draws the chosen one's content, with `role="tabpanel"`.
#[component]
pub fn Tabs(props: &TabsProps) -> Html {
    let node = use_node_ref();
    let (list, on_select) = (node.clone(), props.on_select.clone());
    let (selected, count) = (props.selected, props.tabs.len().max(1));
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (selected + 1) % count,
            "ArrowLeft" => (selected + count - 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        };
        event.prevent_default();
        focus(find(&list, &format!("button:nth-child({})", next + 1)));
        on_select.emit(next);
    });
    let tab = |(index, (name, badge)): (usize, &Tab)| {
        html! {
            <button type="button" role="tab" aria-selected={aria(index == selected)}
                tabindex={if index == selected { "0" } else { "-1" }} onclick={props.on_select.reform(move |_| index)}>
                {*name}
                if let Some(badge) = badge { <span class="badge">{badge}</span> }
            </button>
        }
    };
    html! {
        <div ref={node} class="tabs" role="tablist" aria-label={props.label} {onkeydown}>
            {for props.tabs.iter().enumerate().map(tab)}
        </div>
    }
}
