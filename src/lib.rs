//! Kubernetes manifests from templates and layered values, with every value as it was written.
//!
//! ```
//! use manifestry::{Documents, RenderOptions};
//!
//! let component = "
//! apiVersion: manifestry/v1
//! kind: Component
//! metadata: {name: settings}
//! spec:
//!   workload: {apiVersion: v1, kind: ConfigMap, data: {version: 1.10}}
//! ";
//! let manifests = Documents::read([("settings.yaml", component)])?.render(&RenderOptions::default())?;
//! assert!(manifests.yaml().contains(r#"version: "1.10""#));
//! # Ok::<(), manifestry::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | read and render | [`Documents`], [`RenderOptions`] |
//! | look at the result | [`Manifests`], [`Object`], [`Field`], [`Diff`] |
//! | learn what is wrong | [`Error`], [`Diagnostic`], [`Location`] |
//! | store and serve, with the default feature `server` | `Server`, `ServerOptions`, `ServerError` |
//!
//! Reading and rendering block, and do no I/O.

mod cli;
mod facade;

pub use facade::{
    Diagnostic, Diff, Documents, ENGINE, Error, Field, Location, Manifests, Object, RenderOptions, run_command_line,
};
#[cfg(feature = "server")]
pub use facade::{Server, ServerError, ServerOptions};
