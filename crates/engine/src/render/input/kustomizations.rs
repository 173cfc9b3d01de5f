//! Which of an archive's kustomizations are components.

use crate::render::stages::kustomization::Work;
use crate::render::{Batch, Kustomization, Snapshot};
use crate::tree::{self, Tree};
use manifestry_value::{Code, Fault};

/// How many an error names.
const MOST_NAMED: usize = 10;

/// Builds those at `paths`, or else the one that no other uses, for as long as `take` wants more. Adds to `work`.
pub(super) fn build_each(
    snapshot: &Snapshot,
    paths: &[String],
    work: Work,
    take: &mut dyn FnMut(Kustomization) -> bool,
) -> Result<Work, Fault> {
    let (all, mut batch) = (snapshot.kustomizations(), Batch::new(snapshot, false));
    batch.work = work;
    let chosen = |path: &String| {
        let folder =
            snapshot.find(&tree::join("/", path))?.map(|it| it.path).filter(|it| all.binary_search(it).is_ok());
        let message = || format!("the archive has no kustomization at {path:?}; it has {}", listed(&all));
        folder.ok_or_else(|| Fault::new(Code::NotFound, message()))
    };
    let mut folders = paths.iter().map(chosen).collect::<Result<Vec<_>, _>>()?;
    if folders.is_empty() {
        folders = if all.len() == 1 { all.clone() } else { batch.unused(&all)? };
        if folders.len() != 1 {
            let candidates = listed(if folders.is_empty() { &all } else { &folders });
            let message = format!("give the path of the kustomization to build (over HTTP, as `?path=`): {candidates}");
            return Err(Fault::new(Code::InvalidDocument, message));
        }
    }
    folders.iter().all(|folder| take(batch.build(folder).0));
    Ok(batch.work)
}

fn listed(folders: &[String]) -> String {
    let names = folders.iter().take(MOST_NAMED).map(|it| if it == "/" { "." } else { &it[1..] });
    Vec::from_iter(names.chain((folders.len() > MOST_NAMED).then_some("…"))).join(", ")
}
