//! The pipelines of `examples/fleet`, in a Git repository, with the commands and variables of each CI service.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::issuer::{Issuer, RUNNER_TOKEN};
use crate::support::shell::{Shell, blocks, is_installed};
use crate::support::{Backend, TestApp};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fleet");
const GITHUB: &str = ".github/workflows/fleet.yml";
const VARIABLES: &str = "export GITHUB_BASE_REF=main GITHUB_REF_NAME=main GITHUB_SERVER_URL=https://git.example \
    GITHUB_REPOSITORY=fleet GITHUB_SHA=$(git rev-parse HEAD) CI_COMMIT_BRANCH=main CI_COMMIT_SHA=$(git rev-parse HEAD) \
    CI_PROJECT_URL=https://git.example/fleet CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git merge-base HEAD origin/main)";

fn read(path: &str) -> Value {
    yaml_serde::from_str(&std::fs::read_to_string(Path::new(EXAMPLE).join(path)).unwrap()).unwrap()
}

/// A job's command, with the variables through which its service lets it have an ID token.
fn github(job: &str, issuer: &Issuer) -> String {
    let (event, reference) =
        if job == "apply" { ("push", "refs/heads/main") } else { ("pull_request", "refs/pull/1/merge") };
    issuer.state().visitor = json!({"repository": "acme/fleet", "event_name": event, "ref": reference});
    let job = &read(GITHUB)["jobs"][job];
    assert_eq!(job["permissions"]["id-token"], "write");
    let (runner, command) = (&issuer.url, job["steps"][1]["run"].as_str().unwrap());
    format!(
        "ACTIONS_ID_TOKEN_REQUEST_URL={runner}/runner?api-version=2.0 ACTIONS_ID_TOKEN_REQUEST_TOKEN={RUNNER_TOKEN}\n{command}"
    )
}

fn gitlab(job: &str, issuer: &Issuer) -> String {
    let (branch, is_protected) = if job == "apply" { ("main", "true") } else { ("topic", "false") };
    let job = &read(".gitlab-ci.yml")[job];
    let token = issuer.token(&json!({
        "iss": format!("{}/gitlab", issuer.url), "aud": job["id_tokens"]["MANIFESTRY_TOKEN"]["aud"],
        "project_path": "acme/fleet", "ref_type": "branch", "ref": branch, "ref_protected": is_protected,
    }));
    format!("MANIFESTRY_TOKEN={token}\n{}", job["script"][0].as_str().unwrap())
}

/// A clone of the example that is set up as its README says, and whose first commit is applied.
struct Fleet {
    app: TestApp,
    shell: Shell,
    issuer: Issuer,
    command_of: fn(&str, &Issuer) -> String,
}

impl Fleet {
    fn new(command_of: fn(&str, &Issuer) -> String) -> Option<Fleet> {
        if !is_installed("git") || !is_installed("jq") {
            return None;
        }
        let issuer = Issuer::start();
        let identity = include_str!("../../../examples/fleet/identity.yaml")
            .replace("https://token.actions.githubusercontent.com", &issuer.url)
            .replace("https://gitlab.com", &format!("{0}/gitlab\n    keysUrl: {0}/keys", issuer.url));
        let app = TestApp::with_files(Backend::Sqlite, &[("--identity", "identity.yaml", &identity)]);
        let mut shell = Shell::new(&app);
        shell.set("SOPS_AGE_KEY_FILE", "fleet.key");
        let set_up = Vec::from_iter(blocks(include_str!("../../../examples/fleet/README.md"))[0].lines());
        shell.run(&format!("cp -r '{EXAMPLE}'/. ."));
        if is_installed("sops") && is_installed("age-keygen") {
            shell.run(&set_up.join("\n"));
        } else {
            shell.run("cp secrets/example.yaml secrets/fleet.sops.yaml");
            shell.stand_in("sops", "cat \"$2\"");
        }
        shell.run(
            "git init -qb main; git init -q --bare origin.git; git remote add origin origin.git
             git config user.name '--Zoë $(id)'; git config user.email zoe@example.com",
        );
        let fleet = Fleet { app, shell, issuer, command_of };
        fleet.merge("true", "Start").unwrap();
        Some(fleet)
    }

    fn job(&self, job: &str) -> Result<String, String> {
        let script = format!("{VARIABLES} MANIFESTRY_TOKEN= {}", (self.command_of)(job, &self.issuer));
        self.shell.try_run(&script).map_err(|(_, printed)| printed)
    }

    fn commit(&self, edit: &str, message: &str) {
        self.shell.write("message", message);
        self.shell.run(&format!("{edit}; git add -A fleet; git commit -q --allow-empty -F message"));
    }

    fn push(&self) -> Result<String, String> {
        self.shell.run("git push -qf origin HEAD:main");
        self.job("apply")
    }

    fn merge(&self, edit: &str, message: &str) -> Result<String, String> {
        self.commit(edit, message);
        self.push()
    }

    fn comment(&self) -> String {
        self.job("plan").unwrap();
        self.shell.run("cat comment.md")
    }
}

#[test]
fn each_pipeline_plans_a_promotion_applies_it_and_prunes() {
    for fleet in [github, gitlab].into_iter().filter_map(Fleet::new) {
        let shell = &fleet.shell;
        assert!(shell.run("manifestry manifests prod/shop").contains("replace-this-prod-key"));
        assert_eq!(fleet.comment(), "### Manifestry: nothing would change\n");

        // It is longer than the server takes, and a cut by bytes would split a character.
        let subject = format!("-x $(promote) `it` '\"a{}", "🚀".repeat(1100));
        fleet
            .commit("sed -i 's/version: 1.0.0/version: 1.1.0/' fleet/prod/shop.yaml; rm fleet/dev/shop.yaml", &subject);
        let planned = fleet.comment();
        assert!(planned.lines().any(|it| it.starts_with('+') && it.ends_with("image: busybox:1.37")), "{planned}");
        assert!(planned.contains("`dev/shop`, deleted") && !planned.contains("replace-this"), "{planned}");
        fleet.push().unwrap();
        let running = || shell.run("manifestry search --image busybox:1.37 --no-headers | cut -d' ' -f1");
        assert_eq!(running(), "prod\nstaging\n");
        let record = fleet.app.json("/v1/namespaces/prod/applications/shop/renders/2");
        assert_eq!(record["message"], String::from_iter(subject.chars().take(1000)));
        assert_eq!(record["author"], "--Zoë $(id) <zoe@example.com>");
        assert!(record["source"].as_str().unwrap().ends_with(shell.run("git rev-parse HEAD").trim()), "{record}");

        shell.run("git checkout -q HEAD^");
        assert!(fleet.job("apply").unwrap().starts_with("Skipping"));
        assert_eq!(running(), "prod\nstaging\n");
        shell.run("git checkout -q main; mv origin.git away.git");
        fleet.job("apply").expect_err("a head that is not known is no reason to skip");
        shell.run("mv away.git origin.git");

        shell.run("manifestry rollback prod/shop --to 1");
        assert!(fleet.job("apply").unwrap_err().contains("a hold keeps the change"));
        shell.run("rm secrets/fleet.sops.yaml; echo 'spec: [' > fleet/prod/broken.yaml");
        assert!(fleet.job("apply").unwrap_err().contains("gave nothing"));
        fleet.job("plan").unwrap_err();
    }
    if is_installed("actionlint") {
        assert!(Command::new("actionlint").arg(Path::new(EXAMPLE).join(GITHUB)).status().unwrap().success());
    }
}

#[test]
fn a_trailer_accepts_a_hazard_once_from_any_commit_since_the_last_one_applied() {
    let select_by = |label: &str| {
        format!("sed -i -E 's/(abels: .)[a-z]+:/\\1{label}:/' fleet/platform/storefront/templates/storefront.yaml")
    };
    let is_refused = |result: Result<String, String>| result.is_err_and(|printed| printed.contains("immutable-field"));
    for fleet in [github, gitlab].into_iter().filter_map(Fleet::new) {
        fleet.commit(&select_by("name"), "Select by name\n\nAccept: immutable-field:dev/shop");
        assert!(is_refused(fleet.job("plan")));
        assert!(is_refused(fleet.push()));

        let others = "Accept: immutable-field:staging/shop\naccept: immutable-field:prod/shop";
        let strays = "Accept: application/json\nAccept: $(touch ran) --force\nAccept: data-loss:no_such/c";
        fleet.commit("true", &format!("Let it through\n\n{others}\n{strays}"));
        assert!(is_refused(fleet.job("plan")), "the trailer for dev is not among this pull request's commits");
        fleet.merge("true", "Something else").unwrap();
        assert!(fleet.shell.run("manifestry manifests prod/shop").contains("matchLabels:\n      name: shop"));
        fleet.shell.run("! test -e ran");

        // This commit changes no document of the fleet, and its trailer is spent all the same.
        fleet.merge("true", "Nothing\n\nAccept: immutable-field").unwrap();
        assert!(is_refused(
            fleet.merge(&select_by("tier"), "Select by tier\n\nAccept: immutable-field\n\nNo trailer.")
        ));
        fleet.commit("true", "Mean it\n\nAccept: immutable-field");
        assert!(fleet.comment().contains("3 applications would change"));
        fleet.push().unwrap();

        // A rewritten history brings its old trailers along.
        fleet.shell.run("git commit -q --amend --allow-empty -m 'Reworded' -m 'Accept: immutable-field'");
        assert!(is_refused(fleet.merge(&select_by("part"), "Select by part")));
    }
}
