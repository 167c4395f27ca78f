//! State that belongs to one view. It is kept by its type, so the page's state need not know the views.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::rc::Rc;

use crate::protocol::share::Scene;

/// What puts a [`Local`] back to its default. Undo brings back all but the last kind.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum ResetBy {
    /// Any change to the input.
    Edit,
    /// Clearing or replacing the input.
    NewInput,
    /// It lasts as long as the tab.
    Nothing,
}

/// A view's own state.
pub trait Local: Any + Clone + Default {
    /// How long it lasts.
    const RESET_BY: ResetBy;

    /// What it starts as when the input comes from a link.
    fn from_link(_: &Scene) -> Self {
        Self::default()
    }

    /// Writes the part of it that a link carries.
    fn to_link(&self, _: &mut Scene) {}
}

/// One value of each [`Local`] that has been changed.
#[derive(Clone, Default)]
pub struct Locals {
    changed: HashMap<TypeId, LocalValue>,
    /// The link that the others start from.
    link: Rc<Scene>,
}

#[derive(Clone)]
struct LocalValue {
    value: Rc<dyn Any>,
    reset_by: ResetBy,
    to_link: fn(&dyn Any, &mut Scene),
}

impl Locals {
    pub(super) fn get<T: Local>(&self) -> Rc<T> {
        let changed = self.changed.get(&TypeId::of::<T>()).and_then(|it| it.value.clone().downcast().ok());
        changed.unwrap_or_else(|| T::from_link(&self.link).into())
    }

    pub(super) fn get_mut<T: Local>(&mut self) -> &mut T {
        let local = LocalValue {
            // Earlier states share the old value.
            value: Rc::new(T::clone(&self.get())),
            reset_by: T::RESET_BY,
            to_link: |value, scene| value.downcast_ref().into_iter().for_each(|it: &T| it.to_link(scene)),
        };
        let local = self.changed.entry(TypeId::of::<T>()).insert_entry(local).into_mut();
        Rc::get_mut(&mut local.value).and_then(|it| it.downcast_mut()).expect("it was just made")
    }

    pub(super) fn reset(&mut self, cause: ResetBy) {
        self.changed.retain(|_, local| local.reset_by > cause);
        self.link = Rc::default();
    }

    /// Takes those of an earlier input.
    pub(super) fn restore(&mut self, earlier: &Self) {
        let of_input = earlier.changed.iter().filter(|(_, local)| local.reset_by < ResetBy::Nothing);
        self.reset(ResetBy::NewInput);
        self.changed.extend(of_input.map(|(&id, local)| (id, local.clone())));
        self.link = earlier.link.clone();
    }

    /// Lets each start from a link.
    pub fn start_from(&mut self, link: Scene) {
        self.link = link.into();
    }

    /// A scene with what each of them puts in a link.
    pub fn to_link(&self) -> Scene {
        let mut scene = Scene::clone(&self.link);
        self.changed.values().for_each(|local| (local.to_link)(&*local.value, &mut scene));
        scene
    }
}
