//! Telling the differences between two applications that only follow from their namespaces.

use crate::render::object;
use manifestry_value::Node;
use manifestry_value::diff::Difference;

/// The namespaces of an old object and a new one, and those of their applications.
pub(super) struct Namespaces<'a> {
    objects: [&'a str; 2],
    applications: [&'a str; 2],
}

impl<'a> Namespaces<'a> {
    pub fn of(objects: [&'a Node; 2], applications: [&'a str; 2]) -> Self {
        let own = |at: usize| object::metadata(objects[at], "namespace").and_then(Node::text);
        Self { objects: [0, 1].map(|at| own(at).unwrap_or(applications[at])), applications }
    }

    /// Whether the new text is the old one with the new namespace, as in `db.staging.svc` and `db.production.svc`.
    pub fn explain(&self, difference: &Difference<'_>) -> bool {
        let Difference::Changed { from, to } = difference else { return false };
        // Folding a secret would say what it consists of.
        let [Some(from), Some(to)] = [from, to].map(|it| it.text().filter(|_| !it.holds_secret())) else {
            return false;
        };
        let moved = |text: &str, [old, new]: [&str; 2]| replace_word(text, old, new);
        let by_objects = moved(from, self.objects);
        from != to && (by_objects == to || [from, &by_objects].iter().any(|it| moved(it, self.applications) == to))
    }
}

/// With `other` wherever `word` stands, other than within a longer word.
pub(crate) fn replace_word(text: &str, word: &str, other: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(word).filter(|_| !word.is_empty()) {
        if !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric) {
            replaced.extend([&text[done..at], other]);
            done = at + word.len();
        }
    }
    replaced + &text[done..]
}
