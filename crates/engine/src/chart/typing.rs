//! What an application does with `values.schema.json` besides checking: it types values, and may fill in defaults.

use super::Chart;
use super::schema::to_node;
use super::values::Member;
use manifestry_gotemplate::{Context, Key, Map, Value, yaml};
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Node, Origin};

/// Converts what the schemas of the chart and its subcharts type. What does not fit is left for validation.
pub(super) fn give_types(chart: &Chart, values: &mut Node, findings: &mut Findings) -> Result<(), Failed> {
    type_below(chart, values, "", &mut Budget::default(), findings)
}

/// `prefix` leads to the chart's values, and ends in a dot.
fn type_below(
    chart: &Chart,
    values: &mut Node,
    prefix: &str,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), Failed> {
    if let Some(Ok((schema, _))) = chart.schema.as_ref().map(|file| file.compiled()) {
        let mut own = Findings::default();
        schema.settle(values, false, budget, &mut own).ok();
        findings.check(past_a_limit(own.errors))?;
        for mut conversion in own.conversions {
            conversion.path.insert_str(0, prefix);
            findings.converted(conversion);
        }
    }
    for (name, subchart) in chart.named_subcharts() {
        if let Some(own) = values.get_mut(name).filter(|own| own.as_map().is_some()) {
            type_below(subchart, own, &format!("{prefix}{name}."), budget, findings)?;
        }
    }
    Ok(())
}

/// Adds the schemas' defaults wherever neither the user nor `values.yaml` has a value.
pub(super) fn fill_defaults(
    cx: &mut Context<'_>,
    root: &Member<'_>,
    values: &Map,
    findings: &mut Findings,
) -> Result<(), Failed> {
    let (mut waiting, mut budget) = (vec![(root, values.clone())], Budget::default());
    while let Some((member, values)) = waiting.pop() {
        if let Some(file) = &member.chart.schema
            && let Ok((schema, _)) = file.compiled()
        {
            let whole = Value::from(values.clone());
            let (mut tree, mut own) =
                (to_node(&mut cx.marks, &whole, &Origin::start_of(file.source())), Findings::default());
            schema.settle(&mut tree, true, &mut budget, &mut own).ok();
            findings.check(past_a_limit(own.errors))?;
            add_missing(cx, &whole, &tree);
        }
        waiting.extend(
            member.subcharts.iter().filter_map(|each| Some((each, values.peek(&each.name)?.as_map()?.clone()))),
        );
    }
    Ok(())
}

fn add_missing(cx: &mut Context<'_>, value: &Value, filled: &Node) {
    match value {
        Value::List(list) => list.iter().zip(filled.items()).for_each(|(item, filled)| add_missing(cx, item, filled)),
        Value::Map(map) => {
            for (key, filled) in filled.entries() {
                match map.peek(key.as_str()) {
                    Some(item) => add_missing(cx, &item, filled),
                    None => {
                        let key = Key::new(key.text.clone(), cx.marks.key(key));
                        map.insert(key, yaml::from_node(filled, false, &mut cx.marks));
                    }
                }
            }
        }
        _ => {}
    }
}

fn past_a_limit(errors: Vec<Fault>) -> Result<(), Fault> {
    errors.into_iter().find(|fault| fault.code == Code::LimitExceeded).map_or(Ok(()), Err)
}
