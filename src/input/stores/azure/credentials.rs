//! Finds the credential for a container. The first way that is set up is the only one tried, so its failure is what
//! the user sees.

use anyhow::{Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::identity::Identity;
use super::options::Options;
use super::signature::Credential;
use crate::input::stores::given::{class_name, key_store_note};
use crate::input::stores::objects::Expiring;

const NONE_FOUND: &str = "no credentials for Azure were found. Run az login, set AZURE_STORAGE_CONNECTION_STRING, \
    AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN, or give spark.hadoop.fs.azure.account.key.HOST in the settings. Add \
    --instance-credentials on a machine in Azure, or --anonymous for a public container";

/// The values of `fs.azure.account.auth.type`.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
enum Kind {
    SharedKey,
    #[strum(to_string = "SAS")]
    Sas,
    OAuth,
}

type Found = Option<Expiring<Credential>>;

pub fn find(options: &Options, identity: &Identity) -> Result<Expiring<Credential>> {
    if options.access.is_anonymous {
        return Ok(Expiring::lasting(Credential::Anonymous));
    }
    // A cluster's settings can hold several credentials, of which this key picks one.
    let kinds = match options.key("account.auth.type").map(|kind| kind.parse()) {
        None => vec![Kind::SharedKey, Kind::Sas, Kind::OAuth],
        Some(Ok(kind)) => vec![kind],
        Some(Err(_)) => bail!(options.cannot_follow("account.auth.type")),
    };
    for of_source in [of_settings, of_environment] {
        for &kind in &kinds {
            if let Some(credential) = of_source(kind, options, identity)? {
                return Ok(credential);
            }
        }
    }
    let note = key_store_note(&options.access.settings);
    match kinds[..] {
        [only] => bail!("{NONE_FOUND}. fs.azure.account.auth.type allows only {only}{note}"),
        _ => bail!("{NONE_FOUND}{note}"),
    }
}

fn of_settings(kind: Kind, options: &Options, identity: &Identity) -> Result<Found> {
    let allow_only = |name: &str, class: &str| {
        let given = options.key(name);
        ensure!(
            given.is_none_or(|given| class_name(&given) == class),
            options.cannot_follow(name)
        );
        Ok(())
    };
    match kind {
        Kind::SharedKey => {
            allow_only("account.keyprovider", "SimpleKeyProvider")?;
            account_key(options.key("account.key"))
        }
        Kind::Sas => {
            allow_only("sas.token.provider.type", "FixedSASTokenProvider")?;
            // The second is WASB's: `fs.azure.sas.CONTAINER.HOST`.
            Ok(sas(options
                .key("sas.fixed.token")
                .or_else(|| options.key("sas"))))
        }
        Kind::OAuth => Ok(identity
            .of_settings(options)?
            .map(|token| token.map(Credential::Token))),
    }
}

fn of_environment(kind: Kind, options: &Options, identity: &Identity) -> Result<Found> {
    let given = |field, variables: &[&str]| {
        options
            .of_connection_string(field)
            .or_else(|| options.variable(variables))
    };
    match kind {
        Kind::SharedKey => account_key(given(
            "AccountKey",
            &["AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"],
        )),
        Kind::Sas => Ok(sas(given(
            "SharedAccessSignature",
            &["AZURE_STORAGE_SAS_TOKEN"],
        ))),
        Kind::OAuth => Ok(identity
            .of_environment(options)?
            .map(|token| token.map(Credential::Token))),
    }
}

fn account_key(key: Option<String>) -> Result<Found> {
    let is_base64 = key.iter().all(|key| BASE64_STANDARD.decode(key).is_ok());
    ensure!(
        is_base64,
        "the account's key is not base64, as Azure gives it"
    );
    Ok(key.map(|key| Expiring::lasting(Credential::AccountKey(key))))
}

fn sas(query: Option<String>) -> Found {
    query.map(|query| Expiring::lasting(Credential::Sas(query)))
}
