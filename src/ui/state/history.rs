//! The one undo history. Every change to the input, the options or the schemas is a step, whoever made it.

use std::rc::Rc;

use super::{Locals, SetAside, SetChange, State, ViewState, merge};
use crate::protocol::Options;
use crate::protocol::session::InputFile;

const MAX_STEPS: usize = 200;
/// The oldest steps go once the texts and schemas that the steps hold pass this.
const MAX_BYTES: usize = 256 << 20;
/// Changes to one thing that follow each other sooner are one step, as typing is.
const PAUSE_MILLIS: f64 = 1000.0;

/// What can be undone and redone.
#[derive(Clone, Default)]
pub struct UndoHistory {
    past: Vec<Rc<UndoStep>>,
    future: Vec<Rc<UndoStep>>,
    /// When the newest step last grew.
    grown_at: f64,
    /// What the change under way takes away.
    loss: Option<Rc<str>>,
    /// Whether the change under way is no step.
    is_skipped: bool,
}

#[derive(Clone)]
struct UndoStep {
    before: StateSnapshot,
    after: StateSnapshot,
    loss: Option<Rc<str>>,
    set_change: Option<SetChange>,
}

#[derive(Clone)]
struct StateSnapshot {
    view: ViewState,
    files: Rc<Vec<InputFile>>,
    locals: Locals,
    is_example: bool,
    schema_set: Option<String>,
    set_aside: Option<Rc<SetAside>>,
}

/// Which parts differ between two snapshots.
#[derive(Default, PartialEq)]
struct Difference {
    input: bool,
    options: bool,
    schemas: bool,
    set: bool,
}

impl UndoHistory {
    /// Makes the change under way a step of its own, and says what it takes away: "Cleared the input".
    pub fn describe(&mut self, loss: &str) {
        self.loss = Some(loss.into());
    }

    /// Keeps the change under way out of the history.
    pub fn skip(&mut self) {
        self.is_skipped = true;
    }

    /// Whether anything was taken away that can be brought back. Plain typing needs no button.
    pub fn has_losses(&self) -> bool {
        self.past.iter().chain(&self.future).any(|step| step.loss.is_some())
    }

    /// What the user's last action took away.
    pub fn last_loss(&self) -> Option<&str> {
        self.past.last().filter(|_| self.future.is_empty())?.loss.as_deref()
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    fn push(&mut self, step: UndoStep) {
        let now = js_sys::Date::now();
        let is_soon = now - std::mem::replace(&mut self.grown_at, now) < PAUSE_MILLIS;
        let is_plain = step.loss.is_none() && step.set_change.is_none();
        match self.past.last_mut() {
            Some(last) if is_soon && is_plain && last.difference() == step.difference() => {
                Rc::make_mut(last).after = step.after;
            }
            _ => self.past.push(step.into()),
        }
        self.future.clear();
        let mut bytes = 0;
        let fits = |step: &&Rc<UndoStep>| {
            let had_room = bytes <= MAX_BYTES;
            bytes += step.bytes();
            had_room
        };
        let kept = self.past.iter().rev().take(MAX_STEPS).take_while(fits).count();
        self.past.drain(..self.past.len() - kept);
    }
}

impl UndoStep {
    fn difference(&self) -> Difference {
        let Self { before, after, .. } = self;
        Difference {
            input: before.view.typed != after.view.typed
                || before.files != after.files
                || before.set_aside.is_some() != after.set_aside.is_some(),
            options: before.view.options != after.view.options,
            schemas: before.view.schemas != after.view.schemas,
            set: before.schema_set != after.schema_set,
        }
    }

    /// Roughly the memory that only this step keeps alive.
    fn bytes(&self) -> usize {
        let (before, after) = (&self.before.view, &self.after.view);
        let text = if Rc::ptr_eq(&before.typed.text, &after.typed.text) { "" } else { &before.typed.text };
        let schemas = if Rc::ptr_eq(&before.schemas, &after.schemas) { &[][..] } else { &before.schemas };
        text.len() + schemas.iter().map(|source| source.bytes.len()).sum::<usize>()
    }
}

impl StateSnapshot {
    fn of(state: &State) -> Self {
        Self {
            view: state.view.clone(),
            files: state.files.clone(),
            locals: state.locals.clone(),
            is_example: state.is_example,
            schema_set: state.schema_set.clone(),
            set_aside: state.set_aside.clone(),
        }
    }

    fn own_options(&self) -> &Options {
        self.set_aside.as_ref().map_or(&self.view.options, |own| &own.options)
    }
}

impl State {
    /// Ends the change that led here from `earlier`, and records it if it is a step.
    pub(super) fn record_change(&mut self, earlier: &State) {
        let (loss, set_change) = (self.history.loss.take(), self.set_change.take());
        let step =
            UndoStep { before: StateSnapshot::of(earlier), after: StateSnapshot::of(self), loss, set_change };
        if !std::mem::take(&mut self.history.is_skipped) && step.difference() != Difference::default() {
            self.history.push(step);
        }
    }

    /// Takes back the newest step.
    pub fn undo(&mut self) {
        let reverse = self.history.past.pop().map(|step| self.revert(&step));
        self.history.future.extend(reverse);
    }

    /// Takes back the newest undo.
    pub fn redo(&mut self) {
        let reverse = self.history.future.pop().map(|step| self.revert(&step));
        self.history.past.extend(reverse);
    }

    /// Reverts what the step changed, and leaves what other tabs have changed since. Returns the step back.
    fn revert(&mut self, step: &UndoStep) -> Rc<UndoStep> {
        let (now, difference, UndoStep { before, after, .. }) =
            (StateSnapshot::of(self), step.difference(), step);
        if difference.input {
            self.locals.restore(&before.locals);
            (self.view, self.files) = (before.view.clone(), before.files.clone());
            (self.is_example, self.alert) = (before.is_example, None);
        } else {
            self.select_record(self.view.record);
        }
        (self.view.options, self.set_aside) = (before.view.options.clone(), before.set_aside.clone());
        *self.own_options_mut() =
            merge::options(after.own_options(), now.own_options(), before.own_options()).into();
        if difference.set {
            (self.view.schemas, self.schema_set) = (before.view.schemas.clone(), before.schema_set.clone());
        } else {
            self.view.schemas =
                merge::schemas(&after.view.schemas, &now.view.schemas, &before.view.schemas).into();
        }
        self.set_change = step.set_change.map(SetChange::opposite);
        (self.history.is_skipped, self.history.grown_at) = (true, 0.0);
        Rc::new(UndoStep {
            before: now,
            after: StateSnapshot::of(self),
            loss: step.loss.clone(),
            set_change: self.set_change,
        })
    }
}
