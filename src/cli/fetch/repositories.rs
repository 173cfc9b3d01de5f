//! A repository's address and what it takes to read from it, which `helm repo add` may have saved.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use url::Url;

use super::settings::read_if_there;
use super::{Error, Fetcher, Login, Result, Tls};
use manifestry_value::parse;
use manifestry_value::{Code, Extent, Node, Source, did_you_mean, stream};

pub(super) struct Repository {
    /// With no user or password.
    pub url: Url,
    pub login: Option<Login>,
    pub tls: Tls,
    pub pass_credentials: bool,
}

impl Fetcher {
    /// `address` is `@name`, `alias:name` or a URL, which takes the settings of a saved repository that it lies in.
    pub(super) fn repository(&self, address: &str, login: Option<&Login>) -> Result<Repository> {
        let file = self.saved_repositories()?;
        let all = file.as_ref().and_then(|file| file.get("repositories")).map_or(&[][..], Node::items);
        let (mut url, saved) = match address.strip_prefix('@').or(address.strip_prefix("alias:")) {
            Some(name) => {
                let Some(saved) = all.iter().find(|saved| text(saved, "name") == Some(name)) else {
                    let hint = did_you_mean(name, all.iter().filter_map(|saved| text(saved, "name")));
                    return Err(Error::new(Code::NotFound, format!("Helm has saved no repository `{name}`{hint}")));
                };
                (http_url(text(saved, "url").unwrap_or_default())?, Some(saved))
            }
            None => {
                let url = http_url(address)?;
                let depth = |saved| Some((depth_in(&url, &http_url(text(saved, "url")?).ok()?)?, saved));
                let saved = all.iter().rev().filter_map(depth).max_by_key(|(depth, _)| *depth).map(|(_, saved)| saved);
                (url, saved)
            }
        };
        let field = |key| text(saved?, key);
        let flag = |key| saved.and_then(|saved| saved.get(key)?.as_bool()) == Some(true);
        let saved_login = field("username").map(|user| Login::new(user, field("password").unwrap_or_default()));
        let in_url = take_login(&mut url);
        let tls = Tls {
            ca_file: field("caFile").map(PathBuf::from),
            cert_file: field("certFile").map(PathBuf::from),
            key_file: field("keyFile").map(PathBuf::from),
            skip_verification: flag("insecure_skip_tls_verify"),
        };
        Ok(Repository {
            url,
            login: login.cloned().or(in_url).or(saved_login),
            tls: self.settings.tls.clone().or(tls),
            pass_credentials: self.settings.pass_credentials || flag("pass_credentials_all"),
        })
    }

    fn saved_repositories(&self) -> Result<Option<Node>> {
        let Some(path) = &self.settings.repository_config else { return Ok(None) };
        read_if_there(path)?.map(|bytes| read_yaml(&bytes, &path.to_string_lossy())).transpose()
    }
}

/// An error gives only the line's number, since the line may hold a password.
pub(super) fn read_yaml(bytes: &[u8], name: &str) -> Result<Node> {
    let root = stream::decode(bytes, None).and_then(|text| parse(&Source::of(text), &mut Extent::default()));
    root.map_err(|fault| format!("{name} is not valid YAML at line {}", fault.origin.map_or(1, |at| at.line)).into())
}

pub(super) fn text<'a>(map: &'a Node, key: &str) -> Option<&'a str> {
    map.get(key).filter(|value| !value.is_null())?.text().filter(|text| !text.is_empty())
}

pub(super) fn http_url(text: &str) -> Result<Url> {
    // The text is not repeated, since a password in what is no URL cannot be told from the rest.
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    Ok(url.ok_or_else(|| "an address is not a valid https://, http:// or oci:// URL".to_owned())?)
}

/// The length of the path of `base`, if `url` is there or beneath it.
fn depth_in(url: &Url, base: &Url) -> Option<usize> {
    let folder = base.path().trim_end_matches('/');
    let rest = url.path().strip_prefix(folder).filter(|_| url.origin() == base.origin())?;
    (rest.is_empty() || rest.starts_with('/')).then_some(folder.len())
}

pub(super) fn take_login(url: &mut Url) -> Option<Login> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let login = Login::new(&decoded(url.username()), &decoded(url.password().unwrap_or_default()));
    let is_given = !url.username().is_empty() || url.password().is_some();
    url.set_password(None).and(url.set_username("")).ok();
    is_given.then_some(login)
}
