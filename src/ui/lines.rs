//! JSON or a schema, by numbered lines.

use yew::prelude::*;

use super::query::use_query;
use super::widgets::{ListKind, ListRow, VirtualList, paragraph, safe_lines, setting};
use crate::protocol::inspect::{Document, Line, Lines, ValueKind};

#[derive(Properties, PartialEq)]
pub struct LinesProps {
    pub label: &'static str,
    pub document: Document,
    /// A line to point at, counted from 1.
    #[prop_or_default]
    pub marked: Option<u32>,
}

#[component]
pub fn LinesView(LinesProps { label, document, marked }: &LinesProps) -> Html {
    let range = use_state_eq(|| VirtualList::FIRST_RANGE);
    let lines = use_query(Some(Lines { document: document.clone(), lines: (*range).clone() }));
    let Some(window) = lines.value else { return Html::default() };
    let (count, marked) = (window.total, marked.map(|line| line.saturating_sub(1)));
    if count == 0 {
        return paragraph("blank", "Nothing was decoded.");
    }
    let row = Callback::from(move |index| {
        let content = line(window.get(index)?, index + 1, count.ilog10() + 1);
        Some(ListRow { class: classes!((marked == Some(index)).then_some("marked")), ..content.into() })
    });
    html! {
        <VirtualList label={*label} kind={ListKind::Text} class="lines" row_height={20} {count} {row}
            selected={marked} on_range={setting(&range)} />
    }
}

fn line(line: &Line, number: u32, digits: u32) -> Html {
    let indent = "  ".repeat(line.depth as usize);
    html! {
        <>
            <span class="line-number" data-line={number.to_string()} ~style={format!("--digits:{digits}")} />
            <span>
                {indent}
                if !line.key.is_empty() { {safe_lines(&line.key)}{": "} }
                <span class={value_class(line.kind)}>{safe_lines(&line.value)}</span>
                if line.comma { {","} }
            </span>
        </>
    }
}

/// The class that colours a value.
pub fn value_class(kind: ValueKind) -> String {
    ["value-", kind.into()].concat()
}
