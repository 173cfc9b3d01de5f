//! Gathers equal edits, so that a change that reaches many objects is read once.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::edits::Edit;
use super::pair::split;
use crate::render::{ChangeKind, replace_word};
use manifestry_value::{Path, Step};

/// The edits that just these applications have.
#[derive(Debug, Serialize)]
pub struct Section {
    pub applications: Vec<String>,
    pub edits: Vec<SharedEdit>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedEdit {
    pub change: ChangeKind,
    pub places: Vec<Place>,
    /// As the first object has them. Each starts with `-`, `+` or a space.
    pub lines: Vec<String>,
    /// Whether other objects have other text there: the name of their own application or cluster, or a checksum.
    pub varies: bool,
}

#[derive(Debug, Serialize)]
pub struct Place {
    /// Empty for whole objects. `[*]` stands for list items that differ from one object to the next.
    pub path: String,
    /// Each with its application.
    pub objects: Vec<(String, String)>,
}

pub(super) fn of(edits: Vec<Edit>) -> Vec<Section> {
    let (mut alike, mut essences) = (IndexMap::<_, Vec<Edit>>::new(), HashMap::new());
    for edit in edits {
        // Equal lines are one edit, even if they hold the name of only one of their applications.
        let essence = match Vec::from_iter(changed_lines(&edit).cloned()) {
            lines if lines.is_empty() => essence(&edit),
            lines => essences.entry(lines).or_insert_with(|| essence(&edit)).clone(),
        };
        alike.entry(essence).or_default().push(edit);
    }
    let mut sections = IndexMap::<_, Vec<SharedEdit>>::new();
    for edits in alike.into_values() {
        let applications = IndexSet::<_>::from_iter(edits.iter().map(|it| it.application.clone()));
        sections.entry(Vec::from_iter(applications)).or_default().push(shared(&edits));
    }
    sections.into_iter().map(|(applications, edits)| Section { applications, edits }).collect()
}

/// What two edits must have in common to be one.
fn essence(edit: &Edit) -> Vec<String> {
    let (cluster, name) = split(&edit.application);
    // Flux's applications are named `hr.NAMESPACE.NAME`.
    let own = |text: &str| without_word(&without_word(text, name.rsplit('.').next().unwrap_or(name)), cluster);
    let is_annotation = edit.path.contains("annotations");
    let line = |line: &String| {
        let start = line.trim_end_matches(|it: char| it.is_ascii_hexdigit());
        own(if is_annotation && line.len() - start.len() == 64 && start.ends_with(": ") { start } else { line })
    };
    match changed_lines(edit).next() {
        Some(_) => changed_lines(edit).map(line).collect(),
        None if edit.path.is_empty() => vec![own(&edit.object)],
        None => edit.lines.clone(),
    }
}

fn changed_lines(edit: &Edit) -> impl Iterator<Item = &String> {
    edit.lines.iter().filter(|line| !line.starts_with(' '))
}

fn shared(edits: &[Edit]) -> SharedEdit {
    let (first, mut places) = (&edits[0], IndexMap::<_, Vec<&Edit>>::new());
    edits.iter().for_each(|edit| places.entry(any_item(&edit.path)).or_default().push(edit));
    let place = |(pattern, edits): (String, Vec<&Edit>)| {
        let is_one = HashSet::<_>::from_iter(edits.iter().map(|it| &it.path)).len() == 1;
        let objects = IndexSet::<_>::from_iter(edits.iter().map(|it| (it.application.clone(), it.object.clone())));
        Place { path: if is_one { edits[0].path.clone() } else { pattern }, objects: Vec::from_iter(objects) }
    };
    SharedEdit {
        change: first.change,
        places: places.into_iter().map(place).collect(),
        lines: first.lines.clone(),
        varies: edits.iter().any(|it| changed_lines(it).ne(changed_lines(first))),
    }
}

/// With `[*]` for each container, and for each item that has only a number. Other items' names say what a value means.
fn any_item(path: &str) -> String {
    let Ok(mut parsed) = Path::parse(path) else { return path.to_owned() };
    let mut is_container = false;
    for step in &mut parsed.steps {
        let is_next = matches!(step, Step::Key(key) if key == "containers" || key == "initContainers");
        if matches!(step, Step::Index(_)) || std::mem::replace(&mut is_container, is_next) {
            (*step, is_container) = (Step::EveryItem, false);
        }
    }
    parsed.to_string()
}

/// With `*` wherever `word` stands, other than within a longer word.
pub fn without_word(text: &str, word: &str) -> String {
    replace_word(text, word, "*")
}

#[test]
fn two_applications_that_get_the_image_of_one_share_the_edit() {
    let edit = |application: &str| Edit {
        application: application.into(),
        object: "Deployment/web".into(),
        path: "image".into(),
        change: ChangeKind::Changed,
        lines: vec!["-image: acme/shop:1".into(), "+image: acme/shop:2".into()],
    };
    let sections = of(vec![edit("prod/shop"), edit("prod/draft")]);
    assert_eq!(Vec::from_iter(sections.iter().map(|it| it.applications.len())), [2]);
}
