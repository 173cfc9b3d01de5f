//! `.Capabilities`, as Helm 4.2.0 has them with no cluster.

use manifestry_gotemplate::types::Element;
use manifestry_gotemplate::{Args, Context, Field, Function, List, Param, Record, Result, Type, Value};

/// What Helm's Kubernetes client knows, in its order.
const API_VERSIONS: &str = "v1 admissionregistration.k8s.io/v1 admissionregistration.k8s.io/v1alpha1 \
    admissionregistration.k8s.io/v1beta1 internal.apiserver.k8s.io/v1alpha1 apps/v1 apps/v1beta1 apps/v1beta2 \
    authentication.k8s.io/v1 authentication.k8s.io/v1alpha1 authentication.k8s.io/v1beta1 authorization.k8s.io/v1 \
    authorization.k8s.io/v1beta1 autoscaling/v1 autoscaling/v2 batch/v1 batch/v1beta1 certificates.k8s.io/v1 \
    certificates.k8s.io/v1beta1 certificates.k8s.io/v1alpha1 coordination.k8s.io/v1alpha2 coordination.k8s.io/v1beta1 \
    coordination.k8s.io/v1 discovery.k8s.io/v1 discovery.k8s.io/v1beta1 events.k8s.io/v1 events.k8s.io/v1beta1 \
    extensions/v1beta1 flowcontrol.apiserver.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1beta1 \
    flowcontrol.apiserver.k8s.io/v1beta2 flowcontrol.apiserver.k8s.io/v1beta3 networking.k8s.io/v1 \
    networking.k8s.io/v1beta1 node.k8s.io/v1 node.k8s.io/v1alpha1 node.k8s.io/v1beta1 policy/v1 policy/v1beta1 \
    rbac.authorization.k8s.io/v1 rbac.authorization.k8s.io/v1beta1 rbac.authorization.k8s.io/v1alpha1 \
    resource.k8s.io/v1 resource.k8s.io/v1beta2 resource.k8s.io/v1beta1 resource.k8s.io/v1alpha3 \
    scheduling.k8s.io/v1alpha2 scheduling.k8s.io/v1beta1 scheduling.k8s.io/v1 storage.k8s.io/v1beta1 storage.k8s.io/v1 \
    storage.k8s.io/v1alpha1 storagemigration.k8s.io/v1beta1 apiextensions.k8s.io/v1beta1 apiextensions.k8s.io/v1";

static CAPABILITIES: Type =
    Type::new("*common.Capabilities", "ptr", Element::Other)
        .with(&[Function::moves("Copy", &[], |_, args| Ok(args.any(0).clone()))]);
static BUILD_INFO: Type = Type::new("version.BuildInfo", "struct", Element::Other);
static VERSION_SET: Type =
    Type::new("common.VersionSet", "slice", Element::Text).with(&[Function::inspects("Has", &[Param::Text], has)]);
static KUBE_VERSION: Type = Type::new("common.KubeVersion", "struct", Element::Other).with(&[
    Function::inspects("GitVersion", &[], |_, args| Ok(nth_field(args, 0))),
    Function::inspects("String", &[], |_, args| Ok(nth_field(args, 1))),
]);

fn has(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let known = args.any(0).as_list().into_iter().flat_map(|list| list.iter()).filter_map(Value::as_text);
    Ok(known.into_iter().any(|each| each.bytes() == args.text(1).bytes()).into())
}

fn nth_field(args: Args<'_>, index: usize) -> Value {
    if let Value::Object(object) = args.any(0) { object.record.fields[index].value.clone() } else { Value::NIL }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KubeVersion {
    /// With its `v`, and a provider's suffix if it has one.
    whole: String,
    /// Two or more.
    numbers: Vec<u32>,
}

impl Default for KubeVersion {
    fn default() -> Self {
        Self { whole: "v1.36.0".into(), numbers: vec![1, 36, 0] }
    }
}

impl KubeVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let bare = text.trim().strip_prefix('v').unwrap_or(text.trim());
        let dotted = bare.split(|char: char| !char.is_ascii_digit() && char != '.').next()?;
        let numbers: Vec<u32> = dotted.split('.').map_while(|number| number.parse().ok()).collect();
        let is_padded = matches!(dotted.as_bytes(), [b'0', b'0'..=b'9', ..]);
        (numbers.len() >= 2 && !is_padded).then(|| Self { whole: format!("v{bare}"), numbers })
    }

    pub fn whole(&self) -> &str {
        &self.whole
    }

    pub fn major_and_minor(&self) -> (u32, u32) {
        (self.numbers[0], self.numbers[1])
    }

    /// Without a suffix, which a range would take for a prerelease.
    pub fn plain(&self) -> String {
        format!("v{}", self.numbers.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
    }
}

pub(in crate::chart) fn capabilities(kubernetes: &KubeVersion, more_api_versions: &[String]) -> Value {
    let (major, minor) = kubernetes.major_and_minor();
    let kube_version = vec![
        Field::new("Version", kubernetes.whole.as_str()),
        Field::new("normalizedVersion", kubernetes.plain()),
        Field::new("Major", major.to_string()),
        Field::new("Minor", minor.to_string()),
    ];
    let helm_version = [
        ("Version", "version", "v4.2.0"),
        ("GitCommit", "git_commit", "3e5ed4bb52cdc2b6984150f9ae4b97fd441b52f9"),
        ("GitTreeState", "git_tree_state", "clean"),
        ("GoVersion", "go_version", "go1.26.3"),
        ("KubeClientVersion", "kube_client_version", "v1.36"),
    ];
    let helm_version = helm_version.map(|(name, key, value)| Field { name, key, value: value.into() });
    let api_versions = API_VERSIONS.split(' ').chain(more_api_versions.iter().map(String::as_str)).map(Value::from);
    let fields = vec![
        Field::new("KubeVersion", Record::new(&KUBE_VERSION, kube_version)),
        Field::new("APIVersions", List::typed(api_versions.collect(), &VERSION_SET)),
        Field::new("HelmVersion", Record::new(&BUILD_INFO, helm_version.into())),
    ];
    Record::new(&CAPABILITIES, fields).into()
}
