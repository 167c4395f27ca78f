//! The list and the table: one grid, whose columns after the fixed ones come from the engine.

use std::{ops::Range, rc::Rc};

use yew::prelude::*;

use super::Browsing;
use crate::protocol::records::{FindRow, Phase, Row, Rows, TransactionStatus};
use crate::ui::display::{ratio, size, time};
use crate::ui::findings::{look, tone};
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{ListKind, VirtualList, paragraph, safe_text, visible};

/// The widest column, in characters.
const MAX_WIDTH: usize = 44;
const UNKNOWN: &str = "unknown";

/// What a column shows.
#[derive(Clone, Copy, PartialEq)]
enum ColumnKind {
    Time,
    Topic,
    Partition,
    /// Which copy of its partition it is from.
    Source,
    Offset,
    Size,
    Batch,
    Status,
    /// A position among the row's cells.
    Cell(usize),
}

const FIXED: [(ColumnKind, &str); 8] = [
    (ColumnKind::Time, "time (UTC)"),
    (ColumnKind::Topic, "topic"),
    (ColumnKind::Partition, "partition"),
    (ColumnKind::Source, "source"),
    (ColumnKind::Offset, "offset"),
    (ColumnKind::Size, "size"),
    (ColumnKind::Batch, "batch"),
    (ColumnKind::Status, "status"),
];

impl ColumnKind {
    fn text(self, row: &Row) -> Option<String> {
        match self {
            Self::Time => row.timestamp.map(time),
            Self::Topic => row.partition.topic.clone(),
            Self::Partition => row.partition.number.map(|number| number.to_string()),
            Self::Source => row.partition.source.clone(),
            Self::Offset => row.offset.map(|offset| offset.to_string()),
            Self::Size => Some(size(row.size.into())),
            Self::Batch => row
                .compression
                .as_ref()
                .map(|(codec, times)| format!("{codec} {}×", ratio((times * 100.0) as u64, 100))),
            Self::Status => transaction_status(&row.transaction_status).map(|(word, ..)| word.to_owned()),
            Self::Cell(position) => row.cells.get(position)?.clone(),
        }
    }

    fn class(self) -> &'static str {
        match self {
            Self::Offset => "number",
            Self::Partition => "number minor",
            Self::Size => "number muted minor",
            Self::Time | Self::Batch => "muted minor",
            Self::Topic => "minor",
            Self::Source | Self::Status | Self::Cell(_) => "",
        }
    }
}

/// The word, the tone and the explanation for a record that a consumer does not simply get.
fn transaction_status(transaction_status: &TransactionStatus) -> Option<(&str, &'static str, &'static str)> {
    Some(match transaction_status {
        TransactionStatus::Delivered => return None,
        TransactionStatus::Aborted => ("aborted", "tone-error", "A read_committed consumer skips it"),
        TransactionStatus::LastStable => {
            ("last stable offset", "tone-warning", "Undecided: a read_committed consumer waits here")
        }
        TransactionStatus::Undecided => ("undecided", "tone-warning", "No marker settles its transaction"),
        TransactionStatus::HeldBack => ("held back", "tone-muted", "It lies past the last stable offset"),
        TransactionStatus::Deleted => {
            ("deleted", "tone-muted", "It is on disk, but the broker does not serve it")
        }
        TransactionStatus::Control(name) => (name, "tone-violet", "A control record, which no consumer gets"),
    })
}

struct GridColumn {
    field: ColumnKind,
    name: String,
    class: Classes,
    style: String,
    /// Whether it is the whole key or value, so that a row without it does not tell it.
    is_part: bool,
}

/// The columns for these rows. `widths` only grow, so that columns neither vanish nor jitter while scrolling.
fn columns(app: &App, rows: &Rows, widths: &mut Vec<(String, usize)>) -> Vec<GridColumn> {
    let shown =
        rows.columns.iter().enumerate().filter(|(position, path)| {
            !rows.is_table || app.local::<Browsing>().columns.shows(*position, path)
        });
    let fields =
        FIXED.into_iter().chain(shown.map(|(position, path)| (ColumnKind::Cell(position), path.as_str())));
    let column = |(field, name): (ColumnKind, &str)| {
        let known = widths.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            widths.push((name.to_owned(), 0));
            widths.len() - 1
        });
        let width = &mut widths[known].1;
        let lengths = rows.rows.iter().filter_map(|row| field.text(row)).map(|text| width_of(&text).max(1));
        *width = lengths.fold(*width, usize::max);
        // Without its first word, `value.address.city` is just as clear and shorter.
        let name = name.strip_prefix("value.").unwrap_or(name);
        let stretches = !rows.is_table && name == "value";
        let is_part = !rows.is_table && matches!(name, "key" | "value");
        let least =
            if is_part && rows.rows.iter().any(|row| field.text(row).is_none()) { UNKNOWN } else { name };
        let characters = (*width).min(if rows.is_table { MAX_WIDTH } else { 28 }).max(width_of(least));
        (*width > 0 || rows.is_table && matches!(field, ColumnKind::Cell(_))).then(|| GridColumn {
            field,
            name: name.to_owned(),
            class: classes!(field.class(), stretches.then_some("stretches")),
            is_part,
            style: format!("--width:{characters}"),
        })
    };
    fields.filter_map(column).collect()
}

/// East Asian characters take about two places.
fn width_of(text: &str) -> usize {
    text.chars().take(MAX_WIDTH).map(|character| if character < '\u{2e80}' { 1 } else { 2 }).sum()
}

fn header(columns: &[GridColumn]) -> Html {
    let cell = |GridColumn { name, class, style, .. }: &GridColumn| {
        html! { <span role="columnheader" class={class.clone()} ~style={style.as_str()} title={visible(name)}>{safe_text(name)}</span> }
    };
    html! { <><span role="columnheader" class="flag"><span class="unseen">{"findings"}</span></span>{for columns.iter().map(cell)}</> }
}

fn cells(columns: &[GridColumn], row: &Row) -> Html {
    let cell = |GridColumn { field, class, style, is_part, .. }: &GridColumn| {
        let text = field.text(row).unwrap_or_default();
        let content =
            match transaction_status(&row.transaction_status).filter(|_| *field == ColumnKind::Status) {
                Some((_, tone, title)) => {
                    html! { <span class={classes!("badge", tone)} {title}>{text.clone()}</span> }
                }
                None if *is_part && field.text(row).is_none() => {
                    html! { <em class="muted" title="The input does not tell">{UNKNOWN}</em> }
                }
                None => safe_text(&text),
            };
        let is_null = text == "null" && matches!(field, ColumnKind::Cell(_));
        html! { <span role="gridcell" class={classes!(class.clone(), is_null.then_some("muted"))} ~style={style.as_str()}>{content}</span> }
    };
    let flag = row.severity.map(|severity| {
        let (icon, noun) = look(severity);
        html! { <span class={tone("toned", severity)} role="img" aria-label={noun}>{icon.view()}</span> }
    });
    html! { <><span role="gridcell" class="flag">{flag}</span>{for columns.iter().map(cell)}</> }
}

/// The selected row. A key may move it to a row that has not arrived yet.
#[derive(Clone, Copy, PartialEq)]
struct SelectedRow {
    position: Option<u32>,
    awaits_row: bool,
}

const AT_TOP: SelectedRow = SelectedRow { position: Some(0), awaits_row: false };

/// Keeps the cursor and the inspector's record the same, also when sorting moves the record.
#[hook]
fn use_cursor(app: &App, rows: &Rows, is_fresh: bool) -> UseStateHandle<SelectedRow> {
    let cursor = use_state_eq(|| AT_TOP);
    let under = cursor.position.and_then(|position| rows.at(position)).map(|row| row.id);
    let found =
        rows.rows.iter().position(|row| Some(row.id) == app.record()).map(|index| rows.start + index as u32);
    // A link or the groups view may pick a record far from the rows at hand.
    let settled = app.status().filter(|status| matches!(status.phase, Phase::Checking | Phase::Done));
    let lost = app.view.record.filter(|&record| !cursor.awaits_row && under != Some(record));
    let answer = use_query(lost.zip(settled).map(|(record, it)| FindRow { record, revision: it.revision }));
    let far = answer.value.filter(|_| answer.is_fresh).and_then(|row| *row);
    let (app, setter) = (app.clone(), cursor.setter());
    use_effect_with((*cursor, under, far.or(found), is_fresh), move |&(cursor, under, found, is_fresh)| {
        let is_picked = app.view.record.is_some();
        match under {
            Some(id) if cursor.awaits_row => {
                app.update(move |state| state.select_record(Some(id)));
                setter.set(SelectedRow { awaits_row: false, ..cursor });
            }
            _ if cursor.awaits_row => {}
            _ if !is_picked => setter.set(AT_TOP),
            _ if is_fresh && (under.is_some() || found.is_some()) => {
                setter.set(SelectedRow { position: found, ..cursor })
            }
            _ => {}
        }
    });
    cursor
}

#[derive(Properties)]
pub struct GridProps {
    pub rows: Rc<Rows>,
    /// Whether the rows are those of the present filter and order.
    pub is_fresh: bool,
    /// What to say if there is no row.
    pub blank: Option<String>,
    pub on_range: Callback<Range<u32>>,
}

impl PartialEq for GridProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.rows, &other.rows) && self.is_fresh == other.is_fresh && self.blank == other.blank
    }
}

#[component]
pub fn Grid(GridProps { rows, is_fresh, blank, on_range }: &GridProps) -> Html {
    let app = use_app();
    let cursor = use_cursor(&app, rows, *is_fresh);
    let widths = use_memo((app.files.clone(), app.view.typed.clone()), |_| std::cell::RefCell::default());
    let columns = use_memo((rows.clone(), app.local::<Browsing>().columns.clone()), |_| {
        columns(&app, rows, &mut widths.borrow_mut())
    });
    // Another filter or order is another list, which starts at its top.
    let lists = use_mut_ref(|| 0_u32);
    let key = *use_memo(app.local::<Browsing>().find.clone(), |_| lists.replace_with(|count| *count + 1));

    let count = app.status().map_or(0, |status| status.rows);
    let (header, rows, setter) = (header(&columns), rows.clone(), cursor.setter());
    let row = move |position| Some(cells(&columns, rows.at(position)?).into());
    let on_select = move |position| setter.set(SelectedRow { position: Some(position), awaits_row: true });
    html! {
        <div class="records-grid">
            if count == 0 {
                {blank.as_deref().map(|text| paragraph("blank", text))}
            } else {
                <VirtualList {key} label="Records" kind={ListKind::Grid} {count} {row} {header} {on_range} {on_select}
                    selected={cursor.position} />
            }
        </div>
    }
}
