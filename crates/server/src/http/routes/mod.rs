//! The API's operations, a file for each resource.
//!
//! A handler parses the request, calls one use case and answers. It decides nothing, and carries its own OpenAPI
//! description, so that the document cannot drift from the routes.

mod apply;
mod components;
mod documents;
mod events;
mod fleet;
pub(super) mod generator;
mod history;
mod manifests;
mod metrics;
mod preview;
mod probes;
mod records;
pub(super) mod registry;
mod revisions;
mod rollback;
mod tokens;
mod webhooks;

use super::api::Api;

/// Every operation, in the order in which the API's documentation shows them.
pub(super) fn api() -> Api {
    let mut api = Api::default();
    apply::register(&mut api);
    preview::register(&mut api);
    manifests::register(&mut api);
    records::register(&mut api);
    history::register(&mut api);
    fleet::register(&mut api);
    rollback::register(&mut api);
    documents::register(&mut api);
    revisions::register(&mut api);
    components::register(&mut api);
    events::register(&mut api);
    registry::register(&mut api);
    generator::register(&mut api);
    webhooks::register(&mut api);
    tokens::register(&mut api);
    probes::register(&mut api);
    metrics::register(&mut api);
    api
}
