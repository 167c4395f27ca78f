//! Lists of numbers, as Java, Go, Node, C, Erlang and Spark print byte arrays.

use super::{Literal, unquoted, whole_or_lines};
use crate::input::attempt::{Attempt, Confidence, Refusal};
use crate::input::json::Json;
use crate::input::source::Source;

/// Reads lists of decimal numbers.
pub fn read<'a>(source: &Source<'a>) -> Attempt<'a> {
    whole_or_lines(source, decimal)
}

/// The numbers of a list, without what is around them.
struct List<'a> {
    items: &'a str,
    /// What comes before the numbers, such as `Uint8Array(2) [`.
    opening: &'a str,
    cut: Option<String>,
}

impl List<'_> {
    fn names_its_type(&self) -> bool {
        self.opening.contains(char::is_alphabetic) || self.opening.starts_with("<<")
    }

    fn items(&self) -> impl Iterator<Item = &str> {
        let items = self.items.split(|c: char| c == ',' || c.is_whitespace());
        items.map(|item| item.strip_prefix("(byte)").unwrap_or(item)).filter(|item| !item.is_empty())
    }

    fn is_node_buffer(&self) -> bool {
        self.opening.starts_with("<Buffer")
    }
}

/// Whether the text opens as a list does.
pub fn is_bracketed(text: &str) -> bool {
    opening_length(unquoted(text)).is_some()
}

/// How much of the text is a declaration and opening brackets.
fn opening_length(text: &str) -> Option<usize> {
    const TYPES: [&str; 7] = ["byte", "int8", "char", "buffer", "array", "vec!", "u8"];
    if text.starts_with("<Buffer") {
        return Some("<Buffer".len());
    }
    let head = &text[..text.floor_char_boundary(120)];
    let opens_items = |&(at, bracket): &(usize, &str)| {
        let rest = text[at + 1..].trim_start();
        let rest = rest.strip_prefix("(byte)").map_or(rest, str::trim_start);
        let after_size = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix([')', ']']);
        let is_size = after_size.is_some_and(|after| after.starts_with(|c: char| " [{=bu".contains(c)));
        let starts_item = rest.starts_with(|c: char| c.is_ascii_hexdigit() || c == '-');
        starts_item && !is_size && !rest.starts_with("byte") && (bracket != "(" || at > 0)
    };
    let length = head.match_indices(['[', '{', '(', '<']).find(opens_items)?.0 + 1;
    let opening = head[..length].to_ascii_lowercase();
    let is_bare = matches!(opening.as_str(), "[" | "[[" | "{" | "<<");
    let is_declaration = TYPES.iter().any(|name| opening.contains(name))
        && !opening.contains(['"', '\'', '\n'])
        && opening.split(' ').count() <= 9;
    (is_bare || is_declaration).then_some(length)
}

fn split(text: &str) -> Result<List<'_>, Refusal<'_>> {
    let Some(length) = opening_length(text) else {
        return Ok(List { items: text, opening: "", cut: None });
    };
    let (opening, rest) = text.split_at(length);
    let is_cast = |at: usize| rest[..at].ends_with("(byte");
    let close = rest.match_indices([']', '}', ')', '>']).map(|(at, _)| at).find(|&at| !is_cast(at));
    let (items, closing) = rest.split_at(close.unwrap_or(rest.len()));
    let after = closing.trim_start_matches([']', '}', ')', '>', ';', ',']).trim();
    // `xxd -i` declares the length after the array.
    if !after.is_empty() && !after.starts_with("unsigned int") {
        return Err(Refusal::new(after, "nothing after the list"));
    }
    let Some(dots) = items.find("...").or_else(|| items.find('…')) else {
        let cut = close.is_none().then(|| "the list is never closed".to_owned());
        return Ok(List { items, opening, cut });
    };
    let remark = items[dots..].trim_start_matches(['.', '…']).trim();
    let cut = match remark.split_once(" more ").and_then(|(count, _)| count.parse::<u64>().ok()) {
        Some(count) => format!("the tool left out the last {count} bytes"),
        None => "it ends in an ellipsis".to_owned(),
    };
    Ok(List { items: &items[..dots], opening, cut: Some(cut) })
}

/// Reads a bracketed list whose items are hex.
pub fn hex(text: &str) -> Result<Literal, Refusal<'_>> {
    let list = split(text)?;
    let refuse = || Refusal::new(list.items, "a list of hex bytes");
    let (mut bytes, mut is_surely_hex) = (Vec::new(), list.is_node_buffer());
    let mut items = list.items().peekable();
    while let Some(item) = items.next() {
        let digits = item.strip_prefix("0x").or_else(|| item.strip_prefix("0X")).unwrap_or(item);
        // Spark cuts its cells at any character.
        if item.len() == 1 && list.cut.is_some() && items.peek().is_none() {
            break;
        }
        if (item.len() != 2 && digits.len() == item.len()) || digits.starts_with('+') {
            return Err(refuse());
        }
        bytes.push(u8::from_str_radix(digits, 16).map_err(|_| refuse())?);
        is_surely_hex |= item.starts_with('0') || item.contains(char::is_alphabetic);
    }
    let confidence = if is_surely_hex { Confidence::Sure } else { Confidence::Possible };
    Ok(Literal { bytes, confidence, cut: list.cut.clone() })
}

/// Reads a list of decimal bytes, signed or not, or the JSON that Node makes of one.
pub fn decimal(text: &str) -> Result<Literal, Refusal<'_>> {
    let text = unquoted(text);
    if let Some(bytes) =
        Json::whole(text.as_bytes()).filter(|json| json.is_object()).and_then(Json::byte_array)
    {
        return Ok(Literal::new(bytes, Confidence::Sure));
    }
    let list = split(text)?;
    if let Some(at) = list.items.bytes().take(64).position(|byte| byte.is_ascii_uppercase() && byte > b'F') {
        return Err(Refusal::new(&list.items[at..], "a number from -128 to 255"));
    }
    let parse = |item: &str| match item.strip_prefix("0x") {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None if item.len() > 1 && item.starts_with('0') => None,
        None => byte_of(item.parse().ok()?),
    };
    let mut bytes = Vec::new();
    for item in list.items() {
        let at = &text[crate::input::source::offset_in(text.as_bytes(), item.as_bytes())..];
        bytes.push(parse(item).ok_or(Refusal::new(at, "a number from -128 to 255"))?);
    }
    if bytes.is_empty() || list.is_node_buffer() {
        return Err(Refusal::new(text, "a list of numbers"));
    }
    let looks_binary = bytes.len() >= 5 && (bytes[0] == 0 || list.items.contains('-'));
    let could_be_hex = list.items().all(|item| item.len() == 2);
    let confidence = match list.opening {
        "" if looks_binary => Confidence::Guess,
        "" if bytes.len() > 1 => Confidence::Possible,
        "" => Confidence::Unlikely,
        _ if list.names_its_type() || (looks_binary && !could_be_hex) => Confidence::Sure,
        _ => Confidence::Guess,
    };
    Ok(Literal { bytes, confidence, cut: list.cut })
}

/// A byte from its signed or unsigned value.
pub fn byte_of(number: i64) -> Option<u8> {
    (-128..=255).contains(&number).then_some(number as u8)
}
