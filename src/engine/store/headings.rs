//! The lines of a dump that name the topic of the records below them, which may lie in other extents.

use std::sync::{Mutex, PoisonError};

/// More than a file's path takes.
pub const LONGEST_HEADING: usize = 4096;

/// The headings that have been needed so far, each after its position, in order.
#[derive(Default)]
pub struct Headings(Mutex<Vec<(u64, Vec<u8>)>>);

impl Headings {
    /// Makes the heading at `position` known, with `read` if it is not yet.
    pub fn learn(&self, position: u64, read: &dyn Fn() -> Result<Vec<u8>, String>) -> Result<(), String> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(place) = known.binary_search_by_key(&position, |(at, _)| *at) {
            let line = read()?.split(|&byte| byte == b'\n').next().unwrap_or_default().to_vec();
            known.insert(place, (position, line));
        }
        Ok(())
    }

    /// The heading at `position`, or nothing.
    pub fn at(&self, position: Option<u64>) -> Vec<u8> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = position.and_then(|position| known.binary_search_by_key(&position, |(at, _)| *at).ok());
        place.map_or_else(Vec::new, |place| known[place].1.clone())
    }
}
