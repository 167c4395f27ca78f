//! A container as a file of any size, in which each row is a record.

use super::{CHECKSUM_FAILS, Container};
use crate::decode::limits::MAX_EMPTY_ITEMS;
use crate::decode::{Error, Reader, Result, Sink, plural};
use crate::formats::avro::row_length;
use crate::protocol::{Code, Finding, Severity};
use crate::schema::Schema;

/// Gets the rows of one block, with its codec and compression ratio.
pub type EachBlock<'e> = dyn FnMut(&mut dyn Iterator<Item = &[u8]>, Option<(&'static str, f32)>) + 'e;

impl Container {
    /// Gives `each` the rows of the whole blocks in `bytes`, which lie at `position` of their file.
    pub fn read_rows(
        &self,
        schema: &Schema,
        bytes: &[u8],
        position: u64,
        scratch: &mut Vec<u8>,
        each: &mut EachBlock,
    ) -> Vec<Finding> {
        let (mut reader, mut findings, mut empty_rows) = (Reader::new(bytes), Vec::new(), 0);
        let mut sink = Sink::default();
        loop {
            let at = position + reader.position() as u64;
            let Ok(block) = self.block(&mut reader) else { return findings };
            let outcome = self.rows(&block, bytes, scratch).and_then(|rest| {
                let ratio = rest.len() as f32 / block.data.len().max(1) as f32;
                let mut rows = Rows {
                    schema,
                    sink: &mut sink,
                    rest,
                    left: block.count,
                    empty_rows: &mut empty_rows,
                    error: None,
                };
                each(&mut rows, self.codec.map(|codec| (codec.into(), ratio)));
                rows.finish()
            });
            findings.extend(outcome.err().map(|error| unreadable_block(&error, at, block.count)));
        }
    }
}

/// The rows of one block. Nothing but the schema says where one ends.
struct Rows<'r> {
    schema: &'r Schema,
    sink: &'r mut Sink,
    rest: &'r [u8],
    left: u64,
    empty_rows: &'r mut u64,
    error: Option<Error>,
}

impl<'r> Iterator for Rows<'r> {
    type Item = &'r [u8];

    fn next(&mut self) -> Option<&'r [u8]> {
        self.left = self.left.checked_sub(1)?;
        let length = row_length(self.schema, self.rest, self.sink).and_then(|length| {
            *self.empty_rows += if length == 0 { 1 } else { 0 };
            if length == 0 && self.empty_rows.saturating_add(self.left) > MAX_EMPTY_ITEMS {
                return Err(Error::limit(
                    0..0,
                    format!("it has more than {MAX_EMPTY_ITEMS} empty rows, which is the limit"),
                ));
            }
            Ok(length)
        });
        self.rest.split_off(..length.map_err(|error| (self.left, self.error) = (0, Some(error))).ok()?)
    }
}

impl Rows<'_> {
    fn finish(self) -> Result<()> {
        match self.error {
            Some(error) => Err(error),
            None if self.rest.is_empty() => Ok(()),
            None => Err(Error::new(
                0..0,
                format!("its last row is followed by {} more", plural(self.rest.len(), "byte")),
            )),
        }
    }
}

pub(super) fn unreadable_block(error: &Error, position: u64, count: u64) -> Finding {
    let code = match error.cause() {
        _ if error.is_limit() => Code::LimitExceeded,
        CHECKSUM_FAILS => Code::CrcMismatch,
        _ => Code::InputDamaged,
    };
    let problem = format!(
        "The block of {} at byte {position} cannot be read to its end: {}.",
        plural(count, "row"),
        error.cause()
    );
    Finding::new(code, Severity::Error, problem, "Reading goes on with the next block.")
}

/// The finding for a file whose header does not read, of which `length` bytes were tried.
pub fn bad_header(error: &Error, length: usize) -> Finding {
    let code = if error.bytes().end == length { Code::InputTruncated } else { Code::InputDamaged };
    let problem = format!("This Avro container's header cannot be read: {error}.");
    Finding::new(code, Severity::Error, problem, "Its rows cannot be read without it. Get the file again.")
}
