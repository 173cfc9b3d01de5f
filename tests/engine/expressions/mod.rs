//! What each operator and function gives, and how it fails.

mod limits;

use manifestry_engine::render::Outcome;
use manifestry_value::Code;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::preview;

/// A component whose one object has this `spec`. All three are YAML on one line.
pub fn component(values: &str, lets: &str, spec: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: c}}\nspec:\n  values: {values}\n  let: {lets}\n  resources:\n  - {{apiVersion: example.com/v1, kind: Probe, metadata: {{name: p}}, spec: {spec}}}\n"
    )
}

/// A YAML scalar that is this one expression.
pub fn whole(expression: &str) -> String {
    json!(format!("${{{{ {expression} }}}}")).to_string()
}

fn evaluate(expression: &str) -> Outcome {
    let values = "{tag: 1.10, two: 2, three: 3.0, off: no, none: null, big: 123456789012345678901234567890, list: [1, 2, 3], map: {z: 1, a: 2, 80: http}}";
    preview(&component(values, "{}", &format!("[{}]", whole(expression))))
}

/// Each row is an expression, `=>`, and what it should give.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|row| row.trim().rsplit_once(" => ").unwrap())
}

#[track_caller]
fn assert_results(table: &str) {
    let wrong: Vec<_> = rows(table)
        .filter_map(|(expression, wanted)| {
            let outcome = evaluate(&format!("[{expression}]"));
            let result =
                outcome.manifests.map(|all| all.objects()[0].get("spec").unwrap().items()[0].items()[0].to_json());
            (result.as_deref() != Some(wanted)).then(|| format!("{expression}: {result:?} {:?}", outcome.report.errors))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_errors(code: Code, table: &str) {
    let wrong: Vec<_> = rows(table)
        .filter_map(|(expression, words)| match &evaluate(expression).report.errors[..] {
            [only] if only.code == code && only.message.contains(words) => None,
            errors => Some(format!("{expression}: {errors:?}")),
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn numbers_calculate_and_compare_as_in_cel() {
    assert_results(
        r#"
        1 + 2 * 3 - 4 => 3
        10 - (3 - 2) => 9
        [-7 / 2, -7 % 2, -values.two] => [-3,-1,-2]
        18446744073709551614u + 1u => 18446744073709551615
        [1.5 * 2.0, 1.0 / 4.0] => [3,0.25]
        [values.two * 0.25, values.three / 2, values.two + 1u] => [0.5,1.5,3]
        [1 == 1.0, 1u == 1, 1 < 1.5, -1 < 1u, 2u >= 2.0] => [true,true,true,true,true]
        [9007199254740993 > 9007199254740992, 9223372036854775807 < 9223372036854775808u] => [true,true]
        [9007199254740993 > 9007199254740992.0, 9007199254740993u == 9007199254740992.0] => [false,true]
        [2.5 in {2: 'a'}, 2.0 in {2: 'a'}, 0.0 / 0.0 in {2: 'a'}] => [false,true,false]
        [int(-9223372036854774784.0), uint(0.5)] => [-9223372036854774784,0]
        '%s %s'.format([0.0 / 0.0, {'k': [1.0 / 0.0]}]) + string(-1.0 / 0.0) => "NaN {k: [Infinity]}-Infinity"
        timestamp('0001-01-01T00:00:01Z') - duration('1s') => "0001-01-01T00:00:00Z"
        [0.0 / 0.0 == 0.0 / 0.0, 0.0 / 0.0 < 1.0, 1.0 / 0.0 > 1] => [false,false,true]
        [values.big, values.big > 1, values.big == values.big] => [123456789012345678901234567890,true,true]
        ['a' < 'b', b'a' < b'b', false < true, 1 == '1', null == null, 0 != null] => [true,true,true,false,true,true]
        "#,
    );
}

#[test]
fn logic_passes_over_an_error_when_another_term_decides() {
    assert_results(
        r#"
        [1 / 0 == 1 || true, true || 1 / 0 == 1, 1 / 0 == 1 && false, 'x' && false] => [true,true,false,false]
        [[0, 1].exists(x, 1 / x == 1), [0, 2].all(x, 1 / x == 1)] => [true,false]
        [!values.none, !values.off, values.none || true, values.none ? 1 : 2] => [true,true,true,2]
        true ? 1 : 1 / 0 => 1
        coalesce(values.none, '', 0, 1 / 0) => 0
        "#,
    );
}

#[test]
fn lists_and_maps_keep_their_order() {
    assert_results(
        r#"
        values.list + [4] => [1,2,3,4]
        [values.list[1], values.map['a'], values.map[80], {1: 'a'}[1u]] => [2,2,"http","a"]
        [2 in values.list, 2.0 in [2], 'z' in values.map, 'q' in values.map, 1 in values.none] => [true,true,true,false,false]
        [size(values.list), values.map.size(), size('héé'), size(b'h\xc3')] => [3,3,3,2]
        [has(values.map.z), has(values.map.q), has(values.map.q.r), has({'a': null}.a)] => [true,false,false,true]
        values.map.map(k, k) => ["z","a","80"]
        values.list.map(x, x > 1, x * 2) => [4,6]
        values.list.map(x, x > 1 ? x : 0) => [0,2,3]
        values.list.filter(x, x != 2) => [1,3]
        [values.list.exists_one(x, x > 2), values.list.exists_one(x, x > 1), [].all(x, false)] => [true,false,true]
        [[1, 2]].map(x, x.map(x, x + 1)) => [[2,3]]
        [1].map(values, values + .values.two) => [3]
        values.none.map(x, x) => []
        [values.list == [1, 2.0, 3u], {'a': 1, 'b': [2]} == {'b': [2], 'a': 1}, [1] == [1, 2], [] == {}] => [true,true,false,false]
        [values.map.?q.orValue(7), values.list[?9].or(values.list[?0]).value(), values.map.?z.hasValue()] => [7,1,true]
        [[?values.none, ?optional.of(1), ?optional.none()], {?'a': optional.ofNonZeroValue(''), 'b': 2}] => [[1],{"b":2}]
        "#,
    );
}

#[test]
fn conversions_and_types_follow_cel() {
    assert_results(
        r#"
        [int('-12'), int(2.9), int(3u), uint(4), double('1e2'), double(1) / 2.0] => [-12,2,3,4,100,0.5]
        [string(1.5), string(2u), string(true), string(b'\303\251'), string(values.tag)] => ["1.5","2","true","é","1.10"]
        [bool('t'), bool(values.off), bytes('a') + b'b' == b'ab', dyn(1)] => [true,false,true,1]
        [type(1) == int, type(values.tag) == double, type(values.map) == map, type(null) == null_type, type(int) == type] => [true,true,true,true,true]
        [duration('1h30m').getMinutes(), string(duration('1s') - duration('1250ms')), duration('1.5h') > duration('0')] => [90,"-0.25s",true]
        timestamp('2030-01-31T23:00:00-01:00') + duration('24h') => "2030-02-02T00:00:00Z"
        [timestamp(86400)].map(t, [t.getFullYear(), t.getMonth(), t.getDate(), t.getDayOfWeek(), t.getHours('-02:30'), int(t)]) => [[1970,0,2,5,21,86400]]
        [timestamp(0), timestamp('2030-07-01T00:00:00Z')].map(t, t.getHours('Europe/Paris')) => [1,2]
        type(timestamp(1) - timestamp(0)) == google.protobuf.Duration => true
        "#,
    );
}

#[test]
fn string_functions_count_characters_and_read_written_text() {
    assert_results(
        r#"
        [values.tag.endsWith('10'), size(values.tag), values.off.upperAscii(), [values.tag, values.off].join(' ')] => [true,4,"NO","1.10 no"]
        ['héllo'.charAt(1), 'héllo'.charAt(5), 'héllo'.substring(1, 3), 'héllo'.substring(4), 'hé'.reverse()] => ["é","","él","o","éh"]
        ['éaéa'.indexOf('a'), 'éaéa'.indexOf('a', 2), 'éaéa'.lastIndexOf('a'), 'éaéa'.lastIndexOf('a', 2), 'a'.indexOf('b')] => [1,3,3,1,-1]
        ['aaa'.replace('a', 'b'), 'aaa'.replace('a', 'b', 2), 'ab'.replace('', '-'), 'a'.replace('a', 'b', 0)] => ["bbb","bba","-a-b-","a"]
        ['a,b,c'.split(','), 'a,b,c'.split(',', 2), 'a,b'.split(',', 0), 'éab'.split('', 2), ''.split(',')] => [["a","b","c"],["a","b,c"],[],["é","ab"],[""]]
        [' a\n'.trim(), 'ÉA'.lowerAscii(), strings.quote('a"\n'), ['a', 'b'].join()] => ["a","Éa","\"a\\\"\\n\"","ab"]
        ['abc'.matches('^a.c$'), matches('ABC', '(?i)b'), 'é'.matches('\\w'), 'ab'.matches('a' + '$')] => [true,true,false,false]
        '%s %d %.2f %.1e %b %o %x %X 100%%'.format([values.tag, 3, 2.5, 1234.0, 5, 8, 'a', 255]) => "1.10 3 2.50 1.2e+03 101 10 61 FF 100%"
        '%s'.format([{'b': [1, null], 'a': true}]) => "{a: true, b: [1, null]}"
        [truncate('héllo', 2), truncate('a', 9), trimSuffix('a--', '-')] => ["hé","a","a-"]
        [toJson(values.map), toYaml({'a': ['no']}), fromYaml('a: [1]').a, base64(b'\xff')] => ["{\"z\":1,\"a\":2,\"80\":\"http\"}","a:\n- \"no\"\n",[1],"/w=="]
        [null, false, 0, 0.0, '', [], {}, '0', [0]].map(x, empty(x)) => [true,true,true,true,true,true,true,false,false]
        "#,
    );
}

#[test]
fn what_could_never_work_is_refused_when_the_component_is_read() {
    assert_errors(
        Code::InvalidExpression,
        r#"
        valeus.tag => did you mean `values`
        tag => did you mean `values.tag`
        values['tga'] => did you mean `tag`
        has(values.tga) => did you mean `tag`
        values.?tga => did you mean `tag`
        app.nmae => did you mean `name`
        instance.namespace => `instance` has no `namespace`
        [1].map(x, 1) + x => nothing here is called `x`
        false && toJSON(1) => did you mean `toJson`
        truncate('a') => write `truncate(a, b)`
        'a'.truncate(1) => write `truncate(a, b)`
        split('a', ',') => write `x.split(a)` or `x.split(a, b)`
        coalesce() => write `coalesce(a, b, …)`
        [1].all(i, x, y, true) => write `list.all(x, test)`
        [1].all(x, x, true) => the names of its variables
        'a'.matches('(') => unclosed group
        Pod{name: 1} => no message types
        values.tag | quote => no pipes
        values.é => unexpected character
        'open => unterminated string
        9223372036854775808 => invalid int
        "#,
    );
}

#[test]
fn a_failure_says_what_went_wrong() {
    assert_errors(
        Code::ExpressionFailed,
        r#"
        -9223372036854775808 / -1 => overflows
        int(-2.0 * 4611686018427387904.0) => overflows
        int(1.0 / 0.0) => overflows
        int(0.0 / 0.0) => overflows
        timestamp('0000-12-31T23:59:59Z') => overflows
        timestamp(-70000000000) => overflows
        timestamp('0001-01-01T00:00:00Z') - duration('1ms') => overflows
        -(-9223372036854775808) => overflows
        0u - 1u => overflows
        18446744073709551615u * 18446744073709551615u => overflows
        int(1e19) => overflows
        uint(-1) => overflows
        1 % 0 => divides by zero
        1.0 / 0.0 => infinite
        1 + 1.0 => `+` does not take the int 1 and the double 1
        'v' + values.tag => `string()`
        values.big + 1 => does not take
        values.none + 1 => `coalesce`
        1 < 'a' => no order
        1 / 0 == 1 || false => divides by zero
        values.list[3] => not an index
        values.list[-1] => not an index
        values.tag.major => cannot be looked up in the double 1.10
        values.two ? 1 : 2 => a boolean is needed
        values.two.map(x, x) => a list or a map is needed
        {'a': 1, 'a': 2} => twice
        {[1]: 1} => key
        int('1x') => cannot be converted
        size(values.none) => not null
        'abc'.substring(2, 1) => ends before it starts
        'abc'.charAt(4) => not a position
        truncate('a', -1) => 0 or more
        '%d'.format([]) => more clauses
        '%.999f'.format([1.0]) => at most 100
        b'\xff' => not UTF-8
        fromYaml('[') => `fromYaml` cannot read
        'a'.matches('' + '[') => not a valid regular expression
        timestamp(0).getHours('Europe/Atlantis') => an offset
        "#,
    );
}

fn any_expression() -> impl Strategy<Value = String> {
    let atoms = "0 -1 2 9223372036854775807 -9223372036854775808 18446744073709551615u 0.5 1e308 '' 'é%s' '%' b'\\xff' null true [] {} int values values.tag values.big values.list values.map duration('-1h') timestamp(0)";
    let shapes = "@+@ @-@ @*@ @/@ @%@ @<@ @==@ @||@ -@ !@ @[@] @[?@] @.a has(@.a) [@,@] {@:@} @?@:@ @.map(x,@) @.filter(x,x==@) @.all(x,@) size(@) int(@) uint(@) double(@) string(@) bytes(@) type(@) timestamp(@) duration(@) @.getHours(@) @.charAt(@) @.substring(@,@) @.indexOf(@,@) @.lastIndexOf(@,@) @.split(@,@) @.replace(@,@) @.join(@) @.format([@]) @.matches(@) truncate(@,@) toJson(@) toYaml(@) fromYaml(@) base64(@) coalesce(@,@) empty(@) @) @{@ @'@ @é@ @?@ @.`@ @//@";
    let one_of = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    one_of(atoms).prop_map(str::to_owned).prop_recursive(3, 8, 3, move |inner| {
        (one_of(shapes), [inner.clone(), inner.clone(), inner]).prop_map(|(shape, parts)| {
            parts.iter().fold(shape.to_owned(), |text, part| text.replacen('@', &format!("({part})"), 1))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_expression_gives_a_value_or_one_error_of_its_own(expression in any_expression()) {
        let outcome = evaluate(&expression);
        let codes: Vec<_> = outcome.report.errors.iter().map(|error| error.code).collect();
        prop_assert!(
            matches!((&outcome.manifests, &codes[..]), (Some(_), []) | (None, [Code::InvalidExpression | Code::ExpressionFailed])),
            "{:?}", outcome.report.errors
        );
    }
}
