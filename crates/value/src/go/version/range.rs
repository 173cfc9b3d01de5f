//! Ranges such as `>=1.19-0`, `~1.2 || ^2`, `1.x` and `1.2 - 1.4.5`.

use super::{Parts, Version};

const MAX_LENGTH: usize = 512;
const MAX_ALTERNATIVES: usize = 32;
const SPACE: [char; 5] = [' ', '\t', '\n', '\r', '\x0c'];

/// A version is in the range if it meets every condition of one alternative.
#[derive(Clone, Debug)]
pub struct VersionRange {
    alternatives: Vec<Vec<Condition>>,
}

impl VersionRange {
    pub fn parse(text: &str) -> Result<VersionRange, String> {
        if text.len() > MAX_LENGTH || text.split("||").count() > MAX_ALTERNATIVES {
            return Err(format!("a range of versions has at most {MAX_LENGTH} bytes and {MAX_ALTERNATIVES} parts"));
        }
        match text.split("||").map(conditions).collect() {
            Some(alternatives) => Ok(VersionRange { alternatives }),
            None => Err(format!("{text:?} is not a range of versions, such as \"1.2.x\" or \">=1.2.0, <2\"")),
        }
    }

    /// Only an alternative that itself names a prerelease lets prereleases in, which is why charts write `>=1.19-0`.
    pub fn allows(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|conditions| {
            let names_prerelease = || conditions.iter().any(|condition| !condition.base.prerelease.is_empty());
            (version.prerelease.is_empty() || names_prerelease()) && conditions.iter().all(|it| it.holds(version))
        })
    }
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

/// The longer spellings first.
const OPERATORS: [(&str, Operator); 11] = [
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("!=", Operator::NotEqual),
    ("~>", Operator::Tilde),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Equal),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

#[derive(Clone, Debug)]
struct Condition {
    operator: Operator,
    /// With 0 for each number that was left open.
    base: Version,
    /// How many numbers were given: 2 for both `1.2` and `1.2.x`.
    given: usize,
}

impl Condition {
    /// Reads the version at the start of `rest`, and moves past it.
    fn read(operator: Operator, rest: &mut &str) -> Option<Condition> {
        let text = rest.trim_start_matches(SPACE);
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !".-+*".contains(c)).unwrap_or(text.len());
        *rest = &text[end..];
        let parts = Parts::of(&text[..end]).ok()?;
        let is_place = |place: &str| !place.is_empty() && place.bytes().all(|b| b"0123456789xX*".contains(&b));
        parts.numbers.split('.').all(is_place).then_some(())?;
        let given = parts.numbers.split('.').take_while(|place| !matches!(*place, "x" | "X" | "*")).count();
        Some(Condition { operator, base: parts.version(given, "").ok()?, given })
    }

    fn holds(&self, version: &Version) -> bool {
        let Condition { operator, base, given } = self;
        let leading = |count: usize| version.numbers[..count].cmp(&base.numbers[..count]);
        let from_base_keeping = |count: usize| version >= base && leading(count).is_eq();
        match (operator, *given) {
            (Operator::AtLeast, _) | (Operator::Equal | Operator::Tilde, 0) => version >= base,
            (Operator::Below, _) => version < base,
            (Operator::Above, 1 | 2) => leading(*given).is_gt(),
            (Operator::Above, _) => version > base,
            (Operator::AtMost, 3) => version <= base,
            (Operator::AtMost, 1) => leading(1).is_le(),
            (Operator::AtMost, _) => leading(2).is_le(),
            (Operator::NotEqual, 1) => leading(1).is_ne(),
            (Operator::NotEqual, 2) => leading(2).is_ne() || version.prerelease != base.prerelease,
            (Operator::NotEqual, _) => version != base,
            (Operator::Equal, 3) => version == base,
            (Operator::Tilde, 3) if base.numbers == [0; 3] => version >= base,
            (Operator::Equal | Operator::Tilde, _) => from_base_keeping(2.min(*given)),
            (Operator::Caret, _) => {
                let first_not_zero = base.numbers.iter().position(|number| *number != 0);
                from_base_keeping(first_not_zero.map_or(if *given == 0 { 3 } else { *given }, |place| place + 1))
            }
        }
    }
}

/// One alternative: conditions with spaces or a comma between them.
fn conditions(text: &str) -> Option<Vec<Condition>> {
    let mut found = Vec::new();
    let mut rest = text.trim_matches(SPACE);
    // Helm takes `1 - 2` only at the start, after a comma, or after another such span.
    let mut span_may_follow = true;
    loop {
        let written = OPERATORS.iter().find(|(sign, _)| rest.starts_with(sign));
        let (sign, operator) = written.copied().unwrap_or(("", Operator::Equal));
        rest = &rest[sign.len()..];
        let first = Condition::read(operator, &mut rest)?;
        let upper = after_space(rest).and_then(|rest| after_space(rest.strip_prefix('-')?));
        match upper {
            Some(upper) if written.is_none() && span_may_follow => {
                rest = upper;
                found.push(Condition { operator: Operator::AtLeast, ..first });
                found.push(Condition::read(Operator::AtMost, &mut rest)?);
            }
            _ => found.push(first),
        }
        if rest.is_empty() {
            return Some(found);
        }
        let after_comma = rest.trim_start_matches(SPACE).strip_prefix(',');
        span_may_follow = after_comma.is_some() || upper.is_some();
        rest = if span_may_follow { after_comma.unwrap_or(rest).trim_start_matches(SPACE) } else { after_space(rest)? };
    }
}

fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix(SPACE).map(|rest| rest.trim_start_matches(SPACE))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers are Helm's.
    #[test]
    fn each_form_has_its_edges() {
        for (range, inside, outside) in [
            ("1.2.3", "v1.2.3+a", "1.2.4"),
            ("1.2", "1.2.9", "1.3.0"),
            ("*", "9.0.0", "9.0.0-rc.1"),
            (">=1.19-0", "1.30.2-eks.1", "1.18.9"),
            (">=1.19", "1.19.0", "1.30.2-eks.1"),
            (">=1-0 <2", "2.0.0-a", "2.0.0"),
            (">1.2", "1.3.0", "1.2.9"),
            ("<= 1.x", "1.9.9", "2.0.0"),
            ("!=1.2", "1.3.0", "1.2.5"),
            ("~1.2.3", "1.2.9", "1.3.0"),
            ("~>1", "1.9.0", "2.0.0"),
            ("~0.0.0", "3.0.0", "3.0.0-a"),
            ("^1.2", "1.9.0", "1.1.0"),
            ("^0.2.3", "0.2.9", "0.3.0"),
            ("^0.0.3", "0.0.3", "0.0.4"),
            ("1.2 - 1.4", "1.4.9", "1.5.0"),
            ("<1 || >=2, <3", "2.5.0", "1.5.0"),
        ] {
            let allows = |version| VersionRange::parse(range).unwrap().allows(&Version::parse(version).unwrap());
            assert!(allows(inside) && !allows(outside), "{range}");
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", " ", "1 ||", ">=1,", ">=1<2", "==1", "latest", "1x", "1.2.3.4", ">1 - 2", "1 -2", "1-01"] {
            assert!(VersionRange::parse(text).is_err(), "{text}");
        }
    }
}
