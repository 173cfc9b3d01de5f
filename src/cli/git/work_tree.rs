//! A Git work tree. Only commands that read objects and references run in it: any that compares files with the index,
//! such as `git status`, may run the filters that the repository's attributes name.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::Git;
use manifestry_value::{Code, Fault};

pub(in crate::cli) struct WorkTree {
    /// With no links in it.
    pub top: PathBuf,
    pub git: Git,
}

impl WorkTree {
    /// The one that `path` is in, and the way to it from the top. No link within a work tree is followed here.
    ///
    /// A commit can hold no `.git`, but can hold a folder that git would take for a bare repository, with settings of
    /// its own. So git is not asked.
    pub fn around(path: &Path) -> Option<(WorkTree, String)> {
        let mut whole = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        Self::above(&whole).or_else(|| Self::above(&whole.canonicalize().ok()?))
    }

    fn above(whole: &Path) -> Option<(WorkTree, String)> {
        let mut top = None;
        for folder in Vec::from_iter(whole.ancestors()).into_iter().rev() {
            if top.is_some() && folder.is_symlink() {
                break;
            }
            top = folder.join(".git").exists().then_some(folder).or(top);
        }
        let within = whole.strip_prefix(top?).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
        Some((WorkTree::at(&top?.canonicalize().ok()?), within))
    }

    pub fn at(top: &Path) -> WorkTree {
        WorkTree { top: top.into(), git: Git::at(top) }
    }

    pub fn text(&self, arguments: &[&str]) -> Result<String, Fault> {
        Ok(String::from_utf8_lossy(&self.git.run(arguments)?).trim_end().to_owned())
    }

    /// Their URLs.
    pub fn remotes(&self) -> Vec<String> {
        let settings = self.text(&["config", "--local", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        settings.lines().filter_map(|line| Some(super::without_login(line.split_once(' ')?.1))).collect()
    }

    /// The commit at which `HEAD` left `reference`.
    pub fn merge_base(&self, reference: &str) -> Result<String, Fault> {
        self.text(&["merge-base", "--end-of-options", reference, "HEAD"]).or_else(|_| {
            let is_shallow = self.text(&["rev-parse", "--is-shallow-repository"])? == "true";
            let exists = |name: &str| self.text(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).is_ok();
            let message = if is_shallow {
                format!(
                    "this clone is shallow, and lacks the commit at which HEAD left {reference}; run `git fetch --unshallow \
                     origin '+refs/heads/*:refs/remotes/origin/*'`, or clone with `fetch-depth: 0` on GitHub or \
                     `GIT_DEPTH: 0` on GitLab"
                )
            } else if !exists(reference) {
                format!("{reference} is no commit of this clone; check the name, or fetch it, as with `git fetch origin main`")
            } else if !exists("HEAD") {
                "HEAD has no commit yet".to_owned()
            } else {
                format!("HEAD and {reference} have no commit in common")
            };
            Err(Fault::new(Code::NotFound, message))
        })
    }

    /// The values of the trailers with this key, in the commits after `base`.
    pub fn trailers(&self, key: &str, base: &str) -> Result<Vec<String>, Fault> {
        let format = format!("--format=%(trailers:key={key},valueonly,unfold)");
        let listed = self.text(&["rev-list", &format, "HEAD", &format!("^{base}"), "--"])?;
        Ok(listed.lines().filter(|line| !line.is_empty() && !line.starts_with("commit ")).map(String::from).collect())
    }
}
