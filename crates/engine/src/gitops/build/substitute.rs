//! Flux's `postBuild`. It works on an object's text as kustomize prints it, so a variable can change a value's type, or
//! even the structure. The text is read again, and each new node takes its history from the old tree and its variables.

use std::collections::HashSet;

use super::Run;
use super::envsubst::{self, Use};
use crate::gitops::plan::Variables;
use crate::gitops::shared::{Nodes, is_stand_in, stand_in, visible};
use crate::kustomize;
use crate::render::object;
use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_value::{Code, Extent, Failed, Fault, Key, Node, Style};

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

impl Run<'_> {
    pub(super) fn substitute(&mut self, objects: &mut [Node], variables: &Variables) -> Result<(), Failed> {
        let (mut extent, mut named) = (Extent::default(), HashSet::new());
        let fallback = variables.unknown.as_ref().map(|reference| stand_in(&reference.origin));
        let value_of =
            |name: &str, has_default: bool| variables.values.get(name).or(fallback.as_ref().filter(|_| !has_default));
        for object in objects.iter_mut().filter(|object| is_wanted(object)) {
            let (mut text, mut leaves) = (String::new(), Vec::new());
            self.findings
                .check(kustomize::print_object(object, &mut text, &mut |at, leaf| leaves.push((at, leaf.clone()))))?;
            let leaf_at = |at: usize| {
                leaves[..leaves.partition_point(|(start, _)| *start <= at)].last().map_or(&*object, |it| &it.1)
            };
            self.findings.turn_to(Some(object::label(object)));
            let substituted = envsubst::substitute(&text, &|name, has_default| {
                value_of(name, has_default).map_or("", Nodes::str).into()
            });
            let (text, uses) = self
                .findings
                .check(substituted.map_err(|it| Fault::new(Code::Syntax, it.message).about(leaf_at(it.at))))?;
            for Use { name, has_default, at, .. } in &uses {
                let (leaf, value) = (leaf_at(*at), value_of(name, *has_default));
                let variable = || visible(&leaf.with_text(name));
                let (code, message) = match (&variables.unknown, variables.values.contains_key(*name)) {
                    (_, true) if value.is_some_and(is_stand_in) => {
                        (Code::StandIn, format!("`{}` is not in the clear, so it has a stand-in", variable()))
                    }
                    (Some(reference), false) => {
                        let holder = format!(
                            "{}/{}",
                            reference.str_at("kind"),
                            reference.at("name").map(visible).unwrap_or_default()
                        );
                        let result = if *has_default { "its default" } else { "a stand-in" };
                        (
                            Code::StandIn,
                            format!(
                                "{holder} is in no application and not in `objects`, so `{}` has {result}",
                                variable()
                            ),
                        )
                    }
                    (None, false) if !has_default => {
                        (Code::MissingParameter, format!("nothing sets `{}`, so it is empty", variable()))
                    }
                    _ => continue,
                };
                self.doubts.has_stand_in |= code == Code::StandIn;
                if named.insert((code, (*name).to_owned())) {
                    self.findings.warn(Fault::new(code, message).about(leaf));
                }
            }
            let values = Vec::from_iter(uses.iter().filter_map(|it| Some((it, value_of(it.name, it.has_default)?))));
            let tree = self.findings.check(yaml::read(&text, &mut extent).map_err(|error| {
                let blamed =
                    uses.iter().rfind(|each| each.result.start <= error.at).map_or(&*object, |it| leaf_at(it.at));
                Fault::new(error.fault.code, "once its variables are filled in, this object is no longer valid YAML")
                    .about(blamed)
            }))?;
            *object = Graft { values: &values }.node(&tree, object, true);
        }
        Ok(())
    }
}

fn is_wanted(object: &Node) -> bool {
    let is_off = |field| object.at(field).and_then(|all| all.text_at(SWITCH)) == Some("disabled");
    let (mut has_any, has_one) =
        (false, |text: &str| text.contains('$') && (text.contains("${") || text.contains("$$")));
    object.for_each(&mut |node| {
        has_any = has_any || has_one(node.str()) || node.entries().any(|(key, _)| has_one(&key.text))
    });
    has_any && !is_off("metadata.labels") && !is_off("metadata.annotations")
}

struct Graft<'g> {
    /// In the order of the text.
    values: &'g [(&'g Use<'g>, &'g Node)],
}

impl Graft<'_> {
    /// `old` stood in the same place if `is_same_place`, and else around it.
    fn node(&self, tree: &Yaml<'_>, old: &Node, is_same_place: bool) -> Node {
        let within = |found: Option<&Node>, child: &Yaml<'_>| match found.filter(|_| is_same_place) {
            Some(own) => self.node(child, own, true),
            None => self.node(child, old, false),
        };
        let mut node = if is_same_place { old.clone() } else { Node::null(&old.origin) };
        node.value = match &tree.kind {
            Kind::List(items) => {
                let items = items.iter().enumerate().map(|(index, item)| within(old.items().get(index), item));
                Node::list(items.collect(), &old.origin).value
            }
            Kind::Map(_) => {
                // If only one key had a variable in it, that is the one which is new.
                let mut renamed =
                    Vec::from_iter(old.entries().filter(|(key, _)| is_same_place && key.text.contains('$')));
                let entries = tree.entries().map(|(key, value)| {
                    let text = yaml::key_text(key);
                    let own = old.as_map().and_then(|map| map.get_key_value(text.as_str()));
                    let own = own.or_else(|| (renamed.len() == 1).then(|| renamed.remove(0)));
                    let secret = own.map_or_else(|| old.entries().any(|(key, _)| key.secret), |(key, _)| key.secret);
                    let secret = secret || self.values_in(key).any(Node::holds_secret);
                    let origin = own.map_or(&old.origin, |(key, _)| &key.origin).clone();
                    (Key { text, origin, secret }, within(own.map(|(_, value)| value), value))
                });
                Node::map(entries.collect(), &old.origin).value
            }
            Kind::Scalar(text, style) => {
                return self.scalar(Node::scalar(&**text, *style, &old.origin), tree, old, node);
            }
        };
        node
    }

    /// A line is credited to its first variable. A longer text stays its file's, so that its lines can be found there.
    fn scalar(&self, new: Node, tree: &Yaml<'_>, old: &Node, mut node: Node) -> Node {
        let values = Vec::from_iter(self.values_in(tree));
        if values.is_empty() && new.same_as(old) {
            return old.clone();
        }
        let is_long = matches!(&tree.kind, Kind::Scalar(_, Style::Literal));
        let (first, others) =
            values.split_first().filter(|_| !is_long).map_or((None, &values[..]), |(first, rest)| (Some(first), rest));
        if let Some(first) = first {
            node = (*first).clone().via(&old.origin);
        }
        node.value = new.value;
        if old.holds_secret() || values.iter().any(|value| value.holds_secret()) {
            node.mark_secret();
        }
        others.iter().fold(node, |node, other| node.via(&other.origin))
    }

    fn values_in(&self, scalar: &Yaml<'_>) -> impl Iterator<Item = &Node> {
        let (start, end) = (scalar.range.start, scalar.range.end);
        let after = &self.values[self.values.partition_point(|(own, _)| own.result.end <= start)..];
        after.iter().take_while(move |(own, _)| own.result.start < end).map(|(_, value)| *value)
    }
}
