//! `examples/web` without Helm. `scripts/compare/web.py` shows that the pinned bytes are Helm's objects.

use std::fs;

use crate::support::{manifestry, read_independently, repository, yaml_files};

fn render(name: &str, more: &[&str]) -> String {
    let application = format!(
        "{{apiVersion: manifestry/v1, kind: ApplicationConfiguration, metadata: {{name: {name}}}, spec: {{components: [{{componentName: web}}]}}}}"
    );
    let ran = manifestry(&[&["render", "examples/web", "-"], more].concat(), application.as_bytes());
    assert_eq!(ran.code, Some(0), "{more:?}: {}", ran.stderr);
    assert!(!ran.stderr.contains("unused-value"), "{more:?}: {}", ran.stderr);
    ran.stdout
}

#[test]
fn every_set_of_values_renders_to_its_pinned_bytes() {
    let sets = yaml_files("tests/web-values");
    assert!(sets.len() >= 12);
    for set in sets {
        let pinned = fs::read_to_string(repository("tests/expected/web-values").join(set.file_name().unwrap()));
        assert_eq!(render("shop", &["--values", set.to_str().unwrap()]), pinned.unwrap(), "{}", set.display());
    }
}

#[test]
fn the_name_has_web_in_it_once_and_at_most_63_characters() {
    let long = "n".repeat(62);
    for (application, name) in [("shop", "shop-web"), ("my-webshop", "my-webshop"), (&long, &long)] {
        for object in read_independently(&render(application, &[])) {
            assert_eq!(object["metadata"]["name"], name);
        }
    }
}

#[test]
fn a_tag_that_helm_would_read_as_a_float_keeps_its_text() {
    for tag in ["1.10", "20300131", "1234e56"] {
        assert!(render("shop", &["--set", &format!("image.tag={tag}")]).contains(&format!("image: nginx:{tag}\n")));
    }
}
