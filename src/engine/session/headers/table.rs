//! One record's headers, kept so that scrolling through many of them costs only the rows in view.

use std::cmp::Reverse;
use std::ops::Range;

use crate::decode::is_printable;
use crate::engine::session::window::{hex_range, window};
use crate::kafka::headers::keys::{self, KeyGroup};
use crate::kafka::headers::known::{self, ValueLayout};
use crate::kafka::headers::{self, excerpt};
use crate::kafka::record::Header;
use crate::kafka::size;
use crate::kafka::varint::{measured, zigzag};
use crate::protocol::Role;
use crate::protocol::headers::{HeaderCost, HeaderList, HeaderOrder, HeaderRow, Listing};
use crate::protocol::inspect::{HexWindow, Paint, RecordId, ValueKind};

/// Bytes of a key or a value that a row shows.
const ROW_BYTES: usize = 200;

pub struct HeaderTable {
    pub record: RecordId,
    pub headers: Vec<Header<'static>>,
    /// The headers as a record holds them, from their count on.
    wire: Vec<u8>,
    /// Where each header starts in `wire`.
    starts: Vec<u32>,
    /// For each key, the positions of its headers and their cost together.
    groups: Vec<(Vec<u32>, HeaderCost)>,
    /// For each header, its key's place in `groups`.
    group_of: Vec<u32>,
    /// The header of each row, under the listing that was last asked for.
    listed: Option<(Listing, Vec<u32>)>,
}

impl HeaderTable {
    pub fn new(record: RecordId, headers: Vec<Header<'static>>) -> Self {
        let (mut wire, mut starts) = (Vec::new(), Vec::with_capacity(headers.len()));
        zigzag(&mut wire, headers.len() as i64);
        for header in &headers {
            starts.push(wire.len() as u32);
            measured(&mut wire, &header.key);
            match &header.value {
                Some(value) => measured(&mut wire, value),
                None => zigzag(&mut wire, -1),
            }
        }
        let with_cost = |group: KeyGroup| {
            let cost = group.headers().map(size::header).fold(HeaderCost::default(), add);
            (group.positions, cost)
        };
        let groups: Vec<_> = keys::groups(&headers).into_iter().map(with_cost).collect();
        let mut group_of = vec![0; headers.len()];
        for (index, (positions, _)) in (0..).zip(&groups) {
            positions.iter().for_each(|&position| group_of[position as usize] = index);
        }
        Self { record, headers, wire, starts, groups, group_of, listed: None }
    }

    fn same_key(&self, position: u32) -> &(Vec<u32>, HeaderCost) {
        &self.groups[self.group_of[position as usize] as usize]
    }

    /// The headers that have the same key as the one at `position`.
    pub fn group(&self, position: u32) -> KeyGroup<'_> {
        KeyGroup::at(&self.headers, &self.same_key(position).0)
    }

    fn cost(&self, position: u32, by_key: bool) -> HeaderCost {
        if by_key { self.same_key(position).1 } else { size::header(&self.headers[position as usize]) }
    }

    /// The header of each row.
    pub fn listed(&mut self, listing: Listing) -> &[u32] {
        let rows = match self.listed.take() {
            Some((kept, rows)) if kept == listing => rows,
            _ => self.sorted(listing),
        };
        &self.listed.insert((listing, rows)).1
    }

    fn sorted(&self, Listing { order, by_key }: Listing) -> Vec<u32> {
        let has_row = |&position: &u32| !by_key || self.same_key(position).0[0] == position;
        let mut rows: Vec<_> = (0..self.headers.len() as u32).filter(has_row).collect();
        let rank = |&position: &u32| match order {
            HeaderOrder::AsSent => (Reverse(0), &[][..]),
            HeaderOrder::Key => (Reverse(0), &*self.headers[position as usize].key),
            HeaderOrder::Cost => (Reverse(self.cost(position, by_key).total()), &[][..]),
        };
        rows.sort_by_key(rank);
        rows
    }

    pub fn rows(&mut self, listing: Listing, wanted: Range<u32>, selected: u32) -> HeaderList {
        self.listed(listing);
        let listed = self.listed.as_ref().map_or(&[][..], |(_, rows)| rows);
        let shows_selected = |&position: &u32| match listing.by_key {
            true => self.group_of.get(selected as usize) == self.group_of.get(position as usize),
            false => position == selected,
        };
        HeaderList {
            window: window(listed.len(), wanted, |row| self.row(listed[row], listing.by_key)),
            selected_row: listed.iter().position(shows_selected).map(|row| row as u32),
            keys: self.groups.len() as u32,
        }
    }

    fn row(&self, position: u32, by_key: bool) -> HeaderRow {
        let (same_key, _) = self.same_key(position);
        let header = &self.headers[if by_key { same_key[same_key.len() - 1] } else { position } as usize];
        let shown = || headers::display(header, ROW_BYTES).unwrap_or_default();
        let (value, kind) = match header.value.as_deref() {
            None => ("null".to_owned(), ValueKind::Keyword),
            Some([]) => ("empty".to_owned(), ValueKind::Container),
            Some(_) if headers::number(header).is_some() => (shown(), ValueKind::Number),
            Some(value) if is_printable(value) => (shown(), ValueKind::Plain),
            Some(_) => (shown(), ValueKind::Detail),
        };
        let is_invalid = match (known::lookup(&header.key).map(|(_, known)| known.layout), &header.value) {
            (Some(ValueLayout::Trace(trace)), Some(value)) => trace.check(value).is_err(),
            _ => false,
        };
        let (key, cost) = (excerpt(&header.key, ROW_BYTES), self.cost(position, by_key));
        HeaderRow { position, key, value, kind, count: same_key.len() as u32, is_invalid, cost }
    }

    /// The header that a byte belongs to. The count belongs to none.
    pub fn header_at(&self, at: u32) -> Option<u32> {
        (self.starts.partition_point(|&start| start <= at) as u32).checked_sub(1)
    }

    /// Where a header lies among the headers' bytes.
    pub fn bytes_of(&self, position: u32) -> Range<u32> {
        let start = self.starts[position as usize];
        start..start + self.cost(position, false).total() as u32
    }

    pub fn hex(&self, wanted: Range<u32>) -> HexWindow {
        let size = self.wire.len() as u32;
        let Range { start, end } = hex_range(size, wanted);
        let bytes = self.wire[start as usize..end as usize].to_vec();
        HexWindow { size, start, bytes, paints: (start..end).map(|at| Paint::Role(self.role(at))).collect() }
    }

    fn role(&self, at: u32) -> Role {
        let Some(position) = self.header_at(at) else { return Role::Length };
        let (cost, within) = (self.cost(position, false), at - self.starts[position as usize]);
        let key_end = cost.key_varint + cost.key;
        match within {
            _ if (cost.key_varint..key_end).contains(&within) => Role::Name,
            _ if within >= key_end + cost.value_varint => Role::Text,
            _ => Role::Length,
        }
    }
}

fn add(sum: HeaderCost, cost: HeaderCost) -> HeaderCost {
    HeaderCost {
        key_varint: sum.key_varint + cost.key_varint,
        key: sum.key + cost.key,
        value_varint: sum.value_varint + cost.value_varint,
        value: sum.value + cost.value,
    }
}
