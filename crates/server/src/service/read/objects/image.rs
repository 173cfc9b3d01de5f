//! The terms under which container images are indexed and searched.

use manifestry_value::go::image::Image;

/// What a reference asks for as a question. A digest says more than a tag.
pub(super) fn narrowest_form(reference: &str) -> String {
    let image = Image::parse(reference);
    match (image.repository(), image.digest, image.tag) {
        (repository, Some(digest), _) => format!("{repository}@{digest}"),
        (repository, None, Some(tag)) => format!("{repository}:{tag}"),
        (repository, None, None) => repository,
    }
}

/// Every question that a reference answers.
pub(super) fn forms(reference: &str) -> impl Iterator<Item = String> + use<> {
    let image = Image::parse(reference);
    let repository = image.repository();
    let tagged = image.effective_tag().map(|tag| format!("{repository}:{tag}"));
    let pinned = image.digest.map(|digest| format!("{repository}@{digest}"));
    [Some(repository), tagged, pinned].into_iter().flatten()
}
