//! Guesses what a chart's new version calls a value that it no longer has.

use std::collections::BTreeSet;

use manifestry_value::{Node, Path, Step, Text};

/// Of each version's defaults.
const MOST_KEYS: usize = 50_000;

/// The key among the `new` defaults, and not among the `old`, whose path has the most words of `path`.
pub(super) fn likely_name(path: &[Text], old: &Node, new: &Node) -> Option<Path> {
    let (last, was) = (path.last()?, at(old, path));
    let (own, all) = (words(std::slice::from_ref(last)), words(path));
    let (mut waiting, mut best) = (vec![(Vec::<Text>::new(), new)], None);
    for _ in 0..MOST_KEYS {
        let Some((keys, node)) = waiting.pop() else { break };
        waiting.extend(node.entries().map(|(key, it)| ([&keys[..], std::slice::from_ref(&key.text)].concat(), it)));
        let is_other_shape = was.is_some_and(|was| !was.is_null() && was.as_map().is_some() != node.as_map().is_some());
        let Some(key) = keys.last().filter(|_| !is_other_shape && at(old, &keys).is_none()) else { continue };
        let [key, whole] = [std::slice::from_ref(key), &keys].map(words);
        let has_default = was.is_some_and(|was| was.same_as(node) && is_telling(was));
        let score = likeness(&own, &key) + likeness(&all, &whole) + if has_default { 60 } else { 0 };
        if score >= 100 && best.as_ref().is_none_or(|(most, _)| score > *most) {
            best = Some((score, keys));
        }
    }
    best.map(|(_, keys)| Path { steps: keys.into_iter().map(Step::Key).collect() })
}

pub(super) fn at<'a>(values: &'a Node, path: &[Text]) -> Option<&'a Node> {
    path.iter().try_fold(values, |node, key| node.get(key))
}

/// Many values have `false`, nothing or an empty map as their default.
fn is_telling(default: &Node) -> bool {
    default.children().next().is_some()
        || (default.as_bool().is_none() && default.text().is_some_and(|it| !it.is_empty()))
}

/// In lower case, and in the singular.
fn words(keys: &[Text]) -> BTreeSet<String> {
    let mut text = String::new();
    for char in keys.iter().flat_map(|key| key.chars().chain([' '])) {
        if char.is_uppercase() && !text.ends_with(char::is_uppercase) {
            text.push(' ');
        }
        text.push(char);
    }
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    words.map(|it| it.to_lowercase().trim_end_matches('s').to_owned()).collect()
}

/// From 0 to 100.
fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> usize {
    200 * one.intersection(other).count() / (one.len() + other.len()).max(1)
}

#[test]
fn a_value_is_found_where_it_moved_or_under_a_like_name() {
    use manifestry_value::{Extent, Source, parse};
    let read = |text: &str| parse(&Source::of(text), &mut Extent::default()).unwrap();
    let old = read("{replicaCount: 1, installCRDs: false, password: '', port: 6379, debug: false, ui: {port: 80}}");
    let new =
        read("{replicas: 1, crds: {install: false}, auth: {password: ''}, service: {port: 6379}, ui: {port: 80}}");
    for (path, now) in [
        ("replicaCount", Some("replicas")),
        ("installCRDs", Some("crds.install")),
        ("password", Some("auth.password")),
        ("port", Some("service.port")),
        ("debug", None),
    ] {
        assert_eq!(likely_name(&[path.into()], &old, &new).map(|it| it.to_string()).as_deref(), now);
    }
}
