//! How framed Protobuf says which message of its file it is. Writers differ, so each way is tried in turn.

use super::framing::{Frame, Framing};
use crate::decode::{Reader, unzigzag};
use crate::schema::protobuf::{File, MessageId};

/// Messages are not nested deeper than this in any real file.
const MAX_PATH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Confluent's zigzag indexes.
    Indexes,
    /// The same, counting the entry types of maps, as the Python client does.
    IndexesWithMapEntries,
    /// As the Python client wrote them up to 1.7.
    UnsignedIndexes,
    /// Apicurio's `Ref` message, which holds a short name.
    Name,
    /// Glue's index into all the messages, sorted by name.
    SortedIndex,
    Absent,
}

/// One reading of the bytes before the message.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    pub style: Style,
    pub length: usize,
    /// `None` if the prefix names a message that the file does not have.
    pub message: Option<MessageId>,
}

impl Style {
    /// The ways to try, the usual one first.
    pub fn of(frame: Option<&Frame>) -> &'static [Self] {
        use Style::*;
        match frame.map(|frame| frame.framing) {
            Some(Framing::Confluent) => &[Indexes, IndexesWithMapEntries, UnsignedIndexes, Name, Absent],
            Some(Framing::Apicurio) => &[Name, Indexes, Absent],
            Some(Framing::Glue) => &[SortedIndex],
            Some(Framing::AvroSingleObject) => &[],
            None => &[Absent],
        }
    }

    /// Reads the prefix. Without a file it is only measured.
    #[inline]
    pub fn read(self, bytes: &[u8], file: Option<&File>) -> Option<Prefix> {
        let mut reader = Reader::new(bytes);
        let message = match self {
            Self::Indexes | Self::IndexesWithMapEntries | Self::UnsignedIndexes => {
                let (path, depth) = self.path(&mut reader)?;
                let message = file.and_then(|file| file.message_at(&path[..depth], self != Self::Indexes));
                // A message's first tag is at least 8, so only a smaller byte is surely a count of indexes.
                if message.is_none() && (self != Self::Indexes || bytes.first() >= Some(&8)) {
                    return None;
                }
                message
            }
            Self::Name => {
                let mut inner = reader.uvarint().and_then(|length| reader.split(length)).ok()?;
                let name = (inner.u8().ok()? == 0x0a)
                    .then(|| inner.uvarint().and_then(|length| inner.take(length)))?;
                let name = str::from_utf8(name.ok()?).ok().filter(|_| inner.is_empty())?;
                file.map_or(Some(None), |file| file.message_named(name).map(Some))?
            }
            Self::SortedIndex => {
                let index = usize::try_from(reader.uvarint().ok()?).ok()?;
                file.and_then(|file| {
                    let mut sorted = file.all.clone();
                    sorted.sort_by_key(|&id| &file.pool.messages[id].name);
                    sorted.get(index).copied()
                })
            }
            Self::Absent => None,
        };
        Some(Prefix { style: self, length: reader.position(), message })
    }

    #[inline]
    fn path(self, reader: &mut Reader) -> Option<([usize; MAX_PATH], usize)> {
        let mut number = || {
            let raw = reader.uvarint().ok()?;
            if self == Self::UnsignedIndexes { raw.try_into().ok() } else { unzigzag(raw).try_into().ok() }
        };
        let (mut path, count) = ([0; MAX_PATH], number()?);
        for index in path.get_mut(..count)? {
            *index = number()?;
        }
        // A count of 0 is short for the path [0].
        Some((path, count.max(1)))
    }

    /// The name, value and note of the prefix's row in the tree.
    pub fn describe(self, bytes: &[u8]) -> (&'static str, String, &'static str) {
        let path = || {
            self.path(&mut Reader::new(bytes))
                .map(|(path, depth)| format!("{:?}", &path[..depth]))
                .unwrap_or_default()
        };
        match self {
            Self::Name => (
                "message name",
                String::from_utf8_lossy(bytes.get(3..).unwrap_or_default()).into(),
                "Apicurio's reference to the message",
            ),
            Self::SortedIndex => (
                "message index",
                Reader::new(bytes).uvarint().unwrap_or_default().to_string(),
                "among the file's messages, sorted by name",
            ),
            Self::UnsignedIndexes => {
                ("message indexes", path(), "a count and a path through the file's messages, unsigned")
            }
            _ if bytes == [0] => ("message indexes", path(), "0 is short for the file's first message"),
            _ => (
                "message indexes",
                path(),
                "a count and a path through the file's messages, as zigzag varints",
            ),
        }
    }
}
