//! The empty page.

use yew::prelude::*;

use super::examples::{EXAMPLES, Example};
use super::state::App;

/// What to paste, the examples, and the offer of the single file.
pub fn view(app: &App) -> Html {
    let card = |example: &'static Example| {
        html! {
            <li>
                <button type="button" class="example" onclick={example.on_click(app)}>
                    <strong>{example.title}</strong>
                    <span class="muted">{example.about}</span>
                </button>
            </li>
        }
    };
    html! {
        <section class="welcome">
            <h2>{"What is in this message?"}</h2>
            <p>
                {"Paste its bytes as any log or tool printed them, or drop dumps, log segments and schemas anywhere \
                  on the page. Everything is decoded in this tab, and nothing is uploaded."}
            </p>
            <h3 class="caption">{"Or start from an example"}</h3>
            <ul class="examples">{for EXAMPLES.iter().map(card)}</ul>
            if app.host.site().is_some() {
                <p class="offline-offer">
                    {"For a machine with no network, "}
                    <a href="magicbyte.html" download="magicbyte.html">{"download the whole tool as one file"}</a>
                    {"."}
                </p>
            }
        </section>
    }
}
