//! Finds a token for GCS. The first way that is set up is the only one tried, so its failure is what the user sees.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::account::{self, KINDS, READ_ONLY, Token, WHOLE_PLATFORM};
use crate::input::stores::access::Access;
use crate::input::stores::given::{
    cannot_follow, first_variable, hadoop_key, home_file, is_true, key_store_note, variable,
};
use crate::input::stores::objects::{Expiring, Issuers, read_secret_file};
use crate::spark::settings::HADOOP_PREFIX;

const NONE_FOUND: &str = "no credentials for GCS were found. Run gcloud auth login, name a service account's file in \
    GOOGLE_APPLICATION_CREDENTIALS, or give spark.hadoop.fs.gs.auth.service.account.json.keyfile in the settings. Add \
    --instance-credentials on a machine in Google Cloud, or --anonymous for a public bucket";

const KEY_FILE: &str = "service.account.json.keyfile";
const FEDERATION_FILE: &str = "workload.identity.federation.credential.config.file";

/// How the keys start that pick an identity in ways that need the JVM, or the job's user.
const NOT_FOLLOWED: [&str; 2] = [
    "fs.gs.auth.impersonation.service.account.for.",
    "fs.gs.delegation.token.binding",
];
/// The same, in the connector's 2.x, which has no `fs.gs.auth.type`.
const NOT_FOLLOWED_WITHOUT_TYPE: [&str; 2] =
    ["access.token.provider.impl", "service.account.keyfile"];

pub struct CredentialSearch {
    pub access: Access,
    pub issuers: Issuers,
}

impl CredentialSearch {
    /// `None` where requests go without one.
    pub fn find(&self) -> Result<Expiring<Option<String>>> {
        let kind = self.key("type").map(|kind| kind.to_ascii_uppercase());
        if self.access.is_anonymous
            || kind.as_deref() == Some("UNAUTHENTICATED")
            || is_true(self.key("null.enable")) == Some(true)
        {
            return Ok(Expiring::lasting(None));
        }
        self.refuse_what_is_not_followed()?;
        let Some(other) = self.key("impersonation.service.account") else {
            return Ok(self.token(kind.as_deref(), READ_ONLY)?.map(Some));
        };
        let own = self.token(kind.as_deref(), WHOLE_PLATFORM)?;
        let token = account::impersonate(&self.issuers, own, &other);
        let token = token.context("fs.gs.auth.impersonation.service.account gives no token")?;
        Ok(token.map(Some))
    }

    fn refuse_what_is_not_followed(&self) -> Result<()> {
        let settings = &self.access.settings;
        let names = settings.other_conf().keys();
        for name in names.filter_map(|name| name.strip_prefix(HADOOP_PREFIX)) {
            let is_not_followed = NOT_FOLLOWED.iter().any(|start| name.starts_with(start));
            ensure!(
                !is_not_followed || hadoop_key(settings, name).is_none(),
                cannot_follow(name)
            );
        }
        Ok(())
    }

    /// Mirrors `HadoopCredentialsConfiguration.getCredentials`. `kind` is `fs.gs.auth.type`.
    fn token(&self, kind: Option<&str>, scope: &str) -> Result<Token> {
        let Some(kind) = kind else {
            let token = self.of_settings(scope)?;
            return token.map_or_else(|| self.of_environment(scope), Ok);
        };
        let token = match kind {
            "SERVICE_ACCOUNT_JSON_KEYFILE" => self.of_file_in(KEY_FILE, scope)?,
            "WORKLOAD_IDENTITY_FEDERATION_CREDENTIAL_CONFIG_FILE" => {
                self.of_file_in(FEDERATION_FILE, scope)?
            }
            "USER_CREDENTIALS" => self.of_keys(self.user(), scope)?,
            "APPLICATION_DEFAULT" => Some(self.of_environment(scope)?),
            "COMPUTE_ENGINE" => {
                ensure!(
                    self.access.asks_instance,
                    "fs.gs.auth.type is COMPUTE_ENGINE. Allow that with --instance-credentials, or to use other \
                     credentials, give --conf spark.hadoop.fs.gs.auth.type="
                );
                Some(self.of_machine(scope)?)
            }
            _ => bail!(cannot_follow("fs.gs.auth.type")),
        };
        token.with_context(|| {
            format!("fs.gs.auth.type is {kind}, but the keys that go with that are not set")
        })
    }

    fn of_settings(&self, scope: &str) -> Result<Option<Token>> {
        for name in NOT_FOLLOWED_WITHOUT_TYPE {
            ensure!(
                self.key(name).is_none(),
                cannot_follow(&format!("fs.gs.auth.{name}"))
            );
        }
        for name in [KEY_FILE, FEDERATION_FILE] {
            if let Some(token) = self.of_file_in(name, scope)? {
                return Ok(Some(token));
            }
        }
        self.of_keys(self.service_account()?.or_else(|| self.user()), scope)
    }

    fn of_environment(&self, scope: &str) -> Result<Token> {
        let ready = first_variable(&["CLOUDSDK_AUTH_ACCESS_TOKEN", "GOOGLE_OAUTH_ACCESS_TOKEN"]);
        if let Some(token) = ready {
            return Ok(Expiring::lasting(token));
        }
        if let Some(path) = variable("GOOGLE_APPLICATION_CREDENTIALS") {
            let what = "the file in GOOGLE_APPLICATION_CREDENTIALS";
            return self.of_file(Path::new(&path), what, scope);
        }
        if let Some(path) = gcloud_login() {
            return self.of_file(&path, "gcloud's login", scope);
        }
        let note = key_store_note(&self.access.settings);
        ensure!(self.access.asks_instance, "{NONE_FOUND}{note}");
        self.of_machine(scope)
    }

    fn of_machine(&self, scope: &str) -> Result<Token> {
        account::of_machine(&self.issuers, scope).context("this machine gives no token")
    }

    /// The connector takes each of these keys under two prefixes.
    fn key(&self, name: &str) -> Option<String> {
        let settings = &self.access.settings;
        hadoop_key(settings, &format!("fs.gs.auth.{name}"))
            .or_else(|| hadoop_key(settings, &format!("google.cloud.auth.{name}")))
    }

    fn service_account(&self) -> Result<Option<Value>> {
        let Some(private_key) = self.key("service.account.private.key") else {
            return Ok(None);
        };
        let email = self.key("service.account.email");
        Ok(Some(json!({
            "type": "service_account",
            "client_email": email.context("fs.gs.auth.service.account.email is not set")?,
            "private_key": private_key.replace("\\n", "\n"),
        })))
    }

    fn user(&self) -> Option<Value> {
        Some(json!({
            "type": "authorized_user",
            "client_id": self.key("client.id")?,
            "client_secret": self.key("client.secret")?,
            "refresh_token": self.key("refresh.token")?,
        }))
    }

    /// For an account that the settings spell out.
    fn of_keys(&self, account: Option<Value>, scope: &str) -> Result<Option<Token>> {
        let what = "the account in the fs.gs.auth settings";
        account
            .map(|account| self.of_account(account, what, scope))
            .transpose()
    }

    fn of_file_in(&self, key: &str, scope: &str) -> Result<Option<Token>> {
        let what = "the key file in the fs.gs.auth settings";
        self.key(key)
            .map(|path| self.of_file(Path::new(&path), what, scope))
            .transpose()
    }

    fn of_file(&self, path: &Path, what: &str, scope: &str) -> Result<Token> {
        // The parser's own words can quote a secret.
        let account: Value =
            serde_json::from_str(&read_secret_file(path, what)?).unwrap_or_default();
        ensure!(
            KINDS.iter().any(|kind| account["type"] == *kind),
            "{what} is not the JSON of a service account, a user or an external account"
        );
        self.of_account(account, what, scope)
    }

    fn of_account(&self, mut account: Value, what: &str, scope: &str) -> Result<Token> {
        if let Some(url) = hadoop_key(&self.access.settings, "fs.gs.token.server.url") {
            account["token_uri"] = url.into();
        }
        let token = account::of_json(&self.issuers, &account, scope);
        token.with_context(|| format!("{what} gives no token"))
    }
}

/// The file of `gcloud auth application-default login`, or else that of `gcloud auth login`. gcloud itself is not
/// run, because it asks the metadata address whether it is on a machine of Google's.
fn gcloud_login() -> Option<PathBuf> {
    let folder = variable("CLOUDSDK_CONFIG")
        .map(PathBuf::from)
        .or_else(|| Some(Path::new(&variable("APPDATA")?).join("gcloud")))
        .or_else(|| home_file(".config/gcloud"))?;
    let for_applications = folder.join("application_default_credentials.json");
    if for_applications.exists() {
        return Some(for_applications);
    }
    let account = variable("CLOUDSDK_CORE_ACCOUNT").or_else(|| active_account(&folder))?;
    let login = folder.join(format!("legacy_credentials/{account}/adc.json"));
    login.exists().then_some(login)
}

fn active_account(folder: &Path) -> Option<String> {
    let name = variable("CLOUDSDK_ACTIVE_CONFIG_NAME")
        .or_else(|| fs::read_to_string(folder.join("active_config")).ok())
        .unwrap_or_else(|| "default".into());
    let path = folder.join(format!("configurations/config_{}", name.trim()));
    let text = fs::read_to_string(path).ok()?;
    let mut entries = text.lines().filter_map(|line| line.split_once('='));
    let (_, account) = entries.find(|(name, _)| name.trim() == "account")?;
    Some(account.trim().to_owned())
}
