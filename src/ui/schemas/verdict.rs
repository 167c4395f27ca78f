//! What a strict parser would say of a schema. It is asked only for the one on screen.

use yew::prelude::*;

use crate::protocol::session::CheckSchema;
use crate::ui::query::use_query;
use crate::ui::widgets::message;

#[derive(Properties, PartialEq)]
pub struct VerdictProps {
    pub label: String,
}

#[component]
pub fn StrictVerdict(props: &VerdictProps) -> Html {
    let answer = use_query(Some(CheckSchema(props.label.clone())));
    let finding = answer.value.as_deref().and_then(Option::as_ref);
    html! { if let Some(finding) = finding { {message("info", &finding.message())} } }
}
