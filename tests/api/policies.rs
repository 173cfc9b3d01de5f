use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_dry_run_lists_each_violation_in_the_fleet_and_a_deny_that_breaks_one_is_refused,
    force_holds_what_a_policy_denies_and_its_secrets_can_still_change,
    warn_and_audit_only_warn_and_go_with_the_policy,
    a_message_never_shows_a_secret,
    a_violation_points_at_the_value_that_its_rule_read,
    a_rollback_is_judged_but_an_old_record_is_still_served_and_replayed,
    neither_a_waiver_nor_checks_warn_lifts_a_denial,
    what_needs_a_live_cluster_is_unsupported,
    without_the_annotation_it_is_skipped_and_one_that_is_rendered_judges_nothing,
    a_preview_is_judged_by_its_own_input_and_a_direct_render_by_the_store,
    a_team_is_kept_to_its_own_namespaces,
    a_change_of_parameters_is_a_change_of_the_policy,
    only_an_admin_writes_adopts_or_prunes_a_policy,
    a_team_learns_nothing_of_another_through_policies,
    a_policy_sees_defaults_that_are_not_output,
    an_expression_with_no_answer_names_its_cause_and_follows_the_failure_policy,
    records_share_their_list_of_policies_and_it_cannot_be_altered_unseen,
);

const POLICY: &str = "/v1/policies/rule";
const BINDING: &str = "/v1/policybindings/rule";

fn marked(kind: &str, spec: Value) -> String {
    let metadata = json!({"name": "rule", "annotations": {"manifestry/policy": "true"}});
    let document =
        json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec});
    format!("{document}\n")
}

/// For every kind of the core group.
fn policy(mut spec: Value) -> String {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["*"]});
    spec["matchConstraints"] = json!({"resourceRules": [rule]});
    marked("ValidatingAdmissionPolicy", spec)
}

fn requiring(expression: &str) -> String {
    policy(json!({"validations": [{"expression": expression, "message": "not that"}]}))
}

fn no_bad_version() -> String {
    requiring("!object.data.version.startsWith('bad')")
}

fn binding(action: &str) -> String {
    marked("ValidatingAdmissionPolicyBinding", json!({"policyName": "rule", "validationActions": [action]}))
}

/// Denies the version that a ConfigMap named `banned` has.
fn with_parameters(mut reference: Value) -> String {
    reference["name"] = "banned".into();
    let validations = json!([{"expression": "object.data.version != params.data.version"}]);
    let binding = json!({"policyName": "rule", "validationActions": ["Deny"], "paramRef": reference});
    policy(json!({"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}, "validations": validations}))
        + "---\n"
        + &marked("ValidatingAdmissionPolicyBinding", binding)
}

fn banned(version: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: banned}}\ndata: {{version: {version}}}\n")
}

fn at_version(name: &str, version: &str) -> String {
    application(name, &format!("componentName: web, values: {{version: {version}}}"))
}

/// `team/shop` and `other/till` are at bad versions, and `team/blog` is not.
fn fleet(backend: Backend) -> TestApp {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: bad"), &sensitive_set("secrets", "password: old"), &shop_application()]);
    app.apply(&[&in_namespace("other", WEB), &in_namespace("other", &at_version("till", "bad-too"))]);
    app.apply(&[&at_version("blog", "good")]);
    app
}

/// The applications that the diagnostics say violate a policy.
fn violators(diagnostics: &Value) -> Vec<&str> {
    let violations = diagnostics.as_array().unwrap().iter().filter(|it| it["code"] == "policy-violation");
    let mut names = Vec::from_iter(violations.map(|it| it["application"].as_str().unwrap()));
    names.sort_unstable();
    names
}

fn last_record(app: &TestApp) -> Value {
    let numbers = column(&app.json(&format!("{SHOP}/renders")), "number");
    app.json(&format!("{SHOP}/renders/{}", numbers.as_array().unwrap().len()))
}

fn a_dry_run_lists_each_violation_in_the_fleet_and_a_deny_that_breaks_one_is_refused(backend: Backend) {
    let app = fleet(backend);
    let checkpoint = app.json("/v1/events/checkpoint");
    let warned = app.try_apply("&dryRun=true", &[&no_bad_version(), &binding("Warn")]).expect(200).json();
    assert_eq!(violators(&warned["warnings"]), ["other/till", "team/shop"]);
    for query in ["&dryRun=true", ""] {
        let refused = app.try_apply(query, &[&no_bad_version(), &binding("Deny")]).expect(422).json();
        assert_eq!(violators(&refused["errors"]), ["other/till", "team/shop"]);
        assert_eq!(refused["errors"][0]["message"], "the policy rule says: not that");
        assert_eq!(refused["errors"][0]["policy"], "rule");
    }
    let planner = app.token("planner", "*", "plan");
    let planned = planner.try_apply("&dryRun=true", &[&no_bad_version(), &binding("Deny")]).expect(422).json();
    assert_eq!(violators(&planned["errors"]), ["other/till", "team/shop"]);
    assert_eq!(app.json("/v1/events/checkpoint")["seq"], checkpoint["seq"].as_u64().unwrap() + 1);

    // Neither half judges alone, and the second half is what is refused.
    assert_eq!(column(&app.apply(&[&binding("Deny")])["warnings"], "code"), json!(["not-found"]));
    app.put(POLICY, no_bad_version()).problem(422, "policy-violation");
    let mended = [set("prod", "version: fine"), in_namespace("other", &at_version("till", "fine"))];
    app.apply(&[&no_bad_version(), &mended[0], &mended[1]]);
    for server in [&app, &app.second_server()] {
        server.try_apply("", &[&set("prod", "version: bad")]).problem(422, "policy-violation");
        server.try_apply("&force=true", &[&at_version("new", "bad")]).problem(422, "policy-violation");
    }
    app.database.verify(&["--replay"]).unwrap();
}

fn force_holds_what_a_policy_denies_and_its_secrets_can_still_change(backend: Backend) {
    let app = fleet(backend);
    let tests = ["!object.data.version.startsWith('bad')", "object.data.?password.orValue('') != 'weak'"];
    let two_rules = policy(json!({"validations": tests.map(|test| json!({"expression": test}))}));
    let forced = app.try_apply("&force=true", &[&two_rules, &binding("Deny")]).expect(200).json();
    assert_eq!(violators(&forced["warnings"]), ["other/till", "team/shop"]);
    let holds = column(&app.json("/v1/namespaces/team/applications"), "hold");
    assert_eq!(holds, json!([null, {"reason": "force", "record": 1, "secrets": false}]));

    app.apply(&[&sensitive_set("secrets", "password: new")]);
    assert_eq!(live_data(&app, SHOP), json!({"version": "bad", "password": "new"}));
    app.try_apply("", &[&sensitive_set("secrets", "password: weak")]).problem(422, "policy-violation");
    app.delete(&format!("{SHOP}/rollback")).problem(422, "policy-violation");
    app.apply(&[&set("prod", "version: fine")]);
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    assert_eq!(live_data(&app, SHOP), json!({"version": "fine", "password": "new"}));
    app.database.verify(&["--replay"]).unwrap();
}

fn warn_and_audit_only_warn_and_go_with_the_policy(backend: Backend) {
    let app = fleet(backend);
    let digest = last_record(&app)["digest"].take();
    for (action, deleted) in [("Warn", POLICY), ("Audit", BINDING)] {
        let applied = app.apply(&[&no_bad_version(), &binding(action)]);
        assert_eq!(violators(&applied["warnings"]), ["other/till", "team/shop"]);
        assert_eq!(column(&last_record(&app)["warnings"], "code"), json!(["policy-violation"]));
        assert_eq!(app.apply(&[&no_bad_version(), &binding(action)])["renders"], json!([]));
        assert_eq!(column(&app.json(&format!("{POLICY}/dependents")), "application"), json!(["till", "blog", "shop"]));

        app.delete(deleted).expect(204);
        assert_eq!([&last_record(&app)["warnings"], &last_record(&app)["digest"]], [&json!([]), &digest]);
    }
    app.database.verify(&["--replay"]).unwrap();
}

fn a_message_never_shows_a_secret(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: 1"), &sensitive_set("secrets", "password: hunter2"), &shop_application()]);
    let messages = [
        "'it is ' + string(object.data.password)",
        "string(variables.copy).upperAscii()",
        "object.data.map(key, string(object.data[key])).join(' ')",
        "string(object.data.?password.orValue(''))",
        "string(optional.of(object.data.password).value())",
        "string(object.data.password).findAll('.+')[0]",
        "url('https://' + string(object.data.password)).getHost()",
        "[string(object.data.password), 'z'].min()",
        "[string(object.data.password)].sort().distinct().reverse().first().value()",
        "'%s'.format([object.data])",
        "string(object.data.transformMapEntry(k, v, {string(v): k}).map(k, k).join())",
        "object.data.password.startsWith('h') ? 'hunter2' : 'other'",
    ];
    let failing =
        ["int(object.data.password) > 0", "{'a': true}[object.data.password]", "ip(variables.copy).isLoopback()"];
    let failing =
        failing.into_iter().chain(["quantity(variables.copy).isInteger()", "'a'.matches(variables.copy + '(')"]);
    let validations = messages.iter().map(|it| json!({"expression": "false", "messageExpression": it}));
    let validations = Vec::from_iter(validations.chain(failing.map(|it| json!({"expression": it}))));
    let variables = json!([{"name": "copy", "expression": "object.data.password"}]);
    let telling = policy(json!({"variables": variables, "validations": validations}));

    let refused = app.try_apply("", &[&telling, &binding("Deny")]).expect(422);
    assert_eq!(violators(&refused.json()["errors"]).len(), validations.len());
    let warned = app.try_apply("", &[&telling, &binding("Warn")]).expect(200);
    for text in [refused.text(), warned.text(), last_record(&app).to_string(), app.stop()] {
        assert!(!text.to_lowercase().contains("hunter2"), "{text}");
    }
}

fn a_rollback_is_judged_but_an_old_record_is_still_served_and_replayed(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &set("prod", "version: bad"), &shop_application()]);
    app.apply(&[&set("prod", "version: good")]);
    app.apply(&[&set("prod", "version: better"), &no_bad_version(), &binding("Deny")]);
    for query in ["", "?dryRun=true"] {
        app.post(&format!("{SHOP}/rollback{query}"), "to: 1").problem(422, "policy-violation");
    }
    app.get(&format!("{SHOP}/renders/1/manifests")).expect(200);
    assert_eq!(app.json(&format!("{SHOP}/renders/1/replay"))["identical"], true);
    app.post(&format!("{SHOP}/rollback"), "to: 2").expect(200);

    // A record that a deleted policy judged is still one to go back to.
    app.delete(POLICY).expect(204);
    for (to, version) in [(3, "better"), (1, "bad")] {
        app.post(&format!("{SHOP}/rollback"), format!("to: {to}")).expect(200);
        assert_eq!(live_data(&app, SHOP)["version"], version);
    }
    app.database.verify(&["--replay"]).unwrap();
}

fn neither_a_waiver_nor_checks_warn_lifts_a_denial(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &no_bad_version(), &binding("Deny")]);
    let waivers = "  waivers: [{target: {kind: ConfigMap}, path: data.version, reason: we know}]\n";
    app.apply(&[&(at_version("shop", "good") + waivers)]);
    app.try_apply("", &[&(at_version("shop", "bad") + waivers)]).problem(422, "policy-violation");

    let chart = crate::support::charts::Chart::example();
    let lenient = application("site", "componentName: site") + "  checks: warn\n";
    app.delete(SHOP).expect(204);
    app.apply(&[&requiring("false")]);
    app.post_form("/v1/apply?namespace=team", &[&chart], &[&lenient]).problem(422, "policy-violation");
}

fn what_needs_a_live_cluster_is_unsupported(backend: Backend) {
    let app = TestApp::start(backend);
    let asking = requiring("authorizer.group('').resource('pods').check('create').allowed()");
    let secret = json!({"paramKind": {"apiVersion": "v1", "kind": "Secret"}, "validations": [{"expression": "true"}]});
    for document in [asking, policy(secret)] {
        assert!(app.put(POLICY, document).problem(422, "unsupported")["source"]["line"].is_number());
    }
    for broken in [requiring("object.("), requiring("nothing == 1"), policy(json!({"validation": []}))] {
        app.put(POLICY, broken).expect(422);
    }
    app.put(BINDING, binding("Forbid")).expect(422);
    assert_eq!(app.json("/v1/policies")["items"], json!([]));
}

fn without_the_annotation_it_is_skipped_and_one_that_is_rendered_judges_nothing(backend: Backend) {
    let app = fleet(backend);
    let documents = [no_bad_version(), binding("Deny")];
    let plain = documents.clone().map(|it| it.replace("manifestry/policy", "note"));
    let skipped = app.apply(&[&plain[0], &plain[1], WEB]);
    assert!(skipped["warnings"][1]["message"].as_str().unwrap().contains("manifestry/policy"), "{skipped}");

    let spec = format!("{{resources: [{}]}}", documents.map(|it| it.trim().to_owned()).join(", "));
    let guard = format!("apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: guard}}\nspec: {spec}\n");
    app.apply(&[&guard, &application("guard", "componentName: guard")]);
    app.apply(&[&set("prod", "version: bad-again")]);
    assert_eq!(app.json("/v1/policies")["items"], json!([]));
}

fn a_preview_is_judged_by_its_own_input_and_a_direct_render_by_the_store(backend: Backend) {
    let app = TestApp::start(backend);
    let input = [WEB.into(), at_version("shop", "bad"), no_bad_version(), binding("Deny")];
    app.post("/v1/preview", input.join("---\n")).problem(422, "policy-violation");
    let file = app.database.folder.path().join("input.yaml");
    std::fs::write(&file, input.join("---\n")).unwrap();
    let complaint = crate::support::history::run(&["render", file.to_str().unwrap()]).unwrap_err();
    assert!(complaint.contains("policy-violation"), "{complaint}");

    app.apply(&[WEB, &input[2], &input[3]]);
    app.post("/v1/preview", input[..2].join("---\n")).expect(200);
    app.post("/v1/namespaces/team/components/web/render", "values: {version: bad}").problem(422, "policy-violation");
}

fn a_team_is_kept_to_its_own_namespaces(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[include_str!("../../examples/policies/own-namespaces.yaml")]);
    let rendering = |team: &str, object: &str| {
        let head = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: it}";
        let documents = [format!("{head}\nspec: {{resources: [{object}]}}\n"), application("it", "componentName: it")];
        app.post(&format!("/v1/apply?namespace={team}&accept=data-loss"), documents.join("---\n"))
    };
    let account = |namespace| format!("{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: a, {namespace}}}}}");
    for own in ["", "namespace: ''", "namespace: team", "namespace: team--staging"] {
        rendering("team", &account(own)).expect(200);
    }
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a, namespace: team}}";
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: team}}";
    let guard = binding("Warn");
    let list = |kind, item: &str| format!("{{apiVersion: v1, kind: {kind}, metadata: {{name: l}}, items: [{item}]}}");
    rendering("team", &list("List", &account(""))).expect(200);
    for hiding in [list("List", role), list("ServiceAccountList", "{metadata: {name: a, namespace: kube-system}}")] {
        rendering("team", &hiding).problem(422, "policy-violation");
    }
    for foreign in [&account("namespace: kube-system"), &account("namespace: teammate"), role, namespace, guard.trim()]
    {
        rendering("team", foreign).problem(422, "policy-violation");
        rendering("platform", foreign).expect(200);
    }

    app.apply(&[&requiring("request.namespace == 'team'"), &binding("Warn")]);
    assert_eq!(violators(&rendering("platform", namespace).expect(200).json()["warnings"]), [""; 0]);
    app.apply(&[&requiring("request.userInfo.username != 'manifestry:team:it'"), &binding("Warn")]);
    assert_eq!(violators(&rendering("team", &account("")).expect(200).json()["warnings"]), ["team/it"]);
}

fn a_change_of_parameters_is_a_change_of_the_policy(backend: Backend) {
    let app = fleet(backend);
    let rule = with_parameters(json!({"namespace": "platform", "parameterNotFoundAction": "Deny"}));
    assert_eq!(violators(&app.try_apply("", &[&rule]).expect(422).json()["errors"]).len(), 3);
    app.apply(&[&rule, &in_namespace("platform", &banned("ancient"))]);
    let refused = app.try_apply("", &[&in_namespace("platform", &banned("good"))]).expect(422).json();
    assert_eq!(violators(&refused["errors"]), ["team/blog"]);
    app.try_apply("", &[&set("prod", "version: ancient")]).problem(422, "policy-violation");
    app.delete("/v1/namespaces/platform/configmaps/banned").problem(409, "in-use");
    app.delete(BINDING).expect(204);
    app.delete("/v1/namespaces/platform/configmaps/banned").expect(204);
    app.database.verify(&["--replay"]).unwrap();
}

fn only_an_admin_writes_adopts_or_prunes_a_policy(backend: Backend) {
    let app = fleet(backend);
    let (rule, warning, spare) = (no_bad_version(), binding("Warn"), set("spare", "a: 1"));
    app.try_apply("&owner=repo", &[&rule, &warning, &spare]).expect(200);
    app.try_apply("&owner=rival", &[&rule]).expect(409);
    for (name, namespace, permission) in [("writer", "*", "write"), ("local-admin", "team", "admin")] {
        let client = app.token(name, namespace, permission);
        client.try_apply("", &[&requiring("true")]).problem(403, "forbidden");
        client.try_apply("&owner=mine&adopt=true", &[&rule]).problem(403, "forbidden");
        client.delete(BINDING).problem(403, "forbidden");
        client.try_apply("&owner=repo&prune=true", &[&spare]);
        app.get(BINDING).expect(200);
        app.get(POLICY).expect(200);
    }
    app.try_apply("&owner=repo&prune=true&dryRun=true", &[&spare]).expect(200);
    assert_eq!(column(&last_record(&app)["warnings"], "code"), json!(["policy-violation"]));
    app.try_apply("&owner=repo&prune=true", &[&spare]).expect(200);
    app.get(POLICY).expect(404);
    assert_eq!(last_record(&app)["warnings"], json!([]));
    app.database.verify(&["--replay"]).unwrap();
}

fn a_team_learns_nothing_of_another_through_policies(backend: Backend) {
    let app = fleet(backend);
    app.post("/v1/namespaces/other/applications/till/rollback", "to: 1").expect(200);
    // Each namespace has its own parameters, so any team's writer changes what the policy reads.
    app.apply(&[&with_parameters(json!({"parameterNotFoundAction": "Allow"}))]);
    let (reader, writer) = (app.token("reader", "team", "read"), app.token("writer", "team", "write"));
    assert_eq!(column(&reader.json(&format!("{POLICY}/dependents")), "application"), json!(["blog", "shop"]));

    let paths = ["/v1/policies", POLICY, BINDING, "/v1/events", "/v1/renders", "/v1/namespaces", "/v1/objects"];
    let below =
        [POLICY, BINDING].into_iter().flat_map(|it| ["dependents", "revisions"].map(|part| format!("{it}/{part}")));
    let mut answers =
        Vec::from_iter(paths.map(String::from).into_iter().chain(below).map(|it| reader.get(&it).expect(200)));
    answers.push(writer.try_apply("&dryRun=true", &[&banned("ancient")]).expect(200));
    answers.push(writer.try_apply("", &[&banned("good")]).expect(422));
    answers.push(writer.try_apply("&force=true", &[&banned("good")]).expect(200));
    answers.push(writer.try_apply("&dryRun=true", &[&no_bad_version()]).expect(403));
    for answer in answers {
        assert!(!answer.text().contains("till"), "{} answered {}", answer.request, answer.text());
    }
}

fn a_policy_sees_defaults_that_are_not_output(backend: Backend) {
    let app = TestApp::start(backend);
    let service = "apiVersion: manifestry/v1\nkind: Component\nmetadata: {name: web}\nspec:\n  workload: \
        {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}\n";
    let defaults = "object.spec.type == 'ClusterIP' && object.spec.ports[0].targetPort == 80 && oldObject == null \
        && request.options.kind == 'CreateOptions' && namespaceObject.status.phase == 'Active'";
    app.apply(&[&requiring(defaults), &binding("Deny"), service, &application("shop", "componentName: web")]);
    assert_eq!(
        app.json(&format!("{SHOP}/manifests?format=json"))["items"][0]["spec"],
        json!({"ports": [{"port": 80}]})
    );
    app.try_apply("", &[&requiring(&format!("!({defaults})"))]).problem(422, "policy-violation");

    let pod = |image: &str, wanted: &str| {
        let object =
            format!("{{apiVersion: v1, kind: Pod, spec: {{containers: [{{name: {wanted}, image: '{image}'}}]}}}}");
        format!(
            "{{apiVersion: manifestry/v1, kind: Component, metadata: {{name: pod}}, spec: {{workload: {object}}}}}\n"
        )
    };
    let pulls = requiring("object.spec.containers.all(c, c.imagePullPolicy.lowerAscii() == c.name)");
    let preview = |image, wanted| {
        let documents = [pulls.clone(), binding("Deny"), pod(image, wanted), application("a", "componentName: pod")];
        app.post("/v1/preview", documents.join("\n---\n")).status
    };
    let verdicts = |image| ["always", "ifnotpresent"].map(|wanted| preview(image, wanted));
    assert_eq!(["nginx", "host:5000/a/b", "a:latest"].map(verdicts), [[200, 422]; 3]);
    assert_eq!(["nginx:1", "/abs", "../up", "Not Valid!"].map(verdicts), [[422, 200]; 4]);
}

#[test]
fn a_policy_sees_null_and_empty_as_the_server_shows_them() {
    let app = TestApp::start(Backend::Sqlite);
    let role = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role"});
    let mut empty = role.clone();
    empty["rules"] = json!([]);
    let container = json!({"name": "a", "image": "a", "resources": {"requests": {"cpu": null}, "limits": {"cpu": 2}}});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [container]}});
    for (object, holds) in [
        (role, "object.rules == null"),
        (empty, "object.rules == []"),
        (pod, "object.spec.containers[0].resources.requests.cpu == '0'"),
    ] {
        let component = json!({"apiVersion": "manifestry/v1", "kind": "Component", "metadata": {"name": "a"}, "spec": {"workload": object}});
        for (expression, status) in [(holds.to_owned(), 200), (format!("!({holds})"), 422)] {
            let policy = requiring(&expression).replace(r#""apiGroups":[""]"#, r#""apiGroups":["*"]"#);
            app.post("/v1/preview", [policy, binding("Deny"), format!("{component}\n")].join("---\n")).expect(status);
        }
    }
}

fn an_expression_with_no_answer_names_its_cause_and_follows_the_failure_policy(backend: Backend) {
    let app = fleet(backend);
    let reading = |expression: &str, failure: &str| {
        let variables =
            json!([{"name": "a", "expression": "object.data.colour"}, {"name": "b", "expression": "variables.a"}]);
        policy(json!({"variables": variables, "validations": [{"expression": expression}], "failurePolicy": failure}))
    };
    app.apply(&[&reading("true || variables.b == 'red'", "Fail"), &binding("Deny")]);
    app.apply(&[&reading("variables.b == 'red'", "Ignore")]);
    let error = app.put(POLICY, reading("variables.b == 'red'", "Fail")).problem(422, "policy-violation");
    assert!(error["message"].as_str().unwrap().contains("colour"), "{error}");
}

fn a_violation_points_at_the_value_that_its_rule_read(backend: Backend) {
    let app = TestApp::start(backend);
    let component = WEB.to_owned() + "    data: {first: good, version: '', last: good}\n";
    app.apply(&[
        &component,
        &set("prod", "version: bad"),
        &sensitive_set("secrets", "password: short"),
        &shop_application(),
    ]);
    let place_of = |rule: String| {
        let refusal = app.try_apply("", &[&rule, &binding("Deny")]).expect(422).json();
        json!([refusal["errors"][0]["path"], refusal["errors"][0]["source"]["document"]])
    };
    let version = json!(["data.version", "ParameterSet/team/prod"]);
    let variables = json!([{"name": "isBad", "expression": "object.data.version == 'bad'"}]);
    assert_eq!(
        place_of(policy(json!({"variables": variables, "validations": [{"expression": "!variables.isBad"}]}))),
        version
    );
    for (expression, expected) in [
        ("!has(object.data.version) || object.data.version != 'bad'", &version),
        ("object.data.?version.orValue('') != 'bad' || request.dryRun", &version),
        ("['first', 'version', 'last'].all(key, object.data[key] != 'bad')", &version),
        ("['first', 'version', 'last'].filter(key, object.data[key] == 'bad').size() == 0", &version),
        ("has(object.data.owner)", &json!(["data", "Component/team/web"])),
        ("object.data.exists(key, key == 'owner')", &json!(["data", "Component/team/web"])),
        ("size(object.data.password) > 8", &json!([null, "Component/team/web"])),
    ] {
        assert_eq!(place_of(requiring(expression)), *expected, "{expression}");
    }
}

fn records_share_their_list_of_policies_and_it_cannot_be_altered_unseen(backend: Backend) {
    let app = fleet(backend);
    app.apply(&[&no_bad_version(), &binding("Warn")]);
    let database = &app.database;
    assert_eq!(database.texts("SELECT CAST(count(policies) AS TEXT) FROM records"), ["3"]);
    assert_eq!(database.texts("SELECT digest FROM policy_lists").len(), 1);
    assert!(database.texts("SELECT inputs FROM records").iter().all(|inputs| !inputs.contains("Policy")));
    let kinds = column(&last_record(&app)["inputs"], "kind").to_string();
    assert!(kinds.ends_with(r#","ValidatingAdmissionPolicy","ValidatingAdmissionPolicyBinding"]"#), "{kinds}");
    database.verify(&["--replay"]).unwrap();

    database.execute("CREATE TABLE saved AS SELECT * FROM policy_lists");
    for tampering in [
        "UPDATE policy_lists SET inputs = '[]'",
        "DELETE FROM policy_lists",
        "INSERT INTO policy_lists SELECT 'sha256:4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945', '[]'",
    ] {
        database.execute(tampering);
        let flaws = database.verify(&[]).expect_err(tampering);
        assert!(flaws.lines().any(|flaw| flaw.starts_with("policy_lists sha256:")), "{tampering}: {flaws}");
        database.execute("DELETE FROM policy_lists; INSERT INTO policy_lists SELECT * FROM saved");
    }
}
