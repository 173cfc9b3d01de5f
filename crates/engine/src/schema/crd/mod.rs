//! CustomResourceDefinitions, as the types of their objects.
//!
//! A structural schema is not left to the JSON Schema validator, because the API server also prunes and defaults by
//! it, and reads its patterns as Go does.

mod contents;
mod defaults;
mod formats;
mod host;
mod node;
mod pattern;
mod rules;
mod structure;
mod typing;
mod validate;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use contents::find_flawed_contents;
pub use host::HOST;
pub use node::Schema;
pub use pattern::Patterns;
pub use structure::find_flaws;

use validate::Validator;

use manifestry_value::{Budget, Code, Failed, Fault, Findings, Node, Place, Text};

#[derive(Debug)]
pub struct Crd {
    document: Node,
    definition: Result<Definition, Fault>,
}

/// What typing needs of a CRD. Reading it costs the same for a schema of any size.
#[derive(Debug)]
pub struct Definition {
    pub group: Text,
    pub kind: Text,
    pub namespaced: bool,
    /// By name.
    pub served: BTreeMap<Text, Version>,
}

#[derive(Debug)]
pub struct Version {
    schema: Node,
    /// With the `status` subresource, the server discards the status of a new object.
    discards_status: bool,
    pub is_deprecated: bool,
    /// Nothing if the schema has no rules.
    programs: OnceLock<Option<rules::Programs>>,
}

impl Crd {
    pub fn new(document: &Node) -> Self {
        Self { document: document.clone(), definition: Definition::read(document) }
    }

    /// Nothing if it is too broken to type anything.
    pub fn definition(&self) -> Option<&Definition> {
        self.definition.as_ref().ok()
    }

    /// Reports what makes it unfit to type objects.
    pub fn validate(&self, findings: &mut Findings) -> Result<(), Failed> {
        findings.check(self.definition.as_ref().map_err(Fault::clone))?;
        findings.stage(|findings| {
            let mut report = |fault| findings.error(Fault { code: Code::InvalidSchema, ..fault });
            let mut is_structural = true;
            each_schema(&self.document, &mut |schema, place| {
                find_flaws(schema, place, &mut |fault| {
                    is_structural = false;
                    report(fault)
                });
                Ok(())
            })
            .ok();
            let (patterns, budget) = (&mut Patterns::default(), &mut Budget::default());
            let finished = if is_structural {
                find_flawed_contents(&self.document, patterns, budget, &mut report)
            } else {
                Ok(())
            };
            findings.check(finished.map_err(|fault| fault.or_at(&self.document.origin)))
        })
    }

    /// What its objects are called in a URL.
    pub fn plural(&self) -> Option<&str> {
        self.document.get("spec")?.get("names")?.text_at("plural")
    }
}

/// Visits the schema of each of a CRD's versions.
fn each_schema<'n>(
    document: &'n Node,
    visit: &mut dyn FnMut(&'n Node, &Place) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let versions = document.get("spec").and_then(|spec| spec.get("versions")).map_or(&[][..], Node::items);
    versions.iter().enumerate().try_for_each(|(index, version)| {
        let Some(schema) = version.get("schema").and_then(|schema| schema.get("openAPIV3Schema")) else {
            return Ok(());
        };
        visit(schema, &Place::Root.name("spec").name("versions").index(index).name("schema").name("openAPIV3Schema"))
    })
}

impl Definition {
    fn read(document: &Node) -> Result<Self, Fault> {
        let root = Place::Root;
        let (spec, in_spec) = (part(document, "spec", &root)?, root.name("spec"));
        let group = text(spec, "group", &in_spec)?;
        let kind = text(part(spec, "names", &in_spec)?, "kind", &in_spec.name("names"))?;
        let namespaced = match text(spec, "scope", &in_spec)?.as_str() {
            "Namespaced" => true,
            "Cluster" => false,
            _ => return Err(broken(spec, "scope", &in_spec, "must be `Namespaced` or `Cluster`")),
        };
        let versions = part(spec, "versions", &in_spec)?.items();
        if versions.is_empty() {
            return Err(broken(spec, "versions", &in_spec, "must be a list of at least one version"));
        }
        let in_versions = in_spec.name("versions");
        let mut served = BTreeMap::new();
        for (index, version) in versions.iter().enumerate() {
            let place = in_versions.index(index);
            let read = (text(version, "name", &place)?, Version::read(version, &place)?);
            served.extend(version.get("served").is_some_and(node::is_true).then_some(read));
        }
        Ok(Self { group, kind, namespaced, served })
    }
}

impl Version {
    fn read(version: &Node, place: &Place) -> Result<Version, Fault> {
        Ok(Version {
            programs: OnceLock::new(),
            is_deprecated: version.get("deprecated").is_some_and(node::is_true),
            schema: part(part(version, "schema", place)?, "openAPIV3Schema", &place.name("schema"))?.clone(),
            discards_status: version
                .get("subresources")
                .is_some_and(|subresources| subresources.field("status").is_some()),
        })
    }

    pub fn schema(&self) -> Schema<'_> {
        Schema(&self.schema)
    }

    /// Reports where a normalized object fails the schema. An error means that the budget ran out.
    pub fn validate(
        &self,
        object: &Node,
        patterns: &mut Patterns,
        budget: &mut Budget,
        report: &mut dyn FnMut(Fault),
    ) -> Result<(), Fault> {
        let stored = self.stored(object, budget)?;
        let mut validator = Validator { patterns, budget, report: Some(report), failed: false };
        validator.value(&stored, self.schema(), &Place::Root)
    }

    /// The object as the server would keep it.
    pub fn stored(&self, object: &Node, budget: &mut Budget) -> Result<Node, Fault> {
        let mut stored = object.clone();
        if let Some(fields) = stored.as_map_mut().filter(|_| self.discards_status) {
            fields.shift_remove("status");
        }
        defaults::fill(&mut stored, self.schema(), budget).map(|()| stored)
    }

    /// Reports the rules that a valid object breaks, or with `old` those that its update does. An error is a limit.
    pub fn apply_rules(
        &self,
        object: &Node,
        old: Option<&Node>,
        patterns: &mut Patterns,
        budget: &mut Budget,
        report: &mut dyn FnMut(Fault),
    ) -> Result<(), Fault> {
        let Some(programs) = self.programs() else { return Ok(()) };
        let (object, old) = (self.stored(object, budget)?, old.map(|old| self.stored(old, budget)).transpose()?);
        let mut runner = rules::Runner { programs, spending: &mut patterns.1, is_update: old.is_some(), report };
        runner.run(&object, old.as_ref(), self.schema(), &Place::Root).map(drop)
    }

    pub fn has_rules(&self) -> bool {
        self.programs().is_some()
    }

    fn programs(&self) -> Option<&rules::Programs> {
        self.programs.get_or_init(|| rules::has_any(self.schema()).then(Default::default)).as_ref()
    }
}

fn part<'a>(parent: &'a Node, name: &str, place: &Place) -> Result<&'a Node, Fault> {
    parent.field(name).ok_or_else(|| broken(parent, name, place, "is missing; add it"))
}

fn text(parent: &Node, name: &str, place: &Place) -> Result<Text, Fault> {
    let found = part(parent, name, place)?.text().filter(|text| !text.is_empty());
    found.map(Text::from).ok_or_else(|| broken(parent, name, place, "must be a name"))
}

fn broken(parent: &Node, name: &str, place: &Place, problem: &str) -> Fault {
    let place = place.name(name);
    let message = format!("the CustomResourceDefinition's `{place}` {problem}");
    Fault::new(Code::InvalidDocument, message).about(parent.get(name).unwrap_or(parent)).path(place)
}
