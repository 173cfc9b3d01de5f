//! Bash in a home folder of its own, where `manifestry` is our binary and talks to one server.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::Client;

pub struct Shell {
    home: TempDir,
    variables: Vec<(String, String)>,
}

impl Shell {
    pub fn new(client: &Client) -> Shell {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("bin")).unwrap();
        let binaries = Path::new(env!("CARGO_BIN_EXE_manifestry")).parent().unwrap().display();
        let (folder, others) = (home.path().display().to_string(), std::env::var("PATH").unwrap());
        let mut shell = Shell { home, variables: Vec::new() };
        shell.set("PATH", &format!("{folder}/bin:{binaries}:{others}")).set("HOME", &folder).set("TMPDIR", &folder);
        shell.set("MANIFESTRY_SERVER", &client.url).set("MANIFESTRY_TOKEN", client.token.as_deref().unwrap());
        shell
    }

    pub fn set(&mut self, variable: &str, value: &str) -> &mut Shell {
        self.variables.push((variable.into(), value.into()));
        self
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::write(self.home.path().join(file), text).unwrap();
    }

    /// Puts a script in the place of a program.
    pub fn stand_in(&self, program: &str, script: &str) {
        self.write(&format!("bin/{program}"), &format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(self.home.path().join("bin").join(program), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Its stdout, or else its exit status and all that it printed.
    pub fn try_run(&self, script: &str) -> Result<String, (i32, String)> {
        let mut command = Command::new("bash");
        command.args(["-eo", "pipefail", "-c", script]).current_dir(self.home.path());
        let output = command.env_clear().envs(self.variables.clone()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if output.status.success() { Ok(stdout) } else { Err((output.status.code().unwrap(), stdout + &stderr)) }
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        match self.try_run(script) {
            Ok(stdout) => stdout,
            Err((status, printed)) => panic!("`{script}` exited with {status}:\n{printed}"),
        }
    }
}

/// The `sh` blocks of a page.
pub fn blocks(page: &str) -> Vec<&str> {
    page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

/// Says so if it is not.
pub fn is_installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    if !found {
        let note = format!("{program} is not installed, so it is left out\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    found
}
