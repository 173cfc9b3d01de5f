//! Random edits of a document, against a model that remembers who last changed each value.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{prod, web};
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(every_fields_credit_is_that_of_a_simple_model);

const KEYS: [&str; 5] = ["a", "b", "c", "d", "e"];
const VALUES: [&str; 3] = ["red", "green", "blue"];
const AUTHORS: [&str; 3] = ["Zoe", "Ada", "Bob"];

#[derive(Clone, Debug)]
enum Edit {
    Set(usize, usize),
    Remove(usize),
    Comment(usize),
    Quote(usize),
    Swap(usize, usize),
    /// To the text of that many writes ago.
    Revert(usize),
}

#[derive(Clone, Default)]
struct Entry {
    key: &'static str,
    value: &'static str,
    comments: usize,
    is_quoted: bool,
}

fn edit() -> impl Strategy<Value = Edit> {
    let place = || 0..KEYS.len();
    prop_oneof![
        3 => (place(), 0..VALUES.len()).prop_map(|(key, value)| Edit::Set(key, value)),
        1 => place().prop_map(Edit::Remove),
        2 => place().prop_map(Edit::Comment),
        1 => place().prop_map(Edit::Quote),
        2 => (place(), place()).prop_map(|(one, other)| Edit::Swap(one, other)),
        1 => (1..5_usize).prop_map(Edit::Revert),
    ]
}

fn apply(edit: &Edit, entries: &mut Vec<Entry>, earlier: &[Vec<Entry>]) {
    let count = entries.len();
    match *edit {
        Edit::Set(key, value) => match entries.iter_mut().find(|it| it.key == KEYS[key]) {
            Some(entry) => entry.value = VALUES[value],
            None => entries.insert(0, Entry { key: KEYS[key], value: VALUES[value], ..Entry::default() }),
        },
        Edit::Remove(at) if count > 1 => _ = entries.remove(at % count),
        Edit::Remove(_) => {}
        Edit::Comment(at) => entries[at % count].comments = (entries[at % count].comments + 1) % 3,
        Edit::Quote(at) => entries[at % count].is_quoted ^= true,
        Edit::Swap(one, other) => entries.swap(one % count, other % count),
        Edit::Revert(back) => entries.clone_from(&earlier[earlier.len().saturating_sub(back + 1)]),
    }
}

fn text(entries: &[Entry]) -> String {
    let mut lines = Vec::new();
    for Entry { key, value, comments, is_quoted } in entries {
        lines.extend(std::iter::repeat_n(format!("# {key}: {value}"), *comments));
        lines.push(if *is_quoted { format!("{key}: '{value}'") } else { format!("{key}: {value}") });
    }
    prod(&Vec::from_iter(lines.iter().map(String::as_str)))
}

fn every_fields_credit_is_that_of_a_simple_model(backend: Backend) {
    let app = TestApp::start(backend);
    let write = (0..AUTHORS.len(), prop::collection::vec(edit(), 1..3), any::<bool>());
    let writes = prop::collection::vec(write, 80).new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let check = |record: usize, expected: &Value| {
        let explained = app.json(&format!("{SHOP}/renders/{record}/explain?path=data"));
        let credit = |field: &Value| {
            let by = &field["setBy"];
            (
                field["path"].as_str().unwrap().to_owned(),
                json!([field["value"], by["author"], by["revision"], by["line"]]),
            )
        };
        let found = Value::Object(explained["items"].as_array().unwrap().iter().map(credit).collect());
        assert_eq!(found, *expected, "record {record}");
    };

    let mut entries = vec![Entry { key: "a", value: "red", ..Entry::default() }];
    let (mut texts, mut models) = (Vec::<Vec<Entry>>::new(), Vec::new());
    let mut model = BTreeMap::<String, Value>::new();
    for (author, edits, is_checked_at_once) in writes {
        if let Some(last) = texts.last() {
            edits.iter().for_each(|edit| apply(edit, &mut entries, &texts));
            if text(&entries) == text(last) {
                continue;
            }
        }
        texts.push(entries.clone());
        let (sent, author) = (text(&entries), AUTHORS[author]);
        app.try_apply(&format!("&author={author}"), &[&sent, &web("'${{ values }}'"), &shop_application()]).expect(200);

        let credit = |Entry { key, value, .. }: &Entry| {
            let line = sent.lines().position(|line| line.starts_with(&format!("    {key}: "))).unwrap() + 1;
            let path = format!("data.{key}");
            let kept = model.get(&path).filter(|known| known[0] == *value).cloned();
            (path, kept.unwrap_or_else(|| json!([value, author, texts.len(), line])))
        };
        model = entries.iter().map(credit).collect();
        models.push(json!(model));
        if is_checked_at_once {
            check(texts.len(), &json!(model));
        }
    }
    assert!(models.len() > 50);
    models.iter().enumerate().for_each(|(at, model)| check(at + 1, model));
    app.database.verify(&[]).unwrap();
}
