//! A chart renders the same whether or not its templates' calls are reused.

use std::path::{Path, PathBuf};
use std::{env, fs};

use manifestry_engine::chart::{
    Allowance, Chart, Files, KubeVersion, Outside, Release, Rendered, Request, read_values,
};
use manifestry_value::{Fault, Findings, Node, Origin, Reading, Value};
use serde_json::{Value as Json, json};
use walkdir::WalkDir;

use super::METADATA;
use crate::grammar::{Dice, Grammar};
use crate::support::repository;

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

/// Says whether the chart rendered.
fn assert_same(chart: &Chart, values: &Json, label: &str) -> bool {
    let mut layers = read_values(values.to_string().as_bytes(), "mine.yaml".into()).unwrap();
    layers.iter_mut().for_each(|layer| hide_passwords(layer, false));
    let request = Request {
        release: Release { name: "shop".into(), namespace: "team".into(), is_upgrade: false },
        kubernetes: KubeVersion::default(),
        api_versions: &[],
        layers: &layers,
        settings: &[],
        checks_schema: false,
        has_crds: false,
        keeps_objects: false,
        keeps_values: false,
        fills_defaults: false,
        shapes: None,
    };
    let [with, without] = [Chart::render, Chart::render_without_reuse].map(|render| {
        let mut findings = Findings::default();
        let output = render(chart, &request, &mut Dice(1), &mut findings).ok().map(|rendered| lines(&rendered));
        let shown = |fault: &Fault| format!("{:?}: {fault}", fault.origin.as_ref().map(Origin::to_string));
        let mut said = Vec::from_iter(findings.errors.iter().chain(&findings.warnings).map(shown));
        said.sort();
        (output.is_some(), [output.unwrap_or_default(), said].concat())
    });
    with.1.iter().zip(&without.1).for_each(|(with, without)| assert_eq!(with, without, "{label} with {values}"));
    assert_eq!((with.0, with.1.len()), (without.0, without.1.len()), "{label} with {values}");
    with.0
}

fn hide_passwords(node: &mut Node, is_secret: bool) {
    match &mut node.value {
        Value::Scalar(scalar) => scalar.secret = is_secret,
        Value::Map(entries) => std::sync::Arc::make_mut(entries)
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
        files.insert("values.yaml", "word: hello\nmap: {a: 1}\nother: {b: 2}\n".into());
        files.insert("templates/_helpers.tpl", grammar.draw("helpers", dice).into());
        for name in ["a", "b", "c"] {
            files.insert(format!("templates/{name}.yaml"), grammar.draw("file", dice).into());
        }
        let flag = [json!(true), json!(false), json!("false")][dice.below(3)].clone();
        let values = json!({"number": dice.below(9_000_000), "flag": flag, "password": "hush", "map": {"b": "mine"}});
        let chart = Chart::load(&files, "web", &mut Allowance::default()).unwrap();
        rendered += usize::from(assert_same(&chart, &values, &format!("seed {seed}")));
    }
    assert!(rendered > 100, "only {rendered} rendered");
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
    let (mut cases, mut rendered) = (0, 0);
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let Some((chart, defaults)) = load(&path) else { continue };
        for seed in 0..3 {
            let values = some_changes(&defaults, &mut Dice(seed)).unwrap_or_else(|| json!({}));
            rendered += usize::from(assert_same(&chart, &values, &path.to_string_lossy()));
            cases += 1;
        }
    }
    println!("{rendered} of {cases} cases rendered");
    assert!(rendered >= 10, "only {rendered} of {cases} rendered");
}
