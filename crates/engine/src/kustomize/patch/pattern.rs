//! The regular expressions of targets and images. Nearly all are plain names, which are never compiled.

use manifestry_value::go::pattern::{self, Error, Program};
use manifestry_value::{Budget, Code, Fault, Node, Text};

pub enum Pattern {
    /// Matches only itself.
    Plain(Text),
    /// Plain but for its dots, each of which matches any character.
    Dotted(Text),
    Compiled(Program),
}

impl Pattern {
    /// For a whole text.
    pub fn whole(written: &Node, budget: &mut Budget) -> Result<Self, Fault> {
        let text = written.text().unwrap_or_default();
        Self::simple(text).map_or_else(|| Self::compile(&format!("^(?:{text})$"), written, budget), Ok)
    }

    pub fn simple(text: &str) -> Option<Self> {
        if text.contains(['\\', '+', '*', '?', '(', ')', '|', '[', ']', '{', '}', '^', '$']) {
            return None;
        }
        Some(if text.contains('.') { Self::Dotted(text.into()) } else { Self::Plain(text.into()) })
    }

    pub fn compile(expression: &str, written: &Node, budget: &mut Budget) -> Result<Self, Fault> {
        let (code, why) = match pattern::compile(expression.as_bytes(), budget) {
            Ok(program) => return Ok(Self::Compiled(program)),
            Err(Error::Limit(fault)) => return Err(fault.about(written)),
            Err(Error::Invalid(why)) => (Code::InvalidValue, why),
            Err(Error::Unknown(why)) => (Code::Unsupported, why),
        };
        let advice =
            if written.text().is_some_and(|text| text.starts_with('*')) { "; `.*` matches any text" } else { "" };
        let message = format!("{} is read as a regular expression, and is none: {why}{advice}", written.shown());
        Err(Fault::new(code, message).about(written))
    }

    pub fn matches(&self, text: &str, budget: &mut Budget) -> Result<bool, Fault> {
        match self {
            Self::Plain(name) => Ok(name == text),
            Self::Dotted(name) => Ok(after_dotted(name, text) == Some("")),
            Self::Compiled(program) => program.is_match(text.as_bytes(), budget),
        }
    }

    pub fn is_found_in(&self, text: &str, budget: &mut Budget) -> Result<bool, Fault> {
        match self {
            Self::Plain(name) => Ok(text.contains(name.as_str())),
            Self::Dotted(name) => {
                budget.spend(name.len().saturating_mul(text.len()) / 256)?;
                Ok(text.char_indices().any(|(at, _)| after_dotted(name, &text[at..]).is_some()))
            }
            Self::Compiled(_) => self.matches(text, budget),
        }
    }
}

/// The rest of `text`, if it starts with `name`.
fn after_dotted<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let mut rest = text.chars();
    let fits = |wanted: char| rest.next().is_some_and(|found| found == wanted || wanted == '.' && found != '\n');
    name.chars().all(fits).then_some(rest.as_str())
}
