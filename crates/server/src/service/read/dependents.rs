//! Which applications use a document.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::held_references;
use crate::service::{Caller, Error, Page, Paging, Result, Service, page};
use crate::store::{self, Connection, dependencies, documents, holds, records};
use manifestry_engine::model::{DocumentKey, Name, Permission, Record, RecordInput, Revision};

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

/// The applications that use a document: by their current records, or if they are held, by their latest revisions.
pub(super) struct Users {
    document: Revision,
    held: Vec<DocumentKey>,
}

/// One of them as it is now.
pub(super) struct UserState {
    pub application: DocumentKey,
    pub held: bool,
    pub record: Option<Record>,
}

impl Users {
    /// A document's writer sees all its users; any other reader, those in namespaces that they can read.
    pub fn may_see(&self, caller: &Caller, user: &DocumentKey) -> bool {
        caller.may_on(Permission::Write, &self.document.key) || caller.may_on(Permission::Read, user)
    }

    /// By namespace and name.
    pub async fn list(
        &self,
        db: &mut Connection,
        after: Option<(Name, Name)>,
        count: usize,
    ) -> store::Result<Vec<DocumentKey>> {
        let users = dependencies::users(db, &self.document, after.as_ref(), count).await?;
        let later = self.held.iter().filter(|application| Some(page::position_of(application)) > after);
        Ok(held_references::union(users, later.cloned()).into_iter().take(count).collect())
    }
}

pub(super) async fn states(db: &mut Connection, applications: Vec<DocumentKey>) -> Result<Vec<UserState>> {
    let holds = holds::active(db, &applications).await?;
    let current = records::latest(db, &applications).await?;
    let mut current = HashMap::<_, _>::from_iter(current.into_iter().map(|record| (record.key.clone(), record)));
    let state = |key| UserState { held: holds.contains_key(&key), record: current.remove(&key), application: key };
    Ok(applications.into_iter().map(state).collect())
}

impl Service {
    /// Nothing if the document has been deleted.
    pub(super) async fn users(&self, caller: &Caller, key: &DocumentKey) -> Result<Option<Users>> {
        caller.require_on(Permission::Read, key)?;
        let held = self.view(caller).held_users(key, None).await?;
        let document = documents::current(&mut *self.db_for(caller).await?, key).await?;
        Ok(document.map(|document| Users { document, held }))
    }

    pub async fn dependents(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Page<Dependent>> {
        let users = self.users(caller, key).await?.ok_or_else(|| Error::no_document(key))?;
        let db = &mut self.db_for(caller).await?;
        let fetch = async |after, count| users.list(db, after, count).await;
        let Page { items, next } = paging.collect(page::position_of, |it| users.may_see(caller, it), fetch).await?;
        let describe = |UserState { application, held, record }| {
            let uses = record.iter().flat_map(|it| &it.inputs).filter(|input| input.names(key));
            let newest: Option<&RecordInput> = uses.max_by_key(|input| (input.revision, !input.pinned));
            Dependent {
                revision: newest.and_then(|input| input.revision),
                pinned: newest.is_some_and(|input| input.pinned),
                held,
                namespace: application.namespace,
                application: application.name,
                version: newest.and_then(|it| it.provides().version).map(String::from),
            }
        };
        Ok(Page { items: states(db, items).await?.into_iter().map(describe).collect(), next })
    }
}
