//! What applications are called.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::gitops::plan::{Notable, Role};
use crate::gitops::shared::Nodes;
use manifestry_value::{Node, Text};

/// For each cluster and name, the namespaces of the Applications that have it. A root counts as one with none.
#[derive(Default, PartialEq)]
pub struct Namesakes(BTreeMap<(usize, Text), BTreeSet<Option<Text>>>);

impl Namesakes {
    pub fn add(&mut self, cluster: usize, name: &str, namespace: Option<&Text>) {
        self.0.entry((cluster, name.into())).or_default().insert(namespace.cloned());
    }

    pub fn is_shared(&self, cluster: usize, name: &Text) -> bool {
        self.0.get(&(cluster, name.clone())).is_some_and(|namespaces| namespaces.len() > 1)
    }
}

pub fn of_root(index: usize) -> String {
    if index == 0 { "root".to_owned() } else { format!("root-{}", index + 1) }
}

/// It is safe as a file's name, and shows no secret.
pub fn of(notable: &Notable, is_shared: bool) -> String {
    let part = |field: &str, text: &'_ Text| -> String {
        let is_hidden = notable.object.word(field).is_some_and(Node::holds_secret);
        let fit = |char: char| if char.is_ascii_alphanumeric() || "-.".contains(char) { char } else { '-' };
        if is_hidden { "secret".to_owned() } else { text.chars().map(fit).collect() }
    };
    let (namespace, own) = (part("metadata.namespace", &notable.id.namespace), part("metadata.name", &notable.id.name));
    let whole = match notable.id.role {
        Role::Set => format!("set.{namespace}.{own}"),
        Role::Kustomization => format!("ks.{namespace}.{own}"),
        Role::Release => format!("hr.{namespace}.{own}"),
        _ if is_shared => format!("{}.{own}", if namespace.is_empty() { "default" } else { &namespace }),
        _ => own,
    };
    let start = if whole.starts_with('.') { "x" } else { "" };
    format!("{start}{}", &whole[..whole.len().min(240)])
}

/// Ids that would be equal get a number. Two Argo CDs can deploy to one cluster, for one.
#[derive(Default)]
pub struct Taken(HashMap<String, usize>);

impl Taken {
    pub fn claim(&mut self, mut id: String) -> String {
        loop {
            let count = self.0.entry(id.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return id;
            }
            id = format!("{id}-{count}");
        }
    }
}
