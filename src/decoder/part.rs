//! Reads one key or value.

use std::ops::Range;

use super::{PartExplanation, Setup};
use crate::decode::{Sink, json_text};
use crate::findings;
use crate::formats::{Evidence, Format, Payload};
use crate::kafka::record::Record;
use crate::protocol::{Candidate, Choice, PartSummary, Side};

fn payload<'a>(setup: &'a Setup, record: &'a Record, side: Side, bytes: &'a [u8]) -> Payload<'a> {
    Payload {
        bytes,
        side,
        record,
        options: &setup.options,
        charset: setup.charset,
        library: &setup.library,
        schema: None,
    }
}

fn rank<'a>(setup: &'a Setup, payload: &Payload) -> Vec<(&'a dyn Format, bool, String)> {
    let mut fits: Vec<_> = setup.formats.iter().map(|format| (&**format, format.fit(payload))).collect();
    fits.sort_by_key(|(_, fit)| std::cmp::Reverse(fit.evidence));
    let reads = |format: &dyn Format| {
        format.decode(payload, &mut Sink::default()).is_ok_and(|used| used == payload.bytes.len())
    };
    let mut ranked: Vec<_> = fits
        .into_iter()
        .map(|(format, fit)| {
            (format, fit.evidence > Evidence::Refused && reads(format), fit.reason.into_owned())
        })
        .collect();
    ranked.sort_by_key(|(_, fits, _)| !fits);
    ranked
}

fn choose<'a>(setup: &'a Setup, payload: &Payload, choice: &Choice) -> &'a dyn Format {
    let named = setup.formats.iter().find(|format| Some(format.name()) == choice.format.as_deref());
    named.map_or_else(|| rank(setup, payload)[0].0, |format| &**format)
}

fn read(format: &dyn Format, payload: &Payload, sink: &mut Sink) {
    sink.side = payload.side;
    sink.start_value();
    let start = sink.checkpoint();
    if let Err(error) = format.decode(payload, sink) {
        let path = sink.recover(&start, &error);
        sink.report(findings::payload::stopped(&error, &path, "Choose another format."), error.bytes());
    }
}

pub(super) fn write(
    setup: &Setup,
    record: &Record,
    side: Side,
    bytes: &[u8],
    choice: &Choice,
    sink: &mut Sink,
) -> Range<usize> {
    let payload = payload(setup, record, side, bytes);
    let format = choose(setup, &payload, choice);
    sink.json.extend_from_slice(b"{\"format\":");
    json_text::string(&mut sink.json, format.name());
    sink.json.extend_from_slice(format!(",\"size\":{},\"data\":", bytes.len()).as_bytes());
    let start = sink.json.len();
    read(format, &payload, sink);
    let data = start..start + sink.json().len();
    if data.is_empty() {
        sink.json.truncate(start - b"\"data\":".len());
    }
    sink.json.append(&mut sink.beside);
    sink.json.pop();
    sink.json.extend_from_slice(b"},");
    if data.is_empty() { 0..0 } else { data }
}

pub(super) fn explain(
    setup: &Setup,
    record: &Record,
    side: Side,
    bytes: &[u8],
    choice: &Choice,
) -> PartExplanation {
    let payload = payload(setup, record, side, bytes);
    let format = choose(setup, &payload, choice);
    let mut sink = Sink::explaining(side.name(), bytes);
    read(format, &payload, &mut sink);
    let candidates = rank(setup, &payload)
        .into_iter()
        .map(|(format, fits, reason)| Candidate {
            format: format.name().into(),
            title: format.title().into(),
            fits,
            reason,
            warning: None,
        })
        .collect();
    let summary = PartSummary {
        format: format.name().into(),
        title: format.title().into(),
        size: bytes.len() as u32,
        candidates,
        ..PartSummary::default()
    };
    PartExplanation { summary, findings: std::mem::take(&mut sink.findings), tree: sink.into_tree() }
}
