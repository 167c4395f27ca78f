//! `ConsumerRecord(…)` and `ProducerRecord(…)`, as the Java client and kafka-python print them.

mod java;
mod python;

use memchr::memmem::Finder;

use super::{Layout, Output, Sniffed, first_lines};
use crate::kafka::record::Header;
use crate::sources::text::attempt::Confidence;
use crate::sources::text::scan::{contains, split_line};
use crate::sources::text::source::Source;
use crate::sources::text::{headers, json};

/// The end of both class names, and the first field of both.
const OPENING: &[u8] = b"erRecord(topic";

struct Printed {
    opening: Finder<'static>,
}

/// Recognises a printed record, also in the middle of a log line.
pub fn sniff(source: &Source) -> Option<Sniffed> {
    first_lines(source).find(|line| contains(line, OPENING))?;
    let is_list =
        source.body.trim_ascii_start().get(1..).is_some_and(|rest| rest.starts_with(b"ConsumerRecord("));
    let is_quoted = (json::starts_document(source.body) && !is_list) || headers::count_lines(source.head) > 1;
    let starts_lines =
        || first_lines(source).take(2).all(|line| contains(line, OPENING)) && !source.body.starts_with(b"{");
    let confidence = if is_quoted && !starts_lines() { Confidence::Possible } else { Confidence::Sure };
    Sniffed::new(Printed { opening: Finder::new(OPENING) }, confidence)
}

impl Layout for Printed {
    fn starts_record(&self, text: &[u8]) -> bool {
        self.opening.find(split_line(text).0).is_some()
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut Output<'a>) {
        let mut starts = self.opening.find_iter(text).peekable();
        while let Some(start) = starts.next().filter(|_| !out.is_full()) {
            let printed = &text[start..starts.peek().copied().unwrap_or(text.len())];
            let fields = &printed[OPENING.len() - b"topic".len()..];
            let is_python = fields.starts_with(b"topic='") || fields.starts_with(b"topic=\"");
            match if is_python { python::record(fields) } else { java::record(fields, out) } {
                Some(record) => out.records.push(record),
                None => out.cut(fields),
            }
        }
    }
}

/// Headers printed without their record, in Java's or Python's way.
pub fn headers_alone(text: &[u8]) -> Option<Vec<Header<'_>>> {
    if matches!(text, [b'[' | b'(', b'(', b'\'' | b'"', ..]) {
        return python::headers(text);
    }
    let list = text.strip_prefix(b"RecordHeaders(headers = ").unwrap_or(text);
    let list = list.strip_prefix(b"[").unwrap_or(list);
    list.starts_with(b"RecordHeader(").then(|| Some(java::headers(list)?.0))?
}
