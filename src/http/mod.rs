//! The HTTP API: a file per resource, each of which parses a request, calls the service and answers.

mod answer;
mod api;
mod apply;
mod body;
mod caller;
mod dialects;
mod documents;
mod events;
mod generator;
mod guard;
mod history;
mod manifests;
mod metrics;
mod openapi;
mod pages;
mod path;
mod pressure;
mod preview;
mod probes;
mod problem;
mod query;
mod records;
mod registry;
mod request_log;
mod revisions;
mod rollback;
mod server;
mod tokens;
mod webhooks;

pub use server::run;

use api::Api;

/// Every operation, in the order in which the API's documentation shows them.
fn api() -> Api {
    let mut api = Api::default();
    apply::register(&mut api);
    preview::register(&mut api);
    manifests::register(&mut api);
    records::register(&mut api);
    history::register(&mut api);
    rollback::register(&mut api);
    documents::register(&mut api);
    revisions::register(&mut api);
    events::register(&mut api);
    registry::register(&mut api);
    generator::register(&mut api);
    webhooks::register(&mut api);
    tokens::register(&mut api);
    probes::register(&mut api);
    metrics::register(&mut api);
    api
}
