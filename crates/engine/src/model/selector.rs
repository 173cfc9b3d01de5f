//! Kubernetes labels and their selectors.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;

pub type Labels = BTreeMap<String, String>;

/// Requirements that must all hold, as in `env=prod,tier in (web,api),!legacy`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct LabelSelector(Vec<Requirement>);

#[derive(Clone, Debug)]
struct Requirement {
    key: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl LabelSelector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.matches_by(|key| labels.get(key).map(String::as_str))
    }

    pub fn matches_by<'a>(&self, value_of: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.iter().all(|Requirement { key, test }| {
            let value = value_of(key);
            let number = || value.and_then(|value| value.parse::<i64>().ok());
            match test {
                Test::Exists => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => value.is_some_and(|value| values.iter().any(|it| it == value)),
                Test::NotIn(values) => value.is_none_or(|value| values.iter().all(|it| it != value)),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }
}

impl FromStr for LabelSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut in_list = false;
        let parts = text.split(|c| {
            in_list = (in_list || c == '(') && c != ')';
            c == ',' && !in_list
        });
        let advice = "write key=value, key!=value, key in (a,b), key notin (a,b), key or !key";
        let parse = |part: &str| requirement(part.trim()).ok_or(format!("{part:?} is not a label selector: {advice}"));
        parts.map(parse).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for LabelSelector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

fn requirement(text: &str) -> Option<Requirement> {
    let (negated, text) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest.trim_start()));
    let (key, rest) = text.split_at(text.find(|c| !is_label_char(c) && c != '/').unwrap_or(text.len()));
    let rest = rest.trim_start();
    let test = if negated {
        rest.is_empty().then_some(Test::Absent)?
    } else if rest.is_empty() {
        Test::Exists
    } else if let Some(rest) = rest.strip_prefix("!=") {
        Test::NotIn(vec![value(rest)?])
    } else if let Some(rest) = rest.strip_prefix("==").or(rest.strip_prefix('=')) {
        Test::In(vec![value(rest)?])
    } else if let Some(rest) = rest.strip_prefix('>') {
        Test::Above(rest.trim().parse().ok()?)
    } else if let Some(rest) = rest.strip_prefix('<') {
        Test::Below(rest.trim().parse().ok()?)
    } else if let Some(rest) = rest.strip_prefix("notin") {
        Test::NotIn(values(rest)?)
    } else {
        Test::In(values(rest.strip_prefix("in")?)?)
    };
    (!key.is_empty()).then(|| Requirement { key: key.into(), test })
}

fn values(text: &str) -> Option<Vec<String>> {
    text.trim().strip_prefix('(')?.strip_suffix(')')?.split(',').map(value).collect()
}

fn value(text: &str) -> Option<String> {
    text.trim().chars().all(is_label_char).then(|| text.trim().into())
}

fn is_label_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_match_as_in_kubernetes() {
        let labels = Labels::from([("env".into(), "prod".into()), ("example.com/size".into(), "3".into())]);
        for (selector, matches) in [
            ("", true),
            ("env=prod", true),
            ("env == prod , example.com/size", true),
            ("env=dev", false),
            ("env=", false),
            ("env!=prod", false),
            ("tier!=web", true),
            ("env in (dev, prod),!tier", true),
            ("env notin (dev,prod)", false),
            ("tier notin (web)", true),
            ("!env", false),
            ("example.com/size>2", true),
            ("env<2", false),
        ] {
            assert_eq!(selector.parse::<LabelSelector>().unwrap().matches(&labels), matches, "{selector}");
        }
    }

    #[test]
    fn malformed_selectors_are_refused() {
        for selector in ["=a", "a,", "a in b", "a in (b", "!a=b", "a=b=c", "a b", "a>x", "é"] {
            assert!(selector.parse::<LabelSelector>().is_err(), "{selector}");
        }
    }
}
