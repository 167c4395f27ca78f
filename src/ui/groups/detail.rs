//! One group: its facts, the plot of one partition, and its tables.

use yew::prelude::*;

use super::plot::Plot;
use super::{caveats, left_out, record_link, rewinds_badge, tables};
use crate::protocol::groups::{DescribeGroup, GroupDetail, PartitionHistory, Rewind};
use crate::ui::display::{count, plural, time};
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{Tabs, message, safe_text, search_field, setting};

/// Rewinds that are spelled out below the plot.
const LISTED_REWINDS: usize = 5;

/// With more partitions than this, they can be filtered.
const FEW_PARTITIONS: u32 = 12;

#[derive(Properties, PartialEq)]
pub struct DetailProps {
    pub id: String,
}

#[component]
pub fn Detail(DetailProps { id }: &DetailProps) -> Html {
    let app = use_app();
    let (filter, chosen_tab) = (use_state_eq(String::new), use_state_eq(|| None));
    let answer = use_query(Some(DescribeGroup {
        id: id.clone(),
        filter: (*filter).clone(),
        plotted: app.view.plotted.clone(),
    }));
    let Some(Some(group)) = answer.value.as_deref() else {
        return answer.error.map(|problem| message("error", &problem)).unwrap_or_default();
    };
    let has_offsets = group.partitions.total > 0 || !filter.is_empty();
    let selected = chosen_tab.unwrap_or(usize::from(!has_offsets));
    let tabs = [
        ("Offsets", group.partitions.total),
        ("Members", group.members.total),
        ("Rebalances", group.rebalances.total),
    ];
    let id = id.clone();
    let on_plot =
        app.on(move |state, name| (state.view.group, state.view.plotted) = (Some(id.clone()), Some(name)));
    let table = match selected {
        0 => tables::offsets(&app, group, on_plot),
        1 => tables::members(&app, group),
        _ => tables::rebalances(&app, group),
    };
    html! {
        <div class="stack group">
            {heading(group)}
            {caveats(&group.caveats)}
            if let Some(history) = group.plotted.as_ref().filter(|history| !history.curve.is_empty()) {
                {figure(&app, group, history)}
            }
            <div class="panel">
                <div class="panel-head">
                    <Tabs label="About the group" {selected} on_select={setting(&chosen_tab).reform(Some)}
                        tabs={tabs.map(|(name, total)| (name, Some(count(total.into())))).to_vec()} />
                    if selected == 0 && (group.partitions.total > FEW_PARTITIONS || !filter.is_empty()) {
                        {search_field("Find a partition", "push", &filter)}
                    }
                </div>
                <div class="group-table" role="tabpanel" aria-label={tabs[selected].0} tabindex="0">{table}</div>
            </div>
        </div>
    }
}

fn heading(GroupDetail { summary, facts, .. }: &GroupDetail) -> Html {
    let fact =
        |(name, value): &(String, String)| html! { <div><dt>{name}</dt><dd>{safe_text(value)}</dd></div> };
    html! {
        <div>
            <div class="row">
                <h2>{safe_text(&summary.id)}</h2>
                if summary.is_deleted { <span class="badge">{"deleted"}</span> }
                {rewinds_badge(summary.rewinds)}
            </div>
            <dl class="group-facts">{facts.iter().map(fact).collect::<Html>()}</dl>
        </div>
    }
}

fn figure(app: &App, group: &GroupDetail, history: &PartitionHistory) -> Html {
    let rebalances: Vec<_> =
        group.rebalances.items.iter().filter_map(|rebalance| rebalance.epoch.and(rebalance.time)).collect();
    let rewinds = &history.rewinds.items[..history.rewinds.items.len().min(LISTED_REWINDS)];
    html! {
        <figure class="panel">
            <figcaption class="panel-head">
                <strong class="clip">{tables::partition_name(history)}</strong>
                <span class="muted">{plural(history.commits.into(), "commit")}</span>
                <span class="push muted small legend">
                    <span class="key-commit">{"committed offset"}</span>
                    if !rewinds.is_empty() { <span class="key-rewind">{"rewind"}</span> }
                    if !rebalances.is_empty() { <span class="key-rebalance">{"rebalance"}</span> }
                </span>
            </figcaption>
            <Plot history={history.clone()} period={group.period} {rebalances} />
            if !rewinds.is_empty() {
                <ul class="rewinds">{rewinds.iter().map(|rewind| rewind_item(app, rewind)).collect::<Html>()}</ul>
                {left_out(rewinds.len(), history.rewinds.total, "rewind")}
            }
        </figure>
    }
}

fn rewind_item(app: &App, rewind: &Rewind) -> Html {
    let cause = if rewind.follows_deletion { ", after its offset had been deleted" } else { "" };
    html! {
        <li>
            <strong class="toned tone-error">{"↓ Went back "}{count(rewind.distance())}</strong>
            {format!(" from {} to {}{cause}, at ", rewind.from, rewind.to.offset)}
            {record_link(app, rewind.record, (time(rewind.to.time) + " UTC").into())}
        </li>
    }
}
