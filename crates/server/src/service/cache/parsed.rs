//! Stored revisions, parsed and compiled once and kept while memory allows.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::weighted_cache;
use crate::service::Result;
use crate::service::error::failure;
use crate::service::view::View;
use crate::store;
use crate::store::blobs::Blob;
use manifestry_engine::model::{Diagnostic, Digest, DocumentKey, FileList, Kind, Report, Revision};
use manifestry_engine::render::{Files, Input};
use manifestry_value::Code;

/// Counted in bytes of text. The trees take some ten times as much.
const CAPACITY: u64 = 16 << 20;
/// The same for charts, which take about three times their files' size, and for kustomizations.
const CHART_CAPACITY: u64 = 64 << 20;
/// A kustomization keeps its files as trees, and what it built of them.
const KUSTOMIZATION_WEIGHT: usize = 5;

/// A revision's tree, or why it has none: it was erased, or this version no longer accepts it.
pub type Parsed = Result<Arc<Input>, Report>;

/// Everything that a tree depends on, so that a write which is rolled back leaves nothing wrong behind.
type Key = (DocumentKey, u32, Digest);
type Shelf = Cache<Key, Arc<Input>, ByTextLength>;

pub struct ParsedCache {
    documents: Shelf,
    /// Apart, since one chart can be as large as all other documents.
    charts: Shelf,
}

#[derive(Clone)]
struct ByTextLength;

impl Weighter<Key, Arc<Input>> for ByTextLength {
    fn weight(&self, _: &Key, input: &Arc<Input>) -> u64 {
        let files: usize = input.files().into_iter().flat_map(Files::iter).map(|(_, bytes)| bytes.len()).sum();
        let trees = input.kustomization().map_or(files, |it| files.max(it.built_bytes()) * KUSTOMIZATION_WEIGHT);
        (input.document.text().len() + 256 + trees) as u64
    }
}

impl ParsedCache {
    pub fn new() -> ParsedCache {
        let (documents, charts) =
            (weighted_cache(CAPACITY, ByTextLength), weighted_cache(CHART_CAPACITY, ByTextLength));
        ParsedCache { documents, charts }
    }

    fn shelf(&self, revision: &Revision) -> &Shelf {
        if revision.provides().has_files() { &self.charts } else { &self.documents }
    }
}

fn key(revision: &Revision) -> Key {
    (revision.key.clone(), revision.revision, revision.digest)
}

impl View<'_> {
    /// One result for each revision, in order.
    pub async fn parse(&mut self, revisions: &[&Revision]) -> Result<Vec<Parsed>> {
        let cache = &self.service.parsed;
        let known = |revision: &&Revision| match revision.erased {
            true => Some(Err(erased(revision))),
            false => cache.shelf(revision).get(&key(revision)).map(Ok),
        };
        let mut parsed = Vec::from_iter(revisions.iter().map(known));
        let missing = Vec::from_iter((0..parsed.len()).filter(|at| parsed[*at].is_none()));

        let texts = self.blobs(missing.iter().map(|at| revisions[*at].digest).collect()).await?;
        let mut work = Vec::new();
        for revision in missing.iter().map(|at| revisions[*at]) {
            let stored = match texts.get(&revision.digest).cloned() {
                Some(list) if revision.provides().has_files() => self.listed_files(list).await?,
                text => text.map(Stored::Text),
            };
            work.push((revision.clone(), stored));
        }
        let fresh = self.compute(work, |(revision, stored)| match stored {
            Some(stored) => stored.read(&revision),
            None => Ok(Err(erased(&revision))),
        });
        for (at, input) in missing.into_iter().zip(fresh.await?) {
            if let Ok(input) = parsed[at].insert(input?) {
                cache.shelf(revisions[at]).insert(key(revisions[at]), input.clone());
            }
        }
        Ok(parsed.into_iter().flatten().collect())
    }

    /// Nothing if an erasure has taken one meanwhile.
    async fn listed_files(&mut self, list: Blob) -> Result<Option<Stored>> {
        let list = self.compute_one(list, |list| list.unpack_file_list()).await??;
        let blobs = self.blobs(list.files.values().copied().collect()).await?;
        let files: Option<_> = list.files.values().map(|digest| blobs.get(digest).cloned()).collect();
        Ok(files.map(|files| Stored::Files(list, files)))
    }
}

enum Stored {
    Text(Blob),
    /// In the order of the list.
    Files(FileList, Vec<Blob>),
}

impl Stored {
    fn read(self, Revision { key, revision, .. }: &Revision) -> store::Result<Parsed> {
        let input = match self {
            Stored::Text(text) if key.kind == Kind::GeneratedValues => {
                Input::from_generated_values(&text.unpack_text()?, key)
            }
            Stored::Text(text) => Input::from_revision(&text.unpack_text()?, key.namespace.as_ref(), *revision),
            Stored::Files(list, blobs) => {
                let mut files = Files::default();
                for (name, blob) in list.files.keys().zip(blobs) {
                    files.share(name, Arc::new(blob.unpack()?));
                }
                match list.entry {
                    Some(_) => Ok(Input::from_stored_kustomization(list, files, key, *revision)),
                    None => Input::from_stored_chart(files, key, *revision, None),
                }
            }
        };
        Ok(input.map(Arc::new))
    }
}

fn erased(revision: &Revision) -> Report {
    failure(Diagnostic::new(
        Code::Erased,
        format!("revision {} of {} has been erased", revision.revision, revision.key),
    ))
}
