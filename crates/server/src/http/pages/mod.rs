//! The web pages, a file each. They only read, and through the same use cases as the API.

mod assets;
mod audit;
mod catalog;
mod component;
mod dependents;
mod diff;
mod failure;
mod fleet;
mod frame;
mod layout;
mod links;
mod parts;
mod playground;
mod record;
mod release;
mod repositories;
mod revisions;
mod session;
mod source;
mod standing;
mod timeline;
mod welcome;

use actix_web::middleware::from_fn;
use actix_web::{Resource, Route, guard, web};

pub use failure::not_found;

use super::api::collection_name;
use crate::service::Caller;
use manifestry_engine::model::Kind;

/// Whoever is looking at a page, as [`frame::for_visitors`] found them.
type Visitor = web::ReqData<Caller>;

pub fn mount(config: &mut web::ServiceConfig) {
    let public = [
        web::resource("/assets/{name}").route(get().to(assets::serve)),
        web::resource("/sign-in").route(get().to(session::show)).route(web::post().to(session::sign_in)),
        web::resource("/sign-out").route(web::post().to(session::sign_out)),
        web::resource("/sign-in/{issuer}").route(web::get().to(session::issuer::start)),
        web::resource("/sign-in/{issuer}/callback").route(web::get().to(session::issuer::callback)),
    ];
    // These two answer `manifestry login`, so their errors are no pages.
    config.route("/sign-in.json", web::get().to(session::issuer::list));
    config.route("/sign-in/{issuer}/token", web::post().to(session::issuer::token));
    let general = [
        web::resource("/fleet").route(get().to(fleet::objects::show)),
        web::resource("/compare").route(get().to(fleet::compare::show)),
        web::resource("/violations").route(get().to(fleet::violations::all)),
        web::resource("/repositories").route(get().to(repositories::overview::all)),
        web::resource("/repositories/{name}").route(get().to(repositories::overview::one)),
        web::resource("/repositories/{name}/clusters/{cluster}").route(get().to(repositories::cluster::show)),
        web::resource("/repositories/{name}/commits").route(get().to(repositories::commits::of_repository)),
        web::resource("/changes").route(get().to(repositories::commits::find)),
        web::resource("/changes/{event}").route(get().to(repositories::change::show)),
        web::resource("/audit").route(get().to(audit::show)),
        web::resource("/playground").route(get().to(playground::show)).route(web::post().to(playground::render)),
    ];
    for resource in public {
        config.service(resource.wrap(from_fn(frame::for_anyone)));
    }
    for resource in general.into_iter().chain(Kind::stored().flat_map(pages_about)) {
        config.service(resource.wrap(from_fn(frame::for_visitors)));
    }
}

fn pages_about(kind: Kind) -> Vec<Resource> {
    let namespace = if kind.is_namespaced() { "/{namespace}" } else { "" };
    let document = format!("/{}{namespace}/{{name}}", collection_name(kind));
    let mut pages = vec![
        ("/source", get().to(source::last)),
        ("/revisions", get().to(revisions::show)),
        ("/revisions/{revision}", get().to(source::numbered)),
    ];
    pages.extend(match kind {
        Kind::Application => vec![("", get().to(timeline::show)), ("/release", get().to(release::show))],
        Kind::Component => vec![
            ("", get().to(component::show)),
            ("/readme", get().to(component::readme)),
            ("/timeline", get().to(timeline::show)),
        ],
        Kind::Policy => vec![("", get().to(fleet::violations::of_policy))],
        _ => vec![("", get().to(source::last))],
    });
    if kind != Kind::Application {
        pages.push(("/dependents", get().to(dependents::show)));
    }
    if matches!(kind, Kind::Application | Kind::Component) {
        pages.extend([("/records/{number}", get().to(record::show)), ("/diff", get().to(diff::show))]);
        pages.push(("/records/{number}/field", get().to(record::field)));
    }
    let pages = pages.into_iter().map(|(tail, route)| (format!("{document}{tail}"), route));
    let pages = pages.chain([(links::catalog(kind), get().to(catalog::show))]);
    pages.map(|(path, route)| web::resource(path).app_data(kind).route(route)).collect()
}

fn get() -> Route {
    web::route().guard(guard::Any(guard::Get()).or(guard::Head()))
}
