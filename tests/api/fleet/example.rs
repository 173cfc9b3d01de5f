//! The pipelines of `examples/fleet`, command by command.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Backend, TestApp};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fleet");

fn is_installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    if !found {
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("{program} is not installed, so it is left out\n").as_bytes(),
        )
        .unwrap();
    }
    found
}

fn read(path: &str) -> Value {
    yaml_serde::from_str(&std::fs::read_to_string(Path::new(EXAMPLE).join(path)).unwrap()).unwrap()
}

#[test]
fn each_pipeline_plans_a_promotion_applies_it_and_prunes() {
    let (github, gitlab) = (read(".github/workflows/fleet.yml"), read(".gitlab-ci.yml"));
    let github = ["plan", "apply"].map(|job| github["jobs"][job]["steps"][1]["run"].as_str().unwrap());
    let gitlab = ["plan", "apply"].map(|job| gitlab[job]["script"][0].as_str().unwrap());
    let readme = std::fs::read_to_string(Path::new(EXAMPLE).join("README.md")).unwrap();
    let set_up = Vec::from_iter(readme.split("```sh\n").nth(1).unwrap().lines().take(4));

    for [plan, apply] in [github, gitlab] {
        let (app, home) = (TestApp::start(Backend::Sqlite), tempfile::tempdir().unwrap());
        let binaries = Path::new(env!("CARGO_BIN_EXE_manifestry")).parent().unwrap();
        let path = format!("{}:{}:{}", binaries.display(), std::env::var("PATH").unwrap(), home.path().display());
        let shell = |token: &str, script: &str| {
            let mut command = Command::new("bash");
            command
                .args(["-eo", "pipefail", "-c", script])
                .current_dir(home.path())
                .env_clear()
                .env("PATH", &path)
                .env("HOME", home.path());
            command
                .env("MANIFESTRY_SERVER", &app.url)
                .env("MANIFESTRY_TOKEN", token.trim())
                .env("SOPS_AGE_KEY_FILE", "fleet.key");
            let output =
                command.envs(["MESSAGE", "CI_COMMIT_TITLE"].map(|name| (name, "-x $(promote)"))).output().unwrap();
            let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            if output.status.success() { Ok(stdout) } else { Err(stderr) }
        };
        let admin = |script: &str| shell(app.token.as_deref().unwrap(), script).unwrap();
        admin(&format!("cp -r '{EXAMPLE}'/. ."));
        if is_installed("sops") && is_installed("age-keygen") {
            admin(&set_up[..2].join("\n"));
        } else {
            admin("cp secrets/example.yaml secrets/fleet.sops.yaml; printf '#!/bin/sh\\ncat \"$2\"\\n' > sops");
            std::fs::set_permissions(home.path().join("sops"), PermissionsExt::from_mode(0o755)).unwrap();
        }
        let [planner, applier] = [set_up[2], set_up[3]].map(admin);
        shell(&applier, apply).unwrap();
        assert!(admin("manifestry manifests prod/shop").contains("replace-this-prod-key"));
        let comment = || shell(&planner, plan).map(|_| admin("cat comment.md")).unwrap();
        assert_eq!(comment(), "### Manifestry: nothing would change\n");

        admin("sed -i 's/version: 1.0.0/version: 1.1.0/' fleet/prod/shop.yaml; rm fleet/dev/shop.yaml");
        let planned = comment();
        assert!(
            planned.contains("+          image: busybox:1.37") || planned.contains("+        image: busybox:1.37"),
            "{planned}"
        );
        assert!(planned.contains("`dev/shop`, deleted") && !planned.contains("replace-this"), "{planned}");
        shell(&applier, apply).unwrap();
        assert_eq!(admin("manifestry search --image busybox:1.37 --no-headers | cut -d' ' -f1"), "prod\nstaging\n");
        assert!(admin("manifestry history prod/shop").contains("-x $(promote)"));

        admin("manifestry rollback prod/shop --to 1");
        assert!(shell(&applier, apply).unwrap_err().contains("a hold keeps the change"));
        admin("rm secrets/fleet.sops.yaml; echo 'spec: [' > fleet/prod/broken.yaml");
        assert!(shell(&applier, apply).unwrap_err().contains("gave nothing"));
        shell(&planner, plan).unwrap_err();
    }
    if is_installed("actionlint") {
        assert!(
            Command::new("actionlint")
                .arg(Path::new(EXAMPLE).join(".github/workflows/fleet.yml"))
                .status()
                .unwrap()
                .success()
        );
    }
}
