//! Whether the patterns, defaults and rules within a CRD's schema are ones that an API server takes.

use foldhash::HashSet;

use super::validate::Validator;
use super::{Patterns, Schema, defaults, rules};
use manifestry_value::go::pattern;
use manifestry_value::{Budget, Code, Fault, Node, Place};

/// `document` is a CRD. An error is a limit.
pub fn find_flawed_contents(
    document: &Node,
    patterns: &mut Patterns,
    budget: &mut Budget,
    report: &mut dyn FnMut(Fault),
) -> Result<(), Fault> {
    let mut walk = Walk { patterns, budget, report, sound: HashSet::default(), programs: Default::default() };
    super::each_schema(document, &mut |schema, place| walk.level(Schema(schema), place, false))
}

struct Walk<'a, 'n> {
    patterns: &'a mut Patterns,
    budget: &'a mut Budget,
    report: &'a mut dyn FnMut(Fault),
    /// A generated schema has the same few patterns hundreds of times.
    sound: HashSet<&'n str>,
    programs: rules::Programs,
}

impl<'n> Walk<'_, 'n> {
    /// A default within an object's own metadata is held to other rules, which are left to the server.
    fn level(&mut self, schema: Schema<'n>, place: &Place, is_metadata: bool) -> Result<(), Fault> {
        for (key, value) in schema.0.entries() {
            let here = place.key(key);
            match key.as_str() {
                "pattern" => self.pattern(value, &here)?,
                "default" if !value.is_null() && !is_metadata => self.default(value, schema, &here)?,
                "x-kubernetes-validations" => rules::flaws(schema, place, &mut self.patterns.1, self.report)?,
                "items" | "additionalProperties" | "not" => self.level(Schema(value), &here, is_metadata)?,
                "properties" => {
                    for (name, part) in value.entries() {
                        self.level(Schema(part), &here.key(name), is_metadata || name.as_str() == "metadata")?;
                    }
                }
                "allOf" | "anyOf" | "oneOf" => {
                    for (index, part) in value.items().iter().enumerate() {
                        self.level(Schema(part), &here.index(index), is_metadata)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn pattern(&mut self, written: &'n Node, place: &Place) -> Result<(), Fault> {
        let Some(text) = written.text().filter(|text| !self.sound.contains(text)) else { return Ok(()) };
        match pattern::check(text.as_bytes(), self.budget) {
            Err(pattern::Error::Limit(fault)) => return Err(fault),
            Err(pattern::Error::Invalid(flaw)) => (self.report)(
                Fault::new(Code::InvalidValue, format!("this `pattern` does not compile: {flaw}"))
                    .about(written)
                    .path(place),
            ),
            Ok(()) | Err(pattern::Error::Unknown(_)) => drop(self.sound.insert(text)),
        }
        Ok(())
    }

    fn default(&mut self, written: &Node, schema: Schema, place: &Place) -> Result<(), Fault> {
        let (mut filled, mut first) = (written.clone(), None);
        defaults::fill(&mut filled, schema, self.budget)?;
        let mut note = |fault: Fault| _ = first.get_or_insert(fault);
        Validator { patterns: self.patterns, budget: self.budget, report: Some(&mut note), failed: false }
            .value(&filled, schema, place)?;
        // Rules see it as it is written, without the defaults within it.
        rules::Runner { programs: &self.programs, spending: &mut self.patterns.1, is_update: false, report: &mut note }
            .run(written, None, schema, place)?;
        if let Some(fault) = first {
            (self.report)(Fault {
                code: Code::InvalidValue,
                message: format!("the default does not fit its schema: {}", fault.message),
                ..fault
            });
        }
        Ok(())
    }
}
