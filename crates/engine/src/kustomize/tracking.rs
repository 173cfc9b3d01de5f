//! `buildMetadata`: the annotations that say where an object came from, and which transformers ran over it.

use super::kustomization::Kustomization;
use super::objects::{Resource, Set, metadata_mut, unlink};
use super::{Context, print, text_of};
use crate::tree::GitAddress;
use manifestry_value::{Fault, Key, Node, Origin};

pub const ORIGIN: &str = "config.kubernetes.io/origin";
pub const TRANSFORMATIONS: &str = "alpha.config.kubernetes.io/transformations";

/// A path as seen from the build's folder, or from the root of a remote repository.
#[derive(Debug, Clone, Default)]
pub struct Whence {
    path: String,
    repository: String,
    reference: String,
}

impl Whence {
    pub fn join(&self, written: &str) -> Self {
        let mut joined = match GitAddress::parse(written) {
            Some(GitAddress { repository, reference, path, .. }) => Self { path, repository, reference },
            None if self.path.is_empty() => Self { path: written.to_owned(), ..self.clone() },
            None => Self { path: format!("{}/{written}", self.path), ..self.clone() },
        };
        let mut parts = Vec::new();
        for part in joined.path.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
                parts.push(part);
            }
        }
        joined.path = parts.join("/");
        joined
    }

    fn remote(&self, at: &Origin) -> String {
        line("repo", &self.repository, at) + &line("ref", &self.reference, at)
    }
}

fn line(key: &str, value: &str, at: &Origin) -> String {
    let printed = Some(value).filter(|value| !value.is_empty()).and_then(|it| print(&[Node::string(it, at)]).ok());
    printed.map(|printed| format!("{key}: {printed}")).unwrap_or_default()
}

/// For an object of the file that `entry` names.
pub fn note_file(cx: &Context<'_>, entry: &Node, resource: &mut Resource) {
    if let Some(file) = cx.frame().whence.as_ref().map(|whence| whence.join(&text_of(entry))) {
        let at = &entry.origin;
        resource.annotate(ORIGIN, Node::string(line("path", &file.path, at) + &file.remote(at), at));
    }
}

/// How the annotations name a generator or transformer that a field of a kustomization configures.
pub fn built_in(cx: &Context<'_>, kustomization: &Kustomization, kind: &str) -> Option<Node> {
    let (file, at) = (cx.frame().whence.as_ref()?.join(kustomization.file_name), &kustomization.node.origin);
    let place = file.remote(at) + &line("configuredIn", &file.path, at);
    Some(Node::string(format!("{place}configuredBy:\n  apiVersion: builtin\n  kind: {kind}\n"), at))
}

/// The same for one that an object configures.
pub fn plugin(cx: &Context<'_>, plugin: &Resource) -> Option<Node> {
    let own = plugin.annotation(ORIGIN).filter(|_| cx.frame().whence.is_some())?.text()?;
    let (id, at) = (plugin.id(), &plugin.node.origin);
    let value = |key: &str| own.split_inclusive('\n').find_map(|line| line.strip_prefix(key));
    let keys = [("repo:", "repo:"), ("ref:", "ref:"), ("path:", "configuredIn:")];
    let place = String::from_iter(keys.iter().filter_map(|(old, new)| Some([*new, value(old)?])).flatten());
    let names = line("  name", &id.name, at) + &line("  namespace", &id.namespace, at);
    Some(Node::string(format!("{place}configuredBy:\n  apiVersion: builtin\n  kind: {}\n{names}", id.kind), at))
}

pub fn note_generator(by: Option<&Node>, resource: &mut Resource) {
    if let Some(by) = by.filter(|_| resource.annotation(ORIGIN).is_none()) {
        resource.annotate(ORIGIN, by.clone());
    }
}

pub fn note_transformer(cx: &mut Context<'_>, by: Option<&Node>, set: &mut Set) -> Result<(), Fault> {
    let Some(by) = by else { return Ok(()) };
    let item = format!("- {}\n", text_of(by).trim_end().replace('\n', "\n  "));
    set.slots().into_iter().try_for_each(|slot| {
        set.edit(slot, |resource| {
            // kustomize writes all annotations anew.
            metadata_mut(&mut resource.node, "annotations").into_iter().flat_map(|it| it.values_mut()).for_each(unlink);
            if resource.annotation(ORIGIN).is_none() {
                resource.annotate(ORIGIN, by.clone());
                return cx.grow(by);
            }
            let before = resource.annotation(TRANSFORMATIONS).map(text_of).unwrap_or_default();
            let all = Node::string(format!("{before}{item}"), &by.origin);
            cx.grow(&Node::string(&item, &by.origin))?;
            cx.budget.spend(before.len() / 256)?;
            // Without a history, which would hold every shorter list.
            let annotations = metadata_mut(&mut resource.node, "annotations");
            annotations.map(|annotations| annotations.insert(Key::new(TRANSFORMATIONS, &by.origin), all));
            Ok(())
        })
    })
}
