//! The values stage: layers are merged, lowest first, and the schema then completes and checks the result.

use crate::model::{Assignment, Document, Instance, ValueSource, Written};
use crate::schema::values::{Guide, missing_parameter};
use manifestry_cel::DeclaredValues;
use manifestry_value::{
    Budget, Code, Edit, Extent, Failed, Fault, Findings, Node, Operation, Origin, Path, Place, Step, did_you_mean,
    drop_removed, mishaps,
};

use super::component::{Compiled, KnownValues};
use super::run::Run;
use super::sources::ParsedEntries;

pub(crate) fn resolve(
    component: &Compiled,
    instance: &Instance,
    sources: &[Option<&Document>],
    run: &mut Run<'_>,
) -> Result<Node, Failed> {
    let (mut values, merged) = merge(component.base.clone(), Some(&component.known), instance, sources, run);
    let Run { findings, budget, .. } = run;
    findings.stage(|findings| {
        refuse_unknown(&mut values, component, findings);
        // A layer that failed would show up again as a missing value.
        merged?;
        findings.check(Extent::of(&values))?;
        if let Some(schema) = &component.known.schema {
            schema.apply(&mut values, budget, findings)?;
        }
        drop_removed(&mut values);
        for name in component.required.iter().filter(|name| values.get(name).is_none()) {
            findings.error(missing_parameter(&Path::key(name.clone())).at(&values.origin));
        }
        Ok(values)
    })
}

/// For a chart, which has its own defaults and takes any name. A removal stays as a null, to meet those defaults.
pub(crate) fn layers(instance: &Instance, sources: &[Option<&Document>], run: &mut Run<'_>) -> Result<Node, Failed> {
    let (values, merged) = merge(Node::empty_map(&instance.name.origin), None, instance, sources, run);
    merged.and_then(|()| run.findings.check(Extent::of(&values))).map(|_| values)
}

/// For a kustomization, which takes no values.
pub(crate) fn refuse_any(instance: &Instance, sources: &[Option<&Document>], run: &mut Run<'_>) -> Result<(), Failed> {
    let values = layers(instance, sources, run)?;
    run.findings.stage(|findings| {
        for (key, _) in values.entries().filter(|(_, value)| !was_taken_back(value)) {
            let message = format!("a kustomization takes no values, so it has no `{}`; use `patches`", key.shown());
            findings.error(Fault::new(Code::UnknownParameter, message).at(&key.origin).path(Place::Root.key(key)));
        }
        Ok(())
    })
}

/// Gives what it has merged, also if a layer failed.
fn merge(
    mut values: Node,
    known: Option<&KnownValues>,
    instance: &Instance,
    sources: &[Option<&Document>],
    run: &mut Run<'_>,
) -> (Node, Result<(), Failed>) {
    let Run { findings, budget, entries, options, .. } = run;
    let is_overridden = options.instance.as_deref().is_none_or(|name| name == instance.name());
    let overrides = if is_overridden { &options.overrides[..] } else { &[] };
    // So that a missing top-level value is reported where it should have been set.
    values.origin = instance.name.origin.clone();
    let guide = Guide::new(known.and_then(|known| known.schema.as_ref()));
    let mut layers = Layers { values, known, guide, sources: sources.iter(), entries, budget };
    let merged = findings.stage(|findings| layers.lay_all(instance, overrides, findings));
    (layers.values, merged)
}

struct Layers<'a> {
    values: Node,
    /// Without it, every name is known.
    known: Option<&'a KnownValues>,
    guide: Guide<'a>,
    /// In the order in which the layers use them.
    sources: std::slice::Iter<'a, Option<&'a Document>>,
    entries: &'a mut ParsedEntries,
    budget: &'a mut Budget,
}

impl Layers<'_> {
    fn lay_all(
        &mut self,
        instance: &Instance,
        overrides: &[Assignment],
        findings: &mut Findings,
    ) -> Result<(), Failed> {
        let lay = |outcome: Result<(), Fault>, findings: &mut Findings| match findings.check(outcome) {
            Err(Failed) if findings.is_past_a_limit() => Err(Failed),
            _ => Ok(()),
        };
        for source in &instance.values_from {
            lay(self.lay_source(source), findings)?;
        }
        if let Some(values) = &instance.values {
            lay(self.write(&Path::default(), &values.origin, Operation::Merge, values), findings)?;
        }
        for assignment in instance.assignments.iter().chain(overrides) {
            assignment
                .path
                .doubt_dots(&self.values)
                .into_iter()
                .for_each(|it| findings.warn(it.at(&assignment.origin)));
            lay(self.assign(assignment), findings)?;
        }
        // Reading does not see it within a ConfigMap's entry, nor in what was stored before it looked.
        if let Some(fault) = mishaps::find_ciphertext(&self.values) {
            findings.newer_error(fault);
        }
        Ok(())
    }

    fn lay_source(&mut self, source: &ValueSource) -> Result<(), Fault> {
        let origin = &source.reference.origin;
        match (self.fetch(source)?, &source.parameter_key) {
            (None, _) => Ok(()),
            (Some(value), Some(path)) => self.write(path, origin, Operation::Set, &value.via(origin)),
            (Some(value), None) => self.write(&Path::default(), origin, Operation::Merge, &value),
        }
    }

    fn assign(&mut self, Assignment { path, origin, operation, value }: &Assignment) -> Result<(), Fault> {
        let value = match value {
            Written::Value(value) => Some(value.clone()),
            Written::From(source) => self.fetch(source)?.map(|value| value.via(&source.reference.origin)),
        };
        value.map_or(Ok(()), |value| self.write(path, origin, *operation, &value))
    }

    fn fetch(&mut self, source: &ValueSource) -> Result<Option<Node>, Fault> {
        let document = self.sources.next().copied().flatten();
        document.map_or(Ok(None), |document| self.entries.value(source, document))
    }

    fn write(&mut self, path: &Path, origin: &Origin, operation: Operation, value: &Node) -> Result<(), Fault> {
        if path.steps.is_empty() && value.as_map().is_none() {
            if value.is_null() && operation == Operation::Merge {
                return Ok(());
            }
            let message = format!(
                "the values are a map, so {} cannot stand for all of them; give it a `parameterKey`",
                value.type_name()
            );
            return Err(Fault::new(Code::TypeMismatch, message).at(origin));
        }
        // No default can fill an unknown name, so there is nothing to leave a marker for.
        if let (Operation::Remove, [Step::Key(name)]) = (operation, &path.steps[..])
            && self.values.get(name).is_none()
            && self.known.is_some_and(|known| !known.contains(name))
        {
            return Ok(());
        }
        Edit { path, origin, operation, value, optional: false }.apply(&mut self.values, &self.guide, self.budget)
    }
}

/// Takes them out too, so that the schema does not report them again.
fn refuse_unknown(values: &mut Node, component: &Compiled, findings: &mut Findings) {
    let known = &component.known;
    let Some(entries) = values.as_map_mut() else { return };
    entries.retain(|key, value| {
        let is_known = known.contains(key.as_str());
        if !is_known && !was_taken_back(value) && !findings.is_full() {
            let message =
                format!("the component has no value `{}`{}", key.shown(), did_you_mean(key.as_str(), known.names()));
            findings.error(Fault::new(Code::UnknownParameter, message).at(&key.origin).path(Place::Root.key(key)));
        }
        is_known
    });
}

/// Whether a higher layer removed what a lower one set, as it must to use a set that was made for another component.
fn was_taken_back(value: &Node) -> bool {
    value.is_removed() && value.trail().is_some_and(|trail| trail.overrode.iter().any(|old| !old.is_removed()))
}
