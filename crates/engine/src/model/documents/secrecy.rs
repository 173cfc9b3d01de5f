//! Which values of a document are secret, and the two ways to keep them so: marking them, and writing others in their place.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use manifestry_value::{Fault, Node, Position, Reading, Style, Value};

use super::value_paths::{PathId, each_value, embedded, kind_of};
use crate::model::Kind;

/// The paths that are secret in every revision of a document.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Secrecy(BTreeSet<PathId>);

/// Where a secret is in its document: its path, and how many values with that path come before it.
pub type Slot = (PathId, usize);

impl Secrecy {
    /// That of a sensitive set.
    pub fn all() -> Self {
        Self(BTreeSet::from([PathId::ALL]))
    }

    pub fn insert(&mut self, path: PathId) {
        self.0.insert(path);
    }

    pub fn covers(&self, path: PathId) -> bool {
        self.0.contains(&PathId::ALL) || self.0.contains(&path)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// It only ever grows, so two counts tell whether anything has become secret between them.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether `root` is treated just as a sensitive set is.
    pub fn is_whole(&self, root: &Node) -> bool {
        self.0.contains(&PathId::ALL) && is_set(root)
    }

    pub fn secrets(&self, root: &Node) -> Vec<(Slot, Node)> {
        let (mut found, mut ranks, is_whole) = (Vec::new(), HashMap::new(), self.is_whole(root));
        each_value(root, &mut |path, value| {
            if self.covers(path) {
                let rank = *ranks.entry(path).and_modify(|rank| *rank += 1).or_insert(0);
                found.extend((is_whole || can_be_secret(value)).then(|| ((path, rank), value.clone())));
            }
        });
        found
    }

    /// Makes its values secret in a tree that has just been parsed, and keeps their lines from being quoted.
    pub fn mark(&self, root: &mut Node) {
        let secrets = self.secrets(root);
        root.origin.source.conceal(secrets.iter().flat_map(|(_, value)| lines_of(value)).collect());
        let positions = BTreeSet::from_iter(secrets.iter().map(|(_, value)| value.origin.position()));
        root.for_each_mut(&mut |node| {
            let holds_one = positions.range(span_of(node)).next().is_some();
            if let Value::Scalar(scalar) = &mut node.value {
                scalar.secret |= holds_one;
            }
        });
    }

    /// Puts `replacement` in the place of each secret and its aliases, and leaves out what could repeat one.
    pub fn replace(&self, root: &mut Node, replacement: impl Fn(Slot, &Node) -> Node) -> Result<(), Fault> {
        let slots: HashMap<_, _> = self.secrets(root).iter().map(|(slot, it)| (it.origin.position(), *slot)).collect();
        let swap = |tree: &mut Node| {
            let mut has_swapped = false;
            tree.for_each_mut(&mut |node| {
                if let Some(slot) = node.as_scalar().and_then(|_| slots.get(&node.origin.position())) {
                    (*node, has_swapped) = (replacement(*slot, node), true);
                }
            });
            has_swapped
        };
        keep_harmless(root);
        for entry in root.get_mut("data").and_then(Node::as_map_mut).into_iter().flat_map(|data| data.values_mut()) {
            if let Some(mut tree) = embedded(entry)
                && swap(&mut tree)
            {
                *entry = Node::scalar(tree.to_yaml_as_written()?, Style::Literal, &entry.origin);
            }
        }
        swap(root);
        Ok(())
    }
}

/// A switch or an empty value hides nothing, and a stand-in for one would only change what a template does.
pub fn can_be_secret(value: &Node) -> bool {
    value.text().is_some_and(|text| !matches!(text, "" | "true" | "false"))
}

/// What a plan renders in the place of `secret`: a value of its type. `mark` is 25 letters and digits.
pub fn stand_in(secret: &Node, mark: &str) -> Node {
    match secret.read() {
        Some(Reading::Null) => Node::null(&secret.origin),
        Some(Reading::Bool(_)) => Node::scalar("true", Style::Plain, &secret.origin),
        Some(Reading::Number(_)) => Node::scalar("1", Style::Plain, &secret.origin),
        // It passes for a name, for base64, and for a long enough password.
        _ => Node::string(format!("standin{mark}"), &secret.origin),
    }
}

/// The positions that a scalar, or anything parsed from its text, can have.
pub fn span_of(value: &Node) -> RangeInclusive<Position> {
    let start = value.origin.position();
    match value.as_scalar().filter(|scalar| scalar.style == Style::Literal) {
        Some(_) => start..=start.end_of_line(*lines_of(value).end()),
        None => start..=start,
    }
}

/// The lines that a scalar may be written on. Only a `|` block says how many they are; any other may fold at each space.
pub fn lines_of(value: &Node) -> RangeInclusive<u32> {
    let (first, text) = (value.origin.line, value.text().unwrap_or_default());
    let more = match value.as_scalar().map(|scalar| scalar.style) {
        Some(Style::Literal) => text.trim_matches('\n').matches('\n').count(),
        _ if !text.contains(char::is_whitespace) => 0,
        _ if value.origin.source.line(first).is_some_and(|line| line.len() < 1000 && line.contains(text)) => 0,
        _ => text.matches(char::is_whitespace).take(1000).count(),
    };
    first..=first.saturating_add(more as u32)
}

fn is_set(root: &Node) -> bool {
    matches!(kind_of(root), Some(Kind::ParameterSet | Kind::GeneratedValues))
}

/// Comments, anchors and annotations can all repeat a secret.
fn keep_harmless(root: &mut Node) {
    fn keep(node: Option<&mut Node>, fields: &[&str]) {
        if let Some(entries) = node.and_then(Node::as_map_mut) {
            entries.retain(|key, _| fields.contains(&key.as_str()));
        }
    }
    let content = if kind_of(root) == Some(Kind::ConfigMap) { "data" } else { "spec" };
    keep(Some(root), &["apiVersion", "kind", "metadata", content]);
    keep(root.get_mut("metadata"), &["name", "namespace", "labels"]);
    if is_set(root) {
        keep(root.get_mut("spec"), &["sensitive", "values"]);
    }
}
