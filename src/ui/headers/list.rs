//! The Headers tab: every header with its cost, or every key with its count and total.

use std::rc::Rc;

use yew::prelude::*;

use super::{limit_field, limit_reset, select_found, selected};
use crate::protocol::headers::{FindHeader, HeaderOrder, HeaderRow, HeaderRows, Listing};
use crate::protocol::inspect::{Extract, Overview};
use crate::ui::display::{count, percent, plural};
use crate::ui::extract::hand_over;
use crate::ui::lines::value_class;
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{
    Icon, ListKind, ListRow, Menu, VirtualList, copy_label, menu_item, safe_text, segmented, setting,
    use_flash,
};

/// The columns that split a header's cost: a short name and a full one.
const COSTS: [(&str, &str); 4] = [
    ("varint", "Key's length"),
    ("key", "Key's bytes"),
    ("varint", "Value's length"),
    ("value", "Value's bytes"),
];

#[derive(Properties, PartialEq)]
pub struct HeadersProps {
    pub overview: Rc<Overview>,
}

#[component]
pub fn HeadersTab(HeadersProps { overview }: &HeadersProps) -> Html {
    let (app, record) = (use_app(), overview.record);
    let (listing, range) = (use_state_eq(Listing::default), use_state_eq(|| VirtualList::FIRST_RANGE));
    let (copied, on_copied) = use_flash();
    let selected = selected(&app, overview);
    let Some(list) =
        use_query(Some(HeaderRows { record, listing: *listing, rows: (*range).clone(), selected })).value
    else {
        return Html::default();
    };
    let (shown, on_listing) = (*listing, setting(&listing));
    let window = &list.window;
    // The rows at hand answer at once, so that a held arrow key does not wait for the engine.
    let at_hand =
        window.rows.iter().position(|row| row.position == selected).map(|row| window.start + row as u32);
    let (rows, picker) = (list.clone(), app.clone());
    let on_select = Callback::from(move |row| match rows.window.get(row).map(|row| row.position) {
        Some(position) => picker.update(move |state| state.view.header = Some(position)),
        None => select_found(&picker, &FindHeader::InRow(record, shown, row)),
    });
    let rows = list.clone();
    let row = Callback::from(move |row| rows.window.get(row).map(|row| ListRow::from(view_row(row))));
    let headers = u64::from(overview.headers.unwrap_or_default());
    html! {
        <div class="headers">
            <div class="row headers-tools">
                {grouping(shown, headers, list.keys.into(), &on_listing)}
                {copy_menu(&app, overview, copied.is_some(), on_copied)}
            </div>
            <VirtualList label="Headers" kind={ListKind::Grid} count={window.total} {row} {on_select}
                selected={at_hand.or(list.selected_row)} header={heads(shown, &on_listing)} on_range={setting(&range)} />
            <div class="row headers-total">
                <span role="status">
                    <strong>{plural(overview.headers_size, "byte")}</strong>
                    {format!(" in all, {} of a limit of", percent(overview.headers_size, app.view.options.max_message_bytes))}
                </span>
                {limit_field(&app)}
                {limit_reset(&app)}
            </div>
        </div>
    }
}

fn grouping(listing: Listing, headers: u64, keys: u64, on_listing: &Callback<Listing>) -> Html {
    let on_change = on_listing.reform(move |index| Listing { by_key: index == 1, ..listing });
    let choices = [&*plural(headers, "header"), &*plural(keys, "key")];
    segmented("One row for each of", "small", &choices, listing.by_key.into(), on_change)
}

fn copy_menu(app: &App, overview: &Overview, copied: bool, on_copied: Callback<bool>) -> Html {
    let copy = |as_lines| {
        hand_over(app, Extract::Headers { record: overview.record, as_lines }, None, on_copied.clone())
    };
    html! {
        <div class="push">
            <Menu class="quiet small" label={copy_label("Copy headers", copied)}>
                {menu_item("As lines", "`key=value`, with `0x` and hex for what is not text.", copy(true))}
                {menu_item("As JSON", "Both paste back to the same bytes.", copy(false))}
            </Menu>
        </div>
    }
}

fn heads(listing: Listing, on_listing: &Callback<Listing>) -> Html {
    let sorter = |class: &'static str, label: &'static str, order: HeaderOrder, direction: &'static str| {
        let is_on = listing.order == order;
        html! {
            <span role="columnheader" {class} aria-sort={is_on.then_some(direction)}>
                <button type="button" onclick={on_listing.reform(move |_| Listing { order, ..listing })}>
                    {label}{Icon::DOWN.view()}
                </button>
            </span>
        }
    };
    let cost = |(short, full): (&'static str, &'static str)| html! { <span role="columnheader" class="header-part" title={full}>{short}</span> };
    html! {
        <>
            {sorter("header-position", "#", HeaderOrder::AsSent, "ascending")}
            {sorter("header-key", "Key", HeaderOrder::Key, "ascending")}
            <span role="columnheader" class="header-value">{if listing.by_key { "Last value" } else { "Value" }}</span>
            {for COSTS.map(cost)}
            {sorter("header-cost", "Bytes", HeaderOrder::Cost, "descending")}
        </>
    }
}

fn view_row(row: &HeaderRow) -> Html {
    let cost = row.cost;
    let part = |bytes: u32| html! { <span role="gridcell" class="header-part">{count(bytes.into())}</span> };
    html! {
        <>
            <span role="gridcell" class="header-position">{count(u64::from(row.position) + 1)}</span>
            <span role="gridcell" class="header-key">
                <span class="clip mono"><bdi dir="ltr">{safe_text(&row.key)}</bdi></span>
                if row.count > 1 { <span class="badge tone-warning" title="How often this key comes">{"×"}{count(row.count.into())}</span> }
            </span>
            <span role="gridcell" class="header-value">
                if row.is_invalid { <span class="badge tone-error">{"invalid"}</span> }
                <span class={value_class(row.kind) + " clip mono"}>{safe_text(&row.value)}</span>
            </span>
            {for [cost.key_varint, cost.key, cost.value_varint, cost.value].map(part)}
            <span role="gridcell" class="header-cost">{count(cost.total())}</span>
        </>
    }
}
