//! `ConsumerRecord(…)` and `ProducerRecord(…)`, as the Java client and kafka-python print them.

mod java;
mod python;

use memchr::memmem::Finder;

use super::{DumpLayout, DumpOutput, RecognisedDump, first_lines};
use crate::kafka::record::Header;
use crate::sources::text::form_match::Confidence;
use crate::sources::text::input_text::InputText;
use crate::sources::text::scan::{contains, split_line};
use crate::sources::text::{header_lines, json};

/// The end of both class names, and the first field of both.
const OPENING: &[u8] = b"erRecord(topic";

struct PrintedRecords {
    opening: Finder<'static>,
}

/// Recognises a printed record, also in the middle of a log line.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    first_lines(input).find(|line| contains(line, OPENING))?;
    let is_list =
        input.body.trim_ascii_start().get(1..).is_some_and(|rest| rest.starts_with(b"ConsumerRecord("));
    let is_quoted =
        (json::starts_document(input.body) && !is_list) || header_lines::count_lines(input.head) > 1;
    let starts_lines =
        || first_lines(input).take(2).all(|line| contains(line, OPENING)) && !input.body.starts_with(b"{");
    let confidence = if is_quoted && !starts_lines() { Confidence::Possible } else { Confidence::Sure };
    RecognisedDump::new(PrintedRecords { opening: Finder::new(OPENING) }, confidence)
}

impl DumpLayout for PrintedRecords {
    fn starts_record(&self, text: &[u8]) -> bool {
        self.opening.find(split_line(text).0).is_some()
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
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
    if header_lines::is_python_list(text) {
        python::headers(text)
    } else {
        Some(java::headers(header_lines::java_list(text)?)?.0)
    }
}
