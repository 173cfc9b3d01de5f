//! Reading a stored chart: as an archive, as a list, or one file of it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::service::view::only;
use crate::service::{Caller, DocumentText, Error, Format, Page, Result, Service};
use crate::store::{blobs, documents, versions};
use manifestry_engine::model::{Digest, DocumentKey, FileList, Permission, Revision};
use manifestry_engine::render::Input;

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

#[derive(Serialize, ToSchema)]
struct ChartFile {
    path: String,
    /// Null, as is `digest`, if the file takes `write` and you do not have that.
    #[schema(required)]
    bytes: Option<usize>,
    #[schema(required)]
    digest: Option<Digest>,
}

impl Service {
    /// Like [`Service::document`], but a chart comes as an archive, or as JSON as a [`ChartListing`].
    pub async fn representation(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: Option<u32>,
        format: Format,
    ) -> Result<Representation> {
        let mut document = self.document(caller, key, number, format).await?;
        if !document.revision.provides().chart {
            return Ok(Representation::Text(document));
        }
        let sees_all = caller.may_on(Permission::Write, key);
        if format == Format::Yaml && !sees_all {
            return Err(closed("a chart's archive", "`?format=json` lists its files"));
        }
        self.disclose_revisions(caller, vec![&mut document.revision]).await?;
        let _permit = self.admit(caller).await?;
        let input = only(self.view(caller).parse(&[&document.revision]).await?)??;
        self.queue.run(caller, move || represent(document.revision, &input, format, sees_all)).await?
    }

    /// The revision of a chart, with its files' names. Show only the digests of those that are open.
    pub async fn chart_files(&self, caller: &Caller, key: &DocumentKey, number: u32) -> Result<(Revision, FileList)> {
        caller.require_on(Permission::Read, key)?;
        let (revision, list) = self.stored_text(caller, key, Some(number)).await?;
        if !revision.provides().chart {
            return Err(Error::NotFound(format!("revision {number} of {key} is no chart, so it has no files")));
        }
        Ok((revision, self.unpacking.run(caller, move || list.unpack_file_list()).await??))
    }

    pub async fn chart_file(&self, caller: &Caller, key: &DocumentKey, number: u32, path: &str) -> Result<Vec<u8>> {
        let (_, list) = self.chart_files(caller, key, number).await?;
        let absent = || Error::NotFound(format!("revision {number} of {key} has no file {path:?}"));
        let digest = *list.files.get(path).ok_or_else(absent)?;
        if !FileList::is_open(path) && !caller.may_on(Permission::Write, key) {
            return Err(closed(
                &format!("the file {path:?}"),
                "`read` gets a chart's metadata, values, templates and CRDs",
            ));
        }
        let file = blobs::get(&mut *self.db_for(caller).await?, digest).await?.ok_or_else(absent)?;
        Ok(self.unpacking.run(caller, move || file.unpack()).await??)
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
    let package = input.package().ok_or_else(|| Error::internal("reading a chart", "its revision holds none"))?;
    if format == Format::Yaml {
        let archive = package.archive().map_err(|error| Error::internal("packing a chart", error))?;
        return Ok(Representation::Archive(revision, archive));
    }
    let files = package.files.iter().map(|(path, bytes)| {
        let shown = Some(bytes).filter(|_| sees_all || FileList::is_open(path));
        ChartFile { path: path.into(), bytes: shown.map(|it| it.len()), digest: shown.map(|it| Digest::of(&**it)) }
    });
    let metadata = package.chart.metadata.written.to_serde();
    let listing = ChartListing { revision: revision.clone(), metadata, files: files.collect() };
    let text = serde_json::to_string(&listing).map_err(|error| Error::internal("listing a chart", error))?;
    Ok(Representation::Text(DocumentText { revision, text, holds_secrets: true }))
}
