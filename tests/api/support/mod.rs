mod app;
pub mod certificates;
pub mod chain;
pub mod charts;
mod client;
mod database;
pub mod documents;
pub mod history;
pub mod issuer;
pub mod keys;
pub mod lock;
pub mod receiver;
#[cfg(unix)]
pub mod shell;
pub mod spec;

pub use app::TestApp;
pub use client::{Answer, Client};
pub use database::{Backend, TestDatabase};

/// Makes the tests `NAME::sqlite` and `NAME::postgres` of each `fn NAME(Backend)`.
///
/// Without `MANIFESTRY_TEST_POSTGRES`, the second kind does nothing, and the run says "skipping the Postgres tests".
macro_rules! on_both_databases {
    ($($name:ident),* $(,)?) => {
        $(mod $name {
            use crate::support::Backend;

            #[test]
            fn sqlite() {
                super::$name(Backend::Sqlite);
            }

            #[test]
            fn postgres() {
                if let Some(backend) = Backend::postgres() {
                    super::$name(backend);
                }
            }
        })*
    };
}
