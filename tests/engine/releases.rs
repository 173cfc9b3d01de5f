//! The release that an application names, the server's warnings, and waivers.

use manifestry_engine::model::{Diagnostic, GroupKind, ReadOptions, Reference, Report, VersionPin};
use manifestry_engine::render::{self, Context, Input, Library, Options, System};
use manifestry_value::Code;

use crate::support::{manifestry, preview};

/// `settings` are the application's, and each object is in flow style, on line 6 and those after it.
fn input(settings: &str, objects: &[&str]) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: a}}\nspec:\n  resources:\n  - {}\n---\n\
         apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {{name: a}}\n\
         spec: {{components: [{{componentName: a}}], {settings}}}\n",
        objects.join("\n  - ")
    )
}

fn report(settings: &str, objects: &[&str]) -> Report {
    preview(&input(settings, objects)).report
}

fn at(release: &str, object: &str) -> Report {
    report(&format!("kubernetes: '{release}'"), &[object])
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}")
}

fn pod(spec: &str, container: &str) -> String {
    object("v1", "Pod", &format!("spec: {{containers: [{{name: a, image: a, {container}}}], {spec}}}"))
}

fn codes(list: &[Diagnostic]) -> Vec<Code> {
    list.iter().map(|each| each.code).collect()
}

#[track_caller]
fn only<'a>(list: &'a [Diagnostic], code: Code, words: &str) -> &'a Diagnostic {
    assert!(matches!(list, [one] if one.code == code && one.message.contains(words)), "{list:#?}");
    &list[0]
}

#[track_caller]
fn assert_silent(report: &Report) {
    assert!(report.errors.is_empty() && report.warnings.is_empty(), "{report:#?}");
}

fn old_flow_schema() -> String {
    object("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "spec: {priorityLevelConfiguration: {name: a}}")
}

#[test]
fn an_unknown_field_is_told_with_the_release_that_brought_or_removed_it() {
    let sized = pod("resources: {limits: {cpu: 1}}", "");
    let refused = at("1.31", &sized);
    let error =
        only(&refused.errors, Code::UnknownField, "Kubernetes 1.31 has no field `resources` here; it came with 1.32");
    assert_eq!((error.path.as_deref(), error.source.as_ref().unwrap().line), (Some("spec.resources"), 6));
    assert_silent(&at("1.32", &sized));
    assert_silent(&at("v1.32.7-eks-4096722", &sized));
    assert_silent(&report("", &[&sized]));

    let claiming = pod("resourceClaims: [{name: a, source: {resourceClaimName: a}}]", "");
    assert_silent(&at("1.30", &claiming));
    only(&at("1.31", &claiming).errors, Code::UnknownField, "`source` here; it was removed in 1.31");
}

#[test]
fn a_rule_holds_in_the_releases_whose_servers_have_it() {
    let service = |to| object("v1", "Service", &format!("spec: {{ports: [{{port: 80}}], trafficDistribution: {to}}}"));
    for (object, refusing) in [
        (pod("", "env: [{name: 1st}]"), 30..32),
        (pod("", "lifecycle: {preStop: {sleep: {seconds: 0}}}"), 30..33),
        (pod("", "securityContext: {procMount: Unmasked}"), 33..35),
        (pod("", "resources: {claims: [{name: none}]}"), 34..35),
        (service("Anywhere"), 31..35),
        (service("PreferSameNode"), 31..34),
    ] {
        let found = Vec::from_iter((30..35).filter(|minor| at(&format!("1.{minor}"), &object).failed()));
        assert_eq!(found, Vec::from_iter(refusing), "{object}");
    }
}

#[test]
fn a_pod_template_that_the_server_does_not_look_at_has_warnings_for_errors() {
    let spec = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a}]}}}";
    let (set, deployment) = (object("apps/v1", "StatefulSet", spec), object("apps/v1", "Deployment", spec));
    let older = report("kubernetes: '1.33'", &[&set, &deployment]);
    assert!(only(&older.warnings, Code::MissingField, "`image`").object.as_ref().unwrap().contains("StatefulSet"));
    assert!(only(&older.errors, Code::MissingField, "`image`").object.as_ref().unwrap().contains("Deployment"));
    only(&at("1.34", &set).errors, Code::MissingField, "`image`");
}

#[test]
fn the_flag_outranks_the_application() {
    let text = input("kubernetes: '1.34'", &[&pod("hostnameOverride: a", "")]);
    assert_eq!(manifestry(&["render", "-"], text.as_bytes()).code, Some(0));
    let ran = manifestry(&["render", "-", "--kube-version", "1.33"], text.as_bytes());
    assert!(ran.code == Some(1) && ran.stderr.contains("it came with 1.34"), "{}", ran.stderr);
}

#[test]
fn a_kind_that_the_release_lacks_is_a_warning_and_under_strict_an_error() {
    let range = object("networking.k8s.io/v1", "ServiceCIDR", "spec: {cidrs: [10.1.0.0/24]}");
    let disruption = object("policy/v1beta1", "PodDisruptionBudget", "spec: {}");
    for (object, words) in [
        (&range, "it came with 1.33"),
        (&old_flow_schema(), "removed in Kubernetes 1.32; Kubernetes 1.32 serves it as"),
        (&disruption, "removed in Kubernetes 1.25"),
    ] {
        let lenient = at("1.32", object);
        assert!(!lenient.failed());
        only(&lenient.warnings, Code::UnknownType, words);
        only(&report("kubernetes: '1.32', normalization: strict", &[object]).errors, Code::UnknownType, words);
    }
    assert_silent(&at("1.33", &range));
    assert_eq!(manifestry(&["render", "-", "--strict"], input("", &[&disruption]).as_bytes()).code, Some(1));
    assert!(report("kubernetes: '1.40', normalization: strict", &[&disruption]).failed());

    // That cluster may well serve these.
    assert!(!report("kubernetes: '1.24', normalization: strict", &[&disruption]).failed());
    assert!(!report("normalization: strict", &[&object("example.com/v1", "Widget", "")]).failed());
}

#[test]
fn another_release_is_checked_as_the_nearest_with_unknown_fields_as_warnings() {
    let newest = manifestry::ENGINE.rsplit(' ').next().unwrap();
    for (release, nearest) in [("1.27", "1.30"), ("1.99", newest), ("2.0", newest)] {
        let outcome = preview(&input(&format!("kubernetes: '{release}'"), &[&pod("later: kept", "")]));
        only(&outcome.report.warnings, Code::UnknownField, &format!("Kubernetes {nearest} has no field `later`"));
        assert!(outcome.manifests.unwrap().yaml().contains("later: kept"));
        assert_eq!(codes(&at(release, &pod("restartPolicy: Sometimes", "")).errors), [Code::InvalidValue]);
    }
    assert!(at("newest", &pod("", "")).failed());
}

#[test]
fn a_misspelt_field_is_refused_on_a_current_release() {
    for release in ["1.34", "1.35", "1.36", "1.37"] {
        only(&at(release, &pod("hostnmae: a", "")).errors, Code::UnknownField, "did you mean `hostname`?");
        only(&at(release, &pod("later: a", "")).errors, Code::UnknownField, &format!("Kubernetes {release} has no"));
        // The enums and rules of 1.34 still hold.
        assert_eq!(codes(&at(release, &pod("restartPolicy: Sometimes", "")).errors), [Code::InvalidValue]);
        assert_eq!(codes(&at(release, &pod("", "ports: [{containerPort: 70000}]")).errors), [Code::InvalidValue]);
    }
}

#[test]
fn on_a_release_after_all_known_ones_a_near_miss_is_refused() {
    for (spec, container) in [("hostnmae: a", ""), ("nodeselector: {}", ""), ("", "envs: []"), ("", "livnesProbe: {}")]
    {
        only(&at("1.99", &pod(spec, container)).errors, Code::UnknownField, "did you mean");
        only(&at("1.27", &pod(spec, container)).warnings, Code::UnknownField, "did you mean");
    }
    for plausible in ["hostnames: [a]", "hostUTS: true"] {
        only(&at("1.99", &pod(plausible, "")).warnings, Code::UnknownField, "has no field");
    }
}

#[test]
fn the_fields_and_kinds_of_later_releases_are_typed() {
    let owned = pod("volumes: [{name: a, configMap: {name: a, defaultUser: '1000'}}]", "");
    let advice = "it came with 1.37, so for such a cluster write `kubernetes: \"1.37\"` in the application's `spec`";
    only(&report("", &[&owned]).errors, Code::UnknownField, advice);
    assert!(preview(&input("kubernetes: '1.37'", &[&owned])).manifests.unwrap().yaml().contains("defaultUser: 1000"));

    let binding = object("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicyBinding", "spec: {policyName: a}");
    only(&at("1.35", &binding).warnings, Code::UnknownType, "it came with 1.36");
    let served = preview(&input("kubernetes: '1.36', targetNamespace: shop", &[&binding]));
    assert_silent(&served.report);
    assert!(!served.manifests.unwrap().yaml().contains("namespace"));
}

struct OneComponent<'a>(&'a Input);

impl Library for OneComponent<'_> {
    fn document(&self, _: &Reference) -> Option<&Input> {
        Some(self.0)
    }

    fn crd(&self, _: &GroupKind) -> Option<&Input> {
        None
    }

    fn version(&self, _: &Reference, _: &VersionPin) -> Result<&Input, String> {
        Ok(self.0)
    }
}

#[test]
fn a_replay_knows_only_the_releases_that_its_engine_knew() {
    let owned = pod("hostnmae: a, volumes: [{name: a, configMap: {name: a, defaultUser: '1000'}}]", "");
    let inputs = render::read(input("kubernetes: '1.37'", &[&owned]).as_bytes(), &ReadOptions::default()).inputs;
    let replayed = |engine| {
        let context = Context { is_recorded: true, engine: Some(engine), ..Context::default() };
        let (library, options) = (OneComponent(&inputs[0]), Options::default());
        render::application(&inputs[1], &library, &options, context, &mut System).manifests.unwrap().yaml().to_owned()
    };
    assert!(replayed("manifestry 0.2.0, kubernetes 1.34").contains("defaultUser: \"1000\""));
    assert!(replayed(manifestry::ENGINE).contains("defaultUser: 1000"));
}

#[test]
fn what_the_server_calls_deprecated_is_a_warning() {
    let endpoints = object("v1", "Endpoints", "");
    assert_silent(&at("1.32", &endpoints));
    only(&at("1.33", &endpoints).warnings, Code::Deprecated, "`Endpoints` in `v1` is deprecated");
    only(&at("1.31", &old_flow_schema()).warnings, Code::Deprecated, "Kubernetes 1.32 no longer serves it");

    for (spec, path) in [
        ("volumes: [{name: a, gitRepo: {repository: a}}]", "spec.volumes[0].gitRepo"),
        ("nodeSelector: {beta.kubernetes.io/os: linux}", "spec.nodeSelector"),
    ] {
        let report = report("normalization: strict", &[&pod(spec, "")]);
        assert!(!report.failed());
        assert!(only(&report.warnings, Code::Deprecated, "is deprecated").path.as_ref().unwrap().starts_with(path));
    }
    assert_silent(&at("1.34", &pod("nodeSelector: {kubernetes.io/os: linux}", "")));
}

#[test]
fn a_repeated_variable_or_port_is_a_warning() {
    let variables = at("1.34", &pod("", "env: [{name: A, value: a}, {name: B}, {name: A, value: b}]"));
    let warning = only(&variables.warnings, Code::DuplicateItem, "the `name` \"A\"");
    assert_eq!(warning.path.as_deref(), Some("spec.containers[0].env[2]"));
    let ports = at("1.34", &pod("", "ports: [{containerPort: 53}, {containerPort: 53, protocol: TCP, hostPort: 0}]"));
    only(&ports.warnings, Code::DuplicateItem, "`containerPort` 53");
    assert!(!variables.failed() && !ports.failed());
    assert_silent(&at("1.34", &pod("", "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]")));
}

#[test]
fn a_waiver_lifts_the_errors_at_and_below_its_place_and_no_others() {
    let wrong = pod("later: true", "ports: [{containerPort: 70000}]");
    let waived = |waiver: &str| report(&format!("waivers: [{{{waiver}, reason: our fork has it}}]"), &[&wrong]);

    let field = waived("target: {kind: Pod, name: a}, path: spec.later");
    only(&field.warnings, Code::UnknownField, "(waived: our fork has it)");
    assert_eq!(codes(&field.errors), [Code::InvalidValue]);
    for path in ["spec.containers", "spec.containers[0].ports", "spec.containers[name=a]", "spec.containers[*].ports"] {
        assert_eq!(codes(&waived(&format!("path: '{path}'")).errors), [Code::UnknownField], "{path}");
    }
    for other in [
        "target: {kind: Service}, path: spec",
        "target: {name: b}, path: spec",
        "path: spec.late",
        "path: 'spec.containers[name=b]'",
    ] {
        assert_eq!(codes(&waived(other).errors), [Code::UnknownField, Code::InvalidValue], "{other}");
    }
    assert!(!waived("target: {kind: Pod}").failed());
}

#[test]
fn a_waiver_needs_a_reason_and_a_place_and_lifts_no_type_mismatch() {
    for waiver in ["{path: spec}", "{path: spec, reason: ' '}", "{reason: all}"] {
        assert_eq!(codes(&report(&format!("waivers: [{waiver}]"), &[&pod("", "")]).errors), [Code::InvalidDocument]);
    }
    let mistyped = report("waivers: [{path: spec, reason: any}]", &[&pod("priority: high", "")]);
    assert_eq!(codes(&mistyped.errors), [Code::TypeMismatch]);
}
