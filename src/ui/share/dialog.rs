//! The Share dialog: a link, a file, or a snippet for someone's documentation.

use yew::prelude::*;

use super::{FILE_EXTENSION, scene};
use crate::protocol::records::Status;
use crate::protocol::share::{Pack, Packed};
use crate::ui::display::{count, plural, size};
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{
    CopyButton, Icon, Tabs, button, checkbox, message, notice, paragraph, safe_text, segmented, setting,
};

/// Browsers take far more, but chat programs and issue trackers do not.
const MAX_LINK_CHARACTERS: usize = 32_000;
/// Of a larger input, the selected record is what is offered first.
const LARGE_INPUT_BYTES: u64 = 1 << 20;
const LISTED_SCHEMAS: usize = 8;
/// Stands for the site in the single file, which has none.
const EXAMPLE_SITE: &str = "https://example.com/magicbyte/";
const FORMS: [&str; 3] = ["Link", "Embed", "Iframe"];

/// The dialog's content.
#[component]
pub fn ShareDialog() -> Html {
    let app = use_app();
    let extent = use_state_eq(|| usize::from(app.status().map(Status::bytes) > Some(LARGE_INPUT_BYTES)));
    let (form, read_only, compact) = (use_state_eq(|| 0), use_state_eq(|| true), use_state_eq(|| false));
    let has_choice = app.is_many() && app.record().is_some() && !app.view.shows_groups;
    let only_record = has_choice && *extent == 1;
    let answer = use_query(Some(Pack { scene: scene(&app), only_record }));
    let content = |packed: &Packed| {
        let flags = [(*read_only, "readonly"), (*compact, "compact")];
        let flags: Vec<_> = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        html! {
            <>
                {contents(&app, packed, only_record)}
                <Tabs label="Ways to share" tabs={FORMS.map(|name| (name, None)).to_vec()} selected={*form}
                    on_select={setting(&form)} />
                <div class="stack" role="tabpanel" aria-label={FORMS[*form]}>
                    if *form == 0 {
                        {link(&app, &packed.code)}
                    } else {
                        <div class="row share-flags">
                            {checkbox("Read-only", *read_only, setting(&read_only))}
                            {checkbox("Compact", *compact, setting(&compact))}
                        </div>
                        {snippet(&app, &packed.code, &flags, *form == 2)}
                    }
                </div>
            </>
        }
    };
    html! {
        <>
            if has_choice { {segmented("What to share", "", &["The whole input", "The selected record"], *extent, setting(&extent))} }
            // An earlier answer may hold more than the user now means to give.
            {match (answer.is_fresh, &answer.error, &answer.value) {
                (true, Some(problem), _) => message("error", problem),
                (true, _, Some(packed)) => content(packed),
                _ => html! { <p class="muted" role="status">{"Packing…"}</p> },
            }}
        </>
    }
}

fn contents(app: &App, Packed { schemas, .. }: &Packed, only_record: bool) -> Html {
    let input = match (only_record, app.is_many()) {
        (true, _) => "this record",
        (false, true) => "the whole input, whatever the filter",
        (false, false) => "the input",
    };
    let mut listed = schemas[..schemas.len().min(LISTED_SCHEMAS)].join(", ");
    if schemas.len() > LISTED_SCHEMAS {
        listed += &format!(" and {} more", count((schemas.len() - LISTED_SCHEMAS) as u64));
    }
    let content = html! {
        <p>
            <strong>{"What you share contains the data."}</strong>
            {format!(" Anyone who has it can read {input}")}
            if !schemas.is_empty() {
                {format!(", and {} (", plural(schemas.len() as u64, "schema"))}{safe_text(&listed)}{")"}
            }
            {". Nothing is uploaded."}
        </p>
    };
    notice("warning", content)
}

fn link(app: &App, code: &str) -> Html {
    let address = app.host.address();
    if code.len() > MAX_LINK_CHARACTERS {
        return too_long(app, code);
    }
    let link = format!("{address}#share={code}");
    let about = if is_local(&address) {
        "This link opens only on this machine. To send it to someone else, save the file instead."
    } else {
        "The data comes after the #, which browsers do not send to the server."
    };
    html! {
        <>
            {text_box("Link", &link)}
            {paragraph("muted", about)}
            <div class="row">
                <CopyButton class="primary" label="Copy link" text={link.clone()} />
                {save_button(app, "", code)}
                <span class="push muted">{plural(link.len() as u64, "character")}</span>
            </div>
        </>
    }
}

/// Whether an address means something else on anyone else's machine.
fn is_local(address: &str) -> bool {
    ["file:", "http://127.0.0.1", "http://localhost"].iter().any(|start| address.starts_with(start))
}

fn too_long(app: &App, code: &str) -> Html {
    html! {
        <>
            <p>
                {format!("This is too large for a link, which holds {} characters. Send it as a file of {}: \
                    dropped on magicbyte, it opens in the same way.",
                    count(MAX_LINK_CHARACTERS as u64), size(code.len() as u64))}
            </p>
            <div class="row">{save_button(app, "primary", code)}</div>
        </>
    }
}

fn save_button(app: &App, class: &'static str, code: &str) -> Html {
    let (host, code) = (app.host.clone(), code.to_owned());
    let save = Callback::from(move |_| host.save(&["shared", FILE_EXTENSION].concat(), code.as_bytes()));
    button(class, Some(Icon::DOWNLOAD), "Save as a file", save)
}

fn snippet(app: &App, code: &str, flags: &[&str], is_iframe: bool) -> Html {
    if is_iframe && code.len() > MAX_LINK_CHARACTERS {
        return too_long(app, code);
    }
    let site = app.host.site().unwrap_or_else(|| EXAMPLE_SITE.into()).replace('&', "&amp;");
    let after = |separator| flags.iter().flat_map(|&flag| [separator, flag]).collect::<String>();
    let (about, html) = match is_iframe {
        true => (
            "For hosts that allow no scripts. Set the height to suit.",
            format!(
                "<iframe title=\"Kafka bytes, explained\" width=\"100%\" height=\"640\" style=\"border:0\" \
                 allow=\"clipboard-write\" src=\"{site}#embed{}&amp;share={code}\"></iframe>",
                after("&amp;")
            ),
        ),
        false => (
            "One script tag serves every example on a page.",
            format!(
                "<script src=\"{site}embed.js\" defer></script>\n<magic-byte{} share=\"{code}\"></magic-byte>",
                after(" ")
            ),
        ),
    };
    html! {
        <>
            {text_box("HTML", &html)}
            {paragraph("muted", about)}
            if site == EXAMPLE_SITE || is_local(&site) {
                {paragraph("muted", &format!("Before you publish it, replace `{site}` with the address of a copy of \
                    `dist/` that your readers can reach."))}
            }
            <div class="row"><CopyButton class="primary" label="Copy HTML" text={html} /></div>
        </>
    }
}

fn text_box(label: &'static str, text: &str) -> Html {
    html! { <textarea class="share-text" aria-label={label} rows="4" readonly=true value={text.to_owned()} /> }
}
