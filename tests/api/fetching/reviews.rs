//! `diff --base` of a repository whose charts are fetched.

use super::*;

#[test]
fn a_review_fetches_both_versions_and_sends_a_login_only_to_its_own_server() {
    let (user, own, other) = (User::new(), repository(&["1.0.0", "2.0.0"]), repository(&["2.0.0"]));
    own.require(BASIC, "Basic");
    user.write(
        "helm/repositories.yaml",
        format!("repositories: [{{name: team, url: '{}/charts', username: me, password: s3cret}}]", own.url),
    );
    user.write(
        "deploy/manifestry.yaml",
        "{apiVersion: manifestry/v1, kind: Repository, spec: {clusters: [{name: prod, roots: [{path: web.yaml}]}]}}",
    );
    let pin = |url: &str, version: &str| {
        let source = format!("{{repoURL: '{url}/charts', chart: web, targetRevision: {version}}}");
        let spec = format!("{{project: default, destination: {{name: in-cluster, namespace: web}}, source: {source}}}");
        user.write(
            "deploy/web.yaml",
            format!("{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: web}}, spec: {spec}}}"),
        );
    };
    let run = |script: &str| {
        let (mut shell, usual) = (Command::new("sh"), user.command(""));
        shell.env_clear().envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.env("PATH", std::env::var("PATH").unwrap()).current_dir(user.path("deploy"));
        String::from_utf8(shell.args(["-c", script]).arg(usual.get_program()).output().unwrap().stdout).unwrap()
    };
    pin(&own.url, "1.0.0");
    run("git init -q; git add -A; git -c user.name=Ada -c user.email=ada@example.com commit -qm Start");
    for url in [&own.url, &other.url] {
        pin(url, "2.0.0");
        let review = run("\"$0\" diff --base HEAD 2>&1");
        assert!(review.contains("web 1.0.0 -> 2.0.0 (prod/web)") && !review.contains("s3cret"), "{review}");
    }
    // Only the index is asked for, since the archive is known by its digest.
    assert_eq!(other.authorizations(), [None]);
}
