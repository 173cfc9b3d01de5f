//! What a write did, from the records before and after it. Its faults and hazards are in those records already.

use super::ApplicationChange;
use super::edits::{self, Edit};
use super::images::{self, ImageChange, Replacements};
use super::sections::{self, Section};
use crate::model::Labels;
use crate::render::{self, ChangeKind, Manifests, object};

/// How one application changed. It holds no secret, and keeps neither side's objects.
pub struct RecordedChange {
    application: String,
    images: Replacements,
    edits: Vec<Edit>,
}

/// The changes of many applications, with each that several share given once.
#[derive(Default)]
pub struct Summary {
    pub images: Vec<ImageChange>,
    pub changes: Vec<Section>,
}

impl RecordedChange {
    /// `application` is `NAMESPACE/NAME`. Of one that came or went only the images count, since all its objects did too.
    pub fn of(application: String, sides: [Option<(&Manifests, &Labels)>; 2]) -> Self {
        let images = images::between(sides.map(|side| side.map(|(manifests, _)| manifests)));
        let [Some((old, old_labels)), Some((new, new_labels))] = sides else {
            return Self { application, images, edits: Vec::new() };
        };
        let (labels, objects) = (render::label_changes(old_labels, new_labels), render::diff(old, new).objects);
        let changed = ApplicationChange { application, change: ChangeKind::Changed, labels, objects };
        // A record does not say which namespace its objects were meant for.
        let namespace = new.objects().iter().find_map(|it| object::id(it).namespace).unwrap_or_default();
        Self { edits: edits::of(&changed, &namespace, new), application: changed.application, images }
    }
}

impl Summary {
    pub fn of(changes: Vec<RecordedChange>) -> Self {
        let (mut images, mut edits) = (Vec::new(), Vec::new());
        for change in changes {
            images.push((change.application, change.images));
            edits.extend(change.edits);
        }
        Self { images: images::gathered(images), changes: sections::of(edits) }
    }
}
