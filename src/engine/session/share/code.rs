//! The format of share links and share files: a version and a dot, then JSON, zlib and base64url.

use std::io::Read;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use super::document::Document;
use super::version1;
use crate::decode::json_cause;
use crate::decode::limits::MAX_SHARED_BYTES;

const VERSION: u32 = 2;
pub(super) const DAMAGED: &str = "This share link or file is cut short or damaged. Ask for it again: chat and mail \
    programs cut long links, and leave files alone.";

pub(super) fn too_large() -> String {
    format!(
        "This is more than the {} MiB that a share link or file may hold. Share fewer records, or the original files.",
        MAX_SHARED_BYTES >> 20
    )
}

impl Document {
    pub fn to_code(&self) -> Result<String, String> {
        let json = serde_json::to_vec(self).map_err(|error| error.to_string())?;
        if json.len() > MAX_SHARED_BYTES {
            return Err(too_large());
        }
        let mut packed = Vec::new();
        ZlibEncoder::new(&json[..], Compression::default())
            .read_to_end(&mut packed)
            .map_err(|error| error.to_string())?;
        Ok(format!("{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(packed)))
    }

    pub fn from_code(code: &str) -> Result<Self, String> {
        let (version, rest) =
            code.trim_start_matches('\u{feff}').trim_start().split_once('.').ok_or(DAMAGED)?;
        let version: u32 = version.parse().map_err(|_| DAMAGED)?;
        if !(1..=VERSION).contains(&version) {
            return Err(format!(
                "This share link or file has format {version}, and this magicbyte reads up to format {VERSION}. \
                 Open it with a newer magicbyte."
            ));
        }
        // Mail wraps long lines, and chat programs take the punctuation after a link for part of it.
        let digits = rest.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let digits: Vec<_> =
            digits.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect();
        let packed = BASE64_URL_SAFE_NO_PAD.decode(digits).map_err(|_| DAMAGED)?;

        let mut json = Vec::new();
        ZlibDecoder::new(&packed[..])
            .take(MAX_SHARED_BYTES as u64 + 1)
            .read_to_end(&mut json)
            .map_err(|_| DAMAGED)?;
        if json.len() > MAX_SHARED_BYTES {
            return Err(too_large());
        }
        let document = match version {
            1 => serde_json::from_slice::<version1::Document>(&json).map(Self::from),
            _ => serde_json::from_slice(&json),
        };
        document.map_err(|_| DAMAGED.into())
    }

    pub fn from_json(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|error| format!("An attribute is wrong: {}.", json_cause(&error)))
    }
}
