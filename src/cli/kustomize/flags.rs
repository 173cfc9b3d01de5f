//! kustomize's flags. As there, the last of a repeated one counts, and a switch may be written `--flag=false`.

use std::path::Path;

use clap::ArgAction;

use crate::cli::Failure;
use crate::cli::diagnostics::DiagnosticsArgs;
use crate::cli::template::with_optional_value;
use crate::cli::tree::FetchArgs;
use manifestry_engine::kustomize::{Options, Order};

#[derive(clap::Args)]
#[command(args_override_self = true, mut_args = with_optional_value)]
pub struct Args {
    /// A folder with a kustomization, or its URL in a git repository [default: .]
    #[arg(action = ArgAction::Append, value_name = "DIR")]
    words: Vec<String>,
    /// Whether a kustomization may read files outside its own folder
    #[arg(long, value_enum, value_name = "RULE", default_value = "LoadRestrictionsRootOnly")]
    load_restrictor: Restrictor,

    /// Write to this file, or to a file for each object if this is a folder
    #[arg(short, long, value_name = "PATH", help_heading = "Output")]
    output: Option<String>,
    /// The order of the objects, unless the kustomization has `sortOptions` [default: legacy]
    #[arg(long, value_enum, value_name = "ORDER", help_heading = "Output")]
    reorder: Option<Reorder>,
    /// Print beside each line the file and line that set it, and what that overrode
    #[arg(long, help_heading = "Output")]
    pub(super) explain: bool,
    /// Fail on what an API server would refuse
    #[arg(long, help_heading = "Output")]
    pub(super) check: bool,
    #[command(flatten)]
    pub(super) diagnostics: DiagnosticsArgs,

    /// Render `helmCharts`, which needs no Helm
    #[arg(long, help_heading = "Charts")]
    enable_helm: bool,
    /// For .Capabilities.KubeVersion, and for --check
    #[arg(long, value_name = "VERSION", help_heading = "Charts")]
    helm_kube_version: Option<String>,
    /// For .Capabilities.APIVersions; may be repeated
    #[arg(long, value_delimiter = ',', value_name = "GROUP/VERSION", help_heading = "Charts")]
    helm_api_versions: Vec<String>,
    #[command(flatten, next_help_heading = "Charts")]
    pub(super) fetch: FetchArgs,

    // No plugin is run, but in kustomize this turns charts on too.
    #[arg(long, hide = true)]
    enable_alpha_plugins: bool,
    #[arg(long, hide = true)]
    enable_managedby_label: bool,
    // These are about programs that kustomize would start.
    #[arg(long = "helm-debug", hide = true, aliases = ["as-current-user", "enable-exec", "network", "stack-trace"])]
    _switches: bool,
    #[arg(long = "helm-command", hide = true, aliases = ["env", "mount", "network-name"], short = 'e')]
    _options: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Restrictor {
    #[value(name = "LoadRestrictionsRootOnly", alias = "")]
    RootOnly,
    #[value(name = "LoadRestrictionsNone")]
    None,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reorder {
    Legacy,
    None,
}

impl Args {
    /// The word `build` may come first, so that `manifestry kustomize` can stand for the program `kustomize` too.
    pub(super) fn target(&self) -> Result<&str, Failure> {
        match Vec::from_iter(self.words.iter().map(String::as_str))[..] {
            [] => Ok("."),
            ["build"] if !Path::new("build").exists() => Ok("."),
            [target] | ["build", target] => Ok(target),
            _ => Err(Failure::Usage("give one folder or URL, and no more".into())),
        }
    }

    /// An empty one, as from a script's unset variable, is none.
    pub(super) fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !path.is_empty()).map(Path::new)
    }

    pub(super) fn runs_charts(&self) -> bool {
        self.enable_helm || self.enable_alpha_plugins
    }

    pub(super) fn options(&self) -> Options {
        let label_variable = std::env::var_os("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL");
        Options {
            loads_anywhere: self.load_restrictor == Restrictor::None,
            reorder: self.reorder.map(|order| match order {
                Reorder::Legacy => Order::Legacy,
                Reorder::None => Order::Fifo,
            }),
            kube_version: self.helm_kube_version.clone().filter(|version| !version.is_empty()),
            api_versions: self.helm_api_versions.clone(),
            labels_manager: self.enable_managedby_label || label_variable.is_some_and(|value| value == "on"),
            ..Options::default()
        }
    }
}
