//! Why a form does not read an input.

/// Where a form gave up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal<'a> {
    /// A slice of the input that starts at the place.
    pub at: &'a [u8],
    /// What should be there, such as `a hex digit`.
    pub expected: &'static str,
}

impl<'a> Refusal<'a> {
    pub fn new(at: &'a (impl AsRef<[u8]> + ?Sized), expected: &'static str) -> Self {
        Self { at: at.as_ref(), expected }
    }
}
