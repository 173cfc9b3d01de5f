//! A git repository's files at one commit, as a folder.
//!
//! A branch or tag is looked up at its source each time, since it can move. The commit's files then come from the cache
//! if they are there, so a full commit id needs no network twice.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::cache::Cache;
use super::folders::Folder;
use crate::cli::git::{Git, without_login};
use crate::cli::progress::spinner;
use manifestry_engine::tree::GitAddress;
use manifestry_value::{Code, Fault};

/// `cache` is the folder for downloads, if there is one.
pub(in crate::cli) fn check_out(address: &GitAddress, cache: Option<&Path>) -> Result<Folder, Fault> {
    let (url, reference) =
        (&*address.repository, Some(&*address.reference).filter(|it| !it.is_empty()).unwrap_or("HEAD"));
    let _spinner = spinner(&format!("fetching {}", without_login(url)));
    let fetched = check_url(url).and_then(|()| check_reference(reference)).and_then(|()| {
        Wanted { url, reference, has_submodules: address.submodules, is_local: address.is_local() }
            .fetch(&Cache::new(cache.map(Path::to_owned)), Duration::from_secs(address.timeout_seconds))
    });
    fetched.map_err(|fault| {
        let message = format!("cannot fetch {reference:?} of {}: {}", without_login(url), fault.message);
        Fault { message, ..fault }
    })
}

struct Wanted<'a> {
    url: &'a str,
    reference: &'a str,
    has_submodules: bool,
    is_local: bool,
}

impl Wanted<'_> {
    fn fetch(&self, cache: &Cache, timeout: Duration) -> Result<Folder, Fault> {
        let name = |commit: &str| format!("{commit} of {}, submodules {}", self.url, self.has_submodules);
        if let Some(folder) = cache.recall_folder(&name(self.reference)) {
            return Ok(folder);
        }
        let draft = cache.new_folder().map_err(|error| cannot_write(&error))?;
        let mut git = Git::at(draft.path()).timeout(timeout).with("gc.auto", "0").with("maintenance.auto", "false");
        if !self.is_local {
            // Or a submodule could name a repository on this machine.
            git = git.refusing("file");
        }
        // With no template, which could bring hooks.
        git.run(&["init", "--quiet", "--template="])?;
        if let Some(folder) = self.look_up(&git)?.and_then(|commit| cache.recall_folder(&name(&commit))) {
            return Ok(folder);
        }
        // A submodule's URL may be relative to this one.
        git.run(&["remote", "add", "--", "origin", self.url])?;
        git.run(&["fetch", "--quiet", "--depth=1", "--no-tags", "--end-of-options", self.url, self.reference])?;
        git.run(&["checkout", "--quiet", "--detach", "FETCH_HEAD"])?;
        if self.has_submodules && draft.path().join(".gitmodules").exists() {
            git.run(&["submodule", "--quiet", "update", "--init", "--recursive"])?;
        }
        let commit = git.run(&["rev-parse", "HEAD"])?;
        // It has the URL, and so perhaps a password.
        fs::remove_dir_all(draft.path().join(".git")).map_err(|error| cannot_write(&error))?;
        Ok(cache.keep_folder(&name(String::from_utf8_lossy(&commit).trim()), draft))
    }

    /// The commit that the server has under this name now, chosen as `git fetch` would.
    fn look_up(&self, git: &Git) -> Result<Option<String>, Fault> {
        let (name, peeled) = (self.reference, format!("{}^{{}}", self.reference));
        if name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        // Without these, a server lists every pull request too.
        let only: &[&str] = if name == "HEAD" || name.starts_with("refs/") { &[] } else { &["--heads", "--tags"] };
        let listed = git.run(&[&["ls-remote"], only, &["--end-of-options", self.url, name, &peeled]].concat())?;
        let listed = String::from_utf8_lossy(&listed);
        let commit_of = |full: String| listed.lines().find_map(|line| line.strip_suffix(&full)?.strip_suffix('\t'));
        let names =
            ["", "refs/", "refs/tags/", "refs/heads/"].map(|prefix| [&*peeled, name].map(|it| format!("{prefix}{it}")));
        Ok(names.into_iter().flatten().find_map(commit_of).map(str::to_owned))
    }
}

/// Git takes `name::address` and unknown schemes as programs to run, and a bare path as a folder of this machine.
fn check_url(url: &str) -> Result<(), Fault> {
    let is_host = |host: &str| !host.is_empty() && !host.split('@').any(|part| part.starts_with('-'));
    let is_known = match (url.split_once("://"), url.split_once(':')) {
        (Some(("file", _)), _) => true,
        (Some((scheme, rest)), _) => {
            ["https", "http", "ssh", "git"].contains(&scheme) && rest.split('/').next().is_some_and(is_host)
        }
        (None, Some((host, path))) => is_host(host) && !host.contains('/') && !path.starts_with([':', '-']),
        (None, None) => false,
    };
    if is_known && !url.contains(char::is_control) {
        return Ok(());
    }
    Err(Fault::new(
        Code::InvalidValue,
        "a repository is an https://, http://, ssh:// or file:// URL, or `user@host:path`",
    ))
}

/// One name, which is neither an option nor a refspec.
fn check_reference(name: &str) -> Result<(), Fault> {
    if name.starts_with(['-', '+']) || name.contains(|it: char| it.is_control() || " :*?[\\^~".contains(it)) {
        return Err(Fault::new(Code::InvalidValue, "that is not the name of a branch, a tag or a commit"));
    }
    Ok(())
}

fn cannot_write(error: &std::io::Error) -> Fault {
    Fault::new(Code::Unavailable, format!("cannot write to the cache or to a temporary folder: {error}"))
}
