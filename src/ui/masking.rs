//! Choosing what to mask: in the Share dialog, and in a dialog of its own for copies, downloads and exports.

use std::rc::Rc;

use yew::prelude::*;

use crate::protocol::inspect::{Document, Extract};
use crate::protocol::mask::{ExtractMasked, ListMaskable, Mask, MaskableField, SAMPLE_BYTES, SAMPLE_RECORDS};
use crate::ui::display::plural;
use crate::ui::query::use_query;
use crate::ui::state::{App, Local, Modal, ResetBy, use_app};
use crate::ui::widgets::{
    Icon, button, checkbox, menu_item, message, paragraph, safe_lines, safe_text, search_field,
};

/// From this many fields on, the list has a filter.
const MANY_FIELDS: usize = 12;
/// Fields drawn at once. The filter reaches the others.
const MAX_SHOWN_FIELDS: usize = 200;
const PREVIEW_BYTES: usize = 4000;

/// What the user has chosen to mask in the present input.
#[derive(Clone, Default, PartialEq)]
pub struct Masking {
    /// A share always has it applied.
    pub mask: Mask,
    /// Whether copies, downloads and exports have it applied too.
    pub is_on: bool,
}

impl Local for Masking {
    const RESET_BY: ResetBy = ResetBy::NewInput;
}

impl Masking {
    /// The mask for a copy, a download or an export.
    pub fn in_force(&self) -> Option<Mask> {
        self.is_on.then(|| self.mask.clone())
    }
}

/// The item of a Copy, Download or Export menu that leads to the Mask dialog.
#[component]
pub fn MaskItem() -> Html {
    let app = use_app();
    let fields = use_query(Some(ListMaskable { record: app.record(), and_others: app.is_many() })).value;
    let secrets =
        fields.iter().flat_map(|fields| fields.iter()).filter(|field| field.secret.is_some()).count();
    let detail = match (app.local::<Masking>().is_on, secrets) {
        (true, _) => "On, for all of these".to_owned(),
        (false, 0) => String::new(),
        (false, 1) => "1 field looks like a secret".to_owned(),
        (false, _) => format!("{secrets} fields look like secrets"),
    };
    let open =
        app.on(|state, _| (state.modal, state.local_mut::<Masking>().is_on) = (Some(Modal::Mask), true));
    html! { <><hr class="menu-rule" />{menu_item("Mask values…", &detail, open)}</> }
}

/// A badge that shows while copies are masked, and leads back to the dialog.
pub fn masking_badge(app: &App) -> Html {
    html! {
        if app.local::<Masking>().is_on {
            <button type="button" class="badge tone-info" title="Copies, downloads and exports are masked"
                onclick={app.on(|state, _| state.modal = Some(Modal::Mask))}>{"Copies masked"}</button>
        }
    }
}

/// The dialog's content.
#[component]
pub fn MaskDialog() -> Html {
    let app = use_app();
    let fields = use_query(Some(ListMaskable { record: app.record(), and_others: app.is_many() }));
    let masked =
        |id| ExtractMasked(Extract::Document(Document::Record(id)), app.local::<Masking>().mask.clone());
    let preview = use_query(app.record().map(masked)).value.map(|json| {
        let start = String::from_utf8_lossy(&json[..json.len().min(PREVIEW_BYTES)]).into_owned();
        if json.len() > PREVIEW_BYTES { start + "…" } else { start }
    });
    let close =
        |is_on| app.on(move |state, _| (state.modal, state.local_mut::<Masking>().is_on) = (None, is_on));
    html! {
        <>
            {paragraph("", "Copies, downloads and exports of this input get stars for text and zero for numbers. \
                Lengths stay, so the bytes decode and fail as they do here.")}
            if app.status().is_some_and(|status| status.records > SAMPLE_RECORDS || status.bytes() > SAMPLE_BYTES) {
                {paragraph("muted", "The list comes from a sample of this input. Every record is searched for secrets of its own, \
                    and for copies of those in the sample.")}
            }
            if let Some(problem) = &fields.error { {message("error", problem)} }
            if let Some(fields) = fields.value { <MaskChoices {fields} /> }
            if let Some(json) = preview {
                <pre class="mask-preview" role="region" aria-label="This record, masked" tabindex="0">{safe_lines(&json)}</pre>
            }
            <div class="row">
                {button("primary", None, "Done", close(true))}
                {button("", None, "Stop masking", close(false))}
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct MaskChoicesProps {
    pub fields: Rc<Vec<MaskableField>>,
}

/// The secrets, which are masked unless they are unticked, and on request the other fields.
#[component]
pub fn MaskChoices(MaskChoicesProps { fields }: &MaskChoicesProps) -> Html {
    let app = use_app();
    let (is_open, words) =
        (use_state_eq(|| !app.local::<Masking>().mask.fields.is_empty()), use_state_eq(String::new));
    let (secrets, others): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.secret.is_some());
    let needle = words.trim().to_lowercase();
    let shown: Vec<_> = others.iter().filter(|field| field.path.to_lowercase().contains(&needle)).collect();
    let (setter, was_open) = (is_open.setter(), *is_open);
    if fields.is_empty() {
        return Html::default();
    }
    html! {
        <div class="stack mask" role="group" aria-label="What to mask">
            if !secrets.is_empty() {
                <p><strong>{
                    if secrets.len() == 1 { "This looks like a secret, and is masked while it is ticked." }
                    else { "These look like secrets, and are masked while they are ticked." }
                }</strong></p>
                <ul class="mask-fields">{for secrets.iter().map(|field| choice(&app, field))}</ul>
            }
            <div class="row share-flags">
                {checkbox("Mask all text", app.local::<Masking>().mask.all_text, app.on(|state, on| state.local_mut::<Masking>().mask.all_text = on))}
                if !others.is_empty() {
                    <button type="button" class="button quiet small" aria-expanded={was_open.to_string()}
                        onclick={move |_| setter.set(!was_open)}>
                        {if was_open { Icon::DOWN } else { Icon::RIGHT }.view()}{"Choose fields to mask"}
                        if !app.local::<Masking>().mask.fields.is_empty() { <span class="badge">{app.local::<Masking>().mask.fields.len()}</span> }
                    </button>
                }
            </div>
            if was_open && !others.is_empty() {
                if others.len() >= MANY_FIELDS { {search_field("Filter fields", "", &words)} }
                <ul class="mask-fields">{for shown.iter().take(MAX_SHOWN_FIELDS).map(|field| choice(&app, field))}</ul>
                if shown.len() > MAX_SHOWN_FIELDS {
                    {paragraph("muted", &format!("{}. Filter to find them.", plural((shown.len() - MAX_SHOWN_FIELDS) as u64, "more field")))}
                }
            }
        </div>
    }
}

fn choice(app: &App, MaskableField { path, example, is_text, secret }: &MaskableField) -> Html {
    let (mask, is_secret, own) = (&app.local::<Masking>().mask, secret.is_some(), path.clone());
    let is_settled = mask.all_text && *is_text;
    let is_ticked = if is_secret { !mask.spares(path) } else { mask.covers(path) };
    let onchange = app.on(move |state, _| {
        let mask = &mut state.local_mut::<Masking>().mask;
        // A field is listed as chosen when it is ticked, and a secret as spared when it is not.
        [&mut mask.fields, &mut mask.spared].into_iter().for_each(|list| list.retain(|path| *path != own));
        match (is_secret, is_ticked) {
            (true, true) => mask.spared.push(own.clone()),
            (false, false) => mask.fields.push(own.clone()),
            _ => {}
        }
    });
    html! {
        <li key={path.as_str()}>
            <label class="check">
                <input type="checkbox" checked={is_ticked || is_settled} disabled={is_settled} {onchange} />
                <span class="mono">{for path.split_inclusive('.').map(|step| html! { <>{safe_text(step)}<wbr /></> })}</span>
                if let Some(kind) = secret {
                    <span class="badge tone-warning push">{<&str>::from(kind)}</span>
                } else {
                    <span class="muted clip push">{safe_text(example)}</span>
                }
            </label>
        </li>
    }
}
