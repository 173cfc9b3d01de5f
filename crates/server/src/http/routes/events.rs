//! The audit log.

use actix_web::web::{Data, Json};

use crate::http::api::Api;
use crate::http::extract::query::Query;
use crate::service::{Caller, EventFilter, Page, Paging, Result, Service, SignedCheckpoint};
use manifestry_engine::model::Event;

pub fn register(api: &mut Api) {
    api.add(__path_list_events, list_events);
    api.add(__path_get_checkpoint, get_checkpoint);
}

/// List events
///
/// The events of the namespaces that you can `read`; with `admin` on `*`, those about tokens, webhooks and the
/// identity file too.
#[utoipa::path(
    get, path = "/v1/events", tag = "Audit",
    params(EventFilter, Paging),
    responses((status = 200, description = "The events", body = Page<Event>)),
)]
async fn list_events(
    caller: Caller,
    service: Data<Service>,
    Query(filter): Query<EventFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Event>>> {
    service.events(&caller, &filter, &paging).await.map(Json)
}

/// Get a checkpoint
///
/// The head of the hash chain. Keep it somewhere else, and `manifestry verify --checkpoint SEQ:HASH` will notice if
/// the history up to it is ever rewritten. A server with a signing key signs it. Needs `read` in any namespace.
#[utoipa::path(
    get, path = "/v1/events/checkpoint", tag = "Audit",
    responses((status = 200, description = "The last event's `seq` and `hash`", body = SignedCheckpoint)),
)]
async fn get_checkpoint(caller: Caller, service: Data<Service>) -> Result<Json<SignedCheckpoint>> {
    service.signed_checkpoint(&caller).map(Json)
}
