//! What a handler's own description leaves out, because its path and method already say it.

use actix_web::http::Method;
use serde_json::{Map, Value, json};

use super::content;
use crate::http::api::Endpoint;
use crate::http::problem;
use crate::http::routes::registry;
use manifestry_engine::model::{Digest, Kind};

/// A response with one of these statuses and no description of its own stands for the shared one.
const PROBLEMS: [(&str, &str, &str); 12] = [
    ("400", "Malformed", "The request is malformed, or a document has a `syntax` error"),
    ("401", "Unauthenticated", "The token is missing, unknown, expired or revoked"),
    ("403", "Forbidden", "The token lacks the permission, or the request comes from another site"),
    ("404", "NotFound", "There is no such thing"),
    ("408", "TooSlow", "The body arrived too slowly"),
    ("409", "Conflict", "It is in use, or conflicts with what is stored"),
    ("410", "Erased", "It has been erased"),
    ("412", "PreconditionFailed", "The document is not at the revision that the request expects"),
    ("413", "TooLarge", "The body is larger than the limit"),
    ("422", "Unprocessable", "The documents are invalid or do not render"),
    ("429", "TooManyRequests", "The token has more than its share of work waiting; see `Retry-After`"),
    (
        "503",
        "Unavailable",
        "The server is overloaded or cannot reach its database or the token's issuer; see `Retry-After`",
    ),
];

const REGISTRY_ERROR: &str = "RegistryError";

pub fn problems() -> Map<String, Value> {
    let content = json!({problem::CONTENT_TYPE: {"schema": content::reference("Problem")}});
    PROBLEMS
        .iter()
        .map(|(_, name, text)| (name.to_string(), json!({"description": text, "content": content})))
        .chain([(REGISTRY_ERROR.into(), registry_error())])
        .collect()
}

fn registry_error() -> Value {
    let text = json!({"type": "string"});
    let error =
        json!({"type": "object", "required": ["code", "message"], "properties": {"code": text, "message": text}});
    let schema =
        json!({"type": "object", "required": ["errors"], "properties": {"errors": {"type": "array", "items": error}}});
    json!({"description": "An error, in the form that OCI clients read", "content": {"application/json": {"schema": schema}}})
}

pub fn complete(endpoint: &Endpoint, mut operation: Value) -> Value {
    let handler = operation["operationId"].as_str().unwrap_or_default().to_owned();
    content::add(endpoint, &handler, &mut operation);
    if let Some(kind) = endpoint.kind.filter(|_| endpoint.is_one_of_several) {
        let (singular, plural) = words(kind);
        operation["operationId"] = format!("{singular}_{handler}").into();
        if operation["tags"] == json!([]) {
            operation["tags"] = json!([plural]);
        }
    }

    let mut parameters = path_parameters(endpoint, &handler);
    let applies = |parameter: &&Value| {
        let is_for_components =
            parameter["name"] == "version" || parameter["name"] == "path" && handler == "put_document";
        !is_for_components || endpoint.kind == Some(Kind::Component)
    };
    parameters.extend(operation["parameters"].as_array().into_iter().flatten().filter(applies).cloned());
    operation["parameters"] = parameters.into();

    let implied = [
        (operation.get("security").is_none(), &["400", "401", "403", "429", "503"][..]),
        (endpoint.path.contains('{'), &["404"]),
        (matches!(endpoint.method, Method::POST | Method::PUT), &["408", "413"]),
    ];
    let implied =
        Vec::from_iter(implied.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, statuses)| statuses));
    if let Some(responses) = operation["responses"].as_object_mut() {
        for (status, name, _) in PROBLEMS {
            if responses.get(status).map_or(implied.contains(&&status), |own| own.get("content").is_none()) {
                let name = if endpoint.path.starts_with(registry::ROOT) { REGISTRY_ERROR } else { name };
                responses.insert(status.into(), json!({"$ref": format!("#/components/responses/{name}")}));
            }
        }
        responses.values_mut().filter(|response| response.get("$ref").is_none()).for_each(add_request_id);
        responses.sort_keys();
    }
    operation
}

pub fn add_request_id(response: &mut Value) {
    response["headers"]["X-Request-Id"] = json!({"$ref": "#/components/headers/RequestId"});
}

fn words(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Component => ("component", "Components"),
        Kind::ParameterSet => ("parameter_set", "Parameter sets"),
        Kind::Application => ("application", "Applications"),
        Kind::ConfigMap => ("config_map", "ConfigMaps"),
        Kind::Crd => ("crd", "CRDs"),
        Kind::Policy => ("policy", "Policies"),
        Kind::PolicyBinding => ("policy_binding", "Policy bindings"),
        Kind::GeneratedValues => ("generated_values", "Generated values"),
    }
}

fn path_parameters(endpoint: &Endpoint, handler: &str) -> Vec<Value> {
    let describe = |name: &str| {
        let (description, schema, example) = match name {
            "namespace" => {
                let schema = json!({"type": "string", "maxLength": 63, "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"});
                ("The namespace", schema, json!("demo"))
            }
            "revision" => ("The revision's number", json!({"type": "integer", "minimum": 1}), json!(1)),
            "number" => {
                let schema = json!({"type": "string", "pattern": "^([0-9]+|latest)$"});
                ("The record's number, or `latest`", schema, json!("latest"))
            }
            "path" => {
                ("The file's path within the chart or kustomization", json!({"type": "string"}), json!("values.yaml"))
            }
            "application" => ("The application's name", content::reference("Name"), json!("hello")),
            "reference" => ("`latest`, `N.0.0` for record N, or a digest", json!({"type": "string"}), json!("latest")),
            "digest" => ("A digest from the artifact's manifest", json!({"type": "string"}), json!(Digest::of("{}"))),
            "name" if handler == "delete_webhook" => ("The name", content::reference("Name"), json!("flux")),
            _ => ("The name", content::reference("Name"), json!(content::example_name(endpoint, handler))),
        };
        json!({"name": name, "in": "path", "required": true, "description": description, "schema": schema, "example": example})
    };
    endpoint.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')).map(describe).collect()
}
