//! The checks against what a real API server said of the manifests in `tests/kubernetes`.

use std::collections::HashMap;

use manifestry_engine::render::Outcome;
use manifestry_value::Code;
use serde_json::{Value as Json, json};

use crate::support::{preview, read_independently, repository, yaml_files};

fn samples() -> Vec<Json> {
    let read = |file| read_independently(&std::fs::read_to_string(file).unwrap());
    yaml_files("tests/kubernetes").into_iter().flat_map(read).collect()
}

fn rendered(objects: &[&Json]) -> Outcome {
    let spec = json!({"resources": objects});
    let component =
        json!({"apiVersion": "manifestry/v1", "kind": "Component", "metadata": {"name": "a"}, "spec": spec});
    preview(&component.to_string())
}

fn changed(sample: &Json, pointer: &str, to: &Json) -> Json {
    let mut object = sample.clone();
    let (parent, step) = pointer.rsplit_once('/').unwrap();
    match (to.as_str(), object.pointer_mut(parent).unwrap()) {
        (Some("(drop)"), Json::Object(map)) => drop(map.shift_remove(&step.replace("~1", "/").replace("~0", "~"))),
        (Some("(drop)"), Json::Array(list)) => drop(list.remove(step.parse().unwrap())),
        (Some("(repeat)"), Json::Array(list)) => list.push(list[step.parse::<usize>().unwrap()].clone()),
        _ => *object.pointer_mut(pointer).unwrap() = to.clone(),
    }
    object
}

#[test]
fn manifests_that_the_server_accepts_come_out_unchanged_and_without_doubts() {
    let samples = samples();
    let outcome = rendered(&samples.iter().collect::<Vec<_>>());
    let complaints = outcome.report.errors.iter().chain(&outcome.report.warnings);
    // The server has the last two as well.
    let expected = [Code::ExposedSecret, Code::Deprecated, Code::DuplicateItem];
    let complaints: Vec<_> = complaints.filter(|complaint| !expected.contains(&complaint.code)).collect();
    assert!(complaints.is_empty(), "{complaints:#?}");
    let output = read_independently(outcome.manifests.unwrap().yaml());
    assert_eq!(output.len(), samples.len());
    samples.iter().for_each(|sample| assert!(output.contains(sample), "{sample} was changed"));
}

/// `scripts/compare/checks.py --record` writes the verdicts.
#[test]
fn a_manifest_with_one_field_changed_gets_the_verdict_that_the_server_gave() {
    let samples = samples();
    let label = |sample: &Json| {
        format!("{}/{}", sample["kind"].as_str().unwrap(), sample["metadata"]["name"].as_str().unwrap_or_default())
    };
    let by_label: HashMap<_, _> = samples.iter().map(|sample| (label(sample), sample)).collect();
    let (mut tried, mut wrong) = (0, Vec::new());
    for line in std::fs::read_to_string(repository("tests/kubernetes/verdicts.tsv")).unwrap().lines() {
        let [label, pointer, accepted, refused] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let sample = by_label[label];
        let crd = samples.iter().find(|crd| crd["spec"]["names"]["kind"] == sample["kind"]);
        for (changes, is_accepted) in [(accepted, true), (refused, false)] {
            for to in serde_json::from_str::<Vec<Json>>(changes).unwrap() {
                let object = changed(sample, pointer, &to);
                let report = rendered(&crd.into_iter().chain([&object]).collect::<Vec<_>>()).report;
                tried += 1;
                if report.failed() == is_accepted {
                    wrong.push(format!("{label} {pointer} = {to}: {:?}", report.errors.first()));
                }
            }
        }
    }
    assert!(tried > 4000, "only {tried} verdicts were found");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_schema_whose_branches_multiply_ends_at_a_limit() {
    let branches = vec![json!({"items": {"minimum": 0}}); 5000];
    let list = json!({"type": "array", "items": {"type": "integer"}, "anyOf": branches});
    let mut crd = samples().into_iter().find(|sample| sample["spec"]["names"]["kind"] == "Cache").unwrap();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = json!({"type": "object", "properties": {"spec": list}});
    let object = json!({"apiVersion": "samples.example.com/v1", "kind": "Cache", "metadata": {"name": "a"}, "spec": vec![1; 5000]});
    let errors = rendered(&[&crd, &object]).report.errors;
    assert!(matches!(&errors[..], [only] if only.code == Code::LimitExceeded), "{errors:#?}");
}
