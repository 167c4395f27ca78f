//! A modal dialog.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::dom::{find, focus};
use super::{Icon, icon_button};

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    /// Called after Escape or the close button. The parent then stops rendering the dialog.
    pub on_close: Callback<()>,
    #[prop_or_default]
    pub wide: bool,
    /// Drawn beside the close button.
    #[prop_or_default]
    pub tools: Html,
    pub children: Html,
}

/// Open for as long as it is rendered. The browser keeps the focus inside, and gives it back afterwards.
/// The focus starts on the element with `data-autofocus`, or on a search field.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            let _ = dialog.show_modal();
        }
        focus(find(node, "[data-autofocus], [type=search]").or_else(|| find(node, ".dialog-body")));
    });
    let dialog = node.clone();
    let close = Callback::from(move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(|it| it.close()));
    html! {
        <dialog ref={node} class={classes!("dialog", props.wide.then_some("wide"))} aria-label={&props.title}
            onclose={props.on_close.reform(drop)}>
            <div class="dialog-head"><h2 class="grow">{&props.title}</h2>{props.tools.clone()}{icon_button(Icon::CLOSE, "Close", close)}</div>
            <div class="dialog-body stack" tabindex="0">{props.children.clone()}</div>
        </dialog>
    }
}
