//! Finds a token for GCS. The first way that is set up is the only one tried, so its failure is what the user sees.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::account::{Account, READ_ONLY};
use crate::settings::Settings;
use crate::store::access::Access;
use crate::store::given::{first_variable, hadoop_key, home_file, is_true, variable};
use crate::store::http::{Client, Request};
use crate::store::objects::{Expiring, ask_for_token, read_secret_file};

const NONE_FOUND: &str = "no credentials for GCS were found. Run gcloud auth login, name a service account's file in \
    GOOGLE_APPLICATION_CREDENTIALS, or give spark.hadoop.fs.gs.auth.service.account.json.keyfile in the settings. Add \
    --instance-credentials on a machine in Google Cloud, or --anonymous for a public bucket";

/// `None` where requests go without one.
pub fn find(access: &Access, client: &Client) -> Result<Expiring<Option<String>>> {
    let settings = &access.settings;
    if access.is_anonymous
        || auth_key(settings, "type").as_deref() == Some("UNAUTHENTICATED")
        || is_true(auth_key(settings, "null.enable")) == Some(true)
    {
        return Ok(Expiring::lasting(None));
    }
    Ok(token(access, client)?.map(Some))
}

fn token(access: &Access, client: &Client) -> Result<Expiring<String>> {
    let settings = &access.settings;
    let keyfile = auth_key(settings, "service.account.json.keyfile").or_else(|| {
        auth_key(
            settings,
            "workload.identity.federation.credential.config.file",
        )
    });
    if let Some(path) = keyfile {
        return token_of_file(
            client,
            Path::new(&path),
            "the key file in the fs.gs.auth settings",
        );
    }
    if let Some(account) = account_of_settings(settings) {
        let token = account.token(client, READ_ONLY);
        return token.context("the account in the fs.gs.auth settings gives no token");
    }
    let ready = first_variable(&["CLOUDSDK_AUTH_ACCESS_TOKEN", "GOOGLE_OAUTH_ACCESS_TOKEN"]);
    if let Some(token) = ready {
        return Ok(Expiring::lasting(token));
    }
    if let Some(path) = variable("GOOGLE_APPLICATION_CREDENTIALS") {
        return token_of_file(
            client,
            Path::new(&path),
            "the file in GOOGLE_APPLICATION_CREDENTIALS",
        );
    }
    if let Some(path) = gcloud_login() {
        return token_of_file(client, &path, "gcloud's login");
    }
    ensure!(access.asks_instance, NONE_FOUND);
    let host = variable("GCE_METADATA_HOST").unwrap_or_else(|| "metadata.google.internal".into());
    let url = format!("http://{host}/computeMetadata/v1/instance/service-accounts/default/token");
    let request = Request::get(url).header("metadata-flavor", "Google");
    ask_for_token(client, &request).context("this machine gives no token")
}

/// The connector takes each of these keys under two prefixes.
fn auth_key(settings: &Settings, name: &str) -> Option<String> {
    hadoop_key(settings, &format!("fs.gs.auth.{name}"))
        .or_else(|| hadoop_key(settings, &format!("google.cloud.auth.{name}")))
}

fn account_of_settings(settings: &Settings) -> Option<Account> {
    let key = |name| auth_key(settings, name);
    let token_uri = hadoop_key(settings, "fs.gs.token.server.url");
    if let Some(private_key) = key("service.account.private.key") {
        return Some(Account::Service {
            client_email: key("service.account.email")?,
            private_key: private_key.replace("\\n", "\n"),
            token_uri,
        });
    }
    Some(Account::User {
        client_id: key("client.id")?,
        client_secret: key("client.secret")?,
        refresh_token: key("refresh.token")?,
        token_uri,
    })
}

fn token_of_file(client: &Client, path: &Path, what: &str) -> Result<Expiring<String>> {
    // The parser's own words can quote a secret.
    let account: Account = serde_json::from_str(&read_secret_file(path, what)?)
        .ok()
        .with_context(|| {
            format!("{what} is not the JSON of a service account, a user or an external account")
        })?;
    let token = account.token(client, READ_ONLY);
    token.with_context(|| format!("{what} gives no token"))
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
