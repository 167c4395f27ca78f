//! What each byte is for: the hex view's colours, and the bar that shows a record to scale.

use std::ops::Range;

use super::outline::Section;
use crate::decode::Mark;
use crate::engine::session::window::hex_range;
use crate::protocol::inspect::{HexWindow, Paint, Segment};
use crate::protocol::{Role, Side, Span};

/// Marks seldom nest, so those that reach a position are among the last few that start before it.
const LOOK_BACK: usize = 16;

/// The marks that touch `span`, in the order of their starts.
pub(super) fn marks_in(section: &Section, span: Span) -> impl DoubleEndedIterator<Item = &Mark> {
    let marks = &section.tree.marks;
    let before = |at| marks.partition_point(|mark| (mark.span.buffer, mark.span.start) < (span.buffer, at));
    let near = &marks[before(span.start).saturating_sub(LOOK_BACK)..before(span.end.max(span.start))];
    near.iter().filter(move |mark| mark.span.buffer == span.buffer && mark.span.end > span.start)
}

pub(super) fn hex_window(section: &Section, buffer: u32, wanted: Range<u32>) -> HexWindow {
    let size = section.tree.buffers[buffer as usize].bytes.len() as u32;
    let Range { start, end } = hex_range(size, wanted);
    let span = Span { buffer, start, end };
    let unmarked = if section.tree.is_cut { Paint::Plain } else { Paint::Unclaimed };
    let mut paints = vec![unmarked; span.range().len()];
    let marks = marks_in(section, span).map(|mark| (mark.span, Paint::Role(mark.role)));
    let failure = section.failure.filter(|failure| failure.buffer == buffer);
    for (run, paint) in marks.chain(failure.map(|failure| (failure, Paint::Failed))) {
        let within = |at: u32| (at.clamp(span.start, span.end) - start) as usize;
        paints[within(run.start)..within(run.end.max(run.start))].fill(paint);
    }
    HexWindow { size, start, bytes: section.bytes(span).to_vec(), paints }
}

/// A key's or a value's framing, its body, and the bytes left unread at its end.
pub(super) fn segments(section: &Section) -> Vec<Segment> {
    let (Some(side), Some(buffer)) = (section.side, section.tree.buffers.first()) else { return Vec::new() };
    let size = buffer.bytes.len() as u32;
    let is_framing = |mark: &&Mark| mark.span.buffer == 0 && mark.role == Role::Framing;
    let prefix = &section.tree.marks[..section.tree.marks.iter().take_while(is_framing).count()];
    // A compressed body is marked as framing too, since its fields lie in another buffer.
    let is_body = |mark: &&Mark| section.tree.buffers.len() > 1 && mark.span.end == size;
    let framing = prefix.iter().rfind(|mark| !is_body(mark)).map_or(0, |mark| mark.span.end);
    let unread = section.gaps.iter().find(|gap| gap.buffer == 0 && gap.end == size);
    let read = unread.map_or(size, |gap| gap.start);
    let body = Paint::Role(if side == Side::Key { Role::Name } else { Role::Value });
    let stretches = [
        ("framing", Paint::Role(Role::Framing), 0, framing),
        (side.name(), body, framing, read),
        ("unread", Paint::Unclaimed, read, size),
    ];
    let segment = |(name, paint, start, end): (&str, _, _, _)| Segment {
        name: name.into(),
        paint,
        span: section.in_record(Span { buffer: 0, start, end }),
    };
    stretches.into_iter().map(segment).filter(|segment| !segment.span.is_empty()).collect()
}
