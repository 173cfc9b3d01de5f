//! Makes the objects of one instance from a compiled template.

use std::collections::HashSet;

use indexmap::map::Entry as Slot;

use super::tree::{Entry, Item, Loop, Tree};
use manifestry_cel::{Datum, Evaluator, Expression, Outcome, Stop, Work, cost, failed};
use manifestry_value::{Code, Failed, Fault, Findings, Key, Map, Node, Origin, Position, Text, Trail, Value};

/// It goes on past an expression that fails, so that all are reported, and stops only at a limit.
pub(super) struct Expansion<'a> {
    variables: Vec<Option<Datum>>,
    work: &'a mut Work,
    findings: &'a mut Findings,
    failures: usize,
    /// An expression in a loop is reported once.
    failed_at: HashSet<(u32, u32)>,
    /// The expressions that made the lists and maps of the loops that are running.
    loops: Vec<Position>,
}

impl<'a> Expansion<'a> {
    pub fn new(given: [Node; 3], work: &'a mut Work, findings: &'a mut Findings) -> Self {
        let variables = given.into_iter().map(|node| Some(node.into())).collect();
        Self { variables, work, findings, failures: 0, failed_at: HashSet::new(), loops: Vec::new() }
    }

    /// Gives the next `let` its value.
    pub fn define(&mut self, tree: &Tree) -> Result<(), Failed> {
        let failures = self.failures;
        let node = self.tree(tree)?;
        // Each `let` can double the one before it, or nest it deeper, at almost no cost.
        if let Some(node) = &node {
            self.findings.check(self.work.measure(node, 1).map_err(|fault| fault.or_at(&node.origin)))?;
        }
        self.variables.push((self.failures == failures).then(|| node.map_or(Datum::NULL, Datum::from)));
        Ok(())
    }

    /// Nothing if it is left out.
    pub fn tree(&mut self, tree: &Tree) -> Result<Option<Node>, Failed> {
        match tree {
            Tree::Literal(node) => Ok(Some(node.clone())),
            Tree::Whole(expression) => self.whole(expression),
            Tree::Interpolated(parts, after) => self.interpolated(parts, after),
            Tree::List(items, origin) => self.list(items, origin).map(Some),
            Tree::Map(entries, origin) => self.map(entries, origin).map(Some),
            Tree::If(parts) => {
                let (condition, body) = &**parts;
                let holds = self.evaluator(&condition.origin).condition(condition);
                if self.settle(holds, &condition.origin)? == Some(true) { self.tree(body) } else { Ok(None) }
            }
        }
    }

    fn evaluator<'e>(&'e mut self, origin: &'e Origin) -> Evaluator<'e> {
        self.loops.iter().for_each(|range| self.work.note_flow(origin.position(), *range));
        Evaluator::new(&mut self.variables, self.work, origin)
    }

    /// Nothing if it failed.
    fn settle<T>(&mut self, outcome: Outcome<T>, origin: &Origin) -> Result<Option<T>, Failed> {
        let stop = match outcome {
            Ok(result) => return Ok(Some(result)),
            Err(stop) => stop,
        };
        self.failures += 1;
        if let Stop::Fault(fault) = stop {
            let at = fault.origin.as_ref().unwrap_or(origin);
            if self.failed_at.insert((at.line, at.column)) || fault.code == Code::LimitExceeded {
                self.findings.error(fault.or_at(origin));
            }
        }
        if self.findings.is_past_a_limit() {
            return Err(Failed);
        }
        self.spend(cost::FAILURE, origin).map(|()| None)
    }

    fn spend(&mut self, units: usize, origin: &Origin) -> Result<(), Failed> {
        self.findings.check(self.work.spend(units).map_err(|fault: Fault| fault.at(origin)))
    }

    fn whole(&mut self, expression: &Expression) -> Result<Option<Node>, Failed> {
        let node = self.evaluator(&expression.origin).node(expression);
        Ok(self.settle(node, &expression.origin)?.flatten())
    }

    fn interpolated(&mut self, parts: &[(Text, Expression)], after: &str) -> Result<Option<Node>, Failed> {
        let Some((_, Expression { origin, .. })) = parts.first() else { return Ok(None) };
        let (mut evaluator, mut text) = (self.evaluator(origin), String::new());
        let appended = parts.iter().try_for_each(|(before, part)| evaluator.append(&mut text, before, part));
        let node = appended.and_then(|()| evaluator.finish_text(text, after, origin));
        self.settle(node, origin)
    }

    fn list(&mut self, items: &[Item], origin: &Origin) -> Result<Node, Failed> {
        self.spend(cost::COLLECTION + cost::ITEM * items.len(), origin)?;
        let mut nodes = Vec::with_capacity(items.len());
        for item in items {
            match item {
                Item::One(tree) => nodes.extend(self.tree(tree)?),
                Item::Each(each) => self.repeat(each, &mut nodes)?,
            }
        }
        Ok(Node::list(nodes, origin))
    }

    fn repeat(&mut self, Loop { binds_key, range, body }: &Loop, nodes: &mut Vec<Node>) -> Result<(), Failed> {
        let elements = self.evaluator(&range.origin).range(range);
        let Some(elements) = self.settle(elements, &range.origin)? else { return Ok(()) };
        let outer = self.variables.len();
        self.loops.push(range.origin.position());
        for (index, element) in elements.elements().enumerate() {
            self.spend(cost::STEP + cost::ITEM, &range.origin)?;
            match (binds_key, elements.is_map()) {
                (false, _) => self.variables.push(Some(element)),
                (true, false) => self.variables.extend([Some(index.into()), Some(element)]),
                (true, true) => self.variables.extend([Some(element), elements.value_at(index)]),
            }
            nodes.extend(self.tree(body)?);
            self.variables.truncate(outer);
        }
        self.loops.pop();
        Ok(())
    }

    fn map(&mut self, entries: &[Entry], origin: &Origin) -> Result<Node, Failed> {
        self.spend(cost::COLLECTION + cost::ENTRY * entries.len(), origin)?;
        let mut map = Map::with_capacity_and_hasher(entries.len(), Default::default());
        for entry in entries {
            let (key, value) = match entry {
                Entry::Fixed(key, value) => (Some(key.clone()), value),
                Entry::Computed(key, value) => (self.key(key, origin)?, value),
                Entry::Merge(expression) => {
                    if let Some(maps) = self.whole(expression)? {
                        let merged = merge(&mut map, &maps, self.work);
                        self.settle(merged, &expression.origin)?;
                    }
                    continue;
                }
            };
            if let Some(key) = key
                && let Some(value) = self.tree(value)?
            {
                let added = put(&mut map, key, value, self.work);
                self.settle(added, origin)?;
            }
        }
        Ok(Node::map(map, origin))
    }

    fn key(&mut self, tree: &Tree, map: &Origin) -> Result<Option<Key>, Failed> {
        let Some(node) = self.tree(tree)? else { return Ok(None) };
        let key = match node.value {
            Value::Scalar(scalar) => Ok(Key { text: scalar.text, origin: node.origin, secret: scalar.secret }),
            _ => Err(failed(format!("a key must be text, not {}", node.type_name()))),
        };
        self.settle(key, if let Tree::Whole(expression) = tree { &expression.origin } else { map })
    }
}

/// A later key wins, in the place of the earlier one.
fn put(map: &mut Map, key: Key, value: Node, work: &mut Work) -> Outcome<()> {
    work.spend_on_bytes(key.text.len())?;
    match map.entry(key) {
        Slot::Vacant(slot) => drop(slot.insert(value)),
        Slot::Occupied(mut slot) => {
            let history = [slot.get(), &value].into_iter().filter_map(Node::trail);
            let steps: usize = history.map(|trail| trail.via.len() + trail.overrode.len()).sum();
            work.spend(2 * cost::TRAIL + cost::ITEM * steps)?;
            slot.get_mut().override_with(value);
        }
    }
    Ok(())
}

/// Adds the entries of a map, or of each map in a list. They keep the way by which their map came.
fn merge(into: &mut Map, maps: &Node, work: &mut Work) -> Outcome<()> {
    let (each, list) = maps.as_list().map_or((std::slice::from_ref(maps), None), |items| (items, Some(maps)));
    work.spend(each.len())?;
    for map in each.iter().filter(|map| !map.is_null()) {
        let not_a_map =
            || failed(format!("`$merge` takes a map or a list of maps, not {}", Datum::from(map.clone()).described()));
        let entries = map.as_map().ok_or_else(not_a_map)?;
        let via: Vec<_> =
            [map].into_iter().chain(list).filter_map(Node::trail).flat_map(|trail| &trail.via).cloned().collect();
        // A map that grows may take twice the room that its entries need.
        work.spend(cost::TRAIL + cost::STEP * via.len() + 2 * cost::ENTRY * entries.len())?;
        let way = Trail::through(via);
        into.reserve(entries.len());
        for (key, value) in entries {
            let value = work.carry(value.clone(), &way)?;
            put(into, key.clone(), value, work)?;
        }
    }
    Ok(())
}
