//! Receivers that are told of each change.

use serde::Serialize;
use utoipa::ToSchema;

use crate::model::{Name, NamespacePattern, Time};

/// A webhook and how its deliveries fare, without its secret.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub name: Name,
    /// Without its user name and password, if it has any.
    pub url: String,
    pub namespaces: Vec<NamespacePattern>,
    pub created_at: Time,
    /// How many records wait to be announced.
    pub pending: u64,
    /// How many attempts have failed since the last delivery.
    pub failures: u32,
    /// Why the latest failed attempt did so. It stays after the receiver has recovered.
    pub last_error: Option<String>,
    pub last_failed_at: Option<Time>,
    pub last_delivered_at: Option<Time>,
}
