//! Making, listing and revoking tokens.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::commit::transaction::Write;
use crate::service::auth::authenticate::{ADMIN, LOCAL};
use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service, WriteOptions};
use crate::store::tokens;
use manifestry_engine::model::{Digest, Grant, Name, NamespacePattern, Permission, Time, Token};

/// Lets secret scanners recognise a token.
const PREFIX: &str = "mfy_";

#[derive(Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewToken {
    /// Records and events name the token as their actor, so a name can be used only once.
    pub name: Name,
    #[schema(min_items = 1)]
    pub grants: Vec<Grant>,
    pub expires_at: Option<Time>,
}

#[derive(Serialize, ToSchema)]
pub struct IssuedToken {
    #[serde(flatten)]
    pub description: Token,
    /// The secret. Only its digest is stored, so this is the one time that it is shown.
    pub token: String,
}

impl Service {
    pub async fn create_token(
        self: &Arc<Self>,
        caller: &Caller,
        new: NewToken,
        options: WriteOptions,
    ) -> Result<IssuedToken> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        if new.grants.is_empty() || new.grants.iter().any(|it| it.namespaces.is_empty() || it.permissions.is_empty()) {
            return Err(Error::Malformed("a token needs a grant, and each grant a namespace and a permission".into()));
        }
        self.write(caller, options, |write| Box::pin(create(write, new))).await
    }

    /// Those that have not been revoked, by name.
    pub async fn tokens(&self, caller: &Caller, paging: &Paging) -> Result<Page<Token>> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        let db = &mut self.db().await?;
        let fetch = async |after: Option<Name>, count| tokens::list(db, after.as_ref(), count).await;
        paging.collect(|token: &Token| token.name.clone(), |_| true, fetch).await
    }

    pub async fn revoke_token(self: &Arc<Self>, caller: &Caller, name: Name, options: WriteOptions) -> Result<()> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        self.write(caller, options, |write| Box::pin(revoke(write, name))).await
    }
}

async fn create(mut write: Write<'_>, new: NewToken) -> Result<IssuedToken> {
    let NewToken { name, grants, expires_at } = new;
    if [ADMIN, LOCAL].contains(&name.as_str()) {
        return Err(Error::Conflict(format!("the name {name} is reserved for the server's own actor; choose another")));
    }
    if tokens::ever_made(write.db, Some(&name)).await? {
        return Err(Error::Conflict(format!(
            "the name {name} has been used; choose another, so the history stays clear"
        )));
    }
    let now = write.journal.at();
    if !write.service.authenticator.has_other_way_in() && !tokens::ever_made(write.db, None).await? {
        let is_admin =
            |it: &Grant| it.permissions.contains(&Permission::Admin) && it.namespaces.contains(&NamespacePattern::ALL);
        if !grants.iter().any(is_admin) || expires_at.is_some_and(|expiry| expiry <= now) {
            let advice =
                "the first token closes the server to everyone else, so it must be unexpired and have `admin` on `*`";
            return Err(Error::Malformed(advice.into()));
        }
    }

    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| Error::internal("making a token", error.to_string()))?;
    let secret = format!("{PREFIX}{}", hex::encode(random));
    let token = Token { name, grants, expires_at, created_at: now, created_by: write.caller.actor().to_string() };
    tokens::add(&mut write.journal, &token, Digest::of(&secret));
    write.save().await?;
    Ok(IssuedToken { description: token, token: secret })
}

async fn revoke(mut write: Write<'_>, name: Name) -> Result<()> {
    tokens::by_name(write.db, &name).await?.ok_or_else(|| Error::NotFound(format!("there is no token {name}")))?;
    tokens::revoke(&mut write.journal, &name);
    write.save().await
}
