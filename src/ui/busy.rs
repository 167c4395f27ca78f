//! Marks the root element while work is awaited: `data-busy` at once, and `data-slow` when it lasts.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use web_sys::Element;

/// `data-slow` starts an animation, and starting one at each keystroke would delay the answer by a frame.
const SLOW_MILLIS: u32 = 250;

/// Counts what one instance is waiting for.
pub struct Busy {
    root: Element,
    count: Cell<u32>,
    slow: Cell<Option<Timeout>>,
}

/// One piece of work. It ends when this is dropped.
pub struct Waiting(Rc<Busy>);

impl Busy {
    /// With nothing to wait for yet.
    pub fn new(root: Element) -> Self {
        Self { root, count: Cell::new(0), slow: Cell::new(None) }
    }

    /// Starts waiting for one more thing.
    pub fn start(self: &Rc<Self>) -> Waiting {
        if self.count.replace(self.count.get() + 1) == 0 {
            let root = self.root.clone();
            mark(&root, "data-busy", true);
            self.slow.set(Some(Timeout::new(SLOW_MILLIS, move || mark(&root, "data-slow", true))));
        }
        Waiting(self.clone())
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let Busy { root, count, slow } = &*self.0;
        if count.replace(count.get() - 1) == 1 {
            slow.take();
            mark(root, "data-busy", false);
            mark(root, "data-slow", false);
        }
    }
}

fn mark(root: &Element, name: &str, is_on: bool) {
    _ = root.toggle_attribute_with_force(name, is_on);
}
