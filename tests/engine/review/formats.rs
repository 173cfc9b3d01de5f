//! In every format, users' text stays text and no secret shows.

use super::*;

const FORMATS: [&str; 4] = ["text", "markdown", "json", "github"];

#[test]
fn no_text_leaves_its_fence_or_its_annotation() {
    let checkout = Checkout::of(ARGO);
    let hostile = r#""\n````\n@all <img>\r::error::x\u2028%0A\e[2J""#;
    checkout.write(
        "loose/a,b: c.yaml",
        &format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {hostile}}}, data: {{{hostile}: {hostile}}}}}"),
    );
    checkout.append(PROD, &application("loose", "shop", "path: loose"));

    let (comment, mut fence) = (checkout.run("diff --base HEAD -o markdown").stdout, None);
    for line in comment.lines() {
        let ticks = line.trim_start().bytes().take_while(|it| *it == b'`').count();
        match fence {
            Some(length) => fence = fence.filter(|_| ticks < length),
            None if ticks >= 3 => fence = Some(ticks),
            None => assert!(!line.contains(['@', '<']), "{comment}"),
        }
    }
    assert!(fence.is_none() && comment.contains("@all <img>") && !comment.contains(['\r', '\u{1b}']), "{comment}");

    let annotations = checkout.expect("diff --base HEAD -o github", 2);
    assert!(annotations.starts_with("::error file=loose/a%2Cb%3A c.yaml,line=1,col="), "{annotations}");
    let is_ours = |line: &str| line.starts_with("::error file=loose/") || line.starts_with("::notice title=");
    assert!(annotations.split(['\n', '\r']).all(|line| line.is_empty() || is_ours(line)), "{annotations}");
    assert!(!checkout.expect("diff --base HEAD", 2).contains('\u{1b}'));
}

#[test]
fn a_value_that_reaches_a_secret_shows_nowhere() {
    let checkout = Checkout::of(ARGO);
    let objects = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata: {password: '{{ .Values.password | b64enc }}'}\n---\n\
                   apiVersion: v1\nkind: ConfigMap\nmetadata: {name: login}\ndata: {url: 'db://app:{{ .Values.password }}@db', other: '{{ randAlpha 9 }}'}\n";
    checkout.write("charts/login/Chart.yaml", "apiVersion: v2\nname: login\nversion: 1.0.0\n");
    checkout.write("charts/login/templates/all.yaml", objects);
    checkout.append(PROD, &application("one", "one", "path: charts/login, helm: {valuesObject: {password: hunter1}}"));
    checkout
        .append(PROD, &application("two", "two", r#"path: charts/login, helm: {values: "a: 1\npassword: hunter1\n"}"#));
    for step in ["added", "changed"] {
        for format in FORMATS {
            let said = checkout.expect(&format!("diff --base HEAD -o {format}"), 1);
            assert!(said.contains("(secret") && !said.contains("hunter") && !said.contains("aHVud"), "{step}: {said}");
            assert!(step == "added" || !said.contains("data.other"), "{said}");
        }
        assert!(!checkout.expect("render --mask", 0).contains("hunter"));
        checkout.commit();
        checkout.replace(PROD, "hunter", "hunter2");
    }
}

#[test]
fn what_does_not_fit_in_a_comment_is_still_listed_by_object() {
    let checkout = Checkout::of(ARGO);
    let object = |n| {
        format!(
            "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c{n}}}, data: {{a: {}}}}}\n",
            "x".repeat(2000)
        )
    };
    checkout.append(TEMPLATE, &String::from_iter((0..50).map(object)));
    checkout.replace("reports/base/kustomization.yaml", "  - job.yaml\n", "");
    let comment = checkout.expect("diff --base HEAD -o markdown", 1);
    assert!(comment.chars().count() <= 65_536);
    assert!(
        comment.contains("\n- CronJob/reports (prod/reports") && comment.contains("\n+ ConfigMap/c49 ("),
        "{comment}"
    );
}
