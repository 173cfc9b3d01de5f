//! The pages of Argo CD and Flux repositories, and of what one commit or other write did to the fleet.

pub mod change;
pub mod cluster;
pub mod commits;
pub mod overview;

use maud::{Markup, html};

use super::layout::{Section, View};
use super::links;
use crate::service::{Member, Repository};

/// With more clusters than this, only the first tab lists them.
const MOST_TABS: usize = 6;

/// `path` is that of the page, and marks its tab.
fn view(repository: &Repository, title: &str, path: &str, content: Markup) -> View {
    let owner = &repository.owner;
    let clusters = repository.clusters().map(|members| members[0].cluster());
    let clusters = Vec::from_iter(clusters.map(|name| (name, links::cluster(owner, name))));
    let has_room = clusters.len() <= MOST_TABS;
    let tabs = [("Clusters", links::repository(owner)), ("Commits", links::commits(owner))].into_iter();
    let tabs = tabs.chain(clusters.into_iter().filter(|(_, own)| has_room || own == path));
    let content = html! {
        header.heading {
            nav.crumbs aria-label="Breadcrumbs" { a href="/repositories" { "Repositories" } }
            h1 { (owner) }
        }
        nav.tabs aria-label=(owner) {
            @for (name, own) in tabs { a href=(own) aria-current=[(own == path).then_some("page")] { (name) } }
        }
        (content)
    };
    View::new(format!("{owner} · {title}"), Some(Section::Repositories), content)
}

/// How many of these applications are not simply delivered.
fn troubles(members: &[Member]) -> Markup {
    let count = |holds: fn(&Member) -> bool| members.iter().filter(|it| holds(it)).count();
    let counts = [
        (count(|it| !it.is_rendered), "not rendered", "bad"),
        (count(|it| it.is_rendered && it.is_history_only), "history only", "warn"),
        (count(|it| it.is_held), "held", "warn"),
    ];
    html! { @for (count, state, tone) in counts { @if count > 0 { " " span.tag.(tone) { (count) " " (state) } } } }
}
