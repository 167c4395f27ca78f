//! What the page, the command line and the JavaScript API ask for.

mod router;
mod session;

pub use router::Router;
pub use session::{Files, Session};
