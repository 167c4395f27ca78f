//! Where formats report what they meet. It always writes JSON; when explaining, it builds a tree beside it.

mod structure;

use std::ops::Range;

pub use structure::Key;

use super::json_text::{self, ShortDecimal, ShortText, Token};
use super::tree::{NodeKind, Snapshot, Text, Tree, TreeBuilder};
use super::{Error, Result, limits};
use crate::protocol::{Finding, Place, Role, Side, Span};

/// Receives one value. Positions are those of the bytes given to the format.
///
/// Closures that give notes run only when explaining, so they cost nothing otherwise.
///
/// ```
/// # use magicbyte::{decode::Sink, protocol::Role};
/// let mut sink = Sink::explaining("example", &[1, 7]);
/// sink.begin_object()?;
/// sink.key("count");
/// sink.mark(Role::Tag, 0..1, || "field 1".into());
/// sink.int(7, 1..2);
/// sink.describe("uint8", String::new);
/// sink.end();
/// assert_eq!(sink.into_tree().json, r#"{"count":7}"#);
/// # Ok::<(), magicbyte::decode::Error>(())
/// ```
#[derive(Debug)]
pub struct Sink {
    /// Every value is followed by a comma, which the end of its container overwrites.
    pub(crate) json: Vec<u8>,
    pub(crate) findings: Vec<Finding>,
    /// JSON members that go beside `data`.
    pub(crate) beside: Vec<u8>,
    pub(crate) side: Side,
    /// Where the value began in `json`.
    origin: usize,
    open: Vec<structure::Open>,
    tree: Option<Box<TreeBuilder>>,
    buffer: u32,
    base: usize,
}

/// A state of the sink to go back to.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    json: usize,
    open: usize,
    findings: usize,
    beside: usize,
    tree: Option<Snapshot>,
}

impl Default for Sink {
    fn default() -> Self {
        let (json, findings, beside, open) = Default::default();
        Self { json, findings, beside, side: Side::Value, origin: 0, open, tree: None, buffer: 0, base: 0 }
    }
}

impl Sink {
    /// A sink that also builds a tree over `bytes`, which become buffer 0.
    pub fn explaining(name: &str, bytes: &[u8]) -> Self {
        let mut tree = Box::<TreeBuilder>::default();
        tree.add_buffer(name, bytes);
        Self { tree: Some(tree), ..Self::default() }
    }

    /// Whether a tree is being built. Test it only to skip work that serves explanations alone.
    #[inline]
    pub fn is_explaining(&self) -> bool {
        self.tree.is_some()
    }

    /// The JSON of the value written so far.
    pub fn json(&self) -> &[u8] {
        let text = &self.json[self.origin..];
        text.strip_suffix(b",").unwrap_or(text)
    }

    /// The findings reported so far.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The finished tree. It has no rows unless the sink was explaining.
    pub fn into_tree(self) -> Tree {
        let value = self.origin..self.origin + self.json().len();
        self.into_tree_of(value)
    }

    /// The tree of a value that other JSON surrounds.
    pub(crate) fn into_tree_of(self, value: Range<usize>) -> Tree {
        let json = String::from_utf8_lossy(&self.json[value]).into_owned();
        self.tree.unwrap_or_default().finish(json, self.origin)
    }

    /// Forgets what was written, and keeps the memory.
    pub fn clear(&mut self) {
        self.rollback(&Checkpoint { json: 0, open: 0, findings: 0, beside: 0, tree: None });
        self.origin = 0;
    }

    /// Says that the value starts at the present end of the JSON.
    #[inline]
    pub(crate) fn start_value(&mut self) -> usize {
        self.origin = self.json.len();
        self.origin
    }

    /// Remembers the present state, to try a reading that may fail.
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            json: self.json.len(),
            open: self.open.len(),
            findings: self.findings.len(),
            beside: self.beside.len(),
            tree: self.tree.as_ref().map(|tree| tree.snapshot()),
        }
    }

    /// Undoes everything since `checkpoint`. Containers that were open then must still be open.
    pub fn rollback(&mut self, checkpoint: &Checkpoint) {
        self.json.truncate(checkpoint.json);
        self.open.truncate(checkpoint.open);
        self.findings.truncate(checkpoint.findings);
        self.beside.truncate(checkpoint.beside);
        if let (Some(tree), Some(snapshot)) = (&mut self.tree, &checkpoint.tree) {
            tree.restore(snapshot);
        }
    }

    /// Rolls back, as the end of a search that found nothing.
    pub(crate) fn undo<T>(&mut self, checkpoint: &Checkpoint) -> Option<T> {
        self.rollback(checkpoint);
        None
    }

    /// Runs `read` on a slice that starts at `offset`, so that its positions count from there.
    #[inline]
    pub fn at_offset<T>(&mut self, offset: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.base += offset;
        let result = read(self);
        self.base -= offset;
        result.map_err(|error| error.shifted(offset))
    }

    /// Runs `read` on bytes that were unwrapped from the present ones. They become a buffer of the hex view.
    pub fn in_buffer<T>(
        &mut self,
        name: &str,
        bytes: &[u8],
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let buffer = self.tree.as_mut().map_or(self.buffer + 1, |tree| tree.add_buffer(name, bytes));
        let outer = (self.buffer, self.base);
        (self.buffer, self.base) = (buffer, 0);
        let result = read(self);
        (self.buffer, self.base) = outer;
        result.map_err(|error| error.in_buffer(buffer))
    }

    /// Where `bytes` lie among the buffers.
    #[inline]
    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.buffer, self.base + bytes.start..self.base + bytes.end)
    }

    /// Reports something about `bytes` that does not stop decoding.
    pub fn report(&mut self, finding: Finding, bytes: Range<usize>) {
        self.report_at(finding, self.span(bytes));
    }

    pub(crate) fn span_of(&self, error: &Error) -> Span {
        error.buffer().map_or(self.span(error.bytes()), |buffer| Span::new(buffer, error.bytes()))
    }

    pub(crate) fn report_at(&mut self, finding: Finding, span: Span) {
        let alike = self.findings.iter().filter(|earlier| earlier.code == finding.code);
        if alike.count() < limits::MAX_FINDINGS_OF_A_KIND {
            self.findings.push(finding.at(Place::Part(self.side, span)));
        }
    }

    /// Adds a text member beside `data` in the record's JSON.
    pub fn beside_text(&mut self, name: &str, value: &str) {
        self.member_beside(name, |out| json_text::string(out, value));
    }

    /// Adds a number beside `data` in the record's JSON.
    pub fn beside_int(&mut self, name: &str, value: i64) {
        self.member_beside(name, |out| json_text::int(out, value));
    }

    fn member_beside(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>)) {
        json_text::string(&mut self.beside, name);
        self.beside.push(b':');
        write(&mut self.beside);
        self.beside.push(b',');
    }
}

/// Values. Each takes the bytes it was read from, without tags and lengths, which are marks.
impl Sink {
    /// Writes one JSON scalar with `write`, which must append valid JSON.
    #[inline(always)]
    pub fn scalar(&mut self, role: Role, bytes: Range<usize>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.json.len();
        write(&mut self.json);
        self.json.push(b',');
        self.written_from(start, role, bytes);
    }

    /// Like [`Self::scalar`] and faster, for one that has only a few bytes.
    #[inline(always)]
    pub fn token(&mut self, role: Role, bytes: Range<usize>, token: impl Token) {
        let start = self.json.len();
        json_text::put(&mut self.json, (token, b","));
        self.written_from(start, role, bytes);
    }

    #[inline(always)]
    fn written_from(&mut self, start: usize, role: Role, bytes: Range<usize>) {
        if self.tree.is_some() {
            self.add_scalar_row(start, role, bytes);
        }
    }

    /// Writes `null`.
    #[inline]
    pub fn null(&mut self, bytes: Range<usize>) {
        self.token(Role::Value, bytes, b"null");
    }

    /// Writes `true` or `false`.
    #[inline(always)]
    pub fn bool(&mut self, value: bool, bytes: Range<usize>) {
        self.token(Role::Value, bytes, value);
    }

    /// Writes a signed integer.
    #[inline(never)]
    pub fn int(&mut self, value: i64, bytes: Range<usize>) {
        self.token(Role::Value, bytes, value);
    }

    /// Writes an unsigned integer.
    #[inline(never)]
    pub fn uint(&mut self, value: u64, bytes: Range<usize>) {
        self.token(Role::Value, bytes, value);
    }

    /// Writes an `f32` or `f64` with the fewest digits that give it back.
    #[inline(never)]
    pub fn float<F: zmij::Float + Into<f64> + Copy>(&mut self, value: F, bytes: Range<usize>) {
        match ShortDecimal::of(value.into()).filter(|_| size_of::<F>() == 8) {
            Some(decimal) => self.token(Role::Value, bytes, decimal),
            None => self.scalar(Role::Value, bytes, |out| json_text::float(out, value)),
        }
    }

    /// Writes text that is already a JSON scalar, such as a number with more digits than 64 bits hold.
    #[inline]
    pub fn literal(&mut self, json: &str, bytes: Range<usize>) {
        self.scalar(Role::Value, bytes, |out| json_text::append(out, json.as_bytes()));
    }

    /// Copies `source[json]`, which is already a JSON scalar.
    #[inline(always)]
    pub(crate) fn verbatim(&mut self, role: Role, bytes: Range<usize>, source: &[u8], json: Range<usize>) {
        let start = self.json.len();
        json_text::append_from(&mut self.json, source, json, b',');
        self.written_from(start, role, bytes);
    }

    /// Writes a string that was stored as characters.
    #[inline]
    pub fn string(&mut self, text: &str, bytes: Range<usize>) {
        self.quoted(Role::Text, text, bytes);
    }

    /// Writes a string that stands for a stored number, such as an enum's symbol.
    #[inline]
    pub fn symbol(&mut self, text: &str, bytes: Range<usize>) {
        self.quoted(Role::Value, text, bytes);
    }

    #[inline(never)]
    fn quoted(&mut self, role: Role, text: &str, bytes: Range<usize>) {
        self.scalar(role, bytes, |out| json_text::string(out, text));
    }

    /// Writes `source[bytes]` as a string, and fails if it is not UTF-8. The fastest way to write text.
    #[inline(never)]
    pub fn utf8(&mut self, source: &[u8], bytes: Range<usize>) -> Result<()> {
        if let Some(text) = ShortText::of(source, bytes.clone()) {
            self.token(Role::Text, bytes, text);
            return Ok(());
        }
        let start = self.json.len();
        json_text::any_utf8(&mut self.json, source, bytes.clone()).map_err(Error::not_utf8)?;
        self.json.push(b',');
        self.written_from(start, Role::Text, bytes);
        Ok(())
    }

    /// Writes `source[bytes]` as `0x` and hex digits.
    pub fn hex(&mut self, source: &[u8], bytes: Range<usize>) {
        self.scalar(Role::Value, bytes.clone(), |out| json_text::hex(out, &source[bytes]));
    }
}

/// Explanations. None of them changes the JSON.
impl Sink {
    /// Explains bytes that belong to the next row, or to the open container if that ends first.
    #[inline(always)]
    pub fn mark(&mut self, role: Role, bytes: Range<usize>, note: impl FnOnce() -> String) {
        if self.tree.is_some() {
            self.add_mark(role, bytes, aside(note));
        }
    }

    /// Gives the marks so far to the open container, or to the last row if none is open.
    #[inline]
    pub fn settle_marks(&mut self) {
        if let Some(tree) = &mut self.tree {
            tree.settle_marks();
        }
    }

    /// Gives the marks so far to the last row.
    pub fn extend_last_row(&mut self) {
        if let Some(tree) = &mut self.tree {
            tree.extend_last_row();
        }
    }

    /// Gives the last row its type and a note. Describe a container right after beginning it.
    #[inline(always)]
    pub fn describe(&mut self, type_name: &str, note: impl FnOnce() -> String) {
        if self.tree.is_some() {
            self.describe_last(type_name, aside(note));
        }
    }

    /// Adds a row that the JSON does not have.
    #[inline]
    pub fn detail(&mut self, name: &str, role: Role, bytes: Range<usize>, value: impl FnOnce() -> String) {
        if self.tree.is_some() {
            self.add_row(NodeKind::Detail, Some(name), Text::Own(value().into()), role, bytes);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_mark(&mut self, role: Role, bytes: Range<usize>, note: String) {
        let span = self.span(bytes);
        if let Some(tree) = &mut self.tree {
            tree.mark(span, role, note);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_scalar_row(&mut self, start: usize, role: Role, bytes: Range<usize>) {
        self.add_row(NodeKind::Scalar, None, Text::Json(start..self.json.len() - 1), role, bytes);
    }

    #[cold]
    fn add_row(&mut self, kind: NodeKind, name: Option<&str>, value: Text, role: Role, bytes: Range<usize>) {
        let span = self.span(bytes);
        if let Some(tree) = &mut self.tree {
            tree.mark(span, role, String::new());
            tree.add(kind, name, value, span);
        }
    }

    #[cold]
    #[inline(never)]
    fn describe_last(&mut self, type_name: &str, note: String) {
        if let Some(node) = self.tree.as_mut().and_then(|tree| tree.last()) {
            (node.type_name, node.note) = (type_name.into(), note.into());
        }
    }
}

/// Keeps the making of a note out of the loop that decodes.
#[cold]
#[inline(never)]
fn aside(note: impl FnOnce() -> String) -> String {
    note()
}
