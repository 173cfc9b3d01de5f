//! Strings that hold YAML or JSON, which a replacement's path may lead into.

use manifestry_value::limits::{MAX_OUTPUT_BYTES, output_too_large};
use manifestry_value::{Code, Extent, Fault, Key, Node, Source, Text, parse};

use super::reprint::reprint;
use crate::kustomize::objects::Resolved;
use crate::kustomize::patch::values::raw_text;
use crate::kustomize::{Context, as_printed};

/// Its nodes point into a source of their own, whose lines are never shown.
pub fn read(cx: &mut Context<'_>, string: &Node) -> Result<Node, Fault> {
    let (text, mut extent) = (raw_text(string), Extent::default());
    cx.budget.spend(text.len() / 8)?;
    let mut document = parse(&Source::of(text), &mut extent).map_err(|it| Fault { origin: None, ..it })?;
    cx.budget.spend(extent.nodes + extent.bytes / 8)?;
    if document.is_null() && raw_text(&document).is_empty() {
        return Err(Fault::new(Code::Syntax, "there is no document"));
    }
    if string.holds_secret() {
        hide(&mut document);
    }
    Ok(document)
}

/// The keys too, since they are part of the secret's text.
fn hide(document: &mut Node) {
    document.mark_secret();
    document.for_each_mut(&mut |node| {
        if let Some(entries) = node.as_map_mut() {
            let secret = |(key, value)| (Key { secret: true, ..key }, value);
            *entries = std::mem::take(entries).into_iter().map(secret).collect();
        }
    });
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
