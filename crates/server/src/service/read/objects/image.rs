//! References to container images, and where an object has them.

use manifestry_value::Node;

/// A reference with its repository written in full, as a container runtime reads it.
pub(super) struct Image<'a> {
    repository: String,
    tag: Option<&'a str>,
    digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (named, digest) = text.split_once('@').map_or((text, None), |(named, digest)| (named, Some(digest)));
        let (name, tag) = match named.rsplit_once(':') {
            Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
            _ => (named, None),
        };
        let is_host = |first: &str| first.contains(['.', ':']) || first == "localhost";
        let (host, path) = name.split_once('/').filter(|(first, _)| is_host(first)).unwrap_or(("docker.io", name));
        let repository = match host {
            "docker.io" | "index.docker.io" if path.contains('/') => format!("docker.io/{path}"),
            "docker.io" | "index.docker.io" => format!("docker.io/library/{path}"),
            host => format!("{}/{path}", host.to_lowercase()),
        };
        Image { repository, tag, digest }
    }

    /// What it asks for as a question. A digest says more than a tag.
    pub fn narrowest(&self) -> String {
        match (self.digest, self.tag) {
            (Some(digest), _) => format!("{}@{digest}", self.repository),
            (None, Some(tag)) => format!("{}:{tag}", self.repository),
            (None, None) => self.repository.clone(),
        }
    }

    /// Every question that it answers.
    pub fn forms(&self) -> impl Iterator<Item = String> + use<> {
        let tag = self.tag.or(self.digest.is_none().then_some("latest"));
        let tagged = tag.map(|tag| format!("{}:{tag}", self.repository));
        let pinned = self.digest.map(|digest| format!("{}@{digest}", self.repository));
        [Some(self.repository.clone()), tagged, pinned].into_iter().flatten()
    }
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
