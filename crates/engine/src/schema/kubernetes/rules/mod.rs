//! What the API server demands beyond types, as tables: the `.rules` files here, whose language `README.md` explains.
//!
//! Kubernetes has them only as Go code. As a line each, they can be read beside it, and a test can check that every
//! field they name exists.

mod list;
mod notes;
mod path;

use std::sync::LazyLock;

pub use list::Rules;
pub use notes::{Assignment, Change, Fill, Notes, Update, updates_of};
pub use path::{RulePath, Start, Step, alternatives};

use super::formats::Format;
use super::types::blocks;

const TABLES: [&str; 9] = [
    include_str!("objects.rules"),
    include_str!("containers.rules"),
    include_str!("pods.rules"),
    include_str!("volumes.rules"),
    include_str!("workloads.rules"),
    include_str!("network.rules"),
    include_str!("storage.rules"),
    include_str!("policy.rules"),
    include_str!("extensions.rules"),
];

static BLOCKS: LazyLock<Blocks> = LazyLock::new(|| by_type(&TABLES));

/// Each type that a block's first line names, with the block's lines as text.
type Blocks = Vec<(&'static str, &'static str)>;

fn by_type(tables: &[&'static str]) -> Blocks {
    let blocks = tables.iter().copied().flat_map(blocks).filter(|(types, _)| !types.starts_with('#'));
    blocks.flat_map(|(types, rules)| types.split_ascii_whitespace().map(move |name| (name, rules))).collect()
}

/// For every object; for those in a namespace; for those of a CRD, and inside those; for those without a schema.
pub static OF_OBJECTS: LazyLock<Rules> = LazyLock::new(|| of_type("@object", u32::MAX));
pub static OF_NAMESPACED: LazyLock<Rules> = LazyLock::new(|| of_type("@namespaced", u32::MAX));
pub static OF_CUSTOM: LazyLock<Rules> = LazyLock::new(|| of_type("@custom", u32::MAX));
pub static OF_EMBEDDED: LazyLock<Rules> = LazyLock::new(|| of_type("@embedded", u32::MAX));
pub static OF_UNKNOWN: LazyLock<Rules> = LazyLock::new(|| of_type("@unknown", u32::MAX));

pub(super) fn of_type(name: &str, minor: u32) -> Rules {
    Rules::new(lines_of(&BLOCKS, name, minor))
}

/// Those that hold in the release `1.minor`, without the words that say so.
fn lines_of(blocks: &'static Blocks, name: &str, minor: u32) -> impl Iterator<Item = &'static str> {
    let lines = blocks.iter().filter(move |(listed, _)| *listed == name).flat_map(|(_, rules)| lines(rules));
    lines.map(releases_of).filter(move |(_, releases)| releases.hold(minor.into())).map(|(line, _)| line)
}

/// A line may start with `1.32..`, `..1.31` or both ends.
fn releases_of(line: &'static str) -> (&'static str, Bounds) {
    let limited = || {
        let (range, rest) = line.split_once(' ').filter(|_| line.starts_with("1.") || line.starts_with("..1."))?;
        Some((rest.trim_ascii_start(), Bounds::parse(&format!(".{range}").replace(".1.", ".")[1..])?))
    };
    limited().unwrap_or((line, Bounds { min: None, max: None }))
}

fn lines(block: &'static str) -> impl Iterator<Item = &'static str> {
    block.lines().map(str::trim_ascii_start).filter(|line| !line.starts_with('#'))
}

#[derive(Debug)]
pub struct Rule {
    /// The rule holds for each value here on its own.
    pub scope: Option<RulePath>,
    pub path: RulePath,
    pub demands: Vec<Demand>,
    pub conditions: Vec<Condition>,
    /// Lifts the rule in a case too rare to mention in its message.
    pub unless: Option<Condition>,
}

#[derive(Debug)]
pub enum Demand {
    Required,
    Present,
    Forbidden,
    Filled,
    Unchecked,
    ReplacedBy(RulePath),
    Format(Format),
    Named(Format),
    FileMode,
    Positive,
    Range(Bounds),
    Length(Bounds),
    Count(Bounds),
    TotalSize(Bounds),
    WholeUnits,
    In(Vec<&'static str>),
    NotIn(Vec<&'static str>),
    StartsWith(Vec<&'static str>),
    Unique,
    /// Field names, each with the default that stands in for it.
    UniqueBy(Vec<(&'static str, &'static str)>),
    AnyOf(Vec<Condition>),
    AtMostOne(Vec<&'static str>),
    OneOf(Vec<&'static str>),
    Compare(&'static str, RulePath),
    Among(Vec<RulePath>),
    NotAmong(RulePath),
    Joins(Vec<RulePath>),
    Structural,
    Selects(RulePath),
    Inside(RulePath),
    NotOvercommitted(RulePath),
    Dropped,
    Tolerated,
}

/// Both ends belong to it.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

/// That a path is set or not, or with `values` that it has one of them or none.
#[derive(Debug)]
pub struct Condition {
    pub path: RulePath,
    pub values: Option<&'static str>,
    pub negated: bool,
}

impl Rule {
    fn parse(line: &'static str) -> Option<Rule> {
        let mut words = line.split_ascii_whitespace();
        let mut ending = words.clone();
        let unless = match (ending.next_back()?, ending.next_back()) {
            (condition, Some("unless")) => {
                words = ending;
                Some(Condition::parse(condition)?)
            }
            _ => None,
        };
        let first = words.next()?;
        let (scope, path) = match first.strip_suffix(':') {
            Some(scope) => (Some(RulePath::parse(scope)?), RulePath::parse(words.next()?)?),
            None => (None, RulePath::parse(first)?),
        };
        let (mut demands, mut demand) = (Vec::new(), Vec::new());
        for word in words.by_ref().take_while(|word| *word != "if") {
            demand.push(word.trim_end_matches(','));
            if word.ends_with(',') {
                demands.push(Demand::parse(&demand)?);
                demand.clear();
            }
        }
        demands.push(Demand::parse(&demand)?);
        let conditions = words.filter(|word| *word != "and").map(Condition::parse).collect::<Option<_>>()?;
        Some(Rule { scope, path, demands, conditions, unless })
    }
}

impl Demand {
    fn parse(words: &[&'static str]) -> Option<Demand> {
        let paths = |words: &[&'static str]| words.iter().copied().map(RulePath::parse).collect::<Option<Vec<_>>>();
        Some(match *words {
            ["required"] => Demand::Required,
            ["present"] => Demand::Present,
            ["forbidden"] => Demand::Forbidden,
            ["filled"] => Demand::Filled,
            ["unchecked"] => Demand::Unchecked,
            ["dropped"] => Demand::Dropped,
            ["tolerated"] => Demand::Tolerated,
            ["replaced-by", names] => Demand::ReplacedBy(RulePath::parse(names)?),
            ["file-mode"] => Demand::FileMode,
            ["positive"] => Demand::Positive,
            ["whole-units"] => Demand::WholeUnits,
            ["unique"] => Demand::Unique,
            ["named", format] => Demand::Named(Format::named(format)?),
            ["length", bounds] => Demand::Length(Bounds::parse(bounds)?),
            ["count", bounds] => Demand::Count(Bounds::parse(bounds)?),
            ["total-size", bounds] => Demand::TotalSize(Bounds::parse(bounds)?),
            ["in", ref values @ ..] => Demand::In(values.to_vec()),
            ["not-in", ref values @ ..] => Demand::NotIn(values.to_vec()),
            ["starts-with", ref prefixes @ ..] => Demand::StartsWith(prefixes.to_vec()),
            ["unique-by", ref keys @ ..] => {
                Demand::UniqueBy(keys.iter().map(|key| key.split_once('=').unwrap_or((key, ""))).collect())
            }
            ["any-of", ref fields @ ..] => {
                Demand::AnyOf(fields.iter().copied().map(Condition::parse).collect::<Option<_>>()?)
            }
            ["at-most-one", ref fields @ ..] => Demand::AtMostOne(fields.to_vec()),
            ["one-of", ref fields @ ..] => Demand::OneOf(fields.to_vec()),
            [sign @ ("<=" | ">=" | ">" | "="), other] => Demand::Compare(sign, RulePath::parse(other)?),
            ["among", ref others @ ..] => Demand::Among(paths(others)?),
            ["not-among", other] => Demand::NotAmong(RulePath::parse(other)?),
            ["joins", ref parts @ ..] => Demand::Joins(paths(parts)?),
            ["structural"] => Demand::Structural,
            ["selects", labels] => Demand::Selects(RulePath::parse(labels)?),
            ["inside", range] => Demand::Inside(RulePath::parse(range)?),
            ["not-overcommitted", limits] => Demand::NotOvercommitted(RulePath::parse(limits)?),
            [word] => Format::named(word).map(Demand::Format).or_else(|| Bounds::parse(word).map(Demand::Range))?,
            _ => return None,
        })
    }
}

impl Bounds {
    fn parse(text: &str) -> Option<Bounds> {
        let end = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
        let (min, max) = text.split_once("..")?;
        Some(Bounds { min: end(min)?, max: end(max)? })
    }

    pub fn hold(self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min as f64) && self.max.is_none_or(|max| number <= max as f64)
    }
}

impl Condition {
    fn parse(text: &'static str) -> Option<Condition> {
        let (path, values) = text.split_once('=').map_or((text, None), |(path, values)| (path, Some(values)));
        let bare = path.trim_matches('!');
        Some(Condition { path: RulePath::parse(bare)?, values, negated: bare != path })
    }
}

#[cfg(test)]
mod tests;
