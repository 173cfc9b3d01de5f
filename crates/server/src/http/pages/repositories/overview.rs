//! The repositories, and the clusters of one.

use actix_web::web::Data;
use maud::{Markup, html};

use super::{commits, troubles};
use crate::http::extract::path::Named;
use crate::http::pages::layout::{Section, View};
use crate::http::pages::parts::{self, history};
use crate::http::pages::{Visitor, links};
use crate::service::{Member, Repository, Result, Service};

const MOST_CLUSTERS: usize = 12;

pub async fn all(visitor: Visitor, service: Data<Service>) -> Result<View> {
    let repositories = service.repositories(&visitor).await?;
    let advice = html! {
        "Run " code { "manifestry init" } " in the checkout of an Argo CD or Flux repository, and then "
        code { "manifestry apply" } " after each merge. You see the clusters that your token can read."
    };
    let content = html! {
        header.heading.split { h1 { "Repositories" } }
        @if repositories.is_empty() { (parts::empty("None yet", advice)) } @else {
            (commits::form(""))
            div.card {
                table.overview {
                    thead { tr { th { "Repository" } th { "Applications" } th { "Last change" } } }
                    tbody { @for repository in &repositories { (row(repository)) } }
                }
            }
        }
    };
    Ok(View::new("Repositories", Some(Section::Repositories), content))
}

fn row(repository: &Repository) -> Markup {
    let Repository { owner, applications } = repository;
    html! {
        tr {
            td {
                a.title href=(links::repository(owner)) { (owner) }
                div.byline {
                    @for cluster in repository.clusters().take(MOST_CLUSTERS).map(|members| members[0].cluster()) {
                        a href=(links::cluster(owner, cluster)) { (cluster) }
                    }
                    (parts::more(repository.clusters().count(), MOST_CLUSTERS))
                }
            }
            (count_and_last_change(applications))
        }
    }
}

pub async fn one(visitor: Visitor, service: Data<Service>, Named(owner): Named) -> Result<View> {
    let repository = service.repository(&visitor, &owner).await?;
    let content = html! {
        div.card {
            table.overview {
                thead { tr { th { "Cluster" } th { "Applications" } th { "Last change" } } }
                tbody {
                    @for members in repository.clusters() {
                        @let cluster = members[0].cluster();
                        tr { td { a.title href=(links::cluster(&owner, cluster)) { (cluster) } } (count_and_last_change(members)) }
                    }
                }
            }
        }
    };
    Ok(super::view(&repository, "Clusters", &links::repository(&owner), content))
}

fn count_and_last_change(members: &[Member]) -> Markup {
    html! {
        td { (parts::count(members.len(), "application")) (troubles(members)) }
        td {
            @if let Some(Member { seq, by, .. }) = members.iter().max_by_key(|it| it.seq) {
                div.brief { a href=(links::whole_change(*seq)) { (history::message(&by.attribution)) } }
                (history::byline(&by.attribution, by.at))
            }
        }
    }
}
