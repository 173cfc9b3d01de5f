//! A custom object against the demands of its CRD's schema.

use foldhash::HashSet;

use super::pattern::Patterns;
use super::{Schema, formats};
use manifestry_value::{Budget, Code, Extent, Fault, Node, Number, Place, Reading, Value};

pub struct Validator<'a, 'r> {
    pub patterns: &'a mut Patterns,
    pub budget: &'a mut Budget,
    /// Nothing while a branch is only tried.
    pub report: Option<&'r mut dyn FnMut(Fault)>,
    pub failed: bool,
}

impl Validator<'_, '_> {
    pub fn value(&mut self, node: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        self.budget.spend(1)?;
        if node.is_null() && schema.flag("nullable") {
            return Ok(());
        }
        if let Some(wanted) = schema.type_name().filter(|name| !is_of_type(node, name)) {
            self.refuse(node, place, || format!("of type {wanted}"));
            return Ok(());
        }
        self.listed(node, schema, place)?;
        match (&node.value, node.read()) {
            (Value::Map(_), _) => self.map(node, schema, place)?,
            (Value::List(_), _) => self.list(node, schema, place)?,
            (_, Some(Reading::String(text))) => self.string(node, text, schema, place)?,
            (_, Some(Reading::Number(number))) => self.number(node, &number, schema, place),
            _ => {}
        }
        self.branches(node, schema, place)
    }

    fn listed(&mut self, node: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        const MOST_SHOWN: usize = 20;
        let allowed = schema.list("enum");
        if allowed.is_empty() {
            return Ok(());
        }
        let size = Extent::of(node)?;
        self.budget.spend(allowed.len() * (size.nodes + size.bytes / 256) / 8)?;
        let is_it = |one: &Node| one.same_as(node) || one.text().is_some_and(|text| node.text() == Some(text));
        if !allowed.iter().any(is_it) {
            self.refuse(node, place, || {
                let shown: Vec<_> = allowed.iter().take(MOST_SHOWN).map(Node::shown).collect();
                format!("one of {}{}", shown.join(", "), if allowed.len() > MOST_SHOWN { ", …" } else { "" })
            });
        }
        Ok(())
    }

    fn map(&mut self, node: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        self.size(node, node.entries().count(), schema, ["minProperties", "maxProperties", "entries"], place);
        self.budget.spend(schema.list("required").len())?;
        let required = schema.list("required").iter().filter_map(Node::text);
        for name in required.filter(|name| node.get(name).is_none()) {
            let message = || format!("`{name}` is required by the CRD; add it");
            self.fail(|| Fault::new(Code::MissingField, message()).about(node).path(place.name(name)));
        }
        for (key, value) in node.entries() {
            self.budget.spend(1)?;
            schema.child(key.as_str()).map_or(Ok(()), |child| self.value(value, child, &place.key(key)))?;
        }
        Ok(())
    }

    fn list(&mut self, node: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        self.size(node, node.items().len(), schema, ["minItems", "maxItems", "items"], place);
        let keys: Vec<_> = schema.list_keys().collect();
        self.budget.spend(keys.len())?;
        let mut seen = HashSet::default();
        for (index, item) in node.items().iter().enumerate() {
            let place = place.index(index);
            self.budget.spend(1 + keys.len())?;
            schema.part("items").map_or(Ok(()), |schema| self.value(item, schema, &place))?;
            let identity: Vec<_> = match schema.list_type() {
                Some("set") => vec![Some(item.to_json())],
                Some("map") => keys.iter().map(|key| item.get(key).map(Node::to_json)).collect(),
                _ => continue,
            };
            self.budget.spend(identity.iter().flatten().map(String::len).sum::<usize>() / 16)?;
            if !seen.insert(identity) {
                let what = || if keys.is_empty() { "value".to_owned() } else { format!("`{}`", keys.join("` and `")) };
                let message = || format!("an earlier item has the same {}; change or remove one", what());
                self.fail(|| Fault::new(Code::InvalidValue, message()).about(item).path(place));
            }
        }
        Ok(())
    }

    fn string(&mut self, node: &Node, text: &str, schema: Schema, place: &Place) -> Result<(), Fault> {
        self.budget.spend(text.len() / 64)?;
        self.size(node, text.chars().count(), schema, ["minLength", "maxLength", "characters"], place);
        if let Some(pattern) = schema.0.get("pattern")
            && !self.patterns.accept(pattern.text().unwrap_or_default(), text, self.budget)?
        {
            self.refuse(node, place, || format!("text that matches {}", pattern.shown()));
        }
        if let Some(format) = schema.0.text_at("format").filter(|format| !formats::accepts(format, text)) {
            self.refuse(node, place, || format!("in the format `{format}`"));
        }
        Ok(())
    }

    fn number(&mut self, node: &Node, number: &Number, schema: Schema, place: &Place) {
        let value = number.as_f64();
        match (schema.number("minimum"), schema.flag("exclusiveMinimum")) {
            (Some(min), true) if value <= min => self.refuse(node, place, || format!("more than {min}")),
            (Some(min), false) if value < min => self.refuse(node, place, || format!("at least {min}")),
            _ => {}
        }
        match (schema.number("maximum"), schema.flag("exclusiveMaximum")) {
            (Some(max), true) if value >= max => self.refuse(node, place, || format!("less than {max}")),
            (Some(max), false) if value > max => self.refuse(node, place, || format!("at most {max}")),
            _ => {}
        }
        let is_near_whole = |times: f64| (times - times.round()).abs() <= 1e-9 * times.abs().max(1.0);
        if let Some(step) = schema.number("multipleOf").filter(|step| *step > 0.0 && !is_near_whole(value / step)) {
            self.refuse(node, place, || format!("a multiple of {step}"));
        }
    }

    fn size(&mut self, node: &Node, size: usize, schema: Schema, [min, max, unit]: [&str; 3], place: &Place) {
        let too_few = schema.number(min).filter(|min| (size as f64) < *min).map(|min| ("at least", min));
        let too_many = schema.number(max).filter(|max| (size as f64) > *max).map(|max| ("at most", max));
        if let Some((relation, bound)) = too_few.or(too_many) {
            let message = || format!("this has the wrong number of {unit}; the CRD wants {relation} {bound}");
            self.fail(|| Fault::new(Code::InvalidValue, message()).about(node).path(place));
        }
    }

    fn branches(&mut self, node: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        if node.is_null() {
            return Ok(());
        }
        schema.list("allOf").iter().try_for_each(|branch| self.value(node, Schema(branch), place))?;
        for (keyword, most, wanted) in [("anyOf", usize::MAX, "at least"), ("oneOf", 1, "exactly")] {
            let branches = schema.list(keyword);
            if !branches.is_empty() && !(1..=most).contains(&self.fitting(node, branches)?) {
                self.refuse(node, place, || format!("a fit for {wanted} one branch of `{keyword}`{}", hint(branches)));
            }
        }
        if let Some(not) = schema.part("not")
            && self.fitting(node, std::slice::from_ref(not.0))? == 1
        {
            self.refuse(node, place, || "something that the schema under `not` does not describe".to_owned());
        }
        Ok(())
    }

    fn fitting(&mut self, node: &Node, branches: &[Node]) -> Result<usize, Fault> {
        branches.iter().try_fold(0, |count, branch| {
            let mut trial = Validator { patterns: self.patterns, budget: self.budget, report: None, failed: false };
            trial.value(node, Schema(branch), &Place::Root)?;
            Ok(count + usize::from(!trial.failed))
        })
    }

    /// `wanted` completes "the CRD wants it to be …".
    fn refuse(&mut self, node: &Node, place: &Place, wanted: impl FnOnce() -> String) {
        let message = || format!("this cannot be {}; the CRD wants it to be {}", node.shown(), wanted());
        self.fail(|| Fault::new(Code::InvalidValue, message()).about(node).path(place));
    }

    fn fail(&mut self, fault: impl FnOnce() -> Fault) {
        self.failed = true;
        if let Some(report) = &mut self.report {
            report(fault());
        }
    }
}

/// Most branches only say which field must be there.
fn hint(branches: &[Node]) -> String {
    let required = branches.iter().flat_map(|branch| Schema(branch).list("required")).take(10);
    let names: Vec<_> = required.map(Node::shown).collect();
    if names.is_empty() { String::new() } else { format!(", which ask for {}", names.join(", ")) }
}

fn is_of_type(node: &Node, name: &str) -> bool {
    match node.read() {
        None => name == if node.as_map().is_some() { "object" } else { "array" },
        Some(Reading::Null) => false,
        Some(Reading::Bool(_)) => name == "boolean",
        Some(Reading::String(_)) => name == "string",
        Some(Reading::Number(number)) => name == "number" || name == "integer" && number.is_whole(),
    }
}
