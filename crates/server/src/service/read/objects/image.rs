//! The terms under which container images are indexed and searched, and where an object has its images.

use manifestry_value::Node;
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

/// Those of every pod template in it, wherever that is, but for secret ones.
pub(super) fn images_in(object: &Node) -> Vec<String> {
    let mut images = indexmap::IndexSet::new();
    object.for_each(&mut |node| {
        let items = |list| node.get(list).into_iter().flat_map(Node::items);
        let containers = ["initContainers", "containers", "ephemeralContainers"].into_iter().flat_map(items);
        let volumes = items("volumes").filter_map(|volume| volume.get("image")?.get("reference"));
        let named = containers.filter_map(|container| container.get("image")).chain(volumes);
        images.extend(named.filter(|image| !image.holds_secret()).filter_map(Node::text));
    });
    images.into_iter().map(String::from).collect()
}
