//! The `--database` flag.

use super::Failure;
use manifestry_server::store::DatabaseUrl;

#[derive(clap::Args)]
pub(super) struct DatabaseArg {
    /// sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME
    #[arg(
        long,
        env = "MANIFESTRY_DATABASE",
        hide_env_values = true,
        default_value = "sqlite://manifestry.db",
        value_name = "URL"
    )]
    database: String,
}

impl DatabaseArg {
    /// Not left to clap, which would repeat a malformed URL, with its password.
    pub fn url(&self) -> Result<DatabaseUrl, Failure> {
        self.database.parse().map_err(Failure::Usage)
    }
}
