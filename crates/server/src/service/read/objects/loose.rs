//! The search of the pages, which takes parts of names, in any case.

use super::question::{Question, Wanted, given};
use super::{FoundObject, ObjectFilter, image};
use crate::service::{Caller, Page, Paging, Result, Service};
use manifestry_engine::model::{LabelSelector, Name};

pub struct ObjectSearch {
    pub filter: ObjectFilter,
    /// What stood before the object's name, in lower case: its kind, or a namespace.
    pub qualifiers: Vec<String>,
    pub application: Option<Name>,
    pub record: Option<u32>,
    pub labels: LabelSelector,
}

impl Service {
    /// An object's name, and an image with its registry, are taken whole if that finds anything. Otherwise they are parts.
    ///
    /// The flag says that a part was looked for. A page may then be short or empty, and still have a next.
    pub async fn search_objects(
        &self,
        caller: &Caller,
        ObjectSearch { filter, qualifiers, application, record, labels }: &ObjectSearch,
        paging: &Paging,
    ) -> Result<(Page<FoundObject>, bool)> {
        let part = |text: &Option<String>| given(text).map(|text| Wanted::Part(text.to_lowercase()));
        let exact = Question { qualifiers, application: application.as_ref(), record: *record, ..Question::of(filter) };
        let loose = Question { image: part(&filter.image), name: part(&filter.name), ..exact.clone() };
        let has_registry = given(&filter.image).is_some_and(image::names_registry);
        let strict = if has_registry { exact } else { Question { image: loose.image.clone(), ..exact } };

        // The manifests decide, and not the index, which also knows what has become secret since.
        let one = Paging { limit: Some(1), cursor: None };
        let is_strict = strict.parts() == loose.parts() || {
            let found = self.find_objects(caller, filter, &strict, labels, &one).await?;
            !found.items.is_empty()
        };
        let question = if is_strict { strict } else { loose };
        Ok((self.find_objects(caller, filter, &question, labels, paging).await?, question.parts().contains(&true)))
    }
}
