//! Everything that one instance of the page knows, and the handle through which views read and change it.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::busy::Busy;
use super::examples;
use super::headers::Cluster;
use super::host::{Attached, Host};
use super::records::Browsing;
use crate::protocol::encode::Draft;
use crate::protocol::groups::TopicPartition;
use crate::protocol::inspect::{Folding, RecordId, Selection};
use crate::protocol::records::{Fields, Status};
use crate::protocol::session::{LoadedSchemas, Opened};
use crate::protocol::{Choice, Options, Place, SchemaSource, Side};

/// What was typed or pasted. A field that is `None` is not on screen.
#[derive(Clone, Default, PartialEq)]
pub struct Typed {
    pub text: Rc<String>,
    pub key: Option<Rc<String>>,
    pub headers: Option<Rc<String>>,
    pub topic: Option<Rc<String>>,
    /// How to read the text and the key. `None` leaves it to detection.
    pub form: Option<String>,
    pub key_form: Option<String>,
}

/// A tab of the inspector.
#[derive(Clone, Copy, Default, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Pane {
    #[default]
    Tree,
    Json,
    Headers,
    Schema,
    Size,
}

/// What is on screen. Cloning it copies no payload.
#[derive(Clone, Default)]
pub struct View {
    pub typed: Typed,
    pub schemas: Rc<Vec<SchemaSource>>,
    pub options: Rc<Options>,
    /// The record that the user picked. Until then the first one is shown.
    pub record: Option<RecordId>,
    /// Whether the groups view takes the place of the records.
    pub shows_groups: bool,
    /// The group that the user picked there, and the partition to plot.
    pub group: Option<String>,
    pub plotted: Option<TopicPartition>,
    pub pane: Pane,
    pub selection: Option<Selection>,
    pub folding: Folding,
    /// The selected header.
    pub header: Option<u32>,
}

/// What the engine's session is set up with.
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub typed: Typed,
    pub files: Rc<Vec<Attached>>,
    pub schemas: Rc<Vec<SchemaSource>>,
    pub options: Rc<Options>,
}

/// The dialog that is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Modal {
    Schemas,
    Options,
    Share,
    Encode,
}

/// Light or dark. Its name is stored, and is a class of the page.
#[derive(Clone, Copy, Default, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// The whole state. Records are not in it: they stay in the worker.
#[derive(Clone, Default)]
pub struct State {
    pub view: View,
    /// Dropped data files. While there are any, they are the input.
    pub files: Rc<Vec<Attached>>,
    pub cluster: Cluster,
    /// What the Encode dialog holds, once anything has been changed in it.
    pub draft: Option<Rc<Draft>>,
    pub browsing: Rc<Browsing>,
    /// The records that are kept side by side.
    pub compared: Vec<Rc<Fields>>,
    /// Whether the input is an example, or an edit of one.
    pub is_example: bool,
    pub modal: Option<Modal>,
    pub theme: Theme,
    /// The name under which the schemas are kept in this browser.
    pub schema_set: Option<String>,
    /// Whether a share link was opened. Its options must not replace those that this browser remembers.
    pub is_from_link: bool,
    /// A problem that belongs to no view. It stays until it is dismissed.
    pub alert: Option<String>,

    /// What the engine has been given. `None` while it has nothing.
    pub applied: Option<Setup>,
    /// Changes whenever the engine's answers may have changed. Every `use_query` then asks again.
    pub revision: u32,
    /// What the engine made of the input. `None` without input.
    pub opened: Option<Rc<Opened>>,
    pub library: Rc<LoadedSchemas>,
    /// Why the engine refused the input or the options.
    pub refusal: Option<String>,
}

impl State {
    /// What the engine should be set up with.
    pub fn setup(&self) -> Setup {
        let View { typed, schemas, options, .. } = &self.view;
        Setup {
            typed: typed.clone(),
            files: self.files.clone(),
            schemas: schemas.clone(),
            options: options.clone(),
        }
    }

    /// Whether the engine has the present input, schemas and options.
    pub fn is_applied(&self) -> bool {
        self.applied.as_ref() == Some(&self.setup())
    }

    /// What is known about the input so far.
    pub fn status(&self) -> Option<&Status> {
        self.opened.as_ref().map(|opened| &opened.status)
    }

    /// Whether the input needs a list, rather than the inspector alone.
    pub fn is_many(&self) -> bool {
        self.status().is_some_and(Status::is_many)
    }

    /// The record in the inspector.
    pub fn record(&self) -> Option<RecordId> {
        self.view.record.or(self.status()?.first)
    }

    /// Shows another record in the inspector.
    pub fn select_record(&mut self, record: Option<RecordId>) {
        let view = &mut self.view;
        (view.record, view.selection, view.header) = (record, None, None);
        view.folding.toggled.clear();
    }

    /// Changes what was typed. What was selected in the old input means nothing in the new one.
    pub fn edit(&mut self, change: impl FnOnce(&mut Typed)) {
        change(&mut self.view.typed);
        self.browsing = Rc::default();
        self.select_record(None);
    }

    /// Starts afresh with a text or with files. Schemas and options stay, but not formats chosen for one input.
    pub fn replace_input(&mut self, text: String, files: Vec<Attached>) {
        self.edit(|typed| *typed = Typed { text: text.into(), ..Typed::default() });
        (self.files, self.view.pane, self.alert) = (files.into(), Pane::Tree, None);
        self.options_mut().choices = Default::default();
        self.is_example = false;
        // An example's schemas must not be mistaken for the user's own.
        if self.view.schemas.iter().any(examples::owns) {
            Rc::make_mut(&mut self.view.schemas).retain(|source| !examples::owns(source));
        }
        (self.view.shows_groups, self.view.group, self.view.plotted) = (false, None, None);
    }

    /// The options, to change them.
    pub fn options_mut(&mut self) -> &mut Options {
        Rc::make_mut(&mut self.view.options)
    }

    /// How one side of a topic's records is read, to change it.
    pub fn choice_mut(&mut self, topic: Option<&str>, side: Side) -> &mut Choice {
        self.view.selection = None;
        self.view.folding.toggled.clear();
        self.options_mut().choices_mut(topic).side_mut(side)
    }

    /// Adds schemas. One that is already there, unchanged, is not added again.
    pub fn add_schemas(&mut self, sources: impl IntoIterator<Item = SchemaSource>) {
        let schemas = Rc::make_mut(&mut self.view.schemas);
        for source in sources {
            let is_same = |old: &SchemaSource| {
                old.name == source.name
                    && old.bytes == source.bytes
                    && (source.id.is_none() || old.id == source.id)
            };
            if !schemas.iter().any(is_same) {
                schemas.push(source);
            }
        }
    }

    /// Shows the bytes that a finding is about.
    pub fn show(&mut self, place: Place) {
        match place {
            Place::Header(header) => (self.view.pane, self.view.header) = (Pane::Headers, Some(header)),
            Place::Part(side, span) => {
                (self.view.pane, self.view.selection) = (Pane::Tree, Some(Selection::Part(side, span)));
            }
        }
    }
}

impl Setup {
    /// Whether there is nothing to decode.
    pub fn is_empty(&self) -> bool {
        let Typed { text, key, headers, .. } = &self.typed;
        let mut texts = [Some(text), key.as_ref(), headers.as_ref()].into_iter().flatten();
        self.files.is_empty() && texts.all(|text| text.is_empty())
    }
}

/// Yew's handle always reads the newest value. Through this, each render can keep the state that it drew.
pub(super) struct Store(pub Rc<State>);

impl Reducible for Store {
    type Action = Box<dyn FnOnce(&mut State)>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        let mut state = State::clone(&self.0);
        change(&mut state);
        Rc::new(Self(state.into()))
    }
}

type Change<T> = Rc<dyn Fn(&mut State, T)>;

/// What every view gets from [`use_app`]: the state as it is in this render, and the way to the engine.
#[derive(Clone)]
pub struct App {
    pub host: Host,
    pub(super) root: Element,
    pub(super) state: Rc<State>,
    pub(super) dispatcher: UseReducerDispatcher<Store>,
    /// Whether the present setup is on its way to the engine, ahead of any query asked now.
    pub(super) is_sent: bool,
    pub(super) busy: Rc<Busy>,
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
        self.on_shared(Rc::new(change))
    }

    /// Compiled once for each `T`, rather than for each closure.
    fn on_shared<T: 'static>(&self, change: Change<T>) -> Callback<T> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |value| {
            let change = change.clone();
            dispatcher.dispatch(Box::new(move |state| change(state, value)));
        })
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
