//! Which types and listed values pass a subschema, with all that it brings in.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::settle::{common_types, targets};
use super::{Id, JsonType, Schema};
use crate::schema::convert::normalize;
use manifestry_value::{Findings, Node, Place, Reading};

/// Values copied or compared. Many subschemas can share one long `enum`.
const MOST_WORK: usize = 5_000_000;

#[derive(Clone, Default)]
pub(super) enum Allowed {
    #[default]
    Anything,
    /// Any value of these types, and these values besides.
    Only(Vec<JsonType>, Vec<Node>),
}

impl Allowed {
    fn size(&self) -> usize {
        if let Allowed::Only(_, values) = self { 1 + values.len() } else { 1 }
    }
}

pub(super) struct Allowances<'a> {
    schema: &'a Schema,
    known: RefCell<HashMap<Id, Allowed>>,
    work: Cell<usize>,
}

impl<'a> Allowances<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, known: RefCell::default(), work: Cell::new(0) }
    }

    /// From then on, nothing more is found out.
    pub fn is_exhausted(&self) -> bool {
        self.work.get() > MOST_WORK
    }

    fn affords(&self, work: usize) -> bool {
        self.work.update(|done| done.saturating_add(work));
        !self.is_exhausted()
    }

    pub fn by_all(&self, ids: &[Id]) -> Allowed {
        ids.iter().fold(Allowed::Anything, |kept, id| self.both(kept, self.by(*id)))
    }

    pub fn by(&self, id: Id) -> Allowed {
        if let Some(known) = self.known.borrow().get(&id) {
            return if self.affords(known.size()) { known.clone() } else { Allowed::Anything };
        }
        let part = &self.schema.parts[id];
        let keyword = |name| part.written.as_ref()?.get(name);
        let types = if part.forbids { Some(Vec::new()) } else { part.types.clone() };
        let listed = keyword("const").map(std::slice::from_ref).into_iter().chain(keyword("enum").map(Node::items));
        let own = types.map(|types| Allowed::Only(types, Vec::new())).into_iter();
        let own = own.chain(listed.map(|values| Allowed::Only(Vec::new(), values.to_vec())));
        let outcomes = part.condition.and(part.then.zip(part.otherwise)).map(|(then, otherwise)| vec![then, otherwise]);
        let branches = part.choices.iter().chain(&outcomes).map(|ids| Self::either(ids.iter().map(|id| self.by(*id))));
        let allowed = own.chain([self.by_all(&part.always)]).chain(branches);
        let allowed = allowed.fold(Allowed::Anything, |kept, more| self.both(kept, more));
        self.known.borrow_mut().insert(id, allowed.clone());
        allowed
    }

    pub fn either(cases: impl IntoIterator<Item = Allowed>) -> Allowed {
        let (mut types, mut values) = (Vec::new(), Vec::new());
        for case in cases {
            let Allowed::Only(own_types, own_values) = case else { return Allowed::Anything };
            own_types.into_iter().for_each(|one| types.extend(Some(one).filter(|one| !types.contains(one))));
            values.extend(own_values);
        }
        Allowed::Only(types, values)
    }

    pub fn both(&self, left: Allowed, right: Allowed) -> Allowed {
        let work = left.size().saturating_mul(right.size());
        match (left, right) {
            (Allowed::Anything, only) | (only, Allowed::Anything) => only,
            _ if !self.affords(work) => Allowed::Anything,
            (Allowed::Only(left_types, left), Allowed::Only(right_types, right)) => {
                let in_right = |value: &Node| right.iter().any(|other| other.same_as(value)).then(|| value.clone());
                let kept = left.iter().filter_map(|value| in_right(value).or_else(|| typed(value, &right_types)));
                let values = kept.chain(right.iter().filter_map(|value| typed(value, &left_types))).collect();
                Allowed::Only(common_types(left_types, &right_types), values)
            }
        }
    }
}

/// A listed value as one of `types`, if it is or converts to one.
fn typed(value: &Node, types: &[JsonType]) -> Option<Node> {
    let targets = targets(types, false);
    if targets.iter().any(|target| target.holds(value)) || value.is_null() && types.contains(&JsonType::Null) {
        return Some(value.clone());
    }
    normalize(value, &targets, &Place::Root, &mut Findings::default())
}

impl JsonType {
    pub fn of(value: &Node) -> Self {
        match value.read() {
            Some(Reading::Null) => Self::Null,
            Some(Reading::Bool(_)) => Self::Boolean,
            Some(Reading::Number(_)) if value.text().is_some_and(|text| text.contains('.')) => Self::Number,
            Some(Reading::Number(number)) if number.is_whole() => Self::Integer,
            Some(Reading::Number(_)) => Self::Number,
            Some(Reading::String(_)) => Self::String,
            None if value.as_list().is_some() => Self::Array,
            None => Self::Object,
        }
    }

    /// As a schema writes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
