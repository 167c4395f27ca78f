//! The options that `magicbyte encode` and the JavaScript API's `encode` share: flags there, camelCase here.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::{Encoder, NULL, kcat};
use crate::decode::charset;
use crate::protocol::encode::{Draft, FramingChoice, PartText};
use crate::protocol::{SchemaKind, SchemaSource};
use crate::schema::Library;
use crate::sources::schema_dumps::load_schemas;

/// What to make of the record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum EncodeOutput {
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
pub struct EncodeArguments {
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
    pub output: Option<EncodeOutput>,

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
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "For --output kcat")
    )]
    pub partition: Option<i32>,
}

impl EncodeArguments {
    /// Refuses options that make no sense whatever the text is.
    pub fn check(&self) -> Result<(), String> {
        for name in
            [&self.key, &self.value].into_iter().flatten().filter(|&name| name != "auto" && name != NULL)
        {
            Encoder::new(&Library::default()).format(name)?;
        }
        super::partition(&self.destination(), None)?;
        self.charset.as_deref().map(charset::named).transpose()?;
        let has_key_options = self.key.is_some() || self.key_schema.is_some();
        if has_key_options && self.key_text.is_none() {
            return Err("The key has a format or a schema, and no text.".to_owned());
        }
        if self.schema_id.is_some() && self.framing == Some(FramingName::None) {
            return Err("A schema id is part of the framing, and the framing is `none`.".to_owned());
        }
        if self.output != Some(EncodeOutput::Kcat) && (self.key_text.is_some() || self.headers.is_some()) {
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
        let library = load_schemas(schemas);
        let encoder = Encoder::new(&library).omitting_nulls(self.avro_omit_nulls);
        let record = encoder.record(&self.draft(text, &encoder)?)?;
        let value =
            || record.value.bytes().ok_or("A null value has no bytes. Only the output `kcat` can show it.");
        Ok(match self.output.unwrap_or_default() {
            EncodeOutput::Kcat => kcat::command(&record)?.into(),
            EncodeOutput::Hex => hex::encode(value()?).into(),
            EncodeOutput::Base64 => BASE64_STANDARD.encode(value()?).into(),
            EncodeOutput::Raw => value()?.to_vec(),
        })
    }

    /// The record without its key and value.
    fn destination(&self) -> Draft {
        Draft {
            headers: self.headers.clone().unwrap_or_default(),
            topic: self.topic.clone().unwrap_or_default(),
            partition: self.partition.map(|partition| partition.to_string()),
            ..Draft::default()
        }
    }

    fn draft(&self, text: &str, encoder: &Encoder) -> Result<Draft, String> {
        let input = |text: &str, schema: &Option<String>, message: &Option<String>| PartText {
            text: text.to_owned(),
            schema: schema.clone(),
            message: message.clone(),
            charset: self.charset.clone(),
            ..PartText::default()
        };
        let key = self.key_text.as_ref().map(|text| {
            let format = self.key.as_deref().or(self.key_schema.is_none().then_some("string"));
            self.part(input(text, &self.key_schema, &self.key_message), format, None, encoder)
        });
        let value = input(text, &self.value_schema, &self.message);
        let value = self.part(value, self.value.as_deref(), self.schema_id.as_ref(), encoder)?;
        let wants_framing = self.framing == Some(FramingName::Confluent) || self.schema_id.is_some();
        if wants_framing && value.framing == FramingChoice::None && self.key_schema.is_none() {
            let name = value.format.as_deref().unwrap_or(NULL);
            return Err(format!("Framing goes before avro, protobuf or json, and not before {name}."));
        }
        Ok(Draft {
            key: key.transpose()?.unwrap_or_default().into(),
            value: value.into(),
            ..self.destination()
        })
    }

    fn part(
        &self,
        mut input: PartText,
        format: Option<&str>,
        id: Option<&String>,
        encoder: &Encoder,
    ) -> Result<PartText, String> {
        let name = match format {
            Some(NULL) => return Ok(input),
            Some("auto") | None => implied_format(input.schema.as_deref(), encoder)?,
            Some(name) => name,
        };
        input.format = Some(name.to_owned());
        let Some(kind) = encoder.format(name)?.schema_kind() else { return Ok(input) };
        let has_id =
            encoder.schema(kind, input.schema.as_deref()).is_ok_and(|schema| schema.summary.id.is_some());
        let is_implied = has_id || id.is_some() || input.schema.is_some() && kind == SchemaKind::Json;
        if self.framing.map_or(is_implied, |framing| framing == FramingName::Confluent) {
            input.framing = FramingChoice::Confluent(id.cloned().unwrap_or_default());
        }
        Ok(input)
    }
}

/// The format of the schema that is named, or of all the schemas.
fn implied_format<'a>(schema: Option<&str>, encoder: &'a Encoder) -> Result<&'a str, String> {
    let is_meant = |kind| match schema {
        Some(_) => encoder.schema(kind, schema).is_ok(),
        None => encoder.library.schemas().iter().any(|schema| schema.summary.kind == kind),
    };
    let meant: Vec<_> =
        encoder.encoders().filter(|format| format.schema_kind().is_some_and(is_meant)).collect();
    match (&meant[..], schema) {
        (&[only], _) => Ok(only.name()),
        ([], None) => Ok("string"),
        (_, Some(name)) => Err(format!("No one schema has the id, subject or name `{name}`.")),
        (_, None) => {
            Err("The schemas are of several kinds. Name the value's format or its schema.".to_owned())
        }
    }
}
