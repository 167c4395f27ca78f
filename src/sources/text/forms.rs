//! The one list of input forms, which menus, `--help` and detection read.

use super::attempt::{Attempt, Found, Refusal};
use super::dumps::json::Tool;
use super::dumps::{self, Sniffed};
use super::notation::identifier::doubt_identifier;
use super::notation::{Grammar, base64, caret, embedded, escapes, hex, hexdump, list, rendered};
use super::scan::without_blank_end;
use super::source::Source;
use super::{headers, plain, shared};

/// Every form, in the order in which `auto` prefers them.
pub static FORMS: &[Form] = &[
    whole(shared::FORM, "Records of a share link", Holds::Records, shared::read),
    dump("offsets-formatter", "OffsetsMessageFormatter", dumps::offsets_formatter::sniff),
    dump("kcat", "kcat -J", |source| dumps::json::sniff(source, Tool::Kcat)),
    dump("lambda", "AWS Lambda event", |source| dumps::json::sniff(source, Tool::Lambda)),
    dump("redpanda-console", "Redpanda Console export", |source| {
        dumps::json::sniff(source, Tool::RedpandaConsole)
    }),
    dump("kafbat", "kafbat export", |source| dumps::json::sniff(source, Tool::Kafbat)),
    dump("kafkactl", "kafkactl JSON", |source| dumps::json::sniff(source, Tool::Kafkactl)),
    dump("akhq", "AKHQ download", |source| dumps::json::sniff(source, Tool::Akhq)),
    dump("guardian", "Guardian backup", |source| dumps::json::sniff(source, Tool::Guardian)),
    dump("rest-proxy", "REST Proxy JSON", |source| dumps::json::sniff(source, Tool::RestProxy)),
    dump("rpk", "rpk topic consume", |source| dumps::json::sniff(source, Tool::Rpk)),
    dump("json-records", "JSON records with text values", |source| dumps::json::sniff(source, Tool::Other)),
    whole("key-value", "Key and value on one line", Holds::Records, dumps::key_value::read),
    dump("console-consumer", "kafka-console-consumer", dumps::console::sniff),
    dump("console-keys", "kafka-console-consumer without headers", dumps::console::sniff_without_headers),
    dump("console-headers", "kafka-console-consumer with headers", dumps::console::sniff_with_headers),
    dump("dump-log", "kafka-dump-log", dumps::dump_log::sniff),
    dump("consumer-record", "ConsumerRecord from Java or Python", dumps::consumer_record::sniff),
    dump("ksql", "ksqlDB PRINT", dumps::ksql::sniff),
    dump("kafkactl-plain", "kafkactl", dumps::kafkactl::sniff),
    whole("table", "Table of records", Holds::Records, dumps::table::read),
    whole("length-prefixed", "kcat -f %R%s", Holds::Records, plain::length_prefixed),
    whole("windows-1252", "Bytes shown as Windows-1252", Holds::Bytes, rendered::read),
    RAW,
    whole("hexdump", "Hex dump", Holds::Bytes, hexdump::read),
    whole("hexdump-swapped", "Hex dump of little-endian words", Holds::Bytes, hexdump::read_swapped),
    notation("hex", "Hex", hex::read, hex::literal),
    notation("hex-lines", "Hex, one message a line", hex::read_lines, hex::literal),
    whole("hex-joined", "Hex, lines joined", Holds::Bytes, hex::read_joined),
    notation("decimal", "List of decimal bytes", list::read, list::decimal),
    whole("exception", "Deserialization exception", Holds::Records, dumps::exception::read),
    whole("log-line", "Bytes inside a log line", Holds::Bytes, embedded::read),
    notation("escapes", "Escaped text", escapes::read, escapes::literal),
    whole("escapes-utf8", "Escaped text, characters as UTF-8", Holds::Bytes, escapes::read_utf8),
    whole("caret", "cat -v", Holds::Bytes, caret::read),
    notation("base64", "Base64", base64::read, base64::literal),
    notation("base64-lines", "Base64, one message a line", base64::read_lines, base64::literal),
    whole("base64-joined", "Base64, lines joined", Holds::Bytes, base64::read_joined),
    whole("kcat-headers", "Headers from kcat %h", Holds::Records, headers::read_kcat),
    whole("headers", "Headers", Holds::Records, headers::read),
    Form { name: "lines", title: "Text, one message a line", holds: Holds::Bytes, reader: Reader::TextLines },
    TEXT,
];

pub(super) const TEXT: Form = whole("text", "Text", Holds::Bytes, plain::text);
pub(super) const RAW: Form = whole("raw", "Raw bytes", Holds::Bytes, plain::raw);

/// A way in which bytes or records get written down.
pub struct Form {
    /// Its name in options, such as `hex`.
    pub name: &'static str,
    /// Its name in menus.
    pub title: &'static str,
    /// What it gives.
    pub holds: Holds,
    pub(super) reader: Reader,
}

/// What a form gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// The bytes of one message, or of one on each line.
    Bytes,
    /// Whole records, or headers.
    Records,
}

type Read = for<'a> fn(&Source<'a>) -> Attempt<'a>;

pub(super) enum Reader {
    Whole(Read),
    /// With the grammar of one line, for files that are read in pieces.
    Notation(Read, Grammar),
    /// Each line is a message as it stands.
    TextLines,
    Dump(fn(&Source) -> Option<Sniffed>),
}

impl Form {
    /// The form with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMS.iter().find(|form| form.name == name)
    }

    pub(super) fn read<'a>(&self, source: &Source<'a>) -> Attempt<'a> {
        match self.reader {
            Reader::Whole(read) => read(source),
            Reader::Notation(read, _) => read(source).map(|found| doubt_identifier(source, found)),
            Reader::TextLines => plain::lines(source),
            Reader::Dump(sniff) => {
                let Sniffed { layout, confidence } =
                    sniff(source).ok_or(Refusal::new(source.body, "a record"))?;
                // After binary data, a newline may be the value's last byte.
                let text = if source.has_controls { source.body } else { without_blank_end(source.body) };
                Ok(Found::dumped(dumps::read(&*layout, &[], text), confidence))
            }
        }
    }
}

const fn whole(name: &'static str, title: &'static str, holds: Holds, read: Read) -> Form {
    Form { name, title, holds, reader: Reader::Whole(read) }
}

const fn notation(name: &'static str, title: &'static str, read: Read, line: Grammar) -> Form {
    Form { name, title, holds: Holds::Bytes, reader: Reader::Notation(read, line) }
}

const fn dump(name: &'static str, title: &'static str, sniff: fn(&Source) -> Option<Sniffed>) -> Form {
    Form { name, title, holds: Holds::Records, reader: Reader::Dump(sniff) }
}
