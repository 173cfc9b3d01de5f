//! A CRD's `x-kubernetes-validations`.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use super::{HOST, Schema, typing};
use manifestry_cel::{Datum, Program, Work};
use manifestry_value::{Code, Fault, Node, Path, Place, Text};

const KEYWORD: &str = "x-kubernetes-validations";
const VARIABLES: [&str; 2] = ["self", "oldSelf"];
const OLD_SELF: usize = 1;

/// The expressions of one schema, compiled when first used. A CRD that is stored keeps them from render to render.
#[derive(Debug, Default)]
pub(super) struct Programs(Mutex<HashMap<Text, Option<Arc<Program>>>>);

/// What one render has spent on rules. It pays for each that it compiles or finds compiled, so no cache moves a limit.
#[derive(Debug)]
pub(super) struct Spending {
    work: Work,
    paid: HashSet<Text>,
}

impl Default for Spending {
    fn default() -> Self {
        Self { work: Work::kubernetes(&HOST), paid: HashSet::default() }
    }
}

/// Runs the rules that judge a new object, or with `is_update` those that compare it with the one before.
pub(super) struct Runner<'a> {
    pub programs: &'a Programs,
    pub spending: &'a mut Spending,
    pub is_update: bool,
    pub report: &'a mut dyn FnMut(Fault),
}

pub(super) fn has_any(schema: Schema) -> bool {
    let parts = || ["items", "additionalProperties"].into_iter().filter_map(|keyword| schema.part(keyword));
    !schema.list(KEYWORD).is_empty() || schema.properties().map(|(_, it)| it).chain(parts()).any(has_any)
}

impl Runner<'_> {
    /// Gives the value as its parent's rules see it. An error is a limit.
    pub fn run(&mut self, node: &Node, old: Option<&Node>, schema: Schema, place: &Place) -> Result<Datum, Fault> {
        self.spending.work.spend(manifestry_cel::cost::ITEM)?;
        let earlier = old.filter(|_| schema.list_type() == Some("map")).into_iter().flat_map(Node::items);
        let identity = |item: &Node| Vec::from_iter(schema.list_keys().map(|key| item.get(key).map(Node::to_json)));
        let earlier: HashMap<_, _> = earlier.map(|item| (identity(item), item)).collect();
        let value = typing::value(node, schema, place.depth() == 0, &mut |step, child, schema| match step {
            Ok(key) => self.run(child, old.and_then(|old| old.field(key.as_str())), schema, &place.key(key)),
            Err(index) if earlier.is_empty() => self.run(child, None, schema, &place.index(index)),
            Err(index) => self.run(child, earlier.get(&identity(child)).copied(), schema, &place.index(index)),
        })?;

        for rule in schema.list(KEYWORD).iter().filter(|_| !node.is_null()) {
            let Some(program) = self.program(rule.get("rule"))? else { continue };
            let (is_transition, takes_none) = (program.mentions(OLD_SELF), Schema(rule).flag("optionalOldSelf"));
            let before = old.filter(|_| is_transition).map(|old| typing::whole(old, schema, place.depth() == 0));
            let before = match before {
                _ if self.is_update && !is_transition => continue,
                before if takes_none => Some(Datum::optional(before)),
                None if is_transition => continue,
                before => before,
            };
            let variables = &mut vec![Some(value.clone()), before];
            let (problem, secret) = match program.test(variables, &mut self.spending.work)? {
                Ok((true, _)) => continue,
                Ok((false, secret)) => (self.message(rule, variables)?, secret),
                Err(fault) => {
                    (format!("the CRD's rule {} has no answer: {}", shown(rule), fault.message), fault.secret)
                }
            };
            let below = rule.text_at("fieldPath").and_then(|path| Path::parse(path).ok()).unwrap_or_default();
            let fault = Fault::new(Code::InvalidValue, problem).about(below.select(node).first().unwrap_or(&node));
            let path = Path::parse(&place.to_string())
                .map_or(below.clone(), |own| Path { steps: [own.steps, below.steps].concat() });
            (self.report)(Fault { secret: fault.secret || secret, ..fault.path(path) });
        }
        Ok(value)
    }

    fn message(&mut self, rule: &Node, variables: &mut Vec<Option<Datum>>) -> Result<String, Fault> {
        let computed =
            self.program(rule.get("messageExpression"))?.map(|it| it.message(variables, &mut self.spending.work));
        let said =
            computed.transpose()?.flatten().or_else(|| rule.text_at("message").map(|text| text.trim().to_owned()));
        Ok(said.map_or_else(
            || format!("this breaks the CRD's rule {}", shown(rule)),
            |said| format!("the CRD says: {said}"),
        ))
    }

    /// One that does not compile here judges nothing: [`flaws`] reports it where the CRD is written.
    fn program(&mut self, written: Option<&Node>) -> Result<Option<Arc<Program>>, Fault> {
        let Some((node, text)) = written.and_then(|node| Some((node, &node.as_scalar()?.text))) else {
            return Ok(None);
        };
        let mut programs = self.programs.0.lock().unwrap_or_else(PoisonError::into_inner);
        let program = programs.entry(text.clone()).or_insert_with(|| compile(node).ok().map(Arc::new)).clone();
        if self.spending.paid.insert(text.clone()) {
            self.spending.work.spend(program.as_ref().map_or(FAILED_COST, |program| program.cost))?;
        }
        Ok(program)
    }
}

const FAILED_COST: usize = 1_000_000;

fn compile(written: &Node) -> Result<Program, Fault> {
    Program::compile(written.text().unwrap_or_default(), &written.origin, &VARIABLES, &HOST)
}

fn shown(rule: &Node) -> String {
    rule.get("rule").map(Node::shown).unwrap_or_default()
}

/// Reports the rules of one level of a schema that the server would not compile. An error is a limit.
pub(super) fn flaws(
    schema: Schema,
    place: &Place,
    spending: &mut Spending,
    report: &mut dyn FnMut(Fault),
) -> Result<(), Fault> {
    let (list, is_root) = (place.name(KEYWORD), matches!(place, Place::Key(_, "openAPIV3Schema")));
    for (index, rule) in schema.list(KEYWORD).iter().enumerate() {
        for (name, written) in
            ["rule", "messageExpression"].into_iter().filter_map(|name| Some((name, rule.field(name)?)))
        {
            let compiled = compile(written);
            spending.work.spend(compiled.as_ref().map_or(FAILED_COST, |program| program.cost))?;
            let problem = match compiled {
                // The server's limits are wider than ours.
                Err(fault) => Some(fault.message).filter(|_| fault.code != Code::LimitExceeded),
                Ok(program) => {
                    program.mentions.iter().find_map(|(_, keys)| typing::unknown_field(schema, keys, is_root))
                }
            };
            if let Some(problem) = problem.filter(|_| name == "rule" || written.text() != Some("")) {
                let message = format!(
                    "this rule of `{KEYWORD}` does not compile: {}",
                    if written.holds_secret() { "it is secret" } else { &problem }
                );
                report(Fault::new(Code::InvalidValue, message).about(written).path(list.index(index).name(name)));
            }
        }
    }
    Ok(())
}
