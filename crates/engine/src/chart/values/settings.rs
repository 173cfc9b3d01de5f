//! Helm's `--set` and its kin: `a.b[0]=x,c={1,2}`.

use std::sync::Arc;

use super::{note_override, overlay};
use manifestry_gotemplate::{Context, Error, IntType, Key, List, Map, Result, Value, yaml};
use manifestry_value::{Code, Extent, Fault, Node, Origin, Source, Style, Text};

/// Helm's own bounds.
const MAX_STEPS: usize = 31;
const MAX_INDEX: usize = 65_536;

/// How the text after a `=` is read.
pub enum SettingForm<'a> {
    /// Booleans, null and whole numbers have their types.
    Typed,
    Text,
    Json,
    /// It is given to this function, which gives the value.
    File(&'a mut dyn FnMut(&str) -> std::result::Result<String, String>),
    /// All of it is one string, with no escapes.
    Literal,
}

/// One value for one place. With no steps, a map to merge at the top.
#[derive(Debug)]
pub struct Setting {
    steps: Vec<Step>,
    value: Node,
    /// Unlike those of a file, its numbers are `int64`.
    has_integers: bool,
}

#[derive(Debug)]
enum Step {
    Key(manifestry_value::Key),
    Index(usize),
}

struct Parser<'a> {
    source: Arc<Source>,
    at: usize,
    form: SettingForm<'a>,
}

impl Setting {
    /// `flag` names the text in messages and origins.
    pub fn parse_all(flag: &str, text: &str, form: SettingForm<'_>) -> std::result::Result<Vec<Self>, Fault> {
        let mut parser = Parser { source: Source::open(text, Some(flag.into())), at: 0, form };
        let mut settings = Vec::new();
        if matches!(parser.form, SettingForm::Json) && text.trim_start().starts_with('{') {
            settings.push(Self { steps: Vec::new(), value: parser.json()?, has_integers: false });
        }
        while parser.at < text.len() {
            let (steps, has_integers) = (parser.steps()?, matches!(parser.form, SettingForm::Typed));
            settings.push(Self { steps, value: parser.value()?, has_integers });
        }
        Ok(settings)
    }

    /// As if its text stood where `written` does, and were as secret. `has_own_path` says that its keys are in that text.
    #[must_use]
    pub fn written_at(mut self, written: &Node, has_own_path: bool) -> Self {
        let secret = written.holds_secret();
        self.value.for_each_mut(&mut |node| {
            let value = node.value.clone();
            *node = written.clone();
            node.value = value;
        });
        if secret {
            self.value.mark_secret();
        }
        for step in &mut self.steps {
            if let Step::Key(key) = step {
                (key.origin, key.secret) = (written.origin.clone(), secret && has_own_path);
            }
        }
        self
    }

    /// Its path, with nothing for each index.
    pub fn keys(&self) -> impl Iterator<Item = Option<&str>> {
        self.steps.iter().map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None })
    }

    pub(in crate::chart) fn apply(&self, cx: &mut Context<'_>, values: &Map) -> Result<()> {
        let value = yaml::from_node(&self.value, true, &mut cx.marks);
        let value = if self.has_integers { with_integers(value, &self.value) } else { value };
        match (&self.steps[..], &value) {
            ([], Value::Map(upper)) => overlay(cx, values, upper),
            (steps, _) => drop(self.put(cx, Some(values.clone().into()), steps, value)?),
        }
        Ok(())
    }

    /// `old` with `value` at `steps`.
    fn put(&self, cx: &mut Context<'_>, old: Option<Value>, steps: &[Step], value: Value) -> Result<Value> {
        let conflict = |found: &Value, wanted: &str| {
            let message = format!("this path leads through {}, where it needs {wanted}", found.described());
            Error::safe(message).at(Some(&self.value.origin))
        };
        match (steps.split_first(), old) {
            (None, old) => {
                old.inspect(|old| note_override(cx, &value, old));
                Ok(value)
            }
            (Some((Step::Key(key), rest)), old @ (None | Some(Value::Map(_)))) => {
                let map = old.as_ref().and_then(Value::as_map).cloned().unwrap_or_default();
                let inner = self.put(cx, map.peek(&key.text), rest, value)?;
                if !key.text.is_empty() {
                    map.insert(Key::new(key.text.clone(), cx.marks.key(key)), inner);
                }
                Ok(map.into())
            }
            (Some((Step::Index(index), rest)), old @ (None | Some(Value::List(_)))) => {
                let mut items = old.as_ref().and_then(Value::as_list).map(|list| list.to_vec()).unwrap_or_default();
                // Unlike a map's entry, an item gives way to a map, and a null one to a list too.
                let gives_way = |item: &Value| {
                    item.is_nil() || (matches!(rest.first(), Some(Step::Key(_))) && item.as_map().is_none())
                };
                let inner = self.put(cx, items.get(*index).cloned().filter(|item| !gives_way(item)), rest, value)?;
                items.resize(items.len().max(index + 1), Value::NIL);
                cx.meter.allocate(size_of_val(&items[..]))?;
                items[*index] = inner;
                Ok(List::new(items).into())
            }
            (Some((step, _)), Some(other)) => {
                Err(conflict(&other, if matches!(step, Step::Key(_)) { "a map" } else { "a list" }))
            }
        }
    }
}

fn with_integers(value: Value, node: &Node) -> Value {
    match value {
        Value::Float(_, mark) => Value::Int(node.as_i64().unwrap_or_default(), IntType::Int64, mark),
        Value::List(list) => {
            let items = list.iter().zip(node.items()).map(|(item, node)| with_integers(item.clone(), node));
            List::new(items.collect()).written_at(list.mark).into()
        }
        other => other,
    }
}

impl Parser<'_> {
    fn here(&self) -> Origin {
        Origin::at_offset(&self.source, self.at)
    }

    fn eat(&mut self, char: char) -> bool {
        let found = self.source.text()[self.at..].starts_with(char);
        self.at += usize::from(found);
        found
    }

    /// The text before the next of `stops` that no backslash escapes.
    fn until(&mut self, stops: &str) -> Text {
        let (mut text, mut chars) = (String::new(), self.source.text()[self.at..].chars());
        while let Some(char) = chars.clone().next().filter(|char| !stops.contains(*char)) {
            chars.next();
            text.extend(if char == '\\' && !matches!(self.form, SettingForm::Literal) {
                chars.next()
            } else {
                Some(char)
            });
        }
        self.at = self.source.text().len() - chars.as_str().len();
        text.into()
    }

    /// Up to and with the `=`.
    fn steps(&mut self) -> std::result::Result<Vec<Step>, Fault> {
        let (start, mut steps) = (self.here(), Vec::new());
        let refuse = |message: &str, at: &Origin| Err(Fault::new(Code::InvalidPath, message).at(at));
        loop {
            let (origin, stops) = (self.here(), if matches!(self.form, SettingForm::Literal) { "=[." } else { "=[.," });
            steps.push(Step::Key(manifestry_value::Key::new(self.until(stops), &origin)));
            while self.eat('[') {
                let origin = self.here();
                match self.until("]").parse() {
                    Ok(index) if index <= MAX_INDEX && self.eat(']') => steps.push(Step::Index(index)),
                    _ => return refuse("an index is a number from 0 to 65,536, in brackets", &origin),
                }
            }
            let keys = steps.iter().filter(|step| matches!(step, Step::Key(_))).count();
            if keys > MAX_STEPS || steps.len() > 3 * MAX_STEPS {
                return Err(Fault::new(Code::LimitExceeded, "this path is longer than the limit of 31 keys").at(&start));
            } else if self.eat('=') {
                return Ok(steps);
            } else if !self.eat('.') {
                return refuse("this has no value; write PATH=VALUE, and `\\,` for a comma within a value", &start);
            }
        }
    }

    /// With the comma after it.
    fn value(&mut self) -> std::result::Result<Node, Fault> {
        let origin = self.here();
        let is_list = !matches!(self.form, SettingForm::Literal | SettingForm::Json) && self.eat('{');
        let value = match self.form {
            SettingForm::Literal => Node::string(self.until(""), &origin),
            SettingForm::Json => self.json()?,
            _ if is_list => {
                let mut items = vec![self.scalar(",}")?];
                while self.eat(',') {
                    items.push(self.scalar(",}")?);
                }
                let unclosed = || Fault::new(Code::Syntax, "this list has no `}`").at(&origin);
                self.eat('}').then(|| Node::list(items, &origin)).ok_or_else(unclosed)?
            }
            _ => self.scalar(",")?,
        };
        self.eat(',');
        Ok(value)
    }

    fn scalar(&mut self, stops: &str) -> std::result::Result<Node, Fault> {
        let (origin, text) = (self.here(), self.until(stops));
        let is_word = ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word));
        let integer = text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0'));
        Ok(match &mut self.form {
            SettingForm::File(read) if !text.is_empty() => {
                Node::string(read(&text).map_err(|message| Fault::new(Code::NotFound, message).at(&origin))?, &origin)
            }
            SettingForm::Typed if is_word => Node::scalar(text.to_ascii_lowercase(), Style::Typed, &origin),
            SettingForm::Typed if let Some(integer) = integer => {
                Node::scalar(integer.to_string(), Style::Typed, &origin)
            }
            _ => Node::string(text, &origin),
        })
    }

    /// One JSON value; none is null.
    fn json(&mut self) -> std::result::Result<Node, Fault> {
        let skip_space =
            |this: &mut Self| this.at = this.source.text().len() - this.source.text()[this.at..].trim_start().len();
        skip_space(self);
        let (origin, rest) = (self.here(), &self.source.text()[self.at..]);
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde_json::Value>();
        let Some(next) = values.next().filter(|_| !rest.starts_with(',')) else { return Ok(Node::null(&origin)) };
        let json =
            next.map_err(|error| Fault::new(Code::Syntax, format!("this is not valid JSON: {error}")).at(&origin))?;
        self.at += values.byte_offset();
        skip_space(self);
        let node = from_json(&json, &origin);
        Extent::of(&node).map(|_| node)
    }
}

pub(crate) fn from_json(json: &serde_json::Value, origin: &Origin) -> Node {
    match json {
        serde_json::Value::String(text) => Node::string(text, origin),
        serde_json::Value::Array(items) => {
            Node::list(items.iter().map(|item| from_json(item, origin)).collect(), origin)
        }
        serde_json::Value::Object(entries) => Node::map(
            entries
                .iter()
                .map(|(key, value)| (manifestry_value::Key::new(key, origin), from_json(value, origin)))
                .collect(),
            origin,
        ),
        other => Node::scalar(other.to_string(), Style::Typed, origin),
    }
}
