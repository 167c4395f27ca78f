//! The Size tab: where a record's bytes go, which limits it passes, what its headers add up to, and its partition.

use yew::prelude::*;

use super::list::HeadersProps;
use super::{limit_field, limit_reset};
use crate::protocol::Code;
use crate::protocol::headers::{
    Cost, JAVA_MAX_REQUEST_SIZE, LIBRDKAFKA_MAX_MESSAGE_BYTES, Placement, Weigh, Weight,
};
use crate::protocol::inspect::{Overview, PartState};
use crate::ui::display::{count, percent, plural, size};
use crate::ui::query::use_query;
use crate::ui::state::{App, Local, ResetBy, use_app};
use crate::ui::widgets::{Icon, NumberField, safe_text};

/// The figures that the user can change to match their cluster. They stay from record to record.
#[derive(Clone, Copy, PartialEq)]
struct Cluster {
    java_limit: u64,
    librdkafka_limit: u64,
    records: u64,
    replicas: u64,
    partitions: u64,
}

impl Local for Cluster {
    const RESET_BY: ResetBy = ResetBy::Nothing;
}

impl Default for Cluster {
    fn default() -> Self {
        Self {
            java_limit: JAVA_MAX_REQUEST_SIZE,
            librdkafka_limit: LIBRDKAFKA_MAX_MESSAGE_BYTES,
            records: 1_000_000,
            replicas: 3,
            partitions: 12,
        }
    }
}

#[component]
pub fn SizeTab(HeadersProps { overview }: &HeadersProps) -> Html {
    let app = use_app();
    let partitions = app.local::<Cluster>().partitions.try_into().unwrap_or(u32::MAX);
    let Some(weight) = use_query(Some(Weigh { record: overview.record, partitions })).value else {
        return Html::default();
    };
    html! {
        <div class="size-tab">
            {section("whole", "Where the bytes go", split(&weight.cost, overview))}
            {section("whole", "Size limits", limits(&app, &weight, overview))}
            if overview.headers.is_some_and(|headers| headers > 0) { {section("", "What the headers add up to", fleet(&app, &weight.cost))} }
            if !weight.placements.is_empty() { {section("", "The key's partition", placements(&app, &weight, overview))} }
        </div>
    }
}

fn section(class: &'static str, title: &'static str, content: Html) -> Html {
    html! { <div class={classes!("stack", class)} role="group" aria-label={title}><h3 class="caption">{title}</h3>{content}</div> }
}

fn field(app: &App, label: &'static str, class: &'static str, figure: fn(&mut Cluster) -> &mut u64) -> Html {
    let on_change = app.on(move |state, number| *figure(state.local_mut::<Cluster>()) = number);
    html! { <NumberField {label} {class} value={*figure(&mut { *app.local::<Cluster>() })} {on_change} /> }
}

fn split(cost: &Cost, overview: &Overview) -> Html {
    let parts = [
        ("tone-violet", "batch overhead", cost.overhead),
        ("tone-pink", "key", cost.key),
        ("tone-blue", "value", cost.value),
        ("tone-teal", "header keys", cost.header_keys),
        ("tone-green", "header values", cost.header_values),
        ("tone-amber", "varints", cost.varints),
    ];
    let parts = || parts.into_iter().filter(|&(.., bytes)| bytes > 0);
    let segment = |(tone, name, bytes): (&'static str, &'static str, u64)| {
        html! { <span class={tone} title={name} ~style={format!("flex-grow:{bytes}")}>{(bytes * 8 > cost.batch()).then_some(name)}</span> }
    };
    let entry = |(tone, name, bytes): (&'static str, &'static str, u64)| {
        html! { <li><span class={classes!(tone, "swatch")} />{name}{" "}<strong>{count(bytes)}</strong>{percent(bytes, cost.batch())}</li> }
    };
    let is_unknown = |part| matches!(part, &PartState::Absent | &PartState::NullOr(_));
    let untold = match (is_unknown(&overview.key), is_unknown(&overview.value)) {
        (true, true) => " The input does not tell the key or the value, so neither is counted.",
        (true, false) => " The input does not tell the key, so it is not counted.",
        (false, true) => " The input does not tell the value, so it is not counted.",
        (false, false) => "",
    };
    html! {
        <>
            <div class="bar" aria-hidden="true">{for parts().map(segment)}</div>
            <ul class="row legend">{for parts().map(entry)}</ul>
            <p><strong>{plural(cost.batch(), "byte")}</strong>{" as an uncompressed batch of its own."}<span class="muted">{untold}</span></p>
        </>
    }
}

fn limits(app: &App, weight: &Weight, overview: &Overview) -> Html {
    let (cost, cluster) = (weight.cost, app.local::<Cluster>());
    let (batch, how) = match &weight.stored {
        Some((size, batch)) => (*size, format!("Its {batch}, as stored.")),
        None => (
            cost.batch(),
            "It measures the compressed batch. Compression is unknown here, so none is assumed.".to_owned(),
        ),
    };
    let refusal = if weight.stored.is_some() { "Refused" } else { "Refused uncompressed" };
    let lacks_value = overview.value == PartState::Absent
        && overview.findings.iter().any(|it| it.code == Code::BytesNotShown);
    let verdict = |words, measured, limit, controls| verdict(words, measured, limit, lacks_value, controls);
    let topic_limit = html! { <>{limit_field(app)}{limit_reset(app)}</> };
    let java = field(app, "max.request.size", "long-number", |it| &mut it.java_limit);
    let librdkafka =
        field(app, "message.max.bytes of librdkafka", "long-number", |it| &mut it.librdkafka_limit);
    html! {
        <ul class="verdicts">
            {verdict(["Broker", "max.message.bytes", &how, refusal], batch, app.view.options.max_message_bytes, topic_limit)}
            {verdict(["Java producer", "max.request.size", "82 bytes and the record, before compression.", "Refused"], cost.java, cluster.java_limit, java)}
            {verdict(
                ["librdkafka", "message.max.bytes", "36 bytes, key, value and headers, before compression.", "Refused"],
                cost.librdkafka, cluster.librdkafka_limit, librdkafka,
            )}
        </ul>
    }
}

fn verdict(
    [who, setting, how, refusal]: [&str; 4],
    measured: u64,
    limit: u64,
    lacks_value: bool,
    controls: Html,
) -> Html {
    let (tone, icon, word, margin) = match limit.checked_sub(measured) {
        Some(spare) if lacks_value => {
            ("tone-warning", Icon::WARNING, "Unknown", format!("{} left for the value", count(spare)))
        }
        Some(spare) => ("tone-ok", Icon::CHECK, "Passes", format!("{} to spare", count(spare))),
        None => ("tone-error", Icon::ERROR, refusal, format!("{} too many", count(measured - limit))),
    };
    html! {
        <li aria-label={who.to_owned()}>
            <div><strong>{who}</strong>{" "}<code class="muted">{setting}</code><p class="muted small">{how}</p></div>
            <div class="row">
                <span class={classes!("badge", tone)}>{icon.view()}{word}</span>
                <span>{plural(measured, "byte")}<span class="muted">{", "}{margin}</span></span>
            </div>
            <div class="row"><span class="muted">{"Limit"}</span>{controls}</div>
        </li>
    }
}

fn fleet(app: &App, cost: &Cost) -> Html {
    let once = cost.headers.saturating_mul(app.local::<Cluster>().records);
    html! {
        <>
            <div class="row">
                {field(app, "Number of records", "long-number", |it| &mut it.records)}<span class="muted">{"records, each in"}</span>
                {field(app, "Replication factor", "short-number", |it| &mut it.replicas)}<span class="muted">{"replicas"}</span>
            </div>
            <p role="status">
                {"At "}{plural(cost.headers, "byte")}{" a record, headers take "}
                <strong>{size(once.saturating_mul(app.local::<Cluster>().replicas))}</strong>
                {format!(" on the brokers' disks, and {} for each consumer group to read. ", size(once))}
                <span class="muted">{"That is before compression."}</span>
            </p>
        </>
    }
}

fn placements(app: &App, weight: &Weight, overview: &Overview) -> Html {
    let row = |placement: &Placement| {
        html! {
            <tr>
                <th scope="row">{&placement.clients}</th>
                <td class="muted">{&placement.method}</td>
                <td class="number">
                    if placement.partition.is_some() && placement.partition.map(u32::cast_signed) == overview.partition {
                        <span class="badge tone-ok">{"this record's"}</span>{" "}
                    }
                    <strong>{placement.partition.map_or("any".to_owned(), |partition| partition.to_string())}</strong>
                </td>
            </tr>
        }
    };
    html! {
        <>
            <div class="row">
                <span class="muted">{"In a topic with"}</span>
                {field(app, "Number of partitions", "short-number", |it| &mut it.partitions)}
                <span class="muted">{"partitions"}</span>
            </div>
            <p role="status">
                {"Hashing "}{plural(weight.cost.key, "byte")}
                if let Some(text) = &weight.hashed_text { {", the text "}<code>{safe_text(text)}</code> }
                if weight.cost.key > 0 { {": "}<span class="mono muted">{&weight.hashed_hex}</span> }
            </p>
            <table class="table"><tbody>{for weight.placements.iter().map(row)}</tbody></table>
            <p class="muted small">{"With "}<code>{"partitioner=murmur2_random"}</code>{", librdkafka chooses as Java does."}</p>
        </>
    }
}
