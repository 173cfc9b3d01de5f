//! Following a rule's paths through an object.

use crate::schema::kubernetes::quantity;
use crate::schema::kubernetes::rules::{Condition, RulePath, Start, Step, alternatives};
use manifestry_value::{Fault, Key, Node, Place, Reading};

/// What a path led to.
#[derive(Clone, Copy)]
pub enum Spot<'a> {
    /// The value of a named field, where `""` and `[]` mean the same as leaving it out.
    Field(&'a Node),
    /// A list's item or a map's value, which is there whatever it holds.
    Member(&'a Node),
    Key(&'a Key),
    /// A field that this map lacks, or has as null.
    AbsentFrom(&'a Node),
}

impl<'a> Spot<'a> {
    pub fn node(self) -> Option<&'a Node> {
        if let Spot::Field(node) | Spot::Member(node) = self { Some(node) } else { None }
    }

    pub fn is_set(self) -> bool {
        match self {
            Spot::Field(node) => node.text() != Some("") && node.as_list().is_none_or(|items| !items.is_empty()),
            Spot::Member(_) | Spot::Key(_) => true,
            Spot::AbsentFrom(_) => false,
        }
    }

    /// The text of any scalar or key that is set.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Spot::Key(key) => Some(key.as_str()),
            _ => self.node().filter(|_| self.is_set()).and_then(canonical_text),
        }
    }

    /// Like [`text`](Self::text), but not of a number or boolean.
    pub fn string(self) -> Option<&'a str> {
        self.text().filter(|_| self.node().is_none_or(|node| matches!(node.read(), Some(Reading::String(_)))))
    }

    pub fn shown(self) -> String {
        match self {
            Spot::Key(key) => format!("the key {}", as_node(key).shown()),
            Spot::Field(node) | Spot::Member(node) | Spot::AbsentFrom(node) => node.shown(),
        }
    }

    pub fn locate(self, fault: Fault) -> Fault {
        match self {
            Spot::Key(key) => fault.about(&as_node(key)),
            Spot::Field(node) | Spot::Member(node) | Spot::AbsentFrom(node) => fault.about(node),
        }
    }
}

fn as_node(key: &Key) -> Node {
    let mut node = Node::string(key.text.clone(), &key.origin);
    if key.secret {
        node.mark_secret();
    }
    node
}

/// So that a rule's `true` also meets `yes`.
fn canonical_text(node: &Node) -> Option<&str> {
    node.as_bool().map(|flag| if flag { "true" } else { "false" }).or_else(|| node.text())
}

/// A number, or what a quantity amounts to. In a list or map, the server reads null as zero.
pub fn amount(node: &Node) -> Option<f64> {
    match node.read()? {
        Reading::Number(number) => Some(number.as_f64()),
        Reading::String(text) => quantity::amount(text),
        Reading::Null => Some(0.0),
        Reading::Bool(_) => None,
    }
}

/// A list's items with their indexes, but for those that the server replaces.
pub fn items(list: &Node) -> impl Iterator<Item = (usize, &Node)> {
    list.items().iter().enumerate().filter(|(_, item)| !item.is_removed())
}

pub fn select<'a>(from: Spot<'a>, steps: &[Step], place: &Place, visit: &mut dyn FnMut(Spot<'a>, &Place)) {
    let Some((step, rest)) = steps.split_first() else { return visit(from, place) };
    let Some(node) = from.node() else { return };
    match *step {
        // The server reads a null item as an empty struct. Any other value is a type mismatch, and reported as that.
        Step::Fields(_) if node.as_map().is_none() && !node.is_null() => {}
        Step::Fields(names) => {
            for name in alternatives(names) {
                select(node.field(name).map_or(Spot::AbsentFrom(node), Spot::Field), rest, &place.name(name), visit);
            }
        }
        Step::Items => {
            for (index, item) in items(node) {
                select(Spot::Member(item), rest, &place.index(index), visit);
            }
        }
        Step::ItemsWith(names) => {
            let (names, wanted) = names.strip_prefix('!').map_or((names, true), |names| (names, false));
            for (index, item) in items(node) {
                if alternatives(names).any(|name| item.field(name).is_some()) == wanted {
                    select(Spot::Member(item), rest, &place.index(index), visit);
                }
            }
        }
        Step::Item(index) => {
            if let Some(item) = node.items().get(index) {
                select(Spot::Member(item), rest, &place.index(index), visit);
            }
        }
        Step::Values => {
            node.entries().for_each(|(key, value)| select(Spot::Member(value), rest, &place.key(key), visit))
        }
        Step::Keys => node.entries().for_each(|(key, _)| visit(Spot::Key(key), &place.key(key))),
    }
}

/// Removes the fields that `steps` end in. With `prune`, so go the maps that this leaves empty.
pub fn remove(node: &mut Node, steps: &[Step], prune: bool) {
    match steps {
        [Step::Items, rest @ ..] => node.as_list_mut().into_iter().flatten().for_each(|item| remove(item, rest, prune)),
        [Step::Fields(names), rest @ ..] => {
            for name in alternatives(names) {
                let Some(child) = node.get_mut(name) else { continue };
                remove(child, rest, prune);
                if rest.is_empty() || prune && child.children().next().is_none() {
                    node.as_map_mut().map(|entries| entries.shift_remove(name));
                }
            }
        }
        _ => {}
    }
}

/// The three places that a rule's paths can start from.
#[derive(Clone, Copy)]
pub struct Starts<'a> {
    pub object: &'a Node,
    pub owner: &'a Node,
    pub scope: &'a Node,
}

impl<'a> Starts<'a> {
    /// Visits what is set at `path`.
    pub fn each(self, path: &RulePath, mut visit: impl FnMut(Spot<'a>)) {
        let from = match path.start {
            Start::Scope => self.scope,
            Start::Owner => self.owner,
            Start::Object => self.object,
        };
        select(Spot::Member(from), &path.steps, &Place::Root, &mut |spot, _| {
            if spot.is_set() {
                visit(spot);
            }
        });
    }

    pub fn first(self, path: &RulePath) -> Option<&'a Node> {
        let mut first = None;
        self.each(path, |spot| first = first.or(spot.node()));
        first
    }

    pub fn meet(self, condition: &Condition) -> bool {
        let is_listed =
            |text: &str| condition.values.is_none_or(|values| alternatives(values).any(|value| value == text));
        let (mut is_set, mut met) = (false, false);
        self.each(&condition.path, |spot| {
            is_set = true;
            met |= is_listed(spot.text().unwrap_or_default());
        });
        (met || !is_set && condition.values.is_some() && is_listed("unset")) != condition.negated
    }
}
