//! The one list of views, and the tabs that choose among them.

use yew::prelude::*;
use yew::{Hook, HookContext};

use super::state::App;
use super::view::InputView;
use super::widgets::Tabs;

/// In the order of their tabs.
const VIEWS: &[InputView] = &[
    // The first that is offered shows until the user picks another.
    super::records::VIEW,
    super::groups::VIEW,
];

/// The views that the input has something for.
pub struct OfferedViews {
    views: Vec<&'static InputView>,
    chosen: usize,
}

/// Asks every view, always in the same order, as hooks require.
pub fn use_views(app: &App) -> impl Hook<Output = OfferedViews> {
    struct AskEach(App);

    impl Hook for AskEach {
        type Output = OfferedViews;

        fn run(self, hooks: &mut HookContext) -> OfferedViews {
            let views: Vec<_> = VIEWS.iter().filter(|view| (view.is_offered)(&self.0, hooks)).collect();
            let chosen = views.iter().position(|view| self.0.view.name.as_deref() == Some(view.name));
            OfferedViews { views, chosen: chosen.unwrap_or(0) }
        }
    }

    AskEach(app.clone())
}

impl OfferedViews {
    /// Whether the selected record is shown. A lone record has no view above it.
    pub fn has_inspector(&self) -> bool {
        self.views.get(self.chosen).is_none_or(|view| view.has_inspector)
    }

    /// The tabs, if there is a choice, and the views.
    pub fn draw(&self, app: &App) -> Html {
        let tabs: Vec<_> = self.views.iter().map(|view| (view.title, view.hint.map(Into::into))).collect();
        let names: Vec<_> = self.views.iter().map(|view| view.name).collect();
        let on_select =
            app.on(move |state, tab: usize| state.view.name = (tab > 0).then(|| names[tab].into()));
        // Each view keeps its place in the list, so that it is not built anew when another appears.
        let draw = |view: &InputView| {
            let tab = self.views.iter().position(|offered| offered.name == view.name);
            tab.map(|tab| (view.draw)(tab == self.chosen)).unwrap_or_default()
        };
        html! {
            <>
                if tabs.len() > 1 { <Tabs label="View" {tabs} selected={self.chosen} {on_select} /> }
                {for VIEWS.iter().map(draw)}
            </>
        }
    }
}
