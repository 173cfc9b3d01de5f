//! Helm's flags. As there, the last of a repeated one counts, and a switch may be written `--flag=false`.

use std::path::PathBuf;

use clap::ArgAction;
use clap::builder::BoolishValueParser;

use super::kubeconfig::KubeconfigArgs;
use super::source::SourceArgs;
use super::values::ValuesArgs;
use crate::cli::diagnostics::DiagnosticsArgs;
use manifestry_engine::chart::{Document, Hook};

#[derive(clap::Args)]
#[command(args_override_self = true, mut_args = with_optional_value)]
pub struct Args {
    /// The release's name, which may be left out; then a folder, an archive, or a chart to fetch
    #[arg(required = true, num_args = 1..=2, action = ArgAction::Append, value_name = "[RELEASE] CHART")]
    names: Vec<String>,
    #[command(flatten)]
    pub(super) values: ValuesArgs,
    /// Do not check the values against values.schema.json
    #[arg(long)]
    pub(super) skip_schema_validation: bool,

    /// The release's namespace [default: the kubeconfig's, or else default]
    #[arg(short, long, env = "HELM_NAMESPACE", help_heading = "Release")]
    namespace: Option<String>,
    #[command(flatten)]
    kubeconfig: KubeconfigArgs,
    /// The release's name, if there is no RELEASE
    #[arg(long, value_name = "NAME", help_heading = "Release")]
    name_template: Option<String>,
    /// For .Capabilities.KubeVersion
    #[arg(long, value_name = "VERSION", help_heading = "Release")]
    pub(super) kube_version: Option<String>,
    /// More for .Capabilities.APIVersions; may be repeated
    #[arg(short, long, value_delimiter = ',', value_name = "GROUP/VERSION", help_heading = "Release")]
    pub(super) api_versions: Vec<String>,
    /// Set .Release.IsUpgrade instead of .Release.IsInstall
    #[arg(long, help_heading = "Release")]
    pub(super) is_upgrade: bool,

    /// Print the files in crds/ too
    #[arg(long, help_heading = "Output")]
    pub(super) include_crds: bool,
    /// Leave out hooks and tests
    #[arg(long, help_heading = "Output")]
    no_hooks: bool,
    /// Leave out tests
    #[arg(long, help_heading = "Output")]
    skip_tests: bool,
    /// Print only what the templates that match give; may be repeated
    #[arg(short, long, value_name = "PATTERN", help_heading = "Output")]
    pub(super) show_only: Vec<String>,
    /// Write a file for each template under this folder
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    pub(super) output_dir: Option<PathBuf>,
    /// Within --output-dir, write to a folder named for the release
    #[arg(long = "release-name", help_heading = "Output")]
    pub(super) in_release_folder: bool,
    /// Print beside each line the values and the template line that it came from
    #[arg(long, help_heading = "Output")]
    pub(super) explain: bool,
    /// Fail on what an API server would refuse
    #[arg(long, help_heading = "Output")]
    pub(super) check: bool,
    #[command(flatten)]
    pub(super) diagnostics: DiagnosticsArgs,

    #[command(flatten)]
    pub(super) source: SourceArgs,
    #[command(flatten)]
    _ignored: Ignored,
}

// Helm takes these too, and they change nothing that it prints.
#[derive(clap::Args)]
#[group(skip)]
struct Ignored {
    #[arg(long = "debug", hide = true, aliases = [
        "atomic", "create-namespace", "disable-openapi-validation", "force", "force-conflicts", "force-replace",
        "generate-name", "hide-notes", "kube-insecure-skip-tls-verify", "render-subchart-notes", "replace",
        "rollback-on-failure", "server-side", "skip-crds", "take-ownership", "wait-for-jobs",
    ], short = 'g')]
    _switches: bool,
    #[arg(long = "description", hide = true, aliases = [
        "burst-limit", "color", "colour", "content-cache", "keyring", "kube-apiserver", "kube-as-group", "kube-as-user",
        "kube-ca-file", "kube-tls-server-name", "kube-token", "labels", "qps",
        "repository-cache", "timeout",
    ], short = 'l')]
    _options: Option<String>,
    #[arg(long = "wait", hide = true, num_args = 0..=1, require_equals = true)]
    _wait: Option<String>,
    #[arg(long = "dry-run", hide = true, num_args = 0..=1, require_equals = true, value_parser = [
        "client", "unset", "true", "True", "TRUE", "t", "T", "1",
    ])]
    _dry_run: Option<String>,
    // These need a cluster, a keyring or a network, so they can only be turned off.
    #[arg(long = "validate", hide = true, aliases = ["enable-dns", "verify"], num_args = 0..=1, require_equals = true,
        default_missing_value = "true", value_parser = only_off)]
    _turned_off: Option<bool>,
}

fn only_off(text: &str) -> Result<bool, &'static str> {
    match text {
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Ok(false),
        _ => Err("--validate, --enable-dns and --verify are not supported, but for `=false`; --check needs no cluster"),
    }
}

/// As in every program made with Go's flags, a switch may be written `--flag=false`.
pub(in crate::cli) fn with_optional_value(arg: clap::Arg) -> clap::Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    let arg = arg
        .action(ArgAction::Set)
        .value_parser(BoolishValueParser::new())
        .value_name("BOOL")
        .hide_possible_values(true);
    arg.num_args(0..=1)
        .require_equals(true)
        .default_value("false")
        .default_missing_value("true")
        .hide_default_value(true)
}

impl Args {
    pub(super) fn chart(&self) -> Result<&str, String> {
        match &self.names[..] {
            [chart] | [_, chart] => Ok(chart),
            _ => Err("give a release's name and one chart, and no more".into()),
        }
    }

    pub(super) fn release_name(&self) -> &str {
        if let [name, _] = &self.names[..] { name } else { self.name_template.as_deref().unwrap_or("release-name") }
    }

    pub(super) fn namespace(&self) -> String {
        let given = self.namespace.clone().filter(|name| !name.is_empty());
        given.or_else(|| self.kubeconfig.namespace()).unwrap_or_else(|| "default".into())
    }

    pub(super) fn keeps(&self, document: &Document) -> bool {
        document.hooks.is_empty() || !(self.no_hooks || (self.skip_tests && document.hooks.contains(&Hook::Test)))
    }
}
