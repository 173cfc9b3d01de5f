//! Argo CD and Flux both edit a folder's own kustomization. They do not lay another over it.

use super::{Kustomization, Part, Planner};
use crate::gitops::files::Source;
use crate::gitops::repository::BuildOptions;
use crate::gitops::shared::{Nodes, Result};
use crate::kustomize::FILE_NAMES;
use crate::tree::{self, Reads};
use manifestry_value::{Node, Origin};

pub struct Edited<'a> {
    source: Source<'a>,
    folder: String,
    path: String,
    content: Node,
    is_changed: bool,
}

impl<'a> Edited<'a> {
    /// Nothing if the folder has no kustomization.
    pub fn open(planner: &mut Planner<'_, 'a>, source: &Source<'a>, folder: &str) -> Result<Option<Self>> {
        let mut reads = Reads::default();
        let found = source.space.builder.kustomization(folder, &mut reads);
        source.space.add_reads(&reads, &mut planner.reads);
        let (source, folder) = (source.clone(), folder.to_owned());
        Ok(found?.map(|(path, content)| Self { source, folder, path, content, is_changed: false }))
    }

    pub fn create(source: &Source<'a>, folder: &str, origin: &Origin) -> Self {
        let (path, content) = (tree::join(folder, FILE_NAMES[0]), Node::empty_map(origin));
        Self { source: source.clone(), folder: folder.to_owned(), path, content, is_changed: true }
    }

    /// A kustomization's keys are read in any case.
    fn key(&self, field: &str) -> String {
        let written = self.content.entries().map(|(key, _)| key.as_str()).find(|key| key.eq_ignore_ascii_case(field));
        written.unwrap_or(field).to_owned()
    }

    pub fn get(&self, field: &str) -> Option<&Node> {
        self.content.field(&self.key(field))
    }

    pub fn list(&self, field: &str) -> Vec<Node> {
        self.get(field).map(|list| list.items().to_vec()).unwrap_or_default()
    }

    pub fn set(&mut self, field: &str, value: Node) {
        if self.content.as_map().is_none() {
            self.content = Node::empty_map(&value.origin);
        }
        self.content.set(&self.key(field), value);
        self.is_changed = true;
    }

    pub fn set_list(&mut self, field: &str, items: Vec<Node>) {
        if let Some(first) = items.first() {
            let origin = first.origin.clone();
            self.set(field, Node::list(items, &origin));
        }
    }

    pub fn append(&mut self, field: &str, items: Vec<Node>) {
        if !items.is_empty() {
            self.set_list(field, [self.list(field), items].concat());
        }
    }

    pub fn into_part(self, options: BuildOptions) -> Kustomization<'a> {
        let Self { source, folder, path, content, is_changed } = self;
        let edited = is_changed.then_some((path, content));
        Kustomization { source, folder, edited, options, kubernetes: None, api_versions: Vec::new() }
    }
}

impl<'a> From<Kustomization<'a>> for Part<'a> {
    fn from(kustomization: Kustomization<'a>) -> Self {
        Self::Kustomization(kustomization)
    }
}
