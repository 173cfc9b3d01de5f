//! The layout that `docs/architecture.md` describes: its arrows, and the size of its folders.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

/// Each layer that shares a crate with others, and those of them that it may use. Cargo enforces the other arrows.
const LAYERS: &[(&str, &[&str])] = &[
    ("model", &[]),
    ("schema", &[]),
    ("chart", &["schema"]),
    ("tree", &["chart"]),
    ("kustomize", &["tree", "chart", "schema", "model"]),
    ("render", &["kustomize", "tree", "chart", "schema", "model"]),
    ("gitops", &["render", "kustomize", "tree", "chart", "schema", "model"]),
    ("identity", &["schema", "model"]),
    ("review", &["gitops", "render", "chart", "schema", "model"]),
    ("store", &[]),
    ("service", &["store"]),
    ("http", &["service"]),
    ("cli", &[]),
    ("facade", &["cli"]),
];

const MOST_FILES: usize = 20;

/// A module's or an item's path, without `crate`.
type Path = Vec<String>;

struct File {
    name: String,
    folder: Path,
    module: Path,
    text: String,
    /// Without comments and unit tests.
    code: String,
}

impl File {
    fn new(name: &str, text: &str) -> File {
        let mut folder = Vec::from_iter(name.trim_end_matches(".rs").split(['/', '\\']).map(String::from));
        let own = folder.pop().filter(|own| own != "mod" && own != "lib");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        File { name: name.into(), module: folder.iter().cloned().chain(own).collect(), folder, text: text.into(), code }
    }

    /// Every path in it that starts with `crate` or `super`.
    fn paths(&self) -> Vec<Path> {
        static START: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:^|[^:[:word:]])((?:crate|super)::)").unwrap());
        let starts = START.captures_iter(&self.code).map(|found| found.get(1).unwrap().start());
        starts.flat_map(|start| expand(&mut &self.code[start..], self.module.clone())).collect()
    }
}

/// Reads `a::{b, c::d}` from the start of `text`, as the paths that it stands for.
fn expand(text: &mut &str, mut path: Path) -> Vec<Path> {
    loop {
        *text = text.trim_start();
        if text.starts_with('{') {
            let mut paths = Vec::new();
            while text.starts_with(['{', ',']) {
                *text = &text[1..];
                paths.extend(expand(text, path.clone()));
                *text = &text[text.find([',', '}']).unwrap()..];
            }
            *text = &text[1..];
            return paths;
        }
        let (word, rest) =
            text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
        match word {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" | "" => {}
            _ => path.push(word.into()),
        }
        *text = rest.strip_prefix("::").unwrap_or(rest);
        if !rest.starts_with("::") {
            return vec![path];
        }
    }
}

/// The folder of each crate's source.
fn crates() -> Vec<PathBuf> {
    let inner = fs::read_dir(repository("crates")).unwrap().map(|entry| entry.unwrap().path().join("src"));
    inner.chain([repository("src")]).collect()
}

fn sources(root: &PathBuf) -> Vec<File> {
    let entries = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        File::new(path.strip_prefix(root).unwrap().to_str().unwrap(), &fs::read_to_string(&path).unwrap())
    };
    entries.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(read).collect()
}

/// The folders that use each other in a circle with their siblings, each with a reason.
fn circles(files: &[File]) -> Vec<String> {
    let find = |pattern: &str| Regex::new(&format!("(?m){pattern}")).unwrap();
    let (export, method) = (find(r"^pub(?:\([\w: ]+\))? use "), find(r"^    pub.* fn (\w+)"));
    let (service, call) = (find(r"^impl Service \{\n(?:(?: .*)?\n)*"), find(r"(?-u:\b)(?:self|service)\s*\.(\w+)\("));

    // A name that a `mod.rs` passes on, or a method of `Service`, still belongs to the folder that has its code.
    let (mut exported, mut methods) = (BTreeMap::new(), BTreeMap::new());
    for file in files {
        for found in export.find_iter(&file.code) {
            for home in expand(&mut &file.code[found.end()..], file.module.clone()) {
                exported.insert(Vec::from_iter(file.module.iter().chain(home.last()).cloned()), home);
            }
        }
        for block in service.find_iter(&file.code) {
            methods.extend(method.captures_iter(block.as_str()).map(|it| (it[1].to_owned(), file.module.clone())));
        }
    }

    let folders = BTreeSet::from_iter(files.iter().map(|file| &file.folder[..]));
    let mut arrows = BTreeMap::new();
    for file in files {
        let home = |path: Path| (1..=path.len()).find_map(|end| exported.get(&path[..end]).cloned()).unwrap_or(path);
        let called = call.captures_iter(&file.code).filter(|_| file.name.starts_with("service/"));
        let called = called.filter_map(|it| methods.get(&it[1]).cloned());
        for used in file.paths().into_iter().map(home).chain(called) {
            let shared = file.folder.iter().zip(&used).take_while(|(own, other)| own == other).count();
            if let (Some(from), Some(to)) = (file.folder.get(..=shared), used.get(..=shared))
                && folders.contains(to)
            {
                arrows.insert((from.to_vec(), to.to_vec()), format!("{} uses {}", file.name, used.join("::")));
            }
        }
    }
    // An arrow is in no circle unless one leads to its start and one leaves from its end.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = arrows.keys().cloned().unzip();
        let before = arrows.len();
        arrows.retain(|(from, to), _| ends.contains(from) && starts.contains(to));
        if arrows.len() == before {
            return arrows.into_values().collect();
        }
    }
}

#[test]
fn no_arrow_points_back() {
    let mut seen = BTreeSet::new();
    for file in crates().iter().flat_map(sources) {
        let Some((layer, allowed)) = LAYERS.iter().find(|(layer, _)| file.name.starts_with(&format!("{layer}/")))
        else {
            continue;
        };
        seen.insert(layer);
        for used in file.paths().iter().filter_map(|path| path.first()) {
            assert!(used == layer || allowed.contains(&used.as_str()), "{} uses `{used}`", file.name);
        }
    }
    assert_eq!(seen.len(), LAYERS.len());
}

#[test]
fn no_folders_use_each_other_in_a_circle() {
    for root in crates() {
        assert_eq!(circles(&sources(&root)), [""; 0]);
    }
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let with = |reading: &str| {
        circles(&[
            File::new("service/mod.rs", "pub use write::apply::{Applied, Other};\n"),
            File::new(
                "service/write/apply.rs",
                "use crate::service::read::find;\nimpl Service {\n    pub fn put(\n}\n",
            ),
            File::new("service/read/mod.rs", reading),
        ])
    };
    assert_eq!(with("use super::{Error, Result};\n// crate::service::write\n"), [""; 0]);
    for reading in [
        "use super::write::apply;",
        "use crate::service::{Error as Failure, write::{self, apply}};",
        "use crate::service::{Error, Applied};",
        "fn f() { self\n    .put(1) }",
    ] {
        assert_eq!(with(reading).len(), 2, "{reading}");
    }
}

#[test]
fn every_folder_is_small() {
    let roots = crates().into_iter().chain(["scripts", "benches"].map(repository));
    let entries =
        roots.flat_map(|root| WalkDir::new(root).into_iter().filter_entry(|it| it.file_name() != "__pycache__"));
    let files = Vec::from_iter(entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()));
    for folder in BTreeSet::from_iter(files.iter().map(|file| file.path().parent().unwrap())) {
        let count = files.iter().filter(|file| file.path().parent() == Some(folder)).count();
        assert!(count <= MOST_FILES, "{} has {count} files; group some of them", folder.display());
    }
}

#[test]
fn every_folder_says_what_it_is_for() {
    for files in crates().iter().map(sources) {
        for folder in BTreeSet::from_iter(files.iter().map(|file| &file.folder)) {
            let head = files.iter().find(|file| file.module == *folder);
            assert!(head.is_some_and(|head| head.text.starts_with("//! ")), "{} has no description", folder.join("/"));
        }
    }
}
