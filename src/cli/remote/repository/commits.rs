//! The commits that one `apply` brings, and which of them wrote what.
//!
//! A write has one author, but a merge's is not who wrote its lines, and a push may bring several commits. Blaming whole
//! files would take minutes in a large history, so only the commits since the last one applied are looked at.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::OnceLock;

use crate::cli::diagnostics::DiagnosticsArgs;
use crate::cli::git::WorkTree;
use manifestry_engine::gitops::{Application, Walk};
use manifestry_engine::model::{Acceptance, Commit};
use manifestry_engine::tree::{self, Reads};

/// How far back to look.
const MOST: &str = "--max-count=500";
/// With `-z`, an empty field comes before each commit, and its files after it.
const FORMAT: &str = "--format=%x00%H%n%aN <%aE>%n%s";
/// Of a name or a subject. The server takes 4,096 bytes.
const LONGEST: usize = 1000;

pub(super) struct Commits<'a> {
    tree: &'a WorkTree,
    /// The document's folder, from the top.
    within: &'a str,
    base: Option<String>,
    /// Newest first, each with the files that it changed, from the top.
    all: Vec<(Commit, Vec<String>)>,
    /// Those that `HEAD` is or merges.
    latest: HashSet<String>,
    /// For each of the files, the position in `all` of the commit that last changed a line.
    blame: HashMap<String, OnceLock<HashMap<u32, usize>>>,
}

pub(super) fn head(tree: &WorkTree) -> Option<Commit> {
    Some(log(tree, &["--max-count=1", "HEAD"]).pop()?.0)
}

/// A tracked file that the walk depends on, and that is not as `HEAD` has it. Untracked ones are usual in a pipeline,
/// which may have fetched charts and mirrors.
pub(super) fn uncommitted(tree: &WorkTree, walk: &Walk, document: &Path) -> Option<String> {
    let status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"];
    let listed = String::from_utf8_lossy(&tree.git.run(&status).ok()?).into_owned();
    let counts = |file: &&str| {
        document.canonicalize().is_ok_and(|document| document == tree.top.join(file))
            || walk.applications.iter().any(|it| reaches(tree, file, &it.reads))
    };
    listed.split('\0').filter_map(|entry| entry.get(3..)).find(counts).map(String::from)
}

fn reaches(work_tree: &WorkTree, file: &str, reads: &Reads) -> bool {
    let path = tree::join(&work_tree.top.to_string_lossy(), file);
    let is_listed = || path.rsplit_once('/').is_some_and(|(folder, _)| reads.listed.contains(folder));
    reads.files.contains(&path) || reads.probed.contains(&path) || is_listed() && !Path::new(&path).exists()
}

fn log(tree: &WorkTree, arguments: &[&str]) -> Vec<(Commit, Vec<String>)> {
    let command = [&["log", "-z", "--no-show-signature", "--encoding=UTF-8", FORMAT], arguments, &["--"]].concat();
    let listed = String::from_utf8_lossy(&tree.git.run(&command).unwrap_or_default()).into_owned();
    let fields = Vec::from_iter(listed.split('\0'));
    let commit = |fields: &[&str]| {
        let (header, files) = fields.split_first()?;
        let mut lines = header.splitn(3, '\n').map(|line| line[..line.floor_char_boundary(LONGEST)].to_owned());
        let commit = Commit { id: lines.next()?, author: lines.next()?, subject: lines.next()? };
        Some((commit, files.iter().map(|file| file.trim_start_matches('\n').to_owned()).collect()))
    };
    fields.split(|field| field.is_empty()).filter_map(commit).collect()
}

impl<'a> Commits<'a> {
    /// `sources` are those of the server's latest writes. If none names an earlier commit, only `HEAD` is new.
    pub fn since_last_applied(tree: &'a WorkTree, within: &'a str, sources: &[String]) -> Self {
        let lines = |arguments: &[&str]| {
            let listed = tree.text(&[&["rev-list", MOST], arguments, &["--"]].concat());
            Vec::from_iter(listed.unwrap_or_default().lines().map(String::from))
        };
        let (branch, sources) = (lines(&["--first-parent", "HEAD"]), HashSet::<_>::from_iter(sources));
        let applied = branch.iter().find(|id| sources.iter().any(|source| source.contains(*id)));
        let base = applied.or(branch.get(1)).cloned();
        let since = |base: &String| log(tree, &[MOST, "--name-only", "--no-renames", "HEAD", &format!("^{base}")]);
        let all = base.as_ref().map(since).unwrap_or_default();
        let latest = branch.get(1).map(|parent| lines(&["HEAD", &format!("^{parent}")])).unwrap_or_default();
        let blame = all.iter().flat_map(|(_, files)| files).map(|file| (file.clone(), OnceLock::new())).collect();
        Self { tree, within, base, all, latest: latest.into_iter().collect(), blame }
    }

    /// Their `Accept:` trailers. A commit cannot be corrected, so a bad one is no error.
    pub fn acceptances(&self, diagnostics: &DiagnosticsArgs) -> Vec<Acceptance> {
        let trailers = self.base.as_ref().and_then(|base| self.tree.trailers("Accept", base).ok()).unwrap_or_default();
        let ignore = |trailer: &str| {
            diagnostics.note(&format!("the trailer `Accept: {}` names no hazard", trailer.escape_debug()))
        };
        trailers.iter().filter_map(|trailer| trailer.parse().map_err(|_| ignore(trailer)).ok()).collect()
    }

    /// The one that `git blame` gives for a line of a file, which is named from the document's folder.
    pub fn of_line(&self, file: &str, line: u32) -> Option<&Commit> {
        let path = tree::join(&format!("/{}", self.within), file);
        let (file, lines) = self.blame.get_key_value(path.strip_prefix('/')?)?;
        let at = lines.get_or_init(|| self.blame_of(file)).get(&line)?;
        Some(&self.all[*at].0)
    }

    fn blame_of(&self, file: &str) -> HashMap<u32, usize> {
        let range = format!("{}..HEAD", self.base.as_deref().unwrap_or("HEAD"));
        let blamed =
            self.tree.text(&["blame", "--incremental", "--no-textconv", &range, "--", file]).unwrap_or_default();
        let run = |line: &str| {
            let [id, _, first, count] = Vec::from_iter(line.split(' '))[..] else { return None };
            let (at, first) = (self.all.iter().position(|(commit, _)| commit.id == id)?, first.parse::<u32>().ok()?);
            Some((first..first.saturating_add(count.parse().ok()?)).map(move |line| (line, at)))
        };
        blamed.lines().filter_map(run).flatten().collect()
    }

    /// The commit behind a change that no line of the application's origins shows, such as one of a file that a parent's
    /// template reads. It is the newest that reaches the application or a parent, unless several authors' do.
    pub fn behind(&self, application: &Application, walk: &Walk) -> Option<&Commit> {
        let lineage = std::iter::successors(Some(application), |it| walk.get(it.parent.as_ref()?));
        let lineage = Vec::from_iter(lineage.take(walk.applications.len()));
        let is_reached = |file: &String| lineage.iter().any(|it| reaches(self.tree, file, &it.reads));
        let reaching = self.all.iter().filter(|(_, files)| files.iter().any(is_reached)).map(|(commit, _)| commit);
        let (latest, earlier): (Vec<_>, Vec<_>) = reaching.partition(|commit| self.latest.contains(&commit.id));
        let candidates = if latest.is_empty() { earlier } else { latest };
        candidates.first().copied().filter(|first| candidates.iter().all(|it| it.author == first.author))
    }
}
