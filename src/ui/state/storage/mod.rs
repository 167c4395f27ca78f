//! What stays in this browser: the options that last, each topic's formats, and the schema sets that the user
//! chose to keep. Payloads never do.
//!
//! Tabs share the storage, so none overwrites it. Each merges what it changed since it last looked with what is
//! there now, and takes the result itself.

mod browser;
mod settings;

use std::rc::Rc;

pub use self::browser::set_names;
use self::settings::Settings;
use super::{SetChange, State, is_example_schema, merge};
use crate::protocol::SchemaSource;
use crate::ui::host::PageResult;

/// What the storage held when this tab last looked.
#[derive(Clone, Default)]
pub struct LastRead {
    settings: Settings,
    /// The set in use, and its schemas.
    set: Option<(String, Vec<SchemaSource>)>,
    /// The tab's own set, which it goes back to after a link.
    own_set: Option<String>,
    was_from_link: bool,
}

/// The state that a tab starts with.
pub fn restore() -> State {
    let mut state = State::default();
    let settings = browser::read_settings().unwrap_or_else(|problem| {
        state.alert = Some(problem);
        Settings::default()
    });
    (state.view.options, state.theme) = (settings.options.clone().into(), settings.theme);
    state.schema_set = browser::read_tab_set().unwrap_or_else(|| settings.schema_set.clone());
    state.last_read =
        Some(LastRead { settings, own_set: state.schema_set.clone(), ..LastRead::default() }.into());
    merge_with_storage(&mut state);
    state
}

/// Whether the change from `earlier` touched anything that may be stored.
pub fn is_affected(earlier: &State, state: &State) -> bool {
    (&earlier.view.options, &earlier.view.schemas, &earlier.schema_set, earlier.theme, earlier.is_from_link())
        != (&state.view.options, &state.view.schemas, &state.schema_set, state.theme, state.is_from_link())
}

/// Stores this tab's changes, and takes those of other tabs.
pub fn merge_with_storage(state: &mut State) {
    let Some(mut last_read) = state.last_read.take() else { return };
    let outcome = merge_all(state, Rc::make_mut(&mut last_read));
    state.last_read = Some(last_read);
    state.alert = outcome.err().or(state.alert.take());
}

fn merge_all(state: &mut State, last_read: &mut LastRead) -> PageResult<()> {
    // A tab that keeps a link's schemas has not chosen to do without a set.
    let was_from_link = std::mem::replace(&mut last_read.was_from_link, state.is_from_link());
    let has_chosen_set =
        state.own_set() != last_read.own_set.as_deref() && (state.own_set().is_some() || !was_from_link);
    let of_set = merge_set(state, last_read);
    last_read.own_set = state.own_set().map(String::from);
    browser::write_tab_set(state.own_set());
    of_set.and(merge_settings(state, last_read, has_chosen_set))
}

/// If the set is gone, or cannot be read or made, its schemas stay until the tab closes.
fn merge_set(state: &mut State, last_read: &mut LastRead) -> PageResult<()> {
    let earlier = last_read.set.take();
    if let (Some(SetChange::Delete), Some((name, _))) = (state.set_change, &earlier) {
        browser::delete_set(name);
    }
    let Some(name) = state.schema_set.take() else { return Ok(()) };
    let (of_examples, ours): (Vec<_>, Vec<_>) =
        state.view.schemas.iter().cloned().partition(is_example_schema);
    let theirs = match browser::read_set(&name)? {
        Some(theirs) => theirs,
        None if state.set_change == Some(SetChange::Create) => {
            browser::write_set(&name, &ours).map(|()| ours.clone())?
        }
        None => return Ok(()),
    };
    let merged = match earlier {
        Some((earlier_name, base)) if earlier_name == name => merge::schemas(&base, &ours, &theirs),
        _ if state.set_change == Some(SetChange::Create) => merge::schemas(&[], &ours, &theirs),
        _ => theirs.clone(),
    };
    let outcome = if merged == theirs { Ok(()) } else { browser::write_set(&name, &merged) };
    if merged != ours {
        state.view.schemas = Rc::new([&merged[..], &of_examples].concat());
    }
    state.schema_set = Some(name.clone());
    last_read.set = Some((name, if outcome.is_ok() { merged } else { theirs }));
    outcome
}

fn merge_settings(state: &mut State, last_read: &mut LastRead, has_chosen_set: bool) -> PageResult<()> {
    let (base, theirs) = (&last_read.settings, browser::read_settings().unwrap_or_default());
    let ours = state.own_options().lasting();
    let merged = Settings {
        options: merge::options(&base.options.lasting(), &ours, &theirs.options.lasting()),
        theme: merge::value(&base.theme, &state.theme, &theirs.theme),
        schema_set: if has_chosen_set { &last_read.own_set } else { &theirs.schema_set }.clone(),
    };
    *state.own_options_mut() = merge::options(&ours, state.own_options(), &merged.options).into();
    state.theme = merged.theme;
    let outcome = if merged == theirs { Ok(()) } else { browser::write_settings(&merged) };
    last_read.settings = if outcome.is_ok() { merged } else { theirs };
    outcome
}

/// Deletes everything that is kept, and resets the options. Schemas stay until the tab closes.
pub fn forget_everything(state: &mut State) {
    browser::delete_everything();
    (*state.own_options_mut(), state.theme, state.schema_set) = Default::default();
    state.history.skip();
    merge_with_storage(state);
}
