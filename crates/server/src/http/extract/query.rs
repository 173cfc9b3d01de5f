//! Query parameters and conditional headers that several operations share.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header::{self, Accept, Header, IfMatch, Quality};
use actix_web::{FromRequest, HttpRequest};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use super::path::{extractor, malformed};
use crate::service::{Error, Format, Owning, Precondition, Result, WriteOptions};
use manifestry_engine::model::{Claims, LabelSelector, Name, Time};

/// Like actix-web's, but a failure is a problem that names the parameter.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(parse(request).map(Query))
    }
}

pub fn parse<T: DeserializeOwned>(request: &HttpRequest) -> Result<T> {
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(request.query_string().as_bytes()));
    serde_path_to_error::deserialize(pairs).map_err(|error| Error::Malformed(format!("in the query, {error}")))
}

// `maxLength` cannot state their limit: it counts characters.
/// What every write takes.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ClaimParameters {
    /// Why the change is made, in up to 4,096 bytes. It is kept in the history.
    message: Option<String>,
    /// Who is behind the change, if not the token's owner, in up to 4,096 bytes.
    author: Option<String>,
    /// Where the change comes from, such as a commit's URL, in up to 4,096 bytes.
    source: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct DryRun {
    /// Answer as if the write were made, with the diff of each application, and store nothing.
    dry_run: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Force {
    /// Store the change even if it breaks applications, and hold those on their current records.
    force: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct RecordFaults {
    /// Record failed checks, policy violations and hazards instead of refusing the write. Such a record is history only.
    record_faults: Option<bool>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it only describes the parameter, since serde cannot read one that repeats")]
pub struct AcceptedHazards {
    /// Let a hazard through, as `CODE` or `CODE:NAMESPACE/APPLICATION`. It may be repeated.
    #[param(explode)]
    accept: Option<Vec<String>>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it only describes the parameter, since serde cannot read one that repeats")]
pub struct Entry {
    /// For an archive of kustomizations: the folder to build, unless it is the only one that no other uses. It may be repeated.
    #[param(explode)]
    path: Option<Vec<String>>,
}

pub fn repeated(request: &HttpRequest, parameter: &str) -> Vec<String> {
    let pairs = form_urlencoded::parse(request.query_string().as_bytes());
    pairs.filter(|(name, _)| name == parameter).map(|(_, text)| text.into_owned()).collect()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Claim {
    /// Whose the documents become, such as a repository's name.
    #[param(value_type = Option<Name>, inline)]
    owner: Option<Name>,
    /// Take the documents that another owner has.
    adopt: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Prune {
    /// Delete the owner's documents and versions that the body lacks, in the namespaces that you may write.
    prune: Option<bool>,
    /// The same as `accept=mass-delete`.
    allow_mass_delete: Option<bool>,
}

pub fn owning(request: &HttpRequest) -> Result<Owning> {
    let (Claim { owner, adopt }, Prune { prune, allow_mass_delete }) = (parse(request)?, parse(request)?);
    let [adopt, prune, allow_mass_delete] = [adopt, prune, allow_mass_delete].map(Option::unwrap_or_default);
    Ok(Owning { owner, adopt, prune, allow_mass_delete })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OneOwner {
    /// Only what this owner has now.
    #[param(value_type = Option<Name>, inline)]
    pub owner: Option<Name>,
}

/// A write's options. Any parameter but its claims and `others` is refused: a misspelt `dryRun` must not write.
pub fn write_options(request: &HttpRequest, others: &[&str]) -> Result<WriteOptions> {
    let known = [&["message", "author", "source"], others].concat();
    let names = form_urlencoded::parse(request.query_string().as_bytes()).map(|(name, _)| name);
    if let Some(unknown) = names.into_iter().find(|name| !known.contains(&name.as_ref())) {
        return Err(Error::Malformed(format!("there is no parameter {unknown:?} here, only {}", known.join(", "))));
    }
    let ClaimParameters { message, author, source } = parse(request)?;
    let accepted = repeated(request, "accept").into_iter();
    let accepted = accepted.map(|text| text.parse().map_err(|why| Error::Malformed(format!("in `accept`, {why}"))));
    Ok(WriteOptions {
        accepted: accepted.collect::<Result<_>>()?,
        claims: Claims { message, author, source, withheld: false },
        dry_run: parse::<DryRun>(request)?.dry_run.unwrap_or_default(),
        force: parse::<Force>(request)?.force.unwrap_or_default(),
        record_faults: parse::<RecordFaults>(request)?.record_faults.unwrap_or_default(),
    })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DefaultNamespace {
    /// The namespace of the documents that name none: `default` unless you say.
    namespace: Option<String>,
}

impl DefaultNamespace {
    pub fn parse(&self) -> Result<Option<Name>> {
        self.namespace.as_deref().map(Name::parse_namespace).transpose().map_err(malformed)
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Selection {
    /// A Kubernetes label selector, such as `env=prod,tier in (web,api)`.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    pub label_selector: LabelSelector,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct At {
    /// Give what was current at this time.
    #[param(inline)]
    pub at: Option<Time>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FormatParameter {
    /// YAML, unless this or `Accept` asks for JSON.
    #[param(inline)]
    format: Option<Format>,
}

extractor!(Format, format);
extractor!(Precondition, precondition);

fn format(request: &HttpRequest) -> Result<Format> {
    if let Some(format) = parse::<FormatParameter>(request)?.format {
        return Ok(format);
    }
    let mut accepted = Accept::parse(request).unwrap_or(Accept(Vec::new()));
    accepted.retain(|item| item.quality > Quality::ZERO);
    let preferred = accepted.ranked().into_iter().find_map(|media_type| match media_type.subtype().as_str() {
        "json" => Some(Format::Json),
        "yaml" | "x-yaml" | "*" => Some(Format::Yaml),
        _ => None,
    });
    Ok(preferred.unwrap_or_default())
}

fn precondition(request: &HttpRequest) -> Result<Precondition> {
    if request.headers().get(header::IF_NONE_MATCH).is_some_and(|value| value == "*") {
        return Ok(Precondition::Absent);
    }
    let Some(written) = request.headers().get(header::IF_MATCH) else { return Ok(Precondition::None) };
    // A shell drops the quotes of `If-Match: "3"` unless they are quoted in turn.
    if let Some(bare) = written.to_str().ok().and_then(|text| text.parse().ok()) {
        return Ok(Precondition::OneOf(vec![bare]));
    }
    Ok(match IfMatch::parse(request) {
        Ok(IfMatch::Any) => Precondition::Present,
        Ok(IfMatch::Items(tags)) => Precondition::OneOf(tags.iter().filter_map(|tag| tag.tag().parse().ok()).collect()),
        Err(_) => Precondition::OneOf(Vec::new()),
    })
}
