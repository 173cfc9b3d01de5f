//! Finds fields in the text of manifests, which costs a small part of parsing it.
//!
//! A write that touches no immutable field then need not parse the records before. That saves a quarter of a change to
//! 1,000 applications of `examples/web`.
//!
//! It holds only for what our own writer prints: block style, a key on each line, two spaces for each level.

/// An object's text, or that of one field's value from the colon on, without the last line end.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline<'a> {
    text: &'a str,
    /// Of its keys.
    indent: usize,
}

impl<'a> Outline<'a> {
    pub fn of_each(yaml: &'a str) -> impl Iterator<Item = Self> {
        const BETWEEN: &str = "\n---\n";
        let (ends, mut start) = (memchr::memmem::find_iter(yaml.as_bytes(), BETWEEN), 0);
        ends.chain(yaml.strip_suffix('\n').map(str::len)).filter_map(move |end| {
            Some(Self { text: yaml.get(std::mem::replace(&mut start, end + BETWEEN.len())..end)?, indent: 0 })
        })
    }

    /// `name` must be a key that needs no quotes.
    pub fn field(self, name: &str) -> Option<Self> {
        let Self { text, indent } = self;
        let text = if indent == 0 { text } else { text.strip_prefix(":\n")? };
        // Any other line is blank, deeper, or an item of the list that a key has.
        let key_at = |line: usize| {
            let (margin, rest) = text[line..].split_at_checked(indent)?;
            let is_key = margin.bytes().all(|byte| byte == b' ') && !rest.starts_with([' ', '\n']);
            (is_key && !rest.is_empty() && !rest.starts_with("- ")).then_some(line + indent)
        };
        let first = key_at(0)?;
        let others = memchr::memchr_iter(b'\n', text.as_bytes()).filter_map(|end| key_at(end + 1));
        let mut keys = std::iter::once(first).chain(others);
        let begins_a_value = |rest: &str| rest.starts_with(": ") || rest.starts_with(":\n");
        let start = keys.find(|at| text[*at..].strip_prefix(name).is_some_and(begins_a_value))? + name.len();
        let end = keys.next().map_or(text.len(), |next| next - indent - 1);
        Some(Self { text: &text[start..end], indent: indent + 2 })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::Outline;
    use manifestry_value::parse;
    use manifestry_value::{Extent, Source};

    const KEYS: [&str; 7] = ["a", "b", "ab", "a:b", "-a", "- a", "a: b"];
    const TEXTS: [&str; 8] =
        ["x", "", "a: 1\nb: 2\n", "a: 1\n\n", "a: 1\n\n\n", "  a: 1\n", "x\n---\na: 1", "é\n- a: 1\n"];

    fn map(of: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
        prop::collection::vec((prop::sample::select(&KEYS[..]), of), 0..5).prop_map(Value::from_iter)
    }

    fn object() -> impl Strategy<Value = Value> {
        let leaf = prop::sample::select(&TEXTS[..]).prop_map(|text| json!(text));
        let value = leaf.prop_recursive(3, 30, 4, |inner| {
            prop_oneof![map(inner.clone()), prop::collection::vec(inner, 0..3).prop_map(Value::from)]
        });
        (map(value.clone()), map(value)).prop_map(|(mut object, inner)| {
            object["a"] = inner;
            object
        })
    }

    fn written(object: &Value) -> String {
        parse(&Source::of(object.to_string()), &mut Extent::default()).unwrap().to_yaml().unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn equal_text_means_an_equal_field(one in object(), other in object()) {
            let yaml = [written(&one), written(&other)].join("---\n");
            let outlines = Vec::from_iter(Outline::of_each(&yaml));
            prop_assert_eq!(outlines.len(), 2);
            for path in [&["a"][..], &["b"], &["a", "a"], &["a", "b"], &["a", "ab"]] {
                let [old, new] = [&one, &other].map(|object| path.iter().try_fold(object, |it, name| it.get(name)));
                let [before, after] = [0, 1].map(|at| path.iter().try_fold(outlines[at], |it, name| it.field(name)));
                prop_assert_eq!((before.is_some(), after.is_some()), (old.is_some(), new.is_some()));
                prop_assert!(before != after || old == new, "{path:?} in {yaml}");
            }
        }
    }

    #[test]
    fn a_field_ends_where_the_next_begins() {
        let selector = |yaml| Outline::of_each(yaml).next()?.field("spec")?.field("selector");
        let plain = selector("spec:\n  selector:\n  - a\n  size: 1\nstatus: 1\n");
        assert!(plain.is_some() && plain == selector("kind: A\nspec:\n  selector:\n  - a\n  size: 2\n"));
        assert!(plain != selector("spec:\n  selector:\n  - a\n  - b\n  size: 1\n"));
    }
}
