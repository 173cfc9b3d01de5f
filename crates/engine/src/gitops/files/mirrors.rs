//! The caller's tree, in which `urls` and `mirrors` stand for what would be fetched.

use std::sync::Arc;

use crate::gitops::Checkout;
use crate::gitops::shared::{Memo, Result, address, cased_address};
use crate::tree::{self, Entry, Remote, Tree};
use manifestry_value::{Code, Fault};

pub struct Mirrored<'a> {
    checkout: Checkout<'a>,
    fetched: Memo<Remote, Result<String>>,
}

impl<'a> Mirrored<'a> {
    pub fn new(checkout: Checkout<'a>) -> Self {
        Self { checkout, fetched: Memo::default() }
    }

    fn locate(&self, remote: &Remote) -> Result<String> {
        let Checkout { repository, tree, root } = self.checkout;
        let url = match remote {
            Remote::File { url } => url.clone(),
            Remote::Git(git) => git.repository.clone(),
            Remote::Chart { repository, name, .. } => format!("{}/{name}", repository.trim_end_matches('/')),
        };
        let (cased, wanted) = (cased_address(&url), address(&url));
        if repository.urls.iter().any(|own| address(own) == wanted) {
            return Ok(root.to_owned());
        }
        let mut mirrors =
            Vec::from_iter(repository.mirrors.iter().map(|it| (address(&it.url), tree::join(root, &it.path))));
        mirrors.sort_by_key(|(start, _)| std::cmp::Reverse(start.len()));
        for (start, folder) in mirrors.iter().filter(|(start, _)| tree::is_within(&wanted, start)) {
            for spelling in [&cased, &wanted] {
                let path = tree::join(folder, &format!(".{}", &spelling[start.len()..]));
                if tree::is_within(&path, folder) && tree.find(&path)?.is_some() {
                    return Ok(path);
                }
            }
        }
        // What a pull request names must not be a way to read the machine's other repositories.
        let is_local =
            url.trim_start().starts_with(['/', '.', '~']) || url.trim_start().to_lowercase().starts_with("file:");
        let fetched =
            if is_local { Err(Fault::new(Code::Unsupported, "it is a local path")) } else { tree.fetch(remote) };
        fetched.map_err(|fault| {
            let advice = format!("to read it from a folder, add `{{url: \"{cased}\", path: FOLDER}}` to `mirrors`");
            Fault::new(Code::NotRendered, format!("{cased} cannot be fetched: {}; {advice}", fault.message))
        })
    }
}

impl Tree for Mirrored<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        self.checkout.tree.find(path)
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>> {
        self.checkout.tree.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        self.checkout.tree.list(folder)
    }

    fn shown(&self, path: &str) -> String {
        self.checkout.tree.shown(path)
    }

    fn fetch(&self, remote: &Remote) -> Result<String> {
        self.fetched.get_or(remote.clone(), || self.locate(remote))
    }
}
