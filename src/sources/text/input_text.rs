//! One input as the forms see it, with what each of them would otherwise work out again.

use std::cell::OnceCell;

use super::json_shape::JsonShape;
use super::refusal::Refusal;
use super::scan::{self, offset_in};
use super::{json, tidy};

/// A form that is not named must show itself within this many bytes.
const HEAD_BYTES: usize = 64 << 10;

/// How an input came to us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputOrigin {
    Paste,
    /// If it is one message in plain text, that message has all of the file's bytes.
    File,
    /// Most keys are names and numbers, so it is text unless its bytes are clearly something.
    KeyField,
}

/// One input, at each stage of tidying.
pub(super) struct InputText<'a> {
    /// The input exactly as given.
    pub file: &'a [u8],
    /// The input without a byte-order mark, and as UTF-8 if it was UTF-16.
    pub whole: &'a [u8],
    /// `whole` without colour codes, and with newlines if its lines end in CR alone.
    pub tidied: &'a [u8],
    /// `tidied` without the prompts and fences around it.
    pub body: &'a [u8],
    /// The part of `body` in which to look for a form's signs.
    pub head: &'a [u8],
    /// `body`, if it is UTF-8.
    pub text: Option<&'a str>,
    /// The length of the first line of `body`, which may be all of it.
    pub first_line_length: usize,
    /// Whether `body` holds control characters that no one types.
    pub has_controls: bool,
    /// Whether the user named the form, so that a reader need not doubt it.
    pub chosen: bool,
    pub origin: InputOrigin,
    /// Each tool that writes JSON asks for this.
    pub json_shape: OnceCell<Option<JsonShape>>,
}

impl<'a> InputText<'a> {
    /// `whole` is what [`tidy::without_bom`] made of `file`, and `tidied` what [`tidy::plain`] made of that.
    pub fn new(file: &'a [u8], whole: &'a [u8], tidied: &'a [u8], chosen: bool) -> Self {
        let body = tidy::without_prompts(tidied);
        Self {
            file,
            whole,
            tidied,
            body,
            head: if chosen { body } else { scan::first(body, HEAD_BYTES) },
            text: simdutf8::basic::from_utf8(body).ok(),
            first_line_length: scan::line_length(body),
            has_controls: scan::has_controls(body),
            chosen,
            origin: InputOrigin::Paste,
            json_shape: OnceCell::new(),
        }
    }

    /// `body` as text, for the forms that are nothing else.
    pub fn as_text(&self) -> Result<&'a str, Refusal<'a>> {
        self.text.ok_or(Refusal::new(self.body, "text in UTF-8"))
    }

    /// Whether it could not have been typed.
    pub fn is_binary(&self) -> bool {
        self.has_controls || self.text.is_none()
    }

    /// Whether `body` opens as JSON or XML.
    pub fn is_document(&self) -> bool {
        self.body.trim_ascii_start().starts_with(b"<") || json::starts_document(self.body)
    }

    /// The line and column, from 1, at which a slice of this input starts.
    pub fn place(&self, part: &[u8]) -> (usize, usize) {
        let before = &self.tidied[..offset_in(self.tidied, part)];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let column = before[line_start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        (memchr::memchr_iter(b'\n', before).count() + 1, column + 1)
    }
}
