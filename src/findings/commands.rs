//! Shell commands that findings offer. Whatever came from the user's data is quoted, so that it stays text.

use std::fmt::Write;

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

/// Saves one record, with its headers, in a file that keeps every byte.
pub fn capture_record(topic: Option<&str>, partition: Option<i32>, offset: Option<i64>) -> String {
    let (mut digits, mut more_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    let topic = topic.map_or("TOPIC".to_owned(), shell_word);
    let partition = partition.map_or("PARTITION", |partition| digits.format(i64::from(partition)));
    let offset = offset.map_or("OFFSET", |offset| more_digits.format(offset));
    ["kcat -C -b \"$BROKER\" -t ", &topic, " -p ", partition, " -o ", offset, " -c 1 -e -J > record.json"]
        .concat()
}
