//! References to images and other OCI artifacts: `host/path:tag@digest`, of which only the path must be there.

/// Any text reads as one. Whether its parts are valid is for the caller to ask.
pub struct Image<'a> {
    /// The host and the path.
    pub name: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (named, digest) = text.split_once('@').map_or((text, None), |(named, digest)| (named, Some(digest)));
        match named.rsplit_once(':') {
            Some((name, tag)) if !tag.contains('/') => Image { name, tag: Some(tag), digest },
            _ => Image { name: named, tag: None, digest },
        }
    }

    /// With neither a tag nor a digest, that is `latest`.
    pub fn effective_tag(&self) -> Option<&'a str> {
        self.tag.or(self.digest.is_none().then_some("latest"))
    }

    /// The name written in full, as a container runtime reads it.
    pub fn repository(&self) -> String {
        let is_host = |first: &str| first.contains(['.', ':']) || first == "localhost";
        match self.name.split_once('/').filter(|(first, _)| is_host(first)).unwrap_or(("docker.io", self.name)) {
            ("docker.io" | "index.docker.io", path) if path.contains('/') => format!("docker.io/{path}"),
            ("docker.io" | "index.docker.io", path) => format!("docker.io/library/{path}"),
            (host, path) => format!("{}/{path}", host.to_lowercase()),
        }
    }

    /// Whether an API server can read the name. It takes a first part for the host if that could be no path.
    pub fn has_valid_name(&self) -> bool {
        const LONGEST_PATH: usize = 255;
        let is_host = |first: &str| {
            first.starts_with(char::is_alphanumeric) && first.contains(|c: char| ".:".contains(c) || c.is_uppercase())
        };
        let path = self.name.split_once('/').filter(|(first, _)| is_host(first)).map_or(self.name, |(_, path)| path);
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_segment = |it: &str| {
            it.starts_with(is_plain) && it.ends_with(is_plain) && it.chars().all(|c| is_plain(c) || "._-".contains(c))
        };
        path.len() <= LONGEST_PATH && path.split('/').all(is_segment)
    }
}
