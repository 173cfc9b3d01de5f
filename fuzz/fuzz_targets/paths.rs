#![no_main]

//! Each line is an operation's first letter and a path, applied in turn to one tree.

use manifestry_value::{Budget, Edit, Extent, Node, Operation, Path, Source, Step, Unkeyed, drop_removed, parse};

fn tree(text: &str) -> Node {
    parse(&Source::of(text), &mut Extent::default()).unwrap()
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut root = tree("{a: [{name: x, b: [1]}, {name: y}, null], m: {k: v, n: null}, s: 1.10}");
    let values = [tree("[{name: z}, 2]"), tree("{k: null, name: w}"), tree("~")];
    for (line, value) in input.lines().take(8).zip(values.iter().cycle()) {
        let (operation, text) = match line.split_at_checked(1) {
            Some(("m", text)) => (Operation::Merge, text),
            Some(("a", text)) => (Operation::Append, text),
            Some(("r", text)) => (Operation::Remove, text),
            Some((_, text)) => (Operation::Set, text),
            None => continue,
        };
        let Ok(path) = Path::parse(text) else { continue };
        assert!(path.steps.is_empty() || Path::parse(&path.to_string()).unwrap() == path);
        let edit = Edit { path: &path, origin: &value.origin, operation, value, optional: false };
        let is_exact = path.steps.iter().all(|step| matches!(step, Step::Key(_) | Step::Index(_)));
        if edit.apply(&mut root, &Unkeyed, &mut Budget::default()).is_ok() && is_exact && operation == Operation::Set {
            assert!(path.read(&root).unwrap().same_as(value));
        }
    }
    drop_removed(&mut root);
    root.children().for_each(|child| child.for_each(&mut |node| assert!(!node.is_removed())));
});
