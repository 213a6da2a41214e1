//! Runs the binary with an empty home, and with every address that it could ask pointed at a mock.

use std::collections::BTreeMap;
use std::fs::{Permissions, create_dir, set_permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::cloud::{MockStore, Received, Reply, SECRET, Server};
use crate::support::{Run, Scratch};

pub struct Session {
    pub store: MockStore,
    /// Stands for every service that gives credentials, the metadata addresses among them.
    pub issuer: Server,
    pub home: Scratch,
    pub variables: BTreeMap<&'static str, String>,
    flags: String,
}

impl Session {
    /// It has no credentials yet. The store holds `data/a.csv`.
    pub fn new(
        store: MockStore,
        issue: impl Fn(&Received) -> Reply + Send + Sync + 'static,
    ) -> Self {
        store.put("data/a.csv", "1\n2\n");
        let issuer = Server::start(issue);
        let home = Scratch::new();
        // A `credential_process` is run by the shell.
        create_dir(home.path("bin")).unwrap();
        symlink("/bin/sh", home.path("bin/sh")).unwrap();
        let url = store.server.url();
        let mut variables = BTreeMap::from([
            ("HOME", home.path("").display().to_string()),
            ("PATH", home.path("bin").display().to_string()),
            ("AWS_EC2_METADATA_DISABLED", "true".into()),
            ("AWS_ENDPOINT_URL", url.clone()),
            ("AZURE_STORAGE_SERVICE_ENDPOINT", format!("{url}/invented")),
            ("GCE_METADATA_HOST", issuer.url().replace("http://", "")),
        ]);
        for name in [
            "AWS_EC2_METADATA_SERVICE_ENDPOINT",
            "AWS_ENDPOINT_URL_SIGNIN",
            "AWS_ENDPOINT_URL_STS",
            "AWS_ENDPOINT_URL_SSO",
            "AWS_ENDPOINT_URL_SSO_OIDC",
            "AZURE_AUTHORITY_HOST",
        ] {
            variables.insert(name, issuer.url());
        }
        let flags = format!(
            "--conf spark.hadoop.fs.gs.storage.root.url={url} \
             --conf spark.hadoop.fs.gs.token.server.url={0}/token \
             --conf spark.hadoop.fs.azure.account.oauth2.msi.endpoint={0}/identity",
            issuer.url()
        );
        Self {
            store,
            issuer,
            home,
            variables,
            flags,
        }
    }

    /// With the store's own variables, and an issuer that has nothing to give.
    pub fn logged_in(store: MockStore) -> Self {
        let mut session = Self::new(store, |_| Reply::new(404, ""));
        session.variables.extend(session.store.variables.clone());
        session.set("GOOGLE_OAUTH_ACCESS_TOKEN", SECRET);
        session
    }

    pub fn set(&mut self, name: &'static str, value: &str) {
        self.variables.insert(name, self.spelled_out(value));
    }

    pub fn write(&self, path: &str, text: &str) {
        self.home.write(path, self.spelled_out(text));
    }

    /// A shell script on the `PATH`.
    pub fn program(&self, name: &str, script: &str) {
        let path = format!("bin/{name}");
        self.write(&path, &format!("#!/bin/sh\n{script}\n"));
        set_permissions(self.home.path(&path), Permissions::from_mode(0o755)).unwrap();
    }

    /// The arguments for a command on the store's `data`. `$KEY` stands for `--conf spark.hadoop.fs`.
    pub fn arguments(&self, command: &str, flags: &str) -> String {
        let text = format!("{command} {}/data {} {flags}", self.store.root, self.flags);
        self.spelled_out(&text.replace("$KEY", "--conf spark.hadoop.fs"))
    }

    #[track_caller]
    pub fn run(&self, command: &str, flags: &str) -> Run {
        self.run_with(&self.arguments(command, flags))
    }

    /// On another path of the store.
    #[track_caller]
    pub fn run_on(&self, path: &str, command: &str) -> Run {
        self.run_with(&format!(
            "{command} {}/{path} {}",
            self.store.root, self.flags
        ))
    }

    /// Whatever the outcome, the output must not hold the secret.
    #[track_caller]
    fn run_with(&self, arguments: &str) -> Run {
        let mut command = self.home.command(arguments);
        let run = Run::of(command.env_clear().envs(&self.variables), b"");
        assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
        run
    }

    /// Asserts that a plan is made, and gives the last request that the store had.
    #[track_caller]
    pub fn plans(&self, flags: &str) -> Received {
        let run = self.run("plan", flags);
        assert_eq!(run.status, 0, "{run:?}");
        self.store.server.received().pop().unwrap()
    }

    #[track_caller]
    pub fn fails(&self, flags: &str, cause: &str) {
        self.run("plan", flags).fails(2, cause);
    }

    fn spelled_out(&self, text: &str) -> String {
        text.replace("$SECRET", SECRET)
            .replace("$ISSUER", &self.issuer.url())
            .replace("$HOME", self.home.path("").to_str().unwrap())
    }
}
