//! Schemas and examples for the bodies that are documents or manifests. Those never pass through serde, which would
//! lose a scalar's text, so there are no types to derive them from.

use actix_web::http::Method;
use serde_json::{Map, Value, json};

use crate::http::api::Endpoint;
use manifestry_engine::model::Kind;
use manifestry_value::{Extent, Source};

const DEMO: &str = include_str!("examples/demo.yaml");
const SCRATCH: &str = include_str!("examples/scratch.yaml");

pub fn schemas() -> Map<String, Value> {
    serde_json::from_value(from_yaml(include_str!("documents.yaml"))).expect("the file is a map")
}

pub fn reference(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

pub fn add(endpoint: &Endpoint, handler: &str, operation: &mut Value) {
    match (handler, endpoint.kind) {
        ("apply" | "preview", _) => {
            let list = json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(parts(DEMO).map(from_yaml))});
            operation["requestBody"] = request("Documents", true, DEMO, list);
            let files = json!({"type": "array", "items": binary(), "description": "Archives of charts and kustomizations, and files of documents"});
            operation["requestBody"]["content"]["multipart/form-data"] =
                json!({"schema": {"type": "object", "required": ["files"], "properties": {"files": files}}});
        }
        ("put_document", Some(kind)) => {
            let example = example_of(kind, SCRATCH);
            operation["requestBody"] = request(kind.as_str(), true, example, from_yaml(example));
            if kind == Kind::Component {
                operation["requestBody"]["content"]["application/octet-stream"] = json!({"schema": binary()});
            }
        }
        ("get_chart_file", _) => {
            operation["responses"]["200"]["content"] =
                json!({"application/octet-stream": {"schema": binary()}, "text/plain": {"schema": {"type": "string"}}});
        }
        ("rotate", _) => operation["requestBody"]["required"] = false.into(),
        ("render", Some(Kind::Component)) => {
            let example = "values:\n  greeting: Good morning\n";
            operation["requestBody"] = request("DirectRender", false, example, from_yaml(example));
        }
        _ => {}
    }
    let answer = match (handler, endpoint.kind) {
        ("get_document" | "get_revision", Some(kind)) => kind.as_str(),
        ("get_request", _) => "DirectRender",
        ("preview" | "render" | "get_manifests" | "get_record_manifests", _) => "Manifests",
        _ => return,
    };
    // A stream of YAML documents has no schema.
    operation["responses"]["200"]["content"] =
        json!({"application/yaml": {}, "application/json": {"schema": reference(answer)}});
    if answer == Kind::Component.as_str() {
        let content = &mut operation["responses"]["200"]["content"];
        content["application/json"]["schema"] =
            json!({"anyOf": [reference(answer), reference("ChartListing"), reference("KustomizationListing")]});
        content["application/gzip"] = json!({"schema": binary()});
    }
}

fn binary() -> Value {
    json!({"type": "string", "format": "binary"})
}

/// Reads name a document of the demo; what replaces or removes one names a document of its own.
pub fn example_name(endpoint: &Endpoint, handler: &str) -> Value {
    let Some(kind) = endpoint.kind else { return "operator".into() };
    let is_destructive = matches!(endpoint.method, Method::PUT | Method::DELETE) && handler != "release";
    // Of `examples/policies`.
    if kind.is_policy() && !is_destructive {
        return "allowed-registries".into();
    }
    // `examples/chart`, and an application of it.
    if kind == Kind::GeneratedValues || matches!(handler, "rotate" | "get_chart_file") {
        return if is_destructive { "scratch-site" } else { "site" }.into();
    }
    from_yaml(example_of(kind, if is_destructive { SCRATCH } else { DEMO }))["metadata"]["name"].take()
}

fn request(schema: &str, required: bool, yaml: &str, json: Value) -> Value {
    let content = json!({
        "application/yaml": {"schema": {"type": "string", "description": format!("`{schema}`, as YAML")}, "example": yaml},
        "application/json": {"schema": reference(schema), "example": json},
    });
    json!({"required": required, "content": content})
}

fn example_of(kind: Kind, stream: &'static str) -> &'static str {
    parts(stream).find(|part| from_yaml(part)["kind"] == kind.as_str()).expect("the examples have every kind")
}

fn parts(stream: &'static str) -> impl Iterator<Item = &'static str> {
    manifestry_value::stream::split(stream).into_iter().map(|part| part.text)
}

fn from_yaml(text: &str) -> Value {
    let tree = manifestry_value::parse(&Source::of(text), &mut Extent::default()).expect("the embedded files are YAML");
    serde_json::from_str(&tree.to_json()).expect("the writer makes JSON")
}
