//! `Chart.yaml`, and the `requirements.yaml` of older charts.

use std::collections::HashSet;

use super::read_values;
use manifestry_gotemplate::is_printable;
use manifestry_gotemplate::yaml::as_string;
use manifestry_value::{Code, Fault, Node, Origin, Text, Version, VersionRange};

use super::Files;

#[derive(Debug, Clone)]
pub struct Metadata {
    pub name: Text,
    pub version: Version,
    pub is_library: bool,
    /// Helm treats an empty list otherwise than none.
    pub dependencies: Option<Vec<Dependency>>,
    /// The whole file, whose fields have their types.
    pub written: Node,
}

#[derive(Debug, Clone)]
pub struct Dependency {
    pub name: Text,
    /// A range.
    pub version: Text,
    pub repository: Text,
    pub condition: Text,
    pub tags: Vec<Text>,
    /// Each a name among the subchart's `exports`, or a map of `child` and `parent`.
    pub import_values: Vec<Node>,
    pub alias: Text,
    pub origin: Origin,
}

pub(in crate::chart) const TEXT_FIELDS: [&str; 11] = [
    "name",
    "home",
    "version",
    "description",
    "icon",
    "apiVersion",
    "condition",
    "tags",
    "appVersion",
    "kubeVersion",
    "type",
];

/// Go finds a field in any case.
pub(in crate::chart) fn field<'a>(map: &'a Node, name: &str) -> Option<&'a Node> {
    let found = map
        .get(name)
        .or_else(|| map.entries().find(|(key, _)| key.text.eq_ignore_ascii_case(name)).map(|(_, value)| value));
    found.filter(|value| !value.is_null())
}

/// A scalar as Helm keeps it: on one line, and without what is not printable.
pub(in crate::chart) fn line(scalar: &Node) -> Text {
    let text = as_string(scalar.read());
    text.chars().map(|char| if char.is_whitespace() { ' ' } else { char }).filter(|char| is_printable(*char)).collect()
}

fn invalid(message: impl Into<String>, at: &Node) -> Fault {
    Fault::new(Code::InvalidDocument, message).about(at)
}

fn scalar<'a>(node: &'a Node, name: &str) -> Result<&'a Node, Fault> {
    node.as_scalar()
        .map(|_| node)
        .ok_or_else(|| invalid(format!("`{name}` takes text here, not {}", node.type_name()), node))
}

fn text(map: &Node, name: &str) -> Result<Text, Fault> {
    field(map, name).map_or(Ok(Text::default()), |node| scalar(node, name).map(line))
}

fn items<'a>(map: &'a Node, name: &str) -> Result<&'a [Node], Fault> {
    field(map, name)
        .map_or(Ok(&[]), |node| node.as_list().ok_or_else(|| invalid(format!("`{name}` must be a list"), node)))
}

fn texts(map: &Node, name: &str) -> Result<Vec<Text>, Fault> {
    items(map, name)?.iter().map(|item| scalar(item, name).map(line)).collect()
}

fn entry<'a>(node: &'a Node, list: &str) -> Result<&'a Node, Fault> {
    node.as_map().map(|_| node).ok_or_else(|| invalid(format!("each of `{list}` must be a map"), node))
}

/// The first document of one of the chart's own files, if it has that file. `folder` names the chart in messages.
pub fn read_file(files: &Files, folder: &str, name: &str) -> Result<Option<Node>, Fault> {
    let documents = files.get(name).map(|bytes| read_values(bytes, super::within(folder, name).into())).transpose()?;
    Ok(documents.and_then(|documents| documents.into_iter().next()))
}

impl Metadata {
    pub fn read(files: &Files, folder: &str) -> Result<Self, Fault> {
        let missing = || {
            Fault::new(
                Code::InvalidDocument,
                format!("this is not a chart: {} is missing or empty", super::within(folder, "Chart.yaml")),
            )
        };
        let written = read_file(files, folder, "Chart.yaml")?.ok_or_else(missing)?;
        check_types(&written)?;
        let place = |name: &str| field(&written, name).unwrap_or(&written);
        let (name, kind) = (text(&written, "name")?, text(&written, "type")?);
        if matches!(name.as_str(), "" | "." | "..") || name.contains('/') {
            return Err(invalid("a chart needs a `name`, which cannot be a path", place("name")));
        }
        let version = Version::parse(&text(&written, "version")?)
            .map_err(|_| invalid("a chart needs a semantic `version`, such as 1.2.3", place("version")))?;
        if !matches!(kind.as_str(), "" | "application" | "library") {
            return Err(invalid("a chart's `type` is `application` or `library`", place("type")));
        }
        let requirements = read_file(files, folder, "requirements.yaml")?;
        let listing = requirements.iter().chain([&written]).find(|file| field(file, "dependencies").is_some());
        let dependencies = listing.map(Dependency::read_all).transpose()?;
        Ok(Self { name, version, is_library: kind == "library", dependencies, written })
    }

    /// One of [`TEXT_FIELDS`]; empty if it is absent.
    pub fn text(&self, name: &str) -> Text {
        match field(&self.written, name).map(line).unwrap_or_default() {
            text if text.is_empty() && name == "apiVersion" => "v1".into(),
            text => text,
        }
    }
}

fn check_types(written: &Node) -> Result<(), Fault> {
    TEXT_FIELDS.iter().try_for_each(|name| text(written, name).map(drop))?;
    ["sources", "keywords"].iter().try_for_each(|name| texts(written, name).map(drop))?;
    for maintainer in items(written, "maintainers")? {
        ["name", "email", "url"].iter().try_for_each(|name| text(entry(maintainer, "maintainers")?, name).map(drop))?;
    }
    if let Some(annotations) = field(written, "annotations") {
        let entries = annotations.as_map().ok_or_else(|| invalid("`annotations` must be a map", annotations))?;
        entries.values().try_for_each(|value| scalar(value, "annotations").map(drop))?;
    }
    let not_a_flag = field(written, "deprecated").filter(|flag| flag.as_bool().is_none());
    not_a_flag.map_or(Ok(()), |flag| Err(invalid("`deprecated` is `true` or `false`", flag)))
}

impl Dependency {
    /// The `dependencies` of a `Chart.yaml` or a lock file.
    pub fn read_all(file: &Node) -> Result<Vec<Self>, Fault> {
        items(file, "dependencies")?.iter().map(|node| Self::read(entry(node, "dependencies")?)).collect()
    }

    fn read(node: &Node) -> Result<Self, Fault> {
        let alias = text(node, "alias")?;
        if !alias.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return Err(invalid(
                "an `alias` holds only letters, digits, `_` and `-`",
                field(node, "alias").unwrap_or(node),
            ));
        }
        Ok(Self {
            name: text(node, "name")?,
            version: text(node, "version")?,
            repository: text(node, "repository")?,
            condition: text(node, "condition")?,
            tags: texts(node, "tags")?,
            import_values: items(node, "import-values")?.to_vec(),
            alias,
            origin: node.origin.clone(),
        })
    }

    /// What the subchart is called in values and paths.
    pub fn local_name(&self) -> &Text {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }

    pub fn is_met_by(&self, chart: &Metadata) -> bool {
        self.name == chart.name && VersionRange::parse(&self.version).is_ok_and(|range| range.allows(&chart.version))
    }

    pub(super) fn check_distinct(all: &[Self]) -> Result<(), Fault> {
        let mut names = HashSet::new();
        all.iter().find(|each| !names.insert(each.local_name())).map_or(Ok(()), |second| {
            let message = format!("two dependencies are called `{}`; give one an `alias`", second.local_name());
            Err(Fault::new(Code::InvalidDocument, message).at(&second.origin))
        })
    }
}
