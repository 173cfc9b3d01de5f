//! What every tab of a document starts from.

use actix_web::HttpRequest;
use serde::Deserialize;

use crate::http::extract::caller::service_of;
use crate::http::extract::query;
use crate::service::{Caller, Result, Standing};
use manifestry_engine::model::DocumentKey;

#[derive(Deserialize)]
struct Chosen {
    revision: Option<u32>,
}

/// The document's state, with the revision that the address chooses and what would come of ending a hold.
pub async fn of(request: &HttpRequest, caller: &Caller, key: &DocumentKey) -> Result<Standing> {
    let service = service_of(request);
    let mut standing = service.standing(caller, key).await?;
    standing.chosen = query::parse::<Chosen>(request)?.revision;
    if standing.hold.is_some() && !standing.deleted {
        standing.release = Some(service.try_release(caller, key).await?);
    }
    Ok(standing)
}
