//! Why a record was dead-lettered, and where it came from.

use yew::prelude::*;

use super::fact;
use crate::protocol::headers::{ExplainFailure, Failure, Thrown};
use crate::protocol::inspect::RecordId;
use crate::protocol::{Action, Finding};
use crate::ui::display::plural;
use crate::ui::query::use_query;
use crate::ui::widgets::{Icon, command, paragraph, safe_lines};

#[derive(Properties, PartialEq)]
pub struct DeadLetterProps {
    pub record: RecordId,
    /// The `dead-letter` finding, in whose place the summary stands.
    pub finding: Finding,
}

#[component]
pub fn DeadLetterSummary(DeadLetterProps { record, finding }: &DeadLetterProps) -> Html {
    let answer = use_query(Some(ExplainFailure(*record))).value;
    let Some(failure) = answer.as_deref().and_then(Option::as_ref) else { return Html::default() };
    let fetch = finding.actions.iter().find_map(|action| match action {
        Action::Command(command) => Some(command),
        _ => None,
    });
    html! {
        <div class="finding notice tone-warning dead-letter" role="group" aria-label="Dead letter">
            {Icon::WARNING.view()}
            <div class="stack grow">
                <div class="finding-text">
                    <p class="grow"><strong>{"A "}{&failure.publisher}{" dead letter."}</strong></p>
                    <span class="finding-code">{finding.code.name()}</span>
                </div>
                if let Some(cause) = &failure.root_cause {
                    <dl class="facts root-cause"><dt>{"Root cause"}</dt><dd class="mono">{safe_lines(cause)}</dd></dl>
                }
                <dl class="row origin">{for failure.facts.iter().map(|detail| html! { <div>{fact(detail)}</div> })}</dl>
                {stack_trace(failure)}
                {paragraph("", &finding.advice)}
                if let Some(text) = fetch {
                    <div class="row"><span class="muted">{"Fetch the original"}</span>{command(text)}</div>
                }
            </div>
        </div>
    }
}

fn stack_trace(failure: &Failure) -> Html {
    let frames = |thrown: &Thrown| thrown.frames.len() as u64;
    let last = failure.trace.len().saturating_sub(1);
    let exception = |(index, thrown): (usize, &Thrown)| {
        html! {
            <details open={index == last}>
                <summary>
                    if index > 0 { <span class="muted">{"Caused by "}</span> }
                    <span class="mono headline">{safe_lines(&thrown.headline)}</span>
                    <span class="muted small">{" "}{plural(frames(thrown), "line")}</span>
                </summary>
                <pre>{safe_lines(&thrown.frames.join("\n"))}</pre>
            </details>
        }
    };
    html! {
        if !failure.trace.is_empty() {
            <details class="stack-trace">
                <summary>
                    {"Stack trace "}
                    <span class="muted">
                        {plural(failure.trace.len() as u64, "exception")}{", "}{plural(failure.trace.iter().map(frames).sum(), "line")}
                    </span>
                </summary>
                <div tabindex="0">{for failure.trace.iter().enumerate().map(exception)}</div>
            </details>
        }
    }
}
