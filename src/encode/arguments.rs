//! The options that `magicbyte encode` and the JavaScript API's `encode` share: flags there, camelCase here.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use strum::VariantArray;

use super::{Encoder, kcat};
use crate::decode::charset;
use crate::protocol::SchemaSource;
use crate::protocol::encode::{Draft, Framing, PartDraft, Source, Writable};
use crate::schema::Library;

/// What to make of the record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Output {
    /// The value in hex
    #[default]
    Hex,
    /// The value in base64
    Base64,
    /// The value's bytes
    Raw,
    /// A shell command that produces the whole record
    Kcat,
}

/// Whether a body has a prefix that names its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum FramingName {
    /// The magic byte, the schema's id and, for Protobuf, the message indexes
    Confluent,
    /// The body alone
    None,
}

/// How to encode a value, and the rest of its record.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Arguments {
    /// The value's format [default: that of the schemas, or else string]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT"))]
    pub value: Option<String>,
    /// The value's schema, by id, subject or file name [default: the only one]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub value_schema: Option<String>,
    /// The Protobuf message [default: the file's first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub message: Option<String>,
    /// The prefix of Avro, Protobuf and JSON [default: confluent if the schema has an id]
    #[cfg_attr(feature = "cli", arg(long))]
    pub framing: Option<FramingName>,
    /// The id to write in the value's prefix [default: the schema's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub schema_id: Option<String>,
    /// The character set of text, CSV and XML [default: utf-8]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub charset: Option<String>,
    /// A missing Avro field that can be null is null, whatever its default
    #[cfg_attr(feature = "cli", arg(long))]
    pub avro_omit_nulls: bool,
    /// What to make [default: hex]
    #[cfg_attr(feature = "cli", arg(long))]
    pub output: Option<Output>,

    /// The key's text [default: a null key]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "For --output kcat")
    )]
    pub key_text: Option<String>,
    /// The key's format [default: that of --key-schema, or else string]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT", help_heading = "For --output kcat"))]
    pub key: Option<String>,
    /// The key's schema, by id, subject or file name
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "For --output kcat"))]
    pub key_schema: Option<String>,
    /// The key's Protobuf message
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "For --output kcat"))]
    pub key_message: Option<String>,
    /// The headers, as key=value lines or a JSON array of {key, value}
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", help_heading = "For --output kcat"))]
    pub headers: Option<String>,
    /// The topic to produce to
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "For --output kcat"))]
    pub topic: Option<String>,
    /// The partition to produce to [default: the one that Java would choose]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "For --output kcat"))]
    pub partition: Option<i32>,
}

impl Arguments {
    /// Refuses options that make no sense whatever the text is.
    pub fn check(&self) -> Result<(), String> {
        for name in [&self.key, &self.value].into_iter().flatten().filter(|&name| name != "auto") {
            format_named(name)?;
        }
        self.charset.as_deref().map(charset::named).transpose()?;
        let has_key_options = self.key.is_some() || self.key_schema.is_some();
        if has_key_options && self.key_text.is_none() {
            return Err("The key has a format or a schema, and no text.".to_owned());
        }
        if self.schema_id.is_some() && self.framing == Some(FramingName::None) {
            return Err("A schema id is part of the framing, and the framing is `none`.".to_owned());
        }
        if self.output != Some(Output::Kcat) && (self.key_text.is_some() || self.headers.is_some()) {
            return Err(
                "Only the output `kcat` holds a key and headers. For a key's bytes, encode it as a value."
                    .to_owned(),
            );
        }
        Ok(())
    }

    /// Encodes `text` as the value. Every output but `Raw` is text, without a final newline.
    pub fn run(&self, text: &str, schemas: &[SchemaSource]) -> Result<Vec<u8>, String> {
        self.check()?;
        let library = Library::load(schemas);
        let encoder = Encoder { avro_omits_nulls: self.avro_omit_nulls, ..Encoder::new(&library) };
        let record = encoder.record(&self.draft(text, encoder)?)?;
        let value =
            || record.value.bytes().ok_or("A null value has no bytes. Only the output `kcat` can show it.");
        Ok(match self.output.unwrap_or_default() {
            Output::Kcat => kcat::command(&record)?.into(),
            Output::Hex => hex::encode(value()?).into(),
            Output::Base64 => BASE64_STANDARD.encode(value()?).into(),
            Output::Raw => value()?.to_vec(),
        })
    }

    fn draft(&self, text: &str, encoder: Encoder) -> Result<Draft, String> {
        let source = |text: &str, schema: &Option<String>, message: &Option<String>| Source {
            text: text.to_owned(),
            schema: schema.clone(),
            message: message.clone(),
            charset: self.charset.clone(),
            ..Source::default()
        };
        let value = source(text, &self.value_schema, &self.message);
        let key = self.key_text.as_ref().map(|text| {
            let format = self.key.as_deref().or(self.key_schema.is_none().then_some("string"));
            self.part(source(text, &self.key_schema, &self.key_message), format, None, encoder)
        });
        let value = self.part(value, self.value.as_deref(), self.schema_id.as_ref(), encoder)?;
        let (format, is_framed) = (value.source.format, value.source.framing != Framing::None);
        if is_framed && format.schema_kind().is_none() && self.key_schema.is_none() {
            return Err(format!(
                "Framing goes before avro, protobuf or json, and not before {}.",
                format.name()
            ));
        }
        Ok(Draft {
            key: key.transpose()?.unwrap_or_default(),
            value,
            headers: self.headers.clone().unwrap_or_default(),
            topic: self.topic.clone().unwrap_or_default(),
            partition: self.partition,
        })
    }

    fn part(
        &self,
        mut source: Source,
        format: Option<&str>,
        id: Option<&String>,
        encoder: Encoder,
    ) -> Result<PartDraft, String> {
        source.format = format
            .filter(|&name| name != "auto")
            .map_or_else(|| implied_format(&source, encoder), format_named)?;
        let has_id = encoder.schema(&source).is_ok_and(|schema| schema.summary.id.is_some());
        let is_asked_for = self.framing.map(|framing| framing == FramingName::Confluent);
        if is_asked_for
            .unwrap_or(has_id || id.is_some() || source.schema.is_some() && source.format == Writable::Json)
        {
            source.framing = Framing::Confluent(id.cloned().unwrap_or_default());
        }
        Ok(PartDraft { source, original: None })
    }
}

fn format_named(name: &str) -> Result<Writable, String> {
    Writable::named(name).ok_or_else(|| {
        let names: Vec<_> = Writable::VARIANTS.iter().map(|format| format.name()).collect();
        format!("`{name}` is not a format that can be written. These are: {}.", names.join(", "))
    })
}

/// The format of the schema that is named, or of all the schemas.
fn implied_format(source: &Source, encoder: Encoder) -> Result<Writable, String> {
    let schemas = encoder.library.schemas();
    let is_meant = |&format: &Writable| match (&source.schema, format.schema_kind()) {
        (Some(name), _) => {
            encoder.schema(&Source { format, schema: Some(name.clone()), ..Source::default() }).is_ok()
        }
        (None, kind) => schemas.iter().any(|schema| Some(schema.summary.kind) == kind),
    };
    match (
        [Writable::Avro, Writable::Protobuf, Writable::Json]
            .into_iter()
            .filter(is_meant)
            .collect::<Vec<_>>()
            .as_slice(),
        &source.schema,
    ) {
        ([only], _) => Ok(*only),
        ([], None) => Ok(Writable::String),
        (_, Some(name)) => Err(format!("No one schema has the id, subject or name `{name}`.")),
        (_, None) => {
            Err("The schemas are of several kinds. Name the value's format or its schema.".to_owned())
        }
    }
}
