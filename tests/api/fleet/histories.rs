//! After any series of applies with a prune, a server has the manifests of the last input alone.

use std::collections::BTreeMap;

use manifestry_engine::render::{self, Options};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::web_at;
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(every_commit_leaves_what_an_empty_server_would_make_of_it);

const HISTORIES: usize = 200;
const COMMITS: usize = 4;
const VERSIONS: [&str; 5] = ["1.0.0", "1.0.1", "1.1.0", "2.0.0", ""];
const PINS: [&str; 5] = ["", "1.0.0", "~1.0", "^1", "*"];

#[derive(Clone, Default)]
struct Repository {
    /// By name and version, with the number of an edit.
    components: BTreeMap<(usize, &'static str), usize>,
    sets: BTreeMap<usize, usize>,
    applications: BTreeMap<usize, Application>,
}

#[derive(Clone)]
struct Application {
    component: usize,
    pin: &'static str,
    set: usize,
    is_optional: bool,
}

impl Repository {
    fn change(&mut self, random: &mut TestRng, earlier: &[Repository]) {
        let mut pick = |count: usize| random.random_range(0..count);
        let (component, set, name) = (pick(2), pick(3), pick(4));
        match pick(11) {
            0 | 1 => {
                let application = Application { component, pin: PINS[pick(5)], set, is_optional: pick(2) == 0 };
                self.applications.insert(name, application);
            }
            2 => drop(self.applications.remove(&name)),
            3 => {
                if let Some(renamed) = self.applications.remove(&name) {
                    self.applications.insert(pick(4), renamed);
                }
            }
            4 => drop(self.sets.insert(set, pick(100))),
            5 => drop(self.sets.remove(&set)),
            6 | 7 => {
                // An edit, a further version, or a bump in place.
                let (version, replaces) = (VERSIONS[pick(5)], pick(3) == 0);
                self.components.retain(|(name, other), _| {
                    *name != component || !(replaces || other.is_empty() || version.is_empty())
                });
                self.components.insert((component, version), pick(3));
            }
            8 => drop(self.components.remove(&(component, VERSIONS[pick(5)]))),
            9 => {
                if let Some(values) = self.sets.remove(&set) {
                    let renamed = pick(3);
                    self.sets.insert(renamed, values);
                    self.applications.values_mut().filter(|it| it.set == set).for_each(|it| it.set = renamed);
                }
            }
            _ => self.clone_from(&earlier[pick(earlier.len())]),
        }
    }

    fn text(&self) -> String {
        let components = self.components.iter().map(|((name, version), edit)| {
            let text = web_at(version).replace("  version: \n", "").replace("name: web", &format!("name: c{name}"));
            text.replace("component: v", &format!("edit: e{edit}, component: c{name}v"))
        });
        let sets = self
            .sets
            .iter()
            .map(|(name, value)| [set, sensitive_set][value % 2](&format!("s{name}"), &format!("password: p{value}")));
        let applications = self.applications.iter().map(|(name, Application { component, pin, set, is_optional })| {
            let pin = if pin.is_empty() { String::new() } else { format!("version: '{pin}', ") };
            let values =
                format!("values: {{version: 1}}, valuesFrom: [{{parameterSet: s{set}, optional: {is_optional}}}]");
            application(&format!("a{name}"), &format!("componentName: c{component}, {pin}{values}"))
        });
        Vec::from_iter(components.chain(sets).chain(applications).chain([set("always", "")])).join("---\n")
    }

    /// With no store at all. Nothing if it does not render.
    fn manifests(&self) -> Option<BTreeMap<String, String>> {
        let inputs = render::read(self.text().as_bytes(), &Default::default()).inputs;
        let render = |name: String| {
            let outcome = render::preview(&inputs, &Options { application: Some(name.clone()), ..Options::default() });
            Some((name, outcome.manifests?.into_yaml()))
        };
        self.applications.keys().map(|name| render(format!("a{name}"))).collect()
    }
}

fn served(client: &Client, namespace: &str) -> BTreeMap<String, String> {
    let path = format!("/v1/namespaces/{namespace}/applications");
    let names = column(&client.json(&path), "name");
    let names = names.as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned());
    names.map(|name| (name.clone(), client.get(&format!("{path}/{name}/manifests")).expect(200).text())).collect()
}

fn every_commit_leaves_what_an_empty_server_would_make_of_it(backend: Backend) {
    let app = TestApp::start(backend);
    let (mut random, mut refused, mut pruned) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[13; 32]), 0, 0);
    for history in 0..HISTORIES {
        let apply = |namespace: &str, text: String| {
            app.post(
                &format!("/v1/apply?namespace={namespace}&owner={namespace}&prune=true&allowMassDelete=true&accept=republished"),
                text,
            )
        };
        let components = BTreeMap::from([((0, "1.0.0"), 0), ((0, "1.0.1"), 0), ((1, "1.0.0"), 0)]);
        let applications =
            BTreeMap::from([(0, Application { component: 0, pin: PINS[history % 5], set: 0, is_optional: true })]);
        let mut commits = vec![Repository { components, sets: BTreeMap::from([(0, 0), (1, 1)]), applications }];
        let namespace = format!("h{history}");
        apply(&namespace, commits[0].text()).expect(200);

        for _ in 0..COMMITS {
            let mut next = commits[commits.len() - 1].clone();
            (0..random.random_range(1..4)).for_each(|_| next.change(&mut random, &commits));
            let answer = apply(&namespace, next.text());
            let context = format!("history {history}: {}\n{}", answer.text(), next.text());
            assert_eq!(answer.status == 200, next.manifests().is_some(), "{context}");
            pruned += answer.text().matches("\"deleted\"").count();
            if answer.status == 200 {
                commits.push(next)
            } else {
                refused += 1
            }
            assert_eq!(Some(served(&app, &namespace)), commits[commits.len() - 1].manifests(), "{context}");
        }
        // The render with no store stands for an empty server, as this shows.
        if history % 10 > 0 {
            continue;
        }
        let fresh = format!("fresh{history}");
        apply(&fresh, commits[commits.len() - 1].text()).expect(200);
        assert_eq!(served(&app, &fresh), served(&app, &namespace));
    }
    assert!(refused > 30 && pruned > 200, "{refused} refused, {pruned} pruned");
    app.database.verify(&[]).unwrap();
}
