//! Colours YAML a line at a time. Diffs and parts of long texts are fragments, which no parser would accept.

use std::sync::LazyLock;

use maud::{Markup, html};
use regex::Regex;

/// A longer line is folded, so that a browser lays out the rest only when asked to.
const LONGEST_LINE: usize = 1000;
const QUOTED: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"#;
const EXPRESSION: &str = r"\$\{\{.*?\}\}";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let key = format!(r#"{QUOTED}|[^ "'\#\{{\[](?:[^ :]|:[^ ]| [^ \#:])*"#);
    pattern(&format!(r"(?s)^( *(?:- +|-$)*)(?:({key})(:(?: +|$)))?(.*)$"))
});
static SCALAR: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?s)^((?:{QUOTED})|(?:{EXPRESSION}|.)*?)((?:^| +)\#.*)?$")));
static FLOW_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let word = format!(r"(?:{EXPRESSION}|[^\[\]\{{\}},: ]|:[^\[\]\{{\}}, ])+");
    pattern(&format!(r"(?s){QUOTED}| \#.*|[\[\]\{{\}},: ]|{word}"))
});
static STANDS_OUT: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{EXPRESSION}|\(secret(?:, changed)?\)")));

/// Follows a text from its top, to know which lines are inside a `|` or `>` scalar.
#[derive(Default)]
pub struct Blocks {
    /// The indentation of the key or dash that opened the block.
    opened_at: Option<usize>,
}

impl Blocks {
    pub fn holds(&mut self, line: &str) -> bool {
        let indent_of = |rest: &str| line.len() - rest.len();
        let content = line.trim_start_matches(' ');
        if self.opened_at.is_some_and(|indent| content.is_empty() || indent_of(content) > indent) {
            return true;
        }
        let entry = content.trim_start_matches("- ");
        let header = entry.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | ' '));
        self.opened_at = match header.strip_suffix(['|', '>']) {
            Some("") => Some(indent_of(entry).saturating_sub(2)),
            Some(key) if key.ends_with(": ") => Some(indent_of(entry)),
            _ => None,
        };
        false
    }
}

pub fn line(text: &str, in_block: bool) -> Markup {
    let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_LINE));
    html! {
        div.text {
            @if in_block { (string(start)) } @else { (entry(start)) }
            @if !rest.is_empty() { details.fold { summary { (rest.len()) " more bytes" } (rest) } }
        }
    }
}

fn entry(text: &str) -> Markup {
    let Some(parts) = LINE.captures(text) else { return html! { (text) } };
    let [dashes, key, colon, value] = [1, 2, 3, 4].map(|group| parts.get(group).map_or("", |part| part.as_str()));
    html! {
        (dashes)
        @if !key.is_empty() { span.y-key { (key) } (colon) }
        @if value.starts_with(['{', '[']) {
            (flow(value))
        } @else if let Some(parts) = SCALAR.captures(value) {
            (scalar(&parts[1]))
            @if let Some(comment) = parts.get(2) { span.y-comment { (comment.as_str()) } }
        }
    }
}

fn flow(text: &str) -> Markup {
    html! {
        @for token in FLOW_TOKEN.find_iter(text) {
            @match token.as_str() {
                mark @ ("[" | "]" | "{" | "}" | "," | ":" | " ") => (mark),
                comment if comment.starts_with(" #") => span.y-comment { (comment) },
                key if text[token.end()..].starts_with(':') => span.y-key { (key) },
                value => (scalar(value)),
            }
        }
    }
}

pub fn scalar(text: &str) -> Markup {
    let is_number = text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    html! {
        @if is_number || matches!(text, "true" | "false" | "null" | "~") {
            span.y-literal { (text) }
        } @else if !text.is_empty() {
            (string(text))
        }
    }
}

fn string(text: &str) -> Markup {
    let mut special = STANDS_OUT.find_iter(text).map(|found| found.as_str());
    html! {
        span.y-string {
            @for plain in STANDS_OUT.split(text) {
                (plain)
                @match special.next() {
                    Some(expression) if expression.starts_with('$') => span.y-expression { (expression) },
                    Some(mask) => span.y-secret { (mask) },
                    None => {},
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn without_tags(markup: Markup) -> String {
        static TAG: LazyLock<Regex> = LazyLock::new(|| pattern("<[^>]*>"));
        TAG.replace_all(&markup.into_string(), "").into()
    }

    proptest! {
        #[test]
        fn colouring_neither_adds_nor_drops_a_character(text in r#"([-a1 :#"'\\\[\]{},|<é\t\r]|\$\{\{|\}\}){0,24}"#) {
            for in_block in [false, true] {
                prop_assert_eq!(without_tags(line(&text, in_block)), html! { (text) }.into_string());
            }
        }
    }

    #[test]
    fn each_kind_of_token_gets_its_class() {
        for (text, class, token) in [
            ("- image: nginx:1.27", "key", "image"),
            ("- image: nginx:1.27", "string", "nginx:1.27"),
            ("port: 80 # http", "literal", "80"),
            ("port: 80 # http", "comment", " # http"),
            ("# a: b", "comment", "# a: b"),
            ("a: {b: [1, x]}", "key", "b"),
            ("a: web-${{ x ? 1 : 2 }}", "expression", "${{ x ? 1 : 2 }}"),
            ("a: (secret)", "secret", "(secret)"),
        ] {
            let coloured = line(text, false).into_string();
            assert!(coloured.contains(&format!(r#"<span class="y-{class}">{token}</span>"#)), "{coloured}");
        }
    }

    #[test]
    fn a_block_scalar_lasts_while_it_is_indented() {
        let mut blocks = Blocks::default();
        let inside = ["- a: |-", "    b: c", "", "  d: e", "- |", "  f", "- g"].map(|line| blocks.holds(line));
        assert_eq!(inside, [false, true, true, false, false, true, false]);
    }
}
