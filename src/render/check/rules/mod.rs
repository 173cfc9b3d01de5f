//! Holds a normalized object to the rules of its built-in types.

mod objection;
mod relations;
mod select;
mod values;
mod wording;

use objection::Objection;
use relations::Relation;
use select::{Spot, Starts, select};

use super::Verdicts;
use crate::schema::crd;
use crate::schema::kubernetes::rules::{Demand, Rule, Step};
use crate::schema::kubernetes::{Field, Struct, Type};
use crate::value::{Node, Place};

pub struct Inspector<'a, 'v> {
    pub object: &'a Node,
    pub verdicts: &'a mut Verdicts<'v>,
}

impl Inspector<'_, '_> {
    /// The rules of this type, then those of everything in it.
    pub fn structure(&mut self, of: &Struct, node: &Node, place: &Place) {
        self.apply(of.rules(), node, place);
        // The server discards the status of a new object.
        let is_checked = |field: &&Field| !is_unchecked(of, field) && (field.name != "status" || !field.implied);
        for (key, value) in node.entries().filter(|(_, value)| !value.is_null()) {
            if let Some(field) = of.field(key.as_str()).filter(is_checked) {
                self.value(field, &field.of, Spot::Field(value), &place.key(key));
            }
        }
        for field in
            of.fields().iter().filter(|field| field.implied && node.field(field.name).is_none()).filter(is_checked)
        {
            self.value(field, &field.of, Spot::Field(&Node::null(&node.origin)), &place.name(field.name));
        }
    }

    pub fn apply(&mut self, rules: &[Rule], owner: &Node, place: &Place) {
        for rule in rules {
            let scopes = rule.scope.as_ref().map_or(&[][..], |scope| &scope.steps);
            select(Spot::Member(owner), scopes, place, &mut |scope, place| {
                if let Some(scope) = scope.node() {
                    enforce(rule, Starts { object: self.object, owner, scope }, place, self.verdicts);
                }
            });
        }
    }

    fn value(&mut self, field: &Field, of: &Type, spot: Spot, place: &Place) {
        let Some(node) = spot.node().filter(|_| !self.verdicts.is_full()) else { return };
        match of {
            Type::Struct(of) if node.as_map().is_some() || node.is_null() => self.structure(of, node, place),
            Type::List(of) if field.is_enum() || matches!(**of, Type::Struct(_)) => {
                for (index, item) in node.items().iter().enumerate() {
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

fn is_unchecked(of: &Struct, field: &Field) -> bool {
    of.rules().iter().any(|rule| match (&rule.demands[..], &rule.path.steps[..]) {
        ([Demand::Unchecked], [Step::Fields(names)]) => names.split('|').any(|name| name == field.name),
        _ => false,
    })
}

fn enforce(rule: &Rule, starts: Starts, place: &Place, verdicts: &mut Verdicts) {
    if !rule.conditions.iter().all(|condition| starts.meet(condition)) {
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
