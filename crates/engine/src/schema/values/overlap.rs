//! Whether the keys of one of `patternProperties` match another too, as far as the patterns' first letters tell.

use regex::Regex;

#[derive(Debug, PartialEq)]
pub(super) enum Overlap {
    Never,
    Perhaps,
    Always,
}

/// Whether a key that matches `own` also matches `other`.
pub(super) fn overlap(own: &Regex, other: &Regex) -> Overlap {
    let (start, other_start) = (fixed_start(own.as_str()), fixed_start(other.as_str()));
    let open = other.as_str().strip_suffix(".*$").filter(|rest| !rest.ends_with('\\')).unwrap_or(other.as_str());
    let looks_ahead = ["$", r"\b", r"\B", r"\z"].iter().any(|assertion| open.contains(assertion));
    if own.as_str() == other.as_str() || !looks_ahead && other.is_match(start) {
        Overlap::Always
    } else if start.starts_with(other_start) || other_start.starts_with(start) {
        Overlap::Perhaps
    } else {
        Overlap::Never
    }
}

/// What every key that matches begins with.
fn fixed_start(pattern: &str) -> &str {
    let Some(rest) = pattern.strip_prefix('^').filter(|rest| !rest.contains('|')) else { return "" };
    let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && !"-_/".contains(letter));
    let (start, after) = rest.split_at(end.unwrap_or(rest.len()));
    if after.starts_with(['*', '?', '{']) { &start[..start.len().saturating_sub(1)] } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_certain_is_never_or_always() {
        for (own, other, expected) in [
            ("^web-", ".*", Overlap::Always),
            ("-db$", "^.*$", Overlap::Always),
            ("^web-[a-z]+$", "^web", Overlap::Always),
            ("^web-", "^db-", Overlap::Never),
            ("^web", "^web-", Overlap::Perhaps),
            ("^web-", "^web-$", Overlap::Perhaps),
            ("^web-", "-db$", Overlap::Perhaps),
            ("^ab?", "^ac", Overlap::Perhaps),
            ("^a|^b", "^b", Overlap::Perhaps),
        ] {
            assert_eq!(overlap(&Regex::new(own).unwrap(), &Regex::new(other).unwrap()), expected, "{own} {other}");
        }
    }
}
