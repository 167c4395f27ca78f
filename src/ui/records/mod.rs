//! Many records: finding among them, the list or table, progress, export and comparison.
//!
//! The records stay in the worker. This holds only the filter, and the rows in view.

mod columns;
mod compare;
mod driver;
mod export;
mod find;
mod grid;
mod histogram;
mod progress;

use yew::prelude::*;

use self::columns::{ColumnChoice, ColumnsButton};
pub use self::compare::{Compare, compare_button};
use self::driver::WorkStatus;
use self::export::ExportMenu;
use self::grid::Grid;
use self::histogram::TimeChart;
use super::display::count;
use super::findings::Findings;
use super::query::use_query;
use super::state::{App, Local, ResetBy, use_app};
use super::view::InputView;
use super::widgets::{VirtualList, message, segmented, select, setting};
use crate::protocol::records::{Find, GetRows, Order, Phase, Status};
use crate::protocol::share::Scene;
use crate::protocol::{Code, Severity};

/// The Records tab. While another is chosen, it goes on indexing.
pub const VIEW: InputView = InputView {
    name: "records",
    title: "Records",
    hint: None,
    is_offered: |app, _| app.is_many(),
    draw: |is_chosen| html! { <Records hidden={!is_chosen} /> },
    has_inspector: true,
};

/// How the user looks at one input's records.
#[derive(Clone, Default, PartialEq)]
pub struct Browsing {
    pub find: Find,
    pub as_table: bool,
    columns: ColumnChoice,
    /// Whether the user cancelled the work in progress.
    is_stopped: bool,
}

impl Local for Browsing {
    const RESET_BY: ResetBy = ResetBy::Edit;

    fn from_link(scene: &Scene) -> Self {
        Self { find: scene.find.clone(), as_table: scene.as_table, ..Self::default() }
    }

    fn to_link(&self, scene: &mut Scene) {
        (scene.find, scene.as_table) = (self.find.clone(), self.as_table);
    }
}

/// A callback that changes how the records are looked at.
fn on_browse<T: 'static>(app: &App, change: impl Fn(&mut Browsing, T) + 'static) -> Callback<T> {
    app.on(move |state, value| change(state.local_mut::<Browsing>(), value))
}

/// A callback that changes the filter or the order. The inspector moves to the new first row.
fn on_find<T: 'static>(app: &App, change: impl Fn(&mut Find, T) + 'static) -> Callback<T> {
    app.on(move |state, value| {
        let browsing = state.local_mut::<Browsing>();
        change(&mut browsing.find, value);
        browsing.is_stopped = false;
        state.select_record(None);
    })
}

#[derive(Properties, PartialEq)]
struct RecordsProps {
    pub hidden: bool,
}

/// Everything between the input and the inspector, when there is more than one record.
#[component]
fn Records(&RecordsProps { hidden }: &RecordsProps) -> Html {
    let app = use_app();
    let run = driver::use_driver(&app);
    let range = use_state_eq(|| VirtualList::FIRST_RANGE);
    let (browsing, opened) = (&app.local::<Browsing>(), app.opened.clone().unwrap_or_default());
    let status = &opened.status;
    let (start, count, as_table) = (range.start, range.len() as u32, browsing.as_table);
    let answer = use_query(Some(GetRows { start, count, as_table, revision: status.revision }));
    let rows = answer.value.unwrap_or_default();
    let paths: &[String] = if as_table && rows.is_table { &rows.columns } else { &[] };
    html! {
        <div class="records stack" role="group" aria-label="Records" {hidden}>
            {findings(status)}
            <div class="panel">
                if !app.host.compact() {
                    {find::bar(&app, status, paths)}
                    if status.has_positions { <TimeChart /> }
                    {find::repeated(&app, status)}
                }
                if let Some(problem) = run.problem.as_ref().or(answer.error.as_ref()) { {message("error", problem)} }
                <Grid rows={rows.clone()} is_fresh={answer.is_fresh} blank={blank(status, &run)} on_range={setting(&range)} />
                <div class="row records-foot">
                    {progress::summary(&app, status, &run)}
                    if !app.host.compact() {
                        <div class="row push">
                            {order_menu(&app, status)}
                            {layout_switch(&app)}
                            if as_table { <ColumnsButton paths={paths.to_vec()} /> }
                            <ExportMenu has_matches={run.is_current && run.is_filtered() && status.rows > 0} />
                        </div>
                    }
                </div>
                {progress::lanes(&app, status)}
            </div>
            <Findings findings={find::unsearched(browsing, status)} />
        </div>
    }
}

/// The notes on hidden records and skipped files are folded away: a healthy log has them, and the switches count them.
fn findings(status: &Status) -> Html {
    let (notes, others): (Vec<_>, Vec<_>) = status.findings.iter().cloned().partition(|finding| {
        use Code::{AbortedRecords, DeletedRecords, FilesPassedOver, HeldBack};
        finding.severity == Severity::Info
            && matches!(finding.code, AbortedRecords | DeletedRecords | FilesPassedOver | HeldBack)
    });
    html! {
        <>
            <Findings findings={others} />
            if !notes.is_empty() {
                <details class="records-notes" open={status.records == 0 && status.phase != Phase::Indexing}>
                    <summary class="muted small">{"What is left out, and why"}</summary>
                    <Findings findings={notes} />
                </details>
            }
        </>
    }
}

/// What stands in place of an empty list. An error says more by itself.
fn blank(status: &Status, run: &WorkStatus) -> Option<String> {
    let text = match (status.phase, status.hidden_matches) {
        (Phase::Indexing | Phase::Searching, _) => "Nothing so far.".into(),
        (_, 1) => "Only 1 hidden record matches. A switch above shows it.".into(),
        (_, many @ 2..) => {
            format!("Only {} hidden records match. A switch above shows them.", count(many.into()))
        }
        _ if run.is_filtered() => "No record matches.".into(),
        _ => "There is no record that a consumer would get.".into(),
    };
    run.problem.is_none().then_some(text)
}

fn order_menu(app: &App, status: &Status) -> Html {
    let all = [
        (Order::Time, "Time"),
        (Order::Offset, "Offset"),
        (Order::Size, "Largest first"),
        (Order::Input, "As read"),
    ];
    let (orders, names): (Vec<_>, Vec<_>) = all
        [if status.has_positions || status.order == Order::Time { 0 } else { 2 }..]
        .iter()
        .copied()
        .unzip();
    let current = app.local::<Browsing>().find.order.unwrap_or(status.order);
    let chosen = orders.iter().position(|&order| order == current).unwrap_or(0);
    select("Order", &names, chosen, on_find(app, move |find, index: usize| find.order = Some(orders[index])))
}

fn layout_switch(app: &App) -> Html {
    let on_change = on_browse(app, |browsing, index| browsing.as_table = index == 1);
    segmented("Layout", "", &["List", "Table"], app.local::<Browsing>().as_table.into(), on_change)
}
