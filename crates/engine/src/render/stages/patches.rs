//! The stage that edits rendered objects.

use std::collections::{HashMap, HashSet};

use crate::model::{Patch, Target};
use crate::schema::Catalog;
use manifestry_value::{Code, Edit, Failed, Fault, Findings, Node, Operation, Path, Step, Text, drop_removed};

use super::run::Run;
use crate::render::object;

/// `lenient`: some objects failed to render, so matching nothing proves nothing.
///
/// A removed object leaves a marker, so that the others keep their places. The caller takes the markers out.
pub(crate) fn apply(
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
            if vet(patch, findings).is_err() {
                continue;
            }
            let matching: Vec<usize> = candidates
                .into_iter()
                .filter(|index| !objects[*index].is_removed() && object::is_target(&objects[*index], target))
                .collect();
            if matching.is_empty() && !patch.optional && !lenient {
                findings.error(no_match(target, objects).at(origin));
            }
            if let Some(needed) = needed_part(patch).filter(|_| !patch.optional && !matching.is_empty())
                && matching.iter().all(|index| needed.select(&objects[*index]).is_empty())
            {
                let message = format!(
                    "there is nothing at `{needed}`, so this patch does nothing; correct the path, or add `optional: true`"
                );
                findings.warn(Fault::new(Code::NoMatch, message).at(origin));
            }
            matching
                .first()
                .and_then(|index| path.doubt_dots(&objects[*index]))
                .into_iter()
                .for_each(|it| findings.warn(it.at(origin)));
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

/// The start of a patch's path that must lead somewhere for it to have an effect, though it is no error if not.
fn needed_part(Patch { path, operation, .. }: &Patch) -> Option<Path> {
    let end = match operation {
        Operation::Remove => path.steps.len(),
        _ => path.steps.iter().rposition(|step| matches!(step, Step::EveryItem))? + 1,
    };
    Some(Path { steps: path.steps[..end].to_vec() })
}

/// Says where a patch would not do what it looks like.
fn vet(patch: &Patch, findings: &mut Findings) -> Result<(), Failed> {
    let (mut expression, mut directive) = (None, None);
    patch.value.for_each(&mut |node| {
        expression = expression.or(node.text().filter(|text| text.contains("${{")).and(Some(node)));
        let is_refused = |name: &str| match name {
            "$patch" => patch.operation != Operation::Merge,
            _ => {
                ["$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"].iter().any(|it| name.starts_with(it))
            }
        };
        directive = directive.or(node.entries().map(|(key, _)| key).find(|key| is_refused(key.as_str())));
    });
    if let Some(node) = expression {
        let message = "a patch has no expressions, so this `${{` stays text; compute the value in the component";
        findings.warn(Fault::new(Code::InvalidExpression, message).about(node));
    }
    findings.stage(|findings| {
        if let Some(key) = directive {
            let message = format!(
                "`{}` would be output as a field; of kustomize's directives only `$patch` is known, in `op: merge`",
                key.text
            );
            findings.newer_error(Fault::new(Code::Unsupported, message).at(&key.origin));
        }
        if matches!(patch.path.steps.first(), Some(Step::Key(key)) if key.starts_with('/')) {
            let message = "this is a JSON Pointer, and a path has dots; write it like `spec.containers[0].image`";
            findings.newer_error(Fault::new(Code::InvalidPath, message).at(&patch.origin));
        }
        Ok(())
    })
}

fn no_match(target: &Target, objects: &[Node]) -> Fault {
    const LISTED: usize = 10;
    let wanted = format!("{}/{}", target.kind.as_deref().unwrap_or("*"), target.name.as_deref().unwrap_or("*"));
    let mut present: Vec<String> =
        objects.iter().filter(|it| !it.is_removed()).take(LISTED).map(object::label).collect();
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
