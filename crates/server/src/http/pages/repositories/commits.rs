//! A repository's commits, and finding a commit by its id.

use actix_web::http::StatusCode;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};
use maud::{Markup, html};
use serde::Deserialize;

use crate::http::extract::path::Named;
use crate::http::extract::query::Query;
use crate::http::pages::Visitor;
use crate::http::pages::layout::{Section, View};
use crate::http::pages::links::{self, Here};
use crate::http::pages::parts::typed::{self, Readings};
use crate::http::pages::parts::{self, Position, history};
use crate::service::{ListedCommit, Result, Service};

const MOST_REACHED: usize = 4;

pub async fn of_repository(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Named(owner): Named,
    Query(position): Query<Position>,
) -> Result<View> {
    let repository = service.repository(&visitor, &owner).await?;
    let commits = service.commits(&visitor, &owner, &position.paging()).await?;
    let content = html! {
        (form(""))
        (table(&commits.items))
        (parts::counted_pager(&Here::of(&request), commits.next.as_deref(), commits.items.len(), None))
    };
    Ok(super::view(&repository, "Commits", &links::commits(&owner), content))
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Search {
    commit: String,
}

pub async fn find(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(search): Query<Search>,
) -> Result<HttpResponse> {
    // The address of a commit's page ends in its id.
    let address = search.commit.split(['?', '#']).next().unwrap_or_default();
    let part = address.rsplit('/').find_map(typed::given);
    let found = match part {
        Some(part) => service.find_commits(&visitor, part).await?,
        None => Vec::new(),
    };
    if let [only] = &found[..] {
        return Ok(links::redirect(links::whole_change(only.seq)));
    }
    let mut readings = Readings::default();
    readings.add("a source that contains", part);
    let advice = html! {
        "A commit is here only if it was the one applied, and changed an application. "
        "The earlier commits of a push or a merge are part of its last."
    };
    let content = html! {
        header.heading.split { h1 { "Find a commit" } }
        (form(&search.commit))
        @if !found.is_empty() { (table(&found)) } @else if part.is_some() { (readings.no_match("change", advice)) }
    };
    Ok(View::new("Find a commit", Some(Section::Repositories), content).respond(&request, StatusCode::OK))
}

pub(super) fn form(commit: &str) -> Markup {
    html! {
        form.filters.short role="search" action="/changes" {
            label { "Commit" input type="search" name="commit" value=(commit) placeholder="Part of its id, or its URL" autocapitalize="none"; }
            div.actions { button.primary { "Find" } }
        }
    }
}

fn table(commits: &[ListedCommit]) -> Markup {
    let has_reach = commits.iter().any(|it| !it.reached.is_empty());
    html! {
        div.card {
            table.commits {
                thead { tr { th { "Commit" } @if has_reach { th { "Applications that it reached" } } } }
                tbody {
                    @for ListedCommit { seq, by, reached } in commits {
                        tr {
                            td {
                                div.brief { a.title href=(links::whole_change(*seq)) { (history::message(&by.attribution)) } }
                                (history::byline(&by.attribution, by.at))
                            }
                            @if has_reach {
                                td {
                                    div.inputs {
                                        @for key in reached.iter().take(MOST_REACHED) { a.chip href=(links::document(key)) { (parts::name(key)) } }
                                        (parts::more(reached.len(), MOST_REACHED))
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
