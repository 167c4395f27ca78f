//! The handle through which views read and change the state.

use std::rc::Rc;

use web_sys::{Element, EventTarget};
use yew::prelude::*;

use super::{State, storage};
use crate::ui::busy::Busy;
use crate::ui::host::Host;

/// Yew's handle always reads the newest value. Through this, each render can keep the state that it drew.
pub(in crate::layers::ui) struct Store(pub Rc<State>);

impl Reducible for Store {
    type Action = Box<dyn FnOnce(&mut State)>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        let mut state = State::clone(&self.0);
        change(&mut state);
        if storage::is_affected(&self.0, &state) {
            storage::merge_with_storage(&mut state);
        }
        state.record_change(&self.0);
        Rc::new(Self(state.into()))
    }
}

/// What every view gets from [`use_app`]: the state as it is in this render, and the way to the engine.
#[derive(Clone)]
pub struct App {
    pub host: Host,
    pub(in crate::layers::ui) root: Element,
    pub(in crate::layers::ui) state: Rc<State>,
    pub(in crate::layers::ui) dispatcher: UseReducerDispatcher<Store>,
    /// Whether the present setup is on its way to the engine, ahead of any query asked now.
    pub(in crate::layers::ui) is_sent: bool,
    pub(in crate::layers::ui) busy: Rc<Busy>,
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl std::ops::Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl App {
    /// Changes the state, and so draws the page again.
    pub fn update(&self, change: impl FnOnce(&mut State) + 'static) {
        self.dispatcher.dispatch(Box::new(change));
    }

    /// A callback that changes the state with what it is given: `app.on(|state, _| state.modal = None)`.
    pub fn on<T: 'static>(&self, change: impl Fn(&mut State, T) + 'static) -> Callback<T> {
        let (dispatcher, change) = (self.dispatcher.clone(), Rc::new(change));
        Callback::from(move |value| {
            let change = change.clone();
            dispatcher.dispatch(Box::new(move |state| change(state, value)));
        })
    }

    /// Where keys, pastes and drops arrive: the whole document on the site, and the element in an embed.
    pub fn event_target(&self) -> EventTarget {
        if self.host.embedded() { self.root.clone().into() } else { gloo::utils::document().into() }
    }

    /// Tells the user of a problem, above everything else.
    pub fn alert(&self, problem: String) {
        self.update(|state| state.alert = Some(problem));
    }
}

/// The instance that this component belongs to.
#[hook]
pub fn use_app() -> App {
    use_context().expect("every view is inside the shell")
}
