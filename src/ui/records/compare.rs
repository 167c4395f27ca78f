//! Records side by side, with the fields that differ marked. They stay when the input changes.

use std::rc::Rc;

use yew::prelude::*;

use crate::protocol::records::{Fields, GetFields, RecordId};
use crate::ui::display::{count, plural};
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{Icon, button, checkbox, icon_button, paragraph, safe_text, setting};

/// Rows drawn, and characters of a value. Whole values are compared all the same.
const MAX_ROWS: usize = 300;
const MAX_CHARACTERS: usize = 300;

/// Adds the record to the comparison.
pub fn compare_button(app: &App, record: RecordId) -> Html {
    let onclick = app.on_click_ask(&GetFields(record), |state, fields| {
        if fields.title.is_empty() || !state.compared.iter().any(|kept| **kept == fields) {
            state.compared.push(fields.into());
        }
    });
    button("quiet", Some(Icon::COLUMNS), "Compare", onclick)
}

/// One path, with each record's value there.
struct Line<'f> {
    path: &'f str,
    values: Vec<Option<&'f str>>,
}

impl Line<'_> {
    fn differs(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }
}

fn align(records: &[Rc<Fields>]) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    for (column, record) in records.iter().enumerate() {
        let mut next = 0;
        for (path, value) in &record.fields {
            // Fields mostly come in the same order, so the search starts where the last one ended.
            let known =
                (next..lines.len()).chain(0..next).filter(|_| column > 0).find(|&at| lines[at].path == path);
            let at = known.unwrap_or_else(|| {
                lines.insert(next, Line { path, values: vec![None; records.len()] });
                next
            });
            (lines[at].values[column], next) = (Some(value.as_str()), at + 1);
        }
    }
    lines
}

fn view_line(line: &Line) -> Html {
    let cell = |value: &Option<&str>| {
        let shown = value.map(|value| {
            value
                .char_indices()
                .nth(MAX_CHARACTERS)
                .map_or(value.to_owned(), |(end, _)| format!("{}…", &value[..end]))
        });
        html! {
            <td class={(*value != line.values[0]).then_some("changed")}>
                if let Some(shown) = shown { {safe_text(&shown)} } else { <em class="muted">{"absent"}</em> }
            </td>
        }
    };
    html! {
        <tr class={line.differs().then_some("differs")}>
            <th scope="row">
                <span class="difference">if line.differs() { <span role="img" aria-label="differs">{"≠"}</span> }</span>
                {safe_text(line.path)}
            </th>
            {for line.values.iter().map(cell)}
        </tr>
    }
}

/// Draws nothing until a record is added.
#[component]
pub fn Compare() -> Html {
    let (app, only_differences) = (use_app(), use_state_eq(|| false));
    let records = &app.compared;
    let body = use_memo((records.clone(), *only_differences), |(records, only_differences)| {
        let mut lines = align(records);
        let (all, differing) = (lines.len(), lines.iter().filter(|line| line.differs()).count());
        lines.retain(|line| !only_differences || records.len() < 2 || line.differs());
        (lines.iter().take(MAX_ROWS).map(view_line).collect::<Html>(), lines.len(), all, differing)
    });
    let (rows, listed, all, differing) = (*body).clone();
    if records.is_empty() {
        return Html::default();
    }
    let heading = |(position, record): (usize, &Rc<Fields>)| {
        let title =
            if record.title.is_empty() { format!("Record {}", position + 1) } else { record.title.clone() };
        let remove = app.on(move |state, _| drop(state.compared.remove(position)));
        html! { <th scope="col"><span class="row">{safe_text(&title)}{icon_button(Icon::CLOSE, &format!("Remove {title}"), remove)}</span></th> }
    };
    let verdict = match records.len() {
        1 => "Pick or paste another record, and choose Compare again.".to_owned(),
        _ if differing == 0 => "No field differs.".to_owned(),
        _ => format!("Different in {} of {}.", count(differing as u64), plural(all as u64, "field")),
    };
    html! {
        <div class="panel compare" role="group" aria-label="Comparison">
            <div class="panel-head">
                <h2>{"Compare"}</h2>
                <span class="muted" role="status">{verdict}</span>
                <div class="row push">
                    if records.len() > 1 { {checkbox("Only differences", *only_differences, setting(&only_differences))} }
                    {icon_button(Icon::CLOSE, "Close the comparison", app.on(|state, _| state.compared.clear()))}
                </div>
            </div>
            <div class="compare-body" tabindex="0" role="group" aria-label="Fields">
                <table class="table mono">
                    <thead><tr><th scope="col">{"field"}</th>{for records.iter().enumerate().map(heading)}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
                if listed > MAX_ROWS { {paragraph("padded muted", &format!("Not drawn: {}.", plural((listed - MAX_ROWS) as u64, "more field")))} }
                if let Some(cut) = records.iter().find(|record| record.is_cut) {
                    {paragraph("padded muted", &format!("Only a record's first {} are compared.", plural(cut.fields.len() as u64, "field")))}
                }
            </div>
        </div>
    }
}
