//! Gets a token from Microsoft Entra: for an application, for az's login, or for this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Deserialize;

use super::options::Options;
use crate::store::given::{endpoint_url, home_file, variable};
use crate::store::http::{Client, Request, query_string};
use crate::store::objects::{Expiring, ask_for_token, post_form, read_secret_file};

const RESOURCE: &str = "https://storage.azure.com/";

type Token = Expiring<String>;

enum Proof {
    Secret(String),
    /// Workload identity: a file with a token from another issuer.
    TokenFile(String),
}

pub fn of_settings(options: &Options, client: &Client) -> Result<Option<Token>> {
    let key = |name: &str| options.key(&format!("account.oauth2.{name}"));
    let Some(secret) = key("client.secret") else {
        return Ok(None);
    };
    let required =
        |name| key(name).with_context(|| format!("fs.azure.account.oauth2.{name} is not set"));
    let url = required("client.endpoint")?;
    of_application(
        client,
        &url,
        &required("client.id")?,
        &Proof::Secret(secret),
    )
    .map(Some)
}

/// From the environment, az's login or the metadata address.
pub fn of_machine(options: &Options, client: &Client) -> Result<Option<Token>> {
    let proof = variable("AZURE_CLIENT_SECRET")
        .map(Proof::Secret)
        .or_else(|| variable("AZURE_FEDERATED_TOKEN_FILE").map(Proof::TokenFile));
    if let Some(proof) = proof {
        let required = |name| variable(name).with_context(|| format!("{name} is not set"));
        let authority = variable("AZURE_AUTHORITY_HOST");
        let authority = authority.as_deref().unwrap_or("login.microsoftonline.com");
        let url = format!(
            "{}/{}/oauth2/v2.0/token",
            endpoint_url(authority, "https")?,
            required("AZURE_TENANT_ID")?
        );
        return of_application(client, &url, &required("AZURE_CLIENT_ID")?, &proof).map(Some);
    }
    let asks_instance = options.access.asks_instance;
    if let Some(user) = user_of_az() {
        ensure!(
            asks_instance || !user.is_this_machine(),
            "az is logged in as this machine. Allow that with --instance-credentials"
        );
        return of_az().map(Some);
    }
    if !asks_instance {
        return Ok(None);
    }
    let token = of_instance(options, client);
    token.context("this machine gives no token").map(Some)
}

fn of_application(client: &Client, url: &str, id: &str, proof: &Proof) -> Result<Token> {
    let scope = format!("{RESOURCE}.default");
    let mut form = vec![("grant_type", "client_credentials"), ("client_id", id)];
    if url.contains("/v2.0/") {
        form.push(("scope", &scope));
    } else {
        form.push(("resource", RESOURCE));
    }
    let assertion;
    match proof {
        Proof::Secret(secret) => form.push(("client_secret", secret)),
        Proof::TokenFile(path) => {
            assertion = read_secret_file(Path::new(path), "AZURE_FEDERATED_TOKEN_FILE")?;
            let kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
            form.push(("client_assertion_type", kind));
            form.push(("client_assertion", &assertion));
        }
    }
    ask_for_token(client, &post_form(url, &form)).context("the application gets no token")
}

fn of_instance(options: &Options, client: &Client) -> Result<Token> {
    let id = options.key("account.oauth2.client.id");
    let id = id
        .or_else(|| variable("AZURE_CLIENT_ID"))
        .unwrap_or_default();
    let query = |version| {
        query_string(&[
            ("api-version", version),
            ("client_id", &id),
            ("resource", RESOURCE),
        ])
    };
    // App Service and Container Apps have an address of their own.
    if let Some(url) = variable("IDENTITY_ENDPOINT")
        && let Some(secret) = variable("IDENTITY_HEADER")
    {
        let request = Request::get(format!("{url}?{}", query("2019-08-01")));
        return ask_for_token(client, &request.header("x-identity-header", secret));
    }
    let url = options.key("account.oauth2.msi.endpoint");
    let url = url
        .as_deref()
        .unwrap_or("http://169.254.169.254/metadata/identity/oauth2/token");
    let request = Request::get(format!("{url}?{}", query("2018-02-01")));
    ask_for_token(client, &request.header("metadata", "true"))
}

#[derive(Deserialize)]
struct AzProfile {
    subscriptions: Vec<Subscription>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Subscription {
    is_default: bool,
    user: User,
}

#[derive(Deserialize)]
struct User {
    name: String,
    #[serde(default, rename = "cloudShellID")]
    is_cloud_shell: bool,
}

impl User {
    /// After `az login --identity`, az gets its tokens from the metadata address.
    fn is_this_machine(&self) -> bool {
        self.is_cloud_shell || self.name.ends_with("AssignedIdentity")
    }
}

fn user_of_az() -> Option<User> {
    let folder = variable("AZURE_CONFIG_DIR").map(PathBuf::from);
    let folder = folder.or_else(|| home_file(".azure"))?;
    let text = read_secret_file(&folder.join("azureProfile.json"), "az's profile").ok()?;
    let profile: AzProfile = serde_json::from_str(&text).ok()?;
    let mut subscriptions = profile.subscriptions.into_iter();
    Some(subscriptions.find(|one| one.is_default)?.user)
}

#[derive(Deserialize)]
struct AzToken {
    #[serde(rename = "accessToken")]
    access_token: String,
    /// Seconds since 1970. Older releases of az leave it out.
    expires_on: Option<i64>,
}

fn of_az() -> Result<Token> {
    let output = Command::new(if cfg!(windows) { "az.cmd" } else { "az" })
        .args(["account", "get-access-token", "--output", "json"])
        .args(["--resource", RESOURCE])
        .stdin(Stdio::null())
        .output()
        .context("az is logged in, but cannot be run")?;
    let token: Option<AzToken> = serde_json::from_slice(&output.stdout).ok();
    let token = token.context("az account get-access-token gives no token. Run az login again")?;
    Ok(Expiring {
        value: token.access_token,
        ends: token
            .expires_on
            .and_then(|second| Timestamp::from_second(second).ok()),
    })
}
