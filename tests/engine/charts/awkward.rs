//! Any scalar, through any usual way of printing one, arrives as it was written or is refused. The generator is seeded.

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::application::Shop;
use super::config_map;

const UNQUOTED: &str = "y n Yes NO on Off True false 0 -0 +1 007 089 0123456 0x1F 0o17 0b11 1_000 1.10 3.0 1e3 1E+3 .5 -.5 \
    5432 10000000 9007199254740993 123456789012345678901234567890 0.0000001 12:30:45 2024-01-05 word";

const PIECES: [&str; 34] = [
    "a", "k7Qm", "é", " ", "  ", "\t", "\n", "\n\n", "\r\n", " #", "#", "\"", "'", "''", "\\", "\\n", "\\\\", ": ",
    ":", ",", "- ", "\n---", "&a ", "!t ", "|", ">", "[", "]", "{", "}", "%", "null", "NO", "1.10",
];

/// Each prints `.Values.v` in the field `v`. Those that escape it must never be refused for a quoted string.
const ESCAPING: [&str; 7] = [
    "  v: {{ quote .Values.v }}",
    "  v: {{ toJson .Values.v }}",
    "  v: {{ printf \"%q\" (toString .Values.v) }}",
    "  v: {{ toString .Values.v | b64enc | b64dec | quote }}",
    "  v: {{ (toJson .Values | fromJson).v | quote }}",
    "  {{- toYaml .Values | nindent 2 }}\n  z: z",
    "  v: {{ toString .Values.v | b64enc }}",
];

const CARELESS: [&str; 12] = [
    "  v: {{ .Values.v }}",
    "  v: {{ .Values.v }}\n  z: z",
    "  v: {{ .Values.v }}\n---",
    "  v: \"{{ .Values.v }}\"",
    "  v: '{{ .Values.v }}'",
    "  v: {{ squote .Values.v }}",
    "  v: {{ printf \"%s\" .Values.v | quote }}",
    "  {v: {{ .Values.v }}}",
    "  v: {{ tpl \"{{ .Values.v }}\" . }}",
    "  v: {{ (printf \"v: %v\" .Values.v | fromYaml).v | required \"v\" | quote }}",
    "  {{- toYaml .Values | nindent 2 }}\n---",
    "  {{- toYaml .Values | fromYaml | toYaml | nindent 2 }}\n  z: z",
];

/// A scalar's text, and whether it is written in quotes.
fn scalar() -> impl Strategy<Value = (String, bool)> {
    let word = (select(Vec::from_iter(UNQUOTED.split(' '))), any::<bool>());
    let pieces = prop::collection::vec(select(&PIECES[..]), 1..4);
    prop_oneof![
        word.prop_map(|(word, is_quoted)| (word.into(), is_quoted)),
        pieces.prop_map(|all| (all.concat(), true))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scalar_arrives_as_written_or_is_refused((text, is_quoted) in scalar()) {
        let values = format!("v: {}", if is_quoted { serde_json::to_string(&text).unwrap() } else { text.clone() });
        for way in ESCAPING.iter().chain(&CARELESS) {
            let files = &[("templates/a.yaml", &config_map(way)[..])];
            let outcome = Shop { files, values: &values, ..Shop::default() }.render();
            let Some(manifests) = outcome.manifests else {
                let is_safe = text == "word" || (is_quoted && ESCAPING.contains(way));
                prop_assert!(!is_safe, "{} through {} is refused: {:?}", values, way, outcome.report.errors);
                continue;
            };
            let expected = if way.ends_with("b64enc }}") { BASE64_STANDARD.encode(&text) } else { text.clone() };
            let arrived = manifests.objects()[0].get("data").and_then(|data| data.text_at("v"));
            prop_assert_eq!(arrived, Some(&expected[..]), "{} through {}", values, way);
        }
    }
}
