//! The commands that talk to a server. They hold no rule of their own: each makes a request, and prints the answer as
//! a table for people or as JSON for scripts.

pub(super) mod apply;
pub(super) mod client;
pub(super) mod credentials;
pub(super) mod delete;
pub(super) mod diff;
pub(super) mod get;
pub(super) mod history;
pub(super) mod holds;
pub(super) mod records;
mod repository;
pub(super) mod search;
mod submit;
mod table;
pub(super) mod token;

use self::client::Query;
use super::Failure;
use super::report::AcceptArgs;
use manifestry_engine::model::{Claims, DocumentKey, Kind, Name};
use manifestry_server::http::collection_name;

#[derive(clap::Args)]
pub(super) struct NamespaceArg {
    /// The namespace, unless the name has one [default: default]
    #[arg(long, short, value_parser = Name::parse_namespace)]
    namespace: Option<Name>,
}

#[derive(clap::Args)]
struct ClaimArgs {
    /// Why the change is made, for the history
    #[arg(long, short, allow_hyphen_values = true)]
    message: Option<String>,
    /// Who is behind the change, if not the token's owner
    #[arg(long)]
    author: Option<String>,
    /// Where the change comes from, such as a commit's URL
    #[arg(long, value_name = "URL")]
    source: Option<String>,
}

impl AcceptArgs {
    fn add_to(&self, query: Query) -> Query {
        self.accept.iter().fold(query, |query, it| query.with("accept", &Some(it)))
    }
}

impl NamespaceArg {
    fn key(&self, kind: Kind, name: &str) -> Result<DocumentKey, Failure> {
        key(kind, name, self.namespace.as_ref())
    }
}

impl ClaimArgs {
    fn query(&self) -> Query {
        self.query_or(Claims::default())
    }

    /// The flags win over `known`.
    fn query_or(&self, known: Claims) -> Query {
        Query::default()
            .with("message", &self.message.clone().or(known.message))
            .with("author", &self.author.clone().or(known.author))
            .with("source", &self.source.clone().or(known.source))
    }
}

/// From `NAME` or `NAMESPACE/NAME`.
pub(super) fn key(kind: Kind, name: &str, namespace: Option<&Name>) -> Result<DocumentKey, Failure> {
    let namespace = namespace.cloned().unwrap_or_else(Name::default_namespace);
    DocumentKey::parse(name, kind, &namespace).map_err(|error| Failure::Usage(error.to_string()))
}

/// A kind by its name, its plural or its short form, in any case.
fn parse_kind(text: &str) -> Result<Kind, String> {
    let short = |kind| match kind {
        Kind::Component => &["comp", "chart"][..],
        Kind::ParameterSet => &["ps", "set"],
        Kind::Application => &["app", "application", "appconfig"],
        Kind::ConfigMap => &["cm"],
        Kind::Crd => &["crd"],
        Kind::Policy => &["vap", "policy", "validatingadmissionpolicies"],
        Kind::PolicyBinding => &["vapb", "binding"],
        Kind::GeneratedValues => &["gv", "generated"],
    };
    let text = text.to_lowercase();
    let is_meant = |name: &str| [name, &format!("{name}s")].iter().any(|it| it.eq_ignore_ascii_case(&text));
    let found = Kind::stored()
        .find(|kind| [kind.as_str(), collection_name(*kind)].iter().chain(short(*kind)).any(|it| is_meant(it)));
    found.ok_or_else(|| {
        let known = Kind::stored().map(|kind| format!("{} ({})", collection_name(kind), short(kind)[0]));
        format!("the kinds are {}", Vec::from_iter(known).join(", "))
    })
}

fn collection_path(kind: Kind, namespace: Option<&Name>) -> String {
    let within = namespace.filter(|_| kind.is_namespaced()).map(|it| format!("/namespaces/{it}"));
    format!("/v1{}/{}", within.unwrap_or_default(), collection_name(kind))
}

fn path_of(key: &DocumentKey) -> String {
    format!("{}/{}", collection_path(key.kind, key.namespace.as_ref()), key.name)
}

/// `namespace/name`
fn qualified(namespace: Option<&Name>, name: &Name) -> String {
    format!("{}/{name}", namespace.map_or("", Name::as_str))
}
