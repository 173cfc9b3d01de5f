//! The commands of `docs/moving-in.md`, with stand-ins for `helm` and `kubectl`.
//! `scripts/compare/takeover.py` runs them with the real programs.

use serde_json::{Value, json};

use crate::fetching::mock::{Mock, Reply};
use crate::support::charts::Chart;
use crate::support::shell::{Shell, blocks, is_installed};
use crate::support::{Backend, TestApp};

const HELM: &str = r#"case "$*" in
    "get values db -n shop -o yaml") cat ~/given.yaml ;;
    "get manifest db -n shop") cat ~/installed.yaml ;;
    *) exit 9 ;;
esac"#;
const KUBECTL: &str = r#"case $1 in
    version) echo '{"serverVersion": {"gitVersion": "v1.33.4-eks-0a1b2c3"}}' ;;
    api-versions) printf 'apps/v1\nmonitoring.coreos.com/v1\nv1\n' ;;
    get) cat > /dev/null; cat ~/live.json ;;
    delete) echo "$*" > ~/deleted ;;
    diff | replace | apply) cat > ~/"$1.input" ;;
    *) exit 9 ;;
esac"#;

fn managed_by(managers: Value) -> Value {
    json!({"kind": "Deployment", "metadata": {"name": "db", "managedFields": managers}})
}

#[test]
fn the_guide_keeps_a_live_password_and_hands_over_helms_fields() {
    if !is_installed("jq") {
        return;
    }
    let (app, repository) = (TestApp::start(Backend::Sqlite), Mock::start());
    repository.put("/index.yaml", Reply::ok("entries: {site: [{version: 1.0.0, urls: [site.tgz]}]}"));
    repository.put("/site.tgz", Reply::ok(Chart::example().archive()));
    let mut shell = Shell::new(&app);
    let steps = blocks(include_str!("../../../docs/moving-in.md"));
    let [variables, describe, compare, store, hand_over, finish] = steps[..] else { panic!("{steps:?}") };
    shell.set("OURS", &repository.url).set("EXAMPLE", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chart"));
    let step = |script: &str| format!("{variables}CHART=site VERSION=1.0.0 REPOSITORY=$OURS\n{script}");

    shell.stand_in("helm", HELM);
    shell.stand_in("kubectl", KUBECTL);
    shell.write("given.yaml", "image:\n  tag: \"1.10\"\nreplicaCount: 2\n");
    shell.run("manifestry template db \"$EXAMPLE\" -n shop -f given.yaml > installed.yaml");
    let password = shell.run("grep PASSWORD: installed.yaml | cut -d'\"' -f2");
    let status = json!({"manager": "helm", "operation": "Update", "subresource": "status"});
    let other = json!({"manager": "helmsman", "operation": "Update"});
    let live =
        [managed_by(json!([{"manager": "helm", "operation": "Update"}, status, other])), json!({"metadata": {}})];
    shell.write("live.json", &json!({"items": live}).to_string());

    shell.run(&step(describe));
    let (exit, compared) = shell.try_run(&step(compare)).unwrap_err();
    assert!(exit == 1 && !compared.contains(password.trim()), "{compared}");
    for script in [store, hand_over, finish] {
        shell.run(&step(script));
    }
    let applied = shell.run("cat apply.input");
    assert!(applied.contains(password.trim()) && applied.contains("nginx:1.10"), "{applied}");
    let replaced: Value = serde_json::from_str(&shell.run("jq -s . replace.input")).unwrap();
    assert_eq!(
        replaced,
        json!([managed_by(json!([{"manager": "kubectl", "operation": "Apply"}, status, other])), live[1]])
    );
    assert_eq!(shell.run("cat deleted"), "delete secret -n shop -l owner=helm,name=db\n");

    shell.run("sed -i s/1.10/1.20/ db/values.yaml; manifestry apply db");
    let upgraded = shell.run("manifestry manifests shop/db");
    assert!(upgraded.contains(password.trim()) && upgraded.contains("nginx:1.20"), "{upgraded}");
}
