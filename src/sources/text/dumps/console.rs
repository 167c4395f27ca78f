//! The output of kafka-console-consumer, which escapes nothing: a record ends where its line prefix recurs.

mod columns;

use columns::after_separator;

use super::{
    DumpLayout, DumpOutput, RecognisedDump, SUMMARY, first_lines, millis_of, null_or, partition_of, pieces,
    without_added_ending,
};
use crate::kafka::record::{Header, Part, Record};
use crate::sources::text::form_match::Confidence;
use crate::sources::text::header_lines::is_trace_line;
use crate::sources::text::input_text::InputText;
use crate::sources::text::json;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, leading_integer, split_once, unindented};
use crate::sources::text::unescape::kafka_bytes;

const ADVICE: &str =
    "Check the result. kcat -J, or BytesDeserializer for key, value and headers, leaves no doubt.";
/// The fields that can come before the headers, in their fixed order. Each has its own first letter.
const LABELS: [&[u8]; 7] =
    [b"CreateTime:", b"LogAppendTime:", b"NO_TIMESTAMP", b"Partition:", b"Offset:", b"Delivery:", b"Epoch:"];

#[derive(Clone, Default)]
struct Console {
    /// How many labelled fields start each record.
    labels: usize,
    separator: Vec<u8>,
    has_headers: bool,
    has_key: bool,
    /// Whether nothing but the shape of the columns says what they are.
    columns_are_guessed: bool,
    is_crlf: bool,
    /// Whether the summary line counts one message, so that no line can start a second.
    is_single: bool,
}

/// Recognises the output and works out which columns it has.
pub fn sniff(input: &InputText) -> Option<RecognisedDump> {
    let (console, confidence) = recognise(input, None)?;
    RecognisedDump::new(console, confidence)
}

/// The same output, with a first column that is not headers.
pub fn sniff_without_headers(input: &InputText) -> Option<RecognisedDump> {
    other_reading(input, false)
}

/// The same output, with headers in its first column.
pub fn sniff_with_headers(input: &InputText) -> Option<RecognisedDump> {
    other_reading(input, true)
}

fn other_reading(input: &InputText, has_headers: bool) -> Option<RecognisedDump> {
    if !input.chosen && !recognise(input, None)?.0.columns_are_guessed {
        return None;
    }
    let (console, _) = recognise(input, Some(has_headers))?;
    RecognisedDump::new(console, Confidence::Possible)
}

fn recognise(input: &InputText, has_headers: Option<bool>) -> Option<(Console, Confidence)> {
    let (body, count) = without_summary(input.body);
    let is_crlf = input.body[..input.first_line_length].ends_with(b"\r\n")
        && input.body.trim_ascii_end().len() + 1 != input.body.len();
    let mut console =
        Console { separator: b"\t".to_vec(), is_crlf, is_single: count == Some(1), ..Console::default() };
    let labelled = first_lines(input).find_map(|line| {
        let separator = separator_in(line.trim_ascii_start())?;
        let labels = prefix(line, separator, &mut Record::default()).0;
        Some((labels, separator.to_vec()))
    });
    let confidence = match labelled {
        Some(found) => {
            (console.labels, console.separator) = found;
            Confidence::Sure
        }
        None if input.chosen || count.is_some() || body.starts_with(b"NO_HEADERS\t") => Confidence::Sure,
        None if !scan::contains(input.head, b"\t") => return None,
        None if scan::lines(body.trim_ascii_end()).take(20).all(is_key_and_document) && !body.is_empty() => {
            Confidence::Guess
        }
        None if starts_with_headers(body) => Confidence::Guess,
        None if scan::lines(input.head.trim_ascii_end()).take(20).all(has_two_columns) => {
            Confidence::Possible
        }
        None => return None,
    };
    console.choose_columns(body, has_headers);
    Some((console, confidence))
}

/// Whether the text starts with a column of headers, as it does when nothing is printed before them.
fn starts_with_headers(body: &[u8]) -> bool {
    let is_as_printed = |header: &Header| {
        let value = header.value.as_deref().unwrap_or_default();
        !value.starts_with(b" ") && (!value.contains(&b'\n') || is_trace_line(scan::split_line(value).1))
    };
    columns::headers(body, b"\t").is_some_and(|split| {
        let has_key = scan::split_line(split.rest).0.contains(&b'\t');
        (split.headers.len() > 1 || has_key) && split.headers.iter().all(is_as_printed)
    })
}

fn has_two_columns(line: &[u8]) -> bool {
    split_once(line, b"\t").is_some_and(|(key, value)| !key.is_empty() && !value.contains(&b'\t'))
        && !scan::has_controls(line)
}

fn is_key_and_document(line: &[u8]) -> bool {
    split_once(line, b"\t").is_some_and(|(key, _)| !key.trim_ascii().is_empty() && !key.starts_with(b"{"))
        && line.rsplit(|&byte| byte == b'\t').next().is_some_and(json::starts_document)
        && !is_log_line(line)
}

/// Whether the columns are a logger's, such as zap's time, level, caller, message and fields.
fn is_log_line(line: &[u8]) -> bool {
    const LEVELS: [&[u8]; 7] = [b"trace", b"debug", b"info", b"warn", b"warning", b"error", b"fatal"];
    let is_level = |column: &[u8]| LEVELS.iter().any(|level| column.trim_ascii().eq_ignore_ascii_case(level));
    let columns = || line.split(|&byte| byte == b'\t');
    columns().nth(2).is_some() && columns().take(2).any(is_level)
}

/// The text before `Processed a total of 3 messages`, and that count.
fn without_summary(text: &[u8]) -> (&[u8], Option<i64>) {
    let summary = || {
        let counted = text.trim_ascii_end().strip_suffix(b" messages")?;
        let digits = counted.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (before, count) = counted.split_at(counted.len() - digits);
        let before = before.strip_suffix(SUMMARY)?;
        // Ctrl-C is echoed on the same line.
        Some((before.strip_suffix(b"^C").unwrap_or(before), Some(scan::integer(count)?)))
    };
    summary().unwrap_or((text, None))
}

/// One labelled field at the start of `text`: its index in [`LABELS`], its number and what follows.
fn field(text: &[u8]) -> Option<(usize, Option<i64>, &[u8])> {
    let index = LABELS.iter().position(|label| label.first() == text.first())?;
    let rest = text.strip_prefix(LABELS[index])?;
    match leading_integer(rest) {
        _ if !LABELS[index].ends_with(b":") => Some((index, None, rest)),
        Some((number, rest)) => Some((index, Some(number), rest)),
        None => Some((index, None, rest.strip_prefix(b"NOT_PRESENT")?)),
    }
}

/// What follows the first field: a tab, unless another was set or a terminal turned it into spaces.
fn separator_in(line: &[u8]) -> Option<&[u8]> {
    let (_, _, rest) = field(line)?;
    let length = rest.iter().take_while(|byte| !byte.is_ascii_alphanumeric()).count();
    if rest.starts_with(b"\t") {
        Some(b"\t")
    } else if length > 0 && field(&rest[length..]).is_some() {
        Some(if rest[..length].trim_ascii().is_empty() { b" " } else { &rest[..length] })
    } else {
        None
    }
}

/// Reads the labelled fields into `record`, and gives their count and the text after them.
fn prefix<'a>(text: &'a [u8], separator: &[u8], record: &mut Record) -> (usize, &'a [u8]) {
    let (mut count, mut next_index, mut rest) = (0, 0, unindented(text));
    while let Some((index, number, after)) = field(rest).filter(|(index, ..)| *index >= next_index) {
        let at_end = after.is_empty() || after.starts_with(b"\n") || after.starts_with(b"\r\n");
        let Some(after) = after_separator(after, separator).or(at_end.then_some(after)) else { break };
        match LABELS[index] {
            b"Partition:" => record.partition = partition_of(number),
            b"Offset:" => record.offset = number,
            b"CreateTime:" | b"LogAppendTime:" => record.timestamp = millis_of(number),
            _ => {}
        }
        (count, next_index, rest) = (count + 1, index + 1, after);
    }
    (count, if count == 0 { text } else { rest })
}

impl Console {
    /// The headers, key and value of a record's text; `None` for text that is no record.
    fn columns<'a>(&self, text: &'a [u8], record: &mut Record) -> Option<&'a [u8]> {
        let text = without_added_ending(without_summary(text).0, self.is_crlf);
        if self.labels == 0 {
            return Some(text).filter(|text| !text.is_empty());
        }
        let (count, rest) = prefix(text, &self.separator, record);
        (count == self.labels).then_some(rest)
    }

    /// Decides from the first records whether there are headers and keys.
    fn choose_columns(&mut self, body: &[u8], has_headers: Option<bool>) {
        let rows = pieces(self, body).filter_map(|text| self.columns(text, &mut Record::default()));
        let rows: Vec<&[u8]> = rows.take(200).collect();
        let separator = &self.separator[..];
        let with_headers: Vec<_> = rows.iter().map_while(|row| columns::headers(row, separator)).collect();
        let could_have_headers = with_headers.len() == rows.len();
        let has_more = |rest: &[u8]| columns::key(rest, separator).is_some();
        let is_telling = |split: &columns::Headers| split.headers.len() != 1 || has_more(split.rest);
        let surely_headers = could_have_headers && with_headers.iter().any(is_telling);
        self.has_headers = has_headers.unwrap_or(surely_headers);
        self.has_key = match self.has_headers {
            true => with_headers.iter().all(|split| has_more(split.rest)),
            false => rows.iter().all(|row| has_more(row)),
        };
        self.columns_are_guessed =
            has_headers.is_none() && could_have_headers && !surely_headers && !rows.is_empty();
    }

    fn record<'a>(&self, mut rest: &'a [u8], record: &mut Record<'a>, out: &mut DumpOutput) -> Option<()> {
        if self.has_headers {
            let split = columns::headers(rest, &self.separator)?;
            if split.is_guessed {
                out.guess(
                    "Header values hold commas, tabs or newlines, so where each one ends is a guess.",
                    ADVICE,
                );
            }
            if split.headers.iter().any(|header| header.value.is_none()) {
                out.header_may_be("A header is shown as null, but the text `null` is printed the same way.");
            }
            (record.headers, rest) = (Some(split.headers), split.rest);
        }
        if self.has_key {
            let key;
            (key, rest) = columns::key(rest, &self.separator)?;
            record.key = null_or("null", key, columns::bytes);
        }
        if self.columns_are_guessed {
            out.guess(
                "The first column was taken for keys, but it could be one header each.",
                "Read the input as `console-headers` if it is.",
            );
        } else if self.has_key
            && columns::key(rest, &self.separator).is_some()
            && !json::starts_document(rest)
        {
            out.guess("A key or a value holds the separator, so where the key ends is a guess.", ADVICE);
        } else if self.labels == 0 && !self.is_single && scan::has_controls(rest) {
            out.guess("Each newline was taken to end a record, but binary values can hold newlines.", ADVICE);
        }
        // `BytesDeserializer` escapes line ends, so blank lines after its text were added in copying.
        let escaped = kafka_bytes(scan::without_line_ending(scan::without_blank_end(rest)));
        record.value = escaped.map_or_else(|| null_or("null", rest, columns::bytes), Part::Bytes);
        Some(())
    }
}

impl DumpLayout for Console {
    fn starts_record(&self, text: &[u8]) -> bool {
        if self.labels > 0 {
            return prefix(text, &self.separator, &mut Record::default()).0 == self.labels;
        }
        let continues = text.first().is_some_and(|first| b"\t ,}]".contains(first)) || is_trace_line(text);
        !self.is_single && !continues
    }

    fn read<'a>(&self, text: &'a [u8], out: &mut DumpOutput<'a>) {
        let mut record = Record::default();
        let Some(columns) = self.columns(text, &mut record) else {
            if !without_summary(text).0.trim_ascii().is_empty() {
                out.guess(
                    "The text above the first record was passed over.",
                    "If it is the end of a record, copy that record's start too.",
                );
            }
            return;
        };
        match self.record(columns, &mut record, out) {
            Some(()) => out.records.push(record),
            None => out.skip(Refusal::new(text, "the same columns as the records before it")),
        }
    }
}
