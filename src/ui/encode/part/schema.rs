//! The schema, message and framing of a part in the Encode dialog, and the way to add a schema there.

use yew::prelude::*;

use super::{Drafts, PartEditor};
use crate::protocol::encode::{FramingChoice, PartText, WritableFormat};
use crate::protocol::{SchemaKind, SchemaSummary, Side};
use crate::ui::schema_slot::SchemaSlot;
use crate::ui::state::use_app;
use crate::ui::widgets::{select, value_of};

impl<'a> PartEditor<'a> {
    pub fn schema_kind(self) -> Option<SchemaKind> {
        self.format()?.schema_kind
    }

    /// Those that it can be written with: that of its own file, and the library's.
    pub fn schemas(self) -> Vec<&'a SchemaSummary> {
        let own =
            self.part.original.iter().flat_map(|original| &original.file_schema).map(|(summary, _)| summary);
        own.chain(&self.app.library.schemas)
            .filter(|schema| Some(schema.kind) == self.schema_kind())
            .collect()
    }

    pub fn chosen_schema(self) -> Option<&'a SchemaSummary> {
        self.schemas().into_iter().find(|schema| Some(&schema.label) == self.part.input.schema.as_ref())
    }

    /// Plain JSON is the usual kind, so it has a schema only for the id in its prefix.
    pub fn needs_schema(self) -> bool {
        self.schema_kind().is_some_and(|kind| {
            kind != SchemaKind::Json || self.part.input.framing == FramingChoice::Confluent(String::new())
        })
    }

    pub fn schema_menus(self) -> Html {
        let (schemas, chosen) = (self.schemas(), self.chosen_schema());
        if schemas.is_empty() || !self.needs_schema() {
            return Html::default();
        }
        let names = schemas.iter().map(|schema| schema_name(schema));
        let names: Vec<_> = names.chain(chosen.is_none().then(|| "Choose one".into())).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let position = schemas.iter().position(|&schema| Some(schema) == chosen).unwrap_or(schemas.len());
        let choices: Vec<_> =
            schemas.iter().map(|schema| (schema.label.clone(), schema.id.is_some())).collect();
        let on_change = self.on(move |input, index: usize| {
            choices.get(index).into_iter().for_each(|(label, has_id)| use_schema(input, label, *has_id));
        });
        html! { <>{select("Schema", &names, position, on_change)}{chosen.map(|schema| self.message_menu(schema))}</> }
    }

    fn message_menu(self, schema: &SchemaSummary) -> Html {
        if schema.kind != SchemaKind::Protobuf || schema.types.len() < 2 {
            return Html::default();
        }
        let names: Vec<_> = schema.types.iter().map(String::as_str).collect();
        let position = names.iter().position(|&name| Some(name) == self.part.input.message.as_deref());
        let types = schema.types.clone();
        let on_change = self.on(move |input, index: usize| {
            input.message = types.get(index).cloned();
            // A kept prefix names the old message.
            if input.framing == FramingChoice::Original {
                input.framing = FramingChoice::None;
            }
        });
        select("Message", &names, position.unwrap_or(0), on_change)
    }

    pub fn framing_menu(self) -> Html {
        let input = &self.part.input;
        if self.schema_kind().is_none() {
            return Html::default();
        }
        let can_keep = self.part.original.as_ref().is_some_and(|original| {
            original.input.framing == FramingChoice::Original && original.input.is_same_type(input)
        });
        let names = &["None", "Confluent", "As it came"][..2 + usize::from(can_keep)];
        let (position, id) = match &input.framing {
            FramingChoice::None => (0, None),
            FramingChoice::Confluent(id) => (1, Some(id.clone())),
            FramingChoice::Original => (2, None),
        };
        let on_change = self.on(|input, index| {
            input.framing = match index {
                0 => FramingChoice::None,
                1 => FramingChoice::Confluent(String::new()),
                _ => FramingChoice::Original,
            };
        });
        let oninput =
            self.on(|input, event: InputEvent| input.framing = FramingChoice::Confluent(value_of(&event)));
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
}

/// The framing follows the schema, so that bytes never name one that they were not written with.
pub fn use_schema(input: &mut PartText, label: &str, has_id: bool) {
    (input.schema, input.message) = (Some(label.to_owned()), None);
    input.framing = if has_id { FramingChoice::Confluent(String::new()) } else { FramingChoice::None };
}

/// Such as `schema 7: orders-value v3`.
fn schema_name(schema: &SchemaSummary) -> String {
    match (&schema.subject, schema.version, schema.types.first()) {
        (Some(subject), Some(version), _) => format!("{}: {subject} v{version}", schema.label),
        (Some(name), None, _) | (None, _, Some(name)) => format!("{}: {name}", schema.label),
        (None, _, None) => schema.label.clone(),
    }
}

#[derive(Properties, PartialEq)]
pub struct AddSchemaProps {
    pub side: Side,
    pub formats: std::rc::Rc<Vec<WritableFormat>>,
    pub on_added: Callback<()>,
}

/// A place to paste a schema. The part takes the one that arrives, and its format.
#[component]
pub fn AddSchema(props: &AddSchemaProps) -> Html {
    let app = use_app();
    let before = use_memo((), |()| app.library.clone());
    let is_new = |schema: &&SchemaSummary| {
        !before.schemas.iter().any(|old| old.label == schema.label && old.error == schema.error)
    };
    let has_changed = app.is_applied() && app.library.schemas != before.schemas;
    // A listing brings many, and then the engine suggests one.
    let added =
        has_changed.then(|| app.library.schemas.iter().filter(is_new).take(2).cloned().collect::<Vec<_>>());
    let (side, formats, on_added, handle) =
        (props.side, props.formats.clone(), props.on_added.clone(), app.clone());
    use_effect_with(added, move |added| {
        let Some(added) = added.clone() else { return };
        on_added.emit(());
        handle.update(move |state| {
            let input = &mut state.local_mut::<Drafts>().shown_mut().part_mut(side).input;
            match &added[..] {
                [] => {}
                [schema] => {
                    input.format = formats
                        .iter()
                        .find(|format| format.schema_kind == Some(schema.kind))
                        .map(|format| format.name.clone());
                    use_schema(input, &schema.label, schema.id.is_some());
                }
                _ => input.schema = None,
            }
        });
    });
    html! { <SchemaSlot id={None::<String>} in_dialog=true /> }
}
