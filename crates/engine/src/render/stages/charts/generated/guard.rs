//! The hazard `secret-changed`: finds the fields of Secrets that differ from the record before, and why they do.

use std::collections::{HashMap, HashSet};

use super::Keeper;
use super::judge::Judge;
use super::state::State;
use crate::render::secret_data::data;
use crate::render::stages::check::Previous;
use crate::render::{Manifests, object};
use manifestry_value::{Code, Fault, Findings, Node};

/// What is known of a change besides its result.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub stored: Option<&'a State>,
    pub is_restored: bool,
    pub is_repeated: bool,
}

impl Keeper {
    pub fn guard_secrets(&self, previous: &dyn Previous, now: &Manifests, change: Change<'_>, findings: &mut Findings) {
        let stored = change.stored.map_or(&[][..], |state| &state.values);
        let is_idle = self.used.is_empty() && stored.is_empty() && !change.is_repeated && !previous.is_live();
        if is_idle || self.rotation.is_some() {
            return;
        }
        let before = changed_secrets(previous, now);
        if before.is_empty() && !previous.is_live() {
            return;
        }
        let objects = object::unlisted(now.objects());
        if previous.is_live() {
            self.guard_hooks(&before, &objects, findings);
        }
        let secrets = objects.iter().filter(|it| object::is_secret(it));
        let mut by_name = HashMap::<_, Vec<_>>::new();
        secrets.for_each(|secret| by_name.entry(metadata(secret, "name")).or_default().push(secret));
        let judge = Judge::new(self, stored, change);
        for old in &before {
            let named = by_name.get(&metadata(old, "name")).map_or(&[][..], Vec::as_slice);
            let namespace = metadata(old, "namespace");
            let unplaced = || named.iter().find(|new| namespace.is_none() || metadata(new, "namespace").is_none());
            let new = named.iter().find(|new| metadata(new, "namespace") == namespace).or_else(unplaced);
            match new.filter(|_| metadata(old, "name").is_some()) {
                Some(new) if previous.is_live() => compare_with_live(old, new, findings),
                Some(new) => judge.compare(old, new, findings),
                // A release under another name has other Secrets, and so other passwords.
                None if previous.is_live() && self.fields.iter().any(|it| it.is_new_secret()) => {
                    let message = format!(
                        "the live release has {}, and the chart generates another Secret in its place; \
                         give the instance the release's name and values",
                        object::label(old)
                    );
                    findings
                        .hazard(Fault { object: Some(object::label(old)), ..Fault::new(Code::SecretChanged, message) });
                }
                None => {}
            }
        }
    }

    /// `helm get manifest` prints no hooks, and `hooks: none` publishes none, but a hook's Secret is live all the same.
    fn guard_hooks(&self, live: &[Node], now: &[Node], findings: &mut Findings) {
        let is_hook = |it: &&Node| {
            object::is_secret(it)
                && object::metadata(it, "annotations").is_some_and(|all| all.get("helm.sh/hook").is_some())
        };
        let only_in = |these: &[Node], others: &[Node]| {
            let others = HashSet::<_>::from_iter(others.iter().map(object::label));
            Vec::from_iter(these.iter().filter(is_hook).map(object::label).filter(|it| !others.contains(it)))
        };
        let is_generated =
            |label: &String| self.fields.iter().any(|it| it.is_new_secret() && it.field.object == *label);
        let unseen = only_in(now, live).into_iter().filter(is_generated);
        let unseen =
            unseen.map(|it| (it, "gets a new generated value; add what `helm get hooks` prints to the live objects"));
        let left_out = only_in(live, now)
            .into_iter()
            .map(|it| (it, "is left out, so its values are not kept; write `hooks: install`"));
        for (label, problem) in unseen.chain(left_out) {
            let fault = Fault::new(Code::SecretChanged, format!("{label}, which is a hook, {problem}"));
            findings.hazard(Fault { object: Some(label), ..fault });
        }
    }
}

pub(super) fn metadata<'a>(object: &'a Node, field: &str) -> Option<&'a str> {
    object::metadata(object, field)?.text()
}

/// Only those whose text differs are parsed.
fn changed_secrets(previous: &dyn Previous, now: &Manifests) -> Vec<Node> {
    fn secrets(yaml: &str) -> impl Iterator<Item = &str> {
        let objects = yaml.strip_suffix('\n').unwrap_or(yaml).split("\n---\n");
        objects.filter(|text| text.starts_with("kind: Secret\n") || text.contains("\nkind: Secret"))
    }
    let mut found = match previous.is_live() {
        true => previous.objects().to_vec(),
        false => {
            let same = HashSet::<_>::from_iter(secrets(now.yaml()));
            let texts = secrets(previous.yaml()).filter(|text| !same.contains(text));
            let parsed = texts.filter_map(|text| Manifests::from_record(&format!("{text}\n"), &[]).ok());
            parsed.flat_map(|it| it.objects().to_vec()).collect()
        }
    };
    found.retain(object::is_secret);
    found
}

/// Nothing says what a live release generated, so every difference counts.
fn compare_with_live(old: &Node, new: &Node, findings: &mut Findings) {
    let (before, after) = (data(old), data(new));
    for (key, datum) in &after {
        let is_stand_in = findings.suppresses() && datum.sources().any(|source| source.is_sensitive());
        match before.get(key) {
            None => findings.hazard(datum.hazard(new, "is not in the live release")),
            Some(was) if was.bytes != datum.bytes && !is_stand_in => {
                findings.hazard(datum.hazard(new, "differs from the live release's; give the live one as a value"))
            }
            Some(_) => {}
        }
    }
    for (_, datum) in before.iter().filter(|(key, _)| !after.contains_key(*key)) {
        findings.hazard(datum.hazard(new, "is in the live release, and would be removed"));
    }
}
