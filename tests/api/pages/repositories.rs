//! The pages of a GitOps repository, and of what one write did to the fleet.

use super::scenes::{self, SECRET, encoded};
use super::violations::{binding, policy};
use super::{assert_reads, links, page_with, words};
use crate::repositories::checkout::shell;
use crate::support::documents::*;
use crate::support::shell::Shell;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_repository_shows_its_clusters_and_which_application_made_which,
    a_commit_shows_its_effect_on_every_cluster,
    an_owners_commits_are_paged_and_end_where_it_gave_an_application_away,
    any_write_shows_its_effect_but_only_what_the_reader_may_see,
);

pub const REPOSITORY: &str = "/repositories/example-com-acme-deploy";

/// Applies the three commits of `repository.sh`.
pub fn applied(client: &Client) -> Shell {
    let shell = shell(client);
    shell.run(include_str!("repository.sh"));
    shell
}

/// The page of the commit that `revision` names.
fn commit(client: &Client, shell: &Shell, revision: &str) -> String {
    let id = shell.run(&format!("git -C repo rev-parse {revision}"));
    client.get(&format!("/changes?commit={}", &id[3..12])).expect(303).header("location").into()
}

/// The names in a tree, with brackets around each level.
fn tree(client: &Client, path: &str) -> String {
    let html = page_with(client, path, &[]);
    let part = regex::Regex::new(r#"</?ul>|class="title"[^>]*>([^<]*)|>(\d+ applications? in \w+)<"#).unwrap();
    let parts = part.captures_iter(html.split_once(r#"class="tree""#).unwrap().1).map(|it| match &it[0] {
        "<ul>" => "(",
        "</ul>" => ")",
        _ => it.get(1).or(it.get(2)).unwrap().as_str(),
    });
    Vec::from_iter(parts).join(" ").strip_suffix(" )").unwrap().into()
}

fn a_repository_shows_its_clusters_and_which_application_made_which(backend: Backend) {
    let app = TestApp::start(backend);
    app.try_apply("&owner=documents", &[WEB, &set("prod", "version: 1"), &shop_application()]).expect(200);
    page_with(&app, "/repositories", &["None yet"]);
    applied(&app);
    page_with(
        &app,
        "/repositories",
        &["example-com-acme-deploy", "edge", "prod", "staging", "15 applications", "Release checkout"],
    );
    let clusters =
        ["edge 1 application Upgrade the proxy", "prod 7 applications Release checkout", "staging 7 applications"];
    page_with(&app, REPOSITORY, &clusters);

    let (prod, edge) = (format!("{REPOSITORY}/clusters/prod"), format!("{REPOSITORY}/clusters/edge"));
    assert_eq!(
        tree(&app, &prod),
        "root ( platform ( 1 application in edge gateway ) shop ( catalog checkout search ) )"
    );
    assert_eq!(tree(&app, &format!("{prod}?below=shop")), "shop ( catalog checkout search )");
    page_with(&app, &edge, &["cache #2 made by prod / platform"]);
    let own = page_with(&app, "/applications/prod/shop", &["From example-com-acme-deploy", "Made by prod / root"]);
    assert!(links(&own).contains(&format!("{prod}?below=shop")));
    page_with(&app, "/?q=shop&namespace=prod", &["1 in all"]);
    for absent in ["/repositories/documents", &format!("{REPOSITORY}/clusters/team"), &format!("{prod}?below=cache")] {
        app.get(absent).expect(404);
    }

    let reader = app.token("edge", "edge", "read");
    assert!(!page_with(&reader, "/repositories", &["edge", "1 application"]).contains("staging"));
    assert!(!links(&page_with(&reader, &edge, &["made by prod / platform"])).iter().any(|it| it.contains("prod")));
    reader.get(&prod).expect(404);
    app.token("team", "team", "read").get(REPOSITORY).expect(404);

    app.apply(&[
        &policy("small", &[("object.spec.template.spec.containers[0].resources.limits.memory == '1Mi'", "no")]),
        &binding("small", "Warn"),
    ]);
    page_with(&reader, "/violations", &["Deployment cache", "limits.memory", "charts/web/values.yaml:1"]);
}

fn a_commit_shows_its_effect_on_every_cluster(backend: Backend) {
    let app = TestApp::start(backend);
    let shell = applied(&app);
    let page = |revision, expected: &[&str]| page_with(&app, &commit(&app, &shell, revision), expected);
    page(
        "HEAD~2",
        &[
            "Describe the repository",
            "Ada",
            "It reached 15 applications 15 added",
            "added registry.example.com/cache:7.0.1",
        ],
    );
    let shared = page(
        "HEAD~",
        &["It reached 9 applications", "proxy:1.27.0 → 1.28.2", "and 5 more", "− memory: 256Mi + memory: 512Mi"],
    );
    assert_eq!(shared.matches("512Mi").count(), 1);
    let release =
        page("HEAD", &["It reached 2 applications", "checkout:1.9.0 → 1.10.0", "Secret keys", "(secret, changed)"]);
    assert!(!release.contains(SECRET) && links(&release).contains(&"/applications/prod/checkout/diff?to=3".into()));

    let edit = |script: &str| {
        shell.run(&format!("cd repo; sed -i.old '{script}' charts/group/shop-staging.yaml; rm charts/group/*.old; commit Ada Edit; manifestry apply"))
    };
    edit("s/^search/finder/");
    page(
        "HEAD",
        &["1 added 1 removed", "finder added", "search removed", "removed registry.example.com/search:0.18.4"],
    );
    edit("s/tag: 3.2.0/tug: 3.2.0/");
    assert!(!page("HEAD", &["catalog does not render"]).contains("removed</span>"));
    page_with(&app, REPOSITORY, &["staging 7 applications 1 not rendered"]);

    let commits = [
        "Edit",
        "staging / catalog",
        "Edit",
        "staging / search",
        "Release checkout",
        "Upgrade",
        "and 5 more",
        "Describe",
        "5 in all",
    ];
    page_with(&app, &format!("{REPOSITORY}/commits"), &commits);
    let reader = app.token("edge", "edge", "read");
    assert!(
        !page_with(&reader, &format!("{REPOSITORY}/commits"), &["Upgrade", "Describe", "2 in all"]).contains("staging")
    );
    let own = page_with(&reader, &commit(&reader, &shell, "HEAD~3"), &["It reached 1 application", "cache"]);
    assert!(!own.contains("checkout"));
    reader.get(&commit(&app, &shell, "HEAD")).expect(404);
}

fn an_owners_commits_are_paged_and_end_where_it_gave_an_application_away(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB]);
    let apply = |query: &str, name: &str, label: &str, version: usize| {
        let document = application(name, &format!("componentName: web, values: {{version: {version}}}"));
        app.try_apply(
            &format!("&{query}"),
            &[&document.replace("{name:", &format!("{{labels: {{manifestry/{label}}}, name:"))],
        )
        .expect(200);
    };
    apply("owner=ours&message=step-0.", "root", "root: 'true'", 0);
    // These two made each other.
    for step in 1..=52 {
        let (name, label) = if step % 26 == 0 { ("egg", "made-by: hen") } else { ("hen", "made-by: egg") };
        apply(&format!("owner=ours&message=step-{step}."), name, label, step);
    }
    assert_eq!(tree(&app, "/repositories/ours/clusters/team"), "root egg ( hen ( ) )");
    app.delete("/v1/namespaces/team/applications/egg?message=step-53.").expect(204);
    apply("owner=theirs&adopt=true&message=adopted", "hen", "root: 'true'", 99);
    apply("owner=theirs&message=reused", "egg", "made-by: hen", 99);

    let first = page_with(&app, "/repositories/ours/commits", &["step-53.", "team / egg", "step-4.", "1–50, and more"]);
    let second =
        page_with(&app, &links(first.split_once(r#"rel="next""#).unwrap().1)[0], &["step-3.", "step-0.", "of 54"]);
    assert_eq!([&first, &second].map(|html| html.matches("step-").count()), [50, 4]);
    page_with(&app, "/repositories/theirs/commits", &["reused", "adopted", "2 in all"]);
}

fn any_write_shows_its_effect_but_only_what_the_reader_may_see(backend: Backend) {
    let app = TestApp::start(backend);
    scenes::believable(&app);
    let change = |client: &Client, number: u32| {
        let record = page_with(client, &format!("{}/records/{number}", scenes::CHECKOUT), &["Whole change"]);
        links(&record).into_iter().find(|link| link.starts_with("/changes/")).unwrap()
    };
    let path = change(&app, 4);
    page_with(
        &app,
        &path,
        &["Log only warnings", "It reached 4 applications", "component platform / web r2", "value: warn"],
    );
    let url = encoded("https://git.example.com/deploy/commit/E6702BD/?view=all");
    let found = app.get(&format!("/changes?commit={url}")).expect(303).header("location").to_owned();
    assert_eq!(words(&app.get(&found).text()), words(&app.get(&path).text()));
    page_with(&app, "/changes?commit=c", &["Release search", "Release storefront"]);
    page_with(&app, "/changes?commit=%25", &["No match", "a source that contains %"]);

    // That write changed only a component of another namespace.
    let reader = app.token("shopper", "shop", "read");
    let shown = page_with(&reader, &path, &["a namespace that you cannot read", "It reached 4 applications"]);
    assert!(!["Log only", "e6702bd", "platform"].iter().any(|hidden| shown.contains(hidden)));
    page_with(&reader, "/changes?commit=e6702bd", &["No match"]);
    reader.get("/changes?commit=19ae5c4").expect(303);
    assert!(!page_with(&reader, &change(&reader, 3), &["Rotate", "(secret, changed)"]).contains(SECRET));

    assert!(app.delete("/v1/namespaces/shop/parametersets/payment-keys/revisions/1").status < 300);
    assert_reads(&app.get(&change(&app, 3)).expect(200).text(), &["checkout erased, so not compared"]);
    for (path, status) in
        [("/changes/0", 404), ("/changes/18446744073709551615", 404), ("/changes/x", 400), ("/changes?commit=%00", 400)]
    {
        app.get(path).expect(status);
    }
}
