//! A replacement's paths, such as `spec.containers.[name=app].env.0.value`.
//!
//! They are not our own paths: a number is an index, a dot may be escaped, and a target's `[name=app]` is a pattern.

use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Code, Fault, Key, Node, Text, did_you_mean};

use crate::kustomize::objects::child;
use crate::kustomize::patch::values::raw_text;

pub struct FieldPath {
    pub written: Node,
    pub steps: Vec<Text>,
}

pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
    Every,
    /// `[key=value]`, or `[=value]` in a list of scalars.
    Matching(&'a str, &'a str),
    /// In brackets, with no `=`.
    Malformed,
}

impl<'a> Step<'a> {
    pub fn of(step: &'a str) -> Self {
        match step.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(inside) => inside.split_once('=').map_or(Self::Malformed, |(key, value)| Self::Matching(key, value)),
            None if step == "*" => Self::Every,
            None => step.parse().map_or(Self::Key(step), Self::Index),
        }
    }
}

/// How far a path leads when it is read as a source's: to one place, by exact matches.
pub struct Reached<'n> {
    pub node: &'n Node,
    /// The position of each list item or map entry on the way.
    pub positions: Vec<usize>,
    /// How many steps were taken.
    pub depth: usize,
}

impl FieldPath {
    pub fn parse(written: Node) -> Result<Self, Fault> {
        let text = raw_text(&written);
        let (mut steps, mut step) = (Vec::new(), String::new());
        let mut parts = text.strip_prefix('.').unwrap_or(text).split('.').peekable();
        let mut is_bracketed = false;
        while let Some(part) = parts.next() {
            let has_more = parts.peek().is_some();
            if let Some(start) = part.strip_suffix('\\').filter(|_| has_more) {
                step.extend([start, "."]);
                continue;
            }
            step += part;
            if step.starts_with('[') && !step.ends_with(']') {
                is_bracketed = true;
                if has_more {
                    step.push('.');
                    continue;
                }
            }
            // `[example.com/name]` is a key with dots in it.
            let is_key = std::mem::take(&mut is_bracketed) && !step.contains('=');
            steps.push(Text::from(if is_key { step.trim_matches(['[', ']']) } else { &step }));
            step.clear();
        }
        if steps.len() > MAX_DEPTH { Err(too_deep().about(&written)) } else { Ok(Self { written, steps }) }
    }

    pub fn follow<'n>(&self, root: &'n Node) -> Reached<'n> {
        let mut reached = Reached { node: root, positions: Vec::new(), depth: 0 };
        for step in self.steps.iter().map(|step| step.trim()) {
            let (node, items) = (reached.node, reached.node.items());
            let position = match Step::of(step) {
                Step::Key("") => {
                    reached.depth += 1;
                    continue;
                }
                Step::Key("-") => items.len().checked_sub(1),
                Step::Key(key) => node.as_map().and_then(|entries| entries.get_index_of(key)),
                Step::Index(index) => Some(index).filter(|index| *index < items.len()),
                Step::Matching("", value) => items.iter().position(|item| raw_text(item) == value),
                Step::Matching(key, value) => items.iter().position(|it| it.get(key).map(raw_text) == Some(value)),
                Step::Every | Step::Malformed => None,
            };
            let Some((position, next)) = position.and_then(|at| Some((at, child(node, at)?))) else { break };
            reached.positions.push(position);
            (reached.node, reached.depth) = (next, reached.depth + 1);
        }
        reached
    }

    /// Why the step at `depth` finds nothing in `node`.
    pub fn missing(&self, node: &Node, depth: usize) -> Fault {
        let before = if depth == 0 { "the object".into() } else { format!("`{}`", self.steps[..depth].join(".")) };
        let step = &self.steps[depth];
        let (code, why) = match (Step::of(step), node.as_list(), node.as_map()) {
            (Step::Malformed, ..) => {
                (Code::InvalidPath, format!("`{step}` is no `[key=value]`; write an index or a key with no brackets"))
            }
            (Step::Key(_), _, Some(entries)) => {
                let has_dots = |key: &&Key| key.text.strip_prefix(step.as_str()).is_some_and(|it| it.starts_with('.'));
                let keys = entries.keys().filter(|key| !key.secret);
                let advice = match keys.clone().find(has_dots) {
                    Some(key) => format!("; a key with dots is written `[{}]`", key.text),
                    None => did_you_mean(step, keys.map(Key::as_str)),
                };
                (Code::NoMatch, format!("{before} has no `{step}`{advice}"))
            }
            (Step::Index(_), Some(items), _) => {
                (Code::IndexOutOfRange, format!("{before} has {} items, counted from 0", items.len()))
            }
            (Step::Every, Some([_, ..]), _) => (Code::InvalidPath, "a source is one value, so it has no `*`".into()),
            (Step::Every | Step::Matching(..), Some(_), _) => (Code::NoMatch, format!("{before} has no item `{step}`")),
            _ => (Code::PathConflict, format!("{before} is {}, which has no `{step}`", node.type_name())),
        };
        self.fault(code, &why)
    }

    pub fn fault(&self, code: Code, why: &str) -> Fault {
        Fault::new(code, format!("`{}` cannot be used: {why}", raw_text(&self.written))).about(&self.written)
    }
}
