//! The paths by which rules name fields.

#[derive(Debug)]
pub struct RulePath {
    pub start: Start,
    pub steps: Vec<Step>,
    pub text: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Start {
    /// The rule's scope, or without one the value whose type has the rule.
    Scope,
    /// `^`: the value whose type has the rule.
    Owner,
    /// `/`: the whole object.
    Object,
}

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// One field, or each of several with `|` between.
    Fields(&'static str),
    /// `[]`
    Items,
    /// `[a|b]`: the items that have one of these fields, or with `!` in front, none.
    ItemsWith(&'static str),
    /// `[1]`
    Item(usize),
    /// `{}`
    Values,
    /// `{key}`
    Keys,
}

/// The names in `a|b`. `split` sets up a search, which words this short do not repay.
pub fn alternatives(names: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(names);
    std::iter::from_fn(move || {
        let names = rest?;
        let end = names.bytes().position(|byte| byte == b'|').unwrap_or(names.len());
        rest = names.get(end + 1..);
        names.get(..end)
    })
}

impl RulePath {
    pub fn parse(text: &'static str) -> Option<RulePath> {
        let (start, text) = match text.as_bytes().first()? {
            b'^' => (Start::Owner, &text[1..]),
            b'/' => (Start::Object, &text[1..]),
            _ => (Start::Scope, text),
        };
        let (mut steps, mut rest) = (Vec::new(), text);
        while let Some(first) = rest.bytes().next() {
            let step;
            (step, rest) = match first {
                b'.' => (None, &rest[1..]),
                b'"' => rest[1..].split_once('"').map(|(key, rest)| (Some(Step::Fields(key)), rest))?,
                b'[' => match rest[1..].split_once(']')? {
                    ("", rest) => (Some(Step::Items), rest),
                    (inside, rest) => (Some(inside.parse().map_or(Step::ItemsWith(inside), Step::Item)), rest),
                },
                b'{' => match rest[1..].split_once('}')? {
                    ("", rest) => (Some(Step::Values), rest),
                    ("key", rest) => (Some(Step::Keys), rest),
                    _ => return None,
                },
                _ => {
                    let end = rest.bytes().position(|byte| matches!(byte, b'.' | b'[' | b'{'));
                    let (names, rest) = rest.split_at(end.unwrap_or(rest.len()));
                    (Some(Step::Fields(names)), rest)
                }
            };
            steps.extend(step);
        }
        Some(RulePath { start, steps, text })
    }
}
