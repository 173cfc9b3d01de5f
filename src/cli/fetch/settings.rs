//! What a fetcher may use, and where Helm and Docker keep their files.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::cli) struct Tls {
    /// Trusted instead of the system's authorities.
    pub ca_file: Option<PathBuf>,
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
    pub skip_verification: bool,
}

impl Tls {
    pub(super) fn or(self, saved: Tls) -> Tls {
        Tls {
            ca_file: self.ca_file.or(saved.ca_file),
            cert_file: self.cert_file.or(saved.cert_file),
            key_file: self.key_file.or(saved.key_file),
            skip_verification: self.skip_verification || saved.skip_verification,
        }
    }
}

pub(in crate::cli) struct Settings {
    pub tls: Tls,
    /// Speak to registries without TLS.
    pub plain_http: bool,
    /// Send a repository's login also to another host that its index names.
    pub pass_credentials: bool,
    pub repository_config: Option<PathBuf>,
    pub registry_config: Option<PathBuf>,
    pub docker_config: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    /// For one download, with its redirects.
    pub timeout: Duration,
}

impl Settings {
    pub fn from_environment() -> Settings {
        let helm = variable("HELM_CONFIG_HOME").or(config_folder().map(|configs| configs.join("helm")));
        let helm_file = |name, file| variable(name).or_else(|| Some(helm.as_ref()?.join(file)));
        let docker = variable("DOCKER_CONFIG").or_else(|| Some(env::home_dir()?.join(".docker")));
        let caches = folder("XDG_CACHE_HOME", "LOCALAPPDATA", "Library/Caches", ".cache");
        Settings {
            tls: Tls::default(),
            plain_http: false,
            pass_credentials: false,
            repository_config: helm_file("HELM_REPOSITORY_CONFIG", "repositories.yaml"),
            registry_config: helm_file("HELM_REGISTRY_CONFIG", "registry/config.json"),
            docker_config: docker.map(|docker| docker.join("config.json")),
            cache: variable("MANIFESTRY_CACHE").or(caches.map(|caches| caches.join("manifestry"))),
            timeout: Duration::from_secs(300),
        }
    }
}

/// Where programs keep a user's settings.
pub(in crate::cli) fn config_folder() -> Option<PathBuf> {
    folder("XDG_CONFIG_HOME", "APPDATA", "Library/Preferences", ".config")
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn folder(xdg: &str, windows: &str, macos: &str, other: &str) -> Option<PathBuf> {
    variable(xdg).or_else(|| match env::consts::OS {
        "windows" => variable(windows),
        "macos" => Some(env::home_dir()?.join(macos)),
        _ => Some(env::home_dir()?.join(other)),
    })
}

/// A file that the user need not have.
pub(super) fn read_if_there(path: &std::path::Path) -> super::Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {}: {error}", path.display()).into()),
    }
}
