//! An Avro schema, ready to read with.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use super::link::{AvroLinker, LinkedTypes};
use super::types::{Type, TypeId};

/// A schema with every name resolved.
#[derive(Debug)]
pub struct Plan {
    pub types: Types,
    pub root: TypeId,
}

/// The types that a schema can reach: its own, and through the library those that it shares with others.
#[derive(Debug)]
pub struct Types {
    schema: u32,
    own: Arc<[Type]>,
    linker: Arc<AvroLinker>,
}

/// A plan that is made when it is first used.
#[derive(Debug)]
pub struct LazyPlan {
    linker: Arc<AvroLinker>,
    position: usize,
    plan: OnceLock<Option<Plan>>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        if id.schema == self.schema { &self.own[id.position as usize] } else { self.shared(id) }
    }
}

impl Types {
    #[inline(never)]
    fn shared(&self, id: TypeId) -> &Type {
        &self.linker.linked(id.schema as usize).types[id.position as usize]
    }
}

impl LazyPlan {
    pub(in crate::layers::schema) fn new(linker: &Arc<AvroLinker>, position: usize) -> Self {
        Self { linker: linker.clone(), position, plan: OnceLock::new() }
    }

    /// `None` if the schema does not compile.
    #[inline]
    pub fn get(&self) -> Option<&Plan> {
        self.plan.get_or_init(|| self.make()).as_ref()
    }

    pub(in crate::layers::schema) fn linked(&self) -> &LinkedTypes {
        self.linker.linked(self.position)
    }

    #[cold]
    fn make(&self) -> Option<Plan> {
        let LinkedTypes { types, root, .. } = self.linked();
        let types = Types { schema: self.position as u32, own: types.clone(), linker: self.linker.clone() };
        Some(Plan { types, root: (*root)? })
    }
}
