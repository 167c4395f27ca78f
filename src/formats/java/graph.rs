//! What a serialization stream holds, with the bytes that each piece came from.

use std::{borrow::Cow, ops::Range};

use crate::protocol::Role;

/// A position in [`Graph::nodes`].
pub type NodeId = usize;
/// A position in [`Graph::classes`].
pub type ClassId = usize;

#[derive(Default)]
pub struct Graph<'a> {
    pub bytes: &'a [u8],
    pub nodes: Vec<StreamNode<'a>>,
    pub classes: Vec<Class<'a>>,
    /// What was written to the stream directly.
    pub roots: Vec<NodeId>,
    /// Every byte's purpose, in order. Empty unless explaining.
    pub marks: Vec<(Role, Range<usize>, String)>,
}

pub struct StreamNode<'a> {
    pub value: Value<'a>,
    /// Its part of [`Graph::marks`], which includes that of the nodes inside it.
    pub marks: Range<usize>,
    /// Where its bytes end.
    pub end: usize,
}

pub enum Value<'a> {
    /// Reading stopped before it was known what this is.
    Unread,
    Null,
    /// By its type code, such as `I`.
    Primitive(u8, &'a [u8]),
    Primitives(u8, &'a [u8]),
    String(Cow<'a, str>),
    /// Bytes that a class's own `writeObject` wrote.
    Block(&'a [u8]),
    Class(ClassId),
    Enum(ClassId, NodeId),
    Array(ClassId, Vec<NodeId>),
    Object(Object),
    Reference(NodeId),
}

#[derive(Default)]
pub struct Object {
    pub class: ClassId,
    /// Superclasses' fields first.
    pub fields: Vec<FieldValue>,
    /// What `writeObject` or `writeExternal` added.
    pub extras: Vec<NodeId>,
}

pub struct FieldValue {
    pub class: ClassId,
    pub field: usize,
    pub value: NodeId,
}

#[derive(Default)]
pub struct Class<'a> {
    pub name: Cow<'a, str>,
    pub flags: u8,
    /// Each one's type code and name.
    pub fields: Vec<(u8, Cow<'a, str>)>,
    pub parent: Option<ClassId>,
    /// How many classes its line of ancestors has, itself included; 0 while it is being read.
    pub depth: usize,
}

impl<'a> Graph<'a> {
    /// A node's value, or that of the node it refers to.
    pub fn value(&self, id: NodeId) -> &Value<'a> {
        match &self.nodes[id].value {
            Value::Reference(target) => &self.nodes[*target].value,
            value => value,
        }
    }

    /// The class and its superclasses, nearest first.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.classes[class].parent)
    }

    pub fn field_name(&self, field: &FieldValue) -> &str {
        &self.classes[field.class].fields[field.field].1
    }

    pub fn field(&self, object: &Object, name: &str) -> Option<NodeId> {
        object.fields.iter().find(|field| self.field_name(field) == name).map(|field| field.value)
    }

    pub fn string(&self, id: NodeId) -> Option<&str> {
        if let Value::String(text) = self.value(id) { Some(text) } else { None }
    }

    pub fn integer(&self, id: NodeId) -> Option<i64> {
        match self.value(id) {
            Value::Primitive(b'B' | b'S' | b'I' | b'J', bytes) => crate::kafka::headers::big_endian(bytes),
            _ => None,
        }
    }
}

/// The name and the width of the primitive with this type code.
pub fn primitive(code: u8) -> Option<(&'static str, usize)> {
    Some(match code {
        b'B' => ("byte", 1),
        b'C' => ("char", 2),
        b'D' => ("double", 8),
        b'F' => ("float", 4),
        b'I' => ("int", 4),
        b'J' => ("long", 8),
        b'S' => ("short", 2),
        b'Z' => ("boolean", 1),
        _ => return None,
    })
}
