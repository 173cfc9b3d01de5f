//! Holds a normalized object to the rules of its built-in types.
//!
//! The rules themselves are tables in `schema`. Only what each demand means is here, so a new rule needs no code.

mod objection;
mod relations;
pub(super) mod select;
mod values;
mod warnings;
mod wording;

use std::mem::discriminant;

use foldhash::HashSet;
use objection::Objection;
use relations::Relation;
use select::{Spot, Starts, items, remove, select};

use super::Verdicts;
use crate::schema::crd::{self, Schema};
use crate::schema::kubernetes::rules::{Demand, OF_EMBEDDED, Rule, Rules, Step, alternatives};
use crate::schema::kubernetes::{Field, Struct, Type};
use manifestry_value::{Node, Place, Style};

pub struct Inspector<'a, 'v> {
    pub object: &'a Node,
    pub verdicts: &'a mut Verdicts<'v>,
}

impl Inspector<'_, '_> {
    /// The rules of this type, then those of everything in it.
    pub fn structure(&mut self, of: &Struct, node: &Node, place: &Place) {
        let rules = of.rules().all();
        let mut node = self.without_replaced(rules, node);
        drop_gated(rules, &mut node);
        let node = &node;
        self.enforce_all(rules, node, place);
        warnings::give(of, Starts { object: self.object, owner: node, scope: node }, place, self.verdicts.findings);
        // The server discards the status of a new object.
        let is_checked =
            |field: &&Field| !is_marked(rules, field, &Demand::Unchecked) && (field.name != "status" || !field.implied);
        for (key, value) in node.entries().filter(|(_, value)| !value.is_null()) {
            if let Some(field) = of.field(key.as_str()).filter(is_checked) {
                self.field(rules, field, value, &place.key(key));
            }
        }
        for field in
            of.fields().iter().filter(|field| field.implied && node.field(field.name).is_none()).filter(is_checked)
        {
            self.field(rules, field, &Node::null(&node.origin), &place.name(field.name));
        }
    }

    /// The objects inside a custom one.
    pub fn embedded(&mut self, schema: Schema, node: &Node, place: &Place) {
        if schema.is_embedded_resource() && node.as_map().is_some() {
            self.apply(&OF_EMBEDDED, node, place);
        }
        for (index, item) in node.items().iter().enumerate() {
            schema.part("items").into_iter().for_each(|schema| self.embedded(schema, item, &place.index(index)));
        }
        for (key, value) in node.entries() {
            schema.child(key.as_str()).into_iter().for_each(|schema| self.embedded(schema, value, &place.key(key)));
        }
    }

    pub fn apply(&mut self, rules: &Rules, owner: &Node, place: &Place) {
        self.enforce_all(rules.all(), owner, place);
    }

    fn enforce_all(&mut self, rules: &[Rule], owner: &Node, place: &Place) {
        for rule in rules {
            let scopes = rule.scope.as_ref().map_or(&[][..], |scope| &scope.steps);
            select(Spot::Member(owner), scopes, place, &mut |scope, place| {
                if let Some(scope) = scope.node() {
                    enforce(rule, Starts { object: self.object, owner, scope }, place, self.verdicts);
                }
            });
        }
    }

    /// Replaced items become markers, so that the others keep their indexes.
    fn without_replaced(&self, rules: &[Rule], node: &Node) -> Node {
        let mut kept = node.clone();
        for rule in rules {
            let [Demand::ReplacedBy(path)] = &rule.demands[..] else { continue };
            let mut names = HashSet::default();
            Starts { object: self.object, owner: node, scope: node }.each(path, |name| names.extend(name.text()));
            if names.is_empty() {
                continue;
            }
            for item in kept.get_mut(rule.path.text).and_then(Node::as_list_mut).into_iter().flatten() {
                if item.text_at("name").is_some_and(|name| names.contains(name)) {
                    *item = Node::scalar("", Style::Removed, &item.origin);
                }
            }
        }
        kept
    }

    fn field(&mut self, rules: &[Rule], field: &Field, value: &Node, place: &Place) {
        // A scalar has no rules of its own, and most fields are scalars.
        let is_tolerated =
            matches!(field.of, Type::Struct(_) | Type::List(_)) && is_marked(rules, field, &Demand::Tolerated);
        let only_warn = self.verdicts.only_warn;
        self.verdicts.only_warn |= is_tolerated;
        self.value(field, &field.of, Spot::Field(value), place);
        self.verdicts.only_warn = only_warn;
    }

    fn value(&mut self, field: &Field, of: &Type, spot: Spot, place: &Place) {
        let Some(node) = spot.node().filter(|_| !self.verdicts.is_full()) else { return };
        match of {
            Type::Struct(of) if node.as_map().is_some() || node.is_null() => self.structure(of, node, place),
            Type::List(of) if field.is_enum() || matches!(**of, Type::Struct(_)) => {
                for (index, item) in items(node) {
                    self.value(field, of, Spot::Member(item), &place.index(index));
                }
            }
            Type::String
                if field.is_enum() && spot.text().is_some_and(|text| !field.allowed().any(|one| one == text)) =>
            {
                self.verdicts.refuse(Objection::must_be(spot, place, wording::choices(field.allowed())).into_fault(""));
            }
            _ => {}
        }
    }
}

/// The server removes the fields of a feature that is switched off, before it looks at anything.
pub(super) fn drop_gated(rules: &[Rule], node: &mut Node) {
    for rule in rules.iter().filter(|rule| matches!(rule.demands[..], [Demand::Dropped])) {
        // Changing a node copies it, and most have no such field.
        let mut is_there = false;
        select(Spot::Member(node), &rule.path.steps, &Place::Root, &mut |spot, _| is_there |= spot.node().is_some());
        if is_there {
            remove(node, &rule.path.steps, false);
        }
    }
}

fn is_marked(rules: &[Rule], field: &Field, mark: &Demand) -> bool {
    rules.iter().any(|rule| match (&rule.demands[..], &rule.path.steps[..]) {
        ([demand], [Step::Fields(names)]) if discriminant(demand) == discriminant(mark) => {
            alternatives(names).any(|name| name == field.name)
        }
        _ => false,
    })
}

fn enforce(rule: &Rule, starts: Starts, place: &Place, verdicts: &mut Verdicts) {
    let is_met = |condition| starts.meet(condition);
    if !rule.conditions.iter().all(is_met) || rule.unless.as_ref().is_some_and(is_met) {
        return;
    }
    for demand in &rule.demands {
        let mut relation = Relation::new(demand, starts);
        select(Spot::Member(starts.scope), &rule.path.steps, place, &mut |spot, place| {
            if verdicts.is_full() {
                return;
            }
            if let (Demand::Structural, Some(schema)) = (demand, spot.node()) {
                crd::find_flaws(schema, place, &mut |fault| verdicts.refuse(fault));
            } else if let Some(objection) =
                values::judge(demand, spot, place, starts).or_else(|| relation.judge(spot, place))
            {
                verdicts.refuse(objection.into_fault(&wording::when(&rule.conditions)));
            }
        });
    }
}
