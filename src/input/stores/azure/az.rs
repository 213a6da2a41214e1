//! Gets a token from `az login`. reqsign can too, but takes the local time that an older az prints for UTC.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Deserialize;

use crate::input::stores::given::{home_file, is_plain_name, variable};
use crate::input::stores::http::Response;
use crate::input::stores::objects::{Expiring, read_secret_file};

pub const RESOURCE: &str = "https://storage.azure.com/";

#[derive(Clone, Default)]
pub struct Az {
    /// The account's, once Azure has named it. It need not be the one that az is set to.
    tenant: Arc<OnceLock<String>>,
}

impl Az {
    /// `None` if az is not logged in.
    pub fn token(&self, asks_instance: bool) -> Result<Option<Expiring<String>>> {
        let Some(user) = user_of_az() else {
            return Ok(None);
        };
        ensure!(
            asks_instance || !user.is_this_machine(),
            "az is logged in as this machine. Allow that with --instance-credentials"
        );
        let mut command = Command::new(if cfg!(windows) { "az.cmd" } else { "az" });
        command.args(["account", "get-access-token", "--output", "json"]);
        command.args(["--resource", RESOURCE]).stdin(Stdio::null());
        let mut advice = "Run az login again".to_owned();
        if let Some(tenant) = self.tenant.get() {
            command.args(["--tenant", tenant]);
            advice = format!("Run az login --tenant {tenant}");
        }
        let output = command
            .output()
            .context("az is logged in, but cannot be run")?;
        let token: Option<AzToken> = serde_json::from_slice(&output.stdout).ok();
        let token = token
            .with_context(|| format!("az account get-access-token gives no token. {advice}"))?;
        Ok(Some(Expiring {
            value: token.access_token,
            ends: token
                .expires_on
                .and_then(|second| Timestamp::from_second(second).ok()),
        }))
    }

    /// Azure names the tenant when it refuses a token: `Bearer authorization_uri=https://HOST/TENANT/oauth2/authorize`.
    pub fn note_tenant_in(&self, response: &Response) {
        let challenge = response.header("www-authenticate").unwrap_or_default();
        if let Some((start, _)) = challenge.split_once("/oauth2/")
            && let Some((_, tenant)) = start.rsplit_once('/')
            && is_plain_name(tenant)
            && !tenant.starts_with('-')
        {
            self.tenant.get_or_init(|| tenant.to_owned());
        }
    }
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
