//! Fills defaults and types scalars, top down, in the very tree that is then validated and rendered.

use crate::schema::convert::{Target, normalize};
use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Key, Node, Place, Reading, Scalar, Style, Value};

use super::{Id, JsonType, ROOT, Schema};

pub(super) fn settle(
    schema: &Schema,
    values: &mut Node,
    fills: bool,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), Failed> {
    let outcome = Walk { schema, budget, findings, fills }.node(values, &[ROOT], &Place::Root, false);
    findings.check(outcome.map_err(|fault| fault.or_at(&values.origin)))
}

/// `is_entry`: the value is an item of a list or an entry of a map, not a named field.
pub(super) fn targets(types: &[JsonType], is_entry: bool) -> Vec<Target> {
    let target = |json_type: &JsonType| match json_type {
        JsonType::Null => None,
        JsonType::Boolean => Some(Target::Boolean),
        JsonType::Integer => Some(Target::Integer),
        JsonType::Number => Some(Target::Number),
        JsonType::String if is_entry && !types.contains(&JsonType::Null) => Some(Target::StringEntry),
        JsonType::String => Some(Target::String),
        JsonType::Array => Some(Target::List),
        JsonType::Object => Some(Target::Map),
    };
    types.iter().filter_map(target).collect()
}

/// In the order of `left`.
pub(super) fn common_types(left: Vec<JsonType>, right: &[JsonType]) -> Vec<JsonType> {
    let common = |one: JsonType| match one {
        _ if right.contains(&one) => Some(one),
        JsonType::Integer if right.contains(&JsonType::Number) => Some(one),
        JsonType::Number if right.contains(&JsonType::Integer) => Some(JsonType::Integer),
        _ => None,
    };
    left.into_iter().filter_map(common).collect()
}

struct Walk<'a> {
    schema: &'a Schema,
    budget: &'a mut Budget,
    findings: &'a mut Findings,
    /// Otherwise it only gives types.
    fills: bool,
}

impl Walk<'_> {
    fn node(&mut self, node: &mut Node, ids: &[Id], place: &Place<'_>, is_entry: bool) -> Result<(), Fault> {
        if ids.is_empty() || node.is_removed() {
            return Ok(());
        }
        if node.as_scalar().is_none() && place.depth() >= MAX_DEPTH {
            return Err(Fault {
                message: format!("{}; does a default contain itself?", too_deep().message),
                ..too_deep()
            }
            .about(node));
        }
        let mut applying = self.schema.applying(ids);
        let mut settled = 0;
        // Each round applies the branches that the one before chose.
        while settled < applying.len() {
            self.budget.spend(applying.iter().map(|id| self.schema.parts[*id].weight).sum())?;
            self.give_type(node, &applying, place, is_entry);
            self.children(node, &applying, settled, place)?;
            let chosen = self.choose(node, &applying[settled..], place, is_entry)?;
            settled = applying.len();
            if !chosen.is_empty() {
                applying = self.schema.applying(&[applying, chosen].concat());
            }
        }
        Ok(())
    }

    fn give_type(&mut self, node: &mut Node, applying: &[Id], place: &Place<'_>, is_entry: bool) {
        let Some(types) = self.allowed_types(applying) else { return };
        let targets = targets(&types, is_entry);
        if targets.is_empty() {
            return;
        }
        // A schema's own default is its author's to spell, so converting it is not news.
        let mut unreported = Findings::default();
        let findings = if node.is_default() { &mut unreported } else { &mut *self.findings };
        if let Some(converted) = normalize(node, &targets, place, findings) {
            *node = converted;
        }
        if let Value::Scalar(scalar) = &mut node.value {
            pin_type(scalar, &targets);
        }
    }

    /// The types that every schema allows, in the order of the first that names any.
    fn allowed_types(&self, applying: &[Id]) -> Option<Vec<JsonType>> {
        let parts = || applying.iter().map(|id| &self.schema.parts[*id]);
        let of_branches = parts().flat_map(|part| &part.choices).filter_map(|branches| self.types_of_any(branches));
        let listed = parts().filter_map(|part| part.types.clone()).chain(of_branches);
        listed.reduce(|left, right| common_types(left, &right))
    }

    fn types_of_any(&self, branches: &[Id]) -> Option<Vec<JsonType>> {
        let mut types = Vec::new();
        for branch in branches {
            let own =
                self.schema.applying(&[*branch]).into_iter().find_map(|id| self.schema.parts[id].types.as_ref())?;
            own.iter().for_each(|one| types.extend(Some(*one).filter(|one| !types.contains(one))));
        }
        Some(types)
    }

    /// Descends where the schemas from `settled` on have something to say.
    fn children(&mut self, node: &mut Node, applying: &[Id], settled: usize, place: &Place<'_>) -> Result<(), Fault> {
        let schema = self.schema;
        let parts = |from: usize| applying[from..].iter().map(|id| &schema.parts[*id]);
        self.budget.spend((node.items().len() + node.as_map().map_or(0, |map| map.len())) * applying.len())?;
        if let Some(items) = node.as_list_mut() {
            for (index, item) in items.iter_mut().enumerate() {
                if parts(settled).any(|part| part.for_item(index).is_some()) {
                    let ids: Vec<Id> = parts(0).filter_map(|part| part.for_item(index)).collect();
                    self.node(item, &ids, &place.index(index), true)?;
                }
            }
            return Ok(());
        }
        if self.fills {
            self.fill(node, applying, place)?;
        }
        for (key, value) in node.as_map_mut().into_iter().flatten() {
            let mut ids = Vec::new();
            parts(0).take(settled).for_each(|part| part.for_key(key.as_str(), &mut ids));
            let known = ids.len();
            parts(settled).for_each(|part| part.for_key(key.as_str(), &mut ids));
            if ids.len() > known {
                let is_entry = !parts(0).any(|part| part.properties.contains_key(key.as_str()));
                self.node(value, &ids, &place.key(key), is_entry)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, node: &mut Node, applying: &[Id], place: &Place<'_>) -> Result<(), Fault> {
        let schema = self.schema;
        let parts = || applying.iter().map(|id| &schema.parts[*id]);
        let Some(entries) = node.as_map_mut() else { return Ok(()) };
        let required: std::collections::HashSet<_> = parts().flat_map(|part| &part.required).collect();
        for name in parts().flat_map(|part| part.properties.keys()) {
            if entries.contains_key(name.as_str()) {
                continue;
            }
            self.budget.spend(applying.len())?;
            let ids = schema.applying(&parts().flat_map(|part| part.naming(name)).collect::<Vec<_>>());
            let Some(default) = ids.into_iter().find_map(|id| schema.parts[id].default.as_ref()) else { continue };
            self.budget.spend_on(default)?;
            if required.contains(name) {
                let message =
                    format!("`{name}` is required but has a default, which is used; set it, or drop one of the two");
                self.findings
                    .doubt(Fault::new(Code::RequiredWithDefault, message).about(default).path(place.name(name)));
            }
            entries.insert(Key::new(name.clone(), &default.origin), default.clone());
        }
        Ok(())
    }

    /// The branches of `if`, `oneOf` and `anyOf` that the value selects.
    fn choose(&mut self, node: &mut Node, ids: &[Id], place: &Place<'_>, is_entry: bool) -> Result<Vec<Id>, Fault> {
        let schema = self.schema;
        let mut chosen = Vec::new();
        for part in ids.iter().map(|id| &schema.parts[*id]) {
            if let Some(condition) = part.condition {
                chosen.extend(if schema.fits(node, condition, self.budget)? { part.then } else { part.otherwise });
            }
            for branches in &part.choices {
                let mut fitting = self.fitting(branches, |walk, branch| schema.fits(node, branch, walk.budget))?;
                if fitting.is_empty() {
                    // None fits as written. One may once it has typed the value: `tag: 1.10` for a string.
                    fitting =
                        self.fitting(branches, |walk, branch| walk.fits_once_typed(node, branch, place, is_entry))?;
                }
                chosen.extend(fitting.first().filter(|_| fitting.len() == 1));
            }
        }
        Ok(chosen)
    }

    fn fitting(
        &mut self,
        branches: &[Id],
        mut fits: impl FnMut(&mut Self, Id) -> Result<bool, Fault>,
    ) -> Result<Vec<Id>, Fault> {
        branches
            .iter()
            .filter_map(|&branch| fits(self, branch).map(|fits| fits.then_some(branch)).transpose())
            .take(2)
            .collect()
    }

    fn fits_once_typed(&mut self, node: &Node, branch: Id, place: &Place<'_>, is_entry: bool) -> Result<bool, Fault> {
        let mut typed = node.clone();
        let mut trial =
            Walk { schema: self.schema, budget: self.budget, findings: &mut Findings::default(), fills: false };
        trial.node(&mut typed, &[branch], place, is_entry)?;
        self.schema.fits(&typed, branch, self.budget)
    }
}

/// A plain scalar that has one of the schema's types keeps it from here on, and `yes` or `0440` takes its one spelling.
fn pin_type(scalar: &mut Scalar, targets: &[Target]) {
    if !matches!(scalar.style, Style::Plain | Style::Typed) {
        return;
    }
    // Where a string would do as well, `1.10` may yet be one: its destination decides.
    let may_be_text = targets.iter().any(|target| matches!(target, Target::String | Target::StringEntry));
    let (text, style) = match scalar.read() {
        _ if may_be_text => return,
        Reading::Bool(flag) if targets.contains(&Target::Boolean) => (flag.to_string().into(), Style::Typed),
        Reading::Number(number) if targets.contains(&Target::Integer) && number.is_whole() => {
            (number.to_string().into(), Style::Typed)
        }
        Reading::Number(_) if targets.contains(&Target::Number) => (scalar.text.clone(), Style::Real),
        _ => return,
    };
    *scalar = Scalar { text, style, secret: scalar.secret };
}
