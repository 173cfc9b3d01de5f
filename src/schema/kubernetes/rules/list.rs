//! The rules of one type. An object has few of its type's fields, so a rule is parsed only once one concerns it.

use std::sync::OnceLock;

use super::Rule;
use crate::value::Node;

#[derive(Debug)]
pub struct Rules(Vec<Line>);

#[derive(Debug)]
struct Line {
    text: &'static str,
    /// Fields with `|` between, without one of which the rule has nothing to say.
    needs: Option<&'static str>,
    parsed: OnceLock<Option<Box<Rule>>>,
}

impl Rules {
    pub(super) fn new(lines: impl Iterator<Item = &'static str>) -> Rules {
        Rules(lines.map(|text| Line { text, needs: needed_fields(text), parsed: OnceLock::new() }).collect())
    }

    /// Those that `owner` might break, in their order.
    pub fn concerning(&self, owner: &Node) -> Vec<&Rule> {
        let has_any = |names: &str| names.split(['|']).any(|name| owner.get(name).is_some());
        let lines = self.0.iter().filter(|line| line.needs.is_none_or(has_any));
        lines.filter_map(|line| line.parsed.get_or_init(|| Rule::parse(line.text).map(Box::new)).as_deref()).collect()
    }
}

/// The first step of a rule's scope or path, unless the rule is about that field being absent.
pub(super) fn needed_fields(line: &'static str) -> Option<&'static str> {
    let end = line.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'|')?;
    let (names, rest) = line.split_at(end);
    let is_about_absence = |word: &str| matches!(word.trim_end_matches(','), "required" | "present" | "unchecked");
    let needs_them = match rest.as_bytes()[0] {
        b'.' | b'[' | b'{' | b':' => true,
        b' ' => !rest.split_ascii_whitespace().any(is_about_absence),
        _ => false,
    };
    (needs_them && !names.is_empty()).then_some(names)
}
