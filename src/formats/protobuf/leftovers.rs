//! What is in a message's bytes and not in its JSON: unknown fields, and values that later ones replace.

use super::message::{MessageWalker, Occurrences};
use super::scalar;
use super::scan::{NO_FIELD, Occurrence, OccurrenceStatus};
use super::wire::WireField;
use crate::decode::Result;
use crate::protocol::{Code, Finding, Role, Severity};
use crate::schema::protobuf::{Cardinality, Field, Message};

impl MessageWalker<'_> {
    /// Accounts for the occurrences that are not in the JSON.
    #[inline]
    pub fn leftovers(&mut self, message: &Message, run: Occurrences) -> Result<()> {
        run.into_iter().try_for_each(|index| self.leftover(message, self.seen[index]))
    }

    #[cold]
    pub fn not_in_enum(&mut self, field: &Field, wire: &WireField) {
        let in_entry = WireField::all(self.bytes, wire.body()).filter(|inner| inner.number == 2);
        let value = if field.cardinality == Cardinality::Map { in_entry.last() } else { None };
        let number = value.unwrap_or(*wire).bits as i32;
        self.sink.detail(&field.name, Role::Value, wire.body(), || number.to_string());
        self.sink.describe("unknown", || "not in the enum, and so not in the JSON".into());
        let problem = format!("`{}` holds {number}, which its enum does not have.", field.name);
        let advice = "A proto2 enum is closed: consumers with this schema treat the value as an unknown field. It was probably written with a newer schema.";
        self.sink.report(Finding::new(Code::UnknownField, Severity::Warning, problem, advice), wire.whole());
    }

    #[cold]
    fn leftover(
        &mut self,
        message: &Message,
        Occurrence { wire, status, position }: Occurrence,
    ) -> Result<()> {
        wire.mark(self.sink);
        let declared = message
            .position_of(wire.number)
            .filter(|_| position == NO_FIELD)
            .map(|position| &message.fields[position]);
        let value = || scalar::unknown_value(self.bytes, &wire);
        match status {
            OccurrenceStatus::Broken => return Err(self.stopped()),
            OccurrenceStatus::Unknown => {
                self.sink.detail(&format!("field {}", wire.number), Role::Value, wire.body(), value);
                self.sink.describe("unknown", || "not in the schema, and so not in the JSON".into());
                let written_as = wire.wire_type.title();
                let finding = unknown_field(&message.name, wire.number, declared, written_as, &value());
                self.sink.report(finding, wire.whole());
            }
            OccurrenceStatus::NotInEnum => {
                declared.into_iter().for_each(|field| self.not_in_enum(field, &wire))
            }
            OccurrenceStatus::Replaced | OccurrenceStatus::Counts => {
                self.sink.detail(
                    declared.map_or("entry", |field| &field.name),
                    Role::Value,
                    wire.body(),
                    value,
                );
                self.sink.describe("replaced", || "a later value takes its place".into());
            }
        }
        Ok(())
    }
}

/// A Protobuf field that the schema lacks or, if `declared`, gives a type that is stored differently.
#[cold]
fn unknown_field(
    message: &str,
    number: u32,
    declared: Option<&Field>,
    written_as: &str,
    value: &str,
) -> Finding {
    let problem = match declared {
        Some(Field { name, label, .. }) => format!(
            "Field {number} of `{message}` is `{label} {name}`, but holds the {written_as} value {value}."
        ),
        None => format!("`{message}` has no field {number}, which holds {value}."),
    };
    let advice =
        "It was written with a newer or a different schema. Consumers with this one pass over the field.";
    Finding::new(Code::UnknownField, Severity::Warning, problem, advice)
}
