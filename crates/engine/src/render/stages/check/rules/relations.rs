//! The demands that hold a value against others. Each gathers those once, so that the cost stays linear.

use foldhash::HashSet;

use super::objection::Objection;
use super::select::{Spot, Starts, amount};
use super::wording::{self, field};
use crate::schema::kubernetes::formats::{Cidr, is_extended_resource};
use crate::schema::kubernetes::rules::{Demand, RulePath};
use manifestry_value::{Key, Node, Place, did_you_mean};

/// One demand on its way through the values of one path.
pub struct Relation<'a> {
    demand: &'a Demand,
    starts: Starts<'a>,
    others: Option<HashSet<&'a str>>,
    /// What a message may suggest, in written order.
    suggestions: Option<Vec<&'a str>>,
    seen: HashSet<Vec<&'a str>>,
}

impl<'a> Relation<'a> {
    pub fn new(demand: &'a Demand, starts: Starts<'a>) -> Self {
        Self { demand, starts, others: None, suggestions: None, seen: HashSet::default() }
    }

    pub fn judge(&mut self, spot: Spot<'a>, place: &Place) -> Option<Objection<'a>> {
        let invalid = |problem: String, advice: &str| Objection::invalid(spot, place, problem, advice);
        match self.demand {
            Demand::Unique => (!self.seen.insert(vec![spot.text()?])).then(|| {
                invalid(format!("{} is used twice as {}", spot.shown(), field(place)), "change or remove one")
            }),
            Demand::UniqueBy(keys) => (!self.seen.insert(identity(spot.node()?, keys)?)).then(|| {
                let names: Vec<_> = keys.iter().map(|(name, _)| format!("`{name}`")).collect();
                invalid(format!("an earlier item has the same {}", names.join(" and ")), "change or remove one")
            }),
            Demand::Among(paths) => {
                let text = spot.text()?;
                (!self.others(paths).contains(text)).then(|| self.stranger(spot, place, &paths[0]))
            }
            Demand::NotAmong(path) => {
                let text = spot.text()?;
                self.others(std::slice::from_ref(path)).contains(text).then(|| {
                    invalid(format!("{} is also {}", spot.shown(), wording::path(path)), "change or remove one")
                })
            }
            Demand::Joins(parts) => {
                let texts = parts.iter().map(|part| self.starts.first(part).and_then(Node::text).unwrap_or_default());
                (spot.text()? != texts.collect::<Vec<_>>().join(".")).then(|| {
                    let names: Vec<_> = parts.iter().map(wording::path).collect();
                    Objection::must_be(spot, place, names.join(", a dot and "))
                })
            }
            Demand::Compare(sign, path) => compare(spot.node()?, sign, self.starts.first(path)?, path, place),
            Demand::Inside(path) => {
                let outer = self.starts.first(path)?;
                (!Cidr::parse(spot.text()?)?.is_strictly_inside(Cidr::parse(outer.text()?)?))
                    .then(|| Objection::must_be(spot, place, format!("a smaller range inside {}", outer.shown())))
            }
            Demand::Selects(path) => selects(spot.node()?, self.starts.first(path), path, place),
            Demand::NotOvercommitted(path) => self.overcommitted(spot.node()?, path, place),
            Demand::WholeUnits => spot.node()?.entries().find_map(|(key, value)| {
                (is_extended_resource(key.as_str()) && amount(value)?.fract() != 0.0)
                    .then(|| Objection::must_be(Spot::Member(value), &place.key(key), "a whole number"))
            }),
            _ => None,
        }
    }

    fn others(&mut self, paths: &[RulePath]) -> &HashSet<&'a str> {
        self.others.get_or_insert_with(|| {
            let mut texts = HashSet::default();
            paths.iter().for_each(|path| self.starts.each(path, |spot| texts.extend(spot.text())));
            texts
        })
    }

    fn stranger(&mut self, spot: Spot<'a>, place: &Place, path: &RulePath) -> Objection<'a> {
        let is_public = |spot: Spot| spot.node().is_some_and(|node| !node.holds_secret());
        let known = self.suggestions.get_or_insert_with(|| {
            let mut known = Vec::new();
            self.starts.each(path, |other| known.extend(other.text().filter(|_| is_public(other))));
            known
        });
        let nearest =
            did_you_mean(spot.text().unwrap_or_default(), known.iter().copied().take_while(|_| is_public(spot)));
        let problem = format!("{} matches no {}", spot.shown(), wording::path(path));
        Objection::invalid(spot, place, problem, format!("correct it or add it there{nearest}"))
    }

    /// Devices and huge pages cannot be shared, so their request is their limit.
    fn overcommitted(&self, requests: &'a Node, path: &RulePath, place: &Place) -> Option<Objection<'a>> {
        let limits = self.starts.first(path);
        requests.entries().find_map(|(key, request)| {
            let is_exclusive = is_extended_resource(key.as_str()) || key.as_str().starts_with("hugepages-");
            let limit = limits.and_then(|limits| limits.get(key.as_str()));
            (is_exclusive && limit.is_none_or(|limit| amount(limit).unwrap_or(0.0) != amount(request).unwrap_or(0.0)))
                .then(|| {
                    let wanted = format!("matched by an equal amount in {}", wording::path(path));
                    Objection::must_be(Spot::Member(request), &place.key(key), wanted)
                })
        })
    }
}

/// An item whose first key is left out, zero or false claims nothing.
fn identity<'a>(item: &'a Node, keys: &[(&'static str, &'static str)]) -> Option<Vec<&'a str>> {
    let text = |(name, default): &(&str, &'static str)| {
        item.field(name).and_then(|value| Spot::Field(value).text()).unwrap_or(default)
    };
    (!matches!(text(keys.first()?), "" | "0" | "false")).then(|| keys.iter().map(text).collect())
}

/// Two numbers, or two maps of quantities key by key.
fn compare<'a>(node: &'a Node, sign: &str, other: &Node, path: &RulePath, place: &Place) -> Option<Objection<'a>> {
    if node.as_map().is_some() {
        let both =
            |(key, value): (&Key, &'a Node)| compare(value, sign, other.get(key.as_str())?, path, &place.key(key));
        return node.entries().find_map(both);
    }
    let (left, right) = (amount(node)?, amount(other)?);
    let (holds, relation) = match sign {
        "<=" => (left <= right, "at most"),
        ">=" => (left >= right, "at least"),
        ">" => (left > right, "more than"),
        _ => (left == right, "the same as"),
    };
    let wanted = || format!("{relation} {}, as set in {}", other.shown(), wording::path(path));
    (!holds).then(|| Objection::must_be(Spot::Member(node), place, wanted()))
}

/// A label selector, or the plain map of labels that a ReplicationController has for one.
fn selects<'a>(selector: &'a Node, labels: Option<&Node>, path: &RulePath, place: &Place) -> Option<Objection<'a>> {
    let label = |key: &str| labels.and_then(|labels| labels.text_at(key));
    let misses = |node, place: &Place| {
        let problem = format!("the selector asks for what {} does not have", wording::path(path));
        Objection::invalid(Spot::Member(node), place, problem, "make the two agree, or it misses its own pods")
    };
    let unequal = |wanted: &'a Node, place: &Place| {
        let differs = |key: &str, value: &Node| value.text().is_some_and(|text| label(key) != Some(text));
        wanted
            .entries()
            .find(|(key, value)| differs(key.as_str(), value))
            .map(|(key, value)| misses(value, &place.key(key)))
    };
    let is_unmet = |expression: &Node| {
        let found = label(expression.text_at("key")?);
        let is_listed = found.is_some()
            && expression.get("values").is_some_and(|all| all.children().any(|one| one.text() == found));
        match expression.text_at("operator")? {
            "In" => Some(!is_listed),
            "NotIn" => Some(is_listed),
            "Exists" => Some(found.is_none()),
            "DoesNotExist" => Some(found.is_some()),
            _ => None,
        }
    };
    unequal(selector, place).or_else(|| unequal(selector.get("matchLabels")?, &place.name("matchLabels"))).or_else(
        || {
            let mut expressions = selector.get("matchExpressions")?.items().iter().enumerate();
            let (index, expression) = expressions.find(|(_, expression)| is_unmet(expression) == Some(true))?;
            Some(misses(expression, &place.name("matchExpressions").index(index)))
        },
    )
}
