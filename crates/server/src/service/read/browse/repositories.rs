//! The GitOps repositories that have been applied. The store knows each only as the owner of its applications.

use std::collections::HashSet;

use crate::service::{Caller, Error, Result, Scope, Service};
use crate::store::{holds, ownerships, records};
use manifestry_engine::model::{Byline, DocumentKey, Kind, Name, Permission, Prerendered, Record};

pub struct Repository {
    pub owner: Name,
    /// Those that the caller can read, by cluster and name. There is at least one.
    pub applications: Vec<Member>,
}

/// An application of a repository, as its current record has it.
pub struct Member {
    pub key: DocumentKey,
    /// The application whose objects define it.
    pub parent: Option<DocumentKey>,
    pub record: u32,
    /// The record's event.
    pub seq: u64,
    pub by: Byline,
    pub is_root: bool,
    pub is_rendered: bool,
    pub is_history_only: bool,
    pub is_held: bool,
}

impl Member {
    pub fn cluster(&self) -> &str {
        self.key.namespace.as_ref().map_or("", Name::as_str)
    }
}

impl Repository {
    pub fn clusters(&self) -> impl Iterator<Item = &[Member]> {
        self.applications.chunk_by(|one, next| one.cluster() == next.cluster())
    }
}

impl Service {
    /// Those of which the caller can read an application, by owner.
    pub async fn repositories(&self, caller: &Caller) -> Result<Vec<Repository>> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let owners = ownerships::owners_of_label(&mut *self.db_for(caller).await?, Prerendered::ROOT).await?;
        let mut found = Vec::new();
        for owner in owners {
            found.extend(self.find_repository(caller, owner).await?);
        }
        Ok(found)
    }

    pub async fn repository(&self, caller: &Caller, owner: &Name) -> Result<Repository> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let absent =
            || Error::NotFound(format!("there is no repository {owner} with an application that you can read"));
        self.find_repository(caller, owner.clone()).await?.ok_or_else(absent)
    }

    async fn find_repository(&self, caller: &Caller, owner: Name) -> Result<Option<Repository>> {
        let mut db = self.db_for(caller).await?;
        let mut keys = ownerships::documents(&mut db, &owner).await?;
        keys.retain(|key| key.kind == Kind::Application && caller.may_on(Permission::Read, key));
        let held = HashSet::<_>::from_iter(holds::active(&mut db, &keys).await?.into_keys());
        let mut current = records::latest(&mut db, &keys).await?;
        drop(db);
        if !current.iter().any(|record| Prerendered::is_of_repository(&record.labels)) {
            return Ok(None);
        }
        self.withhold_claims(caller, current.iter_mut().map(Record::claims).collect()).await?;
        current.sort_by(|one, other| one.key.cmp(&other.key));
        let member = |record: Record| Member {
            parent: Prerendered::parent_of(&record.key, &record.labels),
            record: record.number,
            seq: record.seq,
            by: Byline { at: record.created_at, attribution: record.attribution },
            is_root: record.labels.contains_key(Prerendered::ROOT),
            is_rendered: !record.labels.contains_key(Prerendered::NOT_RENDERED),
            is_history_only: record.history_only,
            is_held: held.contains(&record.key),
            key: record.key,
        };
        Ok(Some(Repository { owner, applications: current.into_iter().map(member).collect() }))
    }
}
