//! The rules of one type.

use super::Rule;

#[derive(Debug)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub(super) fn new(lines: impl Iterator<Item = &'static str>) -> Rules {
        Rules(lines.filter_map(Rule::parse).collect())
    }

    pub fn all(&self) -> &[Rule] {
        &self.0
    }
}
