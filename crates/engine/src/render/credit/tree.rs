//! The parts of YAML. Two are the same if they have the same path and value, however they are laid out.
//!
//! A value is never sought under another key, since its credit would then tell a reader that a secret equals it.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::outline::{Pairing, Print, Start, print_of};
use manifestry_value::{Extent, Node, Origin, Style, Text, Value, parse_embedded};

/// The keys that say which item of a list a map is. The first that both have decides.
const NAMING_KEYS: [&str; 5] = ["instanceName", "name", "parameterKey", "path", "kind"];
/// Of the changed items of one list, each with each.
const MOST_COMPARISONS: usize = 1024;

pub(super) struct Tree {
    /// Parents first.
    parts: Vec<Part>,
    roots: Vec<usize>,
}

struct Part {
    shape: Shape,
    text: Option<Text>,
    print: Print,
    /// A list's items, a map's keys, a key's value, or the YAML in a ConfigMap's entry.
    children: Vec<usize>,
}

/// In the order of [`Start`]'s rank: a block map starts where its first key does.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    List,
    Map,
    Key,
    Scalar,
}

struct Builder<'a> {
    parts: Vec<Part>,
    starts: &'a mut Vec<Start>,
    /// The entries of a ConfigMap, which an application may read as YAML.
    entries: Option<&'a Node>,
    /// Whether any block may be YAML, as a kustomization's patches are.
    embeds_all: bool,
    embedded: Extent,
}

impl Builder<'_> {
    fn tree(mut self, roots: &[Node]) -> Tree {
        let roots = roots.iter().map(|root| self.add(root, false)).collect();
        Tree { parts: self.parts, roots }
    }

    fn begin(&mut self, shape: Shape, origin: &Origin, text: Option<&str>, kind: &str) -> usize {
        let print = print_of([kind, text.unwrap_or_default()].map(str::as_bytes));
        self.starts.push((origin.line_in_input(), origin.column, shape as u8));
        self.parts.push(Part { shape, text: text.map(Text::from), print, children: Vec::new() });
        self.parts.len() - 1
    }

    fn add(&mut self, node: &Node, may_embed: bool) -> usize {
        let shape = match node.value {
            Value::Scalar(_) => Shape::Scalar,
            Value::List(_) => Shape::List,
            Value::Map(_) => Shape::Map,
        };
        let own = self.begin(shape, &node.origin, node.text(), node.type_name());
        let (mut children, mut prints) = (Vec::new(), Vec::new());
        for item in node.items() {
            let item = self.add(item, false);
            children.push(item);
            prints.push(self.parts[item].print);
        }
        let holds_entries = self.entries.is_some_and(|entries| std::ptr::eq(entries, node));
        for (key, value) in node.entries() {
            let (key, value) =
                (self.begin(Shape::Key, &key.origin, Some(key.as_str()), "a key"), self.add(value, holds_entries));
            self.parts[key].children.push(value);
            children.push(key);
            prints.push(self.entry_print(key, value));
        }
        if shape == Shape::Map {
            prints.sort_unstable();
        }
        if shape != Shape::Scalar {
            self.parts[own].print = print_of([&self.parts[own].print].into_iter().chain(&prints).map(|it| &it[..]));
        } else if (may_embed || self.embeds_all)
            && node.as_scalar().is_some_and(|scalar| scalar.style == Style::Literal)
            && let Ok(inner) = parse_embedded(node, &mut self.embedded)
        {
            children.push(self.add(&inner, false));
        }
        self.parts[own].children = children;
        own
    }

    fn entry_print(&self, key: usize, value: usize) -> Print {
        print_of([key, value].map(|part| &self.parts[part].print[..]))
    }
}

impl Tree {
    pub fn of(roots: &[Node], starts: &mut Vec<Start>) -> Tree {
        let entries = roots.first().filter(|it| it.text_at("kind") == Some("ConfigMap")).and_then(|it| it.get("data"));
        Builder { parts: Vec::new(), starts, entries, embeds_all: false, embedded: Extent::default() }.tree(roots)
    }

    pub fn with_patches(roots: &[Node], starts: &mut Vec<Start>) -> Tree {
        Builder { parts: Vec::new(), starts, entries: None, embeds_all: true, embedded: Extent::default() }.tree(roots)
    }

    pub fn text(&self, part: usize) -> Option<&str> {
        self.parts[part].text.as_deref()
    }

    pub fn same_parts(&self, old: &Tree) -> Vec<Option<usize>> {
        let mut same = vec![None; self.parts.len()];
        let mut waiting = Vec::from_iter(old.roots.iter().copied().zip(self.roots.iter().copied()));
        while let Some((before, after)) = waiting.pop() {
            let (was, is) = (&old.parts[before], &self.parts[after]);
            if was.shape != is.shape {
                continue;
            }
            same[after] = Some(before).filter(|_| was.print == is.print);
            if matches!(is.shape, Shape::Key | Shape::Scalar) {
                waiting.extend(was.children.first().copied().zip(is.children.first().copied()));
                continue;
            }
            let mut pairing = Pairing::new(was.children.len(), is.children.len());
            pairing.join_by(|at| Some(old.parts[was.children[at]].print), |at| Some(self.parts[is.children[at]].print));
            if is.shape == Shape::List {
                self.pair_changed_items(old, (&was.children, &is.children), &mut pairing);
            }
            let pairs = pairing.pairs.into_iter().zip(&is.children);
            waiting.extend(pairs.filter_map(|(partner, child)| Some((was.children[partner?], *child))));
        }
        same
    }

    /// Those of one name belong together, and then those that have the most in common.
    fn pair_changed_items(&self, old: &Tree, (before, after): (&[usize], &[usize]), pairing: &mut Pairing) {
        let (gone, come) = pairing.single();
        let was = HashMap::<_, _>::from_iter(gone.iter().map(|at| (*at, old.entries(before[*at]))));
        let is = HashMap::<_, _>::from_iter(come.iter().map(|at| (*at, self.entries(after[*at]))));
        if gone.len() * come.len() > MOST_COMPARISONS {
            let name = |entries: &HashMap<&str, Print>| NAMING_KEYS.map(|key| entries.get(key).copied());
            return pairing.join_by(|at| Some(name(&was[&at])), |at| Some(name(&is[&at])));
        }
        let mut candidates = Vec::new();
        for (one, other) in gone.iter().flat_map(|one| come.iter().map(move |other| (*one, *other))) {
            let (was, is) = (&was[&one], &is[&other]);
            let is_named_alike = NAMING_KEYS.iter().find_map(|key| Some(was.get(key)? == is.get(key)?));
            let shared = is.iter().filter(|(key, print)| was.get(*key) == Some(*print)).count();
            if is_named_alike != Some(false) && old.parts[before[one]].shape == self.parts[after[other]].shape {
                candidates.push((Reverse((is_named_alike, shared)), one, other));
            }
        }
        candidates.sort_unstable();
        candidates.into_iter().for_each(|(_, one, other)| pairing.join(one, other));
    }

    /// What a map has under each key.
    fn entries(&self, part: usize) -> HashMap<&str, Print> {
        let keys = self.parts[part].children.iter().map(|child| &self.parts[*child]);
        let keys = keys.filter(|key| key.shape == Shape::Key);
        keys.filter_map(|key| Some((key.text.as_deref()?, self.parts[*key.children.first()?].print))).collect()
    }
}
