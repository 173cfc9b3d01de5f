//! One registration of each operation, from which come both its route and its part of the OpenAPI document.

use actix_web::http::{Method, StatusCode, header};
use actix_web::{FromRequest, Handler, HttpRequest, Responder, ResponseError, Route, guard, web};
use indexmap::IndexMap;
use utoipa::__dev::{SchemaReferences, Tags};
use utoipa::openapi::path::{HttpMethod, Operation};
use utoipa::openapi::{RefOr, Schema};

use super::extract::misspelling;
use super::problem::Problem;
use manifestry_engine::model::{DocumentKey, Kind, Name};
use manifestry_value::Code;

/// In a path, stands for each collection.
const COLLECTION: &str = "{collection}";
/// The same without generated values, which only the server writes.
const WRITABLE: &str = "{writable}";
/// The last part of a path, which may hold slashes.
const FILE: &str = "{path}";
/// In a path, stands for the two collections whose documents have records.
const RENDERABLE: &str = "{renderable}";
/// The one read that has a body and a query.
const PREVIEW: &str = "/v1/preview";

pub type Schemas = Vec<(String, RefOr<Schema>)>;

#[derive(Default)]
pub struct Api {
    pub endpoints: Vec<Endpoint>,
}

pub struct Endpoint {
    pub path: String,
    pub method: Method,
    /// The kind of document that the path is about.
    pub kind: Option<Kind>,
    /// Whether the same handler serves other kinds too.
    pub is_one_of_several: bool,
    pub describe: fn(&mut Schemas) -> Operation,
    route: Route,
}

pub fn collection_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Component => "components",
        Kind::ParameterSet => "parametersets",
        Kind::Application => "applications",
        Kind::ConfigMap => "configmaps",
        Kind::Crd => "crds",
        Kind::Policy => "policies",
        Kind::PolicyBinding => "policybindings",
        Kind::GeneratedValues => "generatedvalues",
    }
}

pub fn record_url(key: &DocumentKey, number: u32) -> String {
    let namespace = key.namespace.as_ref().map_or("", Name::as_str);
    format!("/v1/namespaces/{namespace}/{}/{}/renders/{number}", collection_name(key.kind), key.name)
}

fn collection_path(kind: Kind) -> String {
    match kind {
        _ if !kind.is_namespaced() => collection_name(kind).into(),
        _ => format!("namespaces/{{namespace}}/{}", collection_name(kind)),
    }
}

impl Api {
    /// Takes the `__path_…` type that `#[utoipa::path]` makes for `handler`.
    pub fn add<P, H, Arguments>(&mut self, _description: P, handler: H)
    where
        P: utoipa::Path + SchemaReferences + Tags<'static>,
        H: Handler<Arguments, Output: Responder + 'static>,
        Arguments: FromRequest + 'static,
    {
        let template = P::path();
        let expand = |placeholder, kinds: &[Kind]| {
            Vec::from_iter(kinds.iter().map(|kind| template.replace(placeholder, &collection_path(*kind))))
        };
        let paths = match &template {
            _ if template.contains(COLLECTION) => expand(COLLECTION, &Vec::from_iter(Kind::stored())),
            _ if template.contains(WRITABLE) => expand(WRITABLE, &Vec::from_iter(Kind::written())),
            _ if template.contains(RENDERABLE) => expand(RENDERABLE, &[Kind::Application, Kind::Component]),
            only => vec![only.clone()],
        };
        let method = match P::methods().first() {
            Some(HttpMethod::Post) => Method::POST,
            Some(HttpMethod::Put) => Method::PUT,
            Some(HttpMethod::Delete) => Method::DELETE,
            _ => Method::GET,
        };
        for path in &paths {
            self.endpoints.push(Endpoint {
                kind: Kind::stored().find(|kind| path.starts_with(&format!("/v1/{}", collection_path(*kind)))),
                is_one_of_several: paths.len() > 1,
                path: path.clone(),
                method: method.clone(),
                describe: describe::<P>,
                route: route_for(&method).to(handler.clone()),
            });
        }
    }

    pub fn mount(self, config: &mut web::ServiceConfig) {
        let mut by_path: IndexMap<String, Vec<Endpoint>> = IndexMap::new();
        for endpoint in self.endpoints {
            by_path.entry(endpoint.path.clone()).or_default().push(endpoint);
        }
        for (path, endpoints) in by_path {
            let names =
                endpoints.iter().map(|it| if it.method == Method::GET { "GET, HEAD" } else { it.method.as_str() });
            let allowed = Vec::from_iter(names).join(", ");
            let mut resource = web::resource(path.replace(FILE, "{path:.+}"))
                .default_service(web::to(move |request| wrong_method(request, allowed.clone())));
            for Endpoint { path, method, kind, describe, route, .. } in endpoints {
                // A write refuses every parameter that it does not know.
                if method == Method::GET || path == PREVIEW {
                    resource =
                        resource.route(misspelling::refusing(route_for(&method), move || describe(&mut Vec::new())));
                }
                resource = kind.into_iter().fold(resource, |resource, kind| resource.app_data(kind)).route(route);
            }
            config.service(resource);
        }
    }
}

fn route_for(method: &Method) -> Route {
    match *method {
        Method::GET => web::route().guard(guard::Any(guard::Get()).or(guard::Head())),
        _ => web::method(method.clone()),
    }
}

fn describe<P: utoipa::Path + SchemaReferences + Tags<'static>>(schemas: &mut Schemas) -> Operation {
    P::schemas(schemas);
    let mut operation = P::operation();
    operation.tags = Some(P::tags().into_iter().map(String::from).collect());
    operation
}

async fn wrong_method(request: HttpRequest, allowed: String) -> impl Responder {
    let message = format!("{} takes {allowed}, not {}", request.path(), request.method());
    let problem = Problem::new(StatusCode::METHOD_NOT_ALLOWED, Code::InvalidRequest, message);
    problem.error_response().customize().insert_header((header::ALLOW, allowed))
}
