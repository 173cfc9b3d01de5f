//! A component: what it can be given, its versions, and who uses them.

mod parameters;

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use actix_web::web::Data;
use maud::{Markup, html};

use super::layout::View;
use super::links::Here;
use super::parts::heading::{Tab, document_view};
use super::parts::listing::Wanted;
use super::parts::{self, clip, history, markdown, state};
use super::{Visitor, dependents, links, source, standing};
use crate::http::extract::path::PathKey;
use crate::http::extract::query::Query;
use crate::service::{Caller, Paging, Result, Service, Standing, Usage, Visibility};
use manifestry_engine::model::Revision;

const MOST_LISTED: usize = 12;
const MOST_VERSIONS: usize = 100;
const MOST_COUNTED: usize = 1000;

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    Query(wanted): Query<Wanted>,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let revision = service.revision_in(&visitor, &standing, standing.chosen).await?;
    let (home, is_chart) = (links::document(&key), revision.provides().chart);
    let notice = state::revision(&standing, &revision, &home);
    // Whatever this revision is, the tabs are those of the current one.
    let own = if is_chart { Tab::Values } else { Tab::Parameters };
    let tab = if standing.revision.provides().kustomization { Tab::Files } else { own };
    let page = |content| document_view(&visitor, &standing, tab, content);
    if revision.erased {
        return Ok(page(notice).with_status(StatusCode::GONE));
    }
    let parameters = service.parameters(&visitor, revision.clone()).await?;
    let usage = service.usage(&visitor, &key, &Paging { limit: Some(MOST_COUNTED), cursor: None }).await?;
    let values = match is_chart {
        true => chart_values(&service, &visitor, revision.clone(), wanted, Here::of(&request)).await?,
        false if revision.provides().kustomization => {
            let (files, entry) = service.files(&visitor, &key, revision.revision).await?;
            parts::charts::files(&revision, &files, entry.as_deref())
        }
        false => parameters::table(&parameters),
    };
    let users = &usage.users.items;
    Ok(page(html! {
        (notice)
        @if let Some(description) = &parameters.description { p.lead { (clip(description, 4000)) } }
        div.byline.spaced {
            a href=(links::revision(&key, revision.revision)) { "Revision " (revision.revision) }
            (parts::charts::version(&revision))
            span { (history::who(&revision.attribution)) }
            (parts::time(revision.created_at))
            span { (parts::labels(&revision.labels)) }
        }
        (versions(&standing, &usage))
        // A chart's values run to thousands of lines, so they come last.
        @if !is_chart { (values) }
        @if !standing.deleted {
            h2.section { "Used by" }
            (dependents::table(&visitor, &key, &users[..users.len().min(MOST_LISTED)]))
            @if usage.total > MOST_LISTED { a.button href={ (home) "/dependents" } { "All " (usage.total) " dependents →" } }
        }
        @if is_chart { (values) }
    }))
}

pub async fn readme(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
) -> Result<View> {
    let standing = standing::of(&request, &visitor, &key).await?;
    let revision = service.revision_in(&visitor, &standing, standing.chosen).await?;
    let notice = state::revision(&standing, &revision, &format!("{}/readme", links::document(&key)));
    let page = |below: Markup| document_view(&visitor, &standing, Tab::Readme, html! { (notice) (below) });
    if revision.erased {
        return Ok(page(html! {}).with_status(StatusCode::GONE));
    }
    let files = match revision.provides().has_files() {
        true => service.files(&visitor, &key, revision.revision).await?.0,
        false => Vec::new(),
    };
    let is_readme = |path: &&String| ["readme.md", "readme.txt", "readme"].contains(&path.to_lowercase().as_str());
    let open = files.iter().filter(|it| it.visibility == Visibility::Open);
    let Some(path) = open.map(|it| &it.path).find(is_readme) else {
        return Ok(page(parts::empty("No README", html! { "This component has none." })));
    };
    let bytes = service.file(&visitor, &key, revision.revision, path).await?;
    let text = move || markdown::render(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
    Ok(page(service.lay_out(&visitor, text).await?))
}

fn versions(standing: &Standing, Usage { users, total }: &Usage) -> Markup {
    let (home, uses) = (links::document(standing.key()), || users.items.iter().flat_map(|user| &user.uses));
    html! {
        @if !standing.versions.is_empty() {
            div.card {
                table {
                    thead { tr { th { "Version" } th { "Used by" } th { "Published" } } }
                    tbody {
                        @for revision in standing.versions.iter().take(MOST_VERSIONS) {
                            @let (number, version) = (revision.revision, revision.provides().version);
                            @let count = uses().filter(|it| it.input.provides().version_id() == revision.provides().version_id()).count();
                            tr {
                                td {
                                    a.title href={ (home) "?revision=" (number) } { (version.unwrap_or_default()) }
                                    " " (state::tag(standing, revision))
                                    @if revision.provides().chart { " " a.more href={ (home) "/readme?revision=" (number) } { "README" } }
                                    @if let Some(from) = revision.provides().repository { div.quiet { (clip(from, 200)) } }
                                }
                                td data-label="Used by" { @if *total > users.items.len() || uses().any(|it| it.instance.is_none()) { "at least " } (parts::count(count, "instance")) }
                                td { (history::byline(&revision.attribution, revision.created_at)) }
                            }
                        }
                    }
                }
            }
            (parts::more(standing.versions.len(), MOST_VERSIONS))
        }
    }
}

/// Its `values.yaml` as written, since a chart explains its values in comments.
async fn chart_values(
    service: &Service,
    caller: &Caller,
    revision: Revision,
    wanted: Wanted,
    here: Here,
) -> Result<Markup> {
    const VALUES: &str = "values.yaml";
    let (files, _) = service.files(caller, &revision.key, revision.revision).await?;
    let lines = match files.iter().any(|it| it.path == VALUES) {
        true => service.file_lines(caller, &revision.key, revision.revision, VALUES).await?.lines,
        false => Vec::new(),
    };
    let lay_out = move || {
        let link = |path: &str, line| links::line(&revision.key, revision.revision, Some(path), line);
        let is_of_subchart = |path: &str| path.starts_with("charts/") && path.ends_with("/values.yaml");
        let others = Vec::from_iter(
            files.iter().map(|it| &it.path).filter(|it| *it == "values.schema.json" || is_of_subchart(it)),
        );
        html! {
            h2.section { "Default values" }
            @if !others.is_empty() {
                div.byline.spaced {
                    "See also"
                    @for path in others.iter().take(MOST_LISTED) { a href=(link(path, 1)) { code { (clip(path, 200)) } } }
                    (parts::more(others.len(), MOST_LISTED))
                }
            }
            @if lines.is_empty() {
                (parts::empty("No default values", html! { "Its templates may still read values that you give." }))
            } @else {
                (source::listing(&lines, None, &wanted, &here, |line| link(VALUES, line)))
            }
        }
    };
    service.lay_out(caller, lay_out).await
}
