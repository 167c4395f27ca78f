//! The key or the value in the Encode dialog: its format, its text and its bytes.

use strum::VariantArray;
use yew::prelude::*;

use super::{draft_mut, on_draft, rows};
use crate::protocol::encode::{
    Draft, Framing, PartDraft, Source, Template, Writable, WritableSummary, Written,
};
use crate::protocol::{SchemaSummary, Side};
use crate::ui::display::plural;
use crate::ui::options::charset_menu;
use crate::ui::state::{App, Modal};
use crate::ui::widgets::{CopyButton, Icon, button, icon_button, message, paragraph, select, value_of};

/// Bytes that are shown. Copy and Save have all of them.
const MAX_SHOWN: usize = 1024;

type Outcome = Result<Option<Written>, String>;

pub fn view(
    app: &App,
    draft: &Draft,
    formats: &[WritableSummary],
    side: Side,
    outcome: Option<&Outcome>,
) -> Html {
    let part = draft.part(side);
    let (source, editor) = (&part.source, Editor { app, side, part });
    let title = if side == Side::Key { "Key" } else { "Value" };
    let is_faulty = matches!(outcome, Some(Err(_))) && !source.text.is_empty();
    let example = formats.get(source.format as usize).map(|it| it.example.clone());
    let oninput = editor.on(|source, event: InputEvent| source.text = value_of(&event));
    html! {
        <div class="stack draft-part" role="group" aria-label={title}>
            <div class="row">
                <h3>{title}</h3>
                {editor.format(formats)}
                {editor.schema()}
                {editor.framing()}
                if source.format.has_charset() { {charset_menu(source.charset.as_deref(), editor.on(|source, label| source.charset = label))} }
                <span class="push">{editor.undo()}</span>
            </div>
            if let Some(original) = part.original.as_ref().filter(|it| !it.note.is_empty()) { {paragraph("muted", &original.note)} }
            if source.format != Writable::Null {
                <div class="draft-sides">
                    <textarea aria-label={format!("{title} to encode")} spellcheck="false" value={source.text.clone()} {oninput}
                        rows={rows(&source.text, if side == Side::Key { 2 } else { 6 }, 14)} aria-invalid={is_faulty.then_some("true")}
                        placeholder={example} data-autofocus={(side == Side::Value && source.text.is_empty()).then_some("")} />
                    {match outcome {
                        Some(Ok(Some(written))) => bytes(app, side, written, part.untouched().is_some()),
                        Some(Err(problem)) if is_faulty => message("error", problem),
                        _ => html! { <div class="panel blank"><p>{"The bytes appear as you type."}</p>{editor.template()}</div> },
                    }}
                </div>
            }
        </div>
    }
}

fn bytes(app: &App, side: Side, written: &Written, is_original: bool) -> Html {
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

#[derive(Clone, Copy)]
struct Editor<'a> {
    app: &'a App,
    side: Side,
    part: &'a PartDraft,
}

impl<'a> Editor<'a> {
    fn on<T: 'static>(self, change: impl Fn(&mut Source, T) + 'static) -> Callback<T> {
        let side = self.side;
        on_draft(self.app, move |draft, value| change(&mut draft.part_mut(side).source, value))
    }

    fn format(self, formats: &[WritableSummary]) -> Html {
        let titles: Vec<_> = formats.iter().map(|it| it.title.as_str()).collect();
        let library = self.app.library.clone();
        let on_change = self.on(move |source, index: usize| {
            let format = Writable::VARIANTS[index];
            *source = Source { format, text: std::mem::take(&mut source.text), ..Source::default() };
            // Plain JSON is the usual kind, so its schema is never picked unasked.
            if let Some(schema) = usable(&library.schemas, format).next().filter(|_| format != Writable::Json)
            {
                use_schema(source, schema);
            }
        });
        select("Format", &titles, self.part.source.format as usize, on_change)
    }

    fn schemas(self) -> Vec<&'a SchemaSummary> {
        usable(&self.app.library.schemas, self.part.source.format).collect()
    }

    fn chosen_schema(self) -> Option<&'a SchemaSummary> {
        let schemas = self.schemas();
        match &self.part.source.schema {
            Some(label) => schemas.into_iter().find(|schema| schema.label == *label),
            None => schemas.first().copied().filter(|_| schemas.len() == 1),
        }
    }

    fn schema(self) -> Html {
        let (source, schemas, chosen) = (&self.part.source, self.schemas(), self.chosen_schema());
        if source.format.schema_kind().is_none()
            || source.format == Writable::Json && (schemas.is_empty() || source.framing == Framing::None)
        {
            return Html::default();
        }
        if schemas.is_empty() {
            return button(
                "",
                Some(Icon::PLUS),
                "Add a schema",
                self.app.on(|state, _| state.modal = Some(Modal::Schemas)),
            );
        }
        let names: Vec<_> = schemas
            .iter()
            .map(|schema| schema_name(schema))
            .chain(chosen.is_none().then(|| "Choose one".into()))
            .collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let position = schemas.iter().position(|&schema| Some(schema) == chosen).unwrap_or(schemas.len());
        let library = self.app.library.clone();
        let on_change = self.on(move |source, index| {
            usable(&library.schemas, source.format)
                .nth(index)
                .into_iter()
                .for_each(|schema| use_schema(source, schema));
        });
        html! { <>{select("Schema", &names, position, on_change)}{chosen.map(|schema| self.message(schema))}</> }
    }

    fn message(self, schema: &SchemaSummary) -> Html {
        if self.part.source.format != Writable::Protobuf || schema.types.len() < 2 {
            return Html::default();
        }
        let names: Vec<_> = schema.types.iter().map(String::as_str).collect();
        let position = names.iter().position(|&name| Some(name) == self.part.source.message.as_deref());
        let types = schema.types.clone();
        let on_change = self.on(move |source, index: usize| {
            source.message = types.get(index).cloned();
            // A kept prefix names the old message.
            if matches!(source.framing, Framing::Original(_)) {
                source.framing = Framing::None;
            }
        });
        select("Message", &names, position.unwrap_or(0), on_change)
    }

    fn framing(self) -> Html {
        let source = &self.part.source;
        if source.format.schema_kind().is_none() {
            return Html::default();
        }
        let kept = self
            .part
            .original
            .as_ref()
            .map(|it| it.source.framing.clone())
            .filter(|it| matches!(it, Framing::Original(_)));
        let names = &["None", "Confluent", "As it came"][..2 + usize::from(kept.is_some())];
        let (position, id) = match &source.framing {
            Framing::None => (0, None),
            Framing::Confluent(id) => (1, Some(id.clone())),
            Framing::Original(_) => (2, None),
        };
        let on_change = self.on(move |source, index| {
            source.framing = match index {
                0 => Framing::None,
                1 => Framing::Confluent(String::new()),
                _ => kept.clone().unwrap_or_default(),
            };
        });
        let oninput =
            self.on(|source, event: InputEvent| source.framing = Framing::Confluent(value_of(&event)));
        let own_id = self.chosen_schema().and_then(|schema| schema.id.clone());
        html! {
            <>
                {select("Framing", names, position, on_change)}
                if let Some(value) = id {
                    <label class="labelled"><span>{"Id"}</span><input class="draft-id" {value} placeholder={own_id} {oninput} /></label>
                }
            </>
        }
    }

    fn undo(self) -> Option<Html> {
        let start = self.part.original.as_ref().filter(|_| self.part.untouched().is_none())?.source.clone();
        Some(icon_button(Icon::UNDO, "Undo changes", self.on(move |source, _| source.clone_from(&start))))
    }

    fn template(self) -> Option<Html> {
        let source = &self.part.source;
        self.chosen_schema().filter(|_| source.format != Writable::Json && source.text.is_empty())?;
        let side = self.side;
        let onclick = self.app.on_click_ask(&Template(source.clone()), move |state, template| {
            // From an empty object, the errors name the fields one by one.
            draft_mut(state).part_mut(side).source.text = template.unwrap_or_else(|| "{}".to_owned());
        });
        Some(button("", None, "Start from the schema's fields", onclick))
    }
}

fn usable(schemas: &[SchemaSummary], format: Writable) -> impl Iterator<Item = &SchemaSummary> {
    schemas.iter().filter(move |schema| Some(schema.kind) == format.schema_kind())
}

/// The framing follows the schema, so that bytes never name one that they were not written with.
fn use_schema(source: &mut Source, schema: &SchemaSummary) {
    (source.schema, source.message) = (Some(schema.label.clone()), None);
    source.framing = if schema.id.is_some() { Framing::Confluent(String::new()) } else { Framing::None };
}

/// Such as `schema 7: orders-value v3`.
fn schema_name(schema: &SchemaSummary) -> String {
    match (&schema.subject, schema.version, schema.types.first()) {
        (Some(subject), Some(version), _) => format!("{}: {subject} v{version}", schema.label),
        (Some(name), None, _) | (None, _, Some(name)) => format!("{}: {name}", schema.label),
        (None, _, None) => schema.label.clone(),
    }
}
