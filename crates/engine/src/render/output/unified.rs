//! The unified diff of one object's YAML, as text and as numbered lines.

use std::ops::Range;

use crate::model::ObjectId;
use manifestry_value::Node;

/// Changed lines that are near each other, with those around them.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    /// `Kind/namespace/name`
    pub object: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiffLine {
    /// Its number on each side that has it, from 1.
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Its place in the diff's text, without its sign and its line end.
    pub text: Range<usize>,
}

/// Adds the diff to `out`, and gives its hunks.
pub(super) fn write(out: &mut String, id: &ObjectId, old: Option<&Node>, new: Option<&Node>) -> Vec<Hunk> {
    let parts = [Some(&id.kind), id.namespace.as_ref(), Some(&id.name)];
    let name = parts.into_iter().flatten().map(|part| part.escape_debug().to_string()).collect::<Vec<_>>().join("/");
    let file = |side: Option<&Node>, prefix: &str| side.map_or("/dev/null".to_owned(), |_| format!("{prefix}/{name}"));
    let text = |side: Option<&Node>| side.and_then(|object| object.to_yaml().ok()).unwrap_or_default();
    let (before, after) = (text(old), text(new));
    let (diff, mut hunks) = (similar::TextDiff::from_lines(&before, &after), Vec::new());
    for hunk in diff.unified_diff().iter_hunks() {
        if hunks.is_empty() {
            *out += &format!("--- {}\n+++ {}\n", file(old, "a"), file(new, "b"));
        }
        *out += &format!("{}\n", hunk.header());
        let lines = hunk.iter_changes().map(|change| {
            let [old, new] = [change.old_index(), change.new_index()].map(|index| Some(index? + 1));
            let sign = if old.is_none() {
                "+"
            } else if new.is_none() {
                "-"
            } else {
                " "
            };
            let start = out.len() + sign.len();
            out.extend([sign, change.value().trim_end_matches('\n'), "\n"]);
            DiffLine { old, new, text: start..out.len() - 1 }
        });
        hunks.push(Hunk { object: name.clone(), lines: lines.collect() });
    }
    hunks
}

#[test]
fn the_numbered_lines_are_those_of_the_text() {
    use manifestry_value::{Extent, Source, parse};
    let tree = |last| {
        parse(&Source::of(format!("{{kind: A, metadata: {{name: x}}, a: 1, b: 2, c: {last}}}")), &mut Extent::default())
    };
    let (old, new, mut text) = (tree(3).unwrap(), tree(4).unwrap(), String::new());
    let hunks = write(&mut text, &crate::render::object::id(&new), Some(&old), Some(&new));
    assert_eq!(text, "--- a/A/x\n+++ b/A/x\n@@ -3,4 +3,4 @@\n   name: x\n a: 1\n b: 2\n-c: 3\n+c: 4\n");
    let lines = Vec::from_iter(hunks[0].lines[2..].iter().map(|line| (line.old, line.new, &text[line.text.clone()])));
    assert_eq!(lines, [(Some(5), Some(5), "b: 2"), (Some(6), None, "c: 3"), (None, Some(6), "c: 4")]);
}
