//! A folder in a Git repository, in the forms that a kustomization may name it in.

use percent_encoding::percent_decode_str;

use super::{is_within, join};
use manifestry_value::go::duration;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GitAddress {
    /// As `git fetch` takes it.
    pub repository: String,
    /// Empty for `HEAD`.
    pub reference: String,
    /// Within the repository.
    pub path: String,
    pub submodules: bool,
    pub timeout_seconds: u64,
}

impl GitAddress {
    /// The root of a repository, with kustomize's defaults.
    pub fn new(repository: impl Into<String>, reference: impl Into<String>) -> Self {
        let (repository, reference) = (repository.into(), reference.into());
        Self { repository, reference, path: String::new(), submodules: true, timeout_seconds: 27 }
    }

    pub fn is_local(&self) -> bool {
        self.repository.starts_with("file://")
    }

    /// Such as `https://example.com/org/repo//folder?ref=v1`, `git@example.com:org/repo.git/folder` or
    /// `github.com/org/repo/folder`.
    pub fn parse(text: &str) -> Option<Self> {
        let (location, query) = text.split_once('?').unwrap_or((text, ""));
        let (host, rest) = split_host(without(location, "git::").unwrap_or(location))?;
        let (repository, path) = rest.split_at(repository_length(rest, host == "file://")?);
        let path = path.trim_start_matches('/');
        if repository.is_empty() || !is_within(&join("/?", path), "/?") {
            return None;
        }
        let option = |name: &str| {
            let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
            Some(percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned())
                .filter(|value| !value.is_empty())
        };
        let usual = Self::new(host + repository, option("ref").or_else(|| option("version")).unwrap_or_default());
        let seconds = |text: String| {
            text.parse().ok().or_else(|| Some(u64::try_from(duration::parse(&text)?).ok()?.div_ceil(duration::SECOND)))
        };
        let is_off = |flag: String| matches!(&*flag, "0" | "f" | "F" | "false" | "False" | "FALSE");
        Some(Self {
            path: path.to_owned(),
            submodules: !option("submodules").is_some_and(is_off),
            timeout_seconds: option("timeout").and_then(seconds).filter(|it| *it > 0).unwrap_or(usual.timeout_seconds),
            ..usual
        })
    }
}

fn without<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// All up to the repository's path, and the rest.
fn split_host(location: &str) -> Option<(String, &str)> {
    let schemes = ["https://", "http://", "ssh://", "file://", ""];
    let (scheme, rest) = schemes.into_iter().find_map(|scheme| Some((scheme, without(location, scheme)?)))?;
    if scheme == "file://" {
        return Some((scheme.to_owned(), rest));
    }
    let is_user = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let (user, rest) = rest.split_at(rest.find('@').filter(|at| is_user(&rest[..*at])).map_or(0, |at| at + 1));
    let is_github = without(rest, "github.com").is_some_and(|after| after.starts_with(['/', ':']));
    if scheme.is_empty() && user.is_empty() && !is_github {
        return None;
    }
    let (host, rest) = rest.split_at(rest.find(|char| char == '/' || (char == ':' && scheme.is_empty()))? + 1);
    let host = match is_github {
        true if scheme == "ssh://" || !user.is_empty() => format!("{user}github.com:"),
        true => "https://github.com/".to_owned(),
        false => [scheme, user, host].concat(),
    };
    Some((host, rest))
}

/// Without a sign of where the repository ends, it is an owner and a name.
fn repository_length(path: &str, is_local: bool) -> Option<usize> {
    let end_of_name = |start: usize| path[start..].find('/').map_or(path.len(), |length| start + length);
    let marked = path.find("_git/").map(|at| end_of_name(at + 5)).or(path.find("//"));
    let marked = marked.or(path.find(".git").map(|at| at + 4));
    marked.or_else(|| if is_local { Some(path.len()) } else { Some(end_of_name(path.find('/')? + 1)) })
}
