//! What Helm adds to Go's templates: a chart's files, subcharts and values, the built-in objects, hooks and order.
//!
//! ```text
//! Files ─ load ─▶ Chart ─ render (values, builtins, templates, output) ─▶ Rendered
//! ```
//!
//! A [`Chart`] never changes, so one serves any number of renders on any thread. Helm 4.2.0 is the oracle, oddities
//! included, since charts rely on them. Like the rest of the engine this does no I/O: callers bring the bytes.

mod builtins;
mod glob;
mod load;
mod output;
mod render;
mod schema;
mod typing;
mod values;

pub use builtins::{KubeVersion, Release};
pub use glob::Glob;
pub use load::{Allowance, Chart, Dependency, Files, Ignore, Metadata, Preparation, archive, read_values};
pub use manifestry_gotemplate::yaml::Shapes;
pub use manifestry_gotemplate::{Generation, Outside, certificate_expiry, is_result_of};
pub use output::{Document, Hook, Part, Provenance, Reach, Rendered};
pub use render::Request;
pub(crate) use values::from_json;
pub use values::{Setting, SettingForm};

/// For the fuzzer: reads an archive as a chart, and gives the names of its files.
#[cfg(fuzzing)]
pub fn load_archive(bytes: &[u8]) -> Vec<String> {
    let mut allowance = Allowance::default();
    let files = archive::unpack(bytes, &mut allowance).unwrap_or_default();
    Chart::load(&files, "chart", &mut allowance).ok();
    files.iter().map(|(name, _)| name.to_owned()).collect()
}
