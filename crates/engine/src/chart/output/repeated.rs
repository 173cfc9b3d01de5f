//! Keys that a template prints twice. YAML keeps the last, and what the first held is gone.

use std::collections::HashMap;

use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_value::Node;

/// Each value of `map` that a later one replaces, with the one that counts.
pub(super) fn replaced_entries<'y, 'a>(map: &'y Yaml<'a>) -> Vec<(&'y Yaml<'a>, &'y Yaml<'a>)> {
    const FEW: usize = 24;
    let text = |key: &'y Yaml<'a>| if let Kind::Scalar(text, _) = &key.kind { &**text } else { "" };
    // Nearly every map is small and has none, which this finds without allocating.
    let repeats = |(index, (key, _))| map.entries().take(index).any(|(earlier, _)| text(earlier) == text(key));
    if map.entries().nth(FEW).is_none() && !map.entries().enumerate().any(repeats) {
        return Vec::new();
    }
    let (mut last, mut replaced) = (HashMap::new(), Vec::new());
    for (key, value) in map.entries().rev() {
        let kept = *last.entry(text(key)).or_insert(value);
        // What `<<` brought from an anchor above is there to be replaced.
        if !std::ptr::eq(kept, value) && key.range.start >= map.range.start {
            replaced.push((value, kept));
        }
    }
    replaced
}

/// The first of the user's values in `replaced` that `kept` does not have in the same place.
///
/// One that gives way to another of the user's values is not lost, since charts rank their values in this way.
pub(super) fn lost<'n>(
    replaced: &Yaml<'_>,
    kept: Option<&Yaml<'_>>,
    users_value: &dyn Fn(&Yaml<'_>) -> Option<&'n Node>,
) -> Option<&'n Node> {
    match &replaced.kind {
        Kind::Scalar(text, _) => {
            let is_same = |kept: &Yaml<'_>| matches!(&kept.kind, Kind::Scalar(other, _) if other == text);
            users_value(replaced).filter(|_| !kept.is_some_and(|kept| is_same(kept) || users_value(kept).is_some()))
        }
        Kind::List(items) => {
            let others = if let Some(Kind::List(others)) = kept.map(|kept| &kept.kind) { &others[..] } else { &[] };
            items.iter().enumerate().find_map(|(index, item)| lost(item, others.get(index), users_value))
        }
        Kind::Map(_) => {
            let others = kept.iter().flat_map(|kept| kept.entries()).map(|(key, value)| (yaml::key_text(key), value));
            let others = HashMap::<_, _>::from_iter(others);
            replaced
                .entries()
                .find_map(|(key, value)| lost(value, others.get(&yaml::key_text(key)).copied(), users_value))
        }
    }
}
