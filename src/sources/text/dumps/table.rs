//! Records as rows under a heading: Spark's `show()`, and the CSV that consoles export.

use super::json::headers_of;
use super::{DumpOutput, partition_of, topic_of};
use crate::formats::csv;
use crate::kafka::record::{Header, Part, Record};
use crate::sources::text::form_match::{Confidence, ENOUGH_RECORDS, FormMatch, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::RawJson;
use crate::sources::text::notation::list;
use crate::sources::text::notes;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, offset_in};

/// Lines above the heading: a title, Excel's `sep=;`, or Spark's banner and rule.
const TITLE_LINES: usize = 12;
const LONGEST_HEADING: usize = 1000;

/// What the heading says of the rows.
struct TableHeading {
    /// In lower case.
    names: Vec<String>,
    separator: u8,
    /// Whether a space follows each separator, and so is no part of a key or a value.
    is_spaced: bool,
    is_spark: bool,
    /// Whether keys and values are Spark's binary cells, none of which is the text `null`.
    is_binary: bool,
}

/// Reads a table that has a `value` column.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    let mut is_under_rule = false;
    let found = scan::lines(input.head).take(TITLE_LINES + 1).find_map(|line| {
        let is_spark = std::mem::replace(&mut is_under_rule, line.trim_ascii_start().starts_with(b"+-"));
        Some((TableHeading::with_heading(line, is_spark, input.chosen)?, line))
    });
    let (mut table, heading) =
        found.ok_or(Refusal::new(input.body, "a heading with the columns partition, offset and value"))?;
    let text = scan::split_line(&input.body[offset_in(input.body, heading)..]).1;
    let mut out = DumpOutput::default();
    if table.is_spark {
        // Spark's rules and its closing remark have no bars.
        let rows = scan::lines(text).filter(|line| line.trim_ascii().starts_with(b"|")).take(ENOUGH_RECORDS);
        let is_bytes = |cell: &&[u8]| spark_bytes(cell).is_some();
        table.is_binary = rows.clone().any(|line| table.spark_cells(line).iter().any(is_bytes));
        for line in rows {
            table.add(&table.spark_cells(line), line, &mut out);
        }
    } else {
        for (start, row) in csv::rows(text, table.separator).take(ENOUGH_RECORDS) {
            match row {
                Ok(row) => {
                    table.add(&row.iter().map(|cell| &**cell).collect::<Vec<_>>(), &text[start..], &mut out)
                }
                Err(error) => {
                    out.once(notes::cut(&format!("{}, and no row after that was read", error.cause())))
                }
            }
        }
    }
    if table.names.iter().any(|name| name == "partitionid") {
        let problem = "Redpanda Console's CSV replaces commas in keys and values with semicolons; they were left as they are.";
        out.guess(problem, "Export JSON with raw data instead.");
    }
    Ok(FormMatch::dumped(out.finish(), Confidence::Sure))
}

impl TableHeading {
    fn with_heading(line: &[u8], is_spark: bool, is_chosen: bool) -> Option<Self> {
        let separator =
            *b"|\t;,".iter().find(|separator| line.len() < LONGEST_HEADING && line.contains(separator))?;
        let name = |cell: &[u8]| String::from_utf8_lossy(cell).trim().to_ascii_lowercase();
        let names: Vec<_> =
            csv::rows(line, separator).next()?.1.ok()?.iter().map(|cell| name(cell)).collect();
        let has = |name: &str| names.iter().any(|other| other.starts_with(name));
        let is_telling = is_spark || is_chosen || (has("partition") && has("offset") && has("key"));
        (is_telling && names.iter().any(|name| name == "value")).then_some(Self {
            names,
            separator,
            is_spaced: line.split(|&byte| byte == separator).skip(1).all(|cell| cell.starts_with(b" ")),
            is_spark,
            is_binary: false,
        })
    }

    /// Spark quotes nothing, so bars beyond those of the heading are taken to be the value's own.
    fn spark_cells<'a>(&self, line: &'a [u8]) -> Vec<&'a [u8]> {
        let is_bar = |byte: &u8| *byte == b'|';
        let before = self.names.iter().take_while(|name| *name != "value").count();
        let mut cells: Vec<_> = line.splitn(before + 1, is_bar).collect();
        let (rest, start) = (cells.pop().unwrap_or_default(), cells.len());
        cells.extend(rest.rsplitn(self.names.len() - before, is_bar));
        cells[start..].reverse();
        cells.into_iter().map(<[u8]>::trim_ascii).collect()
    }

    /// Adds the record of the row whose text starts at `start`.
    fn add<'a>(&self, cells: &[&[u8]], start: &'a [u8], out: &mut DumpOutput<'a>) {
        let is_blank = |cell: &&[u8]| cell.trim_ascii().is_empty();
        let is_name =
            |(name, cell): (&String, &&[u8])| cell.trim_ascii().eq_ignore_ascii_case(name.as_bytes());
        let is_total = !matches!(&*self.names[0], "key" | "value" | "topic")
            && cells.first().is_some_and(|cell| cell.trim_ascii().eq_ignore_ascii_case(b"total"));
        // Files that were joined repeat their heading, and a spreadsheet may add up their numbers.
        if is_total || cells.iter().all(is_blank) || self.names.iter().zip(cells).all(is_name) {
            return;
        }
        if !cells.iter().skip(self.names.len()).all(is_blank) {
            return out.skip(Refusal::new(start, "no more cells than the heading"));
        }
        let mut record = Record::default();
        if self.names.iter().skip(cells.len()).any(|name| !name.is_empty()) {
            record.findings.push(notes::cut("this row has fewer cells than the heading"));
        }
        match self.names.iter().zip(cells).try_for_each(|(name, cell)| self.set(&mut record, name, cell, out))
        {
            Some(()) => out.records.push(record),
            None => out.skip(Refusal::new(start, "whole numbers as its partition and offset")),
        }
    }

    /// `None` if the cell cannot be what its column says.
    fn set(&self, record: &mut Record<'static>, name: &str, cell: &[u8], out: &mut DumpOutput) -> Option<()> {
        let word = cell.trim_ascii();
        match name {
            "key" => record.key = self.part(cell, record),
            "value" => record.value = self.part(cell, record),
            _ if word.is_empty() || word.eq_ignore_ascii_case(b"null") => {}
            "topic" => record.topic = Some(topic_of(word.to_vec().into())),
            "partition" | "partitionid" => record.partition = Some(partition_of(whole_number(word))?),
            "offset" => record.offset = Some(whole_number(word)?),
            "timestamp" => record.timestamp = out.timestamp(word),
            "headers" => {
                let headers = RawJson::whole(cell).and_then(headers_of);
                record.headers = headers.map(|headers| headers.into_iter().map(Header::into_owned).collect());
                if record.headers.is_none() {
                    out.guess(
                        "Some headers are not JSON, and were left out.",
                        "kcat -J keeps headers exactly.",
                    );
                }
            }
            _ => {}
        }
        Some(())
    }

    fn part(&self, cell: &[u8], record: &mut Record) -> Part<'static> {
        let cell = cell.strip_prefix(b" ").filter(|_| self.is_spaced).unwrap_or(cell);
        if let Some(word) = ["null", "NULL"].into_iter().find(|word| word.as_bytes() == cell) {
            return if self.is_binary { Part::Null } else { Part::NullOr(word) };
        }
        if !self.is_spark {
            return if cell.is_empty() { Part::NullOr("") } else { Part::Bytes(cell.to_vec().into()) };
        }
        if cell.ends_with(b"...") {
            record.findings.push(notes::cut("Spark shortened the cell, which show(truncate=false) does not"));
        }
        Part::Bytes(spark_bytes(cell).unwrap_or_else(|| cell.to_vec()).into())
    }
}

/// A count, which a spreadsheet may have written with marks between its thousands.
fn whole_number(cell: &[u8]) -> Option<i64> {
    let mut groups = cell.strip_suffix(b".0").unwrap_or(cell).split(|byte| b",.' ".contains(byte));
    let first = scan::integer(groups.next()?)?;
    groups.try_fold(first, |number, group| {
        let digits = scan::integer(group).filter(|&digits| group.len() == 3 && digits >= 0 && first > 0)?;
        number.checked_mul(1000)?.checked_add(digits)
    })
}

/// The bytes of a cell such as `[68 69]`.
fn spark_bytes(cell: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(cell).ok().filter(|text| text.starts_with('['))?;
    if text == "[]" { Some(Vec::new()) } else { Some(list::hex(text).ok()?.bytes) }
}
