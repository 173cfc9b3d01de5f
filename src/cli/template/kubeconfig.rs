//! Without `--namespace`, Helm takes the namespace of the kubeconfig's context.

use std::env;
use std::path::{Path, PathBuf};

use manifestry_engine::chart::read_values;
use manifestry_value::Node;

#[derive(clap::Args)]
#[command(next_help_heading = "Release")]
pub(super) struct KubeconfigArgs {
    /// Read for the default namespace alone [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<String>,
    /// The context that has the default namespace [default: the current one]
    #[arg(long, env = "HELM_KUBECONTEXT", value_name = "NAME")]
    kube_context: Option<String>,
}

impl KubeconfigArgs {
    /// As in Helm, a file that cannot be read means that there is none. Its text has keys, so no message quotes it.
    pub fn namespace(&self) -> Option<String> {
        let files = self.paths().into_iter().filter(|path| path.is_file()).map(|path| read(&path));
        let files = files.collect::<Option<Vec<_>>>()?.concat();
        let given = |text: &&str| !text.is_empty();
        // Of several files, the first that has a setting decides it.
        let current = files.iter().find_map(|file| file.text_at("current-context").filter(given));
        let name = self.kube_context.as_deref().filter(given).or(current)?;
        let mut contexts = files.iter().filter_map(|file| file.get("contexts")).flat_map(Node::items);
        let context = contexts.find(|each| each.text_at("name") == Some(name))?.get("context")?;
        context.text_at("namespace").filter(given).map(String::from)
    }

    fn paths(&self) -> Vec<PathBuf> {
        match (self.kubeconfig.as_deref(), env::var_os("KUBECONFIG")) {
            (Some(path), _) if !path.is_empty() => vec![path.into()],
            (_, Some(list)) if !list.is_empty() => env::split_paths(&list).collect(),
            _ => Vec::from_iter(env::home_dir().map(|home| home.join(".kube/config"))),
        }
    }
}

fn read(path: &Path) -> Option<Vec<Node>> {
    read_values(&std::fs::read(path).ok()?, "kubeconfig".into()).ok()
}
