//! The terms under which container images are indexed and searched.

use manifestry_value::go::image::Image;

/// A shorter text that stands alone begins some digest by chance.
const SHORTEST_DIGEST: usize = 7;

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

/// Whether a person means this reference by a part of its name, with or without a whole tag or the start of a digest.
/// A tag or a digest may also stand alone. `part` is in lower case.
pub(super) fn has_part(reference: &str, part: &str) -> bool {
    let reference = reference.to_lowercase();
    let (image, asked) = (Image::parse(&reference), Image::parse(part));
    // In full, every image of Docker Hub has `docker` and `library` in its name.
    let is_in_name = |text: &str| image.name.contains(text) || text.contains('/') && image.repository().contains(text);
    let begins_digest = |text: &str| {
        image
            .digest
            .is_some_and(|it| it.starts_with(text) || it.split_once(':').is_some_and(|it| it.1.starts_with(text)))
    };
    let has_each_piece = is_in_name(asked.name)
        && asked.digest.map_or(asked.tag.is_none_or(|tag| image.effective_tag() == Some(tag)), begins_digest);
    has_each_piece
        || is_in_name(part)
        || image.tag == Some(part)
        || part.len() >= SHORTEST_DIGEST && begins_digest(part)
}

/// Whether the text starts with a registry's host, and so may be an image's full name.
pub(super) fn names_registry(text: &str) -> bool {
    text.split_once('/').is_some_and(|(host, _)| host.contains(['.', ':']) || host == "localhost")
}

#[test]
fn a_part_of_a_name_goes_with_a_whole_tag_or_the_start_of_a_digest() {
    let (pinned, plain) = ("Registry.example.com:5000/shop/checkout:V1.10@sha256:4f1c9e2ab", "nginx");
    for (reference, part, is_meant) in [
        (pinned, "heck", true),
        (pinned, "registry.example.com:5000", true),
        (pinned, "checkout:v1.10", true),
        (pinned, "checkout:v1.1", false),
        (pinned, "catalog:v1.10", false),
        (pinned, ":v1.10", true),
        (pinned, "v1.10", true),
        (pinned, "v1", false),
        (pinned, "checkout@sha256:4f1", true),
        (pinned, "checkout@sha256:5", false),
        (pinned, "sha256:4f1c", true),
        (pinned, "4f1c9e2", true),
        (pinned, "4f", false),
        (plain, "ngi:latest", true),
        (plain, "library/nginx", true),
        (plain, "docker", false),
    ] {
        assert_eq!(has_part(reference, part), is_meant, "{part}");
    }
}
