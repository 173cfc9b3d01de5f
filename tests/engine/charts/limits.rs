//! Whole charts that would run away. `functions.rs` has single calls, and `scripts/drills/chart_limits.py` times them.

use tar::EntryType;

use super::archives::packed;
use super::{Folder, assert_has};

#[test]
fn tiny_documents_count_as_output() {
    let error = Folder::with(&[("web/templates/a.yaml", r#"{{ repeat 100001 "{}\n---\n" }}"#)]).error("web");
    assert_has(&error, &["limit-exceeded", "web/templates/a.yaml", "100,000 documents"]);
}

#[test]
fn a_template_that_never_ends_is_stopped() {
    for template in [
        r#"{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}"#,
        r#"{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}"#,
        r#"{{ $text := "{{ tpl . . }}" }}{{ tpl $text $text }}"#,
        "{{ range 1000000000 }}{{ end }}",
        r#"{{ $line := repeat 1000000 "a" }}{{ range 1000 }}{{ $line }}{{ end }}"#,
        r#"{{ $_ := set .Values "all" .Values }}{{ toYaml .Values }}"#,
    ] {
        let error = Folder::with(&[("web/templates/a.yaml", template)]).error("web");
        assert_has(&error, &["limit-exceeded", "web/templates/a.yaml:1:"]);
    }
}

#[test]
fn an_archive_is_refused_before_it_fills_the_memory() {
    let (folder, zeros) = (Folder::with(&[]), vec![0; 5 << 20]);
    let names = Vec::from_iter((0..20_000).map(|number| format!("web/{number}")));
    let files = |count, bytes| Vec::from_iter(names[..count].iter().map(|name| (&name[..], EntryType::Regular, bytes)));
    let half = packed(&files(11, &zeros[..]));
    let nested = ["web/charts/a.tgz", "web/charts/b.tgz"].map(|name| (name, EntryType::Regular, &half[..]));
    for (archive, limit) in [(packed(&nested), "100 MiB"), (packed(&files(20_000, b"")), "20,000 files")] {
        folder.write("web.tgz", archive);
        assert_has(&folder.error("web.tgz"), &["limit-exceeded", limit]);
    }
}
