//! A buffer as offsets, hex and text. It draws the rows in view of a [`HexWindow`].

use std::ops::Range;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::{ListKind, ListRow, VirtualList, use_size};
use crate::protocol::inspect::{HexWindow, Paint};

/// The width in pixels from which a row holds 16 bytes instead of 8.
const WIDE: u32 = 560;

#[derive(Properties, PartialEq)]
pub struct HexViewProps {
    pub label: AttrValue,
    /// The bytes at hand, which may be the whole buffer.
    pub window: Rc<HexWindow>,
    /// Told which bytes to have at hand.
    #[prop_or_default]
    pub on_range: Callback<Range<u32>>,
    /// The bytes that are lit up.
    #[prop_or(0..0)]
    pub selected: Range<u32>,
    /// The bytes that a click would light up.
    #[prop_or(0..0)]
    pub hinted: Range<u32>,
    /// The byte that was picked, from which the arrow keys move.
    #[prop_or_default]
    pub cursor: Option<u32>,
    #[prop_or_default]
    pub on_pick: Callback<u32>,
}

impl HexView {
    /// What to have at hand before `on_range` is first called.
    pub const FIRST_RANGE: Range<u32> = 0..VirtualList::FIRST_RANGE.end * 16;
}

/// It fills a flex column, or else is as tall as its rows up to a limit.
#[component]
pub fn HexView(props: &HexViewProps) -> Html {
    let node = use_node_ref();
    let columns = if (1..WIDE).contains(&use_size(&node).0) { 8 } else { 16 };
    let (window, selected, cursor) = (props.window.clone(), props.selected.clone(), props.cursor);
    let (size, hinted) = (window.size, props.hinted.clone());
    let focus = cursor.or((!selected.is_empty()).then_some(selected.start));

    let row = Callback::from(move |row: u32| {
        let start = row * columns;
        let within = start.checked_sub(window.start)? as usize;
        let within = within..within + columns.min(size - start) as usize;
        let cell = |(at, (&byte, &paint)): (u32, (&u8, &Paint))| HexCell {
            byte,
            paint,
            selected: selected.contains(&at),
            hinted: hinted.contains(&at),
            cursor: cursor == Some(at),
        };
        let cells = (start..).zip(window.bytes.get(within.clone())?.iter().zip(window.paints.get(within)?));
        let digits = (size.max(1).ilog2() as usize / 4 + 1).max(4);
        Some(ListRow::from(html! { <HexRow {start} {digits} cells={cells.map(cell).collect::<Vec<_>>()} /> }))
    });
    let on_pick = props.on_pick.clone();
    let on_key = Callback::from(move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" => -1,
            "ArrowRight" => 1,
            "ArrowUp" => -i64::from(columns),
            "ArrowDown" => i64::from(columns),
            "PageUp" => -16 * i64::from(columns),
            "PageDown" => 16 * i64::from(columns),
            "Home" => -i64::from(size),
            "End" => i64::from(size),
            _ => return,
        };
        event.prevent_default();
        let from = focus.map_or(-step.clamp(-16, 16), i64::from);
        on_pick.emit((from + step).min(i64::from(size) - 1).max(0) as u32);
    });
    let onclick = props.on_pick.filter_reform(|event: MouseEvent| {
        event.target_unchecked_into::<Element>().get_attribute("data-at")?.parse().ok()
    });
    let on_range =
        props.on_range.reform(move |rows: Range<u32>| rows.start * columns..rows.end.saturating_mul(columns));
    html! {
        <div ref={node} class="hex" ~style={format!("--columns:{columns}")} onclick={move |event| _ = onclick.emit(event)}>
            <VirtualList key={columns} label={&props.label} kind={ListKind::Grid} class="plain" row_height={22}
                count={size.div_ceil(columns)} selected={focus.map(|at| at / columns)} {row} {on_key} {on_range} />
        </div>
    }
}

#[derive(Clone, Copy, PartialEq)]
struct HexCell {
    byte: u8,
    paint: Paint,
    selected: bool,
    hinted: bool,
    cursor: bool,
}

#[derive(Properties, PartialEq)]
struct HexRowProps {
    start: u32,
    digits: usize,
    cells: Vec<HexCell>,
}

/// A component, so that a row whose bytes have not changed is not drawn again.
#[component]
fn HexRow(props: &HexRowProps) -> Html {
    let spans = |text: fn(u8) -> String| {
        let span = |(at, cell): (u32, &HexCell)| {
            let mut class = ["paint-", cell.paint.name()].concat();
            class.extend(
                [(cell.selected, " selected"), (cell.hinted, " hinted"), (cell.cursor, " cursor")]
                    .map(|(on, it)| if on { it } else { "" }),
            );
            html! { <span class={AttrValue::from(class)} data-at={at.to_string()}>{text(cell.byte)}</span> }
        };
        (props.start..).zip(&props.cells).map(span).collect::<Html>()
    };
    html! {
        <>
            <span class="hex-offset" role="rowheader">{format!("{:01$x}", props.start, props.digits)}</span>
            <span class="hex-bytes" role="gridcell">{spans(|byte| hex::encode([byte]))}</span>
            <span class="hex-text" role="gridcell">
                {spans(|byte| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '·' }.into())}
            </span>
        </>
    }
}
