//! The drafts of the Encode dialog. They outlive it, and opening another record loses none that was changed.

use std::rc::Rc;

use crate::protocol::encode::{Draft, PartText};
use crate::ui::state::{Local, ResetBy};

/// A draft as it was opened, and as it is now.
#[derive(Clone)]
struct OpenDraft {
    opened: Rc<Draft>,
    now: Rc<Draft>,
}

impl OpenDraft {
    fn new(draft: Draft) -> Self {
        let opened = Rc::new(draft);
        Self { now: opened.clone(), opened }
    }
}

impl Default for OpenDraft {
    fn default() -> Self {
        Self::new(blank())
    }
}

fn blank() -> Draft {
    Draft { value: PartText::string("").into(), ..Draft::default() }
}

/// The draft that the dialog shows, and the changed ones that it showed before.
#[derive(Clone, Default)]
pub struct Drafts {
    shown: OpenDraft,
    /// Oldest first.
    earlier: Vec<OpenDraft>,
}

impl Local for Drafts {
    const RESET_BY: ResetBy = ResetBy::Nothing;
}

impl Drafts {
    pub(super) fn shown(&self) -> Rc<Draft> {
        self.shown.now.clone()
    }

    pub(super) fn shown_mut(&mut self) -> &mut Draft {
        Rc::make_mut(&mut self.shown.now)
    }

    pub(super) fn is_blank(&self) -> bool {
        *self.shown.now == blank()
    }

    pub(super) fn has_earlier(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Shows a record's draft, with the changes that were made when it was last open.
    pub(super) fn open(&mut self, draft: Draft) {
        if *self.shown.opened != draft {
            let known = self.earlier.iter().rposition(|entry| *entry.opened == draft);
            let entry = known.map_or_else(|| OpenDraft::new(draft), |position| self.earlier.remove(position));
            self.show(entry, self.earlier.len());
        }
    }

    /// Shows a blank draft.
    pub(super) fn start_over(&mut self) {
        self.show(OpenDraft::default(), self.earlier.len());
    }

    /// Shows the draft before this one. Doing so again goes through all of them.
    pub(super) fn go_back(&mut self) {
        if let Some(entry) = self.earlier.pop() {
            self.show(entry, 0);
        }
    }

    fn show(&mut self, entry: OpenDraft, keep_at: usize) {
        let left = std::mem::replace(&mut self.shown, entry);
        if left.now != left.opened {
            self.earlier.insert(keep_at, left);
        }
    }
}
