//! A cursor over borrowed bytes that never reads past their end.

use std::ops::Range;

use super::{Error, Result, plural};

/// Reads big-endian numbers, varints and runs of bytes. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

/// The signed number that a zigzag varint stands for.
#[inline]
pub fn unzigzag(raw: u64) -> i64 {
    (raw >> 1) as i64 ^ -((raw & 1) as i64)
}

/// How a zigzag varint gives `value`, for an explanation.
pub fn zigzag_note(value: i64) -> String {
    format!("zigzag varint, {} → {value}", (value << 1 ^ value >> 63) as u64)
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// Reads only `range`, with positions still counted from the start of `bytes`.
    #[inline]
    pub fn over(bytes: &'a [u8], range: Range<usize>) -> Self {
        Self { bytes: &bytes[..range.end], at: range.start }
    }

    /// All the bytes that positions refer to.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The position of the next byte.
    #[inline]
    pub fn position(&self) -> usize {
        self.at
    }

    /// What was read since `start`.
    #[inline]
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.at
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// How many bytes are not yet read.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    /// Whether every byte has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.at >= self.bytes.len()
    }

    /// Passes over a run whose length came from the input, and says where it lies.
    #[inline]
    pub fn skip(&mut self, length: u64) -> Result<Range<usize>> {
        if length > self.remaining() as u64 {
            return Err(too_short(self.at..self.bytes.len(), "the length says", length));
        }
        let start = self.at;
        self.at += length as usize;
        Ok(start..self.at)
    }

    /// Reads a run whose length came from the input.
    #[inline]
    pub fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        self.skip(length).map(|range| &self.bytes[range])
    }

    /// Splits off the next `length` bytes as a reader of their own, with the same positions.
    #[inline]
    pub fn split(&mut self, length: u64) -> Result<Self> {
        self.skip(length).map(|range| Self::over(self.bytes, range))
    }

    /// Reads a field of fixed width.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some(&array) = self.rest().first_chunk() else {
            return Err(too_short(self.at..self.bytes.len(), "the value takes", N as u64));
        };
        self.at += N;
        Ok(array)
    }

    /// Reads one byte.
    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    /// Reads a big-endian `i16`.
    #[inline]
    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    /// Reads a big-endian `i32`.
    #[inline]
    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// Reads a big-endian `i64`.
    #[inline]
    pub fn i64(&mut self) -> Result<i64> {
        self.array().map(i64::from_be_bytes)
    }

    /// Reads a big-endian unsigned number of up to 8 bytes.
    #[inline]
    pub fn unsigned(&mut self, width: usize) -> Result<u64> {
        let bytes = self
            .rest()
            .get(..width)
            .ok_or_else(|| too_short(self.at..self.bytes.len(), "the value takes", width as u64))?;
        self.at += width;
        Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Reads an unsigned varint of up to 64 bits.
    #[inline(always)]
    pub fn uvarint(&mut self) -> Result<u64> {
        match self.bytes.get(self.at) {
            Some(&byte) if byte < 0x80 => {
                self.at += 1;
                Ok(byte.into())
            }
            _ => long_uvarint(self.bytes, self.at).map(|(value, end)| {
                self.at = end;
                value
            }),
        }
    }

    /// Like [`Self::uvarint`], and faster for values: unlike tags and lengths, they often take several bytes.
    #[inline(always)]
    pub fn uvarint_value(&mut self) -> Result<u64> {
        let (value, length) = match *self.rest() {
            // One byte or two, without a branch between them.
            [low, high, ..] if low & high < 0x80 => {
                let more = u64::from(low >> 7);
                (u64::from(low & 0x7f) | (more * (u64::from(high) << 7)), 1 + more as usize)
            }
            ref rest => match rest.first_chunk().and_then(|&word| varint_in(u64::from_le_bytes(word))) {
                Some(found) => found,
                None => return self.uvarint(),
            },
        };
        self.at += length;
        Ok(value)
    }

    /// Reads a zigzag varint of up to 64 bits.
    #[inline(always)]
    pub fn varlong(&mut self) -> Result<i64> {
        self.uvarint().map(unzigzag)
    }

    /// Reads a zigzag varint that must fit 32 bits.
    #[inline(always)]
    pub fn varint(&mut self) -> Result<i32> {
        let start = self.at;
        let value = self.varlong()?;
        self.narrow(start, value)
    }

    /// A value that was read from `start` on, if it fits 32 bits.
    #[inline(always)]
    pub fn narrow(&self, start: usize, value: i64) -> Result<i32> {
        i32::try_from(value).map_err(|_| too_wide(self.since(start), value))
    }
}

/// The varint that eight bytes start with and its length, found without a branch for each byte.
#[inline(always)]
fn varint_in(word: u64) -> Option<(u64, usize)> {
    let ends = !word & 0x8080_8080_8080_8080;
    let groups = word & (ends ^ ends.checked_sub(1)?) & 0x7f7f_7f7f_7f7f_7f7f;
    let pairs = groups & 0x007f_007f_007f_007f | (groups & 0x7f00_7f00_7f00_7f00) >> 1;
    let fours = pairs & 0x0000_3fff_0000_3fff | (pairs & 0x3fff_0000_3fff_0000) >> 2;
    Some((fours & 0x0fff_ffff | (fours >> 32) << 28, ends.trailing_zeros() as usize / 8 + 1))
}

/// A varint of more than one byte, and the position after it.
fn long_uvarint(bytes: &[u8], at: usize) -> Result<(u64, usize)> {
    if let Some((value, length)) =
        bytes[at..].first_chunk().and_then(|&word| varint_in(u64::from_le_bytes(word)))
    {
        return Ok((value, at + length));
    }
    let mut value = 0;
    for (index, &byte) in bytes[at..].iter().take(10).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 && (index < 9 || byte < 2) {
            return Ok((value, at + index + 1));
        }
    }
    let cause = match bytes.len() - at {
        0 => "a varint should start here, and the bytes have ended",
        1..10 => "the bytes end inside a varint",
        _ => "a varint runs past 64 bits",
    };
    Err(Error::new(at..bytes.len().min(at + 10), cause))
}

#[cold]
fn too_wide(bytes: Range<usize>, value: i64) -> Error {
    Error::new(bytes, format!("{value} does not fit a 32-bit integer"))
}

#[cold]
fn too_short(rest: Range<usize>, claim: &str, wanted: u64) -> Error {
    let left = match rest.len() {
        0 => "none remain".to_owned(),
        1 => "1 remains".to_owned(),
        left => format!("{left} remain"),
    };
    Error::new(rest, format!("{claim} {}, and {left}", plural(wanted, "byte")))
}
