//! Every folder of `examples` renders to the bytes in `tests/expected`, however its files are saved.

use std::fs;

use manifestry_value::{Extent, Source, parse, stream};
use serde_json::Value as Json;

use crate::support::{manifestry, rendered, repository, yaml_files};

/// Each example's name, and the paths that it is rendered from.
fn examples() -> Vec<(String, Vec<String>)> {
    // The chart makes a password, so its bytes differ each time.
    let is_steady = |entry: &fs::DirEntry| entry.path().is_dir() && !entry.path().join("Chart.yaml").exists();
    let folders = fs::read_dir(repository("examples")).unwrap().map(Result::unwrap).filter(is_steady);
    // Policies only judge what others render, and the others are no plain documents, and have tests of their own.
    let folders =
        folders.filter(|entry| ["policies", "fleet", "gitops", "kustomize"].iter().all(|it| entry.file_name() != *it));
    let with_paths = |name: String| {
        let needed = (name == "environments").then(|| "examples/web".to_owned());
        (name.clone(), needed.into_iter().chain([format!("examples/{name}")]).collect())
    };
    let examples: Vec<_> = folders.map(|entry| with_paths(entry.file_name().into_string().unwrap())).collect();
    assert!(examples.len() >= 5);
    examples
}

fn run(command: &[&str], paths: &[String]) -> String {
    let ran = manifestry(&command.iter().copied().chain(paths.iter().map(String::as_str)).collect::<Vec<_>>(), b"");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""), "{paths:?}");
    ran.stdout
}

fn joined(paths: &[String]) -> String {
    paths
        .iter()
        .flat_map(|path| yaml_files(path))
        .map(|file| fs::read_to_string(file).unwrap())
        .collect::<Vec<_>>()
        .join("---\n")
}

#[test]
fn every_example_renders_to_its_pinned_bytes_with_no_warning() {
    for (name, paths) in examples() {
        assert_eq!(
            run(&["render"], &paths),
            fs::read_to_string(repository(&format!("tests/expected/{name}.yaml"))).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_hundred_renders_of_one_input_give_the_same_bytes() {
    for (name, paths) in examples() {
        let input = joined(&paths);
        let outputs: std::collections::HashSet<_> = (0..100).map(|_| rendered(&input).into_yaml()).collect();
        assert_eq!(outputs.len(), 1, "{name}");
    }
}

#[test]
fn examples_saved_in_other_ways_give_the_same_manifests() {
    for (name, paths) in examples() {
        let text = joined(&paths);
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let rewritten = |part: &stream::Part<'_>| {
            parse(&Source::of(part.text), &mut Extent::default()).unwrap().to_yaml_as_written().unwrap()
        };
        let ways: [(&str, Vec<u8>); 7] = [
            ("Notepad", marked.clone().into()),
            ("PowerShell", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("big-endian UTF-16", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("old Mac line ends", text.replace('\n', "\r").into()),
            ("no last line end", text.trim_end().into()),
            (
                "markers and comments",
                format!("---\n# head\n{}...\n", text.replace("\n---\n", "\n...\n\n--- # next\n")).into(),
            ),
            (
                "other indentation and quoting",
                stream::split(&text).iter().map(rewritten).collect::<Vec<_>>().join("---\n").into(),
            ),
        ];
        let expected = run(&["render"], &paths);
        for (way, bytes) in ways {
            let ran = manifestry(&["render", "-"], &bytes);
            assert_eq!(ran.stdout, expected, "{name}, {way}: {}", ran.stderr);
        }
    }
}

#[test]
fn explain_names_a_line_that_holds_each_value_or_the_expression_that_made_it() {
    for (name, paths) in examples() {
        let explained: Json = serde_json::from_str(&run(&["explain", "--format", "json"], &paths)).unwrap();
        let fields = explained["items"].as_array().unwrap();
        let mut leaves = 0;
        for object in rendered(&joined(&paths)).objects() {
            object.for_each(&mut |node| leaves += usize::from(node.children().next().is_none()));
        }
        assert_eq!(fields.len(), leaves, "{name}");
        for field in fields {
            let source = &field["source"];
            let file = fs::read_to_string(repository(source["file"].as_str().unwrap())).unwrap();
            let line = file.lines().nth(source["line"].as_u64().unwrap() as usize - 1).unwrap();
            let from_column: String = line.chars().skip(source["column"].as_u64().unwrap() as usize - 1).collect();
            assert!(accounts_for(&from_column, field, &file), "{name}: `{from_column}` does not explain {field}");
        }
    }
}

/// Whether the text at a field's source is its value, or what computed it.
fn accounts_for(written: &str, field: &Json, file: &str) -> bool {
    let value = field["value"]
        .as_str()
        .map_or_else(|| field["value"].to_string(), |text| text.lines().next().unwrap_or_default().to_owned());
    let written = written.trim_start_matches(['"', '\'']);
    let was = field["conversions"][0]["from"].as_str();
    match field["path"].as_str().unwrap() {
        _ if written.contains("${{") => true,
        _ if value == "(secret)" => file.contains("sensitive: true"),
        _ if was == Some("null") => written.starts_with("null"),
        // JSON made of a list or map starts where that does; a block map starts at its first key.
        _ if matches!(was, Some("list" | "map")) => written.starts_with(&value[..1]),
        // The OAM runtime's own fields follow from the names that the source gives.
        r#"metadata.labels["app.oam.dev/revision"]"# => value == format!("{written}-v1"),
        r#"metadata.labels["app.oam.dev/resourceType"]"# => file.contains(&format!("componentName: {written}")),
        "metadata.namespace" if value == "default" => {
            file.contains(&format!("kind: ApplicationConfiguration\nmetadata:\n  name: {written}"))
        }
        _ => written.starts_with(&value),
    }
}
