//! A container as one message's value: an array of its rows.

use std::{cell::RefCell, ops::Range, sync::Arc};

use super::container::{Container, DataBlock, MAGIC, SYNC_BYTES};
use crate::decode::limits::{MAX_DECOMPRESSED_BYTES, MAX_EMPTY_ITEMS};
use crate::decode::{Error, Reader, Result, Sink, plural};
use crate::formats::avro::{datum, no_schema};
use crate::kafka::headers::excerpt;
use crate::protocol::{Options, Role};
use crate::schema::{Schema, avro::Plan};

thread_local! {
    /// The messages of a topic carry the same schema, and compiling it costs more than reading them.
    static LAST_SCHEMA: RefCell<Option<(Vec<u8>, Arc<Schema>)>> = const { RefCell::new(None) };
}

fn schema(container: &Container, bytes: &[u8]) -> Result<Arc<Schema>> {
    let text = &bytes[container.entry(bytes, "avro.schema").unwrap_or_default()];
    LAST_SCHEMA.with_borrow_mut(|last| match last {
        Some((known, schema)) if known == text => Ok(schema.clone()),
        _ => Ok(last.insert((text.to_vec(), container.schema(bytes)?)).1.clone()),
    })
}

/// Reads the container that `bytes` are.
pub fn read(bytes: &[u8], options: &Options, sink: &mut Sink) -> Result<usize> {
    let container = Container::read(bytes)?;
    if sink.is_explaining() {
        explain_header(&container, bytes, sink);
    }
    let schema = schema(&container, bytes)?;
    let plan = schema.avro().ok_or_else(|| no_schema(Some(&schema)))?;
    let (mut reader, mut scratch) = (Reader::over(bytes, container.length..bytes.len()), Vec::new());
    let mut rows = BlockRows { plan, options, empty: 0, size: 0 };
    sink.begin_array()?;
    sink.describe("container", String::new);
    while !reader.is_empty() {
        let start = reader.position();
        let block = container.block(&mut reader)?;
        let sizes =
            || format!("a block of {} in {}", plural(block.count, "row"), plural(block.data.len(), "byte"));
        sink.mark(Role::Length, start..block.data.start, sizes);
        sink.mark(Role::Framing, reader.since(block.data.end), || "the sync marker again".into());
        if let Some(codec) = container.codec {
            sink.mark(Role::Value, block.data.clone(), || format!("the rows, compressed with {codec}"));
            sink.settle_marks();
            let plain = container.rows(&block, bytes, &mut scratch)?;
            sink.in_buffer(&format!("block, after {codec}"), plain, |sink| {
                rows.read(&block, plain, 0..plain.len(), sink)
            })?;
        } else {
            sink.settle_marks();
            rows.read(&block, bytes, block.data.clone(), sink)?;
        }
    }
    sink.end();
    Ok(bytes.len())
}

/// Reads rows, and keeps the limits over all the blocks together.
struct BlockRows<'r> {
    plan: &'r Plan,
    options: &'r Options,
    empty: u64,
    size: usize,
}

impl BlockRows<'_> {
    fn read(
        &mut self,
        block: &DataBlock,
        bytes: &[u8],
        mut rest: Range<usize>,
        sink: &mut Sink,
    ) -> Result<()> {
        self.size += rest.len();
        if self.size > MAX_DECOMPRESSED_BYTES {
            return Err(Error::limit(
                rest,
                format!("the blocks expand past the limit of {} MiB", MAX_DECOMPRESSED_BYTES >> 20),
            ));
        }
        for _ in 0..block.count {
            let end = datum::read(self.plan, self.options, &bytes[..rest.end], rest.start, sink)?;
            self.empty += u64::from(end == rest.start);
            if self.empty > MAX_EMPTY_ITEMS {
                return Err(Error::limit(
                    rest,
                    format!("more than {MAX_EMPTY_ITEMS} rows are empty, which is the limit"),
                ));
            }
            sink.check_size()?;
            rest.start = end;
        }
        if rest.is_empty() { Ok(()) } else { Err(Error::new(rest, "a block goes on after its last row")) }
    }
}

fn explain_header(container: &Container, bytes: &[u8], sink: &mut Sink) {
    sink.detail("magic", Role::Framing, 0..MAGIC.len(), || "Avro container, version 1".into());
    let mut at = MAGIC.len();
    for (key, value) in &container.metadata {
        sink.mark(Role::Length, at..key.start, || "the key's length, after any count of entries".into());
        sink.mark(Role::Name, key.clone(), || "key".into());
        sink.mark(Role::Length, key.end..value.start, || plural(value.len(), "byte"));
        sink.detail(&excerpt(&bytes[key.clone()], 80), Role::Text, value.clone(), || {
            excerpt(&bytes[value.clone()], 4000)
        });
        at = value.end;
    }
    let sync = container.length - SYNC_BYTES;
    sink.mark(Role::Length, at..sync, || "no more entries".into());
    sink.detail("sync marker", Role::Framing, sync..container.length, || hex::encode(container.sync));
}
