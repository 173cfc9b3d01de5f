//! A CRD's `pattern`s, which are in Go's dialect, compiled when first used.

use foldhash::HashMap;

use super::rules::Spending;
use manifestry_value::go::pattern::{self, Error, Program};
use manifestry_value::{Budget, Fault};

/// Those that one render has used, and what it has spent on rules.
#[derive(Debug, Default)]
pub struct Patterns(HashMap<String, Option<Program>>, pub(super) Spending);

impl Patterns {
    /// A pattern that cannot be compiled here accepts everything, since Go may well read it.
    pub(super) fn accept(&mut self, pattern: &str, text: &str, budget: &mut Budget) -> Result<bool, Fault> {
        budget.spend((pattern.len() + text.len()) / 8)?;
        if !self.0.contains_key(pattern) {
            let program = match pattern::compile(pattern.as_bytes(), budget) {
                Err(Error::Limit(fault)) => return Err(fault),
                compiled => compiled.ok(),
            };
            self.0.insert(pattern.to_owned(), program);
        }
        self.0[pattern].as_ref().map_or(Ok(true), |program| program.is_match(text.as_bytes(), budget))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(pattern: &str, text: &str) -> bool {
        Patterns::default().accept(pattern, text, &mut Budget::default()).unwrap()
    }

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        let rows = [
            (r"^\d+$", "12", "١٢"),
            (r"^[\w-.]+$", "a-b.c", "a b"),
            (r"^[a&&b~~[]+$", "a&~[", "c"),
            (r"^[]a]+$", "]a", "b"),
            (r"^[^]a]+$", "b", "]"),
            (r"^{\w{1,2}}$", "{ab}", "{abc}"),
            (r"^\<a\>$", "<a>", "a"),
            (r"^[[:upper:]]\p{Ll}$", "Aé", "aa"),
            (r"b", "abc", "ac"),
        ];
        for (pattern, good, bad) in rows {
            assert!(accepts(pattern, good) && !accepts(pattern, bad), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_be_compiled_refuses_nothing() {
        assert!(accepts(r"(unclosed", "anything"));
        assert!(accepts(r"\Qa.b\E", "a.b") && !accepts(r"\Qa.b\E", "a-b"));
    }
}
