//! Copies of one record with a mask applied, and of a finding as Markdown.

use std::fmt::Write;
use std::rc::Rc;

use serde_bytes::ByteBuf;

use crate::decode::values::millis_as_text;
use crate::decoder::Decoder;
use crate::engine::mask::{self, FieldListing};
use crate::engine::{Router, Session};
use crate::kafka::record::Record;
use crate::protocol::inspect::{Document, Extract};
use crate::protocol::mask::{DescribeFinding, ExtractMasked, ListMaskable, MaskableField};
use crate::protocol::records::RecordId;
use crate::protocol::session::{Input, InputFile, Open};
use crate::protocol::{Action, Finding, Side};
use crate::sources::text::shared;

pub(super) fn list_maskable(
    session: &mut Session,
    query: ListMaskable,
) -> Result<Vec<MaskableField>, String> {
    let others = if query.and_others { session.masking_sample() } else { Vec::new() };
    let others = others.into_iter().filter(|&id| Some(id) != query.record);
    let (ids, mut listing) =
        (query.record.into_iter().chain(others).collect::<Vec<_>>(), FieldListing::default());
    session.visit(&ids, &mut |_, record, decoder| listing.add(record, decoder))?;
    Ok(listing.fields)
}

/// Asks a session that holds nothing but the masked record, so that no answer can come from the original.
pub(super) fn extract_masked(session: &mut Session, query: ExtractMasked) -> Result<ByteBuf, String> {
    let (ExtractMasked(mut what, mask), router) = (query, Router::default());
    let Some(id) = record_of(&mut what) else { return router.ask(session, &what) };
    let record = session.record(*id)?;
    let Some(masked) = session.masker(mask)?.apply(&record, session.decoder()) else {
        return router.ask(session, &what);
    };
    *id = 0;
    let bytes = shared::write(&[masked], Vec::new());
    let files = vec![InputFile { id: 0, path: String::new(), size: bytes.len() as u64 }];
    let mut alone = Session::new(Rc::new(vec![bytes]));
    alone.library = session.library.clone();
    alone.decoders = session.decoders.with_sample(Vec::new())?;
    alone.open(Open(Input { files, form: Some(shared::FORM.into()), ..Input::default() }))?;
    router.ask(&mut alone, &what)
}

fn record_of(what: &mut Extract) -> Option<&mut RecordId> {
    match what {
        Extract::Document(Document::Schema(_)) => None,
        Extract::Document(Document::Record(id) | Document::Data(id, _) | Document::SchemaOf(id, _))
        | Extract::Bytes(id, ..)
        | Extract::Field(id, _)
        | Extract::Headers { record: id, .. } => Some(id),
    }
}

pub(super) fn describe_finding(session: &mut Session, query: DescribeFinding) -> Result<String, String> {
    let DescribeFinding { finding, record, mask } = query;
    let record = record.map(|id| session.record(id)).transpose()?;
    let masker = session.masker(mask.clone())?;
    let decoder = session.decoder();
    let mut alike = |record: &Record| {
        let mut findings = decoder.write_record(record, &mut Vec::new()).findings.clone();
        findings.retain(|other| other.code == finding.code);
        findings
    };
    let position = record.as_ref().and_then(|record| alike(record).iter().position(|it| *it == finding));
    let (Some(record), Some(position)) = (record, position) else {
        let is_telling = mask.has_choices() || mask::holds_secret(&finding.problem);
        return Ok(markdown(&if is_telling { mask::without_quotes(&finding) } else { finding }, &[]));
    };
    let restated = masker.apply(&record, decoder).map(|masked| {
        let findings = decoder.write_record(&masked, &mut Vec::new()).findings.clone();
        let restated = findings.into_iter().filter(|other| other.code == finding.code).nth(position);
        restated.unwrap_or_else(|| mask::without_text(&finding))
    });
    Ok(markdown(&restated.unwrap_or(finding), &facts(&record, decoder)))
}

/// Where a record is, and how it was read.
fn facts(record: &Record, decoder: &Decoder) -> Vec<(&'static str, String)> {
    let place = [
        record.topic.as_deref().map(|topic| format!("topic `{topic}`")),
        record.partition.map(|partition| format!("partition {partition}")),
        record.offset.map(|offset| format!("offset {offset}")),
        record.timestamp.map(millis_as_text),
    ];
    let reading = |side| {
        let summary = decoder.explain_part(record, side, None).map(|part| part.summary);
        let words = summary.map(|summary| {
            let size = Some(crate::decode::plural(summary.size, "byte"));
            let layers = summary.layers.iter().rev().map(|layer| format!("inside {layer}"));
            let facts =
                [Some(summary.title), summary.framing, summary.type_name.map(|name| format!("`{name}`"))];
            facts.into_iter().flatten().chain(layers).chain(size).collect::<Vec<_>>()
        });
        words.unwrap_or_default()
    };
    let place = place.into_iter().flatten().collect();
    let facts = [("Record", place), ("Key", reading(Side::Key)), ("Value", reading(Side::Value))];
    facts
        .into_iter()
        .filter(|(_, words)| !words.is_empty())
        .map(|(name, words)| (name, words.join(", ")))
        .collect()
}

fn markdown(finding: &Finding, facts: &[(&str, String)]) -> String {
    let (severity, code): (&str, _) = (finding.severity.into(), finding.code.name());
    let sentences = escaped(format!("{} {}", finding.problem, finding.advice).trim_end());
    let mut text = format!("**magicbyte {severity}** `{code}`\n\n{sentences}\n");
    for action in &finding.actions {
        if let Action::Command(command) = action {
            let longest_run = command.split(|character| character != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            _ = write!(text, "\n{fence}sh\n{command}\n{fence}\n");
        }
    }
    text.extend((!facts.is_empty()).then_some("\n"));
    text.extend(facts.iter().map(|(name, words)| format!("- {name}: {}\n", escaped(words))));
    text
}

/// One line of Markdown in which only what stands between two backticks is markup.
fn escaped(sentence: &str) -> String {
    let (pieces, mut text) = (sentence.split('`').collect::<Vec<_>>(), String::new());
    for (nth, piece) in pieces.iter().enumerate() {
        let piece = piece.replace(['\n', '\r'], " ");
        if nth % 2 == 1 && nth + 1 < pieces.len() && !piece.is_empty() {
            _ = write!(text, "`{piece}`");
            continue;
        }
        for character in piece.chars() {
            text.extend("\\*_[]<>&~|@#".contains(character).then_some('\\').into_iter().chain([character]));
        }
    }
    text
}
