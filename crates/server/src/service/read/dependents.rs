//! Which applications use a document.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::held_references;
use crate::service::{Caller, Error, Page, Paging, Result, Service, page};
use crate::store::{dependencies, documents, holds, records};
use manifestry_engine::model::{DocumentKey, Name, Permission, RecordInput};

#[derive(Debug, Serialize, ToSchema)]
pub struct Dependent {
    pub namespace: Option<Name>,
    pub application: Name,
    /// The revision of the document that the application's current record was made from. Null if it read none.
    pub revision: Option<u32>,
    /// Whether the application asks for that revision by number.
    pub pinned: bool,
    pub held: bool,
    /// The version of that revision, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

/// A document's writer sees all its users; any other reader, those in namespaces that they can read.
pub(super) fn may_see_user(caller: &Caller, document: &DocumentKey, user: &DocumentKey) -> bool {
    caller.may_on(Permission::Write, document) || caller.may_on(Permission::Read, user)
}

impl Service {
    pub async fn dependents(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Page<Dependent>> {
        caller.require_on(Permission::Read, key)?;
        let held_users = self.view(caller).held_users(key, None).await?;
        let db = &mut self.db_for(caller).await?;
        let document = documents::current(db, key).await?.ok_or_else(|| Error::no_document(key))?;
        let visible = |application: &DocumentKey| may_see_user(caller, key, application);
        let fetch = async |after: Option<_>, count| {
            let users = dependencies::users(db, &document, after.as_ref(), count).await?;
            let later = held_users.iter().filter(|application| Some(page::position_of(application)) > after);
            Ok(held_references::union(users, later.cloned()).into_iter().take(count).collect())
        };
        let Page { items, next } = paging.collect(page::position_of, visible, fetch).await?;

        let holds = holds::active(db, &items).await?;
        let current = records::latest(db, &items).await?;
        let inputs: HashMap<_, _> = current.into_iter().map(|record| (record.key, record.inputs)).collect();
        let describe = |application: DocumentKey| {
            let uses = inputs.get(&application).into_iter().flatten().filter(|input| input.names(key));
            let newest: Option<&RecordInput> = uses.max_by_key(|input| (input.revision, !input.pinned));
            Dependent {
                revision: newest.and_then(|input| input.revision),
                pinned: newest.is_some_and(|input| input.pinned),
                held: holds.contains_key(&application),
                namespace: application.namespace,
                application: application.name,
                version: newest.and_then(|it| it.provides().version).map(String::from),
            }
        };
        Ok(Page { items: items.into_iter().map(describe).collect(), next })
    }
}
