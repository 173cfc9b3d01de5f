//! Who runs an image or an object, or did.

use actix_web::HttpRequest;
use actix_web::http::StatusCode;
use actix_web::web::Data;
use maud::{Markup, html};
use serde::Deserialize;

use crate::http::extract::path::malformed;
use crate::http::extract::query::Query;
use crate::http::pages::Visitor;
use crate::http::pages::layout::View;
use crate::http::pages::links::{self, Here};
use crate::http::pages::parts::{self, Position, clip, manifests};
use crate::service::{Error, FoundObject, ObjectFilter, Result, Service};
use manifestry_engine::model::{DocumentKey, Kind, Name, Time};

const MOST_IMAGES: usize = 12;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Question {
    image: String,
    kind: String,
    name: String,
    namespace: String,
    labels: String,
    /// Present if past records count too.
    ever: Option<String>,
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(question): Query<Question>,
    Query(position): Query<Position>,
) -> Result<View> {
    let Question { image, kind, name, namespace, labels, ever } = &question;
    let answer = async {
        if [image, kind, name, namespace, labels].iter().all(|it| it.trim().is_empty()) {
            let advice =
                html! { "Give a whole reference, or a repository such as " code { "nginx" } " for any tag or digest." };
            return Ok(parts::empty("Who runs it?", advice));
        }
        let namespace = Some(namespace.trim()).filter(|it| !it.is_empty()).map(Name::parse_namespace);
        let filter = ObjectFilter {
            image: Some(image.clone()),
            kind: Some(kind.clone()),
            name: Some(name.clone()),
            namespace: namespace.transpose().map_err(malformed)?,
            since: ever.as_ref().map(|_| Time::EPOCH),
            ..ObjectFilter::default()
        };
        let found =
            service.objects(&visitor, &filter, &labels.parse().map_err(Error::Malformed)?, &position.paging()).await?;
        let pager = parts::counted_pager(&Here::of(&request), found.next.as_deref(), found.items.len(), None);
        Ok(html! { (table(&found.items)) (pager) })
    };
    let (status, answer) = answer.await.map(|it| (StatusCode::OK, it)).or_else(parts::mistake)?;
    Ok(super::view("Images and objects", "/fleet", html! { (form(&question)) (answer) }).with_status(status))
}

fn form(question: &Question) -> Markup {
    html! {
        form.filters role="search" action="/fleet" {
            label.wide { "Image" input type="search" name="image" value=(question.image) placeholder="nginx:1.27" autocapitalize="none"; }
            label { "Kind" input name="kind" value=(question.kind); }
            label { "Object's name" input name="name" value=(question.name) autocapitalize="none"; }
            label { "Namespace" input name="namespace" value=(question.namespace) autocapitalize="none"; }
            label { "Labels" input name="labels" value=(question.labels) placeholder="env=prod" autocapitalize="none"; }
            div.actions {
                label.check { input type="checkbox" name="ever" checked[question.ever.is_some()]; "In the past too" }
                button.primary { "Search" }
            }
        }
    }
}

fn table(found: &[FoundObject]) -> Markup {
    html! {
        @if found.is_empty() {
            (parts::empty("No match", html! { "No application that you can read has such an object." }))
        } @else {
            div.card {
                table {
                    thead { tr { th { "Application" } th { "Object" } th { "Images" } th { "When" } } }
                    tbody { @for object in found { (row(object)) } }
                }
            }
        }
    }
}

fn row(FoundObject { namespace, application, number, object, images, since, from, to, .. }: &FoundObject) -> Markup {
    let key = DocumentKey { kind: Kind::Application, namespace: Some(namespace.clone()), name: application.clone() };
    html! {
        tr {
            td { a.title href=(links::document(&key)) { (parts::name(&key)) } " " a href=(links::record(&key, *number)) { "#" (number) } }
            td { (manifests::object_name(object)) }
            td { @for image in images.iter().take(MOST_IMAGES) { div { code { (clip(image, 300)) } } } (parts::more(images.len(), MOST_IMAGES)) }
            td.tight.quiet {
                @match to {
                    Some(to) => { (parts::time(*from)) div { "until " (parts::time(*to)) } }
                    None => { span.tag.good { "current" } " since " (parts::time(*since)) }
                }
            }
        }
    }
}
