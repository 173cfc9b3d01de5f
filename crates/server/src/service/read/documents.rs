//! Reading documents and their revisions.

use serde::Serialize;
use utoipa::ToSchema;

use crate::service::auth::masking;
use crate::service::view::only;
use crate::service::{Caller, Error, Format, Page, Paging, Result, Scope, Service};
use crate::store::{Connection, blobs, documents, holds, ownerships, revisions};
use manifestry_engine::model::{DocumentKey, Hold, Kind, LabelSelector, Labels, Name, Permission, Revision, Secrecy};

/// The one label of a namespace, which Kubernetes also gives to each.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A document's current revision.
#[derive(Debug, Serialize, ToSchema)]
pub struct DocumentSummary {
    #[serde(flatten)]
    pub revision: Revision,
    /// Only on an application that is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// Only if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Name>,
}

/// A test of whether a document is the owner's. Without an owner, all pass.
pub(super) async fn owned_by(
    db: &mut Connection,
    owner: Option<&Name>,
) -> Result<impl Fn(&DocumentKey) -> bool + use<>> {
    let owned = match owner {
        Some(owner) => Some(ownerships::documents(db, owner).await?),
        None => None,
    };
    Ok(move |key: &DocumentKey| owned.as_ref().is_none_or(|owned| owned.binary_search(key).is_ok()))
}

pub struct DocumentText {
    pub revision: Revision,
    pub text: String,
    /// Whether some readers get it masked.
    pub holds_secrets: bool,
}

impl Service {
    /// The namespaces that hold a document and that the caller can read.
    pub async fn namespaces(&self, caller: &Caller, selector: &LabelSelector, paging: &Paging) -> Result<Page<Name>> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let db = &mut self.db_for(caller).await?;
        let wanted = |namespace: &Name| {
            caller.may(Permission::Read, Scope::Namespace(namespace))
                && selector.matches(&Labels::from([(NAME_LABEL.into(), namespace.to_string())]))
        };
        paging
            .collect(Name::clone, wanted, async |after, count| documents::namespaces(db, after.as_ref(), count).await)
            .await
    }

    pub async fn documents(
        &self,
        caller: &Caller,
        kind: Kind,
        namespace: Option<&Name>,
        (selector, owner): (&LabelSelector, Option<&Name>),
        paging: &Paging,
    ) -> Result<Page<DocumentSummary>> {
        caller.require_in(Permission::Read, namespace)?;
        let mut connection = self.db_for(caller).await?;
        let db = &mut *connection;
        let is_owned = owned_by(db, owner).await?;
        let fetch =
            async |after: Option<Name>, count| documents::list(db, kind, namespace, after.as_ref(), count).await;
        let selected = |revision: &Revision| selector.matches(&revision.labels) && is_owned(&revision.key);
        let Page { mut items, next } = paging.collect(|revision| revision.key.name.clone(), selected, fetch).await?;

        let applications = items.iter().filter(|_| kind == Kind::Application).map(|revision| revision.key.clone());
        let mut holds = holds::active(db, &Vec::from_iter(applications)).await?;
        let mut owners = ownerships::of(db, &Vec::from_iter(items.iter().map(|revision| revision.key.clone()))).await?;
        drop(connection);
        self.disclose_revisions(caller, items.iter_mut().collect()).await?;
        let summary = |revision: Revision| DocumentSummary {
            owner: owners.remove(&revision.key).and_then(|it| it.owner),
            hold: holds.remove(&revision.key),
            revision,
        };
        Ok(Page { items: items.into_iter().map(summary).collect(), next })
    }

    /// Newest first. They outlive a deletion.
    pub async fn revisions(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Page<Revision>> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let fetch = async |below, count| revisions::list(&mut db, key, below, count).await;
        let mut page = paging.collect(|revision: &Revision| revision.revision, |_| true, fetch).await?;
        if page.items.is_empty() && paging.cursor.is_none() {
            return Err(Error::no_document(key));
        }
        drop(db);
        self.disclose_revisions(caller, page.items.iter_mut().collect()).await?;
        Ok(page)
    }

    /// The text of revision `number`, or of the current one. Its secrets are masked unless the caller may write it.
    pub async fn document(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: Option<u32>,
        format: Format,
    ) -> Result<DocumentText> {
        caller.require_on(Permission::Read, key)?;
        let (revision, text) = self.stored_text(caller, key, number).await?;
        let secrecy = self.secrets_in(caller, &revision).await?;
        let holds_secrets = !secrecy.is_empty();
        let hidden = if caller.may_on(Permission::Write, key) { Secrecy::default() } else { secrecy };
        let text =
            self.unpacking.run(caller, move || masking::document_text(text.unpack_text()?, &hidden, format)).await??;
        Ok(DocumentText { revision, text, holds_secrets })
    }

    /// All that is secret in a revision's text.
    pub(super) async fn secrets_in(&self, caller: &Caller, revision: &Revision) -> Result<Secrecy> {
        Ok(masking::secrecy_of(revision, only(self.view(caller).secrecy(&[revision]).await?)?))
    }

    pub(super) async fn stored_text(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: Option<u32>,
    ) -> Result<(Revision, blobs::Blob)> {
        let mut db = self.db_for(caller).await?;
        let revision = match number {
            None => documents::current(&mut db, key).await?.ok_or_else(|| Error::no_document(key))?,
            Some(number) => revisions::get(&mut db, key, number)
                .await?
                .ok_or_else(|| Error::NotFound(format!("there is no revision {number} of {key}")))?,
        };
        let text = blobs::get(&mut db, revision.digest).await?.filter(|_| !revision.erased);
        let text =
            text.ok_or_else(|| Error::Erased(format!("revision {} of {key} has been erased", revision.revision)))?;
        Ok((revision, text))
    }
}
