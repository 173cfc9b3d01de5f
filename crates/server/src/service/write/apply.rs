//! Storing documents: all of a request's, with the renders that follow from them, or none.

use std::sync::Arc;

use bytes::Bytes;

use super::outcome::Applied;
use super::owners::Owning;
use super::submission::Submission;
use crate::service::auth::caller::to_write;
use crate::service::{Caller, Error, Result, Scope, Service, WriteOptions};
use manifestry_engine::model::{Acceptance, DocumentKey, Name, Permission};
use manifestry_engine::render::{Input, Reader};
use manifestry_value::Code;

/// What a writer believes the current revision to be.
#[derive(Clone, Debug, Default)]
pub enum Precondition {
    #[default]
    None,
    Absent,
    Present,
    OneOf(Vec<u32>),
}

impl Precondition {
    pub(in crate::service) fn check(&self, key: &DocumentKey, current: Option<u32>) -> Result<()> {
        let holds = match self {
            Precondition::None => true,
            Precondition::Absent => current.is_none(),
            Precondition::Present => current.is_some(),
            Precondition::OneOf(revisions) => current.is_some_and(|current| revisions.contains(&current)),
        };
        match current {
            _ if holds => Ok(()),
            Some(current) => Err(Error::PreconditionFailed(format!("{key} is at revision {current}; read it again"))),
            None => Err(Error::PreconditionFailed(format!("there is no {key}"))),
        }
    }
}

impl Service {
    /// `namespace` is for the documents that name none.
    pub async fn apply(
        self: &Arc<Self>,
        caller: &Caller,
        body: Bytes,
        namespace: Option<Name>,
        mut options: WriteOptions,
        owning: Owning,
    ) -> Result<Applied> {
        caller.require(to_write(options.dry_run), Scope::Anywhere)?;
        owning.check()?;
        options
            .accepted
            .extend(owning.allow_mass_delete.then_some(Acceptance { code: Code::MassDelete, application: None }));
        let _permit = self.admit_dry_run(caller, &options).await?;
        let mut submission =
            self.queue.run(caller, move || Submission::read(Reader::default(), &body, namespace)).await??;
        if owning.prune && submission.documents.is_empty() {
            return Err(Error::Malformed(
                "the body holds no documents, so `prune` would delete all of the owner's".into(),
            ));
        }
        submission.owning = owning;
        self.submit(caller, submission, options).await
    }

    /// Applies a body that must hold the document `key` and no other.
    pub async fn put(
        self: &Arc<Self>,
        caller: &Caller,
        key: &DocumentKey,
        body: Bytes,
        precondition: Precondition,
        options: WriteOptions,
        owning: Owning,
    ) -> Result<Applied> {
        caller.require_on(to_write(options.dry_run), key)?;
        owning.check()?;
        let _permit = self.admit_dry_run(caller, &options).await?;
        let (reader, namespace) = (Reader::for_component(key.name.clone()), key.namespace.clone());
        let mut submission = self.queue.run(caller, move || Submission::read(reader, &body, namespace)).await??;
        (submission.precondition, submission.owning) = (precondition, owning);
        let found = match &submission.documents[..] {
            [only] if only.input.document.key == *key => {
                return self.submit(caller, submission, options).await;
            }
            [only] if only.input.kustomization().is_some() => format!(
                "{}; a kustomization is named by its annotation `manifestry/name`, or else by its folder",
                only.input.document.key
            ),
            [only] => only.input.document.key.to_string(),
            [] => "no document of that kind".into(),
            several => format!("{} documents; send several to /v1/apply", several.len()),
        };
        Err(Error::Malformed(format!("the URL names {key}, but the body holds {found}")))
    }

    async fn submit(
        self: &Arc<Self>,
        caller: &Caller,
        submission: Submission,
        options: WriteOptions,
    ) -> Result<Applied> {
        let (inputs, dry_run) = (|| submission.documents.iter().map(|sent| &sent.input), options.dry_run);
        let caller = caller.writing(inputs().map(|input| &input.document.key), dry_run)?;
        inputs().try_for_each(|input| require_references(&caller, input))?;
        self.perform(&caller, options, submission).await?.answer(self.view(&caller), &caller, dry_run).await
    }
}

/// Using another namespace's document shows its content, so it takes the permission to read it.
pub(super) fn require_references(caller: &Caller, input: &Input) -> Result<()> {
    input.document.references().try_for_each(|reference| caller.require_on(Permission::Read, &reference.key))
}
