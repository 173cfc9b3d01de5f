//! The fields that kustomize knows of by itself. Its gaps are kept: a ReplicaSet's service account is not followed.

use super::{Config, Reference};
use crate::kustomize::objects::{FieldSpec, Gvk};
use manifestry_value::Text;

const POD: &str = "spec/template/spec/";
const CRON_POD: &str = "spec/jobTemplate/spec/template/spec/";
const RBAC: &str = "rbac.authorization.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";

/// `GROUP/VERSION/KIND`, `GROUP/KIND` or `KIND`.
fn gvk(text: &str) -> Gvk {
    let (rest, kind) = text.rsplit_once('/').unwrap_or(("", text));
    let (group, version) = rest.rsplit_once('/').unwrap_or((rest, ""));
    Gvk { group: group.into(), version: version.into(), kind: kind.into() }
}

/// Each of `paths` under `prefix`, for each of `kinds`. A `+` before a path makes what is missing.
fn under(kinds: &str, prefix: &str, paths: &str) -> Vec<FieldSpec> {
    let paths = paths.split(' ').map(|path| (Text::from([prefix, path.trim_start_matches('+')].concat()), path));
    let paths = Vec::from_iter(paths.map(|(path, written)| (path, written.starts_with('+'))));
    let spec =
        |gvk: &Gvk, (path, create): &(Text, bool)| FieldSpec { gvk: gvk.clone(), path: path.clone(), create: *create };
    kinds.split(' ').map(gvk).flat_map(|gvk| paths.iter().map(move |path| spec(&gvk, path))).collect()
}

fn specs(kinds: &str, paths: &str) -> Vec<FieldSpec> {
    under(kinds, "", paths)
}

fn all<const N: usize>(lists: [Vec<FieldSpec>; N]) -> Vec<FieldSpec> {
    lists.into_iter().flatten().collect()
}

/// Both for containers and for init containers.
fn of_containers(paths: &str) -> String {
    let both = paths.split(' ').map(|path| format!("containers/{path} initContainers/{path}"));
    Vec::from_iter(both).join(" ")
}

pub(super) fn config() -> Config {
    let with_templates = |section: &str, stateful_set: &str| {
        let kinds = format!("/v1/ReplicationController Deployment ReplicaSet DaemonSet {stateful_set} batch/Job");
        all([
            specs("", &format!("+metadata/{section}")),
            specs(&kinds, &format!("+spec/template/metadata/{section}")),
            under(
                "batch/CronJob",
                "spec/jobTemplate/",
                &format!("+metadata/{section} +spec/template/metadata/{section}"),
            ),
        ])
    };
    let template_labels = all([
        with_templates("labels", "apps/StatefulSet"),
        specs("apps/StatefulSet", "+spec/volumeClaimTemplates[]/metadata/labels"),
    ]);
    let images = "+containers[]/image +initContainers[]/image +volumes[]/image/reference";
    Config {
        name_prefix: specs("", "metadata/name"),
        name_suffix: specs("", "metadata/name"),
        namespace: all([
            specs("Namespace", "+metadata/name"),
            specs("apiregistration.k8s.io/APIService", "+spec/service/namespace"),
            under(
                "apiextensions.k8s.io/CustomResourceDefinition",
                "spec/conversion/",
                "webhook/clientConfig/service/namespace",
            ),
        ]),
        common_labels: all([selectors(), template_labels.clone()]),
        labels: Vec::new(),
        template_labels,
        common_annotations: with_templates("annotations", "StatefulSet"),
        var_reference: var_reference(),
        images: all([under("", "spec/", images), under("", POD, images)]),
        replicas: specs("Deployment ReplicationController ReplicaSet StatefulSet", "+spec/replicas"),
        references: references(),
    }
}

fn selectors() -> Vec<FieldSpec> {
    let terms = |affinity: &str| {
        let paths = "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels \
            requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels";
        under("apps/Deployment apps/StatefulSet", &format!("{POD}affinity/{affinity}/"), paths)
    };
    let peers = "podSelector/matchLabels ingress/from/podSelector/matchLabels egress/to/podSelector/matchLabels";
    all([
        specs("/v1/Service /v1/ReplicationController", "+spec/selector"),
        specs("Deployment ReplicaSet DaemonSet apps/StatefulSet", "+spec/selector/matchLabels"),
        specs("batch/Job policy/PodDisruptionBudget", "spec/selector/matchLabels"),
        specs("batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
        terms("podAffinity"),
        terms("podAntiAffinity"),
        under("apps/Deployment apps/StatefulSet", POD, "topologySpreadConstraints/labelSelector/matchLabels"),
        under("networking.k8s.io/NetworkPolicy", "spec/", peers),
    ])
}

fn var_reference() -> Vec<FieldSpec> {
    let containers = &of_containers("args command env/value volumeMounts/mountPath");
    all([
        under("Pod", "spec/", containers),
        under("DaemonSet Deployment Job ReplicaSet StatefulSet", POD, containers),
        under("CronJob", CRON_POD, containers),
        specs("Pod", "spec/volumes/nfs/server"),
        under("DaemonSet Deployment Job ReplicaSet", POD, "volumes/nfs/server"),
        specs("CronJob", "spec/jobTemplate/spec/template/volumes/nfs/server"),
        specs("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"),
        specs("PersistentVolume", "spec/nfs/server"),
        specs("Deployment", "spec/template/metadata/annotations"),
        under("Ingress", "spec/", "rules/host tls/hosts tls/secretName"),
        under("Service", "spec/ports/", "port targetPort"),
        specs("", "metadata/labels metadata/annotations"),
    ])
}

fn references() -> Vec<Reference> {
    let reference = |target: &str, fields: Vec<FieldSpec>| Reference { target: gvk(target), fields };
    let in_workloads = |path: &str| {
        let others = "StatefulSet Deployment ReplicationController Job DaemonSet";
        all([under("Pod", "spec/", path), under(others, POD, path), under("CronJob", CRON_POD, path)])
    };
    let scaled = |kind: &str| reference(kind, specs("HorizontalPodAutoscaler", "spec/scaleTargetRef/name"));
    let bindings = &format!("{RBAC}/RoleBinding {RBAC}/ClusterRoleBinding");
    let backends = "rules/http/paths/backend/serviceName backend/serviceName rules/http/paths/backend/service/name \
        defaultBackend/service/name";
    let webhooks = format!("{ADMISSION}/ValidatingWebhookConfiguration {ADMISSION}/MutatingWebhookConfiguration");
    let services = all([
        specs("apps/StatefulSet", "spec/serviceName"),
        under("Ingress", "spec/", backends),
        specs("apiregistration.k8s.io/APIService", "spec/service/name"),
        specs(&webhooks, "webhooks/clientConfig/service"),
    ]);
    let volumes = all([specs("PersistentVolumeClaim", "spec/volumeName"), specs("ClusterRole", "rules/resourceNames")]);
    let classes = all([
        specs("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
        specs("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
    ]);
    vec![
        scaled("Deployment"),
        scaled("ReplicationController"),
        scaled("ReplicaSet"),
        scaled("StatefulSet"),
        reference("/v1/ConfigMap", to_config_maps()),
        reference("/v1/Secret", to_secrets()),
        reference("/v1/Service", services),
        reference(&format!("{RBAC}/Role"), specs(&format!("{RBAC}/RoleBinding"), "roleRef/name")),
        reference(&format!("{RBAC}/ClusterRole"), specs(bindings, "roleRef/name")),
        reference("/v1/ServiceAccount", all([specs(bindings, "subjects"), in_workloads("serviceAccountName")])),
        reference("/v1/PersistentVolumeClaim", in_workloads("volumes/persistentVolumeClaim/claimName")),
        reference("/v1/PersistentVolume", volumes),
        reference("storage.k8s.io/v1/StorageClass", classes),
        reference("scheduling.k8s.io/v1/PriorityClass", in_workloads("priorityClassName")),
        // No object has this group, so the class is not followed.
        reference("networking.k8s.io/v1/v1/IngressClass", specs("Ingress", "spec/ingressClassName")),
        reference(
            &format!("{ADMISSION}/ValidatingAdmissionPolicy"),
            specs(&format!("{ADMISSION}/ValidatingAdmissionPolicyBinding"), "spec/policyName"),
        ),
    ]
}

fn in_pods(paths: &str) -> Vec<FieldSpec> {
    all([
        under("/v1/Pod", "spec/", paths),
        under("PodTemplate", "template/spec/", paths),
        under("Deployment ReplicaSet DaemonSet StatefulSet Job", POD, paths),
        under("CronJob", CRON_POD, paths),
    ])
}

fn to_config_maps() -> Vec<FieldSpec> {
    let containers = of_containers("env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name");
    all([
        in_pods(&format!("{containers} volumes/configMap/name volumes/projected/sources/configMap/name")),
        specs("Node", "spec/configSource/configMap"),
        specs("Role ClusterRole", "rules/resourceNames"),
        specs("Ingress", r"metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap"),
    ])
}

fn to_secrets() -> Vec<FieldSpec> {
    let containers = of_containers("env/valueFrom/secretKeyRef/name envFrom/secretRef/name");
    let others = "volumes/secret/secretName volumes/projected/sources/secret/name imagePullSecrets/name";
    let annotations = concat!(
        r"ingress.kubernetes.io\/auth-secret nginx.ingress.kubernetes.io\/auth-secret ",
        r"nginx.ingress.kubernetes.io\/auth-tls-secret",
    );
    all([
        in_pods(&format!("{containers} {others}")),
        // kustomize lists it twice, and so follows two renames.
        specs("Ingress", "spec/tls/secretName spec/tls/secretName"),
        under("Ingress", "metadata/annotations/", annotations),
        specs("ServiceAccount", "imagePullSecrets/name"),
        under("StorageClass", "parameters/", "secretName adminSecretName userSecretName secretRef"),
        specs("Role ClusterRole", "rules/resourceNames"),
        under("serving.knative.dev/v1/Service", POD, "containers/env/valueFrom/secretKeyRef/name"),
        specs("PersistentVolume", "spec/azureFile/secretName"),
    ])
}
