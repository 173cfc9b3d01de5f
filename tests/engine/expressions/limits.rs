//! Expressions past a limit are refused, and large honest ones are not.

use manifestry_value::Code;

use super::{component, whole};
use crate::support::{preview, rendered};

fn numbers(count: usize) -> String {
    format!("{{l: {:?}}}", (0..count).collect::<Vec<_>>())
}

/// `a0` is `first`, and each further `let` is `step` with `@` for the one before it.
fn chain(first: &str, step: &str, count: usize) -> String {
    let steps =
        (1..=count).map(|index| format!(", a{index}: {}", whole(&step.replace('@', &format!("a{}", index - 1)))));
    format!("{{a0: {first}{}}}", steps.collect::<String>())
}

#[track_caller]
fn assert_past_a_limit(input: &str, words: &str) {
    let errors = preview(input).report.errors;
    let last = errors.last().unwrap_or_else(|| panic!("accepted: {}", &input[..input.len().min(400)]));
    assert!(last.code == Code::LimitExceeded && last.message.contains(words), "{errors:?}");
}

#[test]
fn every_way_to_nest_stops_at_32_levels() {
    let ways = [
        ("(", ")"),
        ("[", "]"),
        ("{1:", "}"),
        ("dyn(", ")"),
        ("!", ""),
        ("-", ""),
        ("1>2?1:", ""),
        ("", ".a"),
        ("", "[0]"),
        ("", ".trim()"),
        ("", "==1"),
    ];
    for (before, after) in ways {
        let nested = |levels: usize| {
            component("{}", "{}", &whole(&format!("{}null{}", before.repeat(levels), after.repeat(levels))))
        };
        assert_past_a_limit(&nested(34), "32 levels");
        assert_past_a_limit(&nested(4000 / (before.len() + after.len())), "32 levels");
        assert!(
            preview(&nested(31)).report.errors.iter().all(|error| error.code != Code::LimitExceeded),
            "{before}{after}"
        );
    }
}

#[test]
fn an_expression_may_be_4_kib_long_and_no_longer() {
    let sum = |terms: usize| component("{}", "{}", &whole(&format!("10{}", "+1".repeat(terms))));
    assert!(rendered(&sum(2047)).yaml().contains("spec: 2057"));
    assert_past_a_limit(&sum(2048), "4 KiB");
    assert_past_a_limit(&component("{}", "{}", &whole(&format!("'{}'", "é".repeat(100_000)))), "4 KiB");
}

#[test]
fn a_chain_of_lets_cannot_grow_without_bound() {
    assert_past_a_limit(&component("{}", &chain("x", "[@, @]", 60), "{}"), "5,000,000 nodes");
    assert_past_a_limit(&component("{}", &chain("x", "@ + @", 60), "{}"), "64 MiB");
    assert_past_a_limit(&component("{}", &chain("[x]", "@ + @", 60), "{}"), "units of work");
    assert_past_a_limit(&component("{}", &chain("xx", "@.replace('x', @)", 9), "{}"), "64 MiB");
    assert_past_a_limit(&component("{}", &chain("x", "[@]", 200), "{}"), "128 levels");
}

#[test]
fn shared_structure_is_paid_for_when_it_is_walked() {
    let doubled = format!("[[1]]{}", ".map(x, [x, x, x, x, x, x, x, x])".repeat(14));
    for walk in ["@", "@ == @", "'%s'.format(@)"] {
        assert_past_a_limit(&component("{}", "{}", &whole(&walk.replace('@', &doubled))), "limit");
    }
}

#[test]
fn a_limit_is_not_passed_over_like_a_failure() {
    let values = format!("{{s: {}, l: {:?}}}", "x".repeat(1 << 20), [0; 1000]);
    assert_past_a_limit(
        &component(&values, "{}", &whole("values.l.all(x, values.s.contains('x')) || true")),
        "units of work",
    );
}

#[test]
fn nested_loops_are_paid_for_even_if_they_make_nothing() {
    let spec = "[{$for: a in values.l, $value: [{$for: b in values.l, $if: 'false'}]}]";
    assert_past_a_limit(&component(&numbers(5000), "{}", spec), "units of work");
}

#[test]
fn loops_over_a_hundred_thousand_items_are_within_the_limit() {
    let spec = r#"{size: "${{ size(values.l.map(x, x * 2).filter(x, x % 4 == 0)) }}", items: [{$for: "i, x in values.l", $if: x >= 0, name: "n-${{ i }}", port: "${{ x }}", last: "${{ i + 1 == size(values.l) }}"}]}"#;
    let manifests = rendered(&component(&numbers(100_000), "{}", spec));
    let spec = manifests.objects()[0].get("spec").unwrap();
    assert_eq!(spec.text_at("size"), Some("50000"));
    assert_eq!(spec.get("items").unwrap().items()[99_999].to_json(), r#"{"name":"n-99999","port":99999,"last":true}"#);
}

#[test]
fn a_computed_value_nests_no_deeper_than_a_document_even_if_it_is_never_output() {
    let tower = |links: usize| {
        component("{}", "{}", &whole(&format!("size([1]{})", ".map(x, [[[[[[[[x]]]]]]]])".repeat(links))))
    };
    assert!(rendered(&tower(15)).yaml().contains("spec: 1"));
    assert_past_a_limit(&tower(16), "128 levels");
}

#[test]
fn reading_a_component_is_bounded_too() {
    let calls = whole(&format!("[{}]", "dyn(1),".repeat(500)));
    assert_past_a_limit(&component("{}", "{}", &format!("[&a {calls}{}]", ", *a".repeat(1000))), "units of work");
}
