//! `values.schema.json`: each chart's is checked against its own part of the values.

use std::sync::{Arc, OnceLock};

use super::values::Member;
use crate::schema::values::Schema;
use manifestry_gotemplate::{Map, Marks, Value, yaml};
use manifestry_value::{
    Budget, Code, Extent, Failed, Fault, Findings, Key, Node, Origin, Path, Source, Step, Style, Text,
};

/// Compiled when a render first needs it.
pub(super) struct SchemaFile {
    source: Arc<Source>,
    /// With its warnings.
    compiled: OnceLock<Result<(Schema, Vec<Fault>), Fault>>,
}

impl SchemaFile {
    pub fn new(source: Arc<Source>) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn compiled(&self) -> Result<&(Schema, Vec<Fault>), &Fault> {
        self.compiled.get_or_init(|| Schema::of_chart(&self.read()?)).as_ref()
    }

    fn read(&self) -> Result<Node, Fault> {
        // Helm takes only JSON here. Our YAML reader then gives the tree, since it keeps positions.
        serde_json::from_str::<serde::de::IgnoredAny>(self.source.text()).map_err(|error| {
            let at = Origin {
                source: self.source.clone(),
                line: error.line().max(1) as u32,
                column: error.column().max(1) as u32,
            };
            Fault::new(Code::InvalidSchema, format!("this is not valid JSON: {error}")).at(&at)
        })?;
        let tree = yaml::read(self.source.text(), &mut Extent::default());
        let tree = tree.map_err(|error| {
            error.to_fault("this schema cannot be read").at(&Origin::at_offset(&self.source, error.at))
        })?;
        Ok(yaml::to_node(&tree, &self.source, 0))
    }

    /// The names that it lists for the map at `path`.
    pub fn names(&self, path: &[Text]) -> Vec<Text> {
        let path = Path { steps: path.iter().cloned().map(Step::Key).collect() };
        self.compiled().iter().flat_map(|(schema, _)| schema.names_at(&path)).map(Text::from).collect()
    }

    pub fn has(&self, path: &[Text]) -> bool {
        path.split_last().is_some_and(|(key, parent)| self.names(parent).contains(key))
    }
}

/// Each chart's part of the values as it was before any template ran, to be checked against its schema.
#[derive(Default)]
pub(super) struct Validation<'a>(Vec<Part<'a>>);

struct Part<'a> {
    member: &'a Member<'a>,
    file: &'a SchemaFile,
    /// It leads to the member's values, and ends in a dot.
    prefix: String,
    values: Node,
}

impl<'a> Validation<'a> {
    pub fn add(&mut self, marks: &mut Marks, member: &'a Member<'a>, values: &Map, prefix: &str) {
        if let Some(file) = &member.chart.schema {
            let values = to_node(marks, &values.clone().into(), &Origin::start_of(&file.source));
            self.0.push(Part { member, file, prefix: prefix.to_owned(), values });
        }
        for subchart in &member.subcharts {
            if let Some(Value::Map(own)) = values.peek(&subchart.name) {
                self.add(marks, subchart, &own, &format!("{prefix}{}.", subchart.name));
            }
        }
    }

    pub fn check(self, findings: &mut Findings) -> Result<(), Failed> {
        findings.stage(|findings| {
            let mut budget = Budget::default();
            for Part { member, file, prefix, values } in self.0 {
                let Ok((schema, warnings)) = findings.check(file.compiled().map_err(Fault::clone)) else { continue };
                warnings.iter().for_each(|warning| findings.warn(warning.clone()));
                let mut own = Findings::default();
                schema.check(&values, &mut budget, &mut own).ok();
                own.errors.into_iter().for_each(|fault| findings.error(reworded(fault, &member.name, &prefix)));
                if findings.is_past_a_limit() {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// Before any template has run, each scalar is still the node that it was written as.
pub(super) fn to_node(marks: &mut Marks, value: &Value, fallback: &Origin) -> Node {
    let mark = value.mark(marks);
    let origin = marks.origin(mark).unwrap_or(fallback).clone();
    match value {
        Value::List(list) => Node::list(list.iter().map(|item| to_node(marks, item, &origin)).collect(), &origin),
        Value::Map(map) if let Some(written) = map.as_written() => written.clone(),
        Value::Map(map) => {
            let entries = map.peek_entries().into_iter().map(|(key, item)| {
                let origin = marks.origin(key.mark).unwrap_or(&origin).clone();
                let item = to_node(marks, &item, &origin);
                (Key { text: key.text, origin, secret: key.mark.is_secret() }, item)
            });
            Node::map(entries.collect(), &origin)
        }
        _ => marks.node(mark).cloned().unwrap_or_else(|| Node::scalar("", Style::Plain, &origin)),
    }
}

fn reworded(fault: Fault, chart: &str, prefix: &str) -> Fault {
    let path = format!("{prefix}{}", fault.path.as_deref().unwrap_or_default());
    let path = path.trim_end_matches('.');
    let message = match fault.code {
        Code::MissingParameter => format!("the schema of the chart `{chart}` requires the value `{path}`"),
        _ => fault.message.clone(),
    };
    Fault { message, ..fault }.path(path)
}
