//! Filling a set's templates. Each string and key is a template of its own, in Go's style or in the older one.

use foldhash::HashMap;

use super::names::FUNCTIONS;
use crate::chart::Outside;
use crate::gitops::shared::{Nodes, Result};
use manifestry_gotemplate::{Cause, Context, Error, Machine, Program, TemplateFile, Value, types, yaml};
use manifestry_value::limits::{MAX_OUTPUT_BYTES, output_too_large};
use manifestry_value::{Code, Fault, Key, Map, Node, Reading, Source, Text};

pub struct Templates<'t> {
    pub is_go: bool,
    /// One for the whole set, so that its limits bound all rows together.
    cx: Context<'t>,
    parsed: HashMap<Text, TemplateFile>,
    has_drawn: bool,
    /// What the older style has filled in.
    bytes: usize,
}

impl<'t> Templates<'t> {
    pub fn new(spec: &Node, outside: &'t mut dyn Outside) -> Self {
        let mut cx = Context::new(outside);
        cx.refuses_missing_keys =
            spec.list_at("goTemplateOptions").iter().any(|option| option.str() == "missingkey=error");
        Self { is_go: spec.flag("goTemplate"), cx, parsed: HashMap::default(), has_drawn: false, bytes: 0 }
    }

    /// Whether a random value or the time has been printed.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    pub fn fill(&mut self, template: &Node, row: &Node) -> Result<Node> {
        if row.is_zero() {
            return Ok(template.clone());
        }
        let dot = self.dot(row);
        self.each_string(template, &mut |this, string| match this.is_go {
            true => this.execute(string, &dot).map_err(|error| failure(error, string)),
            false => this.replace(string, row),
        })
    }

    /// As it is, if it names a parameter that the row lacks.
    pub fn fill_if_complete(&mut self, string: &Node, row: &Node) -> Result<Node> {
        if !self.is_go || !string.str().contains("{{") {
            return self.fill(string, row);
        }
        let (dot, before) = (self.dot(row), std::mem::replace(&mut self.cx.refuses_missing_keys, true));
        let filled = self.execute(string, &dot);
        self.cx.refuses_missing_keys = before;
        filled.or_else(|error| if error.missing().is_some() { Ok(string.clone()) } else { Err(failure(error, string)) })
    }

    /// The older style has only strings, under keys with dots.
    pub fn styled(&mut self, row: &Node) -> Result<Node> {
        if self.is_go { Ok(row.clone()) } else { self.flat(row) }
    }

    pub fn flat(&mut self, row: &Node) -> Result<Node> {
        let (mut all, mut waiting) = (Map::default(), vec![(String::new(), row)]);
        while let Some((path, node)) = waiting.pop() {
            let below = |step: &dyn std::fmt::Display| {
                if path.is_empty() { step.to_string() } else { format!("{path}.{step}") }
            };
            waiting.extend(node.entries().map(|(key, value)| (below(&key.text), value)));
            waiting.extend(node.items().iter().enumerate().map(|(index, item)| (below(&index), item)));
            let text = match node.read() {
                None => continue,
                Some(Reading::String(_)) => node.clone(),
                Some(Reading::Null) => node.with_text("<nil>"),
                Some(_) => {
                    let dot = yaml::from_node(node, false, &mut self.cx.marks);
                    self.execute(&node.with_text("{{.}}"), &dot).map_err(|error| failure(error, node))?
                }
            };
            all.insert(Key::new(path, &node.origin), text);
        }
        Ok(Node::map(all, &row.origin))
    }

    fn dot(&mut self, row: &Node) -> Value {
        let dot = if self.is_go { yaml::from_node(row, false, &mut self.cx.marks) } else { Value::NIL };
        // A cluster's labels are a map of strings, in which `index` finds an empty one for a key that is not there.
        let metadata =
            dot.as_map().filter(|_| row.get("nameNormalized").is_some()).and_then(|row| row.peek("metadata"));
        for metadata in metadata.iter().filter_map(Value::as_map) {
            for (key, value) in metadata.peek_entries() {
                let strings =
                    value.as_map().filter(|map| map.peek_entries().iter().all(|(_, it)| it.as_text().is_some()));
                strings.map(|map| metadata.insert(key, map.clone().retyped(&types::STRING_MAP)));
            }
        }
        dot
    }

    fn each_string(&mut self, node: &Node, fill: &mut impl FnMut(&mut Self, &Node) -> Result<Node>) -> Result<Node> {
        if node.as_scalar().is_some() {
            return if node.str().contains("{{") { fill(self, node) } else { Ok(node.clone()) };
        }
        let mut filled = node.clone();
        for item in filled.as_list_mut().into_iter().flatten() {
            *item = self.each_string(item, fill)?;
        }
        if let Some(entries) = filled.as_map_mut() {
            for (mut key, value) in std::mem::take(entries) {
                if key.text.contains("{{") {
                    let text = fill(self, &Node::string(key.text.clone(), &key.origin))?;
                    (key.text, key.secret) = (text.str().into(), key.secret || text.holds_secret());
                }
                entries.insert(key, self.each_string(&value, fill)?);
            }
        }
        Ok(filled)
    }

    fn execute(&mut self, string: &Node, dot: &Value) -> Result<Node, Error> {
        let parse = || TemplateFile::with_functions(Source::of(string.str()), FUNCTIONS);
        let (file, mut program) = (&*self.parsed.entry(string.str().into()).or_insert_with(parse), Program::default());
        program.add("template", file)?;
        let text = Machine::new(&program, &mut self.cx).execute("template", dot.clone())?;
        self.has_drawn |= text.holds_generated();
        let causes = self.cx.marks.causes(text.pieces(0..text.len()).map(|piece| piece.mark));
        let used = causes.into_iter().filter_map(|it| if let Cause::Written(_, node) = it { Some(node) } else { None });
        Ok(made_of(string, &text.to_str(), &Vec::from_iter(used), text.holds_secret()))
    }

    /// A name that is no parameter stays as it is.
    fn replace(&mut self, string: &Node, row: &Node) -> Result<Node> {
        let (mut text, mut used, mut rest) = (String::new(), Vec::new(), string.str());
        while let Some((before, (name, after))) =
            rest.split_once("{{").and_then(|(before, it)| Some((before, it.split_once("}}")?)))
        {
            match row.get(name.trim()).filter(|value| value.type_name() == "a string") {
                Some(value) => {
                    self.bytes += value.str().len();
                    (self.bytes <= MAX_OUTPUT_BYTES).then_some(()).ok_or_else(|| output_too_large().about(string))?;
                    text.extend([before, value.str()]);
                    used.push(value);
                }
                None => text += &rest[..rest.len() - after.len()],
            }
            rest = after;
        }
        Ok(made_of(string, &(text + rest), &used, used.iter().any(|value| value.holds_secret())))
    }
}

/// A line is credited to its first parameter. A longer text is its template's, so that its lines can be found there.
fn made_of(template: &Node, text: &str, used: &[&Node], is_secret: bool) -> Node {
    let (main, others) = match used {
        [first, rest @ ..] if !template.str().trim_end().contains('\n') => (*first, [rest, &[template]].concat()),
        _ => (template, used.to_vec()),
    };
    let mut node = others.iter().fold(main.with_text(text), |node, other| node.via(&other.origin));
    if is_secret || template.holds_secret() {
        node.mark_secret();
    }
    node
}

fn failure(error: Error, template: &Node) -> Fault {
    let code = if error.is_limit() { Code::LimitExceeded } else { Code::TemplateFailed };
    let message = if template.holds_secret() { "this template, which holds a secret, fails" } else { error.message() };
    Fault::new(code, message).about(template)
}
