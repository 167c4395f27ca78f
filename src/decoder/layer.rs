//! Compression and base64 that an application wrapped around its payload.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use crate::decode::Error;
use crate::decode::limits::MAX_LAYERS;
use crate::formats::Evidence;
use crate::kafka::compression::{Codec, Fault, decompress};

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
                decompress(codec, bytes, &mut inner).err().map(|error| match error.fault {
                    Fault::TooLarge => {
                        inner = Vec::new();
                        Error::limit(0..bytes.len(), error.to_string())
                    }
                    _ => Error::new(0..bytes.len(), error.to_string()),
                })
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
        (inner, error)
    }
}
