//! `manifestry template`: Helm's recorded answers, and what it says and refuses beyond Helm.

mod application;
mod archives;
mod arrival;
mod awkward;
mod errors;
mod explain;
mod files;
mod ignored;
mod limits;
mod recorded;
mod reuse;
mod warnings;

use std::fs;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{Ran, manifestry_in};

const METADATA: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

/// A folder with the chart `web`, and whatever lies beside it.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        [("web/Chart.yaml", METADATA)].iter().chain(files).for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// `arguments` follow the release's name, and are split at spaces.
    fn template(&self, arguments: &str) -> Ran {
        let arguments = Vec::from_iter(["template", "shop"].into_iter().chain(arguments.split_whitespace()));
        manifestry_in(self.0.path(), &arguments, b"")
    }

    /// Each of the `errors` or `warnings`, as `code file:line: message`.
    fn diagnostics(&self, arguments: &str, list: &str) -> Vec<String> {
        let ran = self.template(&format!("{arguments} --diagnostics json"));
        let report: Json = serde_json::from_str(if ran.stderr.is_empty() { "{}" } else { &ran.stderr }).unwrap();
        let has_errors = report["errors"].as_array().is_some_and(|errors| !errors.is_empty());
        assert_eq!((ran.code, ran.stdout.is_empty()), (Some(has_errors.into()), has_errors), "{}", ran.stderr);
        let text = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        let line = |each: &Json| {
            let place = format!("{}:{}", text(&each["source"]["file"]), each["source"]["line"]);
            format!("{} {place}: {}", text(&each["code"]), text(&each["message"]))
        };
        report[list].as_array().into_iter().flatten().map(line).collect()
    }

    fn error(&self, arguments: &str) -> String {
        let mut errors = self.diagnostics(arguments, "errors");
        assert_eq!(errors.len(), 1, "{errors:#?}");
        errors.remove(0)
    }
}

fn config_map(data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n{data}\n")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
