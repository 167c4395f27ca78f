//! The JSON and Schema tabs.

use std::rc::Rc;

use yew::prelude::*;

use crate::protocol::Side;
use crate::protocol::inspect::{Document, Overview};
use crate::ui::lines::LinesView;
use crate::ui::schemas::origin;
use crate::ui::state::{Pane, use_app};
use crate::ui::widgets::{aria, safe_text};

#[derive(Properties, PartialEq)]
pub struct DocumentsProps {
    pub overview: Rc<Overview>,
    pub pane: Pane,
}

#[component]
pub fn Documents(DocumentsProps { overview, pane }: &DocumentsProps) -> Html {
    let (app, picked) = (use_app(), use_state_eq(|| ""));
    let record = app.record().unwrap_or(overview.record);
    let sides = [("Value", Side::Value), ("Key", Side::Key)].into_iter().filter_map(|(name, side)| {
        let summary = overview.part(side).summary()?;
        match pane {
            Pane::Schema => Some((name, Document::SchemaOf(record, side), Some(summary.schema.as_ref()?))),
            _ => Some((name, Document::Data(record, side), None)),
        }
    });
    let whole = (*pane != Pane::Schema).then_some(("Record", Document::Record(record), None));
    let choices: Vec<_> = sides.chain(whole).collect();
    let Some((shown, document, schema)) =
        choices.iter().find(|it| it.0 == *picked).or(choices.first()).cloned()
    else {
        return Html::default();
    };
    let choice = |name: &'static str| {
        let picked = picked.setter();
        html! {
            <button type="button" class="button small" aria-pressed={aria(name == shown)} onclick={move |_| picked.set(name)}>
                {name}
            </button>
        }
    };
    html! {
        <>
            if choices.len() > 1 || schema.is_some() {
                <div class="row document-head">
                    if choices.len() > 1 {
                        <div class="segmented" role="group" aria-label="What to show">{for choices.iter().map(|it| choice(it.0))}</div>
                    }
                    if let Some(schema) = schema {
                        <p class="grow">
                            <strong>{safe_text(&schema.label)}</strong>{" "}<span class="muted">{safe_text(&origin(&app, schema))}</span>
                        </p>
                    }
                </div>
            }
            <LinesView label={if schema.is_some() { "Schema text" } else { "JSON text" }} {document} />
        </>
    }
}
