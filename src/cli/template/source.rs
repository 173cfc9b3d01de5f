//! Finds the chart that the command names, where Helm would: on disk first, unless there is a `--repo`.

use std::path::{Path, PathBuf};

use super::network::Network;
use super::prefetch;
use crate::cli::chart_folder;
use manifestry_engine::chart::{Allowance, Chart, archive};
use manifestry_value::{Code, Fault};

#[derive(clap::Args)]
#[command(next_help_heading = "Source")]
pub(super) struct SourceArgs {
    /// The repository that has CHART: an https://, http:// or oci:// URL
    #[arg(long, value_name = "URL")]
    pub repo: Option<String>,
    /// The version to fetch, or a range [default: the highest release]
    #[arg(long, value_name = "VERSION")]
    pub version: Option<String>,
    /// With no --version, take a prerelease too
    #[arg(long)]
    pub devel: bool,
    /// Fetch the dependencies that a folder lacks, by its Chart.lock; the folder is not changed
    #[arg(long)]
    pub dependency_update: bool,
    /// Instead of a saved login
    #[arg(long)]
    pub username: Option<String>,
    /// For --username
    #[arg(long, allow_hyphen_values = true)]
    pub password: Option<String>,
    /// Send the login also to other servers that an index or a dependency names
    #[arg(long)]
    pub pass_credentials: bool,
    /// Speak to a registry without TLS
    #[arg(long)]
    pub plain_http: bool,
    /// Trust these authorities instead of the system's
    #[arg(long, value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
    /// A client certificate to show
    #[arg(long, value_name = "FILE")]
    pub cert_file: Option<PathBuf>,
    /// The key of --cert-file
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Accept any server's certificate
    #[arg(long)]
    pub insecure_skip_tls_verify: bool,
    /// Helm's repositories.yaml [default: where Helm keeps it]
    #[arg(long, value_name = "FILE")]
    pub repository_config: Option<PathBuf>,
    /// Helm's logins to registries [default: where Helm keeps them]
    #[arg(long, value_name = "FILE")]
    pub registry_config: Option<PathBuf>,
}

impl SourceArgs {
    /// An empty one, as from a script's unset variable, is none.
    pub fn repository(&self) -> Option<&str> {
        self.repo.as_deref().filter(|url| !url.is_empty())
    }

    pub fn load(&self, name: &str, network: &mut Network<'_>) -> Result<Chart, Fault> {
        let (path, allowance) = (Path::new(name), &mut Allowance::default());
        let is_path = || path.exists() || path.is_absolute() || name.starts_with('.') || !name.contains('/');
        let (mut prefetch, mut label) = (prefetch::start(), name.trim_end_matches('/').to_owned());
        let files = if self.repository().is_some() || !is_path() {
            let bytes;
            (bytes, label) = network.chart(name)?;
            archive::unpack(&bytes, allowance)
                .map_err(|fault| Fault { message: format!("{label}: {}", fault.message), ..fault })?
        } else if path.is_dir() && self.dependency_update {
            network.with_dependencies(path, allowance)?
        } else {
            chart_folder::read(path, allowance)?
        };
        let chart = Chart::load_offering(&files, &label, allowance, &mut prefetch)?;
        // As in Helm, somebody else's archive cannot make us read a folder or ask a server.
        if let Some(missing) = chart.missing_dependencies().next().filter(|_| !path.is_dir()) {
            let message = format!("the archive was packed without its dependency `{}`", missing.name);
            return Err(Fault::new(Code::NotFound, message).at(&missing.origin));
        }
        Ok(chart)
    }
}
