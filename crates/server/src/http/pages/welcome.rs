//! What a server with no applications shows instead of an empty list.

use actix_web::{HttpMessage, HttpRequest};
use maud::{Markup, html};

use super::parts::yaml;
use crate::http::extract::caller::service_of;
use crate::service::{Caller, Scope};
use manifestry_engine::model::{Name, Permission};

pub const EXAMPLE: &str = include_str!("../../../quickstart.yaml");

pub fn first_steps(request: &HttpRequest) -> Markup {
    let (writable, readable) = (namespace_for(request, Permission::Write), namespace_for(request, Permission::Read));
    let may_write = writable.is_some();
    let namespace = writable.or(readable).unwrap_or_else(Name::default_namespace);
    let choice = if namespace == Name::default_namespace() { String::new() } else { format!("namespace={namespace}&") };
    let connection = request.connection_info();
    // The script corrects it if a proxy has not said that it ended TLS.
    let server = html! { span.server { (connection.scheme()) "://" (connection.host()) } };
    let needs_token = service_of(request).is_known_to_be_protected();
    let curl = if needs_token { "curl -H \"Authorization: Bearer $TOKEN\"" } else { "curl" };
    html! {
        section.card.welcome {
            div {
                h2 { "Apply your first documents" }
                p.quiet {
                    "There is no application that you can read yet. An application joins a template with values, "
                    "and each change to either leaves a record of who made it and why."
                }
                ol {
                    li { "Save the example as " code { "shop.yaml" } "." }
                    li {
                        "Send it to this server"
                        @if !may_write {
                            ". Your token only reads, so put one with " code { "write" } " in the namespace " (namespace)
                            " into " code { "TOKEN" }
                        } @else if needs_token {
                            ", with your token in " code { "TOKEN" }
                        }
                        "."
                        pre { (curl) " --data-binary @shop.yaml '" (server) "/v1/apply?" (choice) "message=First+render'" }
                    }
                    li {
                        "Fetch the manifests, or reload this page."
                        pre { (curl) " '" (server) "/v1/namespaces/" (namespace) "/applications/shop/manifests'" }
                    }
                }
                p { a.button.primary href="/playground" { "Try it in the playground" } }
            }
            div.card.listing {
                h3.caption { "shop.yaml" }
                div.lines.bare { @for line in EXAMPLE.lines() { (yaml::line(line, false)) } }
            }
        }
    }
}

/// Where the visitor has `permission`: in the default namespace, or else in the first that its token names.
fn namespace_for(request: &HttpRequest, permission: Permission) -> Option<Name> {
    let (extensions, default) = (request.extensions(), Name::default_namespace());
    let visitor = extensions.get::<Caller>()?;
    if visitor.may(permission, Scope::Namespace(&default)) {
        return Some(default);
    }
    visitor.namespaces(permission)?.into_iter().next().cloned()
}
