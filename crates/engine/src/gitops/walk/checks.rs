//! The API server's verdict on an application's objects, less what may not hold for the objects that its cluster gets.

use std::collections::HashSet;

use super::secrets::is_encrypted;
use crate::gitops::shared::Nodes;
use crate::render::{check_unchanged, object};
use crate::schema::Catalog;
use manifestry_value::{Code, Fault, Findings, Node, Path};

pub struct Checks<'c> {
    pub catalog: &'c Catalog,
    /// Whether the catalog's release is the cluster's, and not just the nearest.
    pub is_exact: bool,
    pub definition: &'c Node,
    pub has_stand_in: bool,
}

impl Checks<'_> {
    /// It also marks the data of Secrets.
    pub fn apply(&self, objects: &mut Vec<Node>, findings: &mut Findings) {
        let (unmarked, earlier) = (objects.clone(), findings.errors.len());
        // Flux takes these off when it decrypts.
        let take = |object: &mut Node| {
            object.get("sops").is_some().then(|| object.as_map_mut()?.shift_remove_entry("sops"))?
        };
        let blocks = Vec::from_iter(objects.iter_mut().map(take));
        check_unchanged(std::slice::from_mut(objects), self.catalog, self.is_exact, findings);
        for (object, block) in objects.iter_mut().zip(blocks).filter(|(_, block)| block.is_some()) {
            object.as_map_mut().into_iter().for_each(|fields| fields.extend(block.clone()));
        }
        let labels =
            if findings.errors.len() > earlier { unmarked.iter().map(object::label).collect() } else { Vec::new() };
        for fault in findings.errors.split_off(earlier) {
            let pairs = unmarked.iter().zip(&labels).filter(|(_, label)| fault.object.as_ref() == Some(label));
            let meant = Vec::from_iter(pairs.map(|(object, _)| object));
            if meant.iter().any(|object| self.is_tolerated(&fault, object)) {
                findings.warnings.push(fault);
            } else if !meant.iter().any(|object| self.is_about_an_unknown(&fault, object)) {
                findings.errors.push(fault);
            }
        }
        let mut unknown = HashSet::new();
        findings.warnings.retain(|it| it.code != Code::UnknownType || unknown.insert(it.message.clone()));
    }

    /// Whether it judges ciphertext or a stand-in, where the real value may well pass. What a chart computes from a
    /// stand-in is known only by being secret.
    fn is_about_an_unknown(&self, fault: &Fault, object: &Node) -> bool {
        if matches!(fault.code, Code::UnknownField | Code::MissingField | Code::LimitExceeded) && !fault.secret {
            return false;
        }
        let is_unknown = |node: &Node| {
            let has_secret_key = || node.entries().any(|(key, _)| key.secret);
            is_encrypted(node)
                || (self.has_stand_in && (node.as_scalar().is_some_and(|it| it.secret) || has_secret_key()))
        };
        let path = fault.path.as_deref().map_or(Ok(Path::default()), Path::parse);
        let judged = path.map(|path| path.select(object)).unwrap_or_default();
        // A path with a secret key in it leads nowhere.
        let mut has_any = judged.is_empty() && fault.secret && self.has_stand_in;
        judged.iter().for_each(|judged| judged.for_each(&mut |node| has_any |= is_unknown(node)));
        has_any
    }

    /// The API server takes an object twice. A controller can be told to drop unknown fields, or to lay an object over
    /// one that the cluster has.
    fn is_tolerated(&self, fault: &Fault, object: &Node) -> bool {
        let annotation = |name: &str| object.at("metadata.annotations").and_then(|all| all.text_at(name));
        let has_option = |wanted: &str| {
            let own = annotation("argocd.argoproj.io/sync-options").unwrap_or_default().split(',').map(str::trim);
            own.chain(self.definition.list_at("spec.syncPolicy.syncOptions").iter().map(Nodes::str))
                .any(|it| it == wanted)
        };
        match fault.code {
            Code::DuplicateObject => true,
            Code::UnknownField => has_option("Validate=false") && !has_option("ServerSideApply=true"),
            Code::MissingField => {
                (has_option("Validate=false") && has_option("ServerSideApply=true"))
                    || annotation("kustomize.toolkit.fluxcd.io/ssa").is_some_and(|it| it.eq_ignore_ascii_case("merge"))
            }
            _ => false,
        }
    }
}
