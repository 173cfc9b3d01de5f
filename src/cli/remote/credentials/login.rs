//! `manifestry login` and `manifestry logout`

use std::env;
use std::process::{Command, Stdio};

use ureq::http::Method;

use super::sessions::SessionFile;
use super::{exchange, listener};
use crate::cli::diagnostics::printable;
use crate::cli::remote::client::{Client, ClientArgs, Query};
use crate::cli::{Failure, print};
use manifestry_engine::model::Name;
use manifestry_server::service::{Attempt, outbound};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The issuer to sign in at, if the server has several
    #[arg(long, value_parser = Name::parse)]
    issuer: Option<Name>,
    /// Only print the address to open
    #[arg(long)]
    no_browser: bool,
    /// The port of 127.0.0.1 to which the browser comes back; by default, any that is free
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    client: ClientArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct LogoutArgs {
    #[command(flatten)]
    client: ClientArgs,
}

pub(in crate::cli) fn log_in(args: &Args) -> Result<(), Failure> {
    let client = args.client.client()?;
    if !outbound::is_private_channel(&client.url("/", &Query::default())?) {
        return Err(Failure::Usage("signing in needs an https:// --server, unless it is on loopback".into()));
    }
    let issuer = choose(&client, args.issuer.as_ref())?;
    let Attempt { state, verifier, challenge } = Attempt::random();
    let (port, codes) = listener::listen(args.port.unwrap_or(0), &state)
        .map_err(|error| Failure::Other(format!("cannot listen on 127.0.0.1: {error}")))?;
    let query =
        Query::default().with("port", &Some(port)).with("state", &Some(state)).with("challenge", &Some(challenge));
    let address = outbound::without_credentials(&client.url(&format!("/sign-in/{issuer}"), &query)?.to_string());
    print(format!("To sign in, open {address}\n").as_bytes())?;
    if !args.no_browser {
        open(&address);
    }

    let code = codes.recv_timeout(client.timeout());
    let code = code.map_err(|_| Failure::Other("the browser did not come back within --timeout".into()))?;
    let code =
        code.ok_or_else(|| Failure::Other(format!("{issuer} did not sign you in; the server's log has its reason")))?;
    let session = exchange(&client, &issuer, &[("code", &code), ("verifier", &verifier)]);
    let session = session.map_err(|problem| client.failure(problem))?;
    SessionFile::create(client.server()).and_then(|mut file| file.write(&session)).map_err(Failure::Other)?;
    if client.has_token() {
        client.diagnostics.note("commands use the session only while MANIFESTRY_TOKEN and --token are not set");
    }
    let end = if session.refresh_token.is_none() { format!(" until {}", session.expires_at) } else { String::new() };
    print(format!("Signed in as {}{end}\n", printable(&session.actor)).as_bytes())
}

pub(in crate::cli) fn log_out(args: &LogoutArgs) -> Result<(), Failure> {
    let had_session = SessionFile::remove(args.client.client()?.server()).map_err(Failure::Other)?;
    print(if had_session { b"Signed out\n" } else { b"There was no session with this server\n" })
}

fn choose(client: &Client<'_>, wanted: Option<&Name>) -> Result<Name, Failure> {
    let issuers: Vec<Name> =
        client.ask_anonymously(&Method::GET, "/sign-in.json", b"").map_err(|it| client.failure(it))?;
    match (wanted, &issuers[..]) {
        (_, []) => Err(Failure::Other("this server has no issuer with `signIn`; use a token".into())),
        (Some(wanted), _) if issuers.contains(wanted) => Ok(wanted.clone()),
        (None, [only]) => Ok(only.clone()),
        _ => {
            let names = Vec::from_iter(issuers.iter().map(Name::as_str));
            Err(Failure::Usage(format!("give --issuer one of {}", names.join(", "))))
        }
    }
}

/// The address has been printed, so it does not matter if this fails.
fn open(address: &str) {
    let (program, first): (_, &[&str]) = match (env::var_os("BROWSER").filter(|it| !it.is_empty()), env::consts::OS) {
        (Some(browser), _) => (browser, &[]),
        (None, "macos") => ("open".into(), &[]),
        (None, "windows") => ("rundll32".into(), &["url.dll,FileProtocolHandler"]),
        (None, _) => ("xdg-open".into(), &[]),
    };
    let mut browser = Command::new(program);
    browser.args(first).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    drop(browser.spawn());
}
