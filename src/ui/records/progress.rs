//! How many rows there are, and how far the work has come: in all, and in each partition.

use yew::prelude::*;

use super::Browsing;
use super::{driver::WorkStatus, on_browse};
use crate::protocol::records::{Phase, Progress, Status};
use crate::ui::display::{count, duration, plural, size};
use crate::ui::state::App;
use crate::ui::widgets::{Icon, button, safe_text, visible};

/// Partitions drawn at once. Finished ones make way for the others.
const MAX_LANES: usize = 48;
/// Below this the work is over before anyone has read about it.
const NOTICEABLE_BYTES: u64 = 1 << 20;

fn bar(name: &str, done: f64) -> Html {
    html! { <progress aria-label={visible(name)} max="100" value={((done * 100.0) as u32).to_string()} /> }
}

/// The count of rows, and the work in progress with its way out.
pub fn summary(app: &App, status: &Status, run: &WorkStatus) -> Html {
    let (is_stopped, is_filtered) = (run.is_stopped(), run.is_filtered());
    let (phase, done) =
        (run.phase(status), if run.phase(status) == status.phase { status.done() } else { 0.0 });
    let records = plural(status.records.into(), "record");
    let tally = if is_filtered { format!("{} of {records}", count(status.rows.into())) } else { records };
    let activity = match phase {
        Phase::Indexing => "Indexing",
        Phase::Searching => "Searching",
        Phase::Checking => "Counting findings",
        Phase::Done if app.local::<Browsing>().find.filter.search.text.is_empty() => "Read all",
        Phase::Done => "Searched all",
    };
    let (bytes, is_done) = (status.bytes(), phase == Phase::Done);
    let is_shown = run.problem.is_none() && (bytes >= NOTICEABLE_BYTES || run.took > 300 || is_stopped);
    let stop = on_browse(app, move |browsing, _| browsing.is_stopped = !is_stopped);
    html! {
        <div class="row records-progress" data-phase={<&str>::from(phase)}>
            // Announced when the count is final, and not at each step.
            <strong role="status" aria-busy={(!is_done && !is_stopped).then_some("true")}>{tally}</strong>
            if status.rows > 0 && status.hidden_matches > 0 {
                <span class="muted">{format!("and {} hidden", count(status.hidden_matches.into()))}</span>
            }
            if status.phase == Phase::Indexing {
                <span class="badge tone-warning" title="Order and transactions are settled once every file is indexed">
                    {"provisional"}
                </span>
            }
            if is_shown && is_done {
                <span class="finished muted">
                    {Icon::CHECK.view()}{activity}{" "}{size(bytes)}
                    if run.took >= 200 { {" in "}{duration(run.took)} }
                </span>
            } else if is_shown {
                {bar(activity, done)}
                <span class="muted">
                    {activity}
                    if is_stopped {
                        {format!(" stopped at {}%", (done * 100.0) as u32)}
                    } else if let Some(left) = run.left {
                        {format!(", {} left", duration(left.max(1000)))}
                    }
                </span>
                {button("small", None, if is_stopped { "Resume" } else { "Cancel" }, stop)}
            }
        </div>
    }
}

/// A bar for each partition, while there is work left and more than one.
pub fn lanes(app: &App, status: &Status) -> Html {
    let is_busy = matches!(status.phase, Phase::Indexing | Phase::Searching) && !app.host.compact();
    if !is_busy || status.progress.len() < 2 || status.bytes() < NOTICEABLE_BYTES {
        return Html::default();
    }
    let is_crowded = status.progress.len() > MAX_LANES;
    let lanes = status.progress.iter().filter(|lane| !is_crowded || lane.done < 1.0).take(MAX_LANES);
    let lane = |Progress { name, done, .. }: &Progress| {
        html! { <li>{bar(name, (*done).into())}<span class="clip">{safe_text(name)}</span></li> }
    };
    html! { <ul class="records-lanes" aria-label="Progress by partition">{for lanes.map(lane)}</ul> }
}
