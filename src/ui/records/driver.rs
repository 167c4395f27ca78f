//! Asks the engine for one short step after another until its work is done, and keeps other workers fed.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::{Date, Promise};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::Browsing;
use crate::protocol::records::{Find, Help, Lend, Phase, Status, Step};
use crate::ui::host::PageResult;
use crate::ui::state::{App, EngineSetup};

/// The page is redrawn at most this often while work goes on, in milliseconds.
const REDRAW_EVERY: f64 = 100.0;
/// How long a worker that got no work waits before it asks again.
const IDLE_MILLIS: u32 = 20;
/// With two requests under way, a worker has its next blocks while its last result travels.
const REQUESTS_PER_WORKER: u32 = 2;

/// What the engine is asked to do.
#[derive(Clone, PartialEq)]
struct Request {
    setup: EngineSetup,
    find: Find,
    is_stopped: bool,
}

/// How the work for a filter is going.
#[derive(Clone, Default, PartialEq)]
pub struct Run {
    /// The request that the state's status answers. It lags behind the controls until the engine replies.
    answered: Option<Request>,
    /// Whether that is the present request. Until it is, the count may still change.
    pub is_current: bool,
    /// In milliseconds.
    pub took: u64,
    pub left: Option<u64>,
    /// Why it could not start or go on.
    pub problem: Option<String>,
}

impl Run {
    /// Whether the status counts the matches of a filter.
    pub fn is_filtered(&self) -> bool {
        self.answered.as_ref().is_some_and(|request| request.find.filter.narrows())
    }

    /// Whether the engine has stopped, so that its count is the one shown.
    pub fn is_stopped(&self) -> bool {
        self.answered.as_ref().is_some_and(|request| request.is_stopped)
    }

    /// The phase to show. Work that the engine has not answered yet is not done.
    pub fn phase(&self, status: &Status) -> Phase {
        if status.phase == Phase::Done && !self.is_current { Phase::Searching } else { status.phase }
    }
}

/// Runs whenever the input, the options or the filter change. Whatever ran before is dropped.
#[hook]
pub fn use_driver(app: &App) -> Run {
    let run = use_state_eq(Run::default);
    let wanted = app.is_applied().then(|| Request {
        setup: app.setup(),
        find: app.local::<Browsing>().find.clone(),
        is_stopped: app.local::<Browsing>().is_stopped,
    });
    let is_current = wanted.is_some() && wanted == run.answered;
    let (app, setter) = (app.clone(), run.setter());
    use_effect_with(wanted, move |wanted| {
        let is_alive = Rc::new(Cell::new(wanted.is_some()));
        if let Some(request) = wanted.clone() {
            let driver = Driver { app, is_alive: is_alive.clone() };
            spawn_local(async move {
                let start = Run { answered: Some(request.clone()), ..Run::default() };
                if let Err(problem) = driver.drive(&request, &start, &setter).await
                    && driver.is_alive.get()
                {
                    setter.set(Run { problem: Some(problem), ..start });
                }
                driver.is_alive.set(false);
            });
        }
        move || is_alive.set(false)
    });
    Run { is_current, ..(*run).clone() }
}

#[derive(Clone)]
struct Driver {
    app: App,
    is_alive: Rc<Cell<bool>>,
}

impl Driver {
    async fn drive(&self, request: &Request, start: &Run, run: &UseStateSetter<Run>) -> PageResult<()> {
        let started = Date::now();
        // Queries are answered in order, so this counts what earlier steps have found too.
        let (mut status, problem) = match self.app.ask(&request.find).await {
            Ok(status) => (status, None),
            // A filter that is refused has no matches, and the indexing goes on.
            Err(problem) => (self.app.ask(&Step).await?, Some(problem)),
        };
        let start = Run { problem, ..start.clone() };
        let wants_help = !request.is_stopped && status.phase != Phase::Done && status.is_worth_sharing;
        for worker in (1..self.app.host.workers()).filter(|_| wants_help) {
            (0..REQUESTS_PER_WORKER).for_each(|nth| spawn_local(self.clone().feed(worker, nth == 0)));
        }
        let (mut drawn, mut pace) = (0.0, (status.phase, started, status.done()));
        while self.is_alive.get() {
            let (now, done, is_done) = (Date::now(), status.done(), status.phase == Phase::Done);
            // The next step is under way while this one is drawn.
            let next = (!is_done && !request.is_stopped).then(|| self.app.ask(&Step));
            let is_news = status.phase != pace.0 || is_done;
            if is_news {
                pace = (status.phase, now, done);
            }
            if is_news || now - drawn >= REDRAW_EVERY {
                let (spent, gained) = (now - pace.1, done - pace.2);
                let left = (spent > 500.0 && gained > 0.0).then(|| (spent * (1.0 - done) / gained) as u64);
                self.publish(status);
                run.set(Run { took: (now - started) as u64, left, ..start.clone() });
                drawn = now;
            }
            let Some(next) = next else { break };
            status = next.await?;
        }
        Ok(())
    }

    fn publish(&self, status: Status) {
        self.app.update(move |state| {
            let Some(opened) = state.opened.as_mut().map(Rc::make_mut) else { return };
            let old = std::mem::replace(&mut opened.status, status);
            let (phase, first) = (opened.status.phase, opened.status.first);
            // Once transactions are settled, a record may have one more finding.
            state.revision += u32::from(old.phase == Phase::Indexing && phase != Phase::Indexing);
            if state.view.record.is_none() && old.first != first {
                state.select_record(None);
            }
        });
    }

    /// Carries work to another worker and its results back. If that fails, the first worker does it all.
    async fn feed(self, worker: u32, mut is_first: bool) {
        let mut result = None;
        while self.is_alive.get() {
            let lend = Lend { worker, result: result.take(), is_first: std::mem::take(&mut is_first) };
            match self.app.ask(&lend).await {
                Ok(Some(work)) if self.is_alive.get() => match self.app.ask_worker(worker, &Help(work)).await
                {
                    Ok(parcel) => result = Some(parcel),
                    Err(_) => return,
                },
                Ok(None) => pause(IDLE_MILLIS).await,
                _ => return,
            }
        }
    }
}

async fn pause(millis: u32) {
    let wake = Promise::new(&mut |resolve, _| {
        Timeout::new(millis, move || drop(resolve.call0(&resolve))).forget();
    });
    _ = JsFuture::from(wake).await;
}
