//! From documents to manifests. A render is a pure function of its documents, and `pipeline.rs` shows its steps.
//!
//! Each folder uses only those to its right. `object`, `deletion` and `secrets` are what they share.
//!
//! ```text
//! pipeline, preview, import, as_printed, handover, prerendered ─▶ input ─▶ stages ─▶ output
//! ```

mod as_printed;
mod credit;
pub(crate) mod deletion;
mod handover;
mod import;
mod input;
pub(crate) mod object;
mod output;
mod pipeline;
mod prerendered;
mod preview;
pub(crate) mod secret_data;
mod secret_sources;
pub(crate) mod secrets;
mod stages;

pub use crate::chart::{Files, Outside};
pub use crate::schema::values::{Declared, JsonType};
pub use as_printed::check_as_printed;
pub(crate) use as_printed::check_unchanged;
pub use credit::{Credit, Credits, Outline};
pub use deletion::{Departure, departure, mass_deletions};
pub use handover::check_handover;
pub use import::import;
pub use input::defaults::changed_defaults;
pub use input::library::{Library, index_versions};
pub use input::live::Live;
pub use input::reader::{Loaded, Reader, read};
pub use input::{Input, direct};
pub use object::{Identity, images_in, kind_called};
pub use output::diff::{ChangeKind, Diff, FieldChange, ObjectChange, diff, diff_across, label_changes};
pub use output::explain::{ExplainFilter, ExplainedField, ExplainedLine, explain, explain_lines, explain_part};
pub use output::listing::Listing;
pub use output::manifests::Manifests;
pub use output::unified::{DiffLine, Hunk};
pub use pipeline::{Context, Outcome, application};
pub use prerendered::{Blame, Prerendering};
pub use preview::{left_out, preview};
pub use stages::charts::{Cluster, Fetched, Package, Rotation, State, System};
pub use stages::check::{Previous, Transition};
pub use stages::kustomization::{Access, Batch, Kustomization, Snapshot};
pub use stages::policy::Policies;
pub(crate) use stages::policy::Selector;
pub use stages::run::Options;

// For a review, which compares renders without a store.
pub(crate) use input::defaults::with_subcharts;
pub(crate) use output::diff::{CHANGED_MASK, field_change, pair_up};
pub(crate) use output::explain::secret_lines;
pub(crate) use output::namespaces::replace_word;
pub(crate) use preview::{Offline, applications};
pub(crate) use secret_sources::SecretSources;
pub(crate) use stages::check::check_update;

/// Our version, and the newest release of Kubernetes whose types are embedded.
pub const ENGINE: &str = concat!(
    "manifestry ",
    env!("CARGO_PKG_VERSION"),
    ", kubernetes ",
    include_str!("../schema/kubernetes/generated/version.txt")
);
