//! Reads class descriptions: a name, the fields and the superclass.

use super::graph::{Class, ClassId, NodeId, Value, primitive};
use super::parser::{CLASS_DESCRIPTION, NULL, PROXY_DESCRIPTION, Parser, REFERENCE};
use crate::decode::limits::MAX_SUPERCLASSES;
use crate::decode::{Error, Result};
use crate::protocol::Role;

/// A count is not trusted with more memory than this.
const USUAL_FIELDS: u64 = 32;

impl Parser<'_> {
    /// Reads a class description, a reference to one, or the null that ends a line of superclasses.
    pub fn class(&mut self) -> Result<Option<ClassId>> {
        let start = self.reader.position();
        let not_a_class = || Error::new(start..start + 1, "a class description should be here");
        if !matches!(self.peek(), None | Some(NULL | REFERENCE | CLASS_DESCRIPTION | PROXY_DESCRIPTION)) {
            return Err(not_a_class());
        }
        let id = self.content()?;
        match *self.graph.value(id) {
            Value::Null => Ok(None),
            Value::Class(class) if self.graph.classes[class].depth > 0 => Ok(Some(class)),
            _ => Err(not_a_class()),
        }
    }

    /// Reads what follows the tag of a new description.
    pub fn describe_class(&mut self, id: NodeId, tag: u8) -> Result<()> {
        let (start, index) = (self.reader.position(), self.graph.classes.len());
        self.graph.classes.push(Class::default());
        self.set(id, Value::Class(index));
        self.handles.push(id);
        if tag == PROXY_DESCRIPTION { self.proxy(index) } else { self.name_and_fields(index) }?;
        self.extras(None)?;
        let parent = self.class()?;
        let depth = 1 + parent.map_or(0, |parent| self.graph.classes[parent].depth);
        if depth - 1 > MAX_SUPERCLASSES {
            let cause = format!("a class has more than {MAX_SUPERCLASSES} superclasses, which is the limit");
            return Err(Error::limit(self.reader.since(start), cause));
        }
        let class = &mut self.graph.classes[index];
        (class.parent, class.depth) = (parent, depth);
        Ok(())
    }

    fn name_and_fields(&mut self, index: ClassId) -> Result<()> {
        self.graph.classes[index].name = self.text(2, Role::Name, "class name")?;
        self.take(8, Role::Framing, "serialVersionUID")?;
        self.graph.classes[index].flags = self.tag("class flags")?;
        let count = self.count(2, "field")?;
        self.graph.classes[index].fields.reserve(count.min(USUAL_FIELDS) as usize);
        for _ in 0..count {
            let start = self.reader.position();
            let code = self.tag("field type")?;
            let name = self.text(2, Role::Name, "field name")?;
            match code {
                b'L' | b'[' => drop(self.content()?),
                _ if primitive(code).is_some() => {}
                _ => return Err(Error::new(start..start + 1, format!("{code:02x} is no field type"))),
            }
            self.graph.classes[index].fields.push((code, name));
        }
        Ok(())
    }

    fn proxy(&mut self, index: ClassId) -> Result<()> {
        let count = self.count(4, "interface")?;
        let names: Result<Vec<_>> = (0..count).map(|_| self.text(2, Role::Name, "interface name")).collect();
        self.graph.classes[index].name = format!("proxy for {}", names?.join(", ")).into();
        Ok(())
    }
}
