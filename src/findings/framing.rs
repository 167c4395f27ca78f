//! Findings about the bytes that name a schema.

use super::schema::curl;
use crate::decoder::{Frame, Framing};
use crate::protocol::{Action, Code, Finding, Severity, Side};
use crate::schema::{Schema, SchemaId};

/// How to get the schema that a frame names.
pub struct Remedy {
    advice: &'static str,
    command: Option<String>,
    id: Option<String>,
}

impl Remedy {
    /// The way that suits the frame's registry.
    pub fn fetch(frame: &Frame) -> Self {
        let id = frame.id.to_string();
        let fetch = |path: &str| Some(curl(&[path, &id].concat()));
        let command = match (frame.framing, frame.id) {
            (Framing::Confluent, SchemaId::Guid(_)) => fetch("/schemas/guids/"),
            (Framing::Confluent, _) => fetch("/schemas/ids/"),
            (Framing::Apicurio, _) => fetch("/apis/registry/v2/ids/globalIds/"),
            (Framing::Glue, _) => Some(["aws glue get-schema-version --schema-version-id ", &id].concat()),
            (Framing::AvroSingleObject, _) => None,
        };
        match command {
            Some(_) => {
                Self { advice: "Fetch the schema that the bytes name, and add it:", command, id: Some(id) }
            }
            None => Self {
                advice: "Add the writer's .avsc file; it is found by its fingerprint.",
                command,
                id: None,
            },
        }
    }

    /// Adds the advice and its actions to a finding.
    pub fn add_to(self, mut finding: Finding) -> Finding {
        finding.advice =
            [&*finding.advice, if finding.advice.is_empty() { "" } else { " " }, self.advice].concat();
        finding.actions.extend(self.command.map(Action::Command));
        finding.offering(Action::AddSchema { id: self.id })
    }
}

/// The schema that a frame names is not loaded, or is not of the chosen format.
pub fn schema_missing(frame: &Frame, side: Side, of_other_kind: Option<&Schema>) -> Finding {
    let written = ["The ", side.name(), " was written with ", &frame.title()].concat();
    match of_other_kind {
        Some(schema) => {
            let problem =
                format!("{written}, which is {} and not the chosen format.", schema.summary.kind.title());
            Finding::new(
                Code::SchemaMissing,
                Severity::Error,
                problem,
                "Leave the format to detection, or load the right schema.",
            )
        }
        None => Remedy::fetch(frame).add_to(Finding::new(
            Code::SchemaMissing,
            Severity::Error,
            written + ", which is not loaded.",
            "",
        )),
    }
}

/// Framed bytes are being read as text.
pub fn read_as_text(frame: &Frame) -> Finding {
    let problem = format!("The first {} bytes name {}, and are not text.", frame.length, frame.title());
    let advice = "A string deserializer garbles such a message. Read it as Avro, Protobuf or JSON.";
    Finding::new(Code::FramedAsText, Severity::Warning, problem, advice)
}

/// Bytes without a frame, where one is expected. `format` is what they are instead, if that is known.
pub fn unknown_magic_byte(first: u8, format: Option<&str>, severity: Severity) -> Finding {
    let instead =
        format.map_or("are in no format that is recognised".to_owned(), |format| format!("read as {format}"));
    let problem = format!(
        "The first byte is 0x{first:02x}, not the magic byte 0x00: these bytes have no schema id, and {instead}."
    );
    let advice = "A Schema Registry deserializer rejects them with \"Unknown magic byte!\". Use a deserializer for what they are, or have the producer use the registry's serializer.";
    Finding::new(Code::UnknownMagicByte, severity, problem, advice)
}

fn odd_indexes(problem: String, advice: &str) -> Finding {
    Finding::new(Code::MessageIndexes, Severity::Warning, problem, advice)
}

/// Protobuf follows the schema id directly.
pub fn indexes_missing(message: &str) -> Finding {
    let problem =
        format!("No message indexes follow the schema id, so this is read as `{message}`, which fits best.");
    odd_indexes(
        problem,
        "Confluent's deserializers fail on it. Some JavaScript clients leave the indexes out.",
    )
}

/// The indexes are not zigzag varints.
pub fn indexes_unsigned() -> Finding {
    let problem = "The message indexes are unsigned varints, as confluent-kafka-python wrote them up to 1.7."
        .to_owned();
    odd_indexes(
        problem,
        "Java's deserializer misreads them. Set `use.deprecated.format` to False in the producer.",
    )
}

/// The indexes only fit if map entries are counted as nested messages.
pub fn indexes_count_maps(message: &str) -> Finding {
    let problem = format!(
        "The message indexes lead to `{message}` only if the entry types of maps are counted, as the Python client does."
    );
    odd_indexes(
        problem,
        "Java's deserializer does not count them. Declare nested messages before map fields.",
    )
}
