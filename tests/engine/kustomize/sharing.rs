//! The tree that builds read, and what they share of it.

use std::sync::{Arc, Mutex};

use manifestry_engine::kustomize::{Build, Builder, Options, print};
use manifestry_engine::tree::{Entry, GitAddress, Memory, Remote, Tree, join, relative};
use manifestry_value::{Code, Fault};

use super::memory::{object, tree};

/// It notes each read, and has every repository at `/clone`.
struct Watched(Memory, Mutex<Vec<String>>);

impl Tree for Watched {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        self.0.find(path)
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        self.1.lock().unwrap().push(path.to_owned());
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        self.0.list(folder)
    }

    fn fetch(&self, _: &Remote) -> Result<String, Fault> {
        Ok("/clone".to_owned())
    }
}

fn overlays() -> Watched {
    let files = [
        ("base/kustomization.yaml", "resources: [a.yaml]\nimages: [{name: absent, newTag: x}]"),
        ("base/a.yaml", &object("Thing", "a")),
        ("one/kustomization.yaml", "resources: [../base]\nnamePrefix: one-"),
        ("two/kustomization.yaml", "resources: [../base]\nnamePrefix: two-"),
    ];
    Watched(tree(&files), Mutex::default())
}

fn text(build: &Build) -> String {
    print(build.objects.as_ref().unwrap()).unwrap()
}

#[test]
fn a_shared_base_is_read_once_and_counts_for_each_user() {
    let tree = overlays();
    let builder = Builder::new(Arc::new(&tree));
    let builds = std::thread::scope(|scope| {
        let builder = &builder;
        let start = |folder| scope.spawn(move || builder.build(folder, &Options::default(), None));
        ["/one", "/two"].map(|folder| start(folder).join().unwrap())
    });
    assert_eq!(builds.each_ref().map(text), [object("Thing", "one-a"), object("Thing", "two-a")]);
    assert_eq!(tree.1.lock().unwrap().iter().filter(|path| path.starts_with("/base")).count(), 2);
    assert_eq!(
        Vec::from_iter(&builds[1].reads.files),
        ["/base/a.yaml", "/base/kustomization.yaml", "/two/kustomization.yaml"]
    );
    assert!(builds[1].reads.probed.contains("/base/kustomization.yml"));
    assert_eq!(builds.map(|build| Vec::from_iter(build.warnings.iter().map(|it| it.code))), [[Code::NoMatch]; 2]);
}

#[test]
fn an_overlay_is_seen_by_its_own_build_alone() {
    let builder = Builder::new(Arc::new(overlays()));
    let mut options = Options::default();
    options.overlay.file("/base/a.yaml", object("Thing", "b"));
    for (options, name) in [(&options, "one-b"), (&Options::default(), "one-a"), (&options, "one-b")] {
        assert_eq!(text(&builder.build("/one", options, None)), object("Thing", name));
    }
}

#[test]
fn a_base_that_was_built_before_is_still_refused_as_a_cycle() {
    let files = [("base/kustomization.yaml", "resources: [../app]"), ("app/kustomization.yaml", "resources: []")];
    let users = [
        ("one/kustomization.yaml", "resources: [../base]"),
        ("app/inner/kustomization.yaml", "resources: [../../base]"),
    ];
    let builder = Builder::new(Arc::new(tree(&[files, users].concat())));
    assert!(builder.build("/one", &Options::default(), None).objects.is_ok());
    let fault = builder.build("/app/inner", &Options::default(), None).objects.unwrap_err().fault;
    assert!(fault.message.contains("cycle"), "{fault}");
}

#[test]
fn a_remote_base_reads_nothing_outside_its_repository() {
    let build = |remote: &str| {
        let files = [
            ("app/kustomization.yaml", "resources: ['https://example.com/a/b//c?ref=v1']"),
            ("clone/c/kustomization.yaml", remote),
            ("clone/c/a.yaml", &object("Thing", "a")),
            ("clone/b.yaml", &object("Thing", "b")),
            ("local/kustomization.yaml", "resources: []"),
        ];
        let options = Options { loads_anywhere: true, ..Options::default() };
        Builder::new(Arc::new(Watched(tree(&files), Mutex::default()))).build("/app", &options, None)
    };
    assert_eq!(text(&build("resources: [a.yaml]")), object("Thing", "a"));
    for remote in [
        "resources: [../b.yaml]",
        "resources: [../../local]",
        "configMapGenerator: [{name: a, files: [/local/kustomization.yaml]}]",
    ] {
        assert_eq!(build(remote).objects.unwrap_err().fault.code, Code::InvalidPath, "{remote}");
    }
}

#[test]
fn git_addresses_are_cut_into_repository_folder_and_reference() {
    let parts =
        |text: &str| GitAddress::parse(text).map(|it| format!("{} {} {}", it.repository, it.path, it.reference));
    for (text, expected) in [
        ("github.com/a/b/c/d?ref=v1", "https://github.com/a/b c/d v1"),
        ("git::https://example.com/a/b/c.git/d?version=x%2Fy", "https://example.com/a/b/c.git d x/y"),
        ("git@example.com:a/b//c", "git@example.com:a/b c "),
        ("ssh://git@github.com/a/b", "git@github.com:a/b  "),
        ("https://example.com:8/o/p/_git/r/d", "https://example.com:8/o/p/_git/r d "),
        ("file:///a/b/c?ref=main", "file:///a/b/c  main"),
    ] {
        assert_eq!(parts(text).as_deref(), Some(expected));
    }
    assert_eq!(
        ["../base", "example.com/a/b", "https://example.com/a", "github.com/a/b//../c"].map(parts),
        [const { None }; 4]
    );
    let options = GitAddress::parse("github.com/a/b?timeout=2m&submodules=false").unwrap();
    assert_eq!((options.timeout_seconds, options.submodules), (120, false));
}

#[test]
fn paths_are_joined_as_text() {
    assert_eq!(
        ["c/./d/", "../c", "../../../c", "/c", ""].map(|path| join("/a/b", path)),
        ["/a/b/c/d", "/a/c", "/c", "/c", "/a/b"]
    );
    assert_eq!(["/a/b/c", "/a/bc", "/a/b"].map(|path| relative("/a/b", path)), ["c", "../bc", "."]);
}
