//! The files of one checkout and of what it refers to, each read and parsed once.
//!
//! A [`Space`] is one way to see files: as they are, as Flux packs a repository, or as an artifact or archive has them.
//! When two checkouts are compared, each space of the second has a twin in the first, and takes over what has not changed.

mod charts;
mod documents;
mod ignore;
mod mentions;
mod mirrors;
mod space;
mod views;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) use charts::LoadedChart;
pub(super) use documents::{File, embedded, embedded_values};
pub(super) use mentions::Mentions;
pub(super) use space::{Listed, Source, Space};
pub(super) use views::{Assembled, Content};

use super::Checkout;
use super::shared::{Fingerprint, Memo, Result, address};
use crate::chart::{Allowance, archive};
use crate::tree::{self, Remote, Tree};
use manifestry_value::{Code, Fault};
use mirrors::Mirrored;
use space::Twin;
use views::{Packed, View};

pub(super) struct Files<'a> {
    pub checkout: Checkout<'a>,
    tree: Arc<Mirrored<'a>>,
    spaces: Memo<[u8; 32], Result<Arc<Space<'a>>>>,
    other: Option<(Arc<Files<'a>>, Arc<Changes<'a>>)>,
}

/// How two checkouts differ.
struct Changes<'a> {
    paths: &'a BTreeSet<String>,
    /// Only the contents of files differ, and none of them decides which files there are.
    keeps_shape: bool,
}

impl<'a> Files<'a> {
    pub fn new(checkout: Checkout<'a>) -> Self {
        Self { checkout, tree: Arc::new(Mirrored::new(checkout)), spaces: Memo::default(), other: None }
    }

    /// Those of a checkout that differs from `other` in the `changed` paths.
    pub fn beside(checkout: Checkout<'a>, other: &Arc<Files<'a>>, changed: &'a BTreeSet<String>) -> Self {
        let (own, others) = (checkout.repository, other.checkout.repository);
        let is_file =
            |tree: &dyn Tree, path: &str| matches!(tree.find(path), Ok(Some(it)) if !it.is_folder && it.path == path);
        let keeps_shape = changed.iter().all(|path| {
            tree::name(path) != ignore::FILE && is_file(checkout.tree, path) && is_file(other.checkout.tree, path)
        });
        let is_alike =
            (&own.urls, &own.mirrors, own.build_options) == (&others.urls, &others.mirrors, others.build_options);
        let other = is_alike.then(|| (other.clone(), Arc::new(Changes { paths: changed, keeps_shape })));
        Self { other, ..Self::new(checkout) }
    }

    /// The checkout as it is.
    pub fn own(&self) -> Result<Source<'a>> {
        self.plain(self.checkout.root.to_owned())
    }

    fn plain(&self, root: String) -> Result<Source<'a>> {
        Ok(Source { space: self.space([0; 32], || Ok(View::Plain(self.tree.clone())))?, root })
    }

    /// A repository, a chart or a file: from the checkout, a mirror or the caller.
    pub fn fetch(&self, remote: &Remote) -> Result<Source<'a>> {
        let path = self.tree.fetch(remote)?;
        let missing = || Fault::new(Code::NotRendered, format!("there is nothing at {}", self.tree.shown(&path)));
        let found = self.tree.find(&path)?.ok_or_else(missing)?;
        match remote {
            Remote::Chart { repository, name, .. } if !found.is_folder => {
                self.unpacked(&self.tree.read(&found.path)?, &address(&format!("{repository}/{name}")))
            }
            _ => self.plain(found.path),
        }
    }

    /// A chart's archive, whose files are called `label/NAME`.
    pub fn unpacked(&self, bytes: &[u8], label: &str) -> Result<Source<'a>> {
        self.assembled(Fingerprint::default().add("archive").add(label).add(bytes).finish(), || {
            let named = |fault: Fault| Fault { message: format!("{label}: {}", fault.message), ..fault };
            let mut assembled = Assembled::new(label);
            for (name, bytes) in archive::unpack(bytes, &mut Allowance::default()).map_err(named)?.iter() {
                assembled.insert(name, Content::Made(bytes.clone()));
            }
            Ok(assembled)
        })
    }

    /// A repository as Flux packs it. `rules` come on top of its `.sourceignore` files.
    pub fn packed(&self, source: &Source<'a>, rules: &str) -> Result<Source<'a>> {
        if source.space.id != [0; 32] {
            return Ok(source.clone());
        }
        let id = Fingerprint::default().add("packed").add(&source.root).add(rules).finish();
        let space = self.space(id, || Ok(View::Packed(Packed::new(self.tree.clone(), &source.root, rules))))?;
        Ok(Source { space, root: source.root.clone() })
    }

    /// `id` stands for all that `assemble` depends on, but for files.
    pub fn assembled(&self, id: [u8; 32], assemble: impl FnOnce() -> Result<Assembled>) -> Result<Source<'a>> {
        let space = self.space(id, || Ok(View::Assembled(assemble()?, self.tree.clone())))?;
        Ok(Source { space, root: Assembled::ROOT.to_owned() })
    }

    fn space(&self, id: [u8; 32], view: impl FnOnce() -> Result<View<'a>>) -> Result<Arc<Space<'a>>> {
        self.spaces.get_or(id, || {
            let twin = self.other.as_ref().and_then(|(other, changes)| {
                Some(Twin { space: other.spaces.get(&id)?.ok()?, changes: changes.clone() })
            });
            Ok(Arc::new(Space::new(id, view()?, twin)))
        })
    }

    /// Whether its applications may take over what the other checkout's have built.
    pub fn has_twin(&self) -> bool {
        self.other.is_some()
    }
}
