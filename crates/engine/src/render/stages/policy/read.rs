//! A policy and a binding, checked as the server would check them, and compiled.

use super::matching::Selector;
use crate::model::{DocumentKey, Kind, Labels, Name};
use crate::render::stages::check::{self, Standard};
use crate::schema::Catalog;
use crate::schema::crd::HOST;
use manifestry_cel::Program;
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Node, Text};

/// In the order of their places. A policy's own `variables` follow.
const GIVEN: [&str; 6] = ["object", "oldObject", "request", "params", "namespaceObject", "authorizer"];
const AUTHORIZER: usize = 5;
/// Each is compiled, and sees all before it.
const MOST_EXPRESSIONS: usize = 1000;

#[derive(Debug)]
pub struct Policy {
    pub(super) constraints: Node,
    pub(super) takes_params: bool,
    /// Whether an expression with no answer is a violation.
    pub(super) fails_closed: bool,
    pub(super) conditions: Vec<Program>,
    pub(super) variables: Vec<Program>,
    pub(super) validations: Vec<Validation>,
}

#[derive(Debug)]
pub(super) struct Validation {
    pub test: Program,
    pub computed_message: Option<Program>,
    pub message: Text,
}

#[derive(Debug)]
pub struct Binding {
    pub policy: DocumentKey,
    pub(super) resources: Option<Node>,
    pub(super) params: Option<Node>,
    pub(super) denies: bool,
}

/// Its `spec`, with its scalars typed.
fn checked_spec(root: &Node, findings: &mut Findings) -> Result<Node, Failed> {
    let mut objects = [root.clone()];
    let checked = check::objects(&mut objects, &Catalog::default(), Standard::PLAIN, &mut Budget::default(), findings);
    findings.turn_to(None);
    checked.and_then(|()| objects[0].get("spec").cloned().ok_or(Failed))
}

fn needs_a_cluster(what: &str, node: &Node) -> Fault {
    Fault::new(Code::Unsupported, format!("{what} needs a live cluster, so this policy can only guard there"))
        .about(node)
}

impl Policy {
    pub fn read(root: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        let spec = checked_spec(root, findings)?;
        let list = |name| spec.get(name).map_or(&[][..], Node::items);
        findings.stage(|findings| {
            let params = spec.field("paramKind");
            if let Some(other) =
                params.filter(|it| (it.text_at("apiVersion"), it.text_at("kind")) != (Some("v1"), Some("ConfigMap")))
            {
                findings.error(needs_a_cluster("a `paramKind` other than ConfigMap", other));
            }
            let (mut names, mut count, mut work) =
                (Vec::from(GIVEN.map(String::from)), 0, manifestry_cel::Work::default());
            let mut compile = |holder: &Node, field: &str, names: &[String]| {
                let written = holder.field(field).filter(|it| it.text() != Some("") && !findings.is_past_a_limit())?;
                count += 1;
                let compiled = match Program::compile(
                    written.text()?,
                    &written.origin,
                    &Vec::from_iter(names.iter().map(String::as_str)),
                    &HOST,
                ) {
                    _ if count > MOST_EXPRESSIONS => {
                        Err(Fault::new(Code::LimitExceeded, "the policy has more than the limit of 1,000 expressions"))
                    }
                    Ok(program) if program.mentions(AUTHORIZER) => Err(needs_a_cluster("`authorizer`", written)),
                    // Its functions are unknown here too.
                    Err(_) if written.text()?.contains("authorizer.") => Err(needs_a_cluster("`authorizer`", written)),
                    Ok(program) => work.spend(program.cost).map(|()| program),
                    failed => failed,
                };
                findings.check(compiled.map_err(|fault| fault.or_at(&written.origin))).ok()
            };

            let conditions =
                list("matchConditions").iter().filter_map(|it| compile(it, "expression", &names)).collect();
            let mut variables = Vec::new();
            for variable in list("variables") {
                variables.extend(compile(variable, "expression", &names));
                names.push(format!("variables.{}", variable.text_at("name").unwrap_or_default()));
            }
            let validation = |it: &Node| {
                let plain = || format!("failed expression: {}", it.text_at("expression").unwrap_or_default().trim());
                let message = it
                    .text_at("message")
                    .filter(|it| !it.is_empty())
                    .map_or_else(plain, |it| it.trim().to_owned())
                    .into();
                Some(Validation {
                    computed_message: compile(it, "messageExpression", &names),
                    test: compile(it, "expression", &names)?,
                    message,
                })
            };
            Ok(Self {
                validations: list("validations").iter().filter_map(validation).collect(),
                constraints: spec.get("matchConstraints").cloned().unwrap_or_else(|| Node::null(&spec.origin)),
                takes_params: params.is_some(),
                fails_closed: spec.text_at("failurePolicy") != Some("Ignore"),
                conditions,
                variables,
            })
        })
    }
}

impl Binding {
    pub fn read(root: &Node, findings: &mut Findings) -> Result<Self, Failed> {
        let spec = checked_spec(root, findings)?;
        let name = Name::parse(spec.text_at("policyName").unwrap_or_default());
        let name =
            findings.check(name.map_err(|error| {
                Fault::new(Code::InvalidDocument, format!("in `policyName`, {error}")).about(&spec)
            }))?;
        Ok(Self {
            policy: DocumentKey { kind: Kind::Policy, namespace: None, name },
            resources: spec.field("matchResources").cloned(),
            params: spec.field("paramRef").cloned(),
            denies: spec
                .get("validationActions")
                .is_some_and(|it| it.items().iter().any(|action| action.text() == Some("Deny"))),
        })
    }

    fn param(&self, field: &str) -> Option<&str> {
        self.params.as_ref()?.text_at(field).filter(|it| !it.is_empty())
    }

    /// Whether the document could be its parameters, for an object in some namespace and with some labels.
    pub fn may_use(&self, key: &DocumentKey) -> bool {
        let fits = |field, own: Option<&Name>| {
            self.param(field).is_none_or(|wanted| own.is_some_and(|own| own.as_str() == wanted))
        };
        key.kind == Kind::ConfigMap
            && self.params.is_some()
            && fits("name", Some(&key.name))
            && fits("namespace", key.namespace.as_ref())
    }

    /// `namespace` is that of the object.
    pub(super) fn uses(&self, key: &DocumentKey, labels: &Labels, namespace: Option<&str>) -> bool {
        let selector = Selector(self.params.as_ref().and_then(|it| it.field("selector")));
        self.may_use(key)
            && key.namespace.as_ref().map(Name::as_str) == self.param("namespace").or(namespace)
            && selector.matches(&|name| labels.get(name).map(String::as_str))
    }

    /// The one ConfigMap that it names in full, if it does.
    pub fn named_params(&self) -> Option<DocumentKey> {
        Some(DocumentKey {
            kind: Kind::ConfigMap,
            namespace: Some(self.param("namespace")?.parse().ok()?),
            name: self.param("name")?.parse().ok()?,
        })
    }

    pub fn searches_params(&self) -> bool {
        self.params.is_some() && self.named_params().is_none()
    }

    pub(super) fn allows_missing_params(&self) -> bool {
        self.param("parameterNotFoundAction") == Some("Allow")
    }
}
