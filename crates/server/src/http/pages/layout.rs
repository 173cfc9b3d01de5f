//! The document around every page's content.

use actix_web::body::BoxBody;
use actix_web::http::StatusCode;
use actix_web::http::header::ContentType;
use actix_web::{HttpMessage, HttpRequest, HttpResponse, Responder};
use maud::{DOCTYPE, Markup, html};

use super::{assets, links, session};
use crate::http::extract::caller::{Actor, service_of};
use manifestry_engine::model::Kind;

/// An entry of the main navigation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Applications,
    Repositories,
    Components,
    Values,
    Fleet,
    Audit,
    Playground,
}

impl Section {
    pub fn of(kind: Kind) -> Section {
        match kind {
            Kind::Application => Section::Applications,
            Kind::Component | Kind::Crd => Section::Components,
            Kind::Policy | Kind::PolicyBinding => Section::Fleet,
            Kind::ParameterSet | Kind::ConfigMap | Kind::GeneratedValues => Section::Values,
        }
    }
}

pub struct View {
    title: String,
    section: Option<Section>,
    content: Markup,
    status: StatusCode,
}

impl View {
    pub fn new(title: impl Into<String>, section: Option<Section>, content: Markup) -> View {
        View { title: title.into(), section, content, status: StatusCode::OK }
    }

    pub fn with_status(self, status: StatusCode) -> View {
        View { status, ..self }
    }

    pub fn respond(self, request: &HttpRequest, status: StatusCode) -> HttpResponse {
        let actor = request.extensions().get::<Actor>().map(|actor| actor.0.clone());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Manifestry" }
                    link rel="icon" href=(assets::ICON.url());
                    link rel="stylesheet" href=(assets::STYLES.url());
                    script src=(assets::SCRIPT.url()) defer {}
                }
                body {
                    a.skip href="#content" { "Skip to content" }
                    header.top {
                        div.bar {
                            a.brand href="/" { img src=(assets::ICON.url()) alt="" width="24" height="24"; "Manifestry" }
                            @if let Some(actor) = actor { (navigation(self.section)) (account(request, &actor)) }
                        }
                    }
                    main #content tabindex="-1" { (self.content) }
                }
            }
        };
        HttpResponse::build(status).insert_header(ContentType::html()).body(page.into_string())
    }
}

impl Responder for View {
    type Body = BoxBody;

    fn respond_to(self, request: &HttpRequest) -> HttpResponse {
        let status = self.status;
        self.respond(request, status)
    }
}

fn navigation(current: Option<Section>) -> Markup {
    let entries = [
        (Section::Applications, "Applications", links::catalog(Kind::Application)),
        (Section::Repositories, "Repositories", "/repositories".into()),
        (Section::Components, "Components", links::catalog(Kind::Component)),
        (Section::Values, "Values", links::catalog(Kind::ParameterSet)),
        (Section::Fleet, "Fleet", "/fleet".into()),
        (Section::Audit, "Audit log", "/audit".into()),
        (Section::Playground, "Playground", "/playground".into()),
    ];
    html! {
        nav aria-label="Main" {
            @for (section, name, url) in entries {
                a href=(url) aria-current=[(current == Some(section)).then_some("true")] { (name) }
            }
            a href="/docs/" { "API" }
        }
    }
}

fn account(request: &HttpRequest, actor: &str) -> Markup {
    html! {
        div.account {
            @if service_of(request).is_known_to_be_protected() {
                span.actor title="The name under which the server knows you" { (actor) }
                @if session::cookie(request).is_some() {
                    form method="post" action="/sign-out" { button { "Sign out" } }
                }
            } @else {
                span.tag title="This server has no tokens, so it answers only on this machine" { "local" }
            }
        }
    }
}
