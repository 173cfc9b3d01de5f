//! A file of `crds`: OpenAPI definitions by type name, whose extensions say which fields are references and selectors.

use super::{Config, Reference};
use crate::kustomize::Fields;
use crate::kustomize::objects::{FieldSpec, Gvk};
use manifestry_value::limits::MAX_DEPTH;
use manifestry_value::{Budget, Code, Fault, Node};

pub(super) fn read(file: &Node, budget: &mut Budget) -> Result<Config, Fault> {
    Fields::lenient(file)?;
    let mut walk = Walk { file, budget, config: Config::default() };
    for (name, definition) in file.entries() {
        let own = properties(definition).map_err(|fault| Fault {
            message: format!(
                "{}; `crds` takes OpenAPI definitions, and a CRD belongs under `resources`",
                fault.message
            ),
            ..fault
        })?;
        if own.is_some_and(|own| ["apiVersion", "kind", "metadata"].iter().all(|key| own.get(key).is_some())) {
            let kind = name.text.rsplit('.').next().unwrap_or_default();
            walk.definition(&Gvk { kind: kind.into(), ..Gvk::default() }, definition, "", 0)?;
        }
    }
    Ok(walk.config)
}

fn properties(definition: &Node) -> Result<Option<&Node>, Fault> {
    Fields::lenient(definition)?.within("schema", &[])?.map("properties")
}

struct Walk<'a> {
    file: &'a Node,
    budget: &'a mut Budget,
    config: Config,
}

impl Walk<'_> {
    fn definition(&mut self, gvk: &Gvk, definition: &Node, prefix: &str, depth: usize) -> Result<(), Fault> {
        if depth >= MAX_DEPTH {
            return Err(Fault::new(Code::LimitExceeded, "this definition holds itself").at(&definition.origin));
        }
        for (name, property) in properties(definition)?.into_iter().flat_map(Node::entries) {
            let path = format!("{prefix}{}", name.text);
            self.budget.spend(16 + path.len())?;
            let spec =
                |path: &str| FieldSpec { gvk: gvk.clone(), path: path.into(), create: false }.checked(&name.origin);
            let extension = |name: &str| property.text_at(&format!("x-kubernetes-{name}"));
            let Config { common_annotations, common_labels, name_prefix, references, .. } = &mut self.config;
            let lists =
                [("annotation", common_annotations), ("label-selector", common_labels), ("identity", name_prefix)];
            for (_, list) in lists.into_iter().filter(|(name, _)| extension(name).is_some()) {
                list.push(spec(&path)?);
            }
            if let (Some(version), Some(kind)) = (extension("object-ref-api-version"), extension("object-ref-kind")) {
                let fields = vec![spec(&format!("{path}/{}", extension("object-ref-name-key").unwrap_or("name")))?];
                references.push(Reference {
                    target: Gvk { version: version.into(), kind: kind.into(), ..Gvk::default() },
                    fields,
                });
            }
            if let Some(inner) = property.text_at("$ref").and_then(|name| self.file.get(name)) {
                self.definition(gvk, inner, &(path + "/"), depth + 1)?;
            }
        }
        Ok(())
    }
}
