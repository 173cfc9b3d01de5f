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
use crate::http::pages::parts::typed::{self, Period, Readings, given};
use crate::http::pages::parts::{self, Position, manifests};
use crate::service::{Error, FoundObject, Numbered, ObjectFilter, ObjectSearch, Page, Result, Service};
use manifestry_engine::model::{DocumentKey, Kind, Name, Time};
use manifestry_engine::render::kind_called;
use manifestry_value::go::image::Image;

const MOST_IMAGES: usize = 12;
const MOST_QUALIFIERS: usize = 4;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Question {
    image: String,
    kind: String,
    name: String,
    /// It may go on to name an application, and a record of that.
    namespace: String,
    labels: String,
    /// What ran at any time of this day counts, in place of what runs now.
    day: String,
    /// Present if past records count too.
    ever: Option<String>,
}

impl Question {
    fn parse(&self) -> Result<ObjectSearch> {
        let (place, numbered) = typed::name_and_number(&self.namespace.to_lowercase());
        let (namespace, application) = place.split_once('/').unwrap_or((&place, ""));
        let record = match numbered {
            Some(Numbered::Record(number)) => Some(number),
            Some(Numbered::Revision(_)) => return Err(Error::Malformed("objects are in records; write `#3`".into())),
            None => None,
        };
        // The pages print an object as `Deployment web`, or as `Deployment shop/web`.
        let mut words = Vec::from_iter(self.name.split(|it: char| it == '/' || it.is_whitespace()).filter_map(given));
        let (name, day) = (words.pop(), Period::parse(&self.day)?);
        let filter = ObjectFilter {
            image: given(&self.image).map(String::from),
            kind: given(&self.kind).map(String::from),
            name: name.map(String::from),
            namespace: typed::namespace(namespace)?,
            at: None,
            since: day.map(|it| it.start).or((self.ever.is_some() || record.is_some()).then_some(Time::EPOCH)),
            until: day.map(|it| it.end),
        };
        Ok(ObjectSearch {
            filter,
            qualifiers: words.into_iter().take(MOST_QUALIFIERS).map(str::to_lowercase).collect(),
            application: given(application).map(Name::parse).transpose().map_err(malformed)?,
            record,
            labels: self.labels.parse().map_err(Error::Malformed)?,
        })
    }

    /// A search that finds nothing has ended by looking for parts.
    fn no_match(
        &self,
        ObjectSearch { filter, qualifiers, application, record, .. }: &ObjectSearch,
        here: &Here,
    ) -> Markup {
        let mut readings = Readings::default();
        match filter.image.as_deref().map(Image::parse) {
            Some(Image { name, tag: None, digest: None }) => {
                readings.add("an image whose name contains, or whose tag is,", Some(name));
            }
            Some(Image { name, tag, digest }) => {
                readings.add("an image whose name contains", given(name));
                readings.add("an image whose whole tag is", tag.filter(|_| digest.is_none()));
                readings.add("an image whose digest starts with", digest);
            }
            None => {}
        }
        readings.add("the kind", filter.kind.as_deref().map(kind_called));
        qualifiers.iter().for_each(|word| readings.add("the kind or the namespace", Some(word)));
        readings.add("a name that contains", filter.name.as_ref());
        readings.add("an application in the namespace", filter.namespace.as_ref());
        readings.add("the application", application.as_ref());
        readings.add_number(record.map(Numbered::Record));
        readings.add("an application whose labels match", given(&self.labels));
        readings.add_span(
            "a record that was current at some time",
            filter.since.filter(|it| *it != Time::EPOCH),
            filter.until,
        );
        let advice = html! {
            @if filter.since.is_none() {
                "Only what runs now was searched. " a href=(here.with("ever", Some("on"))) { "Search the past too" } "."
            }
        };
        readings.no_match("object", advice)
    }
}

pub async fn show(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    Query(question): Query<Question>,
    Query(position): Query<Position>,
) -> Result<View> {
    let Question { image, kind, name, namespace, labels, day, .. } = &question;
    let answer = async {
        if [image, kind, name, namespace, labels, day].iter().all(|it| it.trim().is_empty()) {
            let advice =
                html! { "Give any part of an image’s name, such as " code { "nginx" } ", with a tag if you like." };
            return Ok(parts::empty("Who runs it?", advice));
        }
        let (search, here) = (question.parse()?, Here::of(&request));
        let (Page { items, next }, is_uneven) = service.search_objects(&visitor, &search, &position.paging()).await?;
        let is_one_of_several = next.is_some() || here.has("cursor");
        Ok(html! {
            @if !items.is_empty() {
                (table(&items))
            } @else if next.is_some() {
                (parts::empty("None so far", html! { "A part of a name is looked for in the manifests themselves, and this page covers only some. Go on to the next, or narrow the search." }))
            } @else if is_one_of_several {
                (parts::empty("No more", html! { "The rest of the manifests have no such object." }))
            } @else {
                (question.no_match(&search, &here))
            }
            @if is_uneven && is_one_of_several {
                (parts::pager(&here, next.as_deref()))
            } @else {
                (parts::counted_pager(&here, next.as_deref(), items.len(), None))
            }
        })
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
            label { "Namespace" input name="namespace" value=(question.namespace) placeholder="shop / checkout" autocapitalize="none"; }
            label { "Labels" input name="labels" value=(question.labels) placeholder="env=prod" autocapitalize="none"; }
            label { "On the day (UTC)" input name="day" value=(question.day) placeholder="2026-03-17"; }
            div.actions {
                label.check { input type="checkbox" name="ever" checked[question.ever.is_some()]; "In the past too" }
                button.primary { "Search" }
            }
        }
    }
}

fn table(found: &[FoundObject]) -> Markup {
    html! {
        div.card {
            table {
                thead { tr { th { "Application" } th { "Object" } th { "Images" } th { "When" } } }
                tbody { @for object in found { (row(object)) } }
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
            td { @for image in images.iter().take(MOST_IMAGES) { div { (parts::image(image)) } } (parts::more(images.len(), MOST_IMAGES)) }
            td.tight.quiet {
                @match to {
                    Some(to) => { (parts::time(*from)) div { "until " (parts::time(*to)) } }
                    None => { span.tag.good { "current" } " since " div { (parts::time(*since)) } }
                }
            }
        }
    }
}
