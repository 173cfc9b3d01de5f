//! The last stage: a team's rules, as Kubernetes' own ValidatingAdmissionPolicy. Each object is judged as a `CREATE`.

mod matching;
mod read;
mod variables;

pub(crate) use matching::Selector;

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use self::matching::Request;
pub use self::read::{Binding, Policy};
use super::check::as_stored;
use crate::model::{Document, DocumentKey, Name};
use crate::render::object;
use crate::schema::Catalog;
use crate::schema::crd::HOST;
use manifestry_cel::{Datum, Program, Work, cost};
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Node};

/// Policies, their bindings, and the ConfigMaps that those may take their parameters from.
#[derive(Default)]
pub struct Policies {
    policies: Vec<Written<Policy>>,
    /// By name.
    bindings: Vec<Written<Binding>>,
    params: Vec<(Document, Datum)>,
}

/// A policy or a binding, with the document that it was read from.
pub type Written<T> = (Document, Arc<T>);
type Bound<'a> = (&'a Written<Policy>, &'a Written<Binding>);

struct Violation {
    /// The same for the same violation in another record.
    identity: (String, DocumentKey, usize),
    fault: Fault,
    denies: bool,
}

/// A rule that an object breaks.
struct Breach {
    /// Among the policy's validations.
    place: usize,
    message: String,
    /// Whether a secret decided it.
    secret: bool,
    /// The number of the object's node that the rule looked at last, or 0.
    read: u32,
}

/// The policies, run over one list of objects.
struct Evaluation<'a> {
    application: &'a DocumentKey,
    catalog: &'a Catalog,
    work: Work,
    budget: Budget,
    applied: IndexSet<DocumentKey>,
    violations: Vec<Violation>,
}

impl Policies {
    pub(crate) fn new<'a>(
        policies: Vec<Written<Policy>>,
        mut bindings: Vec<Written<Binding>>,
        config_maps: impl Iterator<Item = &'a Document>,
    ) -> Self {
        bindings.sort_by(|(one, _), (other, _)| one.key.cmp(&other.key));
        let wanted = config_maps.filter(|it| bindings.iter().any(|(_, binding)| binding.may_use(&it.key)));
        let mut params = Vec::from_iter(wanted.map(|it| (it.clone(), variables::params(it))));
        params.sort_by(|(one, _), (other, _)| one.key.cmp(&other.key));
        Self { policies, bindings, params }
    }

    fn bound(&self) -> impl Iterator<Item = Bound<'_>> {
        let policy = |binding: &Binding| self.policies.iter().find(|(document, _)| document.key == binding.policy);
        self.bindings.iter().filter_map(move |binding| Some((policy(&binding.1)?, binding)))
    }

    /// Whether a change of this document can change a verdict.
    pub fn depend_on(&self, key: &DocumentKey) -> bool {
        self.bound().any(|((policy, _), (bound_by, binding))| {
            [&policy.key, &bound_by.key].contains(&key) || binding.may_use(key)
        })
    }

    /// A warning for each policy that has no binding, and each binding that has no policy.
    pub fn idle(&self) -> impl Iterator<Item = (&DocumentKey, Fault)> {
        let busy = HashSet::<_>::from_iter(self.bound().flat_map(|(policy, binding)| [&policy.0.key, &binding.0.key]));
        let policies = self.policies.iter().map(|(document, _)| (document, "no binding names it".to_owned()));
        let bindings = self.bindings.iter().map(|(document, it)| (document, format!("there is no {}", it.policy)));
        policies.chain(bindings).filter(move |(it, _)| !busy.contains(&it.key)).map(|(document, lack)| {
            let message = format!("{} judges nothing, since {lack}", document.key);
            (&document.key, Fault::new(Code::NotFound, message).at(&document.root.origin))
        })
    }

    /// Gives the policies that matched, each before its binding and parameters. What `tolerated` violates only warns.
    ///
    /// It fails only at a limit. A violation is an error in `findings`.
    pub(crate) fn judge(
        &self,
        application: &DocumentKey,
        objects: &[Node],
        tolerated: &[Node],
        catalog: &Catalog,
        findings: &mut Findings,
    ) -> Result<Vec<DocumentKey>, Failed> {
        let bound = Vec::from_iter(self.bound());
        let evaluation = |objects: &[Node]| {
            let (budget, applied, violations) = Default::default();
            let mut evaluation =
                Evaluation { application, catalog, work: Work::kubernetes(&HOST), budget, applied, violations };
            objects
                .iter()
                .filter(|_| !bound.is_empty())
                .try_for_each(|object| evaluation.judge(object, &bound, &self.params))
                .map(|()| evaluation)
        };
        findings.turn_to(None);
        let Evaluation { applied, violations, .. } = findings.check(evaluation(objects))?;
        let known = if violations.is_empty() { Vec::new() } else { findings.check(evaluation(tolerated))?.violations };
        let known = HashSet::<_>::from_iter(known.into_iter().map(|it| it.identity));
        for Violation { identity, fault, denies } in violations {
            if denies && !known.contains(&identity) { findings.error(fault) } else { findings.warn(fault) }
        }
        Ok(applied.into_iter().collect())
    }
}

impl Evaluation<'_> {
    /// An error is a limit.
    fn judge(&mut self, object: &Node, bound: &[Bound<'_>], params: &[(Document, Datum)]) -> Result<(), Fault> {
        let (api_version, kind) =
            (object.text_at("apiVersion").unwrap_or_default(), object.text_at("kind").unwrap_or_default());
        // A list must not carry an object past a policy.
        for item in object::listed(object) {
            self.work.spend(cost::ENTRY)?;
            self.judge(&item, bound, params)?;
        }
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        let text = |field| object::metadata(object, field).and_then(Node::text);
        let namespace = text("namespace")
            .filter(|name| !name.is_empty())
            .or(self.application.namespace.as_ref().map(Name::as_str))
            .filter(|_| self.catalog.is_namespaced(object));
        let request = Request {
            object,
            group,
            version,
            kind,
            resource: self.catalog.resource(object),
            name: text("name").unwrap_or_default(),
            namespace,
        };

        let mut given = None;
        for ((source, policy), (bound_by, binding)) in bound {
            self.work.spend(cost::ENTRY + cost::STEP * params.len())?;
            if !request.matches(&policy.constraints)
                || binding.resources.as_ref().is_some_and(|it| !request.matches(it))
            {
                continue;
            }
            self.applied.extend([source, bound_by].map(|it| it.key.clone()));
            let (given, stored) = match &given {
                Some(given) => given,
                None => {
                    let mut stored = as_stored(object, self.catalog.type_of(object), &mut self.budget)?;
                    &*given.insert((variables::of(&request, &mut stored, self.application), stored))
                }
            };

            let mut found = Vec::new();
            if policy.takes_params && binding.params.is_some() {
                let chosen =
                    Vec::from_iter(params.iter().filter(|(it, _)| binding.uses(&it.key, &it.labels, namespace)));
                if chosen.is_empty() && !binding.allows_missing_params() && policy.fails_closed {
                    let message = "the ConfigMap of its parameters does not exist".to_owned();
                    found.push(Breach { place: usize::MAX, message, secret: false, read: 0 });
                }
                for (document, params) in chosen {
                    self.applied.insert(document.key.clone());
                    let mut variables = given.clone();
                    variables[variables::PARAMS] = Some(params.clone());
                    found.extend(policy.violations(variables, &mut self.work)?);
                }
            } else {
                found = policy.violations(given.clone(), &mut self.work)?;
            }
            for Breach { place, message, secret, read } in found {
                let (id, name) = (object::id(object), &source.key.name);
                let fault = Fault::new(Code::PolicyViolation, format!("the policy {name} says: {message}"));
                // Which of several secrets broke a rule is itself something about them.
                let fault = match variables::node_at(stored, read).filter(|_| !secret) {
                    Some((value, path)) => {
                        // Finding it takes a step for each node before it.
                        self.work.spend(read as usize)?;
                        Fault { secret: value.holds_secret(), ..fault.at(&value.origin).path(path) }
                    }
                    None => Fault { secret, ..fault.at(&object.origin) },
                };
                let fault = Fault { object: Some(id.to_string()), policy: Some(name.as_str().into()), ..fault };
                let identity =
                    (format!("{}/{id}", id.namespace.as_deref().unwrap_or_default()), bound_by.key.clone(), place);
                self.violations.push(Violation { identity, fault, denies: binding.denies });
            }
        }
        Ok(())
    }
}

impl Policy {
    /// An error is a limit.
    fn violations(&self, mut variables: Vec<Option<Datum>>, work: &mut Work) -> Result<Vec<Breach>, Fault> {
        let unanswered = |place, Fault { message, secret, .. }, read| {
            let message = format!("an expression has no answer: {message}");
            self.fails_closed.then_some(Breach { place, message, secret, read })
        };
        let mut failure = None;
        for condition in &self.conditions {
            match condition.test(&mut variables, work)? {
                Ok((true, _)) => {}
                Ok((false, _)) => return Ok(Vec::new()),
                Err(fault) => failure = failure.or(Some(fault)),
            }
        }
        if let Some(fault) = failure {
            return Ok(Vec::from_iter(unanswered(usize::MAX, fault, 0)));
        }

        // A variable that fails matters only to what reads it, and is then the cause to name.
        let mut failures = Vec::<(usize, Fault)>::new();
        let cause = |fault: Fault, program: &Program, failures: &[(usize, Fault)]| {
            let earlier = failures.iter().find(|(place, _)| fault.code == Code::NotFound && program.mentions(*place));
            earlier.map_or(fault, |(_, cause)| cause.clone())
        };
        for variable in &self.variables {
            let value = variable.run(&mut variables, work)?.map_err(|fault| cause(fault, variable, &failures));
            failures.extend(value.as_ref().err().map(|fault| (variables.len(), fault.clone())));
            variables.push(value.ok());
        }
        let mut found = Vec::new();
        for (place, validation) in self.validations.iter().enumerate() {
            let (verdict, read) = (validation.test.test(&mut variables, work)?, work.last_read);
            match verdict {
                Ok((true, _)) => {}
                Ok((false, secret)) => {
                    let computed =
                        validation.computed_message.as_ref().map(|it| it.message(&mut variables, work)).transpose()?;
                    let message = computed.flatten().unwrap_or_else(|| validation.message.to_string());
                    found.push(Breach { place, message, secret, read });
                }
                Err(fault) => found.extend(unanswered(place, cause(fault, &validation.test, &failures), read)),
            }
        }
        Ok(found)
    }
}
