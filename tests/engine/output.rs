//! The bytes that digests cover. A change here breaks every stored digest, so these never change.

use manifestry_value::{Extent, Node, Origin, Source, parse};

fn written(yaml: &str) -> String {
    parse(&Source::of(yaml), &mut Extent::default()).unwrap().to_yaml().unwrap()
}

fn as_value(text: &str) -> String {
    let origin = Origin::start_of(&Source::of(""));
    Node::list(vec![Node::string(text, &origin)], &origin).to_yaml().unwrap()[2..].to_owned()
}

#[test]
fn strings_that_any_reader_would_retype_are_quoted() {
    let retyped = "y N yes oFF True null ~ = << 1 -0 007 0x1F 0o17 0b1 1_000 1,000 1.10 .5 1. 1e3 1E+3 .inf -.Inf .NaN 12:30:45 \
        2001-01-01 2001-1-1T10:00:00Z 10.0.0.1 - --- ...";
    for text in retyped.split(' ') {
        assert_eq!(as_value(text), format!("\"{text}\"\n"));
    }
}

#[test]
fn ordinary_strings_are_plain() {
    for text in [
        "web",
        "100m",
        "1Gi",
        "--port=80",
        "-e",
        "nginx:1.27",
        "a b",
        "a#b",
        "/data",
        ".hidden",
        "v1.10",
        "Zoë",
        "${HOME}",
        "it's",
    ] {
        assert_eq!(as_value(text), format!("{text}\n"));
    }
}

#[test]
fn each_kind_of_string_has_one_spelling() {
    let table = [
        ("", "\"\"\n"),
        ("a: b", "\"a: b\"\n"),
        ("{\"it's\": 1}", "'{\"it''s\": 1}'\n"),
        ("tab\tbell\u{7}", "\"tab\\tbell\\u0007\"\n"),
        ("a\r\nb", "\"a\\r\\nb\"\n"),
        ("\n", "\"\\n\"\n"),
        ("a\nb", "|-\n  a\n  b\n"),
        ("a \n\n\tb\n", "|\n  a \n\n  \tb\n"),
        ("a\n\n", "|+\n  a\n\n"),
        (" a\nb\n", "|2\n   a\n  b\n"),
        // kustomize cannot read these as blocks.
        ("\ta\nb\n", "\"\\ta\\nb\\n\"\n"),
        ("\n\n\ta", "\"\\n\\n\\ta\"\n"),
    ];
    for (text, spelling) in table {
        assert_eq!(as_value(text), spelling);
    }
}

#[test]
fn numbers_take_their_shortest_decimal_form() {
    let table = [
        ("1.10", "1.1"),
        ("3.0", "3"),
        ("1e3", "1000"),
        ("1e-7", "0.0000001"),
        ("-0.0", "0"),
        ("+.5", "0.5"),
        ("0440", "288"),
        ("089", "89"),
        ("0x1F", "31"),
        ("1_000", "1000"),
        ("9007199254740993.0", "9007199254740993"),
        ("-1234567890123456789012345678901234567890123", "-1234567890123456789012345678901234567890123"),
        ("1e999", "\"1e999\""),
    ];
    for (plain, number) in table {
        assert_eq!(written(plain), format!("{number}\n"));
    }
}

#[test]
fn lists_and_maps_are_laid_out_as_kubectl_does() {
    let expected = "a:\n- b: 1\n  c:\n  - - true\n    - null\n  - []\n- {}\nd:\n  \"on\": e\n";
    assert_eq!(written("{a: [{b: 1, c: [[yes, ~], []]}, {}], d: {on: e}}"), expected);
}
