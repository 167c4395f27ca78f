//! What a view of the whole input says about itself. `views.rs` lists them.

use yew::prelude::*;
use yew::{Hook, HookContext};

use super::query::use_query;
use super::state::App;
use crate::protocol::Query;

/// A tab between the input and the inspector.
pub struct InputView {
    /// Its name in a link, and in an element's `tab`.
    pub name: &'static str,
    pub title: &'static str,
    /// A few words beside the title.
    pub hint: Option<&'static str>,
    /// Whether the input has anything for it. It runs on every render, as a hook does.
    pub is_offered: fn(&App, &mut HookContext) -> bool,
    /// Draws it. It is told whether its tab is the chosen one, so that it can go on working while hidden.
    pub draw: fn(bool) -> Html,
    /// Whether the selected record stands below it.
    pub has_inspector: bool,
}

/// Asks the engine, for [`InputView::is_offered`]. `None` is no.
pub fn engine_says<Q: Query<Reply = bool>>(query: Option<Q>, hooks: &mut HookContext) -> bool {
    use_query(query).run(hooks).value.is_some_and(|answer| *answer)
}
