//! From a token's secret, or an ID token, to a [`Caller`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use quick_cache::sync::Cache;

use super::identity::{self, trust::IdentityFile};
use crate::service::{Caller, Error, Requester, Result, Service};
use crate::store::tokens;
use manifestry_engine::model::{Checkpoint, Digest, Grant, NamespacePattern, Permission, Time};

pub const ADMIN: &str = "admin";
pub const LOCAL: &str = "local";

const MISSING: Error = Error::Unauthenticated("this needs a token; send it as `Authorization: Bearer TOKEN`");

pub struct Authenticator {
    admin_token: Option<Digest>,
    identity_file: Option<IdentityFile>,
    /// Once set, it stays set: no revocation opens a server again.
    protected: AtomicBool,
    /// The head under which the database was last seen to have no tokens.
    open_at: std::sync::Mutex<Option<Checkpoint>>,
    known: Cache<Digest, (Caller, Option<Time>)>,
    everything: Arc<[Grant]>,
}

impl Authenticator {
    pub fn new(admin_token: Option<&str>, identity_file: Option<IdentityFile>) -> Authenticator {
        Authenticator {
            admin_token: admin_token.map(Digest::of),
            protected: AtomicBool::new(admin_token.is_some() || identity_file.is_some()),
            identity_file,
            open_at: Default::default(),
            known: Cache::new(4096),
            everything: Arc::new([Grant {
                namespaces: vec![NamespacePattern::ALL],
                permissions: vec![Permission::Admin],
            }]),
        }
    }

    /// Whether the server was started with a way in that needs no stored token.
    pub fn has_other_way_in(&self) -> bool {
        self.admin_token.is_some() || self.identity_file.is_some()
    }

    fn superuser(&self, actor: &str, head: Checkpoint) -> Caller {
        Caller::new(Requester::new(actor.into()), self.everything.clone(), head)
    }
}

impl Service {
    pub(in crate::service) fn identity_file(&self) -> Option<&IdentityFile> {
        self.authenticator.identity_file.as_ref()
    }

    /// The quick half of [`Service::is_open`], which asks no database.
    pub fn is_known_to_be_protected(&self) -> bool {
        self.authenticator.protected.load(Ordering::Relaxed)
    }

    /// Whether requests need no token, because none was ever set or made.
    pub async fn is_open(&self) -> Result<bool> {
        Ok(!self.is_known_to_be_protected() && self.is_open_at(self.head.read().await?).await?)
    }

    pub async fn authenticate(&self, secret: Option<&str>) -> Result<Caller> {
        if secret.is_none() && self.is_known_to_be_protected() {
            return Err(MISSING);
        }
        let head = self.head.read().await?;
        if self.is_open_at(head).await? {
            return Ok(self.authenticator.superuser(LOCAL, head));
        }
        // Digests are compared, so the time that takes says nothing about the secret.
        let secret = secret.ok_or(MISSING)?;
        let digest = Digest::of(secret);
        if self.authenticator.admin_token == Some(digest) {
            return Ok(self.authenticator.superuser(ADMIN, head));
        }
        if let Some(file) = self.identity_file().filter(|_| identity::is_id_token(secret)) {
            let admitted = self.admit_id_token(&file.trust(), secret, digest).await?;
            let caller = Caller::new(Requester::new(admitted.actor.clone()), admitted.grants.clone(), head);
            return Ok(Caller { attested: Some(admitted.attested.clone()), ..caller });
        }
        match self.find_token(digest, head).await? {
            (_, Some(expiry)) if expiry.timestamp() <= Timestamp::now() => {
                Err(Error::Unauthenticated("the token has expired"))
            }
            (caller, _) => Ok(caller),
        }
    }

    async fn find_token(&self, secret: Digest, head: Checkpoint) -> Result<(Caller, Option<Time>)> {
        if let Some(known) = self.authenticator.known.get(&secret).filter(|(caller, _)| caller.head == head) {
            return Ok(known);
        }
        let token = tokens::by_secret(&mut self.db().await?, secret).await?;
        let token = token.ok_or(Error::Unauthenticated("the token is unknown or has been revoked"))?;
        let requester = Requester::new(token.name.as_str().into());
        let known = (Caller::new(requester, token.grants.into(), head), token.expires_at);
        self.authenticator.known.insert(secret, known.clone());
        Ok(known)
    }

    async fn is_open_at(&self, head: Checkpoint) -> Result<bool> {
        let open_at = || self.authenticator.open_at.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if self.is_known_to_be_protected() {
            return Ok(false);
        }
        if *open_at() == Some(head) {
            return Ok(true);
        }
        if tokens::ever_made(&mut self.db().await?, None).await? {
            self.authenticator.protected.store(true, Ordering::Relaxed);
            return Ok(false);
        }
        *open_at() = Some(head);
        Ok(true)
    }
}
