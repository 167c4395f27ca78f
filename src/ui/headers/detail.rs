//! Beside the Headers tab: the headers' exact bytes, and all there is to say about the selected one.

use yew::prelude::*;

use super::list::HeadersProps;
use super::{fact, select_found, selected};
use crate::protocol::headers::{DescribeHeader, FindHeader, HeaderBytes, HeaderCost, HeaderDescription};
use crate::ui::display::{count, plural};
use crate::ui::query::use_query;
use crate::ui::state::use_app;
use crate::ui::widgets::{HexView, message, paragraph, safe_lines, safe_text, select, setting};

#[component]
pub fn HeaderPane(HeadersProps { overview }: &HeadersProps) -> Html {
    let (app, record) = (use_app(), overview.record);
    let position = selected(&app, overview);
    let (range, picked) = (use_state_eq(|| HexView::FIRST_RANGE), use_state_eq(|| None::<u32>));
    let chosen = use_state_eq(|| None::<(u32, String)>);
    let format = chosen.as_ref().filter(|(of, _)| *of == position).map(|(_, format)| format.clone());
    let window = use_query(Some(HeaderBytes { record, bytes: (*range).clone() })).value.unwrap_or_default();
    let answer = use_query(Some(DescribeHeader { record, position, format })).value;
    let header = answer.as_deref().and_then(Option::as_ref);

    let bytes = header.map_or(0..0, |header| header.bytes.clone());
    let cursor = picked.filter(|at| bytes.contains(at) || *at == 0 && position == 0);
    let on_pick = Callback::from(move |at| {
        picked.set(Some(at));
        select_found(&app, &FindHeader::AtByte(record, at));
    });
    let on_format = Callback::from(move |format| chosen.set(Some((position, format))));
    html! {
        <div class="pane header-pane">
            <div class="panel-head">
                <strong>{"Bytes"}</strong>
                <span class="muted small">{"the count, then each key and value after its length"}</span>
            </div>
            <HexView label="Header bytes" {window} selected={bytes} {cursor} {on_pick} on_range={setting(&range)} />
            <div class="header-detail stack" role="group" aria-label="The selected header" tabindex="0">
                {header.map(|header| description(header, on_format))}
            </div>
        </div>
    }
}

fn description(header: &HeaderDescription, on_format: Callback<String>) -> Html {
    html! {
        <>
            <div class="row">
                <strong class="mono">{safe_text(&header.key)}</strong>
                if let Some((family, _)) = &header.known { <span class="badge tone-info">{family}</span> }
            </div>
            if let Some((_, about)) = &header.known { {paragraph("muted", about)} }
            {for header.problems.iter().map(|problem| message("warning", problem))}
            if !header.parts.is_empty() { <dl class="facts">{for header.parts.iter().map(fact)}</dl> }
            if let Some((summary, clients)) = &header.repeats {
                <p>{summary}{" Clients see:"}</p>
                <dl class="facts">{for clients.iter().map(fact)}</dl>
            }
            {value(header, on_format)}
            {arithmetic(header.cost)}
        </>
    }
}

fn value(header: &HeaderDescription, on_format: Callback<String>) -> Html {
    if header.formats.is_empty() {
        return paragraph(
            "",
            "The value is null: its length is −1. An empty value has the length 0, and costs the same.",
        );
    }
    if header.cost.value == 0 {
        return paragraph(
            "",
            "The value is empty: its length is 0. A null value has the length −1, and costs the same.",
        );
    }
    let titles: Vec<_> = header
        .formats
        .iter()
        .map(|it| [it.title.as_str(), if it.fits { "" } else { " (does not fit)" }].concat())
        .collect();
    let titles: Vec<_> = titles.iter().map(String::as_str).collect();
    let names: Vec<_> = header.formats.iter().map(|it| it.format.clone()).collect();
    html! {
        <>
            <div class="row">{select("Read the value as", &titles, header.format, on_format.reform(move |index: usize| names[index].clone()))}</div>
            if !header.reading.is_empty() { <pre>{safe_lines(&header.reading)}</pre> }
        </>
    }
}

fn arithmetic(cost: HeaderCost) -> Html {
    let terms = [
        ("paint-length", cost.key_varint, "varint"),
        ("paint-name", cost.key, "key"),
        ("paint-length", cost.value_varint, "varint"),
        ("paint-text", cost.value, "value"),
    ];
    let term = |(paint, bytes, name): (&'static str, u32, &'static str)| {
        html! { <li><span class={classes!(paint, "swatch")} />{count(bytes.into())}{" "}{name}</li> }
    };
    html! { <ul class="row legend">{for terms.map(term)}<li>{"= "}{plural(cost.total(), "byte")}</li></ul> }
}
