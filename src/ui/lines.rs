//! JSON or a schema, by numbered lines.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::query::use_query;
use super::state::App;
use super::widgets::{ListKind, Row, VirtualList, copy_text, safe_lines};
use crate::protocol::inspect::{Document, Extract, Line, Lines, ValueKind};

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
        return html! { <p class="blank">{"Nothing was decoded."}</p> };
    }
    let row = Callback::from(move |index| {
        let content = line(window.get(index)?, index + 1, count.ilog10() + 1);
        Some(Row { class: classes!((marked == Some(index)).then_some("marked")), ..content.into() })
    });
    html! {
        <VirtualList label={*label} kind={ListKind::Text} class="lines" row_height={20} {count} {row}
            selected={marked} on_range={move |wanted| range.set(wanted)} />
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

/// Fetches something whole and saves it under `file_name`, or without one copies it. Then calls `on_done`.
pub fn hand_over(
    app: &App,
    what: Extract,
    file_name: Option<String>,
    on_done: Callback<bool>,
) -> Callback<MouseEvent> {
    let app = app.clone();
    Callback::from(move |_| {
        let (app, bytes, file_name, on_done) =
            (app.clone(), app.ask(&what), file_name.clone(), on_done.clone());
        spawn_local(async move {
            match (bytes.await, file_name) {
                (Err(problem), _) => app.alert(problem),
                (Ok(bytes), Some(name)) => app.host.save(&name, &bytes),
                (Ok(bytes), None) if copy_text(&String::from_utf8_lossy(&bytes)).await => on_done.emit(true),
                (Ok(_), None) => app
                    .alert("The browser did not let the page use the clipboard. Download it instead.".into()),
            }
        });
    })
}
