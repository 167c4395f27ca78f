//! How framed Protobuf says which message of its file it is. Writers differ, so each way is tried in turn.

use crate::decode::{Error, Reader, Result, Sink, unzigzag};
use crate::kafka::framing::{Frame, Framing};
use crate::protocol::{Code, Finding, Role, Severity};
use crate::schema::protobuf::{File, MapEntries, MessageId};

/// Messages are not nested deeper than this in any real file.
const MAX_PATH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Confluent's zigzag indexes.
    Indexes,
    /// The same, counting the entry types of all maps, as the Python client does.
    IndexesWithMapEntries,
    /// The same, counting none, though the text declares some.
    IndexesWithoutMapEntries,
    /// Innermost first, as version 2.10.1 of the .NET client wrote them.
    ReversedIndexes,
    /// As the Python client wrote them up to 1.7.
    UnsignedIndexes,
    /// Apicurio's `Ref` message, which holds a short name. Indexes may follow it.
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
            Some(Framing::Confluent) => &[
                Indexes,
                IndexesWithMapEntries,
                IndexesWithoutMapEntries,
                UnsignedIndexes,
                ReversedIndexes,
                Name,
                Absent,
            ],
            Some(Framing::Apicurio | Framing::ApicurioContent) => &[Name, Indexes, Absent],
            Some(Framing::Glue) => &[SortedIndex],
            Some(Framing::AvroSingleObject) => &[],
            Some(Framing::Azure) | None => &[Absent],
        }
    }

    /// Reads the prefix. Without a file it is only measured.
    #[inline]
    pub fn read(self, bytes: &[u8], file: Option<&File>) -> Option<Prefix> {
        let mut reader = Reader::new(bytes);
        let message = match self {
            Self::Indexes
            | Self::IndexesWithMapEntries
            | Self::IndexesWithoutMapEntries
            | Self::UnsignedIndexes
            | Self::ReversedIndexes => {
                let (mut path, depth) = self.path(&mut reader)?;
                if self == Self::ReversedIndexes {
                    path[..depth].reverse();
                }
                let counted = match self {
                    Self::Indexes => MapEntries::Declared,
                    Self::IndexesWithoutMapEntries => MapEntries::None,
                    _ => MapEntries::All,
                };
                let message = file.and_then(|file| file.message_at(&path[..depth], counted));
                // A message's first tag is at least 8, so only a smaller byte is surely a count of indexes.
                if message.is_none() && (self != Self::Indexes || bytes.first() >= Some(&8)) {
                    return None;
                }
                message
            }
            Self::Name => {
                let name = Self::name(&mut reader)?;
                let named = file.map_or(Some(None), |file| file.message_named(name).map(Some))?;
                // Only indexes tell apart two messages of one short name.
                let rest = &bytes[reader.position()..];
                let indexes =
                    [Self::Indexes, Self::IndexesWithMapEntries].map(|style| style.read(rest, file));
                let has_name = |prefix: &&Prefix| {
                    file.zip(prefix.message).is_some_and(|(file, id)| file.pool.messages[id].label == name)
                };
                let sure = indexes[0].as_ref().filter(|_| rest.first() < Some(&8));
                let indexes = indexes.iter().flatten().find(has_name);
                reader.skip(indexes.or(sure).map_or(0, |prefix| prefix.length) as u64).ok()?;
                indexes.map_or(named, |prefix| prefix.message)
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

    fn name<'a>(reader: &mut Reader<'a>) -> Option<&'a str> {
        let mut inner = reader.uvarint().and_then(|length| reader.split(length)).ok()?;
        let name =
            (inner.u8().ok()? == 0x0a).then(|| inner.uvarint().and_then(|length| inner.take(length)))?;
        str::from_utf8(name.ok()?).ok().filter(|_| inner.is_empty())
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
    fn describe(self, bytes: &[u8]) -> (&'static str, String, &'static str) {
        let path = || {
            self.path(&mut Reader::new(bytes))
                .map(|(path, depth)| format!("{:?}", &path[..depth]))
                .unwrap_or_default()
        };
        match self {
            Self::Name => (
                "message name",
                Self::name(&mut Reader::new(bytes)).unwrap_or_default().into(),
                "Apicurio's reference to the message, and its indexes if they follow",
            ),
            Self::SortedIndex => (
                "message index",
                Reader::new(bytes).uvarint().unwrap_or_default().to_string(),
                "among the file's messages, sorted by name",
            ),
            Self::UnsignedIndexes => {
                ("message indexes", path(), "a count and a path through the file's messages, unsigned")
            }
            Self::ReversedIndexes => {
                ("message indexes", path(), "a count and a path through the file's messages, backwards")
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

impl Prefix {
    /// What a reader should know about a prefix that is not as Java writes it. It concerns the bytes `0..length`.
    #[cold]
    pub fn finding(self, framing: Option<Framing>, file: Option<&File>) -> Option<Finding> {
        let message = file.zip(self.message).map(|(file, id)| &file.pool.messages[id].name);
        let (problem, advice) = match (self.style, message) {
            (Style::Absent, Some(message)) if framing == Some(Framing::Confluent) => (
                format!(
                    "No message indexes follow the schema id, so this is read as `{message}`, which fits best."
                ),
                "Confluent's deserializers fail on it. Some JavaScript clients leave the indexes out.",
            ),
            (Style::UnsignedIndexes, _) => (
                "The message indexes are unsigned varints, as confluent-kafka-python wrote them up to 1.7."
                    .to_owned(),
                "Java's deserializer misreads them. Set `use.deprecated.format` to False in the producer.",
            ),
            (Style::IndexesWithMapEntries, Some(message)) => (
                format!(
                    "The message indexes lead to `{message}` only if the entry types of maps are counted, as the Python client does."
                ),
                "If the schema is registered as it is loaded here, a Java consumer fails on this record or reads another message. Declare nested messages before map fields.",
            ),
            (Style::IndexesWithoutMapEntries, Some(message)) => (
                format!(
                    "The message indexes lead to `{message}` only if the entry types of maps, which this schema declares, are not counted."
                ),
                "Java's deserializer counts them in this text. Load the schema as it is registered, or register it normalised.",
            ),
            (Style::ReversedIndexes, Some(message)) => (
                format!(
                    "The message indexes lead to `{message}` only if they are read backwards, as Confluent's .NET client 2.10.1 wrote them."
                ),
                "Java's deserializer fails on them. Upgrade the producer's client.",
            ),
            _ => return None,
        };
        Some(Finding::new(Code::MessageIndexes, Severity::Warning, problem, advice))
    }

    /// Adds its row to the tree, and fails if it names no message of the schema.
    #[cold]
    pub fn explain(
        self,
        frame: Option<&Frame>,
        has_schema: bool,
        body: &[u8],
        sink: &mut Sink,
    ) -> Result<()> {
        if self.style == Style::Absent {
            return Ok(());
        }
        let written = frame.and_then(Frame::header_rest).unwrap_or(&body[..self.length]);
        let (name, value, note) = self.style.describe(written);
        sink.detail(name, Role::Framing, 0..self.length, || value.clone());
        sink.describe("", || note.into());
        match (has_schema, self.message) {
            (true, None) => {
                Err(Error::new(0..self.length, format!("the schema has no message at the {name} {value}")))
            }
            _ => Ok(()),
        }
    }
}
