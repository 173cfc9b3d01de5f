//! The OpenAPI document, and the browser for it at `/docs/`.
//!
//! It is made from the same registrations as the routes, so it lists exactly what is served.

mod content;
mod operation;
mod spelling;

use std::sync::LazyLock;

use actix_web::{HttpResponse, web};
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};
use utoipa_swagger_ui::SwaggerUi;

use super::problem::Problem;
use crate::service::{ChartListing, KustomizationListing};

/// What is served in place of Swagger UI's files, or beside them.
const OWN_FILES: [(&str, &str, &str); 5] = [
    ("", "text/html; charset=utf-8", include_str!("index.html")),
    ("index.html", "text/html; charset=utf-8", include_str!("index.html")),
    ("index.css", "text/css; charset=utf-8", include_str!("index.css")),
    ("swagger-initializer.js", "text/javascript; charset=utf-8", include_str!("swagger-initializer.js")),
    ("icon.svg", "image/svg+xml", include_str!("../pages/assets/icon.svg")),
];

pub fn mount(config: &mut web::ServiceConfig) {
    static TEXT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", document()));
    for (name, content_type, text) in OWN_FILES {
        let serve = move || async move { HttpResponse::Ok().content_type(content_type).body(text) };
        config.route(&format!("/docs/{name}"), web::get().to(serve));
    }
    config
        .route(
            "/openapi.json",
            web::get().to(async || HttpResponse::Ok().content_type("application/json").body(TEXT.as_str())),
        )
        .service(web::redirect("/docs", "/docs/"))
        .service(SwaggerUi::new("/docs/{file:.*}"));
}

fn document() -> Value {
    let mut derived = vec![
        (Problem::name().into(), Problem::schema()),
        (ChartListing::name().into(), ChartListing::schema()),
        (KustomizationListing::name().into(), KustomizationListing::schema()),
    ];
    ChartListing::schemas(&mut derived);
    Problem::schemas(&mut derived);
    let mut paths = Map::new();
    for endpoint in super::routes::api().endpoints {
        let mut described = operation::complete(&endpoint, json!((endpoint.describe)(&mut derived)));
        spelling::follow_yaml(&mut described);
        paths.entry(&endpoint.path).or_insert(json!({}))[endpoint.method.as_str().to_lowercase()] = described;
    }
    let mut schemas = content::schemas();
    schemas.extend(derived.into_iter().map(|(name, schema)| (name, json!(schema))));
    schemas.sort_keys();

    let mut responses = operation::problems();
    responses.values_mut().for_each(operation::add_request_id);

    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Manifestry",
            "version": env!("CARGO_PKG_VERSION"),
            "description": include_str!("introduction.md"),
            "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
        },
        "security": [{"bearer": []}, {"basic": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": responses,
            "headers": {
                "RequestId": {
                    "description": "The request's own `X-Request-Id` if that fits this pattern, and otherwise a new one",
                    "required": true,
                    "schema": {"type": "string", "pattern": "^[-A-Za-z0-9_.:]{1,64}$"},
                },
            },
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer", "description": "One of the server's tokens, or an ID token from an issuer that it trusts"},
                "basic": {"type": "http", "scheme": "basic", "description": "Any user name, with the token as password"},
            },
        },
    })
}
