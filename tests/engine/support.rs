use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use manifestry_engine::model::ReadOptions;
use manifestry_engine::render::{self, Manifests, Options, Outcome};
use serde_json::Value as Json;

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the binary in the repository's root.
pub fn manifestry(args: &[&str], stdin: &[u8]) -> Ran {
    manifestry_in(&repository(""), args, stdin)
}

pub fn manifestry_in(folder: &Path, args: &[&str], stdin: &[u8]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_manifestry"));
    command.args(args).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // `template` would take the namespace of whoever runs the tests.
    command.env("KUBECONFIG", folder.join("kubeconfig")).env_remove("HELM_KUBECONTEXT");
    let mut child = command.spawn().unwrap();
    // It may refuse the input before it has read it all.
    child.stdin.take().unwrap().write_all(stdin).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The YAML files at or below a path of the repository, in name order.
pub fn yaml_files(path: &str) -> Vec<PathBuf> {
    let all =
        walkdir::WalkDir::new(repository(path)).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect()
}

/// What a YAML reader that shares no code with ours makes of a stream.
pub fn read_independently(yaml: &str) -> Vec<Json> {
    let documents =
        yaml_serde::Deserializer::from_str(yaml).map(|document| serde::Deserialize::deserialize(document).unwrap());
    documents.filter(|document: &Json| !document.is_null()).collect()
}

pub fn preview(input: &str) -> Outcome {
    let loaded = render::read(input.as_bytes(), &ReadOptions::default());
    if loaded.report.failed() {
        return Outcome { report: loaded.report, ..Outcome::default() };
    }
    render::preview(&loaded.inputs, &Options::default())
}

pub fn rendered(input: &str) -> Manifests {
    let outcome = preview(input);
    outcome.manifests.unwrap_or_else(|| panic!("{:#?}", outcome.report.errors))
}
