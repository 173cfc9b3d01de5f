//! Addresses of repositories, and the kinds of pattern that Argo CD and Flux have for paths.

use crate::chart::Glob;

/// A URL's host and path, so that the spellings of one repository are equal. It holds no login.
pub fn address(url: &str) -> String {
    cased_address(url).to_ascii_lowercase()
}

pub fn cased_address(url: &str) -> String {
    let url = url.trim().split(['?', '#']).next().unwrap_or_default();
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let (host, after) = host.rsplit_once(':').filter(|(_, after)| !after.ends_with(']')).unwrap_or((host, ""));
    let first = if after.bytes().all(|byte| byte.is_ascii_digit()) { "" } else { after };
    let whole = Vec::from_iter([host, first, path.trim_matches('/')].into_iter().filter(|it| !it.is_empty())).join("/");
    let bare =
        whole.split_at_checked(whole.len().saturating_sub(4)).filter(|(_, end)| end.eq_ignore_ascii_case(".git"));
    bare.map_or(&*whole, |(start, _)| start).to_owned()
}

/// One in which every `*` crosses folders.
pub fn wide_glob(pattern: &str) -> Option<Glob> {
    Glob::of_files(&pattern.replace("**", "*").replace('*', "**").replace("\\**", "\\*"))
}

/// One in which `**/` is any number of folders, or none.
pub fn deep_glob(pattern: &str) -> Option<Glob> {
    Glob::of_files(&pattern.replace("**/", "{,**/}").replace("[^", "[!"))
}

pub fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// The folders that a pattern starts with, so that only they are searched.
pub fn fixed_folder(pattern: &str) -> &str {
    let fixed = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
    fixed.rsplit_once('/').map_or("", |(folder, _)| folder)
}

#[test]
fn the_spellings_of_a_repository_are_equal() {
    let spellings = "https://me:pw@Example.com:8443/Acme/deploy.git/ git@example.com:acme/deploy.git example.com/acme/deploy \
                     ssh://git@example.com:22/acme/deploy git@example.com/acme/deploy oci://example.com/acme/deploy?token=1";
    spellings.split(' ').for_each(|url| assert_eq!(address(url), "example.com/acme/deploy", "{url}"));
}
