//! A button that opens a list of actions or choices.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, Node};
use yew::prelude::*;

use super::dom::{aria, find, focus};
use super::{Icon, prose, safe_text};

/// The space kept between an open menu and the window's edge, in pixels.
const MARGIN: i32 = 8;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    /// What the button shows.
    pub label: Html,
    /// What the menu is for, read out before the label where the label is only the current choice.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    /// Added to `button`.
    #[prop_or_default]
    pub class: &'static str,
    /// Made of [`menu_item`], [`menu_choice`] and [`menu_heading`]. Mounted only while the menu is open.
    pub children: Html,
}

/// The list is in the browser's top layer, so no panel or embedding page clips it.
#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let open = use_state_eq(|| false);
    let (trigger, list) = (use_node_ref(), use_node_ref());
    use_effect_with((*open, trigger.clone(), list.clone()), |(open, trigger, list)| {
        if *open {
            place(trigger, list);
            focus(find(list, "[aria-checked=true]").or_else(|| find(list, "button")));
        }
    });
    let (setter, button) = (open.setter(), trigger.clone());
    let close = Callback::from(move |()| {
        focus(button.cast());
        setter.set(false);
    });
    let (items, escape) = (list.clone(), close.clone());
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        let item: Element = event.target_unchecked_into();
        let (first, last) = (|| find(&items, "button"), || find(&items, "button:last-of-type"));
        match event.key().as_str() {
            "Escape" => escape.emit(()),
            "ArrowDown" => focus(neighbour(&item, Element::next_element_sibling).or_else(first)),
            "ArrowUp" => focus(neighbour(&item, Element::previous_element_sibling).or_else(last)),
            "Home" => focus(first()),
            "End" => focus(last()),
            "Tab" => return escape.emit(()),
            _ => return,
        }
        event.prevent_default();
    });
    let (setter, button) = (open.setter(), trigger.clone());
    let onfocusout = Callback::from(move |event: FocusEvent| {
        let next = event.related_target().map(JsCast::unchecked_into::<Node>);
        let menu = button.get().and_then(|button| button.parent_node());
        if !menu.is_some_and(|menu| menu.contains(next.as_ref())) {
            setter.set(false);
        }
    });
    let (setter, was_open) = (open.setter(), *open);
    html! {
        <div class="menu" {onfocusout}>
            <button ref={trigger} type="button" class={classes!("button", props.class)} aria-haspopup="menu"
                aria-expanded={aria(*open)} onclick={move |_| setter.set(!was_open)}>
                if let Some(name) = &props.name { <span class="unseen">{name}{": "}</span> }
                {props.label.clone()}
                {Icon::DOWN.view()}
            </button>
            if *open {
                <div ref={list} class="menu-list" role="menu" popover="manual" tabindex="0"
                    aria-label={props.name.clone()} onclick={close.reform(drop)} {onkeydown}>
                    {props.children.clone()}
                </div>
            }
        </div>
    }
}

/// An action, with a line of explanation unless `detail` is empty.
pub fn menu_item(label: &str, detail: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="menu-item" role="menuitem" tabindex="-1" {onclick}>{words(label, detail)}</button>
    }
}

/// One of several choices.
pub fn menu_choice(label: &str, detail: &str, chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    menu_named_choice("", label, detail, "", chosen, onclick)
}

/// A choice that also shows its name on the command line and in embeds. `class` may give the detail a tone.
pub fn menu_named_choice(
    name: &str,
    label: &str,
    detail: &str,
    class: &'static str,
    chosen: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button type="button" class={classes!("menu-item", class)} role="menuitemradio" tabindex="-1"
            aria-checked={aria(chosen)} {onclick}>
            {Icon::CHECK.view()}{words(label, detail)}
            if !name.is_empty() { <code class="menu-name">{safe_text(name)}</code> }
        </button>
    }
}

/// A caption above some items.
pub fn menu_heading(text: &str) -> Html {
    html! { <div class="caption" role="presentation">{text}</div> }
}

/// Items below their caption, or nothing if there are none.
pub fn menu_group(heading: &str, items: Vec<Html>) -> Html {
    html! { if !items.is_empty() { {menu_heading(heading)}{for items} } }
}

fn words(label: &str, detail: &str) -> Html {
    html! { <span><span>{safe_text(label)}</span> if !detail.is_empty() { <small>{prose(detail)}</small> }</span> }
}

fn neighbour(item: &Element, step: fn(&Element) -> Option<Element>) -> Option<Element> {
    std::iter::successors(step(item), step).find(|sibling| sibling.tag_name() == "BUTTON")
}

/// Shows the list below its button, or above it when there is far more room there.
fn place(trigger: &NodeRef, list: &NodeRef) -> Option<()> {
    let (window, list) = (web_sys::window()?, list.cast::<HtmlElement>()?);
    let height = window.inner_height().ok()?.as_f64()? as i32;
    let button = trigger.cast::<Element>()?.get_bounding_client_rect();
    list.show_popover().ok()?;
    let (above, below) = (button.top() as i32 - 2 * MARGIN, height - button.bottom() as i32 - 2 * MARGIN);
    let upwards = list.offset_height() > below && above > 2 * below;
    let room = if upwards { above } else { below };
    let top = if upwards {
        button.top() as i32 - list.offset_height().min(room) - 4
    } else {
        button.bottom() as i32 + 4
    };
    let (left, top) = (button.left() as i32, top + window.scroll_y().ok()? as i32);
    // With room for a scroll bar, which the height's limit may add.
    let width = list.offset_width() + 2 * MARGIN;
    list.style().set_css_text(&format!("--left:{left}px;--width:{width}px;top:{top}px;max-height:{room}px"));
    Some(())
}
