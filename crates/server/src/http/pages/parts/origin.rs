//! Where a value came from: a link to that line, and the story of how it got into the manifests.

use maud::{Markup, html};
use serde_json::Value;

use super::{clip, history, more, yaml};
use crate::http::pages::links;
use crate::service::Caller;
use manifestry_engine::model::{DocumentKey, Kind, Location, Permission, SetBy};
use manifestry_engine::render::ExplainedField;

const MOST_STEPS: usize = 8;

/// What a [`Location`] points into.
#[derive(Clone, Copy)]
pub enum Places<'a> {
    /// Stored revisions, of which this caller may read some.
    Stored(&'a Caller),
    /// The playground's editor.
    Pasted,
    Unlinked,
}

pub fn place(location: &Location, places: Places<'_>) -> Markup {
    if let Some(path) =
        location.file.as_deref().filter(|_| location.is_in_repository() && matches!(places, Places::Stored(_)))
    {
        return in_repository(path, location.line);
    }
    let (key, line) = (DocumentKey::from_text(&location.document), location.line);
    let kind = key.as_ref().map(|key| key.kind.as_str());
    // A stored location has a file only within a chart or kustomization.
    let file = location.file.as_deref();
    let name = key.as_ref().map_or(location.document.as_str(), |key| key.name.as_str());
    let name = file.map_or(name.into(), short_path);
    let label = html! { span.name { (name) } ":" (line) };
    let revision = location.revision.map(|revision| format!(", revision {revision}")).unwrap_or_default();
    let within = file.map(|path| format!(", {path}")).unwrap_or_default();
    let title = format!("{}{revision}{within}, line {line}", location.document);
    html! {
        @match (places, key.as_ref().zip(location.revision)) {
            (Places::Stored(caller), Some((key, revision))) if caller.may_on(Permission::Read, key) => {
                a.origin data-kind=[kind] title=(title) href=(links::line(key, revision, file, line)) { (label) }
            }
            (Places::Pasted, _) if file.is_none() => a.origin data-kind=[kind] title=(title) href="#documents" data-line=(line) { (label) },
            _ => span.origin data-kind=[kind] title=(title) { (label) },
        }
    }
}

/// No revision holds the file, so there is nothing to link to. A template is coloured as a component's lines are.
fn in_repository(path: &str, line: u32) -> Markup {
    let is_template = path.split('/').any(|step| step == "templates");
    let start = path.rmatch_indices('/').nth(usize::from(!is_template)).map_or(0, |(slash, _)| slash + 1);
    let kind = if is_template { Kind::Component } else { Kind::Application };
    html! {
        span.origin.file data-kind=(kind) title={ (path) ", line " (line) } { span.name { (&path[start..]) } ":" (line) }
    }
}

/// The file's name, after that of its subchart: most have a `deployment.yaml` and a `values.yaml`. For the same reason
/// a kustomization's file comes after its folder.
fn short_path(path: &str) -> String {
    let (mut steps, mut subchart) = (path.split('/'), None);
    while steps.next() == Some("charts") {
        subchart = steps.next();
    }
    let mut last = path.rsplit('/');
    let name = last.next().unwrap_or(path);
    let is_of_chart = path.split('/').any(|step| matches!(step, "templates" | "crds"));
    subchart
        .or(last.next().filter(|_| !is_of_chart))
        .filter(|it| *it != name)
        .map_or(name.into(), |subchart| format!("{subchart}/{name}"))
}

/// A button that opens the field's story, if it has more of one than being written where it stands.
pub fn story(field: &ExplainedField, line: usize, places: Places<'_>) -> Markup {
    let facts = [
        (!field.overrode.is_empty(), "overrides"),
        (!field.conversions.is_empty(), "converted"),
        (field.default, "default"),
        // A repository's field always passes through the document that stores it.
        (field.via.len() > usize::from(field.source.is_in_repository()), "via"),
    ];
    let Some((_, headline)) = facts.into_iter().find(|(holds, _)| *holds) else { return html! {} };
    let id = format!("story-{line}");
    html! {
        button.why type="button" data-fact=(headline) popovertarget=(id)
            aria-label={ (headline) ": the story of line " (line) } { (headline) }
        div.story id=(id) popover {
            p.quiet { (clip(&field.object, 300)) }
            h3 { code { (clip(&field.path, 300)) } }
            dl {
                dt { "Value" } dd { (value(&field.value)) }
                @if let Some(SetBy { by, .. }) = &field.set_by { dt { "Set by" } dd { (history::byline(&by.attribution, by.at)) } }
                dt { @if field.default { "Default at" } @else { "Set at" } } dd { (step(&field.source, places)) }
                @for via in field.via.iter().take(MOST_STEPS) { dt { "Via" } dd { (step(via, places)) } }
                @for old in field.overrode.iter().rev().take(MOST_STEPS) {
                    dt { "Overrides" } dd { (value(&old.value)) (place(&old.source, places)) }
                }
                @for conversion in &field.conversions {
                    dt { "Converted" }
                    dd { span { code { (conversion.value) } " from " (conversion.from) " to " (conversion.to) } }
                }
            }
            (more(field.via.len().max(field.overrode.len()), MOST_STEPS))
        }
    }
}

/// Who gave the field its value, as a link to the revision that they wrote.
pub fn setter(field: &ExplainedField) -> Markup {
    let Some(SetBy { document, revision, file, line, by, uncertain }) = &field.set_by else { return html! {} };
    let (actor, claims) = (&by.attribution.actor, &by.attribution.claims);
    let doubt = if *uncertain { ", or by an erased revision before it" } else { "" };
    let why = claims.message.as_ref().map(|message| format!(": {}", clip(message, 80))).unwrap_or_default();
    let place = clip(file.as_ref().unwrap_or(document), 200);
    let claimed = if claims.author.is_some() { ", who claims this author," } else { "" };
    let title = format!("Set by {actor}{claimed} at {} in {place}:{line}{doubt}{why}", by.at);
    html! {
        a.setter title=(title) href=[DocumentKey::from_text(document).map(|key| links::revision(&key, *revision))] {
            (clip(claims.author.as_ref().unwrap_or(actor), 40)) @if *uncertain { "?" }
        }
    }
}

pub fn value(value: &Value) -> Markup {
    html! { code.value { (yaml::scalar(&clip(&value.to_string(), 200))) } }
}

fn step(location: &Location, places: Places<'_>) -> Markup {
    html! { (place(location, places)) @if let Some(text) = &location.text { code.excerpt { (text.trim()) } } }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_is_named_with_its_own_subchart() {
        for (path, short) in [
            ("values.yaml", "values.yaml"),
            ("overlays/prod/kustomization.yaml", "prod/kustomization.yaml"),
            ("templates/charts/a/b.yaml", "b.yaml"),
            ("charts/db/templates/primary/a.yaml", "db/a.yaml"),
            ("charts/db/charts/common/values.yaml", "common/values.yaml"),
        ] {
            assert_eq!(super::short_path(path), short);
        }
    }
}
