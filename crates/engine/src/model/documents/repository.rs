//! Where a chart comes from, which is part of what chart it is.

use std::fmt;

use manifestry_value::{Code, Failed, Fault, Findings, Node, Text};

/// It is stored in an indexed column, and Postgres limits the size of an index's entries.
const MAX_BYTES: usize = 1000;

/// A URL, an `oci://` path, or `@` and a name that Helm has saved. It holds no login, so any reader may see it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Repository(Text);

impl Repository {
    /// Spellings of one address become equal. An error never repeats the text, which may hold a password.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim().trim_end_matches('/');
        if text.is_empty() || text.len() > MAX_BYTES || text.contains(|it: char| it.is_whitespace() || it.is_control())
        {
            return Err("a `repository` is a URL or `@name`, with no spaces and at most 1000 bytes");
        }
        if let Some(name) = text.strip_prefix('@').or(text.strip_prefix("alias:")).filter(|it| !it.contains('@')) {
            return Ok(Self(format!("@{name}").as_str().into()));
        }
        // As lenient as a URL's parser, which takes any number of slashes after the scheme.
        let rest = text.split_once(':').map_or(text, |(_, rest)| rest).trim_start_matches(['/', '\\']);
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let start = &text[..text.len() - path.len()];
        // A password with a slash in it looks like a port and a path.
        if start.contains('@') || (host.contains(':') && path.contains('@')) {
            return Err(
                "a `repository` cannot hold a login, since every reader would see it; remove it from the URL, \
                        and save it with `helm repo add` or `helm registry login`",
            );
        }
        if text.contains('?') {
            return Err(
                "a `repository` cannot have a query, since that may hold a token which every reader would see; \
                        save the URL with `helm repo add NAME`, and write `@NAME`",
            );
        }
        Ok(Self((start.to_lowercase() + path).as_str().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Call it before reading anything else of a document, since any other error could quote the line with the login.
/// What an earlier version stored passes, and such an instance counts as naming no repository.
pub(super) fn check(instances: &[Node], findings: &mut Findings) -> Result<(), Failed> {
    if findings.is_recorded {
        return Ok(());
    }
    findings.stage(|findings| {
        for written in instances.iter().filter_map(|instance| instance.field("repository")) {
            let why = written.text().and_then(|text| match Repository::parse(text) {
                Ok(repository) => repository.as_str().starts_with(['.', '/']).then_some(
                    "a `repository` is a URL or `@name`, not a folder; leave it out, and apply the chart's folder too",
                ),
                Err(why) => Some(why),
            });
            if let Some(why) = why {
                findings.error(Fault { secret: true, ..Fault::new(Code::InvalidDocument, why).at(&written.origin) });
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::Repository;

    #[test]
    fn spellings_of_one_address_are_equal() {
        for (written, plain) in [
            (" HTTPS://Example.com/Charts/ ", "https://example.com/Charts"),
            ("alias:stable", "@stable"),
            ("oci://example.com:5000/a/", "oci://example.com:5000/a"),
            ("https://example.com/gh/me/charts@main", "https://example.com/gh/me/charts@main"),
        ] {
            assert_eq!(Repository::parse(written).unwrap().as_str(), plain);
        }
    }

    #[test]
    fn a_login_is_refused_however_it_is_written() {
        let logins = "https://me:pw@a.example https://token@a.example/b oci://me:pw@a.example/b https:me:pw@a.example \
                      https://me:p/w@a.example https://me:1/w@a.example me:pw@a.example token@a.example:80 \
                      alias:pw@a.example https://a.example/b?token=pw";
        logins.split(' ').for_each(|text| assert!(Repository::parse(text).is_err(), "{text}"));
    }
}
