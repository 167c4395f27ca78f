//! Asking the engine.

use std::any::Any;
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
        let reply = self.send(worker, Q::NAME, &encode(query));
        async { decode::<Q>(&reply.await?) }
    }

    /// Asks once, and changes the state with the answer. A refusal becomes the alert.
    pub fn ask_then<Q: Query>(&self, query: &Q, then: impl Fn(&mut State, Q::Reply) + 'static) {
        self.send_then(Q::NAME, &encode(query), decoding::<Q>(then));
    }

    /// The same at each click.
    pub fn on_click_ask<Q: Query>(
        &self,
        query: &Q,
        then: impl Fn(&mut State, Q::Reply) + 'static,
    ) -> Callback<MouseEvent> {
        self.on_click_send(Q::NAME, encode(query), decoding::<Q>(then))
    }

    fn on_click_send(&self, name: &'static str, body: Vec<u8>, then: Then) -> Callback<MouseEvent> {
        let app = self.clone();
        Callback::from(move |_| app.send_then(name, &body, then.clone()))
    }

    fn send_then(&self, name: &str, body: &[u8], then: Then) {
        let (app, reply) = (self.clone(), self.send(0, name, body));
        spawn_local(async move {
            let reply = reply.await;
            app.update(move |state| {
                if let Err(problem) = reply.and_then(|bytes| then(state, &bytes)) {
                    state.alert = Some(problem);
                }
            });
        });
    }

    fn send(
        &self,
        worker: u32,
        name: &str,
        body: &[u8],
    ) -> impl Future<Output = PageResult<Vec<u8>>> + use<> {
        let (reply, waiting) = (self.host.ask_worker(worker, name, body), self.busy.start());
        async move {
            let _waiting = waiting;
            reply.await
        }
    }
}

fn encode<Q: Query>(query: &Q) -> Vec<u8> {
    postcard::to_allocvec(query).unwrap_or_default()
}

fn decode<Q: Query>(reply: &[u8]) -> PageResult<Q::Reply> {
    postcard::from_bytes(reply).map_err(|_| MISMATCH.to_owned())
}

/// What to do with an encoded reply. Through it, waiting is compiled once rather than for each query.
type Then = Rc<dyn Fn(&mut State, &[u8]) -> PageResult<()>>;

fn decoding<Q: Query>(then: impl Fn(&mut State, Q::Reply) + 'static) -> Then {
    Rc::new(move |state, reply| decode::<Q>(reply).map(|reply| then(state, reply)))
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

/// Asks whenever `query` or the state's revision changes. `None` asks nothing and forgets the answer.
///
/// One query is under way at a time, and of those wanted meanwhile only the last is sent. An answer about an
/// earlier revision is dropped.
#[hook]
pub fn use_query<Q>(query: Option<Q>) -> Answer<Q::Reply>
where
    Q: Query,
{
    let decode_any: Decode = |reply| Ok(Rc::new(decode::<Q>(reply)?));
    let (outcome, is_fresh) =
        use_encoded_query(Q::NAME, Q::MAY_ASK_AHEAD, query.as_ref().map(encode), decode_any);
    match outcome {
        Some(Ok(value)) => Answer { value: value.downcast().ok(), error: None, is_fresh },
        other => Answer { value: None, error: other.and_then(Result::err), is_fresh },
    }
}

type Decode = fn(&[u8]) -> PageResult<Rc<dyn Any>>;

#[derive(Clone, PartialEq)]
struct EncodedQuery {
    revision: u32,
    body: Vec<u8>,
}

#[derive(Default)]
struct QueryState {
    wanted: Option<EncodedQuery>,
    answered: Option<EncodedQuery>,
    outcome: Option<PageResult<Rc<dyn Any>>>,
    is_under_way: bool,
}

/// The part of [`use_query`] that is compiled once, rather than for each kind of query.
#[hook]
fn use_encoded_query(
    name: &'static str,
    may_ask_ahead: bool,
    body: Option<Vec<u8>>,
    decode: Decode,
) -> (Option<PageResult<Rc<dyn Any>>>, bool) {
    let (app, redraw) = (use_app(), use_force_update());
    let shared = use_mut_ref(QueryState::default);
    let mut state = shared.borrow_mut();
    if body.is_none() {
        (state.outcome, state.answered) = (None, None);
    }
    // While the engine is being given new input, a question about the old one has no answer.
    let revision = match app.is_sent {
        true => may_ask_ahead.then_some(app.revision + 1),
        false => app.is_applied().then_some(app.revision),
    };
    state.wanted = body.zip(revision).map(|(body, revision)| EncodedQuery { revision, body });
    let is_fresh = state.wanted.is_some() && state.wanted == state.answered;
    if state.wanted.is_some() && !is_fresh && !state.is_under_way {
        state.is_under_way = true;
        spawn_local(fetch_answer(app, name, decode, shared.clone(), redraw));
    }
    (state.outcome.clone(), is_fresh)
}

async fn fetch_answer(
    app: App,
    name: &'static str,
    decode: Decode,
    shared: Rc<RefCell<QueryState>>,
    redraw: UseForceUpdateHandle,
) {
    let request = shared.borrow().wanted.clone();
    if let Some(request) = request {
        let reply = app.send(0, name, &request.body).await;
        let mut state = shared.borrow_mut();
        let is_usable = |wanted: &EncodedQuery| {
            *wanted == request || (wanted.revision == request.revision && reply.is_ok())
        };
        if state.wanted.as_ref().is_some_and(is_usable) {
            state.outcome = Some(reply.and_then(|bytes| decode(&bytes)));
            state.answered = Some(request);
        }
    }
    shared.borrow_mut().is_under_way = false;
    // The next render asks again if something else is wanted by now.
    redraw.force_update();
}
