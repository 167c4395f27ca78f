//! Writes v2 batches from the format's description, for logs that no fixture has.

use std::io::Write;

pub const START: i64 = 1_790_000_000_000;

#[derive(Clone, Default)]
pub struct Entry {
    /// Milliseconds after [`START`].
    pub time: i64,
    pub key: Option<String>,
    pub value: String,
    pub headers: Vec<(&'static str, &'static str)>,
}

pub fn entry(time: i64, value: impl ToString) -> Entry {
    Entry { time, value: value.to_string(), ..Entry::default() }
}

fn varint(out: &mut Vec<u8>, value: i64) {
    prost::encoding::encode_varint(((value << 1) ^ (value >> 63)) as u64, out);
}

fn field(out: &mut Vec<u8>, text: Option<&str>) {
    varint(out, text.map_or(-1, |text| text.len() as i64));
    out.extend(text.unwrap_or_default().bytes());
}

/// Compresses with the codec that Kafka gives this number.
pub fn compress(codec: u16, plain: &[u8]) -> Vec<u8> {
    match codec {
        0 => plain.to_vec(),
        1 => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(plain).unwrap();
            encoder.finish().unwrap()
        }
        2 => snap::raw::Encoder::new().compress_vec(plain).unwrap(),
        3 => {
            let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
            encoder.write_all(plain).unwrap();
            encoder.finish().unwrap()
        }
        _ => ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest),
    }
}

/// One partition's log.
#[derive(Default)]
pub struct Log {
    pub bytes: Vec<u8>,
    /// Where each batch starts.
    pub starts: Vec<usize>,
    pub next_offset: i64,
    pub codec: u16,
}

impl Log {
    pub fn of(entries: &[Entry], per_batch: usize) -> Self {
        let mut log = Self::default();
        entries.chunks(per_batch).for_each(|batch| log.append(batch, None));
        log
    }

    pub fn append(&mut self, entries: &[Entry], producer: Option<i64>) {
        self.write(entries, self.codec | if producer.is_some() { 0x10 } else { 0 }, producer.unwrap_or(-1));
    }

    pub fn end_transaction(&mut self, producer: i64, commits: bool) {
        let key = Some(if commits { "\0\0\0\x01" } else { "\0\0\0\0" }.into());
        self.write(&[Entry { key, ..entry(0, "\0\0\0\0\0\x03") }], 0x30, producer);
    }

    fn write(&mut self, entries: &[Entry], attributes: u16, producer: i64) {
        let mut records = Vec::new();
        for (entry, delta) in entries.iter().zip(0..) {
            let mut body = vec![0];
            varint(&mut body, entry.time - entries[0].time);
            varint(&mut body, delta);
            field(&mut body, entry.key.as_deref());
            field(&mut body, Some(&entry.value));
            varint(&mut body, entry.headers.len() as i64);
            entry
                .headers
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(|text| field(&mut body, Some(text)));
            varint(&mut records, body.len() as i64);
            records.append(&mut body);
        }
        let (count, latest) = (entries.len() as i32, entries.iter().map(|entry| entry.time).max().unwrap());
        let covered = [
            &attributes.to_be_bytes()[..],
            &(count - 1).to_be_bytes(),
            &(START + entries[0].time).to_be_bytes(),
            &(START + latest).to_be_bytes(),
            &producer.to_be_bytes(),
            &[0xff; 6],
            &count.to_be_bytes(),
            &compress(attributes & 7, &records),
        ]
        .concat();
        let (length, crc) = (covered.len() as i32 + 9, crc32c::crc32c(&covered));
        let start = [
            &self.next_offset.to_be_bytes()[..],
            &length.to_be_bytes(),
            &[0, 0, 0, 0, 2],
            &crc.to_be_bytes(),
        ];
        self.starts.push(self.bytes.len());
        self.bytes.extend(start.concat().into_iter().chain(covered));
        self.next_offset += i64::from(count);
    }
}
