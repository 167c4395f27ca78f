//! What the page, the command line and the JavaScript API ask for.

pub mod batch;
mod browse;
mod decoders;
mod encode;
mod examples;
mod files;
mod groups;
mod headers;
mod inspect;
mod intake;
mod output;
mod router;
mod session;
mod share;
mod steps;
mod store;
mod view;

pub use files::Files;
pub(crate) use inspect::laid_out;
pub use router::Router;
pub use session::Session;
