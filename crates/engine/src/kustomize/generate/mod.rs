//! The generators: of ConfigMaps and Secrets, and of a chart's objects.

mod absorb;
mod chart;
mod chart_objects;
mod chart_values;
mod data;
mod sources;

pub use chart::chart_as_plugin;
pub use data::Generator;

use super::kustomization::Kustomization;
use super::objects::Set;
use super::{Context, Fields, tracking};
use manifestry_value::Fault;

/// Those that a kustomization's own fields configure.
pub fn all(
    cx: &mut Context<'_>,
    kustomization: &Kustomization,
    fields: &Fields<'_>,
    set: &mut Set,
) -> Result<(), Fault> {
    let shared = data::Options::read(fields, "generatorOptions")?;
    for (generator, kind) in [(Generator::ConfigMap, "ConfigMapGenerator"), (Generator::Secret, "SecretGenerator")] {
        let by = tracking::built_in(cx, kustomization, kind);
        fields.list(kind)?.iter().try_for_each(|entry| generator.as_field(cx, entry, &shared, by.as_ref(), set))?;
    }
    let by = tracking::built_in(cx, kustomization, "HelmChartInflationGenerator");
    chart::as_fields(cx, fields, by.as_ref(), set)
}
