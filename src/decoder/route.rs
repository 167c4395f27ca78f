//! The one route to the reading of a key or a value.

use super::part::{Decoded, PartDecoder};
use super::ranking::RankedStrategy;
use crate::decode::Sink;
use crate::kafka::framing::Frame;

impl<'a> PartDecoder<'a> {
    /// Writes a whole key or value, with its findings.
    #[inline(always)]
    pub fn run(&self, bytes: &[u8], sink: &mut Sink) -> Decoded<'a> {
        sink.side = self.side;
        if self.record.pinned.is_some()
            && let Some(decoded) = self.read_as_pinned(bytes, sink)
        {
            return decoded;
        }
        let first_finding = sink.findings.len();
        let cached = if sink.is_explaining() { None } else { self.read_as_cached(bytes, sink) };
        let decoded = cached.unwrap_or_else(|| self.read(bytes, sink));
        self.check(&decoded, bytes, first_finding, sink);
        decoded
    }

    /// Writes the first reading in the ranking that goes well enough. There always is one.
    #[inline(never)]
    pub fn read(&self, bytes: &[u8], sink: &mut Sink) -> Decoded<'a> {
        let frame = Frame::of(self.record, self.side, bytes);
        let frame = frame.as_ref();
        let expected = self.expected(frame, bytes);
        // The rest of the ranking asks every format, so it is only worked out when it is needed.
        (self.first_accepted(expected.as_slice(), frame, bytes, sink))
            .or_else(|| self.first_accepted(&self.detected(frame, bytes), frame, bytes, sink))
            .expect("the last resort accepts any outcome")
    }

    pub fn first_accepted(
        &self,
        mut ranking: &[RankedStrategy<'a, '_>],
        frame: Option<&Frame>,
        bytes: &[u8],
        sink: &mut Sink,
    ) -> Option<Decoded<'a>> {
        while let Some(ranked) = ranking.split_off_first() {
            let first_finding = sink.findings.len();
            if let Some(decoded) = self.follow(ranked.strategy, ranked.needs, bytes, sink) {
                return Some(self.judge(decoded, (ranked, ranking), frame, bytes, first_finding, sink));
            }
        }
        None
    }
}
