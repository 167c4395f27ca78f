//! Lists of numbers, as Java, Go, Node, C, Erlang and Spark print byte arrays.

use super::{Cut, ELLIPSIS, Literal, unquoted, whole_or_lines};
use crate::sources::text::form_match::{Confidence, FormResult};
use crate::sources::text::input_text::InputText;
use crate::sources::text::json::RawJson;
use crate::sources::text::refusal::Refusal;
use crate::sources::text::scan::{self, after_space, byte_of, hex_pair, leading_integer};

const NUMBER: &str = "a number from -128 to 255";
const CLOSING: &[u8] = b"]})>";

/// Reads lists of decimal numbers.
pub fn read<'a>(input: &InputText<'a>) -> FormResult<'a> {
    whole_or_lines(input, decimal)
}

/// A list that is being read. Nothing looks ahead, so that other text is refused at its first item.
#[derive(Clone, Copy)]
struct List<'a> {
    /// What comes before the numbers, such as `Uint8Array(2) [`.
    opening: &'a str,
    rest: &'a [u8],
}

impl<'a> List<'a> {
    fn open(text: &'a str) -> Self {
        let (opening, items) = text.split_at(opening_length(text).unwrap_or(0));
        Self { opening, rest: items.as_bytes() }
    }

    fn names_its_type(&self) -> bool {
        self.opening.contains(char::is_alphabetic) || self.opening.starts_with("<<")
    }

    fn is_node_buffer(&self) -> bool {
        self.opening.starts_with("<Buffer")
    }

    /// Moves to the next item, and says whether there is one.
    #[inline(always)]
    fn finds_item(&mut self) -> bool {
        loop {
            self.rest = after_space(self.rest);
            match self.rest {
                [b',', rest @ ..] | [b'(', b'b', b'y', b't', b'e', b')', rest @ ..] => self.rest = rest,
                rest => return rest.first().is_some_and(|&first| is_in_item(first)),
            }
        }
    }

    /// Moves past an item that has been read up to `rest`, unless it goes on.
    #[inline(always)]
    fn ends_item(&mut self, rest: &'a [u8]) -> Option<()> {
        rest.first().is_none_or(|&next| !is_in_item(next)).then(|| self.rest = rest)
    }

    /// Reads `0x7`, `0xf4` or, if it `may_be_bare`, `f4`.
    #[inline(always)]
    fn hex_item(&mut self, may_be_bare: bool) -> Option<u8> {
        let (byte, rest) = match self.rest {
            [b'0', b'x' | b'X', high, low, rest @ ..] if is_in_item(*low) => (hex_pair(*high, *low)?, rest),
            [b'0', b'x' | b'X', low, rest @ ..] => (hex_pair(b'0', *low)?, rest),
            [high, low, rest @ ..] if may_be_bare => (hex_pair(*high, *low)?, rest),
            _ => return None,
        };
        self.ends_item(rest).map(|()| byte)
    }

    #[inline(always)]
    fn decimal_item(&mut self) -> Option<u8> {
        let is_negative = self.rest.starts_with(b"-");
        let digits = &self.rest[usize::from(is_negative)..];
        if let [b'0', next, ..] = digits
            && is_in_item(*next)
        {
            return self.hex_item(false);
        }
        let (size, length) = short_number(digits)?;
        let byte = byte_of(if is_negative { -size } else { size })?;
        self.ends_item(&digits[length..]).map(|()| byte)
    }

    /// Reads all the items as decimal, and gives the list after them, and whether each could be hex too.
    fn decimal_items(mut self) -> Result<(Self, Vec<u8>, bool), Refusal<'a>> {
        let (mut bytes, mut are_pairs) = (Vec::new(), true);
        while self.finds_item() {
            let start = self.rest;
            bytes.push(self.decimal_item().ok_or(Refusal::new(start, NUMBER))?);
            are_pairs &= start.len() - self.rest.len() == 2;
            self.rest = self.rest.strip_prefix(b", ").unwrap_or(self.rest);
        }
        Ok((self, bytes, are_pairs))
    }

    /// Reads what follows the items, and gives how it shows that some are missing.
    fn close(self, item: &'static str) -> Result<Option<Cut>, Refusal<'a>> {
        let remark = self.rest.strip_prefix(b"...").or_else(|| self.rest.strip_prefix("…".as_bytes()));
        let (cut, closing) = match (self.rest.first(), remark) {
            (None, _) => return Ok((!self.opening.is_empty()).then(|| "the list is never closed".into())),
            _ if self.opening.is_empty() => return Err(Refusal::new(self.rest, item)),
            (Some(first), None) if CLOSING.contains(first) => (None, self.rest),
            (_, None) => return Err(Refusal::new(self.rest, item)),
            (_, Some(remark)) => {
                let length = remark.iter().take_while(|byte| !CLOSING.contains(byte)).count();
                (Some(left_out(remark)), &remark[length..])
            }
        };
        let brackets = closing.iter().take_while(|byte| CLOSING.contains(byte) || b";,".contains(byte));
        let after = after_space(&closing[brackets.count()..]);
        // `xxd -i` declares the length after the array.
        if !after.is_empty() && !after.starts_with(b"unsigned int") {
            return Err(Refusal::new(after, "nothing after the list"));
        }
        Ok(cut)
    }
}

/// The number in up to three digits at the start, and their count. It does not branch on that, which is hard to predict.
#[inline(always)]
fn short_number(text: &[u8]) -> Option<(i64, usize)> {
    let padded = || std::array::from_fn(|index| text.get(index).copied().unwrap_or(0));
    let values = u32::from_le_bytes(text.first_chunk().copied().unwrap_or_else(padded)) ^ 0x3030_3030;
    let others = (values | values.wrapping_add(0x7676_7676)) & 0x0080_8080 | 0x8000_0000;
    let length = others.trailing_zeros() / 8;
    let [_, hundreds, tens, ones] = values.checked_shl(32 - 8 * length)?.to_le_bytes().map(i64::from);
    Some((100 * hundreds + 10 * tens + ones, length as usize))
}

#[inline(always)]
fn is_in_item(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-'
}

/// What Node's `... 2 more bytes` says.
fn left_out(remark: &[u8]) -> Cut {
    match leading_integer(remark.trim_ascii_start()) {
        Some((count, rest)) if rest.starts_with(b" more ") => {
            format!("the tool left out the last {count} bytes").into()
        }
        _ => ELLIPSIS.into(),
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
    let is_declaration = TYPES.iter().any(|name| scan::contains(opening.as_bytes(), name.as_bytes()))
        && !opening.contains(['"', '\'', '\n'])
        && opening.split(' ').count() <= 9;
    (is_bare || is_declaration).then_some(length)
}

/// Reads a bracketed list whose items are hex.
pub fn hex(text: &str) -> Result<Literal, Refusal<'_>> {
    const ITEM: &str = "a list of hex bytes";
    let mut list = List::open(text);
    let (mut bytes, mut is_surely_hex) = (Vec::new(), list.is_node_buffer());
    while list.finds_item() {
        let start = list.rest;
        let Some(byte) = list.hex_item(true) else {
            // Spark cuts its cells at any character.
            list.rest = after_space(&start[1..]);
            if matches!(list.close(ITEM), Ok(Some(_))) {
                break;
            }
            return Err(Refusal::new(start, ITEM));
        };
        bytes.push(byte);
        is_surely_hex |= start[0] == b'0' || byte >> 4 > 9 || byte & 0xf > 9;
    }
    let confidence = if is_surely_hex { Confidence::Sure } else { Confidence::Possible };
    Ok(Literal { bytes, confidence, cut: list.close(ITEM)? })
}

/// Reads a list of decimal bytes, signed or not, or the JSON that Node makes of one.
pub fn decimal(text: &str) -> Result<Literal, Refusal<'_>> {
    let text = unquoted(text);
    if let Some(bytes) =
        text.starts_with('{').then(|| RawJson::whole(text.as_bytes())?.byte_array()).flatten()
    {
        return Ok(Literal::new(bytes, Confidence::Sure));
    }
    let (list, bytes, could_be_hex) = List::open(text).decimal_items()?;
    let cut = list.close(NUMBER)?;
    if bytes.is_empty() || list.is_node_buffer() {
        return Err(Refusal::new(text, "a list of numbers"));
    }
    let looks_binary = bytes.len() >= 5 && (bytes[0] == 0 || scan::contains(text.as_bytes(), b"-"));
    let confidence = match list.opening {
        "" if looks_binary => Confidence::Guess,
        "" if bytes.len() > 1 => Confidence::Possible,
        "" => Confidence::Unlikely,
        _ if list.names_its_type() || (looks_binary && !could_be_hex) => Confidence::Sure,
        _ => Confidence::Guess,
    };
    Ok(Literal { bytes, confidence, cut })
}

/// The bytes of a complete list that Java's `Arrays.toString` printed.
pub fn java_array(text: &[u8]) -> Option<Vec<u8>> {
    let (list, bytes, _) = List { opening: "[", rest: text.strip_prefix(b"[")? }.decimal_items().ok()?;
    (list.rest == b"]").then_some(bytes)
}
