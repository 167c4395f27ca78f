//! Overwrites bytes at the same length with what still decodes, and wraps them in their layers again.

use super::choose::{Fill, Targets, is_data};
use super::fields::{self, FieldContent, bytes_of};
use super::subject::{MaskSubject, failure};
use crate::decode::{Mark, Node, NodeKind, Tree, charset, is_padding, is_printable};
use crate::decoder::Decoder;
use crate::kafka::layers::Layer;
use crate::protocol::{Role, Span};

/// It is a character of every format's text, and no digit of hex or base64.
pub const STAR: u8 = b'*';
/// The longest varint, and so the most that a failure can be about without being text.
const MAX_FAULT_BYTES: usize = 10;
/// How every back-reference of Java's serialization starts.
const JAVA_HANDLE: [u8; 2] = [0, 0x7e];

/// How much of the masked bytes stays, so that they fail as they did. Each keeps more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Keep {
    Nothing,
    /// The quote that opens a string which is never closed.
    OpeningQuote,
    /// U+FFFD, and where the bytes are no text: control characters become zero, and what is not UTF-8 `ff`.
    BrokenText,
    /// The bytes at which decoding stopped, unless they are a word.
    Fault,
    /// Also XML's brackets and quotes.
    Markup,
}

impl Keep {
    pub const ALL: [Self; 5] =
        [Self::Nothing, Self::OpeningQuote, Self::BrokenText, Self::Fault, Self::Markup];
}

/// A subject's bytes with the targets overwritten.
pub fn masked(subject: &MaskSubject, targets: &Targets, keep: Keep, decoder: &Decoder) -> Vec<u8> {
    let MaskSubject { tree, format, fault, .. } = subject;
    let mut buffers: Vec<_> = tree.buffers.iter().map(|buffer| buffer.bytes.clone()).collect();
    let mut names = 0;
    for &(span, fill) in targets {
        let Some(bytes) = buffers[span.buffer as usize].get_mut(span.range()) else { continue };
        let original = bytes_of(tree, span);
        match fill {
            Fill::Text => blank_text(bytes, original, keep),
            // An element's name stands twice, and is no map's key.
            Fill::Name if format == "xml" => {}
            Fill::Name => {
                names += 1;
                number_name(bytes, names);
            }
            _ if format == "java" && original.len() == 4 && original.starts_with(&JAVA_HANDLE) => {}
            _ if format.starts_with("protobuf")
                && let Some(node) = message_at(tree, span) =>
            {
                blank_message(bytes, tree.name(node).as_deref() == Some("entry"), decoder);
            }
            Fill::Number => zero_number(bytes, format),
            Fill::Bytes if format.starts_with("protobuf") && is_varint(original) => {
                zero_number(bytes, format)
            }
            Fill::Bytes => blank_text(bytes, original, keep),
            Fill::Unread => {
                blank_text(bytes, original, keep);
                restore_fault(bytes, original, span, *fault, keep);
            }
        }
    }
    while buffers.len() > 1 {
        let content = buffers.pop().unwrap_or_default();
        if content != tree.buffers[buffers.len()].bytes {
            put_back(tree, &content, &mut buffers);
        }
    }
    buffers.pop().unwrap_or_default()
}

fn blank_text(bytes: &mut [u8], original: &[u8], keep: Keep) {
    bytes.fill(STAR);
    if keep < Keep::BrokenText {
        return;
    }
    bytes.iter_mut().zip(original).filter(|(_, old)| **old < b'\t').for_each(|(byte, _)| *byte = 0);
    let mut at = 0;
    for chunk in original.utf8_chunks() {
        for (start, replacement) in chunk.valid().match_indices(char::REPLACEMENT_CHARACTER) {
            bytes[at + start..][..replacement.len()].copy_from_slice(replacement.as_bytes());
        }
        at += chunk.valid().len();
        bytes[at..][..chunk.invalid().len()].fill(0xff);
        at += chunk.invalid().len();
    }
}

/// Stars and a number, so that the keys of a map stay apart.
pub fn number_name(name: &mut [u8], number: u32) {
    name.fill(STAR);
    name.iter_mut()
        .skip(1)
        .rev()
        .zip(number.to_string().bytes().rev())
        .for_each(|(byte, digit)| *byte = digit);
}

fn is_varint(bytes: &[u8]) -> bool {
    bytes.len() <= MAX_FAULT_BYTES && bytes.iter().position(u8::is_ascii) == bytes.len().checked_sub(1)
}

/// Zero, in as many bytes as the number had.
fn zero_number(bytes: &mut [u8], format: &str) {
    let has_varints = format == "avro" || format.starts_with("protobuf");
    match bytes {
        [first, rest @ ..] if format == "json" => {
            *first = b'0';
            rest.fill(b' ');
        }
        // CBOR's first byte says how many follow.
        [_, rest @ ..] if format == "cbor" && !rest.is_empty() => rest.fill(0),
        _ if has_varints && is_varint(bytes) => bytes.iter_mut().for_each(|byte| *byte &= 0x80),
        _ => bytes.fill(0),
    }
}

/// The row of a run of Protobuf that has fields of its own, as a timestamp or a replaced entry does.
fn message_at(tree: &Tree, span: Span) -> Option<&Node> {
    let at =
        tree.marks.binary_search_by_key(&(span.buffer, span.start), |it| (it.span.buffer, it.span.start));
    let mark = &tree.marks[at.ok()?];
    let node = &tree.nodes[mark.node as usize];
    let is_replaced = &*node.type_name == "replaced" && !is_printable(bytes_of(tree, span));
    (is_replaced || !mark.note.is_empty()).then_some(node)
}

/// Keeps a Protobuf message's tags and lengths, and the key by which a later entry of a map replaces it.
fn blank_message(bytes: &mut [u8], is_entry: bool, decoder: &Decoder) {
    let tree = decoder.explain_bytes(bytes, Some("protobuf-raw")).tree;
    if failure(&tree).is_some() || tree.buffers.len() > 1 {
        return bytes.fill(STAR);
    }
    fields::visit("", None, &tree, &mut |field| {
        let is_key = is_entry && field.path == ".1" && !is_data(field.text.as_bytes());
        for (span, _) in field.runs.iter().filter(|_| !is_key) {
            match field.content {
                FieldContent::Number => zero_number(&mut bytes[span.range()], "protobuf"),
                _ => bytes[span.range()].fill(STAR),
            }
        }
    });
}

/// Puts back as much of the unread bytes at `span` as `keep` allows.
fn restore_fault(bytes: &mut [u8], original: &[u8], span: Span, fault: Option<Span>, keep: Keep) {
    let fault = fault.filter(|fault| fault.buffer == span.buffer && fault.range().len() <= MAX_FAULT_BYTES);
    let fault = fault.map_or(0..0, Span::range);
    for (at, (byte, &old)) in span.range().zip(bytes.iter_mut().zip(original)) {
        let needs = match old {
            b'"' if at == span.range().start => Keep::OpeningQuote,
            _ if fault.contains(&at) && (fault.len() <= 2 || !old.is_ascii_alphanumeric()) => Keep::Fault,
            b'<' | b'>' | b'/' | b'"' | b'=' => Keep::Markup,
            _ => continue,
        };
        if keep >= needs {
            *byte = old;
        }
    }
}

/// Replaces the bytes that `content`, the buffer after the last of `outer`, was unwrapped from.
fn put_back(tree: &Tree, content: &[u8], outer: &mut [Vec<u8>]) {
    let parent = outer.len() - 1;
    let rewrap = |mark: &Mark| Some((mark.span, rewrapped(tree, mark, content)?));
    match tree.marks.iter().filter(|mark| mark.span.buffer as usize == parent).find_map(rewrap) {
        Some((span, bytes)) => _ = outer[parent].splice(span.range(), bytes),
        // The compressed blocks of an Avro container inside a value. They cannot keep their length, so they go.
        None => {
            let is_block = |mark: &&Mark| {
                mark.role == Role::Value && tree.nodes[mark.node as usize].kind == NodeKind::Array
            };
            for Mark { span, .. } in tree.marks.iter().filter(is_block) {
                outer.get_mut(span.buffer as usize).into_iter().for_each(|it| it[span.range()].fill(0));
            }
        }
    }
}

/// `content` in the layer or character set that a mark stands for, if it stands for one.
fn rewrapped(tree: &Tree, mark: &Mark, content: &[u8]) -> Option<Vec<u8>> {
    let node = Some(&tree.nodes[mark.node as usize]).filter(|node| node.kind == NodeKind::Detail)?;
    let (name, original) = (tree.name(node)?, bytes_of(tree, mark.span));
    if name == "character set" {
        let charset = charset::named(tree.value(node)).ok()?;
        let byte_order_mark = &original[..original.len() - charset::announced(original, charset).1.len()];
        let text = charset::encode(charset, &String::from_utf8_lossy(content)).unwrap_or_default();
        return Some([byte_order_mark, &text].concat());
    }
    let layer = Layer::named(&name)?;
    let mut wrapped = layer.wrap(content, original);
    match layer.unwrap(original).rest {
        Ok(rest) if is_padding(rest) => wrapped.extend(rest),
        Ok(rest) => wrapped.resize(wrapped.len() + rest.len(), STAR),
        Err(error) => damage(layer, &mut wrapped, error.cause()),
    }
    Some(wrapped)
}

/// Spoils the end of a new stream, where its checksum is, so that it fails as the old one did.
fn damage(layer: Layer, stream: &mut Vec<u8>, cause: &str) {
    stream.last_mut().into_iter().for_each(|last| *last = !*last);
    if !layer.unwrap(stream).rest.is_err_and(|error| error.cause() == cause) {
        stream.pop();
    }
}
