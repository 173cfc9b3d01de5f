//! A template and its parameters.

use std::collections::HashSet;

use manifestry_value::{Code, Fault, Node, Origin, Path, Text, Version};

use super::fields::Fields;

#[derive(Debug, Clone, Default)]
pub struct Component {
    pub version: Option<Version>,
    pub description: Option<String>,
    /// A map of defaults.
    pub values: Option<Node>,
    pub schema: Option<Node>,
    pub parameters: Vec<Parameter>,
    /// One literal object.
    pub workload: Option<Node>,
    /// A map of named template trees.
    pub lets: Option<Node>,
    /// A list of template trees.
    pub resources: Option<Node>,
}

/// A top-level value that is written into the workload.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: Text,
    pub origin: Origin,
    /// Each with the place where it is written.
    pub field_paths: Vec<(Path, Origin)>,
    pub required: bool,
    pub description: Option<String>,
    pub default: Option<Node>,
    pub schema: Option<Node>,
}

impl Component {
    pub(crate) const FIELDS: &[&str] =
        &["description", "values", "schema", "parameters", "workload", "let", "resources"];

    pub(crate) fn read(spec: &Fields<'_, '_>) -> Self {
        spec.allow_only(&[Self::FIELDS, &["version"]].concat());
        let version =
            spec.text("version").and_then(|it| Version::parse(it).map_err(|why| spec.refuse("version", why)).ok());
        if !spec.has("workload") && !spec.has("resources") {
            spec.refuse("workload", "a Component needs `workload`, `resources` or both");
        }
        let workload = spec.section("workload");
        if let Some(workload) = workload.as_ref().filter(|workload| workload.has("type") && !workload.has("kind")) {
            let message = "`type` names a WorkloadDefinition, which only a live cluster has; write the object's `apiVersion` and `kind` instead";
            workload.refuse_as(Code::Unsupported, "type", message);
        }
        let mut names = HashSet::new();
        let parameters = spec.each("parameters", |fields| {
            let parameter = Parameter::read(fields)?;
            if !names.insert(parameter.name.clone()) {
                fields.refuse("name", format!("the parameter `{}` is declared twice", parameter.name));
            }
            if !parameter.field_paths.is_empty() && !spec.has("workload") {
                fields.refuse(
                    "fieldPaths",
                    "`fieldPaths` write into `workload`, and there is none; `resources` read `${{ values.NAME }}`",
                );
            }
            Some(parameter)
        });
        spec.list("resources");
        Self {
            version,
            description: spec.text("description").map(str::to_owned),
            values: spec.map("values").cloned(),
            schema: spec.node.field("schema").cloned(),
            parameters,
            workload: workload.map(|workload| workload.node.clone()),
            lets: spec.map("let").cloned(),
            resources: spec.node.field("resources").cloned(),
        }
    }
}

impl Parameter {
    fn read(fields: &Fields<'_, '_>) -> Option<Self> {
        fields.allow_only(&["name", "fieldPaths", "required", "description", "default", "schema"]);
        let field_paths = fields.list("fieldPaths").iter().filter_map(|node| {
            let not_text = || Fault::new(Code::InvalidPath, "a path must be a string; quote one that has brackets");
            let path = node.text().ok_or_else(not_text).and_then(Path::parse);
            Some((path.map_err(|fault| fields.report(fault.at(&node.origin))).ok()?, node.origin.clone()))
        });
        let field_paths = field_paths.collect();
        let name = fields.require("name").scalar("name")?;
        Some(Self {
            name: name.text()?.into(),
            origin: name.origin.clone(),
            field_paths,
            required: fields.flag("required"),
            description: fields.text("description").map(str::to_owned),
            default: fields.node.field("default").cloned(),
            schema: fields.node.field("schema").cloned(),
        })
    }
}
