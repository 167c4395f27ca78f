//! Which of a table's columns are shown.

use yew::prelude::*;

use super::on_browse;
use crate::ui::display::count;
use crate::ui::state::use_app;
use crate::ui::widgets::{Dialog, Icon, button, checkbox, search_field, setting, visible};

/// Columns after these are drawn only when asked for, which keeps scrolling smooth.
const SHOWN_AT_FIRST: usize = 30;

/// The user's departures from showing the first columns.
#[derive(Clone, Default, PartialEq)]
pub struct ColumnChoice {
    /// These stay out of a CSV export too.
    pub hidden: Vec<String>,
    added: Vec<String>,
}

impl ColumnChoice {
    /// Whether the column at this position is shown.
    pub fn shows(&self, position: usize, path: &String) -> bool {
        !self.hidden.contains(path) && (position < SHOWN_AT_FIRST || self.added.contains(path))
    }

    fn set(&mut self, path: &String, is_shown: bool) {
        let (joined, left) =
            if is_shown { (&mut self.added, &mut self.hidden) } else { (&mut self.hidden, &mut self.added) };
        left.retain(|other| other != path);
        joined.push(path.clone());
    }
}

#[derive(Properties, PartialEq)]
pub struct ColumnsProps {
    pub paths: Vec<String>,
}

#[component]
pub fn ColumnsButton(ColumnsProps { paths }: &ColumnsProps) -> Html {
    let app = use_app();
    let (is_open, words) = (use_state_eq(|| false), use_state_eq(String::new));
    let choice = &app.browsing.columns;
    let shown = paths.iter().enumerate().filter(|(position, path)| choice.shows(*position, path)).count();
    let label = match shown < paths.len() {
        true => format!("Columns: {} of {}", count(shown as u64), count(paths.len() as u64)),
        false => "Columns".into(),
    };
    let needle = words.to_ascii_lowercase();
    let listed = || paths.iter().enumerate().filter(|(_, path)| path.to_ascii_lowercase().contains(&needle));
    let entry = |(position, path): (usize, &String)| {
        let named = path.clone();
        let on_change = on_browse(&app, move |browsing, is_shown| browsing.columns.set(&named, is_shown));
        checkbox(&visible(path), choice.shows(position, path), on_change)
    };
    let hide_listed = || {
        let paths: Vec<String> = listed().map(|(_, path)| path.clone()).collect();
        on_browse(&app, move |browsing, _| paths.iter().for_each(|path| browsing.columns.set(path, false)))
    };
    let on_open = setting(&is_open);
    html! {
        <>
            {button("", Some(Icon::COLUMNS), &label, on_open.reform(|_| true))}
            if *is_open {
                <Dialog title="Columns" on_close={on_open.reform(|()| false)}>
                    <div class="row">
                        {search_field("Filter columns", "grow", &words)}
                        {button("", None, "Hide these", hide_listed())}
                        {button("", None, "Reset", on_browse(&app, |browsing, _| browsing.columns = ColumnChoice::default()))}
                    </div>
                    <div class="column-choices mono">{for listed().map(entry)}</div>
                </Dialog>
            }
        </>
    }
}
