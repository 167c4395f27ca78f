//! The controls that choose which records are rows.

use std::collections::BTreeSet;

use yew::prelude::*;

use super::{Browsing, on_find};
use crate::protocol::records::{Filter, Hideable, Repeated, Scope, Status, Switch};
use crate::protocol::{Code, Finding, Isolation};
use crate::ui::display::{count, plural};
use crate::ui::findings::{look, tone};
use crate::ui::state::App;
use crate::ui::widgets::{Icon, aria, button, checkbox, select, value_of, visible};

/// `paths` are the table's columns, which can be searched one at a time.
pub fn bar(app: &App, status: &Status, paths: &[String]) -> Html {
    let filter = &app.local::<Browsing>().find.filter;
    let toggle = |symbol: &'static str,
                  name: &'static str,
                  is_on: bool,
                  field: fn(&mut Filter) -> &mut bool| {
        html! {
            <button type="button" class="button quiet small mono" title={name} aria-label={name} aria-pressed={aria(is_on)}
                onclick={on_find(app, move |find, _| *field(&mut find.filter) = !is_on)}>{symbol}</button>
        }
    };
    let clear = on_find(app, |find, _| {
        find.filter = Filter { control_records: find.filter.control_records, ..Filter::default() }
    });
    html! {
        <div class="row records-find" role="search" aria-label="Find records">
            <div class="find-text">
                {Icon::SEARCH.view()}
                {text_field(app, "Find", "Find in records", &filter.search.text, |filter| &mut filter.search.text)}
                {toggle("Aa", "Match case", filter.search.match_case, |filter| &mut filter.search.match_case)}
                {toggle(".*", "Regular expression", filter.search.is_regex, |filter| &mut filter.search.is_regex)}
            </div>
            {scope_menu(app, &filter.search.scope, paths)}
            {place_menus(app, status, filter)}
            if status.has_positions {
                <div class="find-range">
                    {text_field(app, "From", "From time or offset", &filter.from, |filter| &mut filter.from)}
                    {text_field(app, "Until", "Until time or offset", &filter.until, |filter| &mut filter.until)}
                </div>
            }
            if filter.narrows() { {button("quiet", Some(Icon::CLOSE), "Clear filter", clear)} }
            {bounds(status)}
        </div>
    }
}

fn text_field(
    app: &App,
    name: &'static str,
    hint: &'static str,
    text: &str,
    field: fn(&mut Filter) -> &mut String,
) -> Html {
    let oninput = on_find(app, move |find, text| *field(&mut find.filter) = text)
        .reform(|event: InputEvent| value_of(&event));
    html! {
        <input type="text" aria-label={name} placeholder={hint} spellcheck="false" autocomplete="off" autocapitalize="off"
            value={text.to_owned()} {oninput} />
    }
}

fn scope_menu(app: &App, scope: &Scope, paths: &[String]) -> Html {
    let mut names = vec!["record", "key", "value", "headers"];
    let current = match scope {
        Scope::Column(path) if !paths.contains(path) => Some(path),
        _ => None,
    };
    names.extend(
        paths.iter().chain(current).map(String::as_str).filter(|path| !matches!(*path, "key" | "value")),
    );
    let scopes: Vec<_> = names.iter().map(|name| Scope::named(name)).collect();
    let chosen = scopes.iter().position(|other| other == scope).unwrap_or(0);
    select(
        "In",
        &names,
        chosen,
        on_find(app, move |find, index: usize| find.filter.search.scope = scopes[index].clone()),
    )
}

/// A menu of topics and one of partitions, each when there is a choice.
fn place_menus(app: &App, status: &Status, filter: &Filter) -> Html {
    let topics: BTreeSet<&String> = status.partitions.iter().filter_map(|it| it.topic.as_ref()).collect();
    let of_topic = status.partitions.iter().filter(|it| filter.topic.is_none() || filter.topic == it.topic);
    let numbers: BTreeSet<i32> = of_topic.filter_map(|it| it.number).collect();
    let menu =
        |label, names: Vec<String>, chosen: Option<String>, choose: fn(&mut Filter, Option<&String>)| {
            let index =
                names.iter().position(|name| Some(name) == chosen.as_ref()).map_or(0, |index| index + 1);
            let (listed, is_choice) = (names.clone(), names.len() > 1);
            let on_change = on_find(app, move |find, index: usize| {
                choose(&mut find.filter, listed.get(index.wrapping_sub(1)))
            });
            let names: Vec<&str> = ["all"].into_iter().chain(names.iter().map(String::as_str)).collect();
            is_choice.then(|| select(label, &names, index, on_change))
        };
    let (numbers, number) =
        (numbers.iter().map(i32::to_string).collect(), filter.partition.map(|number| number.to_string()));
    html! {
        <>
            {menu("Topic", topics.into_iter().cloned().collect(), filter.topic.clone(), |filter, topic| (filter.topic, filter.partition) = (topic.cloned(), None))}
            {menu("Partition", numbers, number, |filter, number| filter.partition = number.and_then(|number| number.parse().ok()))}
        </>
    }
}

/// Each finding that records have, once, as a switch that keeps only those; then the records that are hidden.
pub fn repeated(app: &App, status: &Status) -> Html {
    let filter = &app.local::<Browsing>().find.filter;
    let chip = |Repeated { finding, records }: &Repeated| {
        let (code, (icon, noun)) = (finding.code.name(), look(finding.severity));
        let is_on = filter.finding.as_deref() == Some(code);
        html! {
            <button type="button" class={tone("button small", finding.severity)} aria-pressed={aria(is_on)}
                title={visible(&finding.problem)}
                onclick={on_find(app, move |find, _| find.filter.finding = (!is_on).then(|| code.to_owned()))}>
                {icon.view()}<span class="unseen">{noun}{" "}</span>{code}{" "}
                <span class="muted">{plural((*records).into(), "record")}</span>
            </button>
        }
    };
    html! {
        if !status.repeated.is_empty() || !status.switches.is_empty() {
            <div class="row records-kinds">
                {for status.repeated.iter().map(chip)}
                <div class="row push">{for status.switches.iter().map(|it| switch(app, status, it))}</div>
            </div>
        }
    }
}

fn switch(app: &App, status: &Status, &Switch { shows, records, hidden_matches }: &Switch) -> Html {
    let options = &app.view.options;
    let (what, is_on, on_change) = match shows {
        Hideable::Uncommitted => (
            match status.aborted {
                0 => "undecided",
                aborted if aborted == records => "aborted",
                _ => "aborted and undecided",
            },
            options.isolation == Isolation::ReadUncommitted,
            app.on(|state, is_on| {
                state.options_mut().isolation =
                    if is_on { Isolation::ReadUncommitted } else { Isolation::ReadCommitted };
            }),
        ),
        Hideable::Deleted => {
            ("deleted", options.deleted, app.on(|state, is_on| state.options_mut().deleted = is_on))
        }
        Hideable::Markers => (
            "markers",
            app.local::<Browsing>().find.filter.control_records,
            on_find(app, |find, is_on| find.filter.control_records = is_on),
        ),
    };
    let matching = match hidden_matches {
        0 => String::new(),
        1 => "; 1 match".into(),
        many => format!("; {} matches", count(many.into())),
    };
    checkbox(&format!("Show {what} ({}{matching})", count(records.into())), is_on, on_change)
}

/// What From and Until were taken as.
fn bounds(Status { bounds, .. }: &Status) -> Html {
    let text = match bounds {
        [Some(from), Some(until)] => format!("From {from} until {until}"),
        [Some(from), None] => format!("From {from}"),
        [None, Some(until)] => format!("Until {until}"),
        // An empty node keeps its place. Without one, Yew would make the fields before it anew, and the focus be lost.
        [None, None] => return Html::default(),
    };
    html! { <p class="find-bounds muted small">{text}</p> }
}

/// Why a search may have missed what is there.
pub fn unsearched(browsing: &Browsing, status: &Status) -> Vec<Finding> {
    let is_in_vain = status.rows == 0 && !browsing.find.filter.search.text.is_empty();
    let undecoded = status.repeated.iter().filter(|it| is_in_vain && it.finding.code == Code::SchemaMissing);
    let explain = |Repeated { finding, records }: &Repeated| Finding {
        problem: format!(
            "Field names and numbers cannot be found in {} without a schema.",
            plural((*records).into(), "record")
        ),
        advice: format!("{} {}", finding.problem, finding.advice),
        place: None,
        ..finding.clone()
    };
    status.filter_findings.iter().cloned().chain(undecoded.map(explain)).collect()
}
