//! The lines that show how one field changes. Each starts with `-`, `+` or a space.

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::chart::from_json;
use crate::render::{CHANGED_MASK, ChangeKind, FieldChange};
use manifestry_value::{MASK, Origin, Path, Source, Step};

/// Lines around a change within a text.
const CONTEXT: usize = 2;
/// A longer line is shown only around what differs.
const LONG_LINE: usize = 200;

pub(super) fn of_field(field: &FieldChange) -> Vec<String> {
    let key = match Path::parse(&field.path).ok().and_then(|mut path| path.steps.pop()) {
        Some(Step::Key(key)) => Some(key),
        _ => None,
    };
    let written = |value: &Value| {
        as_yaml(&match &key {
            Some(key) => Value::from_iter([(key.as_str(), value.clone())]),
            None => Value::from_iter([value.clone()]),
        })
    };
    match (&field.from, &field.to) {
        _ if field.change == ChangeKind::Reordered => vec![" (its items are in another order)".into()],
        (Some(from), Some(to)) if from == to && from == MASK => between(&written(from), &written(&CHANGED_MASK.into())),
        // A text holds secrets, and only those differ.
        (Some(from), Some(to)) if from == to => vec![format!(" {CHANGED_MASK}")],
        (Some(Value::String(from)), Some(Value::String(to))) if from.contains('\n') && to.contains('\n') => {
            between(from, to)
        }
        (from, to) => {
            let [from, to] = [from, to].map(|side| side.as_ref().map(written).unwrap_or_default());
            between(&from, &to)
        }
    }
}

fn as_yaml(value: &Value) -> String {
    from_json(value, &Origin::start_of(&Source::of(""))).to_yaml().unwrap_or_else(|_| value.to_string())
}

pub(super) fn between(old: &str, new: &str) -> Vec<String> {
    let (diff, mut lines) = (TextDiff::from_lines(old, new), Vec::new());
    for (index, group) in diff.grouped_ops(CONTEXT).iter().enumerate() {
        lines.extend((index > 0).then(|| " …".to_owned()));
        for change in group.iter().flat_map(|it| diff.iter_changes(it)) {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            lines.push(format!("{sign}{}", change.value().trim_end_matches('\n')));
        }
    }
    for at in 1..lines.len() {
        let (removed, added) = (&lines[at - 1], &lines[at]);
        if removed.starts_with('-') && added.starts_with('+') && removed.len().min(added.len()) > LONG_LINE {
            let [removed, added] = around_difference([&removed[1..], &added[1..]]);
            (lines[at - 1], lines[at]) = (format!("-{removed}"), format!("+{added}"));
        }
    }
    lines
}

fn around_difference(texts: [&str; 2]) -> [String; 2] {
    const KEPT: usize = 50;
    let [old, new] = texts.map(str::as_bytes);
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    texts.map(|text| {
        let start = text.floor_char_boundary(head.saturating_sub(KEPT));
        let end = text.ceil_char_boundary(text.len() - tail.saturating_sub(KEPT));
        let mark = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len()))
    })
}

#[test]
fn a_long_line_is_shown_around_what_differs() {
    let text = |middle| format!("{0}{middle}{0}", "é".repeat(200));
    let side = "é".repeat(25);
    assert_eq!(between(&text("a"), &text("bb")), [format!("-…{side}a{side}…"), format!("+…{side}bb{side}…")]);
}
