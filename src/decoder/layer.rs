//! Compression and base64 that an application wrapped around its payload.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use super::attempt::{Attempt, Job, Outcome, Read};
use crate::decode::limits::MAX_LAYERS;
use crate::decode::{Error, Sink, plural};
use crate::findings;
use crate::formats::Evidence;
use crate::kafka::compression::{Codec, decompress};
use crate::protocol::Role;

/// Shorter text is too often base64 by chance.
const MIN_BASE64: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layer {
    Compressed(Codec),
    Base64,
}

/// The layers unwrapped so far, outermost first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layers([Option<Layer>; MAX_LAYERS]);

impl Layers {
    /// These and one more, unless that is past the limit.
    pub fn and(mut self, layer: Layer) -> Option<Self> {
        *self.0.iter_mut().find(|slot| slot.is_none())? = Some(layer);
        Some(self)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flatten().map(|layer| layer.name())
    }
}

impl Layer {
    /// The layer that `bytes` may be wrapped in. It is `Certain` if no text starts with its signature.
    pub fn around(bytes: &[u8]) -> Option<(Self, Evidence)> {
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte);
        match Codec::from_signature(bytes) {
            Some(codec @ (Codec::Zlib | Codec::Bzip2)) => Some((Self::Compressed(codec), Evidence::Strong)),
            Some(codec) => Some((Self::Compressed(codec), Evidence::Certain)),
            None => (bytes.len() >= MIN_BASE64 && bytes.iter().all(is_digit))
                .then_some((Self::Base64, Evidence::Strong)),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Compressed(codec) => codec.into(),
            Self::Base64 => "base64",
        }
    }

    /// What is inside; after an error, as much of it as came out.
    pub fn unwrap(self, bytes: &[u8]) -> (Vec<u8>, Option<Error>) {
        let mut inner = Vec::new();
        let error = match self {
            Self::Compressed(codec) => {
                decompress(codec, bytes, &mut inner).err().map(|error| error.at(0..bytes.len()))
            }
            Self::Base64 => {
                let digits: Vec<_> =
                    bytes.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
                let decoded = STANDARD_PAD_INDIFFERENT
                    .decode(&digits)
                    .or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(&digits));
                decoded
                    .map(|decoded| inner = decoded)
                    .err()
                    .map(|_| Error::new(0..bytes.len(), "the text is not base64"))
            }
        };
        (if error.as_ref().is_some_and(Error::is_limit) { Vec::new() } else { inner }, error)
    }
}

impl<'a> Job<'a> {
    /// Searches again inside a layer.
    #[cold]
    pub fn through(&self, layer: Layer, insist: bool, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let Some(layers) = self.layers.and(layer) else {
            return insist.then(|| self.too_many_layers(bytes, sink))?;
        };
        let inner = Job { layers, ..*self };
        // Much text is base64 by chance, so only what is inside can show that this is.
        let needed = if self.preference.format.is_some() { Evidence::Plausible } else { Evidence::Strong };
        let is_convincing = |read: &Read| {
            let is_framed = read.frame >= Some(Evidence::Strong);
            let is_compressed = read.layers != inner.layers;
            is_framed || read.outcome == Outcome::Complete && (is_compressed || read.evidence >= needed)
        };
        self.unwrap(layer, insist, bytes, sink, &mut |content, sink| {
            Some(inner.search(content, sink)).filter(|read| layer != Layer::Base64 || is_convincing(read))
        })
    }

    fn too_many_layers(&self, bytes: &[u8], sink: &mut Sink) -> Option<Read<'a>> {
        let error = Error::limit(
            0..bytes.len(),
            format!("there are more than {MAX_LAYERS} layers, which is the limit"),
        );
        sink.report(
            findings::payload::stopped(&error, sink.span(error.bytes()), "", "The rest is shown as bytes."),
            error.bytes(),
        );
        let read = self.attempt(&Attempt::plain(self.setup.bytes, Outcome::Failed), bytes, sink).ok()?;
        Some(Read { outcome: Outcome::Failed, ..read })
    }

    /// Runs `read` on what a layer holds. If it does not unwrap, that is reported or, without `insist`, refused.
    #[cold]
    pub fn unwrap(
        &self,
        layer: Layer,
        insist: bool,
        bytes: &[u8],
        sink: &mut Sink,
        read: &mut dyn FnMut(&[u8], &mut Sink) -> Option<Read<'a>>,
    ) -> Option<Read<'a>> {
        let (inner, error) = layer.unwrap(bytes);
        if error.is_some() && !insist {
            return None;
        }
        let start = sink.checkpoint();
        sink.detail(layer.name(), Role::Framing, 0..bytes.len(), || {
            format!("unwraps to {}", plural(inner.len(), "byte"))
        });
        if let Some(error) = &error {
            sink.report(
                findings::payload::stopped(
                    error,
                    sink.span(error.bytes()),
                    "",
                    "What came out before that is shown.",
                ),
                error.bytes(),
            );
        }
        let mut read = sink
            .in_buffer(&format!("inside {}", layer.name()), &inner, |sink| Ok(read(&inner, sink)))
            .ok()
            .flatten();
        if let (Some(read), Some(_)) = (&mut read, error) {
            read.outcome = Outcome::Failed;
        }
        read.or_else(|| sink.undo(&start))
    }
}
