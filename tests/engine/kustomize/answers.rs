//! kustomize's recorded answers, to the cases in `tests/kustomize/cases`.

use std::fs;

use walkdir::WalkDir;

use crate::support::{manifestry, repository};
use manifestry_engine::kustomize::FILE_NAMES;

#[test]
fn each_case_gets_the_recorded_answer() {
    let files = WalkDir::new(repository("tests/kustomize/cases")).into_iter().map(|entry| entry.unwrap().into_path());
    let kustomizations = Vec::from_iter(files.filter(|file| FILE_NAMES.iter().any(|name| file.ends_with(name))));
    assert!(kustomizations.len() > 60);
    for folder in kustomizations.iter().map(|file| file.parent().unwrap()) {
        let flags = fs::read_to_string(folder.join("kustomize.flags"));
        let flags = flags.as_deref().unwrap_or("--load-restrictor=LoadRestrictionsNone").split('#').next().unwrap();
        let args = Vec::from_iter(["kustomize", folder.to_str().unwrap()].into_iter().chain(flags.split_whitespace()));
        let ran = manifestry(&args, b"");
        let answer = if ran.code == Some(1) { "! refused\n" } else { &ran.stdout };
        let recorded = fs::read_to_string(folder.join("kustomize.answer")).unwrap();
        assert_eq!(answer, recorded, "{}: {}", folder.display(), ran.stderr);
    }
}
