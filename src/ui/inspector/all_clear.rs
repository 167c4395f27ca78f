//! What the inspector says of a record that has no findings.

use yew::prelude::*;

use crate::protocol::inspect::Overview;
use crate::ui::display::plural;
use crate::ui::state::App;
use crate::ui::widgets::Icon;

const UNREAD: &str =
    "If it is Avro or Protobuf, add its schema. The Value menu says why each format refused.";
const NO_MAGIC_BYTE: &str = " The value has no Schema Registry prefix, so a registry's deserializer would say \
    \"Unknown magic byte\".";

/// What was checked, or that no format reads the value, which plain bytes would hide.
pub fn all_clear(app: &App, overview: &Overview) -> Html {
    let topic = overview.topic.as_deref();
    let is_unread = app.view.options.choices_for(topic).value.format.is_none()
        && overview.value.summary().is_some_and(|value| value.format == "bytes" && value.size > 0);
    let (class, icon, verdict, mut text) = match is_unread {
        true => {
            ("all-clear tone-info", Icon::INFO, "No findings, but no format reads the value.", UNREAD.into())
        }
        false => ("all-clear tone-ok", Icon::CHECK, "No findings:", checks(app, overview)),
    };
    let is_internal = topic.is_some_and(|topic| topic.starts_with("__"));
    if overview.lacks_magic_byte && !is_internal && !app.host.compact() {
        text += NO_MAGIC_BYTE;
    }
    html! { <div {class} role="status">{icon.view()}<p><strong>{verdict}</strong>{" "}{text}</p></div> }
}

fn checks(app: &App, overview: &Overview) -> String {
    let has_bytes = overview.key.summary().or(overview.value.summary()).is_some();
    let checks = [
        (has_bytes && overview.is_covered && !overview.is_cut, "every byte belongs to a field; "),
        (has_bytes, "nothing is cut short or left over; "),
        (overview.headers > Some(0), "no header is repeated, null or malformed; "),
    ];
    let passed = checks.map(|(applies, check)| if applies { check } else { "" }).concat();
    format!("{passed}the record fits in {}.", plural(app.view.options.max_message_bytes, "byte"))
}
