//! The objects that a template finds at `.`: `Values`, `Release`, `Chart`, `Files`, `Capabilities` and `Subcharts`.
//!
//! They have Helm's Go types, which show: `.Values` has methods, and `.Chart` is a map, in which a typo is no error.

mod capabilities;
mod files;

pub use capabilities::KubeVersion;
pub(super) use capabilities::capabilities;
pub(super) use files::is_line_of_file;

use super::load::metadata::{TEXT_FIELDS, field, line};
use super::values::Member;
use super::{Dependency, Metadata};
use manifestry_gotemplate::types::{self, Element};
use manifestry_gotemplate::{
    Args, Context, Error, Function, List, Map, Mark, Param, Result, Text, Type, Value, to_yaml, yaml,
};
use manifestry_value::Node;

/// The type of `.`, `.Values` and `.Template`.
pub(super) static VALUES: Type = Type::new("common.Values", "map", Element::Any).with(&[
    Function::moves("AsMap", &[], |_, args| {
        Ok(if args.map(0).is_empty() { Map::new() } else { args.map(0).clone().retyped(&types::MAP) }.into())
    }),
    Function::moves("Table", &[Param::Text], |_, args| {
        Ok(table_at(args.map(0), &args.text(1).to_str())?.retyped(&VALUES).into())
    }),
    Function::moves("PathValue", &[Param::Text], path_value),
    Function::moves("YAML", &[], |cx, args| {
        let mut text = manifestry_gotemplate::Buffer::default();
        text.push_text(&to_yaml(cx, args.any(0))?);
        text.push("\n");
        Ok(text.finish().into())
    }),
]);

fn table_at(values: &Map, path: &str) -> Result<Map> {
    let step = |map: Map, key: &str| map.get(key)?.as_map().cloned();
    path.split('.').try_fold(values.clone(), step).ok_or_else(|| Error::failed(format!("`{path}` is not a map")))
}

fn path_value(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let path = args.text(1).to_str();
    let value = match path.rsplit_once('.') {
        Some((parent, key)) => table_at(args.map(0), parent)?.get(key),
        None => args.map(0).get(&path),
    };
    value.filter(|value| value.as_map().is_none()).ok_or_else(|| Error::failed(format!("`{path}` is absent, or a map")))
}

#[derive(Debug, Clone)]
pub struct Release {
    pub name: String,
    pub namespace: String,
    pub is_upgrade: bool,
}

impl Release {
    pub(super) fn to_map(&self) -> Map {
        Map::from_iter([
            ("Name", Value::from(self.name.as_str())),
            ("Namespace", self.namespace.as_str().into()),
            ("IsUpgrade", self.is_upgrade.into()),
            ("IsInstall", (!self.is_upgrade).into()),
            ("Revision", Value::int(1)),
            ("Service", "Helm".into()),
        ])
    }
}

/// One use of a chart, with what its templates see.
pub(super) struct Scope<'a> {
    pub member: &'a Member<'a>,
    /// Such as `shop/charts/redis`.
    pub path: String,
    pub dot: Map,
}

/// Adds the scope of `member` and those of its subcharts. `shared` has `Release` and `Capabilities`.
pub(super) fn add_scopes<'a>(
    cx: &mut Context<'_>,
    member: &'a Member<'a>,
    parent: Option<&str>,
    values: Map,
    shared: &Map,
    scopes: &mut Vec<Scope<'a>>,
) -> Result<Map> {
    let path = parent.map_or_else(|| member.name.to_string(), |parent| format!("{parent}/charts/{}", member.name));
    let (dot, subcharts) = (shared.shallow_copy(), Map::new());
    cx.meter.spend(member.chart.templates.len() + member.chart.files.iter().count())?;
    scopes.push(Scope { member, path: path.clone(), dot: dot.clone().retyped(&VALUES) });
    for subchart in &member.subcharts {
        let own = values.peek(&subchart.name).and_then(|own| own.as_map().cloned()).unwrap_or_default();
        subcharts.insert(subchart.name.as_str(), add_scopes(cx, subchart, Some(&path), own, shared, scopes)?);
    }
    dot.insert("Chart", about(cx, member, parent.is_none()));
    dot.insert("Files", files::object(cx, member.chart));
    dot.insert("Values", values.retyped(&VALUES));
    dot.insert("Subcharts", subcharts);
    Ok(dot)
}

/// `.Chart`
fn about(cx: &mut Context<'_>, member: &Member<'_>, is_root: bool) -> Map {
    let metadata: &Metadata = &member.chart.metadata;
    let items = |name: &str| field(&metadata.written, name).map(Node::items).unwrap_or_default();
    let about = Map::new();
    for name in TEXT_FIELDS {
        let mark = field(&metadata.written, name).map_or(Mark::NONE, |node| mark_of_text(cx, member, node));
        let key = if name == "apiVersion" { "APIVersion".to_owned() } else { name[..1].to_uppercase() + &name[1..] };
        about.insert(
            key.as_str(),
            Text::new(if name == "name" { member.name.clone() } else { metadata.text(name) }, mark),
        );
    }
    let maintainer = |node: &Node| {
        let text = |name: &str| field(node, name).map(line).unwrap_or_default();
        Map::from_iter([("Name", text("name").as_str()), ("Email", &text("email")), ("URL", &text("url"))]).into()
    };
    let annotations = field(&metadata.written, "annotations").map_or(Map::nil(&types::STRING_MAP), |written| {
        let entries = written.entries().map(|(key, value)| {
            (key.as_str(), Text::new(yaml::as_string(value.read()), mark_of_text(cx, member, value)))
        });
        entries.collect::<Map>().retyped(&types::STRING_MAP)
    });
    about.insert("Annotations", annotations);
    about.insert("Sources", texts(items("sources").iter().map(line)));
    about.insert("Keywords", texts(items("keywords").iter().map(line)));
    about.insert("Maintainers", List::new(items("maintainers").iter().map(maintainer).collect()));
    about.insert("Dependencies", List::new(member.dependencies.iter().map(|each| dependency(each).into()).collect()));
    about.insert("Deprecated", field(&metadata.written, "deprecated").and_then(Node::as_bool).unwrap_or(false));
    about.insert("IsRoot", is_root);
    about
}

/// Helm reads `appVersion: 1.10` as a number, and then spells that again.
fn mark_of_text(cx: &mut Context<'_>, member: &Member<'_>, scalar: &Node) -> Mark {
    let known = member.converted.and_then(|it| it.metadata.get(&scalar.origin.position()));
    let mark = known.copied().unwrap_or_else(|| cx.marks.written(scalar));
    cx.marks.spelled(mark.verbatim(), &yaml::as_string(scalar.read()), false)
}

fn texts(texts: impl Iterator<Item = manifestry_value::Text>) -> List {
    List::new(texts.map(|text| Text::new(text, Mark::NONE).into()).collect())
}

fn dependency(dependency: &Dependency) -> Map {
    let import = |(child, parent): (manifestry_value::Text, manifestry_value::Text)| {
        Map::from_iter([("child", child.as_str()), ("parent", &parent)]).retyped(&types::STRING_MAP).into()
    };
    Map::from_iter([
        ("Name", Value::from(dependency.local_name().as_str())),
        ("Version", dependency.version.as_str().into()),
        ("Repository", dependency.repository.as_str().into()),
        ("Condition", dependency.condition.as_str().into()),
        ("Tags", texts(dependency.tags.iter().cloned()).into()),
        ("Enabled", true.into()),
        ("ImportValues", List::new(dependency.imports().map(import).collect()).into()),
        ("Alias", dependency.alias.as_str().into()),
    ])
}
