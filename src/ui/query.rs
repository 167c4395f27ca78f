//! Asking the engine.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::host::PageResult;
use super::state::{App, State, use_app};
use crate::protocol::Query;

const MISMATCH: &str = "The page and its engine are of different versions. Reload the page.";

impl App {
    /// Asks once. The query is sent at once, and queries are answered in the order sent.
    pub fn ask<Q: Query>(&self, query: &Q) -> impl Future<Output = PageResult<Q::Reply>> + use<Q> {
        self.ask_worker(0, query)
    }

    /// The same of any worker. Those after the first have sessions of their own.
    pub fn ask_worker<Q: Query>(
        &self,
        worker: u32,
        query: &Q,
    ) -> impl Future<Output = PageResult<Q::Reply>> + use<Q> {
        self.send::<Q>(worker, &encode(query))
    }

    /// Asks once, and changes the state with the answer. A refusal becomes the alert.
    pub fn ask_then<Q: Query>(&self, query: &Q, then: impl FnOnce(&mut State, Q::Reply) + 'static) {
        let (app, reply) = (self.clone(), self.ask(query));
        spawn_local(async move {
            match reply.await {
                Ok(reply) => app.update(|state| then(state, reply)),
                Err(problem) => app.alert(problem),
            }
        });
    }

    /// The same at each click.
    pub fn on_click_ask<Q: Query + Clone>(
        &self,
        query: &Q,
        then: impl FnOnce(&mut State, Q::Reply) + Clone + 'static,
    ) -> Callback<MouseEvent> {
        let (app, query) = (self.clone(), query.clone());
        Callback::from(move |_| app.ask_then(&query, then.clone()))
    }

    fn send<Q: Query>(
        &self,
        worker: u32,
        body: &[u8],
    ) -> impl Future<Output = PageResult<Q::Reply>> + use<Q> {
        let (reply, waiting) = (self.host.ask_worker(worker, Q::NAME, body), self.busy.start());
        async move {
            let _waiting = waiting;
            postcard::from_bytes(&reply.await?).map_err(|_| MISMATCH.to_owned())
        }
    }
}

fn encode<Q: Query>(query: &Q) -> Vec<u8> {
    postcard::to_allocvec(query).unwrap_or_default()
}

/// What [`use_query`] has so far.
pub struct Answer<T> {
    /// The last answer. It stays while the next is awaited, so that nothing flickers.
    pub value: Option<Rc<T>>,
    /// Why the engine could not answer, as a sentence.
    pub error: Option<String>,
    /// Whether this answers the present query, about the present input.
    pub is_fresh: bool,
}

#[derive(Clone, PartialEq)]
struct EncodedQuery {
    revision: u32,
    body: Vec<u8>,
}

struct QueryState<T> {
    wanted: Option<EncodedQuery>,
    answered: Option<(EncodedQuery, PageResult<Rc<T>>)>,
    is_under_way: bool,
}

/// Asks whenever `query` or the state's revision changes. `None` asks nothing and forgets the answer.
///
/// One query is under way at a time, and of those wanted meanwhile only the last is sent. An answer about an
/// earlier revision is dropped.
#[hook]
pub fn use_query<Q>(query: Option<Q>) -> Answer<Q::Reply>
where
    Q: Query,
{
    let (app, redraw) = (use_app(), use_force_update());
    let shared = use_mut_ref(|| QueryState { wanted: None, answered: None, is_under_way: false });
    let mut state = shared.borrow_mut();
    state.answered.take_if(|_| query.is_none());
    // While the engine is being given new input, a question about the old one has no answer.
    let revision = match app.is_sent {
        true => Q::MAY_ASK_AHEAD.then_some(app.revision + 1),
        false => app.is_applied().then_some(app.revision),
    };
    state.wanted =
        query.zip(revision).map(|(query, revision)| EncodedQuery { revision, body: encode(&query) });
    let (answered, outcome) =
        state.answered.as_ref().map(|(query, outcome)| (query, outcome.clone())).unzip();
    let is_fresh = state.wanted.is_some() && state.wanted.as_ref() == answered;
    if state.wanted.is_some() && !is_fresh && !state.is_under_way {
        state.is_under_way = true;
        spawn_local(fetch_answer::<Q>(app, shared.clone(), redraw));
    }
    Answer { value: outcome.clone().and_then(Result::ok), error: outcome.and_then(Result::err), is_fresh }
}

async fn fetch_answer<Q: Query>(
    app: App,
    shared: Rc<RefCell<QueryState<Q::Reply>>>,
    redraw: UseForceUpdateHandle,
) {
    let request = shared.borrow().wanted.clone();
    if let Some(request) = request {
        let reply = app.send::<Q>(0, &request.body).await;
        let mut state = shared.borrow_mut();
        let is_usable = |wanted: &EncodedQuery| {
            *wanted == request || (wanted.revision == request.revision && reply.is_ok())
        };
        if state.wanted.as_ref().is_some_and(is_usable) {
            state.answered = Some((request, reply.map(Rc::new)));
        }
    }
    shared.borrow_mut().is_under_way = false;
    // The next render asks again if something else is wanted by now.
    redraw.force_update();
}
