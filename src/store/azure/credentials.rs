//! Finds the credential for a container. The first way that is set up is the only one tried, so its failure is what
//! the user sees.

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::identity;
use super::options::Options;
use super::signature::Credential;
use crate::store::http::Client;
use crate::store::objects::Expiring;

const NONE_FOUND: &str = "no credentials for Azure were found. Run az login, set AZURE_STORAGE_CONNECTION_STRING, \
    AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN, or give spark.hadoop.fs.azure.account.key.HOST in the settings. Add \
    --instance-credentials on a machine in Azure, or --anonymous for a public container";

pub fn find(options: &Options, client: &Client) -> Result<Expiring<Credential>> {
    if options.access.is_anonymous {
        return Ok(Expiring::lasting(Credential::Anonymous));
    }
    // A cluster's settings can hold several credentials, of which this key picks one.
    let kind = options.key("account.auth.type");
    let is_allowed = |wanted: &str| {
        kind.as_ref()
            .is_none_or(|kind| kind.eq_ignore_ascii_case(wanted))
    };
    if is_allowed("SharedKey")
        && let Some(key) = options.key("account.key")
    {
        return account_key(&key);
    }
    // The second is WASB's: `fs.azure.sas.CONTAINER.HOST`.
    let sas = options
        .key("sas.fixed.token")
        .or_else(|| options.key("sas"));
    if is_allowed("SAS")
        && let Some(sas) = sas
    {
        return Ok(Expiring::lasting(Credential::Sas(sas)));
    }
    if is_allowed("OAuth")
        && let Some(token) = identity::of_settings(options, client)?
    {
        return Ok(token.map(Credential::Token));
    }
    let key = options
        .of_connection_string("AccountKey")
        .or_else(|| options.variable(&["AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"]));
    if let Some(key) = key {
        return account_key(&key);
    }
    let sas = options
        .of_connection_string("SharedAccessSignature")
        .or_else(|| options.variable(&["AZURE_STORAGE_SAS_TOKEN"]));
    if let Some(sas) = sas {
        return Ok(Expiring::lasting(Credential::Sas(sas)));
    }
    let token = identity::of_machine(options, client)?.context(NONE_FOUND)?;
    Ok(token.map(Credential::Token))
}

fn account_key(text: &str) -> Result<Expiring<Credential>> {
    // The decoder's own words quote a part of the key.
    let key = BASE64_STANDARD.decode(text).ok();
    let key = key.context("the account's key is not base64, as Azure gives it")?;
    Ok(Expiring::lasting(Credential::AccountKey(key)))
}
