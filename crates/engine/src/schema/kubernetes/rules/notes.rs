//! The tables that refuse nothing: what the server warns of, what it fills in, and what an update may not change.

use std::sync::LazyLock;

use super::{Blocks, Condition, Rule, RulePath, by_type, lines_of};

pub(super) static WARNINGS: LazyLock<Blocks> = LazyLock::new(|| by_type(&[include_str!("warnings.table")]));
pub(super) static DEFAULTS: LazyLock<Blocks> = LazyLock::new(|| by_type(&[include_str!("defaults.table")]));
pub(super) static UPDATES: LazyLock<Blocks> = LazyLock::new(|| by_type(&[include_str!("updates.table")]));

/// Those of one type. Most renders need no defaults, so those are read apart.
#[derive(Debug)]
pub struct Notes {
    /// Each with its advice.
    pub warnings: Vec<(Rule, &'static str)>,
    defaults: std::sync::OnceLock<Vec<Assignment>>,
    of: (&'static str, u32),
}

/// `PATH = VALUE`, `PATH from PATH`, `PATH omitted` or `PATH kept`, and then any conditions.
#[derive(Debug)]
pub struct Assignment {
    pub path: RulePath,
    pub fill: Fill,
    pub conditions: Vec<Condition>,
}

#[derive(Debug)]
pub enum Fill {
    /// As YAML.
    Value(&'static str),
    From(RulePath),
    /// The server cannot tell its `false` or `0` from absent.
    Omitted,
    /// The server can tell its `""` from absent.
    Kept,
}

/// `PATH CHANGE [but PATH…]`, and then any conditions on the old object.
#[derive(Debug)]
pub struct Update {
    pub path: RulePath,
    pub change: Change,
    pub but: Vec<RulePath>,
    pub conditions: Vec<Condition>,
}

/// What the server allows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Fixed,
    /// It may be set where it was not.
    OnceSet,
    /// It may also be left out, since the server then keeps it.
    Allocated,
    Grows,
    Shrinks,
    /// A list may gain items.
    Gains,
    /// A list may lose items.
    Loses,
}

impl Notes {
    pub fn of_type(name: &'static str, minor: u32) -> Notes {
        Notes {
            warnings: lines_of(&WARNINGS, name, minor).filter_map(warning).collect(),
            defaults: Default::default(),
            of: (name, minor),
        }
    }

    pub fn defaults(&self) -> &[Assignment] {
        self.defaults.get_or_init(|| lines_of(&DEFAULTS, self.of.0, self.of.1).filter_map(Assignment::parse).collect())
    }
}

pub(super) fn warning(line: &'static str) -> Option<(Rule, &'static str)> {
    let (rule, advice) = line.split_once(" -> ")?;
    Some((Rule::parse(rule)?, advice))
}

pub fn updates_of(name: &str, minor: u32) -> impl Iterator<Item = Update> {
    lines_of(&UPDATES, name, minor).filter_map(Update::parse)
}

/// The path, the words after it, and the conditions.
fn parts(line: &'static str) -> Option<(RulePath, &'static str, Vec<Condition>)> {
    let (head, conditions) = line.split_once(" if ").unwrap_or((line, ""));
    let conditions = conditions.split_ascii_whitespace().filter(|word| *word != "and").map(Condition::parse);
    let (path, rest) = head.split_once(' ')?;
    Some((RulePath::parse(path)?, rest.trim(), conditions.collect::<Option<_>>()?))
}

impl Assignment {
    pub(super) fn parse(line: &'static str) -> Option<Assignment> {
        let (path, rest, conditions) = parts(line)?;
        let fill = match rest.split_once(' ').unwrap_or((rest, "")) {
            ("=", value) => Fill::Value(value),
            ("from", other) => Fill::From(RulePath::parse(other)?),
            ("omitted", "") => Fill::Omitted,
            ("kept", "") => Fill::Kept,
            _ => return None,
        };
        Some(Assignment { path, fill, conditions })
    }
}

impl Update {
    pub(super) fn parse(line: &'static str) -> Option<Update> {
        let (path, rest, conditions) = parts(line)?;
        let (change, but) = rest.split_once(" but ").unwrap_or((rest, ""));
        let change = match change {
            "fixed" => Change::Fixed,
            "once-set" => Change::OnceSet,
            "allocated" => Change::Allocated,
            "grows" => Change::Grows,
            "shrinks" => Change::Shrinks,
            "gains" => Change::Gains,
            "loses" => Change::Loses,
            _ => return None,
        };
        Some(Update {
            path,
            change,
            but: but.split_ascii_whitespace().map(RulePath::parse).collect::<Option<_>>()?,
            conditions,
        })
    }
}
