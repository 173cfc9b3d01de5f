//! The table of what a component can be given.

use maud::{Markup, html};

use super::MOST_LISTED;
use crate::http::pages::links;
use crate::http::pages::parts::{self, clip, yaml};
use crate::service::{Parameters, Setting, Takes};
use manifestry_engine::model::Revision;

pub fn table(Parameters { revision, settings, truncated, .. }: &Parameters) -> Markup {
    html! {
        @if settings.is_empty() && !truncated {
            (parts::empty("No parameters", html! { "This component names no values, so only patches can change it." }))
        } @else {
            div.card {
                table.parameters {
                    thead { tr { th { "Value" } th { "Type" } th { "Default" } th { "Description" } } }
                    tbody { @for setting in settings { (row(revision, setting)) } }
                }
            }
        }
        @if *truncated { p.more { "The list ends here, at a limit. The source has the rest." } }
    }
}

fn row(revision: &Revision, setting: &Setting) -> Markup {
    let condition = html! {
        @if let Some(parent) = &setting.only_within { div.more { "if " code { (clip(parent, 300)) } " is set" } }
    };
    html! {
        tr {
            td {
                a href=(links::line(&revision.key, revision.revision, None, setting.line)) { code { (clip(&setting.path, 300)) } }
                @if setting.deprecated { " " span.tag.bad { "deprecated" } }
                @if setting.required { " " span.tag.warn { "required" } (condition) }
            }
            td.quiet { (takes(&setting.takes)) }
            td data-label="Default" {
                @if let Some(default) = &setting.default {
                    (value(default)) (condition)
                    @for (pattern, other) in setting.beaten_by.iter().take(MOST_LISTED) {
                        div.more { "but " (value(other)) " if the key also matches " code { "/" (clip(pattern, 200)) "/" } }
                    }
                    (parts::more(setting.beaten_by.len(), MOST_LISTED))
                }
            }
            td {
                @if let Some(description) = &setting.description { (clip(description, 1000)) }
                @if let Takes::OneOf(_, choices) = &setting.takes { (list("One of", choices)) }
                @for (case, words) in setting.bounds.iter().take(MOST_LISTED) {
                    div.more.bounds { (parts::sentence(&(case.as_ref().map_or(String::new(), |it| format!("{it}: ")) + &words.join(", ")))) }
                }
                (parts::more(setting.bounds.len(), MOST_LISTED))
                (list("Writes", &setting.field_paths))
            }
        }
    }
}

fn takes(takes: &Takes) -> Markup {
    html! {
        @match takes {
            Takes::Anything => {}
            Takes::LikeItsDefault(name) => span title="That of its default. No schema asks for it" { (name) },
            Takes::OneOf(_, choices) if choices.is_empty() => span.tag.bad { "no value fits" },
            Takes::OneOf(types, _) => (types.join(" or ")),
            Takes::Types(types, choices) => {
                (types.join(" or "))
                @for choice in choices.iter().take(MOST_LISTED) { " or " (value(choice)) }
                @if choices.len() > MOST_LISTED { " " (parts::more(choices.len(), MOST_LISTED)) }
            }
        }
    }
}

fn value(text: &str) -> Markup {
    html! { code { (yaml::scalar(&clip(text, 200))) } }
}

fn list(lead: &str, items: &[String]) -> Markup {
    html! {
        @if !items.is_empty() {
            div.byline {
                (lead)
                @for item in items.iter().take(MOST_LISTED) { code { (clip(item, 200)) } }
                (parts::more(items.len(), MOST_LISTED))
            }
        }
    }
}
