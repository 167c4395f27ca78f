//! The shell command with which kcat produces exactly one given record.

use std::fmt::Write;

use memchr::memmem;

use crate::kafka::commands::shell_word;
use crate::kafka::headers::excerpt;
use crate::kafka::record::{Header, Record};
use crate::kafka::size;
use crate::protocol::headers::LIBRDKAFKA_MAX_MESSAGE_BYTES;

/// Linux refuses a longer argument.
const MAX_ARGUMENT_BYTES: usize = (128 << 10) - 1;

/// Room for the delimiters and kcat's read-ahead, which count against its limit for input.
const INPUT_SLACK: u64 = 4096;

/// The command, or a sentence on why kcat cannot produce this record.
pub fn command(record: &Record) -> Result<String, String> {
    let (key, value) = (record.key.bytes(), record.value.bytes());
    if key.is_none() && value.is_some_and(<[u8]>::is_empty) {
        return Err("kcat cannot produce an empty value without a key: it skips empty input.".to_owned());
    }
    let parts = [key.unwrap_or_default(), value.unwrap_or_default()];
    let topic = record.topic.as_deref().map_or("TOPIC".to_owned(), shell_word);
    let mut options = format!("-P -b \"$BROKER\" -t {topic} -D '{}'", delimiter("end", parts));
    let mut input = printf_text(parts[0]);
    if key.is_some() || value.is_none() {
        let between = delimiter("key", parts);
        _ = write!(options, " -K '{between}'");
        input += &between;
    }
    input += &printf_text(parts[1]);
    if value.is_none() {
        // -Z makes an empty key null as well, and kcat then falls back on -k.
        options += if key.is_some_and(<[u8]>::is_empty) { " -Z -k ''" } else { " -Z" };
    }
    match record.partition {
        Some(partition) => _ = write!(options, " -p {partition}"),
        None if key.is_some() => options += " -X partitioner=murmur2_random",
        None => {}
    }
    let needed = size::record(record).librdkafka + INPUT_SLACK;
    if needed > LIBRDKAFKA_MAX_MESSAGE_BYTES {
        _ = write!(options, " -X message.max.bytes={needed}");
    }
    for header in record.headers() {
        _ = write!(options, " \\\n  -H {}", header_argument(header)?);
    }
    Ok(format!("printf '{input}' |\n  kcat {options}"))
}

/// A delimiter that is in neither part. Its brackets keep it from overlapping with its neighbours.
fn delimiter(name: &str, parts: [&[u8]; 2]) -> String {
    let mut delimiter = format!("<{name}>");
    while parts.iter().any(|part| memmem::find(part, delimiter.as_bytes()).is_some()) {
        delimiter.insert(delimiter.len() - 1, '_');
    }
    delimiter
}

/// Bytes as a format for POSIX `printf`, fit to stand between single quotes.
fn printf_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for &byte in bytes {
        match byte {
            b'%' => text += "%%",
            b'\n' => text += "\\n",
            // A leading hyphen would be an option, and fish reads backslashes inside single quotes.
            b' '..=b'~' if !(b"'\\".contains(&byte) || byte == b'-' && text.is_empty()) => {
                text.push(byte.into())
            }
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text
}

fn header_argument(header: &Header) -> Result<String, String> {
    let argument = match &header.value {
        Some(value) => [&header.key[..], b"=", value].concat(),
        None => header.key.to_vec(),
    };
    let obstacle = if argument.contains(&0) {
        "it has a zero byte, which no argument can hold"
    } else if header.key.is_empty() {
        "its key is empty"
    } else if header.key.contains(&b'=') {
        "its key has an equals sign, where kcat would cut it"
    } else if argument.len() > MAX_ARGUMENT_BYTES {
        "it is longer than an argument can be"
    } else {
        return Ok(shell_word(&argument));
    };
    Err(format!("kcat cannot produce header `{}`: {obstacle}.", excerpt(&header.key, 60)))
}
