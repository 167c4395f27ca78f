//! JSON as the user typed it: numbers keep every digit, and members keep their order.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::error::{EncodeError, EncodeResult, listed};
use crate::decode::json_cursor::Cursor;
use crate::decode::limits::MAX_DEPTH;
use crate::kafka::headers::excerpt;

/// One JSON value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum JsonValue<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(String),
    Array(Vec<JsonValue<'a>>),
    Object(Vec<(String, JsonValue<'a>)>),
}

impl<'a> JsonValue<'a> {
    /// Parses a whole document.
    pub fn parse(text: &'a str) -> EncodeResult<Self> {
        Self::read(&mut checked(text)?, 0)
    }

    /// The text of a value that has no parts. Null has none.
    pub fn plain_text(&self) -> EncodeResult<&str> {
        match self {
            Self::Null => Ok(""),
            Self::Bool(true) => Ok("true"),
            Self::Bool(false) => Ok("false"),
            _ => self.digits("a string or a number"),
        }
    }

    /// Takes one value from JSON that is known to be valid.
    fn read(cursor: &mut Cursor<'a>, depth: usize) -> EncodeResult<Self> {
        if depth > MAX_DEPTH {
            return Err(EncodeError::too_deep());
        }
        if cursor.peek() == Some(b'[') {
            let mut items = Vec::new();
            while cursor.next_item() {
                items.push(Self::read(cursor, depth + 1).map_err(|error| error.in_item(items.len()))?);
            }
            return Ok(Self::Array(items));
        }
        if cursor.peek() == Some(b'{') {
            let mut members = Vec::new();
            while cursor.next_item() {
                let name: String = from_str(as_text(cursor.key()))?;
                let value = Self::read(cursor, depth + 1).map_err(|error| error.in_field(&name))?;
                members.push((name, value));
            }
            return Ok(Self::Object(members));
        }
        Ok(match as_text(cursor.value()) {
            "null" => Self::Null,
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            text if text.starts_with('"') => Self::String(from_str(text)?),
            number => Self::Number(number),
        })
    }

    /// The refusal of this value where `wanted` is needed.
    #[cold]
    pub fn is_not(&self, wanted: &str) -> EncodeError {
        let found = match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(text) => excerpt(text.as_bytes(), 40),
            Self::String(text) => format!("{:?}", excerpt(text.as_bytes(), 40)),
            Self::Array(_) => "an array".to_owned(),
            Self::Object(_) => "an object".to_owned(),
        };
        EncodeError::new(format!("expected {wanted}, and found {found}"))
    }

    /// The refusal of this value where one of an enum's `symbols` is needed.
    pub fn is_not_one_of<'s>(&self, symbols: impl Iterator<Item = &'s str>) -> EncodeError {
        self.is_not(&format!("one of {}", listed(symbols)))
    }

    /// The text of a string, or else a refusal that asks for `wanted`.
    pub fn string(&self, wanted: &str) -> EncodeResult<&str> {
        match self {
            Self::String(text) => Ok(text),
            _ => Err(self.is_not(wanted)),
        }
    }

    /// The digits of a number, which may be in quotes.
    pub fn digits(&self, wanted: &str) -> EncodeResult<&str> {
        match self {
            Self::Number(text) => Ok(text),
            _ => self.string(wanted),
        }
    }

    /// The value of `true` or `false`.
    pub fn boolean(&self) -> EncodeResult<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(self.is_not("true or false")),
        }
    }

    /// The items of an array.
    pub fn items(&self) -> EncodeResult<&[Self]> {
        match self {
            Self::Array(items) => Ok(items),
            _ => Err(self.is_not("an array")),
        }
    }

    /// The members of an object. A name that repeats is refused, because one of its values would be lost.
    #[inline(never)]
    pub fn members(&self) -> EncodeResult<&[(String, Self)]> {
        let Self::Object(members) = self else { return Err(self.is_not("an object")) };
        let mut seen = FxHashSet::default();
        match members.iter().find(|(name, _)| !seen.insert(name.as_str())) {
            Some((name, _)) => Err(EncodeError::new("the name is given twice").in_field(name)),
            None => Ok(members),
        }
    }

    /// The members of an object, to look up.
    #[inline(never)]
    pub fn by_name(&self) -> EncodeResult<FxHashMap<&str, &Self>> {
        Ok(self.members()?.iter().map(|(name, value)| (name.as_str(), value)).collect())
    }

    /// Calls `write` for each item of an array, and names the one that fails.
    pub fn each_item(&self, write: &mut dyn FnMut(&Self) -> EncodeResult<()>) -> EncodeResult<()> {
        self.items()?
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| write(item).map_err(|error| error.in_item(index)))
    }

    /// Calls `write` for each member of an object, and names the one that fails.
    pub fn each_member(&self, write: &mut dyn FnMut(&str, &Self) -> EncodeResult<()>) -> EncodeResult<()> {
        self.members()?
            .iter()
            .try_for_each(|(name, value)| write(name, value).map_err(|error| error.in_field(name)))
    }
}

/// Valid JSON without the blanks between its tokens. Numbers and strings stay as they were written.
pub fn compact(text: &str) -> EncodeResult<String> {
    Ok(checked(text)?.map(as_text).collect())
}

/// A cursor over a whole document, once serde_json has found it valid.
fn checked(text: &str) -> EncodeResult<Cursor<'_>> {
    Ok(Cursor::new(from_str::<&RawValue>(text.trim_start_matches('\u{feff}'))?.get().as_bytes()))
}

fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> EncodeResult<T> {
    serde_json::from_str(text).map_err(|error| EncodeError::new(format!("the text is not JSON ({error})")))
}

/// Tokens end at ASCII characters, so those of a text are text.
fn as_text(token: &[u8]) -> &str {
    str::from_utf8(token).unwrap_or_default()
}
