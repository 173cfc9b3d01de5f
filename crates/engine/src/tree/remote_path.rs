//! Where in a tree something remote lies. Stored revisions have these paths, so they can never change.

use sha2::{Digest, Sha256};

use super::Remote;

const FOLDER: &str = "/.remote/";
const LONGEST_NAME: usize = 60;

impl Remote {
    /// It follows from the address alone, so it is the same in every run and on any machine. It has no login in it.
    pub fn path(&self) -> String {
        let (address, details, ending) = match self {
            Self::File { url } => (without_login(url), "file".to_owned(), ""),
            Self::Git(git) => {
                (without_login(&git.repository), format!("git\n{}\n{}", git.reference, git.submodules), "")
            }
            Self::Chart { repository, name, version, devel } => {
                (format!("{}/{name}", without_login(repository)), format!("chart\n{name}\n{version}\n{devel}"), ".tgz")
            }
        };
        let name = super::name(address.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/'));
        let name = name.chars().filter(|it| it.is_ascii_alphanumeric() || "-_.".contains(*it)).take(LONGEST_NAME);
        let hash = Sha256::digest(format!("{address}\n{details}"));
        let hash = String::from_iter(hash[..10].iter().map(|byte| format!("{byte:02x}")));
        format!("{FOLDER}{}-{hash}{ending}", String::from_iter(name))
    }

    /// The path of the remote that `path` lies in, if any.
    pub fn holder(path: &str) -> Option<&str> {
        let name = path.strip_prefix(FOLDER)?.split('/').next()?;
        Some(&path[..FOLDER.len() + name.len()])
    }
}

/// A URL, or a word that has one, without the user and the password. A token may stand in either place.
pub fn without_login(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let login = rest.split('/').next().and_then(|authority| authority.rfind('@'));
    format!("{scheme}://{}", &rest[login.map_or(0, |at| at + 1)..])
}

/// Whether `text` is a URL with a password or a token. Over SSH, the user is no secret.
pub fn has_login(text: &str) -> bool {
    !text.contains(char::is_whitespace) && !text.contains("ssh://") && without_login(text) != text
}

#[test]
fn a_path_stays_as_it_is_and_has_no_login() {
    let path = |url: &str| Remote::File { url: url.into() }.path();
    assert_eq!(path("https://me:secret@example.com/a/crds.yaml?v=1"), "/.remote/crds.yaml-f912a6a1f39fe1506915");
}
