//! From files to answers. `store` numbers the records, `view` picks and orders them, and `output` writes them.
//!
//! `batch` does all of that in one call, for the command line and the JavaScript API. A `session` does it step by
//! step, and answers the page's queries.

pub mod batch;
mod decoders;
pub mod encode;
mod mask;
mod output;
mod session;
mod store;
mod view;

pub use crate::sources::Files;
pub use session::{Router, Session};
