//! The charts in `tests/charts`, against what Helm printed for them.

use std::fs;

use super::{Folder, config_map};
use crate::support::{manifestry_in, repository};

fn difference(chart: &str, flags: &str, answer: &[&str]) -> Option<String> {
    let arguments = Vec::from_iter(["template", "shop", chart].into_iter().chain(flags.split_whitespace()));
    let ran = manifestry_in(&repository("tests/charts"), &arguments, b"");
    if answer == ["! refused"] || ran.code != Some(0) {
        let both_refuse = answer == ["! refused"] && ran.code == Some(1) && ran.stdout.is_empty();
        return (!both_refuse).then(|| format!("Helm: {}\nours: exit {:?}, {}", answer[0], ran.code, ran.stderr));
    }
    let ours = Vec::from_iter(ran.stdout.split('\n'));
    let agrees = |helms: &str, ours: &str| match helms.split_at(2) {
        ("~ ", start) => ours.starts_with(start),
        (_, line) => ours == line,
    };
    let other = answer.iter().zip(&ours).find(|(helms, ours)| !agrees(helms, ours));
    let counts = (answer.len() != ours.len()).then(|| format!("Helm: {} lines\nours: {}", answer.len(), ours.len()));
    other.map(|(helms, ours)| format!("Helm: {}\nours: {ours}", &helms[2..])).or(counts)
}

#[test]
fn every_case_gives_helms_bytes() {
    let (mut differences, mut count) = (Vec::new(), 0);
    let paths = fs::read_dir(repository("tests/charts")).unwrap().map(|entry| entry.unwrap().path());
    for chart in paths.filter(|path| path.is_dir()) {
        let (name, text) = (chart.file_name().unwrap().to_str().unwrap(), chart.with_extension("answers"));
        let text = fs::read_to_string(text).expect("scripts/generate/helm_answers.py records a new chart");
        let lines = Vec::from_iter(text.split_terminator('\n'));
        for case in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let flags = &case[0][2..];
            differences.extend(difference(name, flags, &case[1..]).map(|how| format!("{name} {flags}\n{how}\n")));
            count += 1;
        }
    }
    assert!(count > 100 && differences.is_empty(), "of {count} cases:\n{}", differences.join("\n"));
}

#[test]
fn an_output_folder_gets_a_file_for_each_template() {
    let two = format!("{}---\n{}", config_map("  a: b"), config_map("  c: d"));
    let folder = Folder::with(&[("web/templates/two.yaml", &two), ("web/templates/empty.yaml", "")]);
    let section = |data| format!("---\n# Source: web/templates/two.yaml\n{}", config_map(data));
    // The second run replaces the files of the first.
    for _ in 0..2 {
        assert_eq!(folder.template("web --output-dir out").code, Some(0));
        let written = fs::read_to_string(folder.0.path().join("out/web/templates/two.yaml")).unwrap();
        assert_eq!(written.trim_end(), (section("  a: b") + &section("  c: d")).trim_end());
    }
    assert!(!folder.0.path().join("out/web/templates/empty.yaml").exists());
}

#[test]
fn values_are_read_however_they_were_saved() {
    let folder = Folder::with(&[("web/templates/a.yaml", &config_map("  a: {{ toJson .Values | squote }}"))]);
    let text = "name: Zoë\r\nnote: |\r\n  one\r\n";
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), format!("---\n{text}...\n").into_bytes(), utf16]
    {
        folder.write("prod.yaml", bytes);
        super::assert_has(&folder.template("web -f prod.yaml").stdout, &[r#"'{"name":"Zoë","note":"one\n"}'"#]);
    }
}
