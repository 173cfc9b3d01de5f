//! The demands that one value meets or fails by itself.

use super::objection::Objection;
use super::select::{Spot, Starts, amount};
use super::wording::{self, choices, field};
use crate::schema::kubernetes::formats::Format;
use crate::schema::kubernetes::rules::{Condition, Demand};
use manifestry_value::{Node, Place};

pub fn judge<'a>(demand: &Demand, spot: Spot<'a>, place: &Place, starts: Starts<'a>) -> Option<Objection<'a>> {
    let must_be = |wanted: &str| Objection::must_be(spot, place, wanted);
    let invalid =
        |problem: &str, advice: &str| Objection::invalid(spot, place, format!("{} {problem}", field(place)), advice);
    match demand {
        Demand::Present if spot.node().is_some() => None,
        Demand::Required | Demand::Present => (!spot.is_set()).then(|| {
            let advice = if spot.node().is_some() { "it cannot be empty" } else { "add it" };
            Objection::missing(spot, place, format!("{} is required", field(place)), advice)
        }),
        Demand::Forbidden => spot.is_set().then(|| invalid("is not allowed here", "remove it")),
        Demand::Filled => {
            let text = if let Spot::Key(key) = spot { key.as_str() } else { spot.node()?.text()? };
            text.is_empty().then(|| invalid("cannot be empty", "fill it in or remove it"))
        }
        Demand::Format(format) => (!(format.accepts)(spot.string()?)).then(|| must_be(format.wanted)),
        Demand::Named(format) => name(*format, spot.node()?, place),
        Demand::In(allowed) => (!allowed.contains(&spot.text()?)).then(|| must_be(&choices(allowed))),
        Demand::NotIn(refused) => refused.contains(&spot.text()?).then(|| {
            Objection::invalid(
                spot,
                place,
                format!("{} cannot be {}", field(place), spot.shown()),
                "change or remove it",
            )
        }),
        Demand::StartsWith(prefixes) => {
            let text = spot.string()?;
            (!prefixes.iter().any(|prefix| text.starts_with(prefix)))
                .then(|| must_be(&format!("text that starts with {}", choices(prefixes))))
        }
        Demand::Range(bounds) => (!bounds.hold(number(spot)?)).then(|| must_be(&wording::bounds(*bounds))),
        Demand::Positive => (amount(spot.node()?)? <= 0.0).then(|| must_be("more than zero")),
        Demand::FileMode => file_mode(spot.node()?).map(|wanted| must_be(&wanted)),
        Demand::Length(bounds) => (!bounds.hold(spot.string()?.len() as f64))
            .then(|| must_be(&format!("{} characters long", wording::bounds(*bounds)))),
        Demand::Count(bounds) => {
            let count = spot.node().filter(|node| node.as_scalar().is_none())?.children().count();
            (!bounds.hold(count as f64))
                .then(|| invalid(&format!("has {count} items"), &format!("it must have {}", wording::bounds(*bounds))))
        }
        Demand::TotalSize(bounds) => {
            let size: usize = spot.node()?.children().filter_map(Node::text).map(str::len).sum();
            (!bounds.hold(size as f64))
                .then(|| invalid(&format!("holds {size} bytes"), &format!("it can hold {}", wording::bounds(*bounds))))
        }
        Demand::AnyOf(wanted) => any_of(wanted, Starts { scope: structure(spot)?, ..starts }, place),
        Demand::AtMostOne(names) => at_most_one(names, structure(spot)?, place),
        Demand::OneOf(names) => {
            let node = structure(spot)?;
            if names.iter().any(|name| has(node, name)) {
                return at_most_one(names, node, place);
            }
            Some(Objection::missing(
                spot,
                place,
                format!("{} needs {}", field(place), choices(names)),
                "add one of them",
            ))
        }
        _ => None,
    }
}

/// A port's name may look like a quantity (`e2`), so a string counts as one only in a map or with a sign.
fn number(spot: Spot) -> Option<f64> {
    let node = spot.node()?;
    let is_name = matches!(spot, Spot::Field(_)) && spot.string().is_some_and(|text| !text.starts_with('-'));
    if is_name { None } else { amount(node) }
}

fn structure(spot: Spot<'_>) -> Option<&Node> {
    spot.node().filter(|node| node.as_map().is_some() || node.is_null())
}

fn has(node: &Node, name: &str) -> bool {
    node.field(name).is_some_and(|value| Spot::Field(value).is_set())
}

fn at_most_one<'a>(names: &[&str], node: &'a Node, place: &Place) -> Option<Objection<'a>> {
    let mut set = node.entries().filter(|(key, _)| names.contains(&key.as_str()) && has(node, key.as_str()));
    let ((first, _), (second, _)) = (set.next()?, set.next()?);
    let problem = format!("`{}` cannot stand beside `{}`", second.shown(), first.shown());
    Some(Objection::invalid(Spot::Key(second), &place.key(second), problem, "keep one of them"))
}

fn any_of<'a>(wanted: &[Condition], starts: Starts<'a>, place: &Place) -> Option<Objection<'a>> {
    if wanted.iter().any(|condition| starts.meet(condition)) {
        return None;
    }
    let phrase = |condition: &Condition| match condition.values {
        Some(values) => format!("{} that is {}", wording::path(&condition.path), choices(values.split('|'))),
        None => wording::path(&condition.path),
    };
    let problem = format!("{} needs {}", field(place), wording::either(wanted.iter().map(phrase).collect()));
    Some(Objection::missing(Spot::Member(starts.scope), place, problem, "add it"))
}

/// Only an object's own metadata names it; that of a claim template, say, does not.
fn name<'a>(format: Format, metadata: &'a Node, place: &Place) -> Option<Objection<'a>> {
    // The server shortens a prefix and adds five random characters.
    let is_prefix = |text: &str| {
        (format.accepts)(&format!("{}x", text.strip_suffix('-').unwrap_or(text))) || (format.accepts)(text)
    };
    let objection = |key: &str, accepts: &dyn Fn(&str) -> bool| {
        let spot = Spot::Field(metadata.field(key).filter(|_| place.depth() == 1)?);
        (!accepts(spot.string()?)).then(|| Objection::must_be(spot, &place.name(key), format.wanted))
    };
    objection("name", &format.accepts).or_else(|| objection("generateName", &is_prefix))
}

fn file_mode(node: &Node) -> Option<String> {
    let mode = node.as_i64().filter(|mode| !(0..=0o777).contains(mode))?;
    let wanted = "a file mode from 0 to 0777 in octal";
    let reads_as_octal = u16::from_str_radix(&mode.to_string(), 8).is_ok_and(|meant| meant <= 0o777);
    Some(if reads_as_octal && !node.holds_secret() { format!("{wanted}: write 0{mode}") } else { wanted.to_owned() })
}
