//! Marks the work that only the full engine does.

/// www/js/worker.js looks for these words.
const NEEDS_FULL_ENGINE: &str = "this needs the full engine";

/// Does nothing in the full engine. In the small one it stops the worker, so the compiler leaves out whatever follows,
/// and the page asks the full engine the same again.
#[inline(always)]
pub fn require_full_engine() {
    if !cfg!(feature = "engine") {
        panic!("{NEEDS_FULL_ENGINE}");
    }
}
