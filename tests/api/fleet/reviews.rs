//! The pipelines of `examples/gitops`, with the commands and variables of each CI service.

use serde_json::{Value, json};

use crate::support::shell::{Shell, is_installed};
use crate::support::{Backend, TestApp};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gitops");
const VARIABLES: &str = "cd clone; export COMMENT_TOKEN=t0ken GITHUB_BASE_REF=main GITHUB_REF_NAME=main CI_COMMIT_BRANCH=main \
    COMMENTS=api/repos/a/b/issues/7/comments CI_API_V4_URL=api CI_PROJECT_ID=3 CI_MERGE_REQUEST_IID=7 \
    CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git merge-base HEAD origin/main)";

/// Keeps the comments in a file, gives them a page at a time, and notes each write.
const CURL: &str = r#"cd; for url; do :; done; grep -q 'Bearer t0ken' "${3#@}" || exit 22
    case "$*" in
      */user) echo '{"id": 5}'; exit ;;
      *page=*) jq ".[(${url##*=} - 1) * 100:][:100]" comments; exit ;;
      *POST*) edit='. + [{id: 500, user: {login: "github-actions[bot]"}, author: {id: 5}} + input]' ;;
      *) edit='.[-1] += input' ;;
    esac
    echo "$7 $url" >> writes; jq "$edit" comments - > edited; mv edited comments"#;

fn read(path: &str) -> Value {
    yaml_serde::from_str(&std::fs::read_to_string(format!("{EXAMPLE}/pipelines/{path}")).unwrap()).unwrap()
}

#[test]
fn each_service_keeps_one_comment_up_to_date_and_records_a_merge() {
    if !is_installed("git") || !is_installed("jq") {
        return;
    }
    let (github, gitlab) = (read(".github/workflows/manifestry.yml")["jobs"].take(), read(".gitlab-ci.yml"));
    let (steps, notes) = (&github["review"]["steps"], "api/projects/3/merge_requests/7/notes");
    for (example, jobs, writes) in [
        (
            "argo-cd",
            [&steps[1]["run"], &steps[3]["run"], &github["record"]["steps"][1]["run"]],
            "POST api/repos/a/b/issues/7/comments\nPATCH api/repos/a/b/issues/comments/500\n".to_owned(),
        ),
        (
            "flux",
            [&gitlab["review"]["script"][0], &gitlab["review"]["after_script"][0], &gitlab["record"]["script"][0]],
            format!("POST {notes}\nPUT {notes}/500\n"),
        ),
    ] {
        let app = TestApp::start(Backend::Sqlite);
        let (shell, [review, comment, record]) =
            (Shell::new(&app), jobs.map(|it| format!("{VARIABLES}\n{}", it.as_str().unwrap())));
        shell.stand_in("curl", CURL);
        let forged =
            json!({"id": 1, "user": {"login": "eve"}, "author": {"id": 9}, "body": "<!-- manifestry review -->"});
        shell.write("comments", &json!(vec![forged; 120]).to_string());
        shell.run(&format!(
            "git init -q --bare origin.git; git init -qb main clone; cd clone; cp -R '{EXAMPLE}'/{{{example},pipelines}}/. .
             git config user.name Ada; git config user.email ada@example.com; git remote add origin ../origin.git
             git add -A; git commit -qm Start; git push -q origin main"
        ));
        let last = || shell.run(&format!("{comment}\njq -r '.[-1].body' ~/comments"));

        shell.run("cd clone; echo '{{ fail \"no\" }}' > $(echo charts/*)/templates/new.yaml");
        shell.try_run(&review).unwrap_err();
        assert!(last().contains("2 applications would fail"));
        shell.run("cd clone; echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}' > $(echo charts/*/templates/new.yaml)");
        shell.run(&review);
        assert!(last().contains("2 applications would change"));
        assert_eq!(shell.run("cat writes"), writes);

        shell.run("cd clone; git add charts; git commit -qm Add");
        assert!(shell.run(&record).contains("Skipping"));
        shell.run(&format!("git -C clone push -q origin main; {record}"));
        assert!(shell.run("manifestry search --kind ConfigMap -A").contains("ConfigMap/new"));
    }
}
