//! From a render to the texts of its documents.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::json;

use super::{PLACEHOLDER, escaped};
use crate::chart::from_json;
use crate::model::{Commit, Diagnostic, DocumentKey, Finding, Kind, Name, Prerendered, Provenance, Report, Spot};
use crate::render::{Manifests, object, secrets};
use manifestry_value::{Fault, Findings, Key, Map, Node, Origin, Place, Source, Value};

/// One application, as a client has rendered it.
pub struct Prerendering<'a> {
    pub key: &'a DocumentKey,
    pub kubernetes: Option<&'a str>,
    /// It is left out unless it is a valid namespace.
    pub target_namespace: &'a str,
    /// Whether its objects define other applications.
    pub is_parent: bool,
    pub is_root: bool,
    /// The application whose objects define it, as `CLUSTER/NAME`.
    pub made_by: Option<&'a str>,
    /// Nothing if its render gave no objects.
    pub manifests: Option<&'a Manifests>,
    /// The same objects with more masked in them. Whatever is secret or another text there is secret.
    pub shown: Option<&'a Manifests>,
    pub report: &'a Report,
    /// Why the objects must never be delivered, besides any errors.
    pub history_only: &'a [Diagnostic],
    pub blame: Blame<'a>,
}

/// What the commits that are being applied have changed.
#[derive(Clone, Copy)]
pub struct Blame<'a> {
    /// The one that last changed this line of this file, if any did.
    pub of_line: &'a (dyn Fn(&str, u32) -> Option<&'a Commit> + Sync),
    /// The one to credit with any other change.
    pub otherwise: Option<&'a Commit>,
}

impl Blame<'_> {
    pub fn none() -> Self {
        Blame { of_line: &|_, _| None, otherwise: None }
    }
}

#[derive(Default)]
struct Packer {
    secrets: Map,
    /// How many secrets have had each name.
    names: HashMap<String, usize>,
    files: IndexSet<Arc<str>>,
    spots: IndexSet<Spot>,
    fields: Vec<Vec<usize>>,
}

impl Prerendering<'_> {
    /// The application's text, after that of its sensitive set if it needs one.
    pub fn documents(&self) -> Result<Vec<String>, Fault> {
        let mut objects = self.manifests.map_or(&[][..], Manifests::objects).to_vec();
        secrets::mark(&mut objects, &mut secrets::Lines::default(), &mut Findings::default());
        objects
            .iter_mut()
            .zip(self.shown.into_iter().flat_map(Manifests::objects))
            .for_each(|(it, shown)| mark_like(it, shown));
        let mut packer = Packer::default();
        let objects = Vec::from_iter(objects.iter().map(|it| packer.node(it, &object::label(it), &Place::Root)));
        let provenance = json!(packer.provenance(self.report, self.blame)).to_string();

        let findings = |all: &[Diagnostic]| (!all.is_empty()).then(|| Vec::from_iter(all.iter().map(Finding::from)));
        let (name, namespace, labels) = (&self.key.name, &self.key.namespace, self.labels());
        let mut application = tree(&json!({
            "apiVersion": "manifestry/v1",
            "kind": Kind::Application,
            "metadata": {
                "name": name,
                "namespace": namespace,
                "labels": (!labels.is_empty()).then_some(labels),
            },
            "spec": {
                "kubernetes": self.kubernetes,
                "targetNamespace": Name::parse_namespace(self.target_namespace).ok(),
                "prerendered": {
                    "secrets": (!packer.secrets.is_empty()).then_some(name),
                    "errors": findings(&self.report.errors),
                    "historyOnly": findings(self.history_only),
                },
            },
        }));
        let at = &application.origin.clone();
        let own = application.get_mut("spec").and_then(|spec| spec.get_mut("prerendered")?.as_map_mut());
        let last = [("objects", Node::list(objects, at)), ("provenance", Node::string(provenance, at))];
        own.into_iter().for_each(|own| own.extend(last.clone().map(|(name, value)| (Key::new(name, at), value))));

        let mut texts = Vec::new();
        if !packer.secrets.is_empty() {
            let mut set = tree(&json!({
                "apiVersion": "manifestry/v1",
                "kind": Kind::ParameterSet,
                "metadata": {"name": name, "namespace": namespace},
                "spec": {"sensitive": true},
            }));
            if let Some(spec) = set.get_mut("spec").and_then(Node::as_map_mut) {
                spec.insert(Key::new("values", at), Node::map(packer.secrets, at));
            }
            texts.push(set.to_yaml_as_written()?);
        }
        texts.push(application.to_yaml_as_written()?);
        Ok(texts)
    }

    fn labels(&self) -> BTreeMap<&str, &str> {
        let (cluster, parent) = self.made_by.and_then(|id| id.split_once('/')).unzip();
        let labels = [
            (Prerendered::NOT_RENDERED, self.manifests.is_none().then_some("true")),
            (Prerendered::PARENT, self.is_parent.then_some("true")),
            (Prerendered::ROOT, self.is_root.then_some("true")),
            (Prerendered::MADE_BY, parent),
            (Prerendered::MADE_IN, cluster.filter(|it| self.key.namespace.as_ref().map(Name::as_str) != Some(*it))),
        ];
        labels.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

fn mark_like(node: &mut Node, shown: &Node) {
    let is_shared = match (&node.value, &shown.value) {
        (Value::List(own), Value::List(other)) => Arc::ptr_eq(own, other),
        (Value::Map(own), Value::Map(other)) => Arc::ptr_eq(own, other),
        _ => false,
    };
    match &mut node.value {
        _ if is_shared => {}
        Value::Scalar(own) => own.secret |= shown.as_scalar().is_none_or(|it| it.secret || it.text != own.text),
        Value::List(items) => {
            Arc::make_mut(items).iter_mut().zip(shown.children()).for_each(|(it, shown)| mark_like(it, shown))
        }
        Value::Map(entries) => {
            Arc::make_mut(entries).values_mut().zip(shown.children()).for_each(|(it, shown)| mark_like(it, shown))
        }
    }
}

/// Without the entries that are null.
fn tree(json: &serde_json::Value) -> Node {
    let mut tree = from_json(json, &Origin::start_of(&Source::of("")));
    tree.for_each_mut(&mut |node| node.as_map_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null())));
    tree
}

impl Packer {
    /// A copy with placeholders. It notes where each field was written.
    fn node(&mut self, node: &Node, object: &str, place: &Place<'_>) -> Node {
        if Prerendered::is_field(node) {
            let via = node.trail().into_iter().flat_map(|trail| &trail.via);
            let spot = |it: &Origin| Some(self.spot(it.source.file()?, it.line_in_input(), it.column));
            let spots = IndexSet::<_>::from_iter([&node.origin].into_iter().chain(via).filter_map(spot));
            self.fields.push(spots.into_iter().take(Provenance::MOST_STEPS).collect());
        }
        match &node.value {
            Value::Scalar(scalar) if must_hide(&scalar.text, scalar.secret) => {
                Node::string(self.hide(node, format!("{object} {place}")), &node.origin)
            }
            Value::Scalar(_) => Node::new(node.value.clone(), node.origin.clone()),
            Value::List(items) => {
                let items = items.iter().enumerate().map(|(at, item)| self.node(item, object, &place.index(at)));
                Node::list(items.collect(), &node.origin)
            }
            Value::Map(entries) => {
                let entry = |(key, value): (&Key, &Node)| {
                    let text = match must_hide(&key.text, key.secret) {
                        true => {
                            self.hide(&Node::string(key.text.clone(), &key.origin), format!("{object} {place} key"))
                        }
                        false => key.text.to_string(),
                    };
                    (Key::new(text, &key.origin), self.node(value, object, &place.key(key)))
                };
                Node::map(entries.iter().map(entry).collect(), &node.origin)
            }
        }
    }

    /// Gives the placeholder.
    fn hide(&mut self, secret: &Node, mut name: String) -> String {
        name.truncate(name.floor_char_boundary(200));
        let count = self.names.entry(name.clone()).or_default();
        let mut unique = name.clone();
        while self.secrets.contains_key(unique.as_str()) {
            *count += 1;
            unique = format!("{name} {}", *count + 1);
        }
        self.secrets.insert(Key::new(&unique, &secret.origin), escaped(secret));
        format!("{PLACEHOLDER}{unique}")
    }

    fn spot(&mut self, file: &str, line: u32, column: u32) -> usize {
        let file = self.files.get_index_of(file).unwrap_or_else(|| self.files.insert_full(file.into()).0);
        self.spots.insert_full((file, line, column)).0
    }

    fn provenance(&mut self, report: &Report, blame: Blame<'_>) -> Provenance {
        let mut spot = |it: &Diagnostic| {
            let source = it.source.as_ref()?;
            Some(self.spot(source.file.as_ref()?, source.line, source.column))
        };
        let errors = report.errors.iter().map(&mut spot).collect();
        let warnings = report.warnings.iter().map(|it| (it.into(), spot(it))).collect();
        let mut commits = IndexSet::<&Commit>::from_iter(blame.otherwise);
        let blamed = self.spots.iter().enumerate().filter_map(|(spot, (file, line, _))| {
            Some((spot, commits.insert_full((blame.of_line)(&self.files[*file], *line)?).0))
        });
        Provenance {
            blame: blamed.collect(),
            commit: blame.otherwise.map(|_| 0),
            commits: commits.into_iter().cloned().collect(),
            files: self.files.iter().map(ToString::to_string).collect(),
            spots: self.spots.iter().copied().collect(),
            fields: std::mem::take(&mut self.fields),
            errors,
            warnings,
        }
    }
}

/// A text that could pass for a placeholder is kept as secrets are, so none needs an escape.
fn must_hide(text: &str, is_secret: bool) -> bool {
    is_secret || text.starts_with(PLACEHOLDER) || text.starts_with("ENC[")
}
