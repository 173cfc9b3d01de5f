//! The pages while their database is gone.

use super::scenes::encoded;
use super::{assert_reads, crawl};
use crate::support::documents::*;
use crate::support::receiver::eventually;
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(every_page_says_that_the_database_is_gone_until_it_is_back);

/// Runs `work` while Postgres lets nobody into the app's database, or while SQLite's file lacks its log.
pub fn without_database(app: &TestApp, work: impl FnOnce()) {
    if app.database.backend == Backend::Sqlite {
        app.database.execute("ALTER TABLE events RENAME TO gone");
        work();
        return app.database.execute("ALTER TABLE gone RENAME TO events");
    }
    let name = app.database.texts("SELECT current_database()::text").remove(0);
    let outside = TestDatabase::new(app.database.backend);
    outside.execute(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false"));
    outside.execute(&format!(
        "SELECT pg_terminate_backend(pid, 10000)::text FROM pg_stat_activity
         WHERE datname = '{name}' AND backend_type = 'client backend'"
    ));
    work();
    outside.execute(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"));
}

fn every_page_says_that_the_database_is_gone_until_it_is_back(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let pages = crawl(&app);
    let token = encoded(app.token.as_ref().unwrap());
    let browser = app.with_token(None).with_header("Accept", "text/html");
    let signed_in = browser.with_header("Cookie", &format!("manifestry_token={token}"));
    without_database(&app, || {
        let reads = pages.keys().map(String::as_str).chain(["/nowhere"]).map(|path| signed_in.get(path));
        let forms = [browser.post("/sign-in", format!("token={token}")), signed_in.post("/playground", "documents=")];
        for page in reads.chain(forms).map(|page| page.expect(503)) {
            assert_reads(
                &page.text(),
                &["Try again in a moment", "the database is unavailable", "Request", "Try again"],
            );
            assert_eq!([page.header("retry-after"), page.header("x-frame-options")], ["1", "DENY"]);
            assert!(page.headers.get("set-cookie").is_none(), "{}", page.request);
        }
        browser.get("/").expect(401);
        browser.get("/assets/pages.css").expect(200);
        browser.get("/docs/").expect(200);
        signed_in.post("/sign-out", "").expect(303);
    });
    for path in pages.keys() {
        eventually(|| (signed_in.get(path).status == 200).then_some(()));
    }
}
