//! `--explain`: the line that set each value, what that overrode, and the prefixes and renames that it went through.

use crate::cli::comments;
use manifestry_engine::kustomize::print_object;
use manifestry_value::{Fault, Node};

pub(super) fn annotated(object: &Node) -> Result<Vec<u8>, Fault> {
    let (mut text, mut stories) = (String::new(), Vec::new());
    print_object(object, &mut text, &mut |start, value| stories.push((start, story(value))))?;
    let stories = stories.into_iter().map(|(start, story)| (place_for_comment(&text, start), story));
    Ok(comments::insert(text.as_bytes(), stories))
}

/// `prod/patch.yaml:7 (overrides 1 at base/app.yaml:9), via prod/kustomization.yaml:3`
fn story(value: &Node) -> String {
    let origin = comments::origin(value, value.trail().into_iter().flat_map(|trail| trail.overrode.iter().rev()));
    let mut steps = Vec::from_iter(value.trail().into_iter().flat_map(|trail| &trail.via).map(ToString::to_string));
    steps.dedup();
    if steps.is_empty() { origin } else { format!("{origin}, via {}", steps.join(", ")) }
}

/// The end of a block's first line, or of any other value's last, since kustomize folds long strings.
fn place_for_comment(text: &str, start: usize) -> usize {
    let end_of_line = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
    let mut end = end_of_line(start);
    if text[start..].trim_start_matches("!!binary ").starts_with(['|', '>']) {
        return end;
    }
    // The value goes on for as long as lines start to the right of its key, or of its dash if it is an item.
    let before = &text[text[..start].rfind('\n').map_or(0, |at| at + 1)..start];
    let key = before.trim_start_matches(' ').trim_start_matches("- ");
    let column = if key.is_empty() { before.len().saturating_sub(2) } else { before.len() - key.len() };
    loop {
        let next = text[end..].trim_start_matches('\n');
        if next.bytes().take_while(|byte| *byte == b' ').count() <= column {
            return end;
        }
        end = end_of_line(text.len() - next.len());
    }
}
