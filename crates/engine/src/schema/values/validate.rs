//! Validation by the `jsonschema` crate, with its work bounded first and its errors tied to where values were written.

use jsonschema::error::ValidationErrorKind as Problem;
use jsonschema::{Draft, PatternOptions, ValidationError};

use manifestry_value::limits::MAX_DEPTH;
use manifestry_value::{Budget, Code, Extent, Failed, Fault, Findings, Key, MASK, Map, Node, Path, Step, did_you_mean};

use super::compile::PATTERN_BYTES;
use super::export::Graph;
use super::instance::{Instance, Tree};
use super::references::{child, unescaped};
use super::{Dialect, Id, ROOT, Schema};

/// Beyond those that grow with the values. Each error takes about 400 bytes.
const MOST_OBJECTIONS: usize = 500_000;

#[derive(Debug)]
pub(super) struct Validator(jsonschema::Validator<Tree>);

impl Validator {
    pub fn new(graph: &Graph<'_>) -> Result<Self, Fault> {
        let options = jsonschema::options_for::<Tree>().with_draft(draft(graph.nodes[ROOT], graph.dialect)?).offline();
        let options = options.with_pattern_options(PatternOptions::regex().size_limit(PATTERN_BYTES));
        options.build(&graph.to_json()).map(Self).map_err(|error| {
            // The pointer starts `/properties/ID`, in the wrapper.
            let mut tokens = error.instance_path().as_str().split('/').skip(2).map(unescaped);
            let part = tokens.next().and_then(|id| graph.nodes.get(id.parse::<Id>().ok()?));
            let at =
                tokens.fold(*part.unwrap_or(&graph.nodes[ROOT]), |node, token| child(node, &token).unwrap_or(node));
            let advice = match error.kind() {
                Problem::Format { .. } => "; a pattern cannot use look-around or back-references",
                Problem::AnyOf { .. } => {
                    "; a `type` is one of string, integer, number, boolean, array, object and null"
                }
                _ => "",
            };
            let message = format!(
                "this is not valid JSON Schema: {}{advice}",
                shortened(error.masked_with(at.shown()).to_string())
            );
            Fault::new(Code::InvalidSchema, message).about(at)
        })
    }
}

fn draft(root: &Node, dialect: Dialect) -> Result<Draft, Fault> {
    let Some(written) = root.field("$schema") else { return Ok(Draft::Draft202012) };
    let address = written.text().unwrap_or_default().trim_end_matches('#');
    match address.split_once("://json-schema.org/").map(|(_, name)| name) {
        Some("draft-04/schema") => Ok(Draft::Draft4),
        Some("draft-06/schema") => Ok(Draft::Draft6),
        Some("schema") if dialect == Dialect::Chart => Ok(Draft::Draft202012),
        // Helm's documentation gives the unversioned address, and means draft 7 by it.
        Some("draft-07/schema" | "schema") => Ok(Draft::Draft7),
        Some("draft/2019-09/schema") => Ok(Draft::Draft201909),
        Some("draft/2020-12/schema") => Ok(Draft::Draft202012),
        _ => Err(Fault::new(Code::InvalidSchema, "`$schema` must name JSON Schema draft 4, 6, 7, 2019-09 or 2020-12")
            .about(written)),
    }
}

impl Schema {
    /// `id` is the root, a branch or a condition.
    pub(super) fn fits(&self, node: &Node, id: Id, budget: &mut Budget) -> Result<bool, Fault> {
        Ok(self.validator.0.is_valid(Instance(&self.paid_instance(node, id, budget)?.0)))
    }

    /// The flag says whether there is room for all the errors that it may have, which the validator makes at once.
    fn paid_instance(&self, node: &Node, id: Id, budget: &mut Budget) -> Result<(Node, bool), Fault> {
        let nodes = Extent::of(node)?.nodes;
        budget.spend(nodes)?;
        let objections = self.pay_for_validation(node, id, 0, budget)?;
        let instance = Map::from_iter([(Key::new(id.to_string(), &node.origin), node.clone())]);
        Ok((Node::map(instance, &node.origin), objections <= MOST_OBJECTIONS + 8 * nodes))
    }

    /// Visits every pair of value and subschema that the validator might, which has no limit of its own. Gives the most
    /// errors that they can make.
    fn pay_for_validation(&self, node: &Node, id: Id, depth: usize, budget: &mut Budget) -> Result<usize, Fault> {
        let part = &self.parts[id];
        budget.spend(part.weight + node.text().map_or(0, |text| text.len() / 16))?;
        if depth > 8 * MAX_DEPTH {
            return Err(Fault::new(Code::LimitExceeded, "validation nests deeper than the limit of 1,024 subschemas")
                .about(node));
        }
        let mut objections = part.objections;
        for next in part.in_place() {
            objections += self.pay_for_validation(node, next, depth + 1, budget)?;
        }
        let mut ids = Vec::new();
        for (index, value) in node.children().enumerate() {
            ids.clone_from(&part.other_below);
            match node.as_map().and_then(|entries| entries.get_index(index)) {
                Some((key, _)) => part.for_key(key.as_str(), &mut ids),
                None => ids.extend(part.for_item(index)),
            }
            budget.spend(1 + part.patterns.len())?;
            for next in &ids {
                objections += self.pay_for_validation(value, *next, depth + 1, budget)?;
            }
        }
        Ok(objections)
    }
}

pub(super) fn validate(
    schema: &Schema,
    values: &Node,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(), Failed> {
    let (instance, has_room) =
        findings.check(schema.paid_instance(values, ROOT, budget).map_err(|fault| fault.or_at(&values.origin)))?;
    if !schema.validator.0.is_valid(Instance(&instance)) {
        if !has_room {
            let message =
                "the values do not meet the schema, and saying where takes more than the limit of 500,000 comparisons";
            return Err(findings.fail(Fault::new(Code::LimitExceeded, message).at(&values.origin)));
        }
        for error in schema.validator.0.iter_errors(Instance(&instance)) {
            report(&error, values, schema, findings);
            if findings.is_full() {
                break;
            }
        }
    }
    Ok(())
}

fn report(error: &ValidationError<'_>, values: &Node, schema: &Schema, findings: &mut Findings) {
    let (node, path) = locate(values, error.instance_path().as_str());
    let below = |name: &str| Path { steps: [&path.steps[..], &[Step::Key(name.into())]].concat() };
    match error.kind() {
        Problem::Required { property } => {
            let path = below(property.as_str().unwrap_or_default());
            findings.error(missing_parameter(&path).at(&node.origin));
        }
        Problem::AdditionalProperties { unexpected } | Problem::UnevaluatedProperties { unexpected } => {
            let listed = listed_names(schema, &path);
            for (key, _) in unexpected.iter().take(1001).filter_map(|name| node.as_map()?.get_key_value(name.as_str()))
            {
                let nearest =
                    if key.secret { String::new() } else { did_you_mean(key.as_str(), listed.iter().copied()) };
                let message = format!("the schema allows no `{}` here{nearest}", key.shown());
                findings.error(Fault::new(Code::SchemaViolation, message).at(&key.origin).path(below(key.shown())));
            }
        }
        // Their messages repeat parts of the value.
        Problem::UnevaluatedItems { .. } | Problem::PropertyNames { .. } if node.holds_secret() => {
            let message = format!("{} does not meet the schema's `{}`", node.shown(), error.kind().keyword());
            findings.error(Fault::new(Code::SchemaViolation, message).about(node).path(path));
        }
        Problem::AdditionalItems { limit } => {
            let message =
                format!("this list is too long: the schema allows {limit}, and it has {}", node.items().len());
            findings.error(Fault::new(Code::SchemaViolation, message).about(node).path(path));
        }
        _ => {
            let message = shortened(error.masked_with(node.shown()).to_string());
            findings.error(Fault::new(Code::SchemaViolation, message).about(node).path(path));
        }
    }
}

pub fn missing_parameter(path: &Path) -> Fault {
    let message = format!("the value `{path}` is required; set it in `values`, `valuesFrom` or `parameterValues`");
    Fault::new(Code::MissingParameter, message).path(path)
}

/// The names that the schema lists for the map at `path`.
pub(super) fn listed_names<'a>(schema: &'a Schema, path: &Path) -> Vec<&'a str> {
    let ids = path.steps.iter().fold(schema.possibly_applying(&[ROOT]), |ids, step| {
        let mut next = Vec::new();
        for part in ids.into_iter().map(|id| &schema.parts[id]) {
            match step {
                Step::Key(key) => part.for_key(key, &mut next),
                Step::Index(index) => next.extend(part.for_item(*index)),
                _ => {}
            }
        }
        schema.possibly_applying(&next)
    });
    ids.into_iter().flat_map(|id| schema.parts[id].properties.keys()).map(|name| name.as_str()).collect()
}

/// The value that a pointer into the wrapped instance names, and its path.
fn locate<'a>(values: &'a Node, pointer: &str) -> (&'a Node, Path) {
    let (mut node, mut path) = (values, Path::default());
    for token in pointer.split('/').skip(2).map(unescaped) {
        let Some(next) = child(node, &token) else { break };
        path.steps.push(match node.as_map().and_then(|entries| entries.get_key_value(token.as_str())) {
            Some((key, _)) => Step::Key(if key.secret { MASK.into() } else { key.text.clone() }),
            None => Step::Index(token.parse().unwrap_or_default()),
        });
        node = next;
    }
    (node, path)
}

fn shortened(mut message: String) -> String {
    const LONGEST: usize = 400;
    if message.len() > LONGEST {
        message.truncate(message.floor_char_boundary(LONGEST));
        message.push('…');
    }
    message
}
