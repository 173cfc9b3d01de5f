//! Making, listing and deleting webhooks.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::commit::transaction::Write;
use crate::service::outbound;
use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service, WriteOptions};
use crate::store::webhooks;
use manifestry_engine::model::{Name, NamespacePattern, Permission, Webhook};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    pub name: Name,
    /// Where to `POST`: an `http` or `https` URL.
    pub url: String,
    /// The key of both signatures. No answer shows it.
    #[schema(min_length = 1)]
    pub secret: String,
    /// Whose records to announce; by default, those of all.
    #[schema(min_items = 1)]
    pub namespaces: Option<Vec<NamespacePattern>>,
}

impl Service {
    pub async fn create_webhook(
        self: &Arc<Self>,
        caller: &Caller,
        new: NewWebhook,
        options: WriteOptions,
    ) -> Result<Webhook> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        new.check().map_err(|problem| Error::Malformed(problem.into()))?;
        let webhook = self.write(caller, options, |write| Box::pin(create(write, new))).await?;
        self.dispatcher.enable();
        Ok(webhook)
    }

    /// By name.
    pub async fn webhooks(&self, caller: &Caller, paging: &Paging) -> Result<Page<Webhook>> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        let db = &mut self.db().await?;
        let fetch = async |after: Option<Name>, count| webhooks::list(db, after.as_ref(), count).await;
        let mut page = paging.collect(|webhook: &Webhook| webhook.name.clone(), |_| true, fetch).await?;
        page.items.iter_mut().for_each(|webhook| webhook.url = outbound::without_credentials(&webhook.url));
        Ok(page)
    }

    pub async fn delete_webhook(self: &Arc<Self>, caller: &Caller, name: Name, options: WriteOptions) -> Result<()> {
        caller.require(Permission::Admin, Scope::Everywhere)?;
        let options = WriteOptions { dry_run: false, ..options };
        self.write(caller, options, |write| Box::pin(delete(write, name))).await
    }
}

impl NewWebhook {
    fn check(&self) -> Result<(), &'static str> {
        // The parser ignores whatever follows a `#`.
        if self.url.contains(char::is_control) || outbound::parse_url(&self.url).is_none() {
            Err("`url` must be an http:// or https:// URL")
        } else if self.secret.is_empty() || self.secret.contains(char::is_control) {
            Err("`secret` must be text with no line end or other control character")
        } else if self.namespaces.as_ref().is_some_and(Vec::is_empty) {
            Err("`namespaces` must name at least one, or `*`")
        } else {
            Ok(())
        }
    }
}

async fn create(mut write: Write<'_>, new: NewWebhook) -> Result<Webhook> {
    let NewWebhook { name, url, secret, namespaces } = new;
    if webhooks::get(write.db, &name).await?.is_some() {
        return Err(Error::Conflict(format!("there is a webhook {name} already; delete it first")));
    }
    let (namespaces, created_at) = (namespaces.unwrap_or(vec![NamespacePattern::ALL]), write.journal.at());
    webhooks::add(&mut write.journal, &name, &url, &secret, &namespaces);
    write.save().await?;
    Ok(Webhook {
        name,
        url: outbound::without_credentials(&url),
        namespaces,
        created_at,
        pending: 0,
        failures: 0,
        last_error: None,
        last_failed_at: None,
        last_delivered_at: None,
    })
}

async fn delete(mut write: Write<'_>, name: Name) -> Result<()> {
    webhooks::get(write.db, &name).await?.ok_or_else(|| Error::NotFound(format!("there is no webhook {name}")))?;
    webhooks::remove(write.db, &mut write.journal, &name).await?;
    write.save().await
}
