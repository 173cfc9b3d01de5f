//! One cluster of a repository, as a tree of which application made which.

use std::collections::{HashMap, HashSet};

use actix_web::HttpRequest;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use super::troubles;
use crate::http::extract::path::{Named, segment};
use crate::http::extract::query::Query;
use crate::http::pages::layout::View;
use crate::http::pages::parts::{self, history, typed};
use crate::http::pages::{Visitor, links};
use crate::service::{Caller, Error, Member, Repository, Result, Service};
use manifestry_engine::model::{DocumentKey, Name};

/// What lies deeper, or beyond so many rows, is behind a link to its parent's own tree.
const MOST_LEVELS: usize = 12;
const MOST_ROWS: usize = 2000;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Start {
    /// The application whose descendants alone are shown.
    below: String,
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Named(owner): Named,
    Query(start): Query<Start>,
) -> Result<View> {
    let (repository, cluster) = (service.repository(&visitor, &owner).await?, segment(&request, "cluster"));
    let members = repository.clusters().find(|members| members[0].cluster() == cluster);
    let absent = |what: String| Error::NotFound(format!("the repository {owner} has no {what} that you can read"));
    let members = members.ok_or_else(|| absent(format!("cluster {cluster:?}")))?;
    let named = |name| members.iter().find(|it| it.key.name.as_str() == name);
    let below = typed::given(&start.below);
    let below = below
        .map(|name| named(name).ok_or_else(|| absent(format!("application {name:?} in {cluster}"))))
        .transpose()?;

    let mut tree = Tree::new(&visitor, &repository, cluster);
    let tops = below.map_or_else(|| tree.tops(members), |only| vec![only]);
    let path = links::cluster(&owner, cluster);
    let content = html! {
        p.totals {
            @if below.is_some() {
                a href=(path) { "All " (parts::count(members.len(), "application")) " of " (cluster) }
            } @else {
                (parts::count(members.len(), "application")) ", each under the one that made it" (troubles(members))
            }
        }
        div.card { ul.tree { (tree.branches(&tops, 0)) } }
    };
    Ok(super::view(&repository, cluster, &path, content))
}

struct Tree<'a> {
    caller: &'a Caller,
    owner: &'a Name,
    cluster: &'a str,
    /// In any cluster.
    children: HashMap<&'a DocumentKey, Vec<&'a Member>>,
    /// Labels can be written by hand, so they may form a circle.
    shown: HashSet<&'a DocumentKey>,
}

impl<'a> Tree<'a> {
    fn new(caller: &'a Caller, repository: &'a Repository, cluster: &'a str) -> Self {
        let mut children = HashMap::<_, Vec<_>>::new();
        for member in &repository.applications {
            member.parent.iter().for_each(|parent| children.entry(parent).or_default().push(member));
        }
        Tree { caller, owner: &repository.owner, cluster, children, shown: HashSet::new() }
    }

    /// The roots, then the others with no parent among `members`, and then one of each circle.
    fn tops(&self, members: &'a [Member]) -> Vec<&'a Member> {
        let keys = HashSet::<_>::from_iter(members.iter().map(|it| &it.key));
        let mut candidates = Vec::from_iter(members);
        candidates.sort_by_key(|it| (it.parent.as_ref().is_some_and(|parent| keys.contains(parent)), !it.is_root));
        let mut covered = HashSet::new();
        candidates.retain(|top| {
            let (is_new, mut pending) = (!covered.contains(&top.key), vec![*top]);
            while let Some(member) = pending.pop() {
                if covered.insert(&member.key) {
                    pending.extend(self.children_of(member).0);
                }
            }
            is_new
        });
        candidates
    }

    /// Those in this cluster, and those in others.
    fn children_of(&self, member: &Member) -> (Vec<&'a Member>, Vec<&'a Member>) {
        self.children.get(&member.key).into_iter().flatten().copied().partition(|it| it.cluster() == self.cluster)
    }

    /// Those that made none come first, so that no long branch stands between them and their parent.
    fn branches(&mut self, members: &[&'a Member], level: usize) -> Markup {
        let mut members = members.to_vec();
        members.sort_by_key(|it| level > 0 && self.children.contains_key(&it.key));
        html! { @for member in members { @if self.shown.insert(&member.key) { (self.branch(member, level)) } } }
    }

    fn branch(&mut self, member: &'a Member, level: usize) -> Markup {
        let (own, foreign) = self.children_of(member);
        let has_room = level == 0 || level < MOST_LEVELS && self.shown.len() + own.len() <= MOST_ROWS;
        html! {
            li {
                (self.row(member, own.len(), level))
                @if !foreign.is_empty() || has_room && !own.is_empty() {
                    ul {
                        @for others in foreign.chunk_by(|one, next| one.cluster() == next.cluster()) {
                            li { div.member { a href=(links::cluster(self.owner, others[0].cluster())) {
                                (parts::count(others.len(), "application")) " in " (others[0].cluster())
                            } } }
                        }
                        @if has_room { (self.branches(&own, level + 1)) }
                    }
                }
            }
        }
    }

    fn row(&self, member: &Member, made: usize, level: usize) -> Markup {
        let Member { key, parent, record, seq, by, .. } = member;
        html! {
            div.member {
                span.who {
                    a.title href=(links::document(key)) { (key.name) } " "
                    a href=(links::record(key, *record)) { "#" (record) }
                    @if made > 0 { " " a.tag href=(links::made_by(self.owner, key)) { "made " (made) } }
                    @if !member.is_rendered {
                        " " span.tag.bad { "not rendered" }
                    } @else if member.is_history_only {
                        " " span.tag.warn { "history only" }
                    }
                    @if member.is_held { " " (parts::state::held(key)) }
                    @if let Some(parent) = parent.as_ref().filter(|_| level == 0) {
                        " " span.quiet { "made by " (parts::application(self.caller, parent)) }
                    }
                }
                a.last href=(links::whole_change(*seq)) { (history::message(&by.attribution)) }
                (parts::time(by.at))
            }
        }
    }
}
