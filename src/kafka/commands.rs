//! Shell commands that findings offer. Whatever came from the user's data is quoted, so that it stays text.

use std::fmt::Write;

use crate::protocol::{Action, Finding};

/// One shell word for `text`. Characters that could hide or reorder the line are written as escapes.
pub fn shell_word(text: &(impl AsRef<[u8]> + ?Sized)) -> String {
    quoted(text.as_ref())
}

fn quoted(text: &[u8]) -> String {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+'..=b'/' | b'_' | b':' | b'@');
    if !text.is_empty() && text.iter().copied().all(is_plain) {
        return String::from_utf8_lossy(text).into_owned();
    }
    if text.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return format!("'{}'", String::from_utf8_lossy(text).replace('\'', r"'\''"));
    }
    let mut word = "$'".to_owned();
    for &byte in text {
        match byte {
            b' '..=b'~' if !b"'\\".contains(&byte) => word.push(byte.into()),
            _ => _ = write!(word, "\\x{byte:02x}"),
        }
    }
    word + "'"
}

const OFFSET_MAY_BE_GONE: &str =
    "Retention or compaction may have removed that offset: kcat then fails, or saves a later record.";

/// Saves one record, with its headers, in a file that keeps every byte and is named after the record.
fn capture_record(topic: Option<&str>, partition: Option<i32>, offset: Option<i64>) -> String {
    let partition = partition.map_or("PARTITION".to_owned(), |partition| partition.to_string());
    let offset = offset.map_or("OFFSET".to_owned(), |offset| offset.to_string());
    let topic = topic.unwrap_or("TOPIC");
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ".-_".contains(letter);
    let name = topic.replace(|letter| !is_plain(letter), "_");
    let name = &name.trim_start_matches(['.', '-']);
    // By default kcat answers an offset that is gone by going to the end, and saves nothing without a word.
    format!(
        "kcat -C -b \"$BROKER\" -t {} -p {partition} -o {offset} -c 1 -e -J -X auto.offset.reset=error > {name:.200}-{partition}-{offset}.json",
        shell_word(topic)
    )
}

/// Adds the command that saves a record to a finding.
pub fn offer_capture(
    mut finding: Finding,
    topic: Option<&str>,
    partition: Option<i32>,
    offset: Option<i64>,
) -> Finding {
    if offset.is_some() {
        finding.advice = format!("{}. {OFFSET_MAY_BE_GONE}", finding.advice.trim_end_matches(['.', ':']));
    }
    finding.offering(Action::Command(capture_record(topic, partition, offset)))
}
