//! What holds for every tree. The generator is seeded, so a failure repeats.

use manifestry_engine::render::{Manifests, diff};
use manifestry_engine::schema::convert::{Target, normalize};
use manifestry_value::{
    Budget, Edit, Extent, Findings, Key, Node, Operation, Origin, Path, Place, Source, Step, Style, Unkeyed,
    drop_removed, merge, parse,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{read_independently, rendered};

fn origin() -> Origin {
    Origin::start_of(&Source::of(""))
}

fn read(text: &str) -> Node {
    parse(&Source::of(text), &mut Extent::default()).unwrap_or_else(|fault| panic!("{fault}:\n{text}"))
}

const PLAIN: [&str; 20] = [
    "true", "NO", "on", "y", "~", "null", "0", "-0", "007", "0x1F", "0o17", "1_000", "1.10", "3.0", "1e3", "-.5",
    "089", "80", "12:30:45", "word",
];

/// Made of the pieces that YAML gives a meaning.
fn text() -> impl Strategy<Value = String> {
    let pieces = [
        " ",
        "  ",
        "\n",
        "\n\n",
        "\t",
        "\r",
        ":",
        ": ",
        "#",
        " #",
        "-",
        "- ",
        "---",
        "...",
        "'",
        "\"",
        "\\",
        "|",
        ">",
        "&",
        "*",
        "!",
        "%",
        "?",
        "[",
        "]",
        "{",
        "}",
        ",",
        "=",
        "<<",
        ".",
        "_",
        "e",
        "+",
        "a",
        "é",
        "🚀",
        "\0",
        "\u{7f}",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
        "2001-01-01",
    ];
    let piece = prop::sample::select([&pieces[..], &PLAIN].concat());
    prop_oneof![
        60 => prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat()),
        6 => any::<String>(),
        1 => Just("long ".repeat(300)),
    ]
}

fn scalar() -> impl Strategy<Value = Node> {
    prop_oneof![
        2 => text().prop_map(|text| Node::string(text, &origin())),
        1 => prop::sample::select(&PLAIN[..]).prop_map(|text| Node::scalar(text, Style::Plain, &origin())),
    ]
}

fn map_of(entries: Vec<(String, Node)>) -> Node {
    Node::map(entries.into_iter().map(|(key, value)| (Key::new(key, &origin()), value)).collect(), &origin())
}

fn tree() -> impl Strategy<Value = Node> {
    scalar().prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(|items| Node::list(items, &origin())),
            prop::collection::vec((text(), inner), 0..4).prop_map(map_of),
        ]
    })
}

fn path() -> impl Strategy<Value = Path> {
    let step = prop_oneof![
        text().prop_map(|key| Step::Key(key.into())),
        Just(Step::Index(0)),
        (text(), text()).prop_map(|(key, value)| Step::Matching {
            key: format!("k{key}").into(),
            value: value.into(),
            or_add: true,
            is_string: false
        }),
    ];
    (prop::collection::vec(step, 0..4), text())
        .prop_map(|(steps, last)| Path { steps: [steps, vec![Step::Key(format!("v{last}").into())]].concat() })
}

fn texts(tree: &Node) -> Vec<Option<&str>> {
    let mut texts = Vec::new();
    tree.for_each(&mut |node| texts.push(node.text()));
    texts
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn writing_then_reading_a_tree_gives_it_back(tree in tree()) {
        for written in [tree.to_yaml().unwrap(), tree.to_json()] {
            prop_assert_eq!(read(&written).to_json(), tree.to_json(), "{}", written);
        }
    }

    #[test]
    fn another_reader_gets_the_same_data_from_our_yaml_and_json(tree in tree()) {
        let tree = Node::list(vec![tree], &origin());
        let yaml = tree.to_yaml().unwrap();
        prop_assert_eq!(read_independently(&yaml), [tree.to_serde()], "{}", yaml);
        prop_assert_eq!(serde_json::from_str::<serde_json::Value>(&tree.to_json()).unwrap(), tree.to_serde());
    }

    #[test]
    fn writing_as_written_keeps_the_text_of_every_scalar(tree in tree()) {
        let again = read(&tree.to_yaml_as_written().unwrap());
        prop_assert_eq!(texts(&again), texts(&tree));
    }

    #[test]
    fn a_path_is_read_back_from_its_text(path in path()) {
        prop_assert_eq!(Path::parse(&path.to_string()).unwrap(), path);
    }

    #[test]
    fn a_path_read_returns_what_was_written_there(mut root in prop_oneof![tree(), Just(Node::null(&origin()))], path in path(), value in tree()) {
        let edit = Edit { path: &path, origin: &origin(), operation: Operation::Set, value: &value, optional: false };
        let before = root.to_json();
        match edit.apply(&mut root, &Unkeyed, &mut Budget::default()) {
            Ok(()) => prop_assert_eq!(path.read(&root).map(|found| found.to_json()), Some(value.to_json())),
            Err(fault) => prop_assert_eq!((fault.code.to_string(), root.to_json()), ("path-conflict".to_owned(), before)),
        }
    }

    #[test]
    fn merging_a_layer_twice_is_merging_it_once(base in tree(), layer in tree()) {
        let merged = |mut base: Node| {
            merge(&mut base, &layer, &Unkeyed, &mut Budget::default()).unwrap();
            drop_removed(&mut base);
            base
        };
        let once = merged(base);
        prop_assert_eq!(merged(once.clone()).to_json(), once.to_json());
    }

    #[test]
    fn converting_twice_changes_nothing(
        value in tree(),
        targets in prop::sample::subsequence(
            vec![Target::Integer, Target::Boolean, Target::Number, Target::String, Target::StringEntry, Target::TextEntry], 1..3),
    ) {
        let once = normalize(&value, &targets, &Place::Root, &mut Findings::default()).unwrap_or(value);
        prop_assert!(normalize(&once, &targets, &Place::Root, &mut Findings::default()).is_none());
    }

    #[test]
    fn normalizing_a_rendered_object_again_changes_nothing(values in prop::collection::vec(tree(), 0..4), argument in scalar()) {
        let data = map_of(values.into_iter().enumerate().map(|(index, value)| (format!("key-{index}"), value)).collect());
        let mut pod = read("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {priority: '7', containers: [{name: c, image: i}]}}");
        let mut component = read("{apiVersion: manifestry/v1, kind: Component, metadata: {name: c}, spec: {}}");
        let set = |root: &mut Node, path: &str, value: &Node| {
            let edit = Edit { path: &Path::parse(path).unwrap(), origin: &origin(), operation: Operation::Set, value, optional: false };
            edit.apply(root, &Unkeyed, &mut Budget::default()).unwrap();
        };
        set(&mut pod, "metadata.annotations", &data);
        set(&mut pod, "spec.containers[0].args[0]", &argument);
        set(&mut component, "spec.workload", &pod);
        let once = rendered(&component.to_yaml_as_written().unwrap());
        set(&mut component, "spec.workload", &read(once.yaml()));
        let twice = crate::support::preview(&component.to_yaml_as_written().unwrap());
        prop_assert_eq!(twice.manifests.as_ref().map(Manifests::yaml), Some(once.yaml()));
        prop_assert_eq!(twice.report.conversions, []);
    }

    #[test]
    fn a_diff_is_empty_only_for_equal_objects(old in tree(), new in tree()) {
        let manifests = |tree: &Node| Manifests::from_record(&map_of(vec![("spec".into(), tree.clone())]).to_yaml().unwrap(), &[]).unwrap();
        let difference = diff(&manifests(&old), &manifests(&new));
        prop_assert_eq!(difference.objects.iter().all(|object| object.fields.is_empty()), old.same_as(&new));
        prop_assert_eq!(difference.text.is_empty(), old.same_as(&new));
    }
}
