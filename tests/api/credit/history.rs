//! Who changed what over several records, what waits behind a hold, and since when an image runs.

use serde_json::{Value, json};

use super::{prod, web, write_as};
use crate::fleet::commands::run_with;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_diff_over_several_records_says_who_changed_each_field,
    a_hold_lists_every_write_that_waits,
    a_search_says_when_the_image_came,
);

fn a_diff_over_several_records_says_who_changed_each_field(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&web("'${{ values }}'"), &prod(&["a: p", "b: p", "c: p", "gone: p"]), &shop_application()]);
    write_as(&app, "Zoe", &[&prod(&["a: q", "b: q", "c: p", "gone: p"])]);
    write_as(&app, "Ada", &[&prod(&["a: q", "b: r", "c: p"])]);
    write_as(&app, "Bob", &[&prod(&["# Why.", "a: q", "b: r", "c: p"])]);
    write_as(&app, "Eve", &[&prod(&["a: q", "b: r", "c: p", "new: p"])]);
    let changers = || {
        let diff = app.json(&format!("{SHOP}/renders/5/diff?from=1"));
        let changer = |it: &Value| (it["path"].as_str().unwrap().to_owned(), it["changedBy"]["author"].clone());
        Value::Object(diff["objects"][0]["fields"].as_array().unwrap().iter().map(changer).collect())
    };
    assert_eq!(changers(), json!({"data.a": "Zoe", "data.b": "Ada", "data.gone": "Ada", "data.new": "Eve"}));
    let (said, _) = run_with(&app, "diff --application team/shop --from 1", "", 1);
    assert!(said.contains("# ConfigMap/web data.b: record 3, by Ada (admin) at "), "{said}");
    let page = app.get("/applications/team/shop/diff?from=1").expect(200).text();
    assert_eq!(page.matches("in #3, by ").count(), 2, "{page}");

    // Nobody can tell any more whether it was Zoe or Ada.
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/2").expect(204);
    assert_eq!(changers(), json!({"data.a": null, "data.b": null, "data.gone": null, "data.new": "Eve"}));
}

fn a_hold_lists_every_write_that_waits(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    write_as(&app, "Zoe", &[&prod(&["version: bad"])]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    write_as(&app, "Ada", &[&prod(&["version: fixed"])]);
    write_as(&app, "Bob", &[&prod(&["# Why.", "version: fixed"])]);

    let writes = &app.json(&format!("{SHOP}/history"))["waiting"][0]["writes"];
    assert_eq!(
        [column(writes, "revision"), column(writes, "author")],
        [json!([2, 3, 4]), json!(["Zoe", "Ada", "Bob"])]
    );
    let (said, _) = run_with(&app, "history team/shop", "", 0);
    let page = app.get("/applications/team/shop").expect(200).text();
    for (from, author) in (1..).zip(["Zoe", "Ada", "Bob"]) {
        let step = format!("ParameterSet/prod {from}→{}", from + 1);
        assert!(
            said.split("WAITING").nth(1).unwrap().lines().any(|it| it.starts_with(&step) && it.contains(author)),
            "{said}"
        );
        assert!(page.contains(&format!("by {author}")), "{page}");
    }
}

fn a_search_says_when_the_image_came(backend: Backend) {
    let app = TestApp::start(backend);
    for (image, label) in [("nginx:1", "a"), ("nginx:2", "a"), ("nginx:2", "b"), ("nginx:1", "b"), ("nginx:1", "c")] {
        let values = format!("values: {{image: '{image}'}}, patches: [{{path: metadata.labels.l, value: {label}}}]");
        app.apply(&[crate::fleet::POD, &application("shop", &format!("componentName: pod, {values}"))]);
    }
    for question in ["image=nginx", "kind=Deployment"] {
        let found = app.json(&format!("/v1/objects?{question}&since=2000-01-01T00:00:00Z"));
        let made = column(&found, "from");
        assert_eq!(column(&found, "since"), json!([made[0], made[1], made[1], made[3], made[3]]), "{question}");
        assert_eq!(column(&app.json(&format!("/v1/objects?{question}")), "since"), json!([made[3]]));
    }
}
