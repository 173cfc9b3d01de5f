//! Which subcharts a render uses and under what names: aliases, conditions, tags and `import-values`.

use super::coalesce::{Nulls, Reader, add_defaults, coalesced, copy, fill, table};
use super::layered;
use crate::chart::load::metadata::line;
use crate::chart::{Chart, Dependency};
use manifestry_gotemplate::{Context, Map, Result, Value};
use manifestry_value::Text;

/// One use of a chart within a render.
#[derive(Clone)]
pub(in crate::chart) struct Member<'a> {
    pub chart: &'a Chart,
    pub name: Text,
    /// Never changed, only copied from.
    pub defaults: Map,
    /// Those that are enabled.
    pub dependencies: Vec<&'a Dependency>,
    pub subcharts: Vec<Member<'a>>,
}

impl<'a> Member<'a> {
    /// The chart, and the subcharts that `given` leaves enabled. The names of the others are given too, as paths.
    pub fn choose(cx: &mut Context<'_>, chart: &'a Chart, given: &Map) -> Result<(Self, Vec<String>)> {
        let (mut root, mut disabled) = (Self::new(cx, chart), Vec::new());
        root.enable(cx, given, "", &mut disabled)?;
        root.import(cx)?;
        Ok((root, disabled))
    }

    fn new(cx: &mut Context<'_>, chart: &'a Chart) -> Self {
        Self {
            chart,
            name: chart.metadata.name.clone(),
            defaults: layered(cx, &chart.defaults, false),
            dependencies: chart.metadata.dependencies.iter().flatten().collect(),
            subcharts: chart.subcharts.iter().map(|subchart| Self::new(cx, subchart)).collect(),
        }
    }

    fn count(&self) -> usize {
        1 + self.subcharts.iter().map(Self::count).sum::<usize>()
    }

    /// `path` leads from the top of the values to this chart's, and ends in a dot.
    fn enable(&mut self, cx: &mut Context<'_>, given: &Map, path: &str, disabled: &mut Vec<String>) -> Result<()> {
        if self.chart.metadata.dependencies.is_none() {
            return Ok(());
        }
        let present = std::mem::take(&mut self.subcharts);
        cx.meter.spend(present.len() * self.dependencies.len())?;
        let is_unlisted = |each: &&Self| !self.dependencies.iter().any(|wanted| wanted.is_met_by(&each.chart.metadata));
        let mut subcharts: Vec<Self> = present.iter().filter(is_unlisted).cloned().collect();
        for wanted in &self.dependencies {
            if let Some(found) = present.iter().find(|each| wanted.is_met_by(&each.chart.metadata)) {
                // Aliases within aliases multiply.
                cx.meter.spend(2_000 * found.count())?;
                subcharts.push(Self { name: wanted.local_name().clone(), ..found.clone() });
            }
        }
        self.subcharts = subcharts;

        let values = coalesced(cx, self, given, Reader::Subcharts)?;
        for off in self.dependencies.extract_if(.., |dependency| !is_enabled(dependency, &values, path)) {
            self.subcharts.retain(|each| each.name != *off.local_name());
            disabled.push(format!("{path}{}", off.local_name()));
        }
        self.subcharts
            .iter_mut()
            .try_for_each(|each| each.enable(cx, &values, &format!("{path}{}.", each.name), disabled))
    }

    /// Makes the subcharts' defaults, and what is imported from them, this chart's own.
    fn import(&mut self, cx: &mut Context<'_>) -> Result<()> {
        self.subcharts.iter_mut().try_for_each(|each| each.import(cx))?;
        if self.dependencies.is_empty() {
            return Ok(());
        }
        let (values, imported) = (Map::new(), Map::new());
        // Imports that overlap fill each other in, wherever they lie.
        let has_imports = self.dependencies.iter().any(|each| !each.import_values.is_empty());
        add_defaults(cx, self, &values, Nulls::Keep, if has_imports { Reader::Any } else { Reader::Subcharts })?;
        for dependency in &self.dependencies {
            for (child, parent) in dependency.imports() {
                let Some(part) = table(&values, &format!("{}.{child}", dependency.local_name())) else { continue };
                let keys = parent.rsplit('.').filter(|_| parent != ".");
                cx.meter.visit(keys.clone().count())?;
                let placed = keys.fold(part, |inner, key| Map::from_iter([(key, inner)]));
                fill(cx, &imported, &placed, Nulls::Keep, 0)?;
            }
        }
        self.defaults = if imported.is_empty() { values } else { copy(cx, &values, Nulls::Keep)? };
        fill(cx, &self.defaults, &imported, Nulls::Keep, 0)
    }
}

impl Dependency {
    /// Each path in the subchart's values, with the path in the parent's that it is imported to.
    pub(in crate::chart) fn imports(&self) -> impl Iterator<Item = (Text, Text)> {
        self.import_values.iter().filter_map(|import| match import.as_map() {
            Some(_) => Some((line(import.get("child")?), line(import.get("parent")?))),
            None => Some((format!("exports.{}", import.text()?).into(), ".".into())),
        })
    }
}

/// The first condition that is a boolean decides; else the tags do, of which one that is true is enough.
fn is_enabled(dependency: &Dependency, values: &Map, path: &str) -> bool {
    let flag = |map: Option<Map>, key: &str| if let Value::Bool(flag, _) = map?.get(key)? { Some(flag) } else { None };
    let condition = |condition: &str| {
        let whole = format!("{path}{condition}");
        let (parent, key) = whole.rsplit_once('.').map_or((None, whole.as_str()), |(parent, key)| (Some(parent), key));
        flag(parent.map_or(Some(values.clone()), |parent| table(values, parent)), key)
    };
    let by_tags =
        dependency.tags.iter().filter_map(|tag| flag(table(values, "tags"), tag)).reduce(|one, other| one || other);
    dependency
        .condition
        .trim()
        .split(',')
        .filter(|each| !each.is_empty())
        .find_map(condition)
        .or(by_tags)
        .unwrap_or(true)
}
