//! Archives from an HTTP repository, by its index or by their URL.

use url::Url;

use super::client::{Client, Request, is_same_server, shown};
use super::digest;
use super::index::{Entry, Index};
use super::repositories::{Repository, http_url, take_login};
use super::selector::Selector;
use super::{Error, Fetcher, Login, MAX_ARCHIVE_BYTES, Result, Tls};
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Code, did_you_mean};

const MAX_INDEX_BYTES: u64 = 256 << 20;

impl Fetcher {
    /// Nothing says what its digest is, so the cache cannot help.
    pub(super) fn download(&mut self, url: &str, login: Option<&Login>) -> Result<Vec<u8>> {
        let place = self.repository(url, login)?;
        place.get(&mut self.client, Request::new(&place.url, &place.tls, MAX_ARCHIVE_BYTES))
    }

    /// As in Helm and kustomize, neither logins nor TLS settings apply, since those are for charts' servers.
    pub fn file(&mut self, url: &str) -> Result<Vec<u8>> {
        let (mut url, tls) = (http_url(url)?, Tls::default());
        let header = take_login(&mut url).map(|login| login.header());
        let request = Request::new(&url, &tls, MAX_INPUT_BYTES as u64);
        let answer = self.client.send(Request { authorization: header.as_deref(), ..request })?;
        Ok(answer.success("a login for a file goes in its URL")?.body)
    }

    pub(super) fn look_up(&mut self, repository: &Repository, name: &str, selector: &Selector) -> Result<Vec<u8>> {
        let chart = format!("`{name}` in {}", shown(&repository.url));
        let index = self.index(repository)?;
        let Some(entries) = index.charts.get(name) else {
            let hint = did_you_mean(name, index.charts.keys().map(String::as_str));
            return Err(Error::new(Code::NotFound, format!("there is no chart {chart}{hint}")));
        };
        let versions = Vec::from_iter(entries.iter().map(|entry| entry.version.as_str()));
        let Entry { version, url, digest } = entries[selector.choose(&versions, &chart)?].clone();
        let chart = format!("version {version} of {chart}");
        if let Some(reference) = url.strip_prefix("oci://") {
            let login = repository.login.as_ref().filter(|_| repository.pass_credentials);
            return self.pull(reference, &version, login);
        }
        let url = repository.resolve(&url).ok_or_else(|| format!("{chart} has no valid URL"))?;
        let mut download = || repository.get(&mut self.client, Request::new(&url, &repository.tls, MAX_ARCHIVE_BYTES));
        match digest::parse(&digest) {
            Some(digest) => self.cache.get_or(digest, &chart, download),
            None => {
                self.warnings.push(format!("the index has no SHA-256 digest for {chart}, so none is checked").into());
                download()
            }
        }
    }

    fn index(&mut self, repository: &Repository) -> Result<&Index> {
        let url = repository.resolve("index.yaml").expect("a file's name is a valid reference");
        if !self.indexes.contains_key(url.as_str()) {
            let request = Request { allows_gzip: true, ..Request::new(&url, &repository.tls, MAX_INDEX_BYTES) };
            let index = Index::parse(&repository.get(&mut self.client, request)?);
            let index =
                index.map_err(|reason| format!("{} is not a chart repository's index: {reason}", shown(&url)))?;
            self.indexes.insert(url.to_string(), index);
        }
        Ok(&self.indexes[url.as_str()])
    }
}

impl Repository {
    /// A link on the repository's own server keeps the repository's query, which some use for a token.
    fn resolve(&self, link: &str) -> Option<Url> {
        let mut folder = self.url.clone();
        folder.path_segments_mut().ok()?.pop_if_empty().push("");
        let mut url =
            folder.join(link).ok().filter(|url| !link.is_empty() && matches!(url.scheme(), "http" | "https"))?;
        if url.query().is_none() && url.origin() == folder.origin() {
            url.set_query(folder.query());
        }
        Some(url)
    }

    fn get(&self, client: &mut Client, request: Request<'_>) -> Result<Vec<u8>> {
        let is_trusted = self.pass_credentials || is_same_server(&self.url, request.url);
        let login = take_login(&mut request.url.clone()).or(self.login.clone().filter(|_| is_trusted));
        let advice = match (&login, &self.login) {
            (Some(_), _) => "check the username and password",
            (None, Some(_)) => "it is not the repository's server, so only --pass-credentials sends it the password",
            (None, None) => "give --username and --password, or save them with `helm repo add`",
        };
        let header = login.map(|login| login.header());
        Ok(client.send(Request { authorization: header.as_deref(), ..request })?.success(advice)?.body)
    }
}
