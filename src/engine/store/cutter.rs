//! Cuts sources into extents, a window at a time, taking the partitions in turn.

use std::collections::VecDeque;

use super::catalog::{Catalog, unreadable};
use super::extent::Extent;
use super::measure::Measured;
use super::source::{Kind, Source, check_whole_size};
use crate::engine::Files;
use crate::formats::avro::container;
use crate::kafka::log::{self, Flaw, Frame};
use crate::protocol::Finding;
use crate::sources::text::stream::Dump;

/// Neighbours are joined up to this size. Smaller extents make a larger index, and larger ones slower rows.
const EXTENT_BYTES: u32 = 32 << 10;
/// The same for records that are already parsed.
const EXTENT_RECORDS: u64 = 128;
/// A small start, so that the first rows take no longer in a large file than in a small one.
pub const FIRST_WINDOW: usize = 128 << 10;
const WINDOW: usize = 1 << 20;
/// In a browser each read costs a millisecond or two, whatever its size.
pub const LARGEST_WINDOW: usize = 8 << 20;

/// One window of a source, cut into extents.
#[derive(Debug, Default)]
pub struct Piece {
    pub lane: u32,
    pub source: u32,
    /// The position of `bytes` in the source.
    pub start: u64,
    pub bytes: Vec<u8>,
    pub extents: Vec<Extent>,
    pub findings: Vec<Finding>,
    /// How many of the lane's bytes are cut once this is.
    pub lane_done: u64,
    pub starts_source: bool,
    pub ends_lane: bool,
    /// On a lane's first piece.
    pub side_files: Option<Box<log::SideFiles>>,
}

impl Piece {
    fn add(&mut self, position: u64, length: usize, flaw: Option<Flaw>) {
        match self.extents.last_mut() {
            Some(last)
                if last.length < EXTENT_BYTES && last.end() == position && flaw.or(last.flaw).is_none() =>
            {
                last.length += length as u32;
            }
            _ => self.extents.push(Extent { flaw, ..self.extent(position, length) }),
        }
    }

    fn extent(&self, position: u64, length: usize) -> Extent {
        Extent { source: self.source, position, length: length as u32, flaw: None, heading: None }
    }
}

/// How far one source is cut.
#[derive(Debug)]
pub struct Position {
    at: u64,
    /// The position of the last heading of a dump.
    heading: Option<u64>,
    segment: log::Splitter,
    container: container::Splitter,
}

impl Position {
    /// Before the first record.
    pub fn start(source: &Source) -> Self {
        let at = match &source.kind {
            Kind::Container(container, _) => container.length as u64,
            Kind::Dump(dump, _) => dump.start() as u64,
            _ => 0,
        };
        Self {
            at,
            heading: None,
            segment: log::Splitter::new(source.length(), source.base_offset),
            container: container::Splitter::new(at, source.length()),
        }
    }

    /// Cuts the next window. A failed read ends the source with a finding.
    pub fn cut(&mut self, source: &Source, number: u32, files: &dyn Files, window: usize) -> Piece {
        let mut piece = Piece { source: number, start: self.at, ..Piece::default() };
        if self.at < source.length()
            && let Err(reason) = self.cut_into(&mut piece, source, files, window)
        {
            piece.extents.clear();
            piece.findings.push(unreadable(&reason));
            self.at = source.length();
        }
        piece
    }

    fn cut_into(
        &mut self,
        piece: &mut Piece,
        source: &Source,
        files: &dyn Files,
        window: usize,
    ) -> Result<(), String> {
        let read = &mut |at, length| source.bytes(files, at, length);
        let mut frames = Vec::new();
        match &source.kind {
            Kind::Segment => {
                piece.bytes = self.segment.split(read, window, &mut frames, &mut piece.findings)?;
                self.at = self.segment.position();
            }
            Kind::Container(container, _) => {
                piece.bytes =
                    self.container.split(container, read, window, &mut frames, &mut piece.findings)?;
                self.at = self.container.position();
            }
            Kind::Dump(dump, _) => piece.bytes = self.cut_dump(dump, source, files, window, piece)?,
            Kind::Records(_) => {
                let end = source.length().min(self.at + window as u64 / 256);
                while self.at < end {
                    let length = (end - self.at).min(EXTENT_RECORDS);
                    piece.extents.push(piece.extent(self.at, length as usize));
                    self.at += length;
                }
            }
        }
        frames.into_iter().for_each(|Frame { position, size, flaw }| piece.add(position, size, flaw));
        Ok(())
    }

    fn cut_dump(
        &mut self,
        dump: &Dump,
        source: &Source,
        files: &dyn Files,
        mut window: usize,
        piece: &mut Piece,
    ) -> Result<Vec<u8>, String> {
        loop {
            let bytes = source.bytes(files, self.at, window)?;
            let is_last = self.at + bytes.len() as u64 == source.length();
            let mut rest = &bytes[..];
            while !rest.is_empty() {
                let boundary = dump.boundary(rest, rest.len().min(EXTENT_BYTES as usize));
                let Some(size) = boundary.or(is_last.then_some(rest.len())) else { break };
                let extent = Extent { heading: self.heading, ..piece.extent(self.at, size) };
                source.prepare(&extent, files)?;
                piece.extents.push(extent);
                self.heading =
                    dump.last_heading(&rest[..size]).map(|at| self.at + at as u64).or(self.heading);
                (rest, self.at) = (&rest[size..], self.at + size as u64);
            }
            if !piece.extents.is_empty() {
                return Ok(bytes);
            }
            window *= 2;
            check_whole_size(window as u64)
                .map_err(|reason| format!("One record starts at byte {}. {reason}", self.at))?;
        }
    }
}

#[derive(Debug, Default)]
struct Turn {
    lane: u32,
    /// Which of the lane's sources is being cut.
    nth: usize,
    position: Option<Position>,
    /// The size of the sources before it.
    done: u64,
    /// For its next piece. Zero before the first.
    window: usize,
}

/// Goes through a whole catalog.
#[derive(Debug, Default)]
pub struct Cutter {
    turns: VecDeque<Turn>,
}

impl Cutter {
    /// Before the first record of every lane.
    pub fn new(catalog: &Catalog) -> Self {
        Self { turns: (0..catalog.lanes.len() as u32).map(|lane| Turn { lane, ..Turn::default() }).collect() }
    }

    /// Whether there is no piece left.
    pub fn is_done(&self) -> bool {
        self.turns.is_empty()
    }

    /// Sizes the next window of the lane that was cut last, so that its records weigh about `goal`.
    pub fn pace(&mut self, last: &Measured, goal: u64) {
        let bytes: u64 = last.piece.extents.iter().map(|extent| u64::from(extent.length)).sum();
        if let Some(turn) = self.turns.back_mut().filter(|turn| turn.lane == last.piece.lane && bytes > 0) {
            turn.window = (bytes * goal / last.weight).min(LARGEST_WINDOW as u64) as usize;
        }
    }

    /// The next piece of the lane whose turn it is.
    pub fn next(&mut self, catalog: &Catalog, files: &dyn Files) -> Option<Piece> {
        let mut turn = self.turns.pop_front()?;
        let sources = &catalog.lanes[turn.lane as usize].sources;
        let number = sources[turn.nth];
        let (source, size) = (catalog.source(number, files), catalog.file(number).size);
        let is_new = turn.position.is_none();
        let position = turn.position.get_or_insert_with(|| Position::start(source));
        let mut piece = position.cut(source, number, files, turn.window.max(FIRST_WINDOW));
        piece.starts_source = is_new;
        if is_new && turn.nth == 0 {
            let lane = &catalog.lanes[turn.lane as usize];
            piece.side_files = Some(lane.read_side_files(files, &mut piece.findings).into());
        }
        if is_new {
            piece.findings.splice(..0, source.findings.iter().cloned());
        }
        turn.window = turn.window.max(WINDOW);
        piece.lane = turn.lane;
        piece.lane_done =
            turn.done + (position.at as f64 / source.length().max(1) as f64 * size as f64) as u64;
        if position.at >= source.length() {
            (turn.nth, turn.position, turn.done) = (turn.nth + 1, None, turn.done + size);
            piece.lane_done = turn.done;
        }
        piece.ends_lane = turn.nth == sources.len();
        if !piece.ends_lane {
            self.turns.push_back(turn);
        }
        Some(piece)
    }
}
