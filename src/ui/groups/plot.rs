//! Committed offsets over time, as SVG. A rewind is a thick arrow that points down.

use yew::prelude::*;

use crate::protocol::groups::{PartitionHistory, Rewind};
use crate::ui::display::{count, plural, time};
use crate::ui::widgets::use_size;

/// The largest rewinds that are drawn.
const MAX_ARROWS: usize = 50;

const HEIGHT: i32 = 210;
const SPARKLINE: (i32, i32) = (140, 22);

/// A digit's width, and the room that a label on the time axis needs, in pixels.
const DIGIT: i32 = 7;
const TIME_LABEL: i32 = 110;

/// Seconds between labels on the time axis, up to a week.
const TIME_STEPS: [i64; 15] =
    [1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 10_800, 21_600, 86_400, 604_800];
const DAY_MILLIS: i64 = 86_400_000;

/// Maps a range of numbers onto a range of pixels.
#[derive(Clone, Copy)]
struct Scale {
    numbers: (i64, i64),
    pixels: (i32, i32),
}

impl Scale {
    fn at(self, number: i64) -> i32 {
        let Self { numbers: (low, high), pixels: (start, end) } = self;
        let share = if low < high {
            number.max(low).min(high).abs_diff(low) as f64 / self.span() as f64
        } else {
            0.5
        };
        start + (share * f64::from(end - start)) as i32
    }

    fn span(self) -> u64 {
        self.numbers.0.abs_diff(self.numbers.1)
    }

    /// The multiples of `step` on it, or its start if there is none.
    fn ticks(self, step: i64) -> Vec<i64> {
        let (low, high) = self.numbers;
        let first = low.checked_add((step - low.rem_euclid(step)) % step);
        let ticks =
            std::iter::successors(first, |tick| tick.checked_add(step)).take_while(|&tick| tick <= high);
        let ticks: Vec<_> = ticks.collect();
        if ticks.is_empty() { vec![low] } else { ticks }
    }
}

/// The smallest of 1, 2, 5, 10, 20… that is at least `least`.
fn round_step(least: u64) -> i64 {
    let power = 10_u64.pow(least.max(1).ilog10());
    let step = [1, 2, 5].into_iter().map(|digit| power.saturating_mul(digit)).find(|&step| step >= least);
    step.unwrap_or(power.saturating_mul(10)).min(i64::MAX as u64) as i64
}

fn offset_range(history: &PartitionHistory) -> (i64, i64) {
    let offsets = history.curve.iter().map(|point| (point.offset, point.offset));
    offsets.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// An offset holds until the next commit, so the line is made of steps. It ends in a dot.
fn lines(history: &PartitionHistory, x: Scale, y: Scale, arrowhead: i32) -> Html {
    let (mut steps, mut end) = (String::new(), String::new());
    for point in &history.curve {
        let (across, up) = (x.at(point.time), y.at(point.offset));
        end = format!("M{across} {up}h0");
        steps += &if steps.is_empty() { end.clone() } else { format!("H{across}V{up}") };
    }
    let arrow = |rewind: &Rewind| {
        let (across, top, tip) = (x.at(rewind.to.time), y.at(rewind.from), y.at(rewind.to.offset));
        let (wide, half, tall) = (2 * arrowhead, arrowhead, 2 * arrowhead);
        html! { <path class="rewind" d={format!("M{across} {top}V{tip}l-{half}-{tall}h{wide}l-{half} {tall}")} /> }
    };
    html! {
        <>
            <path class="commits" d={steps} />
            <path class="commits latest" d={end} />
            {history.rewinds.items.iter().take(MAX_ARROWS).map(arrow).collect::<Html>()}
        </>
    }
}

/// A partition's history in a table cell, scaled to its own offsets.
pub fn sparkline(history: &PartitionHistory, period: (i64, i64)) -> Html {
    let (width, height) = SPARKLINE;
    let x = Scale { numbers: period, pixels: (3, width - 3) };
    let y = Scale { numbers: offset_range(history), pixels: (height - 3, 3) };
    html! {
        <svg class="sparkline" width={width.to_string()} height={height.to_string()} role="img"
            aria-label={plural(history.commits.into(), "commit")}>{lines(history, x, y, 2)}</svg>
    }
}

#[derive(Properties, PartialEq)]
pub struct PlotProps {
    pub history: PartitionHistory,
    pub period: (i64, i64),
    /// Their times.
    pub rebalances: Vec<i64>,
}

/// A partition's history with its axes, as wide as its parent.
#[component]
pub fn Plot(PlotProps { history, period, rebalances }: &PlotProps) -> Html {
    let node = use_node_ref();
    let width = (use_size(&node).0 as i32).max(280);
    let y = Scale { numbers: offset_range(history), pixels: (HEIGHT - 34, 26) };
    let left = 20 + DIGIT * y.numbers.1.to_string().len() as i32;
    let x = Scale { numbers: *period, pixels: (left + 6, width - 20) };
    let during = rebalances.iter().filter(|time| (period.0..=period.1).contains(time));
    let rebalances: String =
        during.map(|&time| format!("M{} {}V{}", x.at(time), y.pixels.1, y.pixels.0)).collect();
    let description = format!(
        "Committed offsets between {} and {}, from {} until {} UTC, with {}",
        y.numbers.0,
        y.numbers.1,
        time(period.0),
        time(period.1),
        plural(history.rewinds.total.into(), "rewind"),
    );
    html! {
        <div class="plot" ref={node}>
            <svg width={width.to_string()} height={HEIGHT.to_string()} role="img" aria-label={description}>
                {offset_axis(x, y)}
                {time_axis(x, y)}
                <path class="rebalance" d={rebalances} />
                {lines(history, x, y, 4)}
                {history.rewinds.items.first().map(|largest| rewind_label(largest, x, y))}
            </svg>
            <p class="muted small">{format!("{:.19} to {:.19} UTC", time(period.0), time(period.1))}</p>
        </div>
    }
}

fn offset_axis(x: Scale, y: Scale) -> Html {
    let tick = |offset: i64| {
        let (height, (left, right)) = (y.at(offset), x.pixels);
        html! {
            <>
                <path class="grid" d={format!("M{} {height}.5H{right}", left - 6)} />
                {label("end", (left - 12, height + 4), offset.to_string())}
            </>
        }
    };
    y.ticks(round_step(y.span() / 5 + 1)).into_iter().map(tick).collect()
}

fn time_axis(x: Scale, y: Scale) -> Html {
    let least = x.span() / ((x.pixels.1 - x.pixels.0) / TIME_LABEL).max(2) as u64 + 1;
    let usual = TIME_STEPS.into_iter().map(|seconds| seconds * 1000).find(|&step| step as u64 >= least);
    let step = match usual {
        Some(_) if least <= 500 => round_step(least),
        Some(step) => step,
        None => round_step(least / DAY_MILLIS as u64 + 1).saturating_mul(DAY_MILLIS),
    };
    // The part of `2026-09-21 14:13:20.000` that changes from one label to the next.
    let part = match step {
        ..1000 => 11..23,
        1000..60_000 => 11..19,
        DAY_MILLIS.. => 0..10,
        _ if x.span() > DAY_MILLIS as u64 => 5..16,
        _ => 11..16,
    };
    let tick = |millis: i64| {
        let (across, bottom, text) = (x.at(millis), y.pixels.0, time(millis));
        let text = text.get(part.clone()).unwrap_or(&text);
        let centre = across.min(x.pixels.1 + 16 - DIGIT * text.len() as i32 / 2);
        html! {
            <>
                <path class="grid" d={format!("M{across}.5 {}v6", bottom + 6)} />
                {label("middle", (centre, bottom + 25), text.to_owned())}
            </>
        }
    };
    x.ticks(step).into_iter().map(tick).collect()
}

fn rewind_label(rewind: &Rewind, x: Scale, y: Scale) -> Html {
    let across = x.at(rewind.to.time);
    let side = if across > x.pixels.0.midpoint(x.pixels.1) { "end distance" } else { "distance" };
    label(side, (across, y.at(rewind.from) - 8), format!("−{}", count(rewind.distance())))
}

fn label(class: &'static str, (x, y): (i32, i32), text: String) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{text}</text> }
}
