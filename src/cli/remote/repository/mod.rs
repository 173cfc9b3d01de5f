//! A GitOps repository as one request: a prerendered application for each of its own, and what Git says of the change.

mod commits;

use std::collections::HashSet;
use std::sync::OnceLock;

use serde_json::Value;
use ureq::http::Method;

use self::commits::Commits;
use super::client::{Client, Query};
use crate::cli::git::WorkTree;
use crate::cli::repository::{Checkout, Cores, FILE_NAME};
use crate::cli::{Failure, files};
use manifestry_engine::gitops::{self, Application, Repository, State, Walk, Workers};
use manifestry_engine::model::{Acceptance, Claims, Diagnostic, DocumentKey, Kind, Name, Report, bundle};
use manifestry_engine::render::{Blame, Manifests, Prerendering};
use manifestry_engine::review;
use manifestry_value::Code;
use manifestry_value::limits::MAX_INPUT_BYTES;

#[derive(Default)]
pub(super) struct Request {
    pub body: Vec<u8>,
    /// Nothing is sent if it has errors. An application's own are in its document.
    pub report: Report,
    pub owner: Option<Name>,
    /// Whether every application that the body lacks has gone.
    pub is_complete: bool,
    pub claims: Claims,
    pub accepted: Vec<Acceptance>,
}

pub(super) fn request(checkout: &Checkout, client: &Client<'_>) -> Result<Request, Failure> {
    let walk = checkout.walk()?;
    let mut request = Request { report: walk.report.clone(), is_complete: walk.is_complete(), ..Request::default() };
    let repository = checkout.read(&files::read(&checkout.file)?.bytes, &checkout.name());
    let (Ok(repository), false) = (repository, walk.report.failed()) else { return Ok(request) };

    let work_tree = WorkTree::around(&checkout.root);
    request.owner = owner(checkout, &repository, work_tree.as_ref());
    let mut commits = None;
    if let Some((tree, within)) = &work_tree
        && let Some(head) = commits::head(tree)
    {
        if let Some(file) = commits::uncommitted(tree, &walk, &checkout.file) {
            client
                .diagnostics
                .note(&format!("{file:?} has changes that are not committed, so no commit gets the credit"));
            request.claims.source = Some(format!("{}-dirty", head.id));
        } else {
            let since = Commits::since_last_applied(tree, within, &recent_sources(client));
            request.accepted = since.acceptances(client.diagnostics);
            let (message, author, source) = (Some(head.subject), Some(head.author), Some(head.id));
            (request.claims, commits) = (Claims { message, author, source, withheld: false }, Some(since));
        }
    }

    let parents = HashSet::<_>::from_iter(walk.applications.iter().filter_map(|it| it.parent.as_deref()));
    let packing = Packing { repository: &repository, walk: &walk, parents, commits };
    let (shown, texts) = (review::concealed(&walk), Vec::from_iter(walk.applications.iter().map(|_| OnceLock::new())));
    Cores::showing("packing").each(texts.len(), &|at| {
        let application = &walk.applications[at];
        if matches!(application.state, State::Rendered | State::Failed) {
            texts[at].get_or_init(|| packing.documents(application, shown[at].as_deref()));
        }
    });
    for (application, texts) in walk.applications.iter().zip(texts) {
        match texts.into_inner().unwrap_or(Ok(Vec::new())) {
            Ok(texts) => texts.iter().for_each(|text| bundle::append(&mut request.body, &application.id(), text)),
            Err(why) => {
                let message = format!("{} cannot be stored: {why}; `skip` leaves it out", application.id());
                request.report.errors.push(Diagnostic::new(Code::InvalidDocument, message));
            }
        }
    }
    request.report.errors.extend(refusal_of_size(request.body.len()));
    Ok(request)
}

struct Packing<'a> {
    repository: &'a Repository,
    walk: &'a Walk,
    parents: HashSet<&'a str>,
    commits: Option<Commits<'a>>,
}

impl Packing<'_> {
    fn documents(&self, application: &Application, shown: Option<&Manifests>) -> Result<Vec<String>, String> {
        let (Packing { repository, walk, parents, .. }, commits) = (self, self.commits.as_ref());
        let key = DocumentKey::parse(&application.id(), Kind::Application, &Name::default_namespace());
        let reasons = [
            (
                application.has_stand_in,
                Code::StandIn,
                "it was made with a stand-in for a value that only the cluster has",
            ),
            (
                application.is_random,
                Code::GeneratedValue,
                "it has a random value or a time, and the cluster has made its own",
            ),
        ];
        let reasons = reasons.into_iter().filter(|(holds, ..)| *holds).map(|(_, code, why)| Diagnostic::new(code, why));
        let of_line = |file: &str, line| commits?.of_line(file, line);
        let prerendering = Prerendering {
            key: &key.map_err(|error| error.to_string())?,
            kubernetes: repository
                .clusters
                .iter()
                .find(|it| it.name == application.cluster)
                .map(|it| it.version.as_str()),
            target_namespace: &application.namespace,
            is_parent: parents.contains(&*application.id()),
            is_root: application.is_root,
            made_by: application.parent.as_deref(),
            manifests: application.manifests.as_ref(),
            shown,
            report: &application.report,
            history_only: &Vec::from_iter(reasons),
            blame: Blame { of_line: &of_line, otherwise: commits.and_then(|it| it.behind(application, walk)) },
        };
        prerendering.documents().map_err(|fault| fault.message)
    }
}

fn refusal_of_size(bytes: usize) -> Option<Diagnostic> {
    let message = match bytes {
        0 => return Some(Diagnostic::new(Code::InvalidDocument, "the repository has no applications")),
        1..=MAX_INPUT_BYTES => return None,
        _ => format!(
            "the applications take {} MiB, and a request's limit is 32 MiB; give some clusters a Repository document \
             of their own, or `skip` the largest applications",
            bytes.div_ceil(1 << 20)
        ),
    };
    Some(Diagnostic::new(Code::LimitExceeded, message))
}

/// The repository's address and the document's place in it, so that no two documents prune each other's applications.
fn owner(checkout: &Checkout, repository: &Repository, work_tree: Option<&(WorkTree, String)>) -> Option<Name> {
    let folder = || {
        let top = work_tree.map_or(&checkout.root, |(tree, _)| &tree.top).canonicalize().ok()?;
        Some(top.file_name()?.to_string_lossy().into_owned())
    };
    let address = repository.urls.first().map(|url| gitops::address(url)).or_else(folder)?;
    let file = Some(checkout.name()).filter(|name| name != FILE_NAME).unwrap_or_default();
    let whole = format!("{address}/{}/{file}", work_tree.map_or("", |(_, within)| within)).to_lowercase();
    let words = whole.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Name::parse(&Vec::from_iter(words).join("-")).ok()
}

/// Those of the server's latest writes. They only narrow down whom to credit, so a failure gives none.
fn recent_sources(client: &Client<'_>) -> Vec<String> {
    let query = Query::default().with("order", &Some("desc")).with("limit", &Some(200));
    let answer = client.url("/v1/events", &query).ok().and_then(|url| client.send(&Method::GET, &url, b"").ok());
    let page: Value = answer.and_then(|answer| client.read(&answer).ok()).unwrap_or_default();
    let sources = page["items"].as_array().into_iter().flatten().filter_map(|event| event["source"].as_str());
    sources.filter(|source| !source.ends_with("-dirty")).map(String::from).collect()
}
