//! The Share dialog: a link, a file, or a snippet for someone's documentation.

use yew::prelude::*;

use super::{FILE_EXTENSION, scene};
use crate::protocol::share::{Pack, Packed};
use crate::ui::display::{count, plural, size};
use crate::ui::query::use_query;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{CopyButton, Dialog, Icon, Tabs, button, checkbox, notice, prose, safe_text};

/// Browsers take far more, but chat programs and issue trackers do not.
const MAX_LINK_CHARACTERS: usize = 32_000;
const LISTED_SCHEMAS: usize = 8;
/// Stands for the site in the single file, which has none.
const EXAMPLE_SITE: &str = "https://example.com/magicbyte/";
const FORMS: [&str; 3] = ["Link", "Embed", "Iframe"];

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn ShareDialog(props: &ShareProps) -> Html {
    let app = use_app();
    let answer = use_query(Some(Pack(scene(&app))));
    let (form, read_only, compact) = (use_state(|| 0), use_state(|| true), use_state(|| false));
    let content = |packed: &Packed| {
        let flags = [(*read_only, "readonly"), (*compact, "compact")];
        let flags = |separator| {
            flags.iter().filter(|flag| flag.0).flat_map(|flag| [separator, flag.1]).collect::<String>()
        };
        let site = app.host.site().unwrap_or_else(|| EXAMPLE_SITE.into()).replace('&', "&amp;");
        let code = &packed.code;
        let panel = match *form {
            0 => link(&app, code),
            1 => snippet(
                "One script tag serves every example on a page.",
                format!(
                    "<script src=\"{site}embed.js\" defer></script>\n<magic-byte{} share=\"{code}\"></magic-byte>",
                    flags(" ")
                ),
            ),
            _ if code.len() > MAX_LINK_CHARACTERS => too_long(&app, code),
            _ => snippet(
                "For hosts that allow no scripts. Set the height to suit.",
                format!(
                    "<iframe title=\"Kafka bytes, explained\" width=\"100%\" height=\"640\" style=\"border:0\" \
                     allow=\"clipboard-write\" src=\"{site}#embed{}&amp;share={code}\"></iframe>",
                    flags("&amp;")
                ),
            ),
        };
        let switch = |label, state: &UseStateHandle<bool>| {
            let setter = state.setter();
            checkbox(label, **state, Callback::from(move |checked| setter.set(checked)))
        };
        let setter = form.setter();
        html! {
            <>
                {contents(&app, packed)}
                <Tabs label="Ways to share" tabs={FORMS.map(|name| (name, None)).to_vec()} selected={*form}
                    on_select={move |index| setter.set(index)} />
                <div class="stack" role="tabpanel" aria-label={FORMS[*form]}>
                    if *form > 0 {
                        <div class="row share-flags">{switch("Read-only", &read_only)}{switch("Compact", &compact)}</div>
                    }
                    {panel}
                    if *form > 0 && app.host.site().is_none() {
                        <p class="muted">{prose(&format!("Replace `{EXAMPLE_SITE}` with the address of your copy of the site."))}</p>
                    }
                </div>
            </>
        }
    };
    html! {
        <Dialog title="Share" on_close={&props.on_close}>
            if let Some(problem) = &answer.error {
                {notice("error", prose(problem))}
            } else if let Some(packed) = &answer.value {
                {content(packed)}
            } else {
                <p class="muted" role="status">{"Packing…"}</p>
            }
        </Dialog>
    }
}

fn contents(app: &App, Packed { schemas, .. }: &Packed) -> Html {
    let records = app.opened.as_ref().map_or(0, |opened| opened.status.records);
    let input = if records > 1 { "the whole input, whatever the filter" } else { "the input" };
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
    let about = if address.starts_with("file:") {
        "This link names a file on this machine. To send it to someone else, save the file instead."
    } else {
        "The data comes after the #, which browsers do not send to the server."
    };
    html! {
        <>
            {text_box("Link", &link)}
            <p class="muted">{about}</p>
            <div class="row">
                <CopyButton class="primary" label="Copy link" text={link.clone()} />
                {save_button(app, "", code)}
                <span class="push muted">{plural(link.len() as u64, "character")}</span>
            </div>
        </>
    }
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

fn snippet(about: &'static str, html: String) -> Html {
    html! {
        <>
            {text_box("HTML", &html)}
            <p class="muted">{about}</p>
            <div class="row"><CopyButton class="primary" label="Copy HTML" text={html} /></div>
        </>
    }
}

fn text_box(label: &'static str, text: &str) -> Html {
    html! { <textarea class="share-text" aria-label={label} rows="4" readonly=true value={text.to_owned()} /> }
}
