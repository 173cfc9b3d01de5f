//! `--set PATH=VALUE` of `render` and `explain`. As in Helm the value is text, but what is quoted or in brackets is YAML.

use std::sync::Arc;

use manifestry_engine::model::{Assignment, Written};
use manifestry_value::parse;
use manifestry_value::{
    Code, Extent, Failed, Fault, Findings, Node, Operation, Origin, Path, Reading, Source, Style, mishaps,
};

const WOULD_LOSE_TEXT: &str =
    "YAML would drop a comment or an anchor here, so `--set` takes all of it as text; for YAML, use `--values`";
const LINES_ARE_YAML: &str = "`--set` reads these lines as YAML; for text, start with a line `|` and indent the rest";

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
        let as_text = || {
            let is_text = self.value.is_empty() || matches!(Reading::of_plain(&self.value), Reading::String(_));
            Node::scalar(self.value.as_str(), if is_text { Style::Quoted } else { Style::Plain }, &origin)
        };
        let (value, doubt) = match self.as_helm_list(&origin) {
            Some(list) => (list, None),
            None => match findings.check(self.as_yaml(&source))? {
                Some(value) if self.loses_text_in(&value) => (as_text(), Some(WOULD_LOSE_TEXT)),
                Some(value) if value.as_scalar().is_none() && !self.is_closed() => (value, Some(LINES_ARE_YAML)),
                Some(value) => (value, None),
                None => (as_text(), self.doubt()),
            },
        };
        if let Some(doubt) = doubt {
            findings.warn(Fault::new(Code::AmbiguousScalar, doubt).at(&origin));
        }
        findings.check(mishaps::refuse_ciphertext(&value))?;
        Ok(Assignment { path: self.path.clone(), origin, operation: Operation::Set, value: Written::Value(value) })
    }

    fn is_closed(&self) -> bool {
        let text = self.value.trim();
        ["[]", "{}", "\"\"", "''"].iter().any(|ends| text.starts_with(&ends[..1]) && text.ends_with(&ends[1..]))
    }

    /// `{a,b}`, of which YAML would make a map of nulls. `\,` is a comma within an item.
    fn as_helm_list(&self, origin: &Origin) -> Option<Node> {
        let inside = self.value.trim().strip_prefix('{')?.strip_suffix('}')?.trim();
        let has_key = inside.ends_with(':') || [": ", ":\n", ":\t", ":\r"].iter().any(|it| inside.contains(it));
        if inside.is_empty() || has_key || inside.contains(['{', '}', '[', '"', '\'']) {
            return None;
        }
        // No argument can hold a NUL.
        let inside = inside.replace("\\,", "\0");
        let item = |text: &str| {
            Node::scalar(text.replace('\0', ","), if text.is_empty() { Style::Quoted } else { Style::Plain }, origin)
        };
        Some(Node::list(inside.split(',').map(str::trim).map(item).collect(), origin))
    }

    /// Nothing unless all of the text is one YAML value, of a form that nobody writes by accident.
    fn as_yaml(&self, source: &Arc<Source>) -> Result<Option<Node>, Fault> {
        let text = self.value.trim();
        if !self.is_closed() && !text.contains('\n') && !text.starts_with("!!") {
            return Ok(None);
        }
        let is_block = text.starts_with('|') && text.contains('\n');
        match parse(source, &mut Extent::default()) {
            // A plain scalar would lose its line ends.
            Ok(node) => Ok(Some(node)
                .filter(|it| it.as_scalar().is_none() || self.is_closed() || is_block || text.starts_with("!!"))),
            Err(fault) if fault.code == Code::Syntax => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    /// Whether YAML took part of the text for a comment, or for an anchor that nothing uses.
    fn loses_text_in(&self, value: &Node) -> bool {
        let is_lost = |sign: char| {
            let mut kept = 0;
            value.for_each(&mut |node| {
                let texts = node.entries().map(|(key, _)| key.as_str()).chain(node.text());
                kept += texts.map(|text| text.matches(sign).count()).sum::<usize>();
            });
            kept < self.value.matches(sign).count()
        };
        is_lost('#') || is_lost('&') && !is_lost('*')
    }

    /// Why text may not be what was meant.
    fn doubt(&self) -> Option<&'static str> {
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || "._-[]".contains(it))
        };
        let text = self.value.as_str();
        if text.contains("\\,") {
            return Some(
                "`--set` does not split at commas, so this `\\,` keeps its backslash; drop it, or quote the value",
            );
        }
        if text.split(',').skip(1).any(|part| part.split_once('=').is_some_and(|(name, _)| is_name(name))) {
            return Some("all of this is one value; give each assignment a `--set` of its own, or quote the value");
        }
        let is_open = text.starts_with('[') && !text.contains(']')
            || text.starts_with('{') && !text.starts_with("{{") && text.contains(':');
        is_open.then_some("this is not valid YAML, so `--set` takes it as text; correct it, or quote it")
    }
}
