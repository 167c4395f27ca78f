//! The second pass over a message: its fields, in the canonical JSON mapping.

use std::{cell::Cell, ops::Range};

use super::scalar;
use super::scan::{Occurrence, OccurrenceStatus, arrange, check_closed_enums, scan};
use super::wire::WireField;
use crate::decode::{Error, Reader, Result, Sink, find_repeats, is_padding};
use crate::protocol::{Code, Finding, Role, Severity};
use crate::schema::protobuf::{Cardinality, Field, FieldType, File, Message, MessageId, Special, WireType};

/// Positions in the walker's stack of occurrences.
pub(super) type Occurrences = Range<usize>;

pub(super) struct MessageWalker<'a> {
    pub file: &'a File,
    pub bytes: &'a [u8],
    pub sink: &'a mut Sink,
    /// The occurrences of every message being read, outermost first.
    pub seen: Vec<Occurrence>,
    /// Map keys, while they are compared.
    keys: Vec<Range<usize>>,
    /// Why the innermost `Broken` occurrence is broken.
    stop: Option<Error>,
}

thread_local! {
    /// Kept from one message to the next, so that decoding does not allocate.
    static SCRATCH: Cell<(Vec<Occurrence>, Vec<Range<usize>>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

/// Reads `bytes` as one message, and says how many of them it took: all, but for padding.
pub fn read(file: &File, id: MessageId, bytes: &[u8], sink: &mut Sink) -> Result<usize> {
    let (mut seen, keys) = SCRATCH.take();
    seen.clear();
    let message = &file.pool.messages[id];
    let mut stop = scan(message, bytes, 0..bytes.len(), &mut seen);
    let padding = seen.pop_if(|last| {
        last.status == OccurrenceStatus::Broken && is_padding(&bytes[last.wire.start as usize..])
    });
    stop.take_if(|_| padding.is_some());

    let mut walker = MessageWalker { file, bytes, sink, seen, keys, stop };
    let result = walker.scanned(message, 0, false);
    SCRATCH.set((walker.seen, walker.keys));
    result.map(|()| padding.map_or(bytes.len(), |padding| padding.wire.start as usize))
}

impl<'a> MessageWalker<'a> {
    /// Scans the bodies of `run` as one message, since a message that comes twice is merged.
    /// Gives where its occurrences start, and whether it is known to be incomplete.
    #[inline(always)]
    pub fn gather(&mut self, message: &Message, run: Occurrences) -> (usize, bool) {
        let (first, mut is_cut) = (self.seen.len(), false);
        for index in run {
            let Occurrence { wire, status, .. } = self.seen[index];
            wire.mark(self.sink);
            is_cut |= status == OccurrenceStatus::Broken;
            if let Some(error) = scan(message, self.bytes, wire.body(), &mut self.seen) {
                self.stop = Some(error);
                break;
            }
        }
        (first, is_cut)
    }

    #[inline(never)]
    fn nested(&mut self, id: MessageId, run: Occurrences) -> Result<()> {
        let message = &self.file.pool.messages[id];
        let (first, is_cut) = self.gather(message, run);
        self.scanned(message, first, is_cut)
    }

    /// Writes the message whose occurrences are on the stack from `first` on, and takes them off.
    #[inline(always)]
    pub fn scanned(&mut self, message: &'a Message, first: usize, is_cut: bool) -> Result<()> {
        let (run, is_cut) = self.arranged(message, first, is_cut);
        if message.special == Special::No || is_cut || !self.well_known(message, run.clone())? {
            self.sink.begin_object()?;
            self.sink.describe(&message.label, || message.name.clone());
            self.fields(message, run, is_cut)?;
            self.sink.end();
        }
        self.seen.truncate(first);
        Ok(())
    }

    #[inline(always)]
    pub fn arranged(&mut self, message: &Message, first: usize, is_cut: bool) -> (Occurrences, bool) {
        let seen = &mut self.seen[first..];
        let is_cut = is_cut || seen.last().is_some_and(|last| last.status == OccurrenceStatus::Broken);
        if message.has_closed_enum {
            check_closed_enums(&self.file.pool, message, self.bytes, seen);
        }
        arrange(message, seen);
        (first..self.seen.len(), is_cut)
    }

    /// Splits off the occurrences of the field at `position` from the front of `run`.
    #[inline(always)]
    pub fn take_field(&self, run: &mut Occurrences, position: usize) -> Occurrences {
        let first = run.start;
        run.start +=
            self.seen[run.clone()].iter().take_while(|seen| seen.position == position as u32).count();
        first..run.start
    }

    /// Defaults are not shown in a message that is cut, as the missing bytes may set those fields.
    pub fn fields(&mut self, message: &'a Message, mut run: Occurrences, is_cut: bool) -> Result<()> {
        for (position, field) in message.fields.iter().enumerate() {
            let own = self.take_field(&mut run, position);
            match field.cardinality {
                _ if !own.is_empty() => {}
                _ if is_cut => continue,
                Cardinality::Optional => continue,
                Cardinality::Required => {
                    self.sink.report(required_field_missing(&message.name, &field.name), 0..0);
                    continue;
                }
                _ => {}
            }
            self.sink.field(&field.key);
            self.field(field, own)?;
        }
        self.leftovers(message, run)?;
        if is_cut { Err(self.stopped()) } else { Ok(()) }
    }

    #[cold]
    pub fn stopped(&mut self) -> Error {
        self.stop
            .take()
            .unwrap_or_else(|| Error::new(self.bytes.len()..self.bytes.len(), "the message is cut short"))
    }

    /// Writes a field's value; its default if `run` is empty.
    #[inline(always)]
    pub fn field(&mut self, field: &'a Field, run: Occurrences) -> Result<()> {
        match (field.cardinality, field.kind) {
            (Cardinality::Map, FieldType::Message(entry)) => self.map(&self.file.pool.messages[entry], run),
            (Cardinality::Repeated { .. }, _) => self.repeated(field, run),
            _ => self.single(field, run),
        }
    }

    #[inline(always)]
    fn single(&mut self, field: &Field, run: Occurrences) -> Result<()> {
        if let FieldType::Message(id) | FieldType::Group(id) = field.kind {
            return self.nested(id, run);
        }
        match self.last_of(run)? {
            Some(wire) => scalar::write(&self.file.pool, field, self.bytes, &wire, self.sink),
            None => scalar::write_default(&self.file.pool, field, self.sink),
        }
    }

    /// The occurrence of a singular field that counts, with its surroundings and the others marked.
    #[inline(always)]
    pub fn last_of(&mut self, run: Occurrences) -> Result<Option<WireField>> {
        let Some((last, earlier)) = self.seen[run].split_last() else { return Ok(None) };
        for Occurrence { wire, .. } in earlier {
            self.sink
                .mark(Role::Value, wire.whole(), || "an earlier value, which the last one replaces".into());
        }
        last.wire.mark(self.sink);
        if last.status == OccurrenceStatus::Broken { Err(self.stopped()) } else { Ok(Some(last.wire)) }
    }

    #[inline(never)]
    fn repeated(&mut self, field: &Field, run: Occurrences) -> Result<()> {
        self.sink.begin_array()?;
        self.sink.describe("repeated", || format!("of {}", field.label));
        for index in run {
            let Occurrence { wire, status, .. } = self.seen[index];
            match field.kind.wire_type() {
                Some(item_type) if item_type != wire.wire_type => {
                    self.packed(field, item_type, &wire, status)?
                }
                _ => self.single(field, index..index + 1)?,
            }
            self.sink.check_size()?;
        }
        self.sink.end();
        Ok(())
    }

    fn packed(
        &mut self,
        field: &Field,
        item_type: WireType,
        wire: &WireField,
        status: OccurrenceStatus,
    ) -> Result<()> {
        wire.mark(self.sink);
        self.sink.settle_marks();
        let mut reader = Reader::over(self.bytes, wire.body());
        while !reader.is_empty() {
            let mut item = WireField::untagged(item_type, reader.position());
            item.read_value(&mut reader)?;
            if self.file.pool.rejects(field, item.bits as i32) {
                self.not_in_enum(field, &item);
                continue;
            }
            scalar::write(&self.file.pool, field, self.bytes, &item, self.sink)?;
            self.sink.check_size()?;
        }
        if status == OccurrenceStatus::Broken { Err(self.stopped()) } else { Ok(()) }
    }

    #[inline(never)]
    fn map(&mut self, entry: &'a Message, run: Occurrences) -> Result<()> {
        let [key, value] = &entry.fields[..] else {
            return Err(Error::new(0..0, "the map's entry type is not a pair"));
        };
        self.sink.begin_object()?;
        self.sink.describe("map", || format!("of {} to {}", key.label, value.label));
        self.replace_repeated_keys(run.clone());
        for index in run {
            if self.seen[index].status == OccurrenceStatus::Replaced {
                self.leftovers(entry, index..index + 1)?;
                continue;
            }
            let (first, is_cut) = self.gather(entry, index..index + 1);
            let (mut inner, is_cut) = self.arranged(entry, first, is_cut);
            let (keys, values) = (self.take_field(&mut inner, 0), self.take_field(&mut inner, 1));
            if !(is_cut && values.is_empty()) {
                let wire = self.last_of(keys)?;
                scalar::write_key(key, self.bytes, wire.as_ref(), self.sink)?;
                self.single(value, values)?;
            }
            self.leftovers(entry, inner)?;
            if is_cut {
                return Err(self.stopped());
            }
            self.seen.truncate(first);
        }
        self.sink.end();
        Ok(())
    }

    fn replace_repeated_keys(&mut self, run: Occurrences) {
        if run.len() < 2 {
            return;
        }
        self.keys.clear();
        for Occurrence { wire, .. } in
            self.seen[run.clone()].iter().filter(|seen| seen.status != OccurrenceStatus::Broken)
        {
            let fields = WireField::all(self.bytes, wire.body());
            // A key of zero or no characters may as well be left out.
            let key = fields.filter(|field| field.number == 1).last().filter(|key| key.bits != 0);
            self.keys.push(key.map_or(0..0, |key| key.body()));
        }
        for (earlier, _) in find_repeats(self.bytes, &self.keys) {
            self.seen[run.start + earlier].status = OccurrenceStatus::Replaced;
        }
    }
}

/// A proto2 message lacks a required field.
#[cold]
fn required_field_missing(message: &str, field: &str) -> Finding {
    let problem = format!("The required field `{field}` of `{message}` is absent.");
    Finding::new(
        Code::RequiredFieldMissing,
        Severity::Warning,
        problem,
        "Most parsers reject such a message. Check that this is its schema.",
    )
}
