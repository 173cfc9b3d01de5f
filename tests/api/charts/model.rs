//! A team changes its fleet at random, and a cluster applies whatever is published. It loses no claim and gets no other
//! password unless that was accepted, and nothing is refused that would have done neither.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::web;
use crate::support::charts::{Chart, secret};
use crate::support::documents::{application, column};
use crate::support::{Answer, Backend, TestApp};

on_both_databases!(no_claim_is_dropped_and_no_password_changes_unless_that_is_meant);

const APPLICATIONS: &str = "/v1/namespaces/team/applications";
const PASSWORDS: [&str; 5] = [
    "{{ randAlphaNum 16 }}",
    "{{ randAlphaNum 32 }}",
    "{{ randAlphaNum 16 | sha256sum }}",
    "{{ randAlphaNum 16 | upper }}",
    r#"{{ range until 20 }}{{ index (splitList "" "abcdefgh") (randInt 0 8) }}{{ end }}"#,
];

/// A number is that of an application, unless it is a choice.
#[derive(Debug, Clone, Copy)]
enum Step {
    Rename { which: usize, is_live: bool },
    RenameRelease(usize),
    PruneOrAdd(usize),
    Users(usize, u8),
    Give(usize),
    Upgrade,
    EditPassword(usize),
    EditOrder,
    EditClaim,
    RollBack { which: usize, back: u64, secrets: bool },
    Release(usize),
    Rotate(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let which = || 0..3usize;
    prop_oneof![
        (which(), any::<bool>()).prop_map(|(which, is_live)| Step::Rename { which, is_live }),
        which().prop_map(Step::RenameRelease),
        which().prop_map(Step::PruneOrAdd),
        (which(), 0..8u8).prop_map(|(which, users)| Step::Users(which, users)),
        which().prop_map(Step::Give),
        Just(Step::Upgrade),
        (0..PASSWORDS.len()).prop_map(Step::EditPassword),
        Just(Step::EditOrder),
        Just(Step::EditClaim),
        (which(), 1..6u64, any::<bool>()).prop_map(|(which, back, secrets)| Step::RollBack { which, back, secrets }),
        which().prop_map(Step::Release),
        which().prop_map(Step::Rotate),
    ]
}

/// What is in Git.
#[derive(Clone, Default)]
struct Repository {
    version: usize,
    password: usize,
    is_reordered: bool,
    has_other_claim: bool,
    members: [Member; 3],
}

#[derive(Clone, Copy, Default)]
struct Member {
    is_pruned: bool,
    is_renamed: bool,
    has_other_release: bool,
    is_given: bool,
    /// A bit for each.
    users: u8,
}

impl Repository {
    fn name(&self, which: usize) -> String {
        format!("{}{which}", if self.members[which].is_renamed { "store" } else { "shop" })
    }

    fn chart(&self) -> Chart {
        let password =
            "password: x{{ with .Values.given }}{{ . }}{{ else }}?{{ end }}".replace('?', PASSWORDS[self.password]);
        let users = "users: |\n{{- range .Values.users }}\n  {{ . }} {{ randAlphaNum 16 }}\n{{- end }}";
        let url = "url: db://app:{{ randAlphaNum 16 }}@v{{ .Chart.Version }}";
        let mut keys = [&password[..], url, users];
        keys.rotate_left(self.is_reordered.into());
        let claim = format!(
            "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {{{{ .Release.Name }}}}-{}}}\n\
             spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}",
            if self.has_other_claim { "disk" } else { "data" }
        );
        let metrics = secret("{{ .Release.Name }}-metrics", "password: x{{ randAlphaNum 16 }}");
        let templates = [&metrics[..], &secret("{{ .Release.Name }}", &keys.join("\n")), &claim];
        web(&format!("1.{}.0", self.version), &templates[usize::from(!self.is_reordered)..])
    }

    fn apply(&self, app: &TestApp, query: &str, live: &str) -> Answer {
        let document = |(which, member): (usize, &Member)| {
            let users = ["ann", "bob", "eve"].into_iter().enumerate().filter(|(bit, _)| member.users >> bit & 1 == 1);
            let users = Vec::from_iter(users.map(|(_, user)| user)).join(", ");
            let release = format!("{}{which}", if member.has_other_release { "pg" } else { "db" });
            let given = if member.is_given { "given" } else { "''" };
            let instance = format!("componentName: web, name: {release}, values: {{given: {given}, users: [{users}]}}");
            (!member.is_pruned).then(|| application(&self.name(which), &instance))
        };
        let documents = Vec::from_iter(self.members.iter().enumerate().filter_map(document));
        let url = format!("/v1/apply?namespace=team&owner=git&prune=true&accept=mass-delete&{query}");
        app.post_live(&url, &[&self.chart()], &Vec::from_iter(documents.iter().map(String::as_str)), live)
    }
}

#[derive(Debug, Default, PartialEq)]
struct Cluster {
    claims: BTreeSet<String>,
    /// By their Secret and their key or user.
    passwords: BTreeMap<(String, String), String>,
}

impl Cluster {
    fn of(app: &TestApp) -> Cluster {
        let mut cluster = Cluster::default();
        for name in column(&app.json(APPLICATIONS), "name").as_array().unwrap() {
            let manifests = app.json(&format!("{APPLICATIONS}/{}/manifests?format=json", name.as_str().unwrap()));
            for object in manifests["items"].as_array().unwrap() {
                let name = object["metadata"]["name"].as_str().unwrap();
                cluster.claims.extend((object["kind"] == "PersistentVolumeClaim").then(|| name.to_owned()));
                let text = |key: &str| object["stringData"][key].as_str();
                let users = text("users").unwrap_or_default().lines().filter_map(|line| line.split_once(' '));
                let url = text("url").and_then(|url| url.split([':', '@']).nth(2));
                for (key, password) in users.chain(Some("url").zip(url)).chain(Some("password").zip(text("password"))) {
                    cluster.passwords.insert((name.to_owned(), key.to_owned()), password.to_owned());
                }
            }
        }
        cluster
    }

    fn harm_since(&self, before: &Cluster) -> BTreeSet<String> {
        let is_changed = |(place, old)| self.passwords.get(place).is_some_and(|new| new != old && new != "xgiven");
        let found = [
            ("data-loss", !before.claims.is_subset(&self.claims)),
            ("secret-changed", before.passwords.iter().any(is_changed)),
        ];
        found.into_iter().filter(|(_, is_done)| *is_done).map(|(code, _)| code.to_owned()).collect()
    }
}

/// Changes `git`, and gives the request that follows, which takes a query.
fn take<'a>(step: Step, git: &mut Repository, app: &'a TestApp) -> Box<dyn Fn(&str) -> Answer + 'a> {
    let (url, mut live) = (|git: &Repository, which| format!("{APPLICATIONS}/{}", git.name(which)), String::new());
    match step {
        Step::RollBack { which, .. } | Step::Release(which) | Step::Rotate(which) if !git.members[which].is_pruned => {
            let url = url(git, which);
            let last = app.json(&format!("{url}/renders"))["items"][0]["number"].as_u64().unwrap();
            return Box::new(move |query| match step {
                Step::RollBack { back, secrets, .. } => {
                    let body = format!("{{to: {}, secrets: {secrets}}}", last.saturating_sub(back).max(1));
                    app.post(&format!("{url}/rollback?{query}"), body)
                }
                Step::Release(_) => app.delete(&format!("{url}/rollback?{query}")),
                _ => app.post(&format!("{url}/rotate?{query}"), ""),
            });
        }
        Step::RollBack { .. } | Step::Release(_) | Step::Rotate(_) => {}
        Step::Rename { which, is_live } => {
            if is_live && !git.members[which].is_pruned {
                live = app.get(&format!("{}/manifests", url(git, which))).text();
            }
            git.members[which].is_renamed ^= true;
        }
        Step::RenameRelease(which) => git.members[which].has_other_release ^= true,
        Step::PruneOrAdd(which) => git.members[which].is_pruned ^= true,
        Step::Users(which, users) => git.members[which].users = users,
        Step::Give(which) => git.members[which].is_given ^= true,
        Step::Upgrade => git.version += 1,
        Step::EditPassword(choice) => git.password = choice,
        Step::EditOrder => git.is_reordered ^= true,
        Step::EditClaim => git.has_other_claim ^= true,
    }
    let git = git.clone();
    Box::new(move |query| git.apply(app, query, &live))
}

fn no_claim_is_dropped_and_no_password_changes_unless_that_is_meant(backend: Backend) {
    let hazards_met = std::cell::RefCell::new(BTreeSet::new());
    let test = |steps: Vec<(Step, bool)>| {
        let (app, mut git, mut owners) = (TestApp::start(backend), Repository::default(), BTreeMap::new());
        git.members[0].users = 0b011;
        git.apply(&app, "", "").expect(200);
        let mut before = Cluster::of(&app);
        for (number, (step, accepts)) in steps.into_iter().enumerate() {
            let mut next = git.clone();
            let request = take(step, &mut next, &app);
            let (answer, mut accepted) = (request(""), BTreeSet::new());
            if answer.status != 200 {
                let codes = column(&answer.json()["errors"], "code");
                let codes =
                    BTreeSet::from_iter(codes.as_array().unwrap().iter().map(|it| it.as_str().unwrap().to_owned()));
                prop_assert_eq!(&Cluster::of(&app), &before, "step {}", number);
                // A hold can stand in the way of a rotation, a prune or a takeover.
                let is_hazard = codes.iter().all(|code| code == "data-loss" || code == "secret-changed");
                let is_held =
                    answer.text().contains(" is held ") || codes.contains("in-use") || codes.contains("no-match");
                prop_assert!(is_hazard || is_held, "step {number}: {}", answer.text());
                if !(is_hazard && accepts) {
                    continue;
                }
                request(&Vec::from_iter(codes.iter().map(|code| format!("accept={code}"))).join("&")).expect(200);
                hazards_met.borrow_mut().extend(codes.clone());
                accepted = codes;
            }
            let after = Cluster::of(&app);
            let mut harm = after.harm_since(&before);
            harm.retain(|code| code != "secret-changed" || !matches!(step, Step::Rotate(_)));
            // Against a live release, any difference in a Secret counts.
            harm.extend(
                accepted.get("secret-changed").filter(|_| matches!(step, Step::Rename { is_live: true, .. })).cloned(),
            );
            prop_assert_eq!(harm, accepted, "step {}, {:?}: {}", number, step, answer.text());
            for (place, password) in after.passwords.iter().filter(|(_, password)| *password != "xgiven") {
                prop_assert_eq!(&*owners.entry(password.clone()).or_insert(place.clone()), place, "step {}", number);
            }
            (git, before) = (next, after);
        }
        app.database.verify(&["--replay"]).unwrap();
        Ok(())
    };
    let cases = std::env::var("PROPTEST_CASES").map_or(4, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new(config).run(&prop::collection::vec((step(), any::<bool>()), 40), test).unwrap();
    assert_eq!(hazards_met.borrow().len(), 2);
}
