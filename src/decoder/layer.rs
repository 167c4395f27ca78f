//! Compression and base64 that an application wrapped around its payload.

use super::attempt::Attempt;
use super::part::{Decoded, Outcome, PartDecoder};
use super::shortfall;
use crate::decode::limits::MAX_LAYERS;
use crate::decode::{Error, Sink, plural};
use crate::formats::Evidence;
use crate::kafka::compression::Codec;
use crate::kafka::layers::{Layer, Unwrapped};
use crate::protocol::Role;

/// Shorter text is too often base64 by chance.
const MIN_BASE64: usize = 8;

/// The layer that `bytes` may be wrapped in. It is `Certain` if no text starts with its signature.
pub(super) fn around(bytes: &[u8]) -> Option<(Layer, Evidence)> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte);
    match Codec::from_signature(bytes) {
        Some(codec @ (Codec::Zlib | Codec::Bzip2)) => Some((Layer::Compressed(codec), Evidence::Strong)),
        Some(codec) => Some((Layer::Compressed(codec), Evidence::Certain)),
        None => (bytes.len() >= MIN_BASE64 && bytes.iter().all(is_digit))
            .then_some((Layer::Base64, Evidence::Strong)),
    }
}

impl<'a> PartDecoder<'a> {
    /// Reads again inside a layer.
    #[cold]
    pub fn through(&self, layer: Layer, insist: bool, bytes: &[u8], sink: &mut Sink) -> Option<Decoded<'a>> {
        let Some(layers) = self.layers.and(layer) else {
            return insist.then(|| self.too_many_layers(bytes, sink))?;
        };
        let inner = PartDecoder { layers, ..*self };
        // Much text is base64 by chance, so only what is inside can show that this is.
        let needed = if self.topic.choice.format.is_some() { Evidence::Plausible } else { Evidence::Strong };
        let is_convincing = |read: &Decoded| {
            let is_framed = read.is_framed && read.evidence >= Evidence::Strong;
            let is_compressed = read.layers != inner.layers;
            is_framed || read.outcome == Outcome::Complete && (is_compressed || read.evidence >= needed)
        };
        self.unwrap(layer, insist, bytes, sink, &mut |content, sink| {
            Some(inner.read(content, sink)).filter(|read| layer != Layer::Base64 || is_convincing(read))
        })
    }

    fn too_many_layers(&self, bytes: &[u8], sink: &mut Sink) -> Option<Decoded<'a>> {
        let error = Error::limit(
            0..bytes.len(),
            format!("there are more than {MAX_LAYERS} layers, which is the limit"),
        );
        sink.report(
            shortfall::stopped(
                &error,
                self.side,
                sink.span(error.bytes()),
                "",
                "The rest is shown as bytes.",
            ),
            error.bytes(),
        );
        let read = self.attempt(&Attempt::plain(self.setup.bytes, Outcome::Failed), bytes, sink).ok()?;
        Some(Decoded { outcome: Outcome::Failed, ..read })
    }

    /// Runs `read` on what a layer holds. If it does not unwrap, that is reported or, without `insist`, refused.
    #[cold]
    pub fn unwrap(
        &self,
        layer: Layer,
        insist: bool,
        bytes: &[u8],
        sink: &mut Sink,
        read: &mut dyn FnMut(&[u8], &mut Sink) -> Option<Decoded<'a>>,
    ) -> Option<Decoded<'a>> {
        let Unwrapped { content: inner, rest } = layer.unwrap(bytes);
        if rest.is_err() && !insist {
            return None;
        }
        let start = sink.checkpoint();
        sink.detail(layer.name(), Role::Framing, 0..bytes.len(), || {
            format!("unwraps to {}", plural(inner.len(), "byte"))
        });
        if let Ok(rest @ [_, ..]) = rest {
            sink.report(layer.bytes_after(rest), bytes.len() - rest.len()..bytes.len());
        }
        if let Err(error) = &rest {
            sink.report(
                shortfall::stopped(
                    error,
                    self.side,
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
        if let (Some(read), Err(_)) = (&mut read, rest) {
            read.outcome = Outcome::Failed;
        }
        if read.is_some() && sink.unwrapped[self.side as usize].is_empty() {
            sink.unwrapped[self.side as usize] = inner;
        }
        read.or_else(|| sink.undo(&start))
    }
}
