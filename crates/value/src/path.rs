//! Paths into a tree, such as `spec.containers[name=app].ports[0]`: their syntax, and reading at one.

use std::fmt;

use super::limits::{MAX_DEPTH, too_deep};
use super::{Code, Fault, Node, Reading, Text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Path {
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Key(Text),
    Index(usize),
    /// `[-]`
    NewItem,
    /// `[*]`
    EveryItem,
    /// `[key=value]`, or with `or_add`, `[+key=value]`
    Matching {
        key: Text,
        value: Text,
        or_add: bool,
        /// Quotes make the value to add a string, where it would read as a number or boolean.
        is_string: bool,
    },
}

impl Path {
    /// A lone `.` is the root.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut rest = text.strip_prefix('.').unwrap_or(text);
        let mut steps = Vec::new();
        while !rest.is_empty() || text.is_empty() {
            let step = match rest.strip_prefix('[').or_else(|| rest.strip_prefix(".[")) {
                Some(inside) => bracket(inside),
                None if steps.is_empty() => bare_key(rest),
                None => rest.strip_prefix('.').ok_or("expected `.` or `[`").and_then(bare_key),
            };
            let (step, after) = step.map_err(|problem| {
                let position = text[..text.len() - rest.len()].chars().count() + 1;
                let start = &text[..text.floor_char_boundary(200)];
                Fault::new(
                    Code::InvalidPath,
                    format!("the path {start:?} is invalid at character {position}: {problem}"),
                )
            })?;
            if steps.len() == MAX_DEPTH {
                return Err(too_deep());
            }
            steps.push(step);
            rest = after;
        }
        Ok(Self { steps })
    }

    pub fn key(key: impl Into<Text>) -> Self {
        Self { steps: vec![Step::Key(key.into())] }
    }

    /// A warning if the dots of one key, such as `prometheus.io/scrape`, seem to have made it several.
    pub fn doubt_dots(&self, root: &Node) -> Option<Fault> {
        let key = |step: &Step| if let Step::Key(key) = step { Some(key.clone()) } else { None };
        let holds_text =
            |name: Text| ["labels", "annotations", "nodeselector"].iter().any(|it| name.to_lowercase().ends_with(it));
        let start = self.steps.iter().rposition(|step| key(step).is_none()).map_or(0, |at| at + 1);
        let (at, meant) = (start..self.steps.len().saturating_sub(1)).find_map(|at| {
            let keys = Vec::from_iter(self.steps[at..].iter().filter_map(key));
            let (meant, parents) = (keys.join("."), Path { steps: self.steps[..at].to_vec() }.select(root));
            let has = |name: &str| parents.iter().any(|parent| parent.field(name).is_some());
            let is_in_texts = at.checked_sub(1).and_then(|before| key(&self.steps[before])).is_some_and(holds_text);
            let ends_a_domain = keys
                .last()?
                .split_once('/')
                .is_some_and(|(end, _)| (2..=4).contains(&end.len()) && end.bytes().all(|it| it.is_ascii_lowercase()));
            let is_meant = has(&meant)
                || !has(&keys[0]) && (is_in_texts || ends_a_domain && !keys.iter().cloned().any(holds_text));
            is_meant.then_some((at, meant))
        })?;
        let meant = Path { steps: [&self.steps[..at], &[Step::Key(meant.into())]].concat() };
        Some(Fault::new(
            Code::InvalidPath,
            format!("each dot in `{self}` goes a level deeper; for one key with dots, write `{meant}`"),
        ))
    }

    /// Every value that the path names.
    pub fn select<'a>(&self, root: &'a Node) -> Vec<&'a Node> {
        self.steps.iter().fold(vec![root], |nodes, step| match step {
            Step::Key(key) => nodes.iter().filter_map(|node| node.get(key)).collect(),
            Step::Index(index) => nodes.iter().filter_map(|node| node.items().get(*index)).collect(),
            _ => nodes.iter().flat_map(|node| node.items()).filter(|item| step.picks(item)).collect(),
        })
    }

    /// The value at the path. It is a list of values if the path has `[*]`, or a selector matches several.
    pub fn read(&self, root: &Node) -> Option<Node> {
        match self.select(root).as_slice() {
            [] => None,
            [only] if !self.steps.contains(&Step::EveryItem) => Some((*only).clone()),
            several => Some(Node::list(several.iter().copied().cloned().collect(), &several[0].origin)),
        }
    }
}

impl Step {
    /// Whether `[*]` or a selector takes this item.
    pub fn picks(&self, item: &Node) -> bool {
        match self {
            Self::EveryItem => true,
            Self::Matching { key, value, .. } => item.text_at(key) == Some(value),
            _ => false,
        }
    }
}

type Parsed<'a, T> = Result<(T, &'a str), &'static str>;

fn bare_key(text: &str) -> Parsed<'_, Step> {
    match unescape_until(text, &['.', '[', ']'])? {
        (_, rest) if rest.starts_with(']') => Err("this `]` closes no `[`"),
        (key, _) if key.is_empty() => Err("a key is missing"),
        (key, rest) => Ok((Step::Key(key), rest)),
    }
}

/// Parses what follows a `[`.
fn bracket(text: &str) -> Parsed<'_, Step> {
    let (key, rest) = word(text.strip_prefix('+').unwrap_or(text), &['=', ']'])?;
    let (step, rest) = match rest.strip_prefix('=') {
        Some(rest) => {
            let is_quoted = rest.starts_with(['"', '\'']);
            let (value, rest) = word(rest, &[']'])?;
            if key.is_empty() {
                return Err("a selector needs a key, as in `[name=app]`");
            }
            let or_add = text.starts_with('+');
            let is_string = or_add && is_quoted && is_number_or_boolean(&value);
            (Step::Matching { key, value, or_add, is_string }, rest)
        }
        None => {
            let (word, rest) = word(text, &[']'])?;
            (if text.starts_with(['"', '\'']) { Step::Key(word) } else { unquoted_step(word)? }, rest)
        }
    };
    Ok((step, rest.strip_prefix(']').ok_or("this `[` is not closed")?))
}

fn unquoted_step(word: Text) -> Result<Step, &'static str> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match word.as_str() {
        "" => Err("the brackets are empty; `[-]` appends and `[*]` takes every item"),
        "-" => Ok(Step::NewItem),
        "*" => Ok(Step::EveryItem),
        digits if is_number(digits) => Ok(Step::Index(digits.parse().unwrap_or(usize::MAX))),
        other if other.strip_prefix('-').is_some_and(is_number) => Err("an index cannot be negative"),
        _ => Ok(Step::Key(word)),
    }
}

/// Quoted text, or bare text up to one of `ends`.
fn word<'a>(text: &'a str, ends: &[char]) -> Parsed<'a, Text> {
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return unescape_until(text, ends);
    };
    let (word, rest) = unescape_until(&text[1..], &[quote])?;
    Ok((word, rest.strip_prefix(quote).ok_or("a quote is not closed")?))
}

fn unescape_until<'a>(text: &'a str, ends: &[char]) -> Parsed<'a, Text> {
    let mut word = String::new();
    let mut chars = text.char_indices();
    while let Some((at, char)) = chars.next() {
        match char {
            '\\' => word.push(chars.next().ok_or("nothing follows the `\\`")?.1),
            _ if ends.contains(&char) => return Ok((word.into(), &text[at..])),
            _ => word.push(char),
        }
    }
    Ok((word.into(), ""))
}

fn is_bare(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|char| char.is_alphanumeric() || "-_$()".contains(char))
}

fn is_number_or_boolean(text: &str) -> bool {
    matches!(Reading::of_plain(text), Reading::Number(_) | Reading::Bool(_))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn write_key(f: &mut fmt::Formatter<'_>, key: &str, is_first: bool) -> fmt::Result {
    match is_bare(key) {
        true => write!(f, "{}{key}", if is_first { "" } else { "." }),
        false => write!(f, "[{}]", quoted(key)),
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text: &str| if is_bare(text) { text.to_owned() } else { quoted(text) };
        self.steps.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) => write_key(f, key, position == 0),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::NewItem => f.write_str("[-]"),
            Step::EveryItem => f.write_str("[*]"),
            Step::Matching { key, value, or_add, is_string } => {
                let value = match *or_add && is_number_or_boolean(value) {
                    true if *is_string => quoted(value),
                    true => value.to_string(),
                    false => word(value),
                };
                write!(f, "[{}{}={value}]", if *or_add { "+" } else { "" }, word(key))
            }
        })
    }
}
