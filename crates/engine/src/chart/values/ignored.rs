//! Values that Helm passes over in silence, or takes for their opposite. Each fault has the value's own path.

use std::collections::HashSet;

use super::{Member, table};
use crate::chart::schema::to_node;
use manifestry_gotemplate::{Map, Mark, Marks, Value};
use manifestry_value::{Code, Fault, MASK, Node, Path, Reading, Step, mishaps};

/// Visits every value below `value` that is no map.
fn leaves(value: &Value, steps: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &Value)) {
    let children = match value {
        Value::Map(map) => {
            let step =
                |key: manifestry_gotemplate::Key| Step::Key(if key.mark.is_secret() { MASK.into() } else { key.text });
            map.peek_entries().into_iter().map(|(key, item)| (step(key), item)).collect()
        }
        Value::List(list) => {
            Vec::from_iter(list.iter().cloned().enumerate().map(|(index, it)| (Step::Index(index), it)))
        }
        _ => Vec::new(),
    };
    if value.as_map().is_none() {
        visit(steps, value);
    }
    for (step, child) in children {
        steps.push(step);
        leaves(&child, steps, visit);
        steps.pop();
    }
}

/// The user's globals for a subchart that a parent's default beats. `values` are as they were before any template ran.
pub(in crate::chart) fn beaten_globals(root: &Member<'_>, given: &Map, values: &Map, marks: &mut Marks) -> Vec<Fault> {
    let (mut waiting, mut faults) = (vec![(root, given.clone(), values.clone(), Vec::new())], Vec::new());
    while let Some((member, given, values, steps)) = waiting.pop() {
        if let Some(globals) = table(&given, "global").filter(|_| !steps.is_empty()) {
            leaves(&globals.into(), &mut vec![Step::Key("global".into())], &mut |within, own| {
                let descend = |value: Value, step: &Step| match step {
                    Step::Key(key) => value.as_map()?.peek(key),
                    _ => None,
                };
                let Some(winner) = within.iter().try_fold(values.clone().into(), descend) else { return };
                let (own, winner) = (own.mark(marks), winner.mark(marks));
                if let Some((written, default)) = marks.node(own).zip(marks.node(winner))
                    && !(marks.is_users(winner) || written.is_null() || written.same_as(default))
                {
                    let message = format!(
                        "this value is lost, since a parent's global wins and the chart has one at {}; \
                        write it as `{}` at the top of the values",
                        default.origin,
                        Path { steps: within.to_vec() }
                    );
                    let path = Path { steps: [&steps[..], within].concat() };
                    faults.push(Fault::new(Code::UnusedValue, message).about(written).path(path));
                }
            });
        }
        waiting.extend(member.subcharts.iter().filter_map(|each| {
            let own = |map: &Map| map.peek(&each.name)?.as_map().cloned();
            Some((each, own(&given)?, own(&values)?, [&steps[..], &[Step::Key(each.name.clone())]].concat()))
        }));
    }
    faults
}

/// The strings such as `"false"` among `given` that have one of the marks in `tested`, and were meant as a switch.
pub(in crate::chart) fn false_strings(given: &Map, tested: &HashSet<Mark>, marks: &mut Marks) -> Vec<(Mark, Fault)> {
    let mut faults = Vec::new();
    leaves(&given.clone().into(), &mut Vec::new(), &mut |steps, value| {
        let mark = value.mark(marks);
        let Some(written) = marks.node(mark).filter(|_| tested.contains(&mark)) else { return };
        let is_switch = match marks.overridden(mark).find_map(Node::text) {
            Some(default) => matches!(Reading::of_plain(default), Reading::Bool(_)),
            None => written.text().is_some_and(|text| text.eq_ignore_ascii_case("false")),
        };
        if is_switch {
            let message = format!(
                "{} is a string, which the chart's `if` takes for true; write false without quotes to turn this off, \
                or true to turn it on",
                written.shown()
            );
            let path = Path { steps: steps.to_vec() };
            faults.push((mark, Fault::new(Code::TypeMismatch, message).about(written).path(path)));
        }
    });
    faults
}

/// The values among `given` of which Helm has dropped text.
pub(in crate::chart) fn dropped(given: &Map, marks: &mut Marks) -> Vec<Fault> {
    let mut faults = Vec::new();
    if marks.has_dropped() {
        leaves(&given.clone().into(), &mut Vec::new(), &mut |steps, value| {
            let mark = value.mark(marks);
            if let Some((reason, written)) = marks.why_dropped(mark).zip(marks.node(mark)) {
                // Whether it goes to a Secret is not known here, so its line is never shown.
                let reason = if written.holds_secret() { "Helm cannot print some of its characters" } else { reason };
                let message = format!("this value is lost, since {reason}; set its field with a patch instead");
                let fault = Fault::new(Code::InvalidValue, message).at(&written.origin);
                faults.push(Fault { secret: true, ..fault }.path(Path { steps: steps.to_vec() }));
            }
        });
    }
    faults
}

/// The first of each chart's defaults that SOPS has encrypted, and that the user does not replace.
pub(in crate::chart) fn encrypted_defaults(member: &Member<'_>, values: &Map, marks: &mut Marks) -> Vec<Fault> {
    let mut faults = Vec::new();
    if let Some(file) = member.chart.defaults.iter().find(|file| mishaps::refuse_ciphertext(file).is_err()) {
        let own = values.shallow_copy();
        own.remove("sops");
        let found = mishaps::find_ciphertext(&to_node(marks, &own.into(), &file.origin));
        let message = "this default of the chart is still encrypted by SOPS; move it to a sensitive set, \
            and decrypt that on its way in, as with `<(sops -d FILE)`";
        faults.extend(found.map(|fault| Fault { message: message.into(), ..fault }));
    }
    for subchart in &member.subcharts {
        if let Some(Value::Map(own)) = values.peek(&subchart.name) {
            faults.extend(encrypted_defaults(subchart, &own, marks));
        }
    }
    faults
}
