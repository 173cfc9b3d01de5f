//! Flux's rules for what a source leaves out. They are written as in `.gitignore`, but a `!` can bring back any file.

use crate::chart::Glob;
use crate::gitops::shared::deep_glob;

pub const FILE: &str = ".sourceignore";
pub const ALWAYS: &str = ".git/ .gitignore .gitmodules .gitattributes";
/// These hold only for a source that has no rules of its own.
pub const BY_DEFAULT: &str = "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml \
    .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml \
    .sops.yaml .flux.yaml";

pub struct Rule {
    glob: Glob,
    pub is_negated: bool,
    only_folders: bool,
    is_anchored: bool,
}

impl Rule {
    /// A pattern that is broken matches nothing.
    pub fn read_all<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<Self> {
        let rule = |line: &str| {
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches([' ', '\r']);
            let bare = pattern.strip_suffix('/').unwrap_or(pattern);
            let glob = deep_glob(&bare.trim_start_matches('/').replace('{', "\\{"))?;
            Some(Self {
                glob,
                is_negated: line.starts_with('!'),
                only_folders: bare != pattern,
                is_anchored: bare.contains('/'),
            })
        };
        lines.filter(|line| !line.starts_with('#') && !line.trim().is_empty()).filter_map(rule).collect()
    }

    /// Whether it names `path` or a folder above it. `path` starts at the rule's own folder.
    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        let ends =
            path.match_indices('/').map(|(end, _)| end).chain((is_folder || !self.only_folders).then_some(path.len()));
        ends.map(|end| &path[..end]).any(|start| match self.is_anchored {
            true => self.glob.matches(start),
            false => self.glob.matches(start.rsplit('/').next().unwrap_or(start)),
        })
    }
}
