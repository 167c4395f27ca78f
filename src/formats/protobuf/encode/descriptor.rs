//! Describes our messages to prost-reflect, which would refuse many files that a registry holds as they are.
//!
//! Each message stands alone, with the messages inside it as bytes that are encoded already: the library's own
//! recursion overflows the stack well within our limit of depth. So a map is a list of entries, which also keeps
//! its order.

use std::collections::hash_map::Entry;

use prost::Message as _;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use prost_types::field_descriptor_proto::Label;
use prost_types::{DescriptorProto, FieldDescriptorProto, FieldOptions, FileDescriptorProto};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::super::wire::{WireField, write_nested};
use crate::formats::encoding::{EncodeError, EncodeResult};
use crate::schema::protobuf::{Cardinality, Field, FieldType, Message, MessageId, Scalar};

/// What the JSON that prost-reflect gets calls a field.
pub fn field_name(field: &Field) -> String {
    format!("f{}", field.number)
}

/// The messages described so far.
#[derive(Default)]
pub struct Descriptors(FxHashMap<MessageId, MessageDescriptor>);

impl Descriptors {
    /// The bytes of one message.
    #[inline(never)]
    pub fn encode(&mut self, id: MessageId, message: &Message, json: Value) -> EncodeResult<Vec<u8>> {
        let descriptor = match self.0.entry(id) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot.insert(describe(message)?).clone(),
        };
        let parsed = DynamicMessage::deserialize(descriptor, json);
        let bytes = parsed.map_err(|error| EncodeError::new(error.to_string()))?.encode_to_vec();
        // A group was written as bytes too, and has tags around it in place of a length.
        let mut out = Vec::with_capacity(bytes.len());
        for wire in WireField::all(&bytes, 0..bytes.len()) {
            match message.position_of(wire.number).map(|position| &message.fields[position]) {
                Some(field @ Field { kind: FieldType::Group(_), .. }) => {
                    write_nested(field, &bytes[wire.body()], &mut out)
                }
                _ => out.extend_from_slice(&bytes[wire.whole()]),
            }
        }
        Ok(out)
    }
}

fn describe(message: &Message) -> EncodeResult<MessageDescriptor> {
    let field = |field: &Field| {
        let stored_as = match field.kind {
            FieldType::Scalar(scalar) => scalar,
            FieldType::Enum(_) => Scalar::Int32,
            FieldType::Message(_) | FieldType::Group(_) | FieldType::Missing => Scalar::Bytes,
        };
        let is_list = matches!(field.cardinality, Cardinality::Repeated { .. } | Cardinality::Map);
        let is_packed = field.cardinality == Cardinality::Repeated { is_packed: true };
        FieldDescriptorProto {
            name: Some(field_name(field)),
            number: Some(field.number as i32),
            label: Some(if is_list { Label::Repeated } else { Label::Optional }.into()),
            r#type: Some(stored_as.into()),
            options: is_packed.then(|| FieldOptions { packed: Some(true), ..Default::default() }),
            ..Default::default()
        }
    };
    let field = message.fields.iter().map(field).collect();
    let message_type = vec![DescriptorProto { name: Some("M".into()), field, ..Default::default() }];
    let file = FileDescriptorProto { name: Some("m.proto".into()), message_type, ..Default::default() };
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_proto(file).map_err(|error| EncodeError::new(error.to_string()))?;
    Ok(pool.get_message_by_name("M").expect("it was just added"))
}
