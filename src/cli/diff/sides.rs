//! The two sides of a review: the work tree, and the commit at which it left the base.
//!
//! Nobody has reviewed the work tree, so it has no say in what may be read. That is the checkout, and the mirrors that
//! the base names.

use std::path::Path;

use super::Request;
use super::commit::{Commit, CommitTree};
use crate::cli::Failure;
use crate::cli::diagnostics::printable;
use crate::cli::git::WorkTree;
use crate::cli::repository::{self, Checkout, Cores, mirrors};
use crate::cli::tree::{Disk, Fetching};
use manifestry_engine::gitops::{self, Options, Repository};
use manifestry_engine::model::{Acceptance, Diagnostic};
use manifestry_engine::review::{self, Review};
use manifestry_engine::tree::{Tree, is_within, join, parent};
use manifestry_value::Code;

/// With the name of the base's commit.
pub fn review(request: &Request<'_>, reference: &str) -> Result<(String, Review), Failure> {
    let checkout = repository::find(request.paths)?;
    let paths = checkout.as_ref().map_or(&request.paths.paths[..], |it| std::slice::from_ref(&it.file));
    let (work_tree, within) =
        paths.iter().filter(|it| *it != Path::new("-")).find_map(|it| WorkTree::around(it)).ok_or_else(|| {
            Failure::Usage(format!("--base compares with a commit, and {} is in no Git checkout", paths[0].display()))
        })?;
    let base = work_tree.merge_base(reference)?;
    // A commit cannot be corrected, so a trailer that names no hazard is no error.
    let mut accepted = request.accepted.accept.clone();
    accepted.extend(work_tree.trailers("Accept", &base)?.iter().filter_map(|it| it.trim().parse::<Acceptance>().ok()));
    let top = Disk::around(&work_tree.top)?.1;
    let commit = Commit::new(work_tree, top, &base)?;
    let review = match checkout {
        Some(checkout) => of_repository(&checkout, &commit, &join(&commit.top, &within), &accepted)?,
        None => of_documents(request, &commit, &accepted)?,
    };
    Ok((base, review))
}

/// The disk, with files named from the top of the work tree.
fn disk(commit: &Commit, bounds: Vec<String>) -> Result<Disk, Failure> {
    Ok(Disk::around(&commit.work_tree.top)?.0.within(vec![commit.top.clone()]).bounded(bounds))
}

fn of_repository(checkout: &Checkout, commit: &Commit, file: &str, accepted: &[Acceptance]) -> Result<Review, Failure> {
    let inside = disk(commit, vec![commit.top.clone()])?;
    let read = |tree: &dyn Tree| {
        let found = tree.find(file)?.map(|it| tree.read(&it.path)).transpose()?;
        Ok::<_, Failure>(found.map(|bytes| checkout.read(&bytes, &tree.shown(file))))
    };
    let missing = || Failure::Usage(format!("cannot read {}", printable(file)));
    let root = inside.find(parent(file))?.ok_or_else(missing)?.path;
    let new = match read(&inside)?.ok_or_else(missing)? {
        Ok(repository) => repository,
        Err(report) => return Ok(Review { errors: report.errors, ..Review::default() }),
    };
    let old = read(&CommitTree { commit, disk: &inside, untracked: Vec::new() }).ok().flatten().and_then(Result::ok);
    let trusted = match &old {
        None if commit.is_untracked(file)? => Some(&new),
        old => old.as_ref(),
    };

    // What a pipeline has put beside the commit's files is the same on both sides.
    let mut untracked = Vec::new();
    for path in old.iter().chain([&new]).flat_map(Repository::supplied_paths).map(|it| join(&root, it)) {
        if is_within(&path, &commit.top) && commit.is_untracked(&path)? {
            untracked.push(path);
        }
    }
    let whole = CommitTree { commit, disk: &disk(commit, Vec::new())?, untracked: untracked.clone() };
    let mut bounds = [vec![root.clone()], mirrors(&new, &inside, &root)].concat();
    bounds.extend(trusted.iter().flat_map(|it| mirrors(it, &whole, &root)));

    let (disk, remotes, cores) =
        (disk(commit, bounds.clone())?, checkout.remotes(), Cores::showing("rendering what differs"));
    let base = CommitTree { commit, disk: &disk, untracked };
    let changed = base.differences(&bounds, &cores);
    let (base, head) = (Fetching { local: base, remotes: &remotes }, Fetching { local: &disk, remotes: &remotes });
    let [base, head] = [(old.as_ref().unwrap_or(&new), &base as &dyn Tree), (&new, &head)]
        .map(|(repository, tree)| gitops::Checkout { repository, tree, root: &root });
    // The trees are left for the end of the process, which frees them at once.
    let walks = Box::leak(Box::new(gitops::walk_changes(base, head, &changed, Options::repeatable(&cores))));
    let mut review = review::of_repository(walks.each_ref(), accepted);
    for mirror in
        new.mirrors.iter().filter(|it| disk.find(&join(&root, &it.path)).is_err_and(|it| it.code == Code::Forbidden))
    {
        let message =
            format!("the mirror {} lies outside the checkout, so it is read only once the base names it", mirror.path);
        review.warnings.push(Diagnostic::new(Code::Forbidden, message));
    }
    review.warnings.extend(remotes.take_warnings().into_iter().map(Into::into));
    Ok(review)
}

fn of_documents(request: &Request<'_>, commit: &Commit, accepted: &[Acceptance]) -> Result<Review, Failure> {
    let disk = disk(commit, vec![commit.top.clone()])?;
    let base = CommitTree { commit, disk: &disk, untracked: Vec::new() };
    let loaded = request.paths.gather_sides([&base, &disk], (&commit.work_tree, &commit.top), request.namespace)?;
    Ok(review::of_documents(
        Box::leak(Box::new(loaded)).each_ref(),
        accepted,
        &Cores::showing("rendering what differs"),
    ))
}
