//! The HTTP API and the pages. They translate between HTTP and the service, and hold no rule of their own.
//!
//! Each folder uses only those to its right. The files beside this one are what they share, and `server` joins them.
//!
//! ```text
//! middleware, openapi ─▶ routes, pages ─▶ extract
//! ```

mod answer;
mod api;
mod backpressure;
mod extract;
mod middleware;
mod openapi;
mod pages;
mod problem;
mod routes;
mod server;
mod tls;
mod trace;

pub use api::collection_name;
pub use server::run;
pub use tls::tls;
