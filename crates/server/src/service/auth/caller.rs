//! The one place that decides who may do what.

use std::sync::Arc;

use crate::service::{Error, Peer, Requester, Result};
use manifestry_engine::model::{
    Attested, Checkpoint, DocumentKey, Grant, Name, NamespacePattern, Permission, Revision, Secrecy,
};

/// Whoever made a request. Only [`Service::authenticate`](crate::service::Service::authenticate) makes one.
#[derive(Clone)]
pub struct Caller {
    pub(in crate::service) requester: Requester,
    pub(in crate::service) grants: Arc<[Grant]>,
    /// The chain's head as read after the request arrived. What was cached under it is fresh enough.
    pub(in crate::service) head: Checkpoint,
    pub(in crate::service) purpose: Purpose,
    /// If it showed an ID token.
    pub(in crate::service) attested: Option<Arc<Attested>>,
}

/// How a caller's renders get at stored secrets.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::service) enum Purpose {
    #[default]
    Real,
    /// Of a write that it could make. Only the applications that it may write get their secrets.
    DryRun,
    /// Of a write that it may only plan. No application gets its secrets.
    Plan,
}

impl AsRef<Requester> for Caller {
    fn as_ref(&self) -> &Requester {
        &self.requester
    }
}

/// Where a permission is needed.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Namespace(&'a Name),
    /// In at least one namespace.
    Anywhere,
    /// On `*`.
    Everywhere,
}

impl Caller {
    pub(super) fn new(requester: Requester, grants: Arc<[Grant]>, head: Checkpoint) -> Caller {
        Caller { requester, grants, head, purpose: Purpose::Real, attested: None }
    }

    /// Stands for whoever is told of records without a token, as a webhook's receiver is.
    pub(in crate::service) fn any_reader() -> Caller {
        let grants = [Grant { namespaces: vec![NamespacePattern::ALL], permissions: vec![Permission::Read] }].into();
        Caller::new(Requester::server(), grants, Checkpoint::EMPTY)
    }

    /// Stands for one who may read only this document's namespace, within this caller's share.
    pub(in crate::service) fn as_reader_of(&self, key: &DocumentKey) -> Caller {
        let namespaces = Vec::from_iter(key.namespace.clone().map(NamespacePattern::from));
        Caller { grants: [Grant { namespaces, permissions: vec![Permission::Read] }].into(), ..self.clone() }
    }

    /// For the reads that finish the answer to a stored write, which must not be refused for the token's share.
    pub(in crate::service) fn outside_share(&self) -> Caller {
        Caller { requester: Requester::server(), ..self.clone() }
    }

    /// The token's name, `ISSUER:NAME` for an ID token, `admin` for the admin token, or `local` on an open server.
    pub fn actor(&self) -> &Arc<str> {
        self.requester.token()
    }

    /// From now on, this caller's work stops once `peer` has closed its connection.
    pub fn watch(&mut self, peer: Arc<dyn Peer>) {
        self.requester.watch(peer);
    }

    pub fn may(&self, permission: Permission, scope: Scope<'_>) -> bool {
        self.granting(permission).flat_map(|grant| &grant.namespaces).any(|pattern| match scope {
            Scope::Namespace(namespace) => pattern.matches(namespace),
            Scope::Anywhere => true,
            Scope::Everywhere => pattern.only().is_none(),
        })
    }

    pub fn may_on(&self, permission: Permission, key: &DocumentKey) -> bool {
        self.may(permission, scope_of(permission, key.namespace.as_ref()))
    }

    /// Whether the caller may see all of a revision, and so its digest. A component's files may hold secrets too.
    /// `gained` is what is secret in it although it does not say so itself.
    pub fn may_see_content(&self, revision: &Revision, gained: &Secrecy) -> bool {
        let is_open = !revision.sensitive && gained.is_empty() && !revision.provides().has_files();
        self.may_on(if is_open { Permission::Read } else { Permission::Write }, &revision.key)
    }

    pub fn require(&self, permission: Permission, scope: Scope<'_>) -> Result<()> {
        if self.may(permission, scope) {
            return Ok(());
        }
        let place = match scope {
            Scope::Namespace(namespace) => format!("in the namespace {namespace}"),
            Scope::Anywhere => "in any namespace".into(),
            Scope::Everywhere => "on `*`".into(),
        };
        Err(Error::Forbidden(format!("the token {} has no `{permission}` permission {place}", self.actor())))
    }

    pub fn require_on(&self, permission: Permission, key: &DocumentKey) -> Result<()> {
        self.require_in(permission, key.namespace.as_ref())
    }

    /// The caller as the writer of `keys`. For a dry run `plan` will do, and keeps stored secrets from it.
    pub(in crate::service) fn writing<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k DocumentKey>,
        dry_run: bool,
    ) -> Result<Caller> {
        let mut is_planning = false;
        for key in keys {
            self.require_on(if dry_run { Permission::Plan } else { to_change(key) }, key)?;
            is_planning |= !self.may_on(to_change(key), key);
        }
        let purpose = match (is_planning, dry_run) {
            (true, _) => Purpose::Plan,
            (false, true) => Purpose::DryRun,
            (false, false) => Purpose::Real,
        };
        Ok(Caller { purpose, ..self.clone() })
    }

    /// The caller as the maker of a dry run to which it adds nothing of its own, so that reading `key` is enough.
    pub(in crate::service) fn looking_ahead(&self, key: &DocumentKey) -> Result<Caller> {
        self.require_on(Permission::Read, key)?;
        let purpose = if self.may_on(to_change(key), key) { Purpose::DryRun } else { Purpose::Plan };
        Ok(Caller { purpose, ..self.clone() })
    }

    pub(in crate::service) fn is_planning(&self) -> bool {
        self.purpose == Purpose::Plan
    }

    /// Whether this caller's dry run must do without the secrets of a document or application.
    pub(in crate::service) fn gets_stand_ins(&self, key: &DocumentKey) -> bool {
        self.is_planning() || self.purpose == Purpose::DryRun && !self.may_on(Permission::Write, key)
    }

    /// Whether the write that this caller is making reaches the document.
    pub(in crate::service) fn reaches(&self, key: &DocumentKey) -> bool {
        self.may_on(if self.is_planning() { Permission::Plan } else { to_change(key) }, key)
    }

    /// `None` stands for the documents that have no namespace.
    pub fn require_in(&self, permission: Permission, namespace: Option<&Name>) -> Result<()> {
        self.require(permission, scope_of(permission, namespace))
    }

    /// The namespaces in which the caller has `permission`, or `None` if that is all of them.
    pub fn namespaces(&self, permission: Permission) -> Option<Vec<&Name>> {
        self.granting(permission).flat_map(|grant| &grant.namespaces).map(|pattern| pattern.only()).collect()
    }

    fn granting(&self, permission: Permission) -> impl Iterator<Item = &Grant> {
        self.grants.iter().filter(move |grant| grant.permissions.iter().any(|held| held.includes(permission)))
    }
}

/// A policy binds every writer, so it is no writer's to change.
fn to_change(key: &DocumentKey) -> Permission {
    if key.kind.is_policy() { Permission::Admin } else { Permission::Write }
}

/// The least that a write takes.
pub(in crate::service) fn to_write(dry_run: bool) -> Permission {
    if dry_run { Permission::Plan } else { Permission::Write }
}

/// A CustomResourceDefinition shapes every namespace's renders: any reader may see it, but changing it takes `*`.
fn scope_of(permission: Permission, namespace: Option<&Name>) -> Scope<'_> {
    match namespace {
        Some(namespace) => Scope::Namespace(namespace),
        None if permission == Permission::Read => Scope::Anywhere,
        None => Scope::Everywhere,
    }
}
