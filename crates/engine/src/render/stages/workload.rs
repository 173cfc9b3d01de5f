//! OAM's kind of template: one literal object, with parameters written at their field paths.

use crate::model::{Document, Instance};
use manifestry_value::{Edit, Failed, Node, Operation, Unkeyed};

use super::naming;
use super::run::Run;

pub(crate) fn expand(
    component: &Document,
    values: &Node,
    instance: &Instance,
    run: &mut Run<'_>,
) -> Result<Option<Node>, Failed> {
    let Some(component) = component.as_component() else { return Ok(None) };
    let Some(mut workload) = component.workload.clone() else { return Ok(None) };
    let Run { findings, budget, .. } = run;
    findings.stage(|findings| {
        for parameter in &component.parameters {
            let Some(value) = values.get(&parameter.name) else { continue };
            for (path, origin) in &parameter.field_paths {
                let value = &value.clone().via(origin);
                let edit = Edit { path, origin, operation: Operation::Set, value, optional: false };
                if findings.check(edit.apply(&mut workload, &Unkeyed, budget)).is_err() && findings.is_past_a_limit() {
                    return Err(Failed);
                }
            }
        }
        naming::name_if_unnamed(&mut workload, instance.name.clone());
        Ok(Some(workload))
    })
}
