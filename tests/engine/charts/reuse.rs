//! A chart renders the same whether or not it reuses its templates' calls, its converted defaults and its output's shapes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use manifestry_engine::chart::{
    Allowance, Chart, Files, KubeVersion, Outside, Release, Rendered, Request, Shapes, read_values,
};
use manifestry_value::{Fault, Findings, Node, Origin, Reading, Value};
use serde_json::{Value as Json, json};
use walkdir::WalkDir;

use super::METADATA;
use crate::grammar::{Dice, Grammar};
use crate::support::repository;

const DEFAULTS: &str = "word: hello\nown: mine\nmap: {a: 1, c: {d: null, e: [{f: null}]}}\nother: {b: 2, g: {}}\n";

impl Outside for Dice {
    fn now(&mut self) -> jiff::Timestamp {
        jiff::Timestamp::constant(1_700_000_000, 0)
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        bytes.fill_with(|| self.below(256) as u8);
        Ok(())
    }
}

/// Each line of the output, with all that is known of it.
fn lines(rendered: &Rendered) -> Vec<String> {
    let mut lines = Vec::new();
    for document in &rendered.documents {
        lines.extend([document.text.to_str().into_owned(), document.text.masked()]);
        for (at, found) in rendered.explain(document) {
            let nodes = found.values.iter().flat_map(|(value, overridden)| overridden.iter().chain([value]));
            let origins = found.templates.iter().chain(found.keys).chain(nodes.map(|node| &node.origin));
            let origins = Vec::from_iter(origins.map(Origin::to_string));
            lines.push(format!("{} {at}: {origins:?} {:?} {}", document.path, found.generated, found.is_secret));
        }
    }
    lines
}

/// All that is known of each key and value.
fn describe(node: &Node, lines: &mut Vec<String>) {
    node.for_each(&mut |node| {
        let keys = Vec::from_iter(node.entries().map(|(key, _)| key));
        let scalar = node.as_scalar().map(|it| (&it.text, it.style, it.secret));
        lines.push(format!("{scalar:?} {keys:?} {:?} {:?}", node.origin, node.trail()));
    });
}

/// The applications of one chart, each rendered with all that the others have left and with nothing.
struct Fleet<'a> {
    chart: &'a Chart,
    label: String,
    shapes: Shapes,
    last: Vec<Node>,
    rendered: usize,
    /// How many renders took a list or map from the one before.
    shared: usize,
}

impl<'a> Fleet<'a> {
    fn new(chart: &'a Chart, label: String) -> Self {
        Self { chart, label, shapes: Shapes::default(), last: Vec::new(), rendered: 0, shared: 0 }
    }

    fn assert_same(&mut self, name: &str, values: &Json, seed: u64) {
        let mut layers = read_values(values.to_string().as_bytes(), "mine.yaml".into()).unwrap();
        layers.iter_mut().for_each(|layer| hide_passwords(layer, false));
        let request = Request {
            release: Release { name: name.into(), namespace: "team".into(), is_upgrade: false },
            kubernetes: KubeVersion::default(),
            api_versions: &[],
            layers: &layers,
            settings: &[],
            checks_schema: seed.is_multiple_of(3),
            has_crds: false,
            keeps_objects: true,
            keeps_values: seed.is_multiple_of(2),
            fills_defaults: seed.is_multiple_of(5),
            shapes: Some(&self.shapes),
        };
        let [(objects, with), (_, without)] = [Chart::render, Chart::render_without_reuse].map(|render| {
            let mut findings = Findings::default();
            let rendered = render(self.chart, &request, &mut Dice(seed), &mut findings).ok();
            let lost = rendered.iter().flat_map(|it| &it.lost_values);
            let mut said = Vec::from_iter(findings.errors.iter().chain(&findings.warnings).chain(lost).map(shown));
            said.sort();
            said.extend(rendered.iter().flat_map(lines));
            let objects = rendered.map(|it| Vec::from_iter(it.documents.into_iter().flat_map(|it| it.objects)));
            objects.iter().flatten().for_each(|object| describe(object, &mut said));
            (objects, said)
        });
        let case = format!("{} as {name} with {values}", self.label);
        with.iter().zip(&without).for_each(|(with, without)| assert_eq!(with, without, "{case}"));
        assert_eq!(with.len(), without.len(), "{case}");
        if let Some(objects) = objects {
            self.rendered += 1;
            self.shared += usize::from(!addresses(&objects).is_disjoint(&addresses(&self.last)));
            self.last = objects;
        }
    }
}

fn shown(fault: &Fault) -> String {
    format!("{:?} {:?} {}: {fault}", fault.origin, fault.path, fault.secret)
}

fn addresses(objects: &[Node]) -> HashSet<usize> {
    let mut found = HashSet::new();
    let mut add = |node: &Node| match &node.value {
        Value::List(items) => _ = found.insert(Arc::as_ptr(items).addr()),
        Value::Map(entries) => _ = found.insert(Arc::as_ptr(entries).addr()),
        Value::Scalar(_) => {}
    };
    objects.iter().for_each(|object| object.for_each(&mut add));
    found
}

fn hide_passwords(node: &mut Node, is_secret: bool) {
    match &mut node.value {
        Value::Scalar(scalar) => scalar.secret = is_secret,
        Value::Map(entries) => Arc::make_mut(entries)
            .iter_mut()
            .for_each(|(key, item)| hide_passwords(item, key.as_str().to_lowercase().contains("password"))),
        _ => {}
    }
}

#[test]
fn generated_charts_render_the_same() {
    let (grammar, mut rendered) = (Grammar::read(include_str!("reuse.grammar")), 0);
    for seed in 0..200 {
        let (mut files, dice) = (Files::default(), &mut Dice(seed));
        files.insert("Chart.yaml", METADATA.into());
        files.insert("values.yaml", DEFAULTS.into());
        files.insert("templates/_helpers.tpl", grammar.draw("helpers", dice).into());
        for name in ["a", "b", "c"] {
            files.insert(format!("templates/{name}.yaml"), grammar.draw("file", dice).into());
        }
        let chart = Chart::load(&files, "web", &mut Allowance::default()).unwrap();
        let mut fleet = Fleet::new(&chart, format!("seed {seed}"));
        for name in ["shop", "cart"] {
            let flag = [json!(true), json!(false), json!("false")][dice.below(3)].clone();
            let number = dice.below(9_000_000);
            let values = json!({"number": number, "flag": flag, "password": name, "map": {"b": "mine"}});
            fleet.assert_same(name, &values, seed);
        }
        rendered += fleet.rendered;
    }
    assert!(rendered > 200, "only {rendered} rendered");
}

#[test]
fn applications_that_differ_in_words_render_the_same() {
    const NAMES: [&str; 8] = ["shop", "a", "cart-17.eu", "null", "0x1f", "n", "inf", "same"];
    const WORDS: [&str; 14] =
        ["one", "Two_2", "a/b=+", "null", "1.10", "yes", "nan", "x41", "aGk=", "a b", "a: b", "", "-x", "é\n"];
    let (grammar, mut rendered, mut shared) = (Grammar::read(include_str!("shapes.grammar")), 0, 0);
    for seed in 0..env::var("MANIFESTRY_TEST_ROUNDS").map_or(400, |count| count.parse().unwrap()) {
        let (mut files, dice) = (Files::default(), &mut Dice(seed));
        files.insert("Chart.yaml", METADATA.into());
        files.insert("values.yaml", DEFAULTS.into());
        let labels = grammar.draw("entry", dice).replace(r#"include "labels" ."#, r#""a: b""#);
        let labels = format!("{{{{ define \"labels\" }}}}app: {{{{ .Release.Name }}}}\n{labels}{{{{ end }}}}");
        for (name, text) in [("_labels.tpl", labels), ("all.yaml", grammar.draw("file", dice))] {
            files.insert(format!("templates/{name}"), text.replace("MERGE", "<<").into());
        }
        let chart = Chart::load(&files, "web", &mut Allowance::default()).unwrap();
        let mut fleet = Fleet::new(&chart, format!("seed {seed}"));
        for turn in 0..8 {
            // The first few are plain, so that there is a shape for the others to strain.
            let mut word = || WORDS[dice.below(if turn < 3 { 3 } else { WORDS.len() })];
            let mut values = json!({"word": word(), "password": word(), "map": {"b": word()}});
            (values["number"], values["long"]) = (json!(1 + dice.below(3)), json!("k".repeat(1 + dice.below(1400))));
            if turn > 4 && dice.below(2) == 0 {
                values["own"] = json!("mine");
            }
            fleet.assert_same(NAMES[dice.below(if turn < 3 { 3 } else { NAMES.len() })], &values, seed);
        }
        (rendered, shared) = (rendered + fleet.rendered, shared + fleet.shared);
    }
    println!("{rendered} rendered, and {shared} of them shared nodes");
    assert!(rendered > 1000 && shared > 200, "only {rendered} rendered, and {shared} of them shared nodes");
}

#[test]
fn a_value_that_a_default_replaced_is_remembered_for_no_other_application() {
    let mut files = Files::default();
    files.insert("Chart.yaml", METADATA.into());
    files.insert("values.yaml", "global: {zone: a}".into());
    files.insert("charts/db/Chart.yaml", METADATA.replace("web", "db").into());
    files.insert("charts/db/templates/a.yaml", "word: {{ .Values.word }}\nzone: {{ .Values.global.zone }}".into());
    let chart = Chart::load(&files, "web", &mut Allowance::default()).unwrap();
    let mut fleet = Fleet::new(&chart, "web".into());
    // A value that is misread keeps the first two from tracing the shape, so the third is the first that could.
    for db in [
        json!({"word": "yes"}),
        json!({"word": "yes"}),
        json!({"word": "a", "global": {"zone": "mine"}}),
        json!({"word": "a"}),
    ] {
        fleet.assert_same("shop", &json!({"db": db}), 2);
    }
    assert_eq!(fleet.rendered, 4);
}

/// A few of the defaults, changed.
fn some_changes(defaults: &Node, dice: &mut Dice) -> Option<Json> {
    if let Some(entries) = defaults.as_map() {
        let changed = entries.iter().filter_map(|(key, it)| Some((key.as_str().to_owned(), some_changes(it, dice)?)));
        return Some(serde_json::Map::from_iter(changed)).filter(|map| !map.is_empty()).map(Json::Object);
    }
    match defaults.as_scalar()?.read() {
        Reading::Bool(flag) if dice.below(12) == 0 => Some(json!(!flag)),
        Reading::Number(_) if dice.below(12) == 0 => Some(json!(dice.below(4))),
        Reading::String(_) if dice.below(40) == 0 => Some(json!(["other", "{{ .Release.Name }}"][dice.below(2)])),
        _ => None,
    }
}

fn load(folder: &Path) -> Option<(Chart, Node)> {
    let mut files = Files::default();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        files.insert(entry.path().strip_prefix(folder).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    let defaults = read_values(files.get("values.yaml")?, "values.yaml".into()).ok()?.pop()?;
    Some((Chart::load(&files, "chart", &mut Allowance::default()).ok()?, defaults))
}

/// `MANIFESTRY_TEST_CHARTS` names another folder of charts, such as public ones with their dependencies.
#[test]
fn written_charts_render_the_same_under_random_changes() {
    let folder = env::var_os("MANIFESTRY_TEST_CHARTS").map_or(repository("tests/charts"), PathBuf::from);
    let (mut cases, mut rendered, mut shared) = (0, 0, 0);
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let Some((chart, defaults)) = load(&path) else { continue };
        let mut fleet = Fleet::new(&chart, path.display().to_string());
        for seed in 0..3 {
            let values = some_changes(&defaults, &mut Dice(seed)).unwrap_or_else(|| json!({}));
            for name in ["shop", "cart", "the-other-one"] {
                fleet.assert_same(name, &values, seed);
                cases += 1;
            }
        }
        (rendered, shared) = (rendered + fleet.rendered, shared + fleet.shared);
    }
    println!("{rendered} of {cases} cases rendered, and {shared} shared nodes");
    assert!(rendered >= 30 && shared >= 5, "only {rendered} of {cases} rendered, and {shared} shared nodes");
}
