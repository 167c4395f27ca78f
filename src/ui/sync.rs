//! Keeps the engine's session in step with the state, and starts again when the worker dies.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::state::{App, EngineSetup, State};
use crate::protocol::session::{Configure, LoadSchemas, Open};

/// One change is under way at a time, so a burst of keystrokes costs two readings of the input at most.
/// Says whether that change is the present one.
#[hook]
pub fn use_sync(app: &App) -> bool {
    let sync = use_mut_ref(SyncState::default);
    let (restarted, watched) = (app.clone(), sync.clone());
    use_effect_with((), move |()| {
        let host = restarted.host.clone();
        host.on_restart(move |worker, problem| {
            if worker == 0 {
                let sync = watched.clone();
                restarted.update(move |state| recover(state, &mut sync.borrow_mut(), &problem));
            }
        });
    });
    if !app.is_applied() && sync.borrow().under_way.is_none() {
        sync.borrow_mut().under_way = Some(app.setup());
        spawn_local(apply(app.clone(), sync.clone()));
    }
    sync.borrow().under_way == Some(app.setup())
}

#[derive(Default)]
struct SyncState {
    under_way: Option<EngineSetup>,
    /// What the worker had been given when it last died.
    crashed_with: Option<EngineSetup>,
    /// Whether the worker has lost what it was given.
    is_blank: bool,
    restarts: u32,
}

/// Sends the input once more. If the worker dies of it again, waits until the user changes something.
fn recover(state: &mut State, sync: &mut SyncState, problem: &str) {
    (sync.is_blank, sync.restarts) = (true, sync.restarts + 1);
    if sync.crashed_with.replace(state.setup()) == Some(state.setup()) {
        (state.applied, state.opened, state.alert) = (Some(state.setup()), None, None);
        state.refusal = Some(format!("{problem} It happened again with this input, which is kept as it is."));
    } else {
        state.applied = None;
        state.alert = Some(format!("{problem} Your input is kept, and was read again."));
    }
}

async fn apply(app: App, sync: Rc<RefCell<SyncState>>) {
    let (setup, restarts) = (app.setup(), sync.borrow().restarts);
    let is_blank = std::mem::take(&mut sync.borrow_mut().is_blank);
    let had = app.applied.as_ref().filter(|_| !is_blank && app.refusal.is_none());
    let has_new_input = had.is_none_or(|had| had.typed != setup.typed || had.files != setup.files);

    let library = had.is_none_or(|had| had.schemas != setup.schemas);
    let library = library.then(|| app.ask(&LoadSchemas(setup.schemas.to_vec())));
    let configured = had.is_none_or(|had| had.options != setup.options);
    let configured = configured.then(|| app.ask(&Configure((*setup.options).clone())));
    let opened = has_new_input.then(|| app.ask(&Open(setup.input())));

    let (library, configured, opened) =
        (settle(library).await, settle(configured).await, settle(opened).await);
    app.update(move |state| {
        sync.borrow_mut().under_way = None;
        if sync.borrow().restarts != restarts {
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
