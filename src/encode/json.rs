//! JSON as the user typed it: numbers keep every digit, and members keep their order.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::{Error, Result, listed};
use crate::decode::limits::MAX_DEPTH;
use crate::kafka::headers::excerpt;

/// One JSON value.
#[derive(Clone, Debug, PartialEq)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(String),
    Array(Vec<Json<'a>>),
    Object(Vec<(String, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// Parses a whole document.
    pub fn parse(text: &'a str) -> Result<Self> {
        Self::from_raw(from_str(text)?, 0)
    }

    fn from_raw(raw: &'a RawValue, depth: usize) -> Result<Self> {
        if depth > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        Ok(match raw.get() {
            "null" => Self::Null,
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            text if text.starts_with('"') => Self::String(from_str(text)?),
            text if text.starts_with('[') => {
                let mut items = Vec::new();
                for (index, item) in from_str::<Vec<_>>(text)?.into_iter().enumerate() {
                    items.push(Self::from_raw(item, depth + 1).map_err(|error| error.in_item(index))?);
                }
                Self::Array(items)
            }
            text if text.starts_with('{') => {
                let mut members = Vec::new();
                for (name, value) in from_str::<Members>(text)?.0 {
                    let value = Self::from_raw(value, depth + 1).map_err(|error| error.in_field(&name))?;
                    members.push((name, value));
                }
                Self::Object(members)
            }
            number => Self::Number(number),
        })
    }

    /// The refusal of this value where `wanted` is needed.
    pub fn is_not(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(text) => excerpt(text.as_bytes(), 40),
            Self::String(text) => format!("{:?}", excerpt(text.as_bytes(), 40)),
            Self::Array(_) => "an array".to_owned(),
            Self::Object(_) => "an object".to_owned(),
        };
        Error::new(format!("expected {wanted}, and found {found}"))
    }

    /// The refusal of this value where one of an enum's `symbols` is needed.
    pub fn is_not_one_of<'s>(&self, symbols: impl Iterator<Item = &'s str>) -> Error {
        self.is_not(&format!("one of {}", listed(symbols)))
    }

    /// The text of a string, or else a refusal that asks for `wanted`.
    pub fn string(&self, wanted: &str) -> Result<&str> {
        match self {
            Self::String(text) => Ok(text),
            _ => Err(self.is_not(wanted)),
        }
    }

    /// The digits of a number, which may be in quotes.
    pub fn digits(&self, wanted: &str) -> Result<&str> {
        match self {
            Self::Number(text) => Ok(text),
            _ => self.string(wanted),
        }
    }

    /// The value of `true` or `false`.
    pub fn boolean(&self) -> Result<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(self.is_not("true or false")),
        }
    }

    /// The items of an array.
    pub fn items(&self) -> Result<&[Self]> {
        match self {
            Self::Array(items) => Ok(items),
            _ => Err(self.is_not("an array")),
        }
    }

    /// The members of an object. A name that repeats is refused, because one of its values would be lost.
    pub fn members(&self) -> Result<&[(String, Self)]> {
        let Self::Object(members) = self else { return Err(self.is_not("an object")) };
        let mut seen = FxHashSet::default();
        match members.iter().find(|(name, _)| !seen.insert(name.as_str())) {
            Some((name, _)) => Err(Error::new("the name is given twice").in_field(name)),
            None => Ok(members),
        }
    }

    /// Calls `write` for each item of an array, and names the one that fails.
    pub fn each_item(&self, write: &mut dyn FnMut(&Self) -> Result<()>) -> Result<()> {
        self.items()?
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| write(item).map_err(|error| error.in_item(index)))
    }

    /// Calls `write` for each member of an object, and names the one that fails.
    pub fn each_member(&self, write: &mut dyn FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        self.members()?
            .iter()
            .try_for_each(|(name, value)| write(name, value).map_err(|error| error.in_field(name)))
    }
}

/// Valid JSON without the blanks between its tokens. Numbers and strings stay as they were written.
pub fn compact(text: &str) -> Result<String> {
    let (mut in_string, mut is_escaped) = (false, false);
    let keep = |&character: &char| {
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        in_string || !character.is_ascii_whitespace()
    };
    Ok(from_str::<&RawValue>(text)?.get().chars().filter(keep).collect())
}

fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(format!("the text is not JSON ({error})")))
}

/// An object's members in order, which no map of serde_json keeps together with repeats.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
