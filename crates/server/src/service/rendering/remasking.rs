//! A record's details, with the secrets masked that a later render of its inputs knows of.

use std::collections::{HashMap, HashSet};

use super::{Content, StoredDetails};
use crate::store::Result;
use crate::store::blobs::Blob;
use manifestry_engine::model::{Conversion, Details, Diagnostic};
use manifestry_value::{Code, MASK};

const WITHHELD: &str = "the message is withheld, since it may quote a value that has become secret";

impl Content {
    /// `again` is nothing if the inputs no longer render. Whatever it does not show to be open is masked.
    pub fn masked_like(&self, again: Option<Content>) -> Result<Blob> {
        let mut stored = StoredDetails::unpack(&self.details)?;
        let tree = match &again {
            Some(again) if again.manifests.digest == self.manifests.digest => again.tree()?,
            _ => {
                let mut tree = self.tree()?;
                tree.conceal_beyond(again.as_ref().map(Content::tree).transpose()?.as_ref());
                tree
            }
        };
        let fresh = again.map(|it| StoredDetails::unpack(&it.details)).transpose()?.map(|it| it.details);
        let Details { warnings, conversions, faults, .. } = fresh.unwrap_or_default();
        (stored.secrets, stored.details.objects) = (tree.secret_marks(), tree.object_ids());
        let labels = HashSet::from_iter(stored.details.objects.iter().map(ToString::to_string));
        mask_warnings(&mut stored.details.warnings, &warnings, &labels);
        mask_warnings(&mut stored.details.accepted, &[], &labels);
        mask_warnings(&mut stored.details.faults, &faults, &labels);
        mask_conversions(&mut stored.details.conversions, &conversions, &labels);
        Ok(stored.pack())
    }
}

fn mask_object(object: &mut Option<String>, labels: &HashSet<String>) {
    object.iter_mut().filter(|label| !labels.contains(*label)).for_each(|label| *label = MASK.into());
}

fn mask_warnings(stored: &mut [Diagnostic], fresh: &[Diagnostic], labels: &HashSet<String>) {
    let place = |it: &Diagnostic| (it.code, it.object.clone(), it.path.clone());
    let mut by_place = HashMap::<_, Vec<_>>::new();
    fresh.iter().for_each(|warning| by_place.entry(place(warning)).or_default().push(warning));
    for warning in stored {
        if let Some(all) = by_place.get(&place(warning)) {
            *warning = Diagnostic::clone(all.iter().find(|it| it.message == warning.message).unwrap_or(&all[0]));
            continue;
        }
        mask_object(&mut warning.object, labels);
        warning.source.iter_mut().for_each(|source| (source.text, source.text_column) = (None, None));
        // These two are given only once, and quote no value.
        if !matches!(warning.code, Code::ExposedSecret | Code::GeneratedValue) {
            (warning.message, warning.path) = (WITHHELD.into(), None);
        }
    }
}

fn mask_conversions(stored: &mut [Conversion], fresh: &[Conversion], labels: &HashSet<String>) {
    let place = |it: &Conversion| (it.object.clone(), it.path.clone(), it.source.document.clone(), it.source.line);
    let values = HashMap::<_, _>::from_iter(fresh.iter().map(|it| (place(it), &it.value)));
    for conversion in stored {
        match values.get(&place(conversion)) {
            Some(value) => conversion.value.clone_from(value),
            None => {
                (conversion.value, conversion.path) = (MASK.into(), MASK.into());
                mask_object(&mut conversion.object, labels);
            }
        }
    }
}
