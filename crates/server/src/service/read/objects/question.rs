//! What a search asks of each object: exactly for programs, and more loosely for people.

use super::ObjectFilter;
use super::image;
use super::index::{Listed, Term};
use manifestry_engine::model::{DocumentKey, Name};
use manifestry_engine::render::kind_called;
use manifestry_value::MASK;

#[derive(Clone)]
pub(super) enum Wanted {
    /// The index has a term for it.
    Whole(String),
    /// In lower case. Only the manifests can answer it.
    Part(String),
}

#[derive(Clone, Default)]
pub(super) struct Question<'a> {
    pub image: Option<Wanted>,
    pub kind: Option<&'a str>,
    pub name: Option<Wanted>,
    /// Each must be the object's kind, its namespace, or its application's.
    pub qualifiers: &'a [String],
    pub application: Option<&'a Name>,
    pub record: Option<u32>,
}

/// An empty parameter asks nothing, as a form sends it.
pub(super) fn given(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().map(str::trim).filter(|it| !it.is_empty())
}

impl Wanted {
    pub fn whole(&self) -> Option<&str> {
        if let Wanted::Whole(text) = self { Some(text) } else { None }
    }
}

impl<'a> Question<'a> {
    pub fn of(filter: &'a ObjectFilter) -> Self {
        Question {
            image: given(&filter.image).map(image::narrowest_form).map(Wanted::Whole),
            kind: given(&filter.kind).map(kind_called),
            name: given(&filter.name).map(|name| Wanted::Whole(name.into())),
            ..Question::default()
        }
    }

    pub fn narrowest(&self) -> Term<'_> {
        let [image, name] = [&self.image, &self.name].map(|it| it.as_ref().and_then(Wanted::whole));
        image.map(Term::Image).or(name.map(Term::Name)).or(self.kind.map(Term::Kind)).unwrap_or(Term::Any)
    }

    /// For the image and the name, whether it is only a part.
    pub fn parts(&self) -> [bool; 2] {
        [&self.image, &self.name].map(|it| matches!(it, Some(Wanted::Part(_))))
    }

    pub fn is_met_by(&self, application: &DocumentKey, Listed { id, images }: &Listed) -> bool {
        let is_named = match &self.name {
            Some(_) if id.name == MASK => false,
            Some(Wanted::Whole(name)) => *name == id.name,
            Some(Wanted::Part(part)) => id.name.to_lowercase().contains(part),
            None => true,
        };
        let namespaces = [id.namespace.as_deref(), application.namespace.as_ref().map(Name::as_str)];
        let qualifies = |it: &String| kind_called(it).eq_ignore_ascii_case(&id.kind) || namespaces.contains(&Some(it));
        is_named
            && self.kind.is_none_or(|kind| kind.eq_ignore_ascii_case(&id.kind))
            && self.qualifiers.iter().all(qualifies)
            && (self.image.is_none() || images.iter().any(|image| self.asks_for(image)))
    }

    pub fn asks_for(&self, reference: &str) -> bool {
        match &self.image {
            Some(Wanted::Whole(asked)) => image::forms(reference).any(|form| form == *asked),
            Some(Wanted::Part(part)) => image::has_part(reference, part),
            None => true,
        }
    }
}
