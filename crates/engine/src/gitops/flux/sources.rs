//! From a reference to a source's files.

use super::artifacts;
use crate::gitops::files::{Assembled, Source};
use crate::gitops::plan::{Id, Notable, Planner, Role};
use crate::gitops::shared::{Fingerprint, Nodes, Result, invalid, not_rendered, visible};
use crate::tree::{self, GitAddress, Remote};
use manifestry_value::{Code, Fault, Node};

/// What `flux bootstrap` calls its namespace and its repository.
const BOOTSTRAP: &str = "flux-system";
/// Of the sources that go into one application, each counted as often as it is named.
const MAX_SOURCES: usize = 100;

pub struct Sources<'s, 'p, 'a> {
    pub planner: &'s mut Planner<'p, 'a>,
    asked: usize,
}

impl<'s, 'p, 'a> Sources<'s, 'p, 'a> {
    pub fn new(planner: &'s mut Planner<'p, 'a>) -> Self {
        Self { planner, asked: 0 }
    }

    /// What a `reference` in `namespace` names. Nothing stands for this checkout.
    pub fn object(&mut self, reference: &Node, kind: &str, namespace: &str) -> Result<Option<std::sync::Arc<Notable>>> {
        let (name, namespace) = (reference.needed("name")?, reference.word("namespace").map_or(namespace, Nodes::str));
        self.asked += 1;
        if self.asked > MAX_SOURCES {
            let message = "it reads more than the limit of 100 sources; do two of them include each other?";
            return Err(Fault::new(Code::LimitExceeded, message).about(name));
        }
        let found = self.planner.ask(Id::new(Role::Source, kind, namespace, name.str()));
        if found.is_none() && (kind, namespace, name.str()) != ("GitRepository", BOOTSTRAP, BOOTSTRAP) {
            let place = reference.word("namespace").map_or_else(|| "its namespace".to_owned(), visible);
            let message = format!(
                "no application renders the {kind} {} in {place}; give it in the cluster's `objects`",
                visible(name)
            );
            return Err(not_rendered(message, name));
        }
        Ok(found)
    }

    pub fn files(&mut self, reference: &Node, kind: &str, namespace: &str) -> Result<Source<'a>> {
        let files = self.planner.files;
        let Some(found) = self.object(reference, kind, namespace)? else { return files.packed(&files.own()?, "") };
        let spec = found.object.needed("spec")?;
        let first_of =
            |fields: &[&str]| fields.iter().find_map(|field| spec.at("ref")?.word(field)).map(|it| it.str().to_owned());
        match kind {
            "GitRepository" => {
                let reference =
                    first_of(&["commit", "name", "semver", "tag", "branch"]).unwrap_or_else(|| "master".into());
                let url = spec.needed("url")?;
                let address =
                    GitAddress { submodules: spec.flag("recurseSubmodules"), ..GitAddress::new(url.str(), reference) };
                let source = files.packed(&self.planner.fetch(&Remote::Git(address), url)?, spec.str_at("ignore"))?;
                self.with_included(source, &found)
            }
            "OCIRepository" => {
                let (url, version) =
                    (spec.needed("url")?, first_of(&["digest", "semver", "tag"]).unwrap_or_else(|| "latest".into()));
                let (repository, name) = url.str().trim_end_matches('/').rsplit_once('/').unwrap_or_default();
                let remote =
                    Remote::Chart { repository: repository.to_owned(), name: name.to_owned(), version, devel: false };
                let source = self.planner.fetch(&remote, url)?;
                // A layer that is copied is not packed again.
                let is_copied = spec.str_at("layerSelector.operation") == "copy";
                if is_copied { Ok(source) } else { files.packed(&source, spec.str_at("ignore")) }
            }
            "ExternalArtifact" if found.object.str_at("kind") == "ArtifactGenerator" => {
                artifacts::generated(self, &found)
            }
            "HelmRepository" | "HelmChart" => Err(invalid(format!("a {kind} is no source of files"), reference)),
            _ => Err(not_rendered(format!("{found} is a source that only the cluster can read"), reference)),
        }
    }

    /// Each of `include` puts another repository's files into a folder.
    fn with_included(&mut self, own: Source<'a>, repository: &Notable) -> Result<Source<'a>> {
        let (mut mounts, mut id) = (Vec::new(), Fingerprint::default());
        for entry in repository.object.list_at("spec.include") {
            let reference = entry.needed("repository")?;
            let other = self.files(reference, "GitRepository", &repository.id.namespace)?;
            let from = self.planner.folder(&other, entry.word("fromPath"))?;
            id.add(other.space.id).add(&from).add_tree(entry);
            mounts.push((other, from, entry.word("toPath").map_or(reference.str_at("name"), Nodes::str)));
        }
        if mounts.is_empty() {
            return Ok(own);
        }
        let files = self.planner.files;
        files.assembled(id.add(own.space.id).finish(), || {
            let mut assembled = Assembled::new(&repository.to_string());
            for (source, from, to) in [(own.clone(), own.root.clone(), "")].iter().chain(&mounts) {
                for found in self.planner.search(source, from, usize::MAX)?.iter().filter(|it| !it.entry.is_folder) {
                    artifacts::add(
                        &mut assembled,
                        &tree::join(&format!("/{to}"), &found.path),
                        source.space.content(&found.entry.path),
                    )?;
                }
            }
            Ok(assembled)
        })
    }
}
