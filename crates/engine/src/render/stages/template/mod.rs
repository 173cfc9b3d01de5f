//! The template stage: `resources` and `let`, compiled when a component is read and expanded for each instance.
//!
//! A template is a tree and never text, so no value can change the structure around it.

mod compile;
mod escape;
mod expand;
mod text;
mod tree;
mod unused;

use crate::model::{Component, Document, Instance};
use manifestry_value::{Failed, Findings, Key, Node};

use super::component::KnownValues;
use crate::render::object;
use manifestry_cel::Names;

use compile::Compiler;
pub(crate) use escape::escape;
use expand::Expansion;
pub(crate) use manifestry_cel::Work;
use tree::Tree;
use unused::Usage;

#[derive(Debug)]
pub(crate) struct Template {
    lets: Vec<Tree>,
    /// Expands to a list.
    resources: Option<Tree>,
    usage: Usage,
}

/// What a template can read.
pub(crate) struct Scope<'a> {
    pub values: &'a Node,
    pub app: &'a Document,
    pub instance: &'a Instance,
}

impl Template {
    pub fn compile(component: &Component, known: &KnownValues, findings: &mut Findings) -> Result<Self, Failed> {
        findings.stage(|findings| {
            let mut compiler = Compiler { names: Names::new(known), findings };
            let lets = component.lets.iter().flat_map(Node::entries).map(|(name, tree)| compiler.define(name, tree));
            let lets = lets.collect();
            let resources = component.resources.as_ref().map(|resources| compiler.tree(resources));
            Ok(Self { lets, resources, usage: Usage::new(component, compiler.names.reads) })
        })
    }

    pub fn expand(&self, scope: &Scope<'_>, work: &mut Work, findings: &mut Findings) -> Result<Vec<Node>, Failed> {
        self.usage.warn_of_unused(scope.values, findings);
        findings.stage(|findings| {
            let mut expansion = Expansion::new(scope.variables(), work, findings);
            self.lets.iter().try_for_each(|tree| expansion.define(tree))?;
            let Some(resources) = &self.resources else { return Ok(Vec::new()) };
            let objects = expansion.tree(resources)?;
            Ok(objects.iter().flat_map(Node::items).filter(|object| !object.is_null()).cloned().collect())
        })
    }
}

impl Scope<'_> {
    /// `values`, `app` and `instance`.
    fn variables(&self) -> [Node; 3] {
        let Document { key, root, .. } = self.app;
        let name = object::metadata(root, "name").unwrap_or(root);
        let own_namespace = || {
            let written = object::metadata(root, "namespace").unwrap_or(name);
            Node::string(key.namespace.as_ref().map_or("default", |namespace| namespace.as_str()), &written.origin)
        };
        let target = self.app.as_application().and_then(|app| app.target_namespace.clone());
        let app = [
            ("name", Node::string(key.name.as_str(), &name.origin)),
            ("namespace", target.unwrap_or_else(own_namespace)),
        ];
        [self.values.clone(), map_of(app), map_of([("name", self.instance.name.clone())])]
    }
}

fn map_of<const N: usize>(fields: [(&str, Node); N]) -> Node {
    let origin = fields[0].1.origin.clone();
    Node::map(fields.into_iter().map(|(name, value)| (Key::new(name, &value.origin), value)).collect(), &origin)
}
