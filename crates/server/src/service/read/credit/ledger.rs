//! The credits of one revision, from those of its parent and the two texts.

use indexmap::IndexMap;

use crate::service::view::View;
use crate::service::{Error, Result};
use crate::store;
use crate::store::blobs::Blob;
use manifestry_engine::model::{Digest, Revision};
use manifestry_engine::render::{Credit, Credits, Outline};

/// A component's files by their paths, or a document's one text under none.
type Texts = IndexMap<Option<String>, Digest>;

pub(super) struct Ledger {
    pub texts: Texts,
    /// One for each of `texts`.
    pub credits: Vec<Credits>,
    /// A chart's file of the same name has other parts.
    is_kustomization: bool,
}

/// A row of the index: a revision's `seq`, and its credits.
pub(super) type Entry = (u64, String);

impl Ledger {
    pub fn to_row(&self) -> String {
        serde_json::to_string(&self.credits).expect("it holds only numbers")
    }
}

impl View<'_> {
    /// Goes back to the nearest revision that has a row, and from there forward. Adds to `made` the rows that were missing.
    pub(super) async fn ledger(&mut self, revision: &Revision, made: &mut Vec<Entry>) -> Result<Ledger> {
        let (mut missing, mut next, mut ledger) = (Vec::new(), Some(revision.clone()), None);
        while let Some(revision) = next.take() {
            let fresh = made.iter().rev().find(|(seq, _)| *seq == revision.seq).map(|(_, row)| row.clone());
            let row = if fresh.is_some() { fresh } else { self.stored_credits(&revision).await? };
            // A row that cannot be read is as good as none, and `verify` reports it.
            if let Some(credits) = row.and_then(|row| serde_json::from_str(&row).ok()) {
                let is_kustomization = revision.provides().kustomization;
                ledger = Some(Ledger { texts: self.texts_of(&revision).await?, credits, is_kustomization });
                break;
            }
            let parent = self.parent_of(&revision).await?;
            next = parent.revision;
            missing.push((revision, parent.skips_erased));
        }
        for (revision, skips_erased) in missing.into_iter().rev() {
            let own = self.ledger_after(ledger.as_ref(), &revision, skips_erased).await?;
            made.extend((revision.revision > 1).then(|| (revision.seq, own.to_row())));
            ledger = Some(own);
        }
        ledger.ok_or_else(|| Error::internal("crediting", "a revision got no credits"))
    }

    pub(super) async fn ledger_after(
        &mut self,
        parent: Option<&Ledger>,
        revision: &Revision,
        skips_erased: bool,
    ) -> Result<Ledger> {
        let own = Credit { revision: revision.revision, shift: 0, is_uncertain: skips_erased };
        let texts = self.texts_of(revision).await?;
        let (mut credits, mut changed, is_kustomization) = (Vec::new(), Vec::new(), revision.provides().kustomization);
        for (at, (path, digest)) in texts.iter().enumerate() {
            let before = parent.filter(|it| it.is_kustomization == is_kustomization).and_then(|parent| {
                let (at, _, digest) = parent.texts.get_full(path)?;
                Some((*digest, parent.credits.get(at)?))
            });
            credits.push(before.map_or_else(|| Credits::all(own), |(_, credits)| credits.clone()));
            changed.extend(before.filter(|(old, _)| old != digest).map(|(old, _)| (at, path.clone(), [old, *digest])));
        }

        let blobs = self.blobs(changed.iter().flat_map(|(.., digests)| *digests).collect()).await?;
        let mut work = Vec::new();
        for (at, path, digests) in changed {
            let [old, new] = digests.map(|digest| blobs.get(&digest).cloned().ok_or_else(|| erased(revision)));
            work.push((at, path, credits[at].clone(), old?, new?));
        }
        let outline_of = outliner(revision);
        let carry = move |(at, path, credits, old, new): (usize, Option<String>, Credits, Blob, Blob)| {
            let outline = |blob: Blob| blob.unpack().map(|bytes| outline_of(path.as_deref(), &bytes));
            Ok::<_, store::Error>((at, credits.carried(&outline(old)?, &outline(new)?, own)))
        };
        for carried in self.compute(work, carry).await? {
            let (at, carried) = carried?;
            credits[at] = carried;
        }
        Ok(Ledger { texts, credits, is_kustomization })
    }

    async fn texts_of(&mut self, revision: &Revision) -> Result<Texts> {
        if !revision.provides().has_files() {
            return Ok(Texts::from([(None, revision.digest)]));
        }
        let list = self.blobs(vec![revision.digest]).await?.remove(&revision.digest).ok_or_else(|| erased(revision))?;
        let list = self.compute_one(list, |list| list.unpack_file_list()).await??;
        Ok(list.files.into_iter().map(|(path, digest)| (Some(path), digest)).collect())
    }
}

/// Cuts a text into parts, given its path in its revision.
pub(super) type Outliner = fn(Option<&str>, &[u8]) -> Outline;

pub(super) fn outliner(revision: &Revision) -> Outliner {
    if revision.provides().kustomization { Outline::in_kustomization } else { Outline::of }
}

fn erased(revision: &Revision) -> Error {
    Error::Erased(format!("a revision of {} was erased meanwhile; ask again", revision.key))
}
