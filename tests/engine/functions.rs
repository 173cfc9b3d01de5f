//! Go's template language and Helm's functions, against Helm's own answers. `scripts/generate/helm_answers.py` records those.

use std::fs;

use crate::support::{Ran, manifestry, repository};

struct Case {
    template: String,
    /// In Go's quotes; nothing if Helm refuses the template.
    answer: Option<String>,
}

/// The cases of each file.
fn recorded() -> Vec<Vec<Case>> {
    let paths = fs::read_dir(repository("tests/functions")).unwrap().map(|entry| entry.unwrap().path());
    let read = |text: String| {
        let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        let case = |pair: &[&str]| match pair {
            [template, "! refused"] => Case { template: template.replace('⏎', "\n"), answer: None },
            [template, answer] if let Some(answer) = answer.strip_prefix("= ") => {
                Case { template: template.replace('⏎', "\n"), answer: Some(answer.to_owned()) }
            }
            _ => panic!("{} has no answer; run scripts/generate/helm_answers.py", pair[0]),
        };
        lines.chunks(2).map(case).collect()
    };
    let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.map(|path| read(fs::read_to_string(path).unwrap())).collect()
}

fn render(templates: &[&str]) -> Ran {
    let chart = tempfile::tempdir().unwrap();
    fs::create_dir(chart.path().join("templates")).unwrap();
    for file in ["Chart.yaml", "values.yaml", "data.yaml", "templates/answers.yaml"] {
        fs::copy(repository("tests/functions/chart").join(file), chart.path().join(file)).unwrap();
    }
    for (number, template) in templates.iter().enumerate() {
        fs::write(chart.path().join(format!("templates/_{number}.tpl")), template).unwrap();
    }
    manifestry(&["template", chart.path().to_str().unwrap(), "--set", &format!("count={}", templates.len())], b"")
}

/// Renders the cases at once, or in halves if one of them fails.
fn differences(cases: &[&Case]) -> Vec<String> {
    let ran = render(&cases.iter().map(|case| case.template.as_str()).collect::<Vec<_>>());
    let mut answers: Vec<&str> = ran.stdout.lines().filter_map(|line| line.strip_prefix("#= ")).collect();
    match (ran.code, cases) {
        (Some(0), _) => assert_eq!(answers.len(), cases.len()),
        (_, [_]) => answers = vec![&ran.stderr],
        _ => return cases.chunks(cases.len().div_ceil(2)).flat_map(differences).collect(),
    }
    let differing = cases.iter().zip(answers).filter(|(case, ours)| case.answer.as_deref() != Some(ours));
    differing
        .map(|(case, ours)| format!("{}\nHelm: {}\nours: {ours}\n", case.template, case.answer.as_ref().unwrap()))
        .collect()
}

#[test]
fn answers_are_helms() {
    let answered =
        |file: &Vec<Case>| differences(&file.iter().filter(|case| case.answer.is_some()).collect::<Vec<_>>());
    let all: Vec<String> = recorded().iter().flat_map(answered).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn what_helm_refuses_is_refused() {
    let is_refused = |case: &Case| {
        let ran = render(&[&case.template]);
        ran.code == Some(1) && ran.stderr.contains("_0.tpl")
    };
    let refusals = recorded().into_iter().flatten().filter(|case| case.answer.is_none());
    let others: Vec<String> = refusals.filter(|case| !is_refused(case)).map(|case| case.template).collect();
    assert!(others.is_empty(), "{}", others.join("\n"));
}

#[test]
fn no_argument_makes_a_function_run_away() {
    let cycle = r#"{{ $m := dict }}{{ $_ := set $m "m" $m }}{{ $n := dict }}{{ $_ := set $n "m" $n }}"#;
    let tree = r#"{{ $l := list (repeat 100000 "x") }}{{ range until 64 }}{{ $l = list $l $l }}{{ end }}"#;
    let walks = ["toYaml", "toYamlPretty", "toJson", "toToml", "deepCopy", "toString", "quote"];
    let mut templates: Vec<String> = walks.iter().map(|walk| format!("{cycle}{{{{ {walk} $m }}}}")).collect();
    templates
        .extend(["merge $m $n", "deepEqual $m $n", "uniq (list $m $n)"].map(|call| format!("{cycle}{{{{ {call} }}}}")));
    templates.push(format!("{tree}{{{{ toString $l }}}}"));
    templates.extend(
        [
            "{{ until 1000000000 }}",
            "{{ untilStep -9223372036854775808 9223372036854775807 1 }}",
            "{{ seq 1000000000 }}",
            r#"{{ repeat 9223372036854775807 "ab" }}"#,
            r#"{{ indent 1000000000 "a" }}"#,
            r#"{{ nindent 100000 (repeat 100000 "\n") }}"#,
            r#"{{ $s := repeat 100000 "a" }}{{ replace "" $s $s }}"#,
            r#"{{ $s := repeat 100000 "a" }}{{ regexReplaceAll "a" $s $s }}"#,
            r#"{{ $s := repeat 100000 "a" }}{{ wrapWith 1 $s $s }}"#,
            r#"{{ join (repeat 100000 "a") (until 100000) }}"#,
            "{{ uniq (until 100000) }}",
            "{{ $l := list 1 }}{{ range until 64 }}{{ $l = concat $l $l }}{{ end }}",
            r#"{{ $s := "a" }}{{ range until 64 }}{{ $s = cat $s $s }}{{ end }}"#,
            r#"{{ fromJson (repeat 100000 "[") }}"#,
        ]
        .map(String::from),
    );
    for template in templates {
        let ran = render(&[&template]);
        assert!(ran.code == Some(1) && ran.stderr.contains("limit-exceeded"), "{template}\n{}", ran.stderr);
    }
}
