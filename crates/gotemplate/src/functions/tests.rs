//! Tests that hold for every function in the tables, so that a new one cannot be left out.

use std::collections::BTreeSet;
use std::fs;

use crate::trial::{function_names, run};
use manifestry_value::MASK;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/functions");
/// The calls' texts hold this wherever their function would show it.
const WORD: &str = "Qx7";
const PRELUDE: &str = r#"{{ define "named" }}{{ . }}{{ end }}{{ $time := toDate "2006-01-02" "2024-02-29" }}"#;
const KEYS: &str = r#"{{ $key := genPrivateKey "ecdsa" }}{{ $ca := genCAWithKey "ca" 1 $key }}"#;

fn calls() -> Vec<(String, Vec<String>)> {
    let text = fs::read_to_string(format!("{FOLDER}/secrets")).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let calls = lines.flat_map(|line| {
        let mut cells = line.split(" | ");
        let (names, arguments) = (cells.next().unwrap(), Vec::from_iter(cells.map(String::from)));
        names.split(' ').map(move |name| (name.to_owned(), arguments.clone()))
    });
    calls.collect()
}

fn call(name: &str, arguments: &[String], secret: usize) -> Result<String, String> {
    // A variable holds the secret, since a complaint may quote the template's own text.
    let planted = format!("{{{{ $secret := .Secret {} }}}}", arguments[secret].trim_start_matches('~'));
    let written = arguments
        .iter()
        .enumerate()
        .map(|(index, argument)| if index == secret { "$secret" } else { argument.trim_start_matches('~') });
    let call = format!("{planted}{{{{ {name} {} }}}}", Vec::from_iter(written).join(" "));
    run(&[PRELUDE, if call.contains("$key") || call.contains("$ca") { KEYS } else { "" }, &call].concat())
}

fn without(names: BTreeSet<&str>) -> Vec<&'static str> {
    function_names().into_iter().filter(|name| !names.contains(name)).collect()
}

#[test]
fn a_secret_in_any_argument_makes_the_result_secret() {
    let (calls, mut faults) = (calls(), Vec::new());
    assert_eq!(without(calls.iter().map(|(name, _)| name.as_str()).collect()), [""; 0]);
    for (name, arguments) in &calls {
        for (index, argument) in arguments.iter().enumerate() {
            let shown = call(name, arguments, index);
            let is_masked = shown.as_ref().is_ok_and(|shown| shown.contains(MASK));
            let is_only_source = !arguments.iter().any(|other| !std::ptr::eq(other, argument) && other.contains(WORD));
            let leaks = argument.contains(WORD) && is_only_source && format!("{shown:?}").contains(WORD);
            if leaks || !(is_masked || argument.starts_with('~')) {
                faults.push(format!("{name}, argument {}: {shown:?}", index + 1));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_complaint_about_an_argument_shows_a_secret() {
    let misfits = [r#""Qx7(%""#, r#"(list "Qx7")"#, r#"(dict "Qx7" "Qx7")"#];
    let is_slow = |name: &str| name.starts_with("gen") || ["bcrypt", "htpasswd", "derivePassword"].contains(&name);
    for (name, arguments) in calls().iter().filter(|(name, _)| !is_slow(name)) {
        for (index, misfit) in (0..arguments.len()).flat_map(|index| misfits.map(|misfit| (index, misfit))) {
            let mut arguments = Vec::from_iter(arguments.iter().map(|argument| argument.replace(WORD, "open")));
            arguments[index] = misfit.into();
            let shown = format!("{:?}", call(name, &arguments, index));
            assert!(!shown.contains(WORD), "{name} {arguments:?}: {shown}");
        }
    }
}

#[test]
fn every_function_has_a_case_that_helm_answered() {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    let text = String::from_iter(files.map(|path| fs::read_to_string(path).unwrap()));
    let answered = text.lines().zip(text.lines().skip(1)).filter(|(_, answer)| answer.starts_with("= "));
    let words = answered.flat_map(|(template, _)| template.split([' ', '(', ')', '|']));
    assert_eq!(without(words.collect()), [""; 0]);
    // Go's 18, Sprig's 209 and Helm's own 13.
    assert_eq!(function_names().len(), 240);
}
