//! The key or the value in the Encode dialog: its format, its text and its bytes.

mod schema;

use std::rc::Rc;

use yew::prelude::*;

use self::schema::{AddSchema, use_schema};
use super::drafts::Drafts;
use super::{on_draft, rows};
use crate::protocol::encode::{
    EncodedPart, PartDraft, PartText, SuggestSchema, Template, UnknownPart, WritableFormat,
};
use crate::protocol::{SchemaKind, Side};
use crate::ui::display::plural;
use crate::ui::options::charset_menu;
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{
    CopyButton, Icon, button, checkbox, icon_button, message, notice, paragraph, select, setting, value_of,
};

/// Bytes that are shown. Copy and Save have all of them.
const MAX_SHOWN: usize = 1024;

#[derive(Properties, PartialEq)]
pub struct PartProps {
    pub side: Side,
    pub formats: Rc<Vec<WritableFormat>>,
    pub outcome: Option<Result<Option<EncodedPart>, String>>,
}

#[component]
pub fn Part(PartProps { side, formats, outcome }: &PartProps) -> Html {
    let (app, side) = (use_app(), *side);
    let draft = &app.local::<Drafts>().shown();
    let part = draft.part(side);
    let (input, editor) = (&part.input, PartEditor { app: &app, side, part, formats });
    let is_adding = use_state_eq(|| false);
    let lacks_schema = editor.needs_schema() && input.schema.is_none() && !editor.schemas().is_empty();
    use_suggested_schema(lacks_schema.then(|| SuggestSchema {
        input: input.clone(),
        topic: draft.topic.clone(),
        side,
    }));

    let title = if side == Side::Key { "Key" } else { "Value" };
    let outcome = outcome.as_ref().filter(|_| !lacks_schema);
    let is_faulty = matches!(outcome, Some(Err(_))) && !input.text.is_empty() && part.unknown.is_none();
    let oninput = editor.on_part(|part, event: InputEvent| {
        part.input.text = value_of(&event);
        // A change does not show that what was lost is back.
        part.unknown.take_if(|unknown| !matches!(unknown, UnknownPart::Damaged(_)));
    });
    let was_adding = *is_adding;
    let waiting = match part.unknown {
        Some(UnknownPart::Damaged(_)) => "The bytes appear once you accept this text.",
        _ => "The bytes appear as you type.",
    };
    html! {
        <div class="stack draft-part" role="group" aria-label={title}>
            <div class="row draft-head">
                <h3>{title}</h3>
                {editor.format_menu()}
                {editor.schema_menus()}
                if editor.needs_schema() {
                    {editor.add_schema_button(setting(&is_adding).reform(move |_| !was_adding))}
                }
                {editor.framing_menu()}
                if editor.format().is_some_and(|format| format.has_charset) {
                    {charset_menu(input.charset.as_deref(), editor.on(|input, label| input.charset = label))}
                }
                {editor.layers()}
                <span class="draft-undo">{editor.undo()}</span>
            </div>
            if was_adding && editor.needs_schema() {
                <AddSchema {side} formats={formats.clone()} on_added={setting(&is_adding).reform(|()| false)} />
            }
            {editor.unknown()}
            if let Some(original) = part.original.as_ref().filter(|it| !it.note.is_empty()) { {paragraph("muted", &original.note)} }
            if input.format.is_some() {
                <div class="draft-sides">
                    <textarea aria-label={format!("{title} to encode")} spellcheck="false" value={input.text.clone()} {oninput}
                        rows={rows(&input.text, if side == Side::Key { 2 } else { 6 }, 14)} aria-invalid={is_faulty.then_some("true")}
                        placeholder={editor.format().map(|format| format.example.clone())}
                        data-autofocus={(side == Side::Value && input.text.is_empty()).then_some("")} />
                    {match outcome {
                        Some(Ok(Some(encoded))) => bytes(&app, side, encoded, part.untouched().is_some()),
                        Some(Err(problem)) if is_faulty => message("error", problem),
                        _ => html! { <div class="panel blank"><p>{waiting}</p>{editor.template()}</div> },
                    }}
                </div>
            }
        </div>
    }
}

/// Gives a part that has no schema yet the one that the engine finds for its text.
#[hook]
fn use_suggested_schema(query: Option<SuggestSchema>) {
    let (app, side) = (use_app(), query.as_ref().map(|query| query.side));
    let answer = use_query(query);
    let suggested = answer.value.filter(|_| answer.is_fresh).and_then(|suggested| (*suggested).clone());
    use_effect_with(side.zip(suggested), move |suggested| {
        let Some((side, (label, message))) = suggested.clone() else { return };
        app.update(move |state| {
            let has_id =
                state.library.schemas.iter().any(|schema| schema.label == label && schema.id.is_some());
            let input = &mut state.local_mut::<Drafts>().shown_mut().part_mut(side).input;
            let is_json = input.format.as_deref() == Some("json");
            use_schema(input, &label, has_id || is_json);
            input.message = message;
        });
    });
}

fn bytes(app: &App, side: Side, written: &EncodedPart, is_original: bool) -> Html {
    let shown: Vec<_> = written.bytes.iter().take(MAX_SHOWN).map(|&byte| hex::encode([byte])).collect();
    let (host, whole) = (app.host.clone(), written.bytes.clone());
    let save = Callback::from(move |_| host.save(&[side.name(), ".bin"].concat(), &whole));
    html! {
        <div class="panel draft-bytes">
            <div class="panel-head">
                <span class="grow" role="status">
                    {plural(written.bytes.len() as u64, "byte")}
                    if is_original { {" "}<span class="badge tone-ok" title="The record's own bytes, until you change this part">{"untouched"}</span> }
                </span>
                <CopyButton text={hex::encode(&written.bytes)} label="Hex" />
                <CopyButton text={written.base64.clone()} label="Base64" />
                {button("quiet small", Some(Icon::DOWNLOAD), "File", save)}
            </div>
            <pre tabindex="0">{shown.join(" ")}{(written.bytes.len() > MAX_SHOWN).then_some(" …")}</pre>
        </div>
    }
}

/// Draws the controls of one part.
#[derive(Clone, Copy)]
pub struct PartEditor<'a> {
    pub app: &'a App,
    pub part: &'a PartDraft,
    side: Side,
    formats: &'a Rc<Vec<WritableFormat>>,
}

impl<'a> PartEditor<'a> {
    fn on_part<T: 'static>(self, change: impl Fn(&mut PartDraft, T) + 'static) -> Callback<T> {
        let side = self.side;
        on_draft(self.app, move |draft, value| change(draft.part_mut(side), value))
    }

    /// A callback that changes how the part is written.
    pub fn on<T: 'static>(self, change: impl Fn(&mut PartText, T) + 'static) -> Callback<T> {
        self.on_part(move |part, value| change(&mut part.input, value))
    }

    /// `None` for null.
    pub fn format(self) -> Option<&'a WritableFormat> {
        self.formats.iter().find(|format| Some(&format.name) == self.part.input.format.as_ref())
    }

    fn format_menu(self) -> Html {
        let titles: Vec<_> =
            ["Null"].into_iter().chain(self.formats.iter().map(|it| it.title.as_str())).collect();
        let position = self.formats.iter().position(|format| Some(format) == self.format());
        let formats = self.formats.clone();
        let on_change = self.on_part(move |part, index: usize| {
            let format = index.checked_sub(1).map(|index| formats[index].name.clone());
            part.unknown.take_if(|_| format.is_none());
            let (text, is_wrapped) = (part.input.text.clone(), part.input.is_wrapped);
            let hex = part
                .untouched()
                .map(|original| PartText::hex(&original.bytes))
                .filter(|hex| hex.format == format);
            part.input = match &part.original {
                // Back in its own format, it has its own schema and framing again.
                Some(original) if original.input.format == format => {
                    let is_own_hex = part.input == PartText::hex(&original.bytes);
                    if is_own_hex {
                        original.input.clone()
                    } else {
                        PartText { text, ..original.input.clone() }
                    }
                }
                _ => hex.unwrap_or(PartText { format, text, is_wrapped, ..PartText::default() }),
            };
        });
        select("Format", &titles, position.map_or(0, |position| position + 1), on_change)
    }

    fn add_schema_button(self, onclick: Callback<MouseEvent>) -> Html {
        match self.schemas().is_empty() {
            true => button("", Some(Icon::PLUS), "Add a schema", onclick),
            false => icon_button(Icon::PLUS, "Add a schema", onclick),
        }
    }

    fn layers(self) -> Option<Html> {
        let layers = &self.part.original.as_ref()?.layers;
        (!layers.is_empty() && self.part.input.format.is_some()).then(|| {
            let label =
                format!("Wrapped in {}", layers.iter().rev().cloned().collect::<Vec<_>>().join(", then "));
            checkbox(
                &label,
                self.part.input.is_wrapped,
                self.on(|input, is_wrapped| input.is_wrapped = is_wrapped),
            )
        })
    }

    /// Asks what a part is that the input does not tell.
    fn unknown(self) -> Option<Html> {
        let side = self.side.name();
        let answer = |label: &str, input: PartText| {
            button("small", None, label, self.on_part(move |part, _| *part = input.clone().into()))
        };
        let (question, text) = match self.part.unknown.as_ref()? {
            UnknownPart::Damaged(problem) => {
                let question = format!(
                    "{problem} This is not the {side} that was sent: mend it first, or capture the record again."
                );
                let accept =
                    button("small", None, "Use it as it is", self.on_part(|part, _| part.unknown = None));
                return Some(notice(
                    "warning",
                    html! { <div class="row draft-question">{paragraph("", &question)}{accept}</div> },
                ));
            }
            UnknownPart::Absent => {
                (format!("The input does not tell the {side}. Type it, or send none."), None)
            }
            UnknownPart::NullOr(text) => {
                let other = if text.is_empty() {
                    format!("an empty {side}")
                } else {
                    format!("the text “{text}”")
                };
                let question = format!(
                    "The tool prints null and {other} alike. Say which this was, or type the {side}."
                );
                (question, Some(answer(&format!("Send {other}"), PartText::string(text))))
            }
        };
        let null = answer(
            if self.side == Side::Key { "Send no key" } else { "Send a tombstone" },
            PartText::default(),
        );
        Some(notice(
            "warning",
            html! { <div class="row draft-question">{paragraph("", &question)}{text}{null}</div> },
        ))
    }

    fn undo(self) -> Option<Html> {
        let start = self.part.original.as_ref().filter(|_| self.part.untouched().is_none())?.input.clone();
        Some(icon_button(Icon::UNDO, "Undo changes", self.on(move |input, _| input.clone_from(&start))))
    }

    fn template(self) -> Option<Html> {
        let input = &self.part.input;
        self.chosen_schema().filter(|schema| schema.kind != SchemaKind::Json && input.text.is_empty())?;
        let side = self.side;
        let onclick = self.app.on_click_ask(&Template(input.clone()), move |state, template| {
            let part = state.local_mut::<Drafts>().shown_mut().part_mut(side);
            // From an empty object, the errors name the fields one by one.
            (part.input.text, part.unknown) = (template.unwrap_or_else(|| "{}".to_owned()), None);
        });
        Some(button("", None, "Start from the schema's fields", onclick))
    }
}
