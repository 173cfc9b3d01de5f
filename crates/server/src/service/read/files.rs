//! Reading a stored chart or kustomization: as an archive, as a list, or one file of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::service::view::only;
use crate::service::{Caller, DocumentText, Error, Format, Page, Result, Service};
use crate::store::{blobs, documents, versions};
use manifestry_engine::model::{Digest, DocumentKey, FileList, Permission, Report, Revision};
use manifestry_engine::render::{Access, Input};
use manifestry_value::Node;

/// A revision as `GET` gives it.
pub enum Representation {
    Text(DocumentText),
    Archive(Revision, Vec<u8>),
}

/// A chart, as JSON.
#[derive(Serialize, ToSchema)]
pub struct ChartListing {
    #[serde(flatten)]
    revision: Revision,
    /// Its `Chart.yaml`.
    #[schema(value_type = Object)]
    metadata: serde_json::Value,
    files: Vec<ChartFile>,
}

/// A kustomization, as JSON.
#[derive(Serialize, ToSchema)]
pub struct KustomizationListing {
    #[serde(flatten)]
    revision: Revision,
    /// The folder that is built.
    entry: String,
    /// All that its build reads. What was fetched is in `.remote`.
    files: Vec<ChartFile>,
    /// The symbolic links that its build follows, each with the path that it leads to.
    links: BTreeMap<String, String>,
}

#[derive(Serialize, ToSchema)]
struct ChartFile {
    path: String,
    /// Null, as is `digest`, if the file may hold a secret and you lack `write`.
    #[schema(required)]
    bytes: Option<usize>,
    #[schema(required)]
    digest: Option<Digest>,
}

/// How much any reader may see of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Open,
    Masked,
    Closed,
}

pub struct ListedFile {
    pub path: String,
    pub visibility: Visibility,
    /// Only of an open one.
    pub digest: Option<Digest>,
}

/// A file as a caller may see it.
pub(super) enum Shown {
    Bytes(Vec<u8>),
    Masked(Vec<Node>),
}

/// A chart's files are judged by their names, and so it need not be given.
fn visibility(input: Option<&Input>, path: &str) -> Visibility {
    match input.and_then(Input::kustomization).map(|it| it.access(path)) {
        Some(Access::Open) => Visibility::Open,
        Some(Access::Masked(_)) => Visibility::Masked,
        None if FileList::is_open(path) => Visibility::Open,
        Some(Access::Closed | Access::Secret) | None => Visibility::Closed,
    }
}

impl Service {
    /// Like [`Service::document`], but a chart or kustomization comes as an archive, or as JSON as a list of files.
    pub async fn representation(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: Option<u32>,
        format: Format,
    ) -> Result<Representation> {
        let mut document = self.document(caller, key, number, format).await?;
        if !document.revision.provides().has_files() {
            return Ok(Representation::Text(document));
        }
        let sees_all = caller.may_on(Permission::Write, key);
        if format == Format::Yaml && !sees_all {
            return Err(closed("a component's archive", "`?format=json` lists its files"));
        }
        self.disclose_revisions(caller, vec![&mut document.revision]).await?;
        let _permit = self.admit(caller).await?;
        let input = only(self.view(caller).parse(&[&document.revision]).await?)??;
        self.queue.run(caller, move || represent(document.revision, &input, format, sees_all)).await?
    }

    /// The files of a chart or kustomization in the order of their paths, and the folder that a kustomization builds.
    pub async fn files(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: u32,
    ) -> Result<(Vec<ListedFile>, Option<String>)> {
        let (list, input) = self.file_list(caller, key, number).await?;
        let listed = |(path, digest): (String, Digest)| {
            let visibility = visibility(input.as_deref(), &path);
            ListedFile { path, visibility, digest: (visibility == Visibility::Open).then_some(digest) }
        };
        Ok((list.files.into_iter().map(listed).collect(), list.entry))
    }

    /// Its secrets are masked unless the caller may write it.
    pub async fn file(&self, caller: &Caller, key: &DocumentKey, number: u32, path: &str) -> Result<Vec<u8>> {
        let documents =
            match self.shown_file(caller, (key, number), path, caller.may_on(Permission::Write, key)).await? {
                Shown::Bytes(bytes) => return Ok(bytes),
                Shown::Masked(documents) => documents,
            };
        let write = move || documents.iter().map(Node::to_yaml_as_written).collect::<Result<Vec<_>, _>>();
        Ok(self.queue.run(caller, write).await?.map_err(Report::from)?.join("---\n").into_bytes())
    }

    pub(super) async fn shown_file(
        &self,
        caller: &Caller,
        (key, number): (&DocumentKey, u32),
        path: &str,
        sees_all: bool,
    ) -> Result<Shown> {
        let (list, input) = self.file_list(caller, key, number).await?;
        let absent = || Error::NotFound(format!("revision {number} of {key} has no file {path:?}"));
        let digest = *list.files.get(path).ok_or_else(absent)?;
        if sees_all || visibility(input.as_deref(), path) == Visibility::Open {
            let file = blobs::get(&mut *self.db_for(caller).await?, digest).await?.ok_or_else(absent)?;
            return Ok(Shown::Bytes(self.unpacking.run(caller, move || file.unpack()).await??));
        }
        let advice = match input {
            _ if caller.may_on(Permission::Write, key) => "only the API gives it",
            Some(_) => "`read` gets only the files whose secrets can be masked",
            None => "`read` gets a chart's metadata, values, templates and CRDs",
        };
        let (refusal, path) = (closed(&format!("the file {path:?}"), advice), path.to_owned());
        let masked = move || input?.kustomization()?.access(&path).masked_documents();
        self.queue.run(caller, masked).await?.map(Shown::Masked).ok_or(refusal)
    }

    /// With the revision itself if it is a kustomization, since only its build can tell what is secret.
    async fn file_list(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: u32,
    ) -> Result<(FileList, Option<Arc<Input>>)> {
        caller.require_on(Permission::Read, key)?;
        let (revision, list) = self.stored_text(caller, key, Some(number)).await?;
        if !revision.provides().has_files() {
            let message = format!("revision {number} of {key} is no chart or kustomization, so it has no files");
            return Err(Error::NotFound(message));
        }
        let list = self.unpacking.run(caller, move || list.unpack_file_list()).await??;
        if revision.provides().chart {
            return Ok((list, None));
        }
        let _permit = self.admit(caller).await?;
        Ok((list, Some(only(self.view(caller).parse(&[&revision]).await?)??)))
    }

    /// The newest revision of each version that a pin can choose, highest first.
    pub async fn component_versions(&self, caller: &Caller, key: &DocumentKey) -> Result<Page<Revision>> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        documents::current(&mut db, key).await?.ok_or_else(|| Error::no_document(key))?;
        let mut items = versions::highest_first(&mut db, key).await?;
        drop(db);
        self.disclose_revisions(caller, items.iter_mut().collect()).await?;
        Ok(Page { items, next: None })
    }
}

fn closed(what: &str, advice: &str) -> Error {
    Error::Forbidden(format!("{what} may hold secrets, so it takes the `write` permission; {advice}"))
}

fn represent(revision: Revision, input: &Input, format: Format, sees_all: bool) -> Result<Representation> {
    let none = || Error::internal("reading a component's files", "its revision holds none");
    if format == Format::Yaml {
        let archive = input.package().map(|it| it.archive()).or_else(|| Some(input.kustomization()?.snapshot().pack()));
        let archive = archive.ok_or_else(none)?.map_err(|error| Error::internal("packing a component", error))?;
        return Ok(Representation::Archive(revision, archive));
    }
    let files = input.files().ok_or_else(none)?.iter().map(|(path, bytes)| {
        let shown = Some(bytes).filter(|_| sees_all || visibility(Some(input), path) == Visibility::Open);
        ChartFile { path: path.into(), bytes: shown.map(|it| it.len()), digest: shown.map(|it| Digest::of(&**it)) }
    });
    let (own, files) = (revision.clone(), files.collect());
    let text = match input.package() {
        Some(package) => serde_json::to_string(&ChartListing {
            revision: own,
            metadata: package.chart.metadata.written.to_serde(),
            files,
        }),
        None => {
            let FileList { entry, links, .. } = input.kustomization().ok_or_else(none)?.list().clone();
            serde_json::to_string(&KustomizationListing {
                revision: own,
                entry: entry.unwrap_or_default(),
                files,
                links,
            })
        }
    };
    let text = text.map_err(|error| Error::internal("listing a component's files", error))?;
    Ok(Representation::Text(DocumentText { revision, text, holds_secrets: true }))
}
