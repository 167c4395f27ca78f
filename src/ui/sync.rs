//! Keeps the engine's session in step with the state, and starts again when the worker dies.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::files::describe;
use super::state::{App, Setup, State};
use crate::protocol::session::{Configure, Input, LoadSchemas, Open};

/// One change is under way at a time, so a burst of keystrokes costs two readings of the input at most.
/// Says whether that change is the present one.
#[hook]
pub fn use_sync(app: &App) -> bool {
    let link = use_mut_ref(Link::default);
    let (restarted, watched) = (app.clone(), link.clone());
    use_effect_with((), move |()| {
        let host = restarted.host.clone();
        host.on_restart(move |worker, problem| {
            if worker == 0 {
                let link = watched.clone();
                restarted.update(move |state| recover(state, &mut link.borrow_mut(), &problem));
            }
        });
    });
    if !app.is_applied() && link.borrow().under_way.is_none() {
        link.borrow_mut().under_way = Some(app.setup());
        spawn_local(apply(app.clone(), link.clone()));
    }
    link.borrow().under_way == Some(app.setup())
}

#[derive(Default)]
struct Link {
    under_way: Option<Setup>,
    /// What the worker had been given when it last died.
    fatal: Option<Setup>,
    /// Whether the worker has lost what it was given.
    is_blank: bool,
    deaths: u32,
}

/// Sends the input once more. If the worker dies of it again, waits until the user changes something.
fn recover(state: &mut State, link: &mut Link, problem: &str) {
    (link.is_blank, link.deaths) = (true, link.deaths + 1);
    if link.fatal.replace(state.setup()) == Some(state.setup()) {
        (state.applied, state.opened, state.alert) = (Some(state.setup()), None, None);
        state.refusal = Some(format!("{problem} It happened again with this input, which is kept as it is."));
    } else {
        state.applied = None;
        state.alert = Some(format!("{problem} Your input is kept, and was read again."));
    }
}

async fn apply(app: App, link: Rc<RefCell<Link>>) {
    let (setup, deaths) = (app.setup(), link.borrow().deaths);
    let is_blank = std::mem::take(&mut link.borrow_mut().is_blank);
    let had = app.applied.as_ref().filter(|_| !is_blank && app.refusal.is_none());
    let has_new_input = had.is_none_or(|had| had.typed != setup.typed || had.files != setup.files);

    let library = had.is_none_or(|had| had.schemas != setup.schemas);
    let library = library.then(|| app.ask(&LoadSchemas(setup.schemas.to_vec())));
    let configured = had.is_none_or(|had| had.options != setup.options);
    let configured = configured.then(|| app.ask(&Configure((*setup.options).clone())));
    let opened = has_new_input.then(|| app.ask(&Open(input(&setup))));

    let (library, configured, opened) =
        (settle(library).await, settle(configured).await, settle(opened).await);
    app.update(move |state| {
        link.borrow_mut().under_way = None;
        if link.borrow().deaths != deaths {
            return;
        }
        let problems = [library.as_ref().err(), configured.as_ref().err(), opened.as_ref().err()];
        state.refusal = problems.into_iter().flatten().next().cloned();
        if let Ok(Some(library)) = library {
            state.library = library.into();
        }
        if has_new_input {
            state.opened = opened.ok().flatten().filter(|_| !setup.is_empty()).map(Rc::new);
        }
        state.applied = Some(setup);
        state.revision += 1;
    });
}

async fn settle<T>(answer: Option<impl Future<Output = Result<T, String>>>) -> Result<Option<T>, String> {
    match answer {
        Some(answer) => answer.await.map(Some),
        None => Ok(None),
    }
}

/// The input as the engine takes it.
pub fn input(Setup { typed, files, .. }: &Setup) -> Input {
    let given = |text: &Option<Rc<String>>| text.as_deref().filter(|text| !text.is_empty()).cloned();
    Input {
        text: typed.text.to_string(),
        key: given(&typed.key),
        headers: given(&typed.headers),
        topic: given(&typed.topic).map(|topic| topic.trim().to_owned()),
        form: typed.form.clone(),
        key_form: typed.key_form.clone(),
        files: files.iter().map(describe).collect(),
    }
}
