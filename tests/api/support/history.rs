//! A history with every kind of row, and the commands that work on a whole database.

use std::sync::Arc;
use std::time::Duration;

use super::documents::*;
use super::{Backend, TestApp, TestDatabase};

const POLICY: &str = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: named, annotations: {manifestry/policy: 'true'}}
spec:
  matchConstraints: {resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}]}
  validations: [{expression: has(object.metadata.name)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: named, annotations: {manifestry/policy: 'true'}}
spec: {policyName: named, validationActions: [Deny]}
";

/// Its server has stopped.
pub fn varied_history(backend: Backend) -> Arc<TestDatabase> {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&sensitive_set("secrets", "password: leaked"), &set("unused", "version: 0")]);
    app.try_apply("&message=n%C3%A9&author=Ann&source=git", &[&sensitive_set("secrets", "password: fresh")])
        .expect(200);
    app.delete("/v1/namespaces/team/parametersets/secrets/revisions/1").expect(204);
    app.delete("/v1/namespaces/team/parametersets/unused").expect(204);
    app.apply(&[&set("prod", "version: two")]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    let direct = app.post("/v1/namespaces/team/components/web/render", "values: {version: direct}");
    assert!(direct.status < 300, "{}", direct.text());
    app.token("cluster", "team", "pull").get(&format!("{SHOP}/manifests")).expect(200);
    for name in ["gone", "also-gone"] {
        app.token(name, "team", "read");
        app.delete(&format!("/v1/tokens/{name}")).expect(204);
    }
    app.try_apply("&owner=repo", &[&set("passing", "version: 0")]).expect(200);
    app.try_apply("&owner=other&adopt=true", &[&set("passing", "version: 0")]).expect(200);
    app.get("/v1/objects").expect(200);
    app.get(&format!("{SHOP}/renders/latest/explain")).expect(200);
    app.delete("/v1/namespaces/team/parametersets/passing").expect(204);
    for tag in ["5.0.0", "latest"] {
        app.get(&format!("/v2/team/shop/manifests/{tag}")).expect(200);
    }
    // Nothing is written in its namespace, so nothing is sent.
    app.post("/v1/webhooks", "{name: idle, url: 'http://webhook.invalid/', secret: s, namespaces: [idle]}").expect(201);
    app.apply(&[POLICY, &set("prod", "version: checked")]);
    let database = app.database.clone();
    app.stop();
    database
}

/// What a command printed: `Ok` of stdout after exit 0, or `Err` of stderr after exit 1.
#[track_caller]
pub fn run(arguments: &[&str]) -> Result<String, String> {
    let output = TestApp::command().args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok(stdout),
        Some(1) if stdout.is_empty() => Err(stderr),
        code => panic!("{arguments:?} exited with {code:?}: {stdout}{stderr}"),
    }
}

/// Asks again until there is an answer, for what happens in the background.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let found = (0..3000).find_map(|_| {
        attempt().or_else(|| {
            std::thread::sleep(Duration::from_millis(20));
            None
        })
    });
    found.expect("it never happened")
}

impl TestDatabase {
    #[track_caller]
    pub fn verify(&self, flags: &[&str]) -> Result<String, String> {
        run(&[&["verify", "--database", &self.url], flags].concat())
    }

    #[track_caller]
    pub fn checkpoint(&self) -> String {
        self.verify(&[]).unwrap().split_whitespace().last().unwrap().into()
    }

    /// Each table's columns as `[table, column, type]`, the type being `int`, `text` or `bytes`.
    pub fn columns(&self) -> Vec<[String; 3]> {
        let columns = self.texts(match self.backend {
            Backend::Sqlite => {
                "SELECT t.name || ' ' || c.name || ' ' || c.type FROM sqlite_schema t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' ORDER BY t.name, c.cid"
            }
            Backend::Postgres(_) => {
                "SELECT table_name || ' ' || column_name || ' ' || data_type FROM information_schema.columns
                 WHERE table_schema = 'public' ORDER BY table_name, ordinal_position"
            }
        });
        let describe = |column: &String| match Vec::from_iter(column.split(' '))[..] {
            [table, name, "INTEGER" | "bigint"] => [table, name, "int"].map(String::from),
            [table, name, "BLOB" | "bytea"] => [table, name, "bytes"].map(String::from),
            [table, name, "TEXT" | "text"] => [table, name, "text"].map(String::from),
            _ => panic!("{column} has a type that the hash format does not know"),
        };
        columns.iter().filter(|column| !column.starts_with('_')).map(describe).collect()
    }

    /// Every row of every table, written alike for both databases.
    pub fn rows(&self) -> Vec<String> {
        let cell = |[_, name, kind]: &[String; 3]| match (kind.as_str(), self.backend) {
            ("bytes", Backend::Sqlite) => format!("lower(hex({name}))"),
            ("bytes", _) => format!("encode({name}, 'hex')"),
            _ => format!("coalesce(CAST({name} AS TEXT), 'null')"),
        };
        let select = |columns: &[[String; 3]]| {
            let cells = Vec::from_iter(columns.iter().map(cell)).join(" || '|' || ");
            format!("SELECT '{0} ' || {cells} FROM {0}", columns[0][0])
        };
        let selects = Vec::from_iter(self.columns().chunk_by(|left, right| left[0] == right[0]).map(select));
        let mut rows = self.texts(&selects.join(" UNION ALL "));
        rows.sort();
        rows
    }
}
