//! The stage that edits rendered objects.

use std::collections::{HashMap, HashSet};

use crate::model::{Patch, Target};
use crate::schema::Catalog;
use crate::value::{Code, Edit, Failed, Fault, Node, Operation, Step, Text, drop_removed};

use super::{Run, object};

/// `lenient`: some objects failed to render, so matching nothing proves nothing.
pub(super) fn apply(
    objects: &mut [Node],
    patches: &[Patch],
    lenient: bool,
    catalog: &Catalog,
    run: &mut Run<'_>,
) -> Result<(), Failed> {
    let Run { findings, budget, .. } = run;
    let mut names = Names::default();
    let mut faulty_fields = HashSet::new();
    let outcome = findings.stage(|findings| {
        for patch in patches {
            let Patch { target, path, origin, operation, value, .. } = patch;
            let edit = Edit { path, origin, operation: *operation, value, optional: patch.optional };
            let candidates = names.candidates(target, objects);
            findings.turn_to(None);
            findings.check(budget.spend(candidates.len()).map_err(|fault| fault.at(origin)))?;
            let matching: Vec<usize> =
                candidates.into_iter().filter(|index| is_target(&objects[*index], target)).collect();
            if matching.is_empty() && !patch.optional && !lenient {
                findings.error(no_match(target, objects).at(origin));
            }
            for index in matching {
                let object = &mut objects[index];
                let guide = catalog.list_keys(object);
                if let Err(fault) = edit.apply(object, &guide, budget)
                    && fault.path.clone().is_none_or(|path| faulty_fields.insert((index, path)))
                {
                    findings.turn_to(Some(object::label(object)));
                    findings.error(Fault { secret: fault.secret || object::is_secret(object), ..fault });
                }
                if findings.is_past_a_limit() {
                    return Err(Failed);
                }
            }
            names.forget_after(patch);
        }
        Ok(())
    });
    if patches.iter().any(|patch| matches!(patch.operation, Operation::Merge | Operation::Remove)) {
        objects.iter_mut().for_each(drop_removed);
    }
    outcome
}

fn is_target(object: &Node, target: &Target) -> bool {
    target.kind.as_deref().is_none_or(|kind| object.text_at("kind") == Some(kind))
}

fn no_match(target: &Target, objects: &[Node]) -> Fault {
    const LISTED: usize = 10;
    let wanted = format!("{}/{}", target.kind.as_deref().unwrap_or("*"), target.name.as_deref().unwrap_or("*"));
    let mut present: Vec<String> = objects.iter().take(LISTED).map(object::label).collect();
    present.extend((objects.len() > LISTED).then(|| "…".to_owned()));
    let message = format!(
        "this patch's target {wanted} is none of the objects [{}]; `optional: true` allows that",
        present.join(", ")
    );
    Fault::new(Code::NoMatch, message)
}

/// Objects by name, so that one patch for each of many objects stays linear.
#[derive(Default)]
struct Names(Option<HashMap<Text, Vec<usize>>>);

impl Names {
    fn candidates(&mut self, target: &Target, objects: &[Node]) -> Vec<usize> {
        let Some(name) = &target.name else { return (0..objects.len()).collect() };
        let by_name = self.0.get_or_insert_with(|| {
            let mut by_name: HashMap<Text, Vec<usize>> = HashMap::new();
            for (index, object) in objects.iter().enumerate() {
                by_name
                    .entry(object::name(object).and_then(Node::text).unwrap_or_default().into())
                    .or_default()
                    .push(index);
            }
            by_name
        });
        by_name.get(name).cloned().unwrap_or_default()
    }

    fn forget_after(&mut self, patch: &Patch) {
        let may_rename = match patch.path.steps.as_slice() {
            [] => true,
            [Step::Key(first)] => first == "metadata",
            [Step::Key(first), Step::Key(second), ..] => {
                first == "metadata" && (second == "name" || second == "generateName")
            }
            _ => false,
        };
        if may_rename {
            self.0 = None;
        }
    }
}
