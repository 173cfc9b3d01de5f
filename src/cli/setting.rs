//! `--set PATH=VALUE` of `render` and `explain`. As in Helm the value is text, but what is quoted or in brackets is YAML.

use std::sync::Arc;

use crate::model::{Assignment, Written};
use crate::value::{
    Code, Extent, Failed, Fault, Findings, Node, Operation, Origin, Path, Reading, Source, Style, mishaps, parse,
};

#[derive(Clone)]
pub(super) struct Setting {
    path: Path,
    value: String,
}

impl Setting {
    /// A selector holds a `=` too, so the path ends at the first one before which it is whole.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut problem = "expected PATH=VALUE".to_owned();
        for (at, _) in text.match_indices('=') {
            match Path::parse(&text[..at]) {
                Ok(path) => return Ok(Self { path, value: text[at + 1..].to_owned() }),
                Err(fault) => problem = fault.message,
            }
        }
        Err(problem)
    }

    pub fn assignment(&self, findings: &mut Findings) -> Result<Assignment, Failed> {
        let source = Source::open(self.value.as_str(), Some(format!("--set {}", self.path).into()));
        let origin = Origin::start_of(&source);
        let value = match findings.check(self.as_yaml(&source))? {
            Some(value) => value,
            None => {
                self.doubt()
                    .into_iter()
                    .for_each(|doubt| findings.warn(Fault::new(Code::AmbiguousScalar, doubt).at(&origin)));
                let is_text = self.value.is_empty() || matches!(Reading::of_plain(&self.value), Reading::String(_));
                Node::scalar(self.value.as_str(), if is_text { Style::Quoted } else { Style::Plain }, &origin)
            }
        };
        findings.check(mishaps::refuse_ciphertext(&value))?;
        Ok(Assignment { path: self.path.clone(), origin, operation: Operation::Set, value: Written::Value(value) })
    }

    /// Nothing unless all of the text is one YAML value, of a form that nobody writes by accident.
    fn as_yaml(&self, source: &Arc<Source>) -> Result<Option<Node>, Fault> {
        let text = self.value.trim();
        let is_closed =
            ["[]", "{}", "\"\"", "''"].iter().any(|ends| text.starts_with(&ends[..1]) && text.ends_with(&ends[1..]));
        let has_lines = text.contains('\n');
        if !is_closed && !has_lines && !text.starts_with("!!") {
            return Ok(None);
        }
        // Helm's list: YAML would make a map of nulls of it.
        let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|it| !it.trim().is_empty());
        if let Some(items) =
            inside.filter(|it| !it.contains(['{', '[', '"', '\'']) && !it.contains(": ") && !it.ends_with(':'))
        {
            let origin = Origin::start_of(source);
            let item = |text: &str| {
                Node::scalar(text.trim(), if text.trim().is_empty() { Style::Quoted } else { Style::Plain }, &origin)
            };
            return Ok(Some(Node::list(items.split(',').map(item).collect(), &origin)));
        }
        match parse(source, &mut Extent::default()) {
            // A plain scalar would lose its line ends.
            Ok(node) => {
                Ok(Some(node).filter(|it| it.as_scalar().is_none() || is_closed || text.starts_with(['|', '!'])))
            }
            Err(fault) if fault.code == Code::Syntax => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    /// Why text may not be what was meant.
    fn doubt(&self) -> Option<&'static str> {
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || "._-[]".contains(it))
        };
        let text = self.value.as_str();
        if text.split(',').skip(1).any(|part| part.split_once('=').is_some_and(|(name, _)| is_name(name))) {
            return Some("all of this is one value; give each assignment a `--set` of its own, or quote the value");
        }
        let is_open = text.starts_with('[') && !text.contains(']')
            || text.starts_with('{') && !text.starts_with("{{") && text.contains(':');
        is_open.then_some("this is not valid YAML, so `--set` takes it as text; correct it, or quote it")
    }
}
