//! A fleet that is run from Git and the command line.

pub mod commands;
#[cfg(unix)]
mod example;
mod histories;
mod owners;
mod pipelines;
mod planning;
#[cfg(unix)]
mod reviews;
mod search;

use crate::support::documents::WEB;

/// `web` at a version, which it renders as `data.component`.
fn web_at(version: &str) -> String {
    WEB.replace("spec:\n", &format!("spec:\n  version: {version}\n"))
        + &format!("    data: {{component: v{version}}}\n")
}

/// The component `pod`: a Deployment of the value `image`.
pub const POD: &str = "\
apiVersion: manifestry/v1
kind: Component
metadata: {name: pod}
spec:
  values: {image: nginx}
  resources:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: '${{ app.name }}'}
      spec:
        selector: {matchLabels: {app: a}}
        template:
          metadata: {labels: {app: a}}
          spec: {containers: [{name: main, image: '${{ values.image }}'}]}
";
