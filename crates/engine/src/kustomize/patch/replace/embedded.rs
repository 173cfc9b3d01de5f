//! Strings that hold YAML or JSON, which a replacement's path may lead into.

use manifestry_value::dialect::{self, Dialect, Spelling, Start};
use manifestry_value::limits::{MAX_OUTPUT_BYTES, output_too_large};
use manifestry_value::{Code, Extent, Fault, Node, Origin, Source, Style, Text, Value};

use super::reprint::reprint;
use crate::kustomize::dialect::Kustomize;
use crate::kustomize::objects::Resolved;
use crate::kustomize::patch::values::{has_signs, raw_text};
use crate::kustomize::{Context, as_printed};

/// Its nodes point into a source of their own, whose lines are never shown.
pub fn read(cx: &mut Context<'_>, string: &Node) -> Result<Node, Fault> {
    let (text, mut extent) = (raw_text(string), Extent::default());
    cx.budget.spend(text.len() / 8)?;
    let start =
        Start { origin: Origin::start_of(&Source::of(text)), follows_source: true, is_secret: string.holds_secret() };
    let document = dialect::parse(text, start, &KeepingTags, &mut extent).map_err(|it| Fault { origin: None, ..it })?;
    cx.budget.spend(extent.nodes + extent.bytes / 8)?;
    if document.is_null() && raw_text(&document).is_empty() {
        return Err(Fault::new(Code::Syntax, "there is no document"));
    }
    Ok(document)
}

/// A tag such as `!include` is some other program's, and is printed again as part of the text.
struct KeepingTags;

impl Dialect for KeepingTags {
    fn scalar(&self, node: &mut Node, spelling: Spelling) -> Result<(), Fault> {
        if let (Value::Scalar(scalar), Some(tag)) = (&mut node.value, spelling.tag.filter(|tag| tag != "!!merge")) {
            let needs_quotes = has_signs(&scalar.text) || scalar.text.contains(char::is_control);
            let text = if needs_quotes {
                serde_json::Value::from(scalar.text.as_str()).to_string()
            } else {
                scalar.text.to_string()
            };
            (scalar.text, scalar.style) = (format!("{tag} {text}").into(), Style::Typed);
        }
        Ok(())
    }

    fn map(&self, children: std::vec::Drain<'_, Node>, origin: Origin) -> Result<Node, Fault> {
        Kustomize.map(children, origin)
    }
}

pub fn is_json(string: &Node) -> bool {
    raw_text(string).trim_start().starts_with(['{', '['])
}

/// `document` in the form of `string`, from which it was read.
pub fn write(document: &Node, string: &Node) -> Result<String, Fault> {
    // Indentation alone can make the text a hundred times as long.
    fn indentation(node: &Node, depth: usize) -> usize {
        let lines = 1 + raw_text(node).matches('\n').count();
        2 * depth * lines + node.children().map(|child| indentation(child, depth + 1)).sum::<usize>()
    }
    if Extent::of(document)?.bytes + indentation(document, 0) > MAX_OUTPUT_BYTES {
        return Err(output_too_large());
    }
    if !is_json(string) {
        return Ok(reprint(document));
    }
    let mut json = as_printed(document).to_serde();
    json.sort_all_objects();
    let is_indented = raw_text(string).contains('\n') && raw_text(string).contains("  ");
    let text = if is_indented { format!("{json:#}") } else { json.to_string() };
    // Go writes JSON so that it is safe in HTML.
    let escape = |text: String, char: char| text.replace(char, &format!("\\u{:04x}", u32::from(char)));
    Ok(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(text, escape))
}

/// How kustomize prints a text in a place whose type it does not fit.
pub fn with_tag(kind: &Resolved, text: &str) -> Text {
    let tag = match kind {
        Resolved::Null => "null",
        Resolved::Bool(_) => "bool",
        Resolved::Integer(_) => "int",
        Resolved::Float(_) => "float",
        _ => "timestamp",
    };
    format!("!!{tag} {text}").into()
}
