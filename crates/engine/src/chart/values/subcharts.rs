//! Which subcharts a render uses and under what names: aliases, conditions, tags and `import-values`.

use super::coalesce::{Nulls, Reader, add_defaults, coalesced, copy, fill, table};
use super::{layered, stacked};
use crate::chart::load::Converted;
use crate::chart::load::metadata::line;
use crate::chart::{Chart, Dependency};
use manifestry_gotemplate::{Context, Frozen, Map, Result, Value};
use manifestry_value::{Code, Fault, Reading, Text};

/// One use of a chart within a render.
#[derive(Clone)]
pub(in crate::chart) struct Member<'a> {
    pub chart: &'a Chart,
    pub converted: Option<&'a Converted>,
    pub name: Text,
    /// Never changed, only copied from.
    pub defaults: Map,
    /// Those that are enabled.
    pub dependencies: Vec<&'a Dependency>,
    pub subcharts: Vec<Member<'a>>,
}

/// What the choice of subcharts found on its way.
#[derive(Default)]
pub(in crate::chart) struct Choice {
    /// The subcharts that are off, as paths.
    pub disabled: Vec<String>,
    /// The user's conditions and tags that Helm passed over, and that would have decided otherwise.
    pub ignored: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

impl<'a> Member<'a> {
    /// The chart, and the subcharts that `given` leaves enabled.
    pub fn choose(
        cx: &mut Context<'_>,
        chart: &'a Chart,
        converted: Option<&'a Converted>,
        given: &Map,
    ) -> Result<(Self, Choice)> {
        let (mut root, mut choice) = (Self::new(cx, chart, converted), Choice::default());
        root.enable(cx, given, "", &mut choice)?;
        root.import(cx)?;
        Ok((root, choice))
    }

    fn new(cx: &mut Context<'_>, chart: &'a Chart, converted: Option<&'a Converted>) -> Self {
        let defaults = match converted {
            Some(converted) => stacked(cx, converted.documents.iter().map(Frozen::thaw).collect()),
            None => layered(cx, &chart.defaults, false),
        };
        let subchart = |(index, subchart)| Self::new(cx, subchart, converted.map(|it| &it.subcharts[index]));
        Self {
            chart,
            converted,
            name: chart.metadata.name.clone(),
            defaults,
            dependencies: chart.metadata.dependencies.iter().flatten().collect(),
            subcharts: chart.subcharts.iter().enumerate().map(subchart).collect(),
        }
    }

    fn count(&self) -> usize {
        1 + self.subcharts.iter().map(Self::count).sum::<usize>()
    }

    /// `path` leads from the top of the values to this chart's, and ends in a dot.
    fn enable(&mut self, cx: &mut Context<'_>, given: &Map, path: &str, choice: &mut Choice) -> Result<()> {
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
        let mut off_paths = Vec::new();
        for off in self.dependencies.extract_if(.., |dependency| !choice.enables(cx, dependency, &values, path)) {
            self.subcharts.retain(|each| each.name != *off.local_name());
            off_paths.push(format!("{path}{}", off.local_name()));
        }
        choice.disabled.extend(off_paths);
        choice.warnings.extend(self.dependencies.iter().filter_map(|wanted| wanted.stale_among(&self.chart.subcharts)));
        self.subcharts
            .iter_mut()
            .try_for_each(|each| each.enable(cx, &values, &format!("{path}{}.", each.name), choice))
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
    /// A warning if `charts/` has this chart, but in no version that is asked for. Helm then renders what is there.
    fn stale_among(&self, present: &[Chart]) -> Option<Fault> {
        let is_met = self.version.is_empty() || present.iter().any(|each| self.is_met_by(&each.metadata));
        let found = &present.iter().find(|each| !is_met && each.metadata.name == self.name)?.metadata.version;
        let message = format!(
            "the chart asks for `{}` of `{}`, and charts/ holds {found}, which is rendered instead; \
            replace it, as `helm dependency update` does",
            self.version, self.name
        );
        Some(Fault::new(Code::PinIgnored, message).at(&self.origin))
    }

    /// Each path in the subchart's values, with the path in the parent's that it is imported to.
    pub(in crate::chart) fn imports(&self) -> impl Iterator<Item = (Text, Text)> {
        self.import_values.iter().filter_map(|import| match import.as_map() {
            Some(_) => Some((line(import.get("child")?), line(import.get("parent")?))),
            None => Some((format!("exports.{}", import.text()?).into(), ".".into())),
        })
    }
}

impl Choice {
    /// Helm passes over a condition or tag that is no boolean, so `enabled: "false"` can leave a subchart on.
    fn enables(&mut self, cx: &mut Context<'_>, dependency: &Dependency, values: &Map, path: &str) -> bool {
        let boolean = |value: &Value| if let Value::Bool(flag, _) = value { Some(*flag) } else { None };
        let is_on = is_enabled(dependency, values, path, &mut |_, value| boolean(&value));
        let mut contrary = None;
        let as_meant = is_enabled(dependency, values, path, &mut |path, value| {
            let flag = match &value {
                Value::Text(text) => Reading::of_plain(&text.to_str()) == Reading::Bool(!is_on),
                Value::Float(number, _) => *number == f64::from(u8::from(!is_on)),
                Value::Int(number, ..) => *number == i64::from(!is_on),
                _ => return boolean(&value),
            };
            let meant = flag.then_some(!is_on);
            contrary = meant.map(|_| (path.to_owned(), value.mark(&mut cx.marks))).or(contrary.take());
            meant.or_else(|| (Reading::of_plain(&value.as_text()?.to_str()) == Reading::Bool(is_on)).then_some(is_on))
        });
        if let Some((path, mark)) = contrary.filter(|_| as_meant != is_on)
            && let Some(written) = cx.marks.node(mark)
        {
            let message = format!(
                "{} is {}, and Helm obeys only a boolean here, so the subchart `{}` is {}; write {as_meant} without quotes",
                written.shown(),
                written.type_name(),
                dependency.local_name(),
                if is_on { "on" } else { "off" },
            );
            let list = if cx.marks.is_users(mark) { &mut self.ignored } else { &mut self.warnings };
            list.push(Fault::new(Code::TypeMismatch, message).about(written).path(path));
        }
        is_on
    }
}

/// The first condition that `flag` makes a boolean of decides; else the tags do, of which one that is true is enough.
fn is_enabled(
    dependency: &Dependency,
    values: &Map,
    path: &str,
    flag: &mut dyn FnMut(&str, Value) -> Option<bool>,
) -> bool {
    let tags = dependency.tags.iter().filter_map(|tag| flag(&format!("tags.{tag}"), table(values, "tags")?.get(tag)?));
    let by_tags = tags.reduce(|one, other| one || other);
    let condition = |condition: &str| {
        let whole = format!("{path}{condition}");
        let (parent, key) = whole.rsplit_once('.').map_or((None, whole.as_str()), |(parent, key)| (Some(parent), key));
        flag(&whole, parent.map_or(Some(values.clone()), |parent| table(values, parent))?.get(key)?)
    };
    let mut conditions = dependency.condition.trim().split(',').filter(|each| !each.is_empty());
    conditions.find_map(condition).or(by_tags).unwrap_or(true)
}
