//! Finds the keys for a bucket. The first way that is set up is the only one tried, so its failure is what the user sees.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use reqsign_aws_core::{
    AssumeRoleWithWebIdentityCredentialProvider, Credential, DefaultCredentialProvider,
    ECSCredentialProvider, IMDSv2CredentialProvider, ProcessCredentialProvider, Profile,
};
use reqsign_core::{Context, ProvideCredentialDyn};

use super::address::aws_endpoint;
use super::machine::{self, CONTAINER_VARIABLES};
use super::options::Options;
use super::signature::{Keys, Scope, sign};
use crate::store::given::{endpoint_url, first_variable, variable};
use crate::store::http::{Request, query_string};
use crate::store::objects::{Expiring, credentials_client, element, error_code};

const NONE_FOUND: &str = "no credentials for S3 were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a \
    profile in AWS_PROFILE, or give spark.hadoop.fs.s3a.access.key and secret.key in the settings. Add \
    --instance-credentials on a machine in AWS, or --anonymous for a public bucket";

/// A profile with one of these gets its keys from reqsign's own chain.
const PROFILE_WAYS: [&str; 4] = [
    "role_arn",
    "aws_access_key_id",
    "sso_session",
    "sso_start_url",
];

/// `None` where requests go unsigned.
pub fn find(options: &Options, region: &str) -> Result<Expiring<Option<Keys>>> {
    let providers = options.key("aws.credentials.provider").unwrap_or_default();
    let is_anonymous = |classes: &str| classes.contains("Anonymous");
    let first_provider = providers.split(',').next().unwrap_or_default();
    if options.access.is_anonymous || is_anonymous(first_provider) {
        return Ok(Expiring::lasting(None));
    }
    let Some(keys) = own_keys(options, region)? else {
        ensure!(is_anonymous(&providers), NONE_FOUND);
        return Ok(Expiring::lasting(None));
    };
    if providers.contains("AssumedRoleCredentialProvider") {
        let of_role = assume_role(options, &keys.value, region);
        return Ok(of_role
            .context("fs.s3a.assumed.role.arn cannot be assumed")?
            .map(Some));
    }
    Ok(keys.map(Some))
}

fn own_keys(options: &Options, region: &str) -> Result<Option<Expiring<Keys>>> {
    if let Some(id) = options.key("access.key") {
        let secret = options.key("secret.key");
        return Ok(Some(Expiring::lasting(Keys {
            id,
            secret: secret.context("fs.s3a.access.key is given without fs.s3a.secret.key")?,
            session_token: options.key("session.token"),
        })));
    }
    if let Some(id) = variable("AWS_ACCESS_KEY_ID") {
        let secret = variable("AWS_SECRET_ACCESS_KEY");
        return Ok(Some(Expiring::lasting(Keys {
            id,
            secret: secret.context("AWS_ACCESS_KEY_ID is set without AWS_SECRET_ACCESS_KEY")?,
            session_token: variable("AWS_SESSION_TOKEN"),
        })));
    }
    // reqsign assumes no role without a region.
    let mut environment = machine::environment();
    environment.envs.insert("AWS_REGION".into(), region.into());
    let machine = options.machine.clone().with_env(environment);

    if variable("AWS_WEB_IDENTITY_TOKEN_FILE").is_some() {
        let provider = AssumeRoleWithWebIdentityCredentialProvider::new();
        return ask(&provider, &machine, "AWS_WEB_IDENTITY_TOKEN_FILE").map(Some);
    }
    let profile = options.profile()?;
    let asks_instance = options.access.asks_instance;
    if let Some(keys) = keys_of_profile(&profile, &machine, asks_instance)? {
        return Ok(Some(keys));
    }
    if !asks_instance {
        let name = profile.name();
        ensure!(
            name == "default",
            "the AWS profile {name} does not exist, or gives no credentials"
        );
        return Ok(None);
    }
    if first_variable(&CONTAINER_VARIABLES).is_some() {
        return ask(&ECSCredentialProvider::new(), &machine, "this container").map(Some);
    }
    ask(&IMDSv2CredentialProvider::new(), &machine, "this machine").map(Some)
}

fn keys_of_profile(
    profile: &Profile,
    machine: &Context,
    asks_instance: bool,
) -> Result<Option<Expiring<Keys>>> {
    let source = format!("the AWS profile {}", profile.name());
    if PROFILE_WAYS.iter().any(|key| profile.get(key).is_some()) {
        let mut chain = DefaultCredentialProvider::builder();
        if !asks_instance {
            ensure!(
                matches!(profile.get("credential_source"), None | Some("Environment")),
                "{source} takes its credentials from this machine. Allow that with --instance-credentials"
            );
            // A source_profile can lead there too.
            chain = chain.no_ecs().no_imds();
        }
        return ask(&chain.build(), machine, &source).map(Some);
    }
    let Some(command) = profile.get("credential_process") else {
        return Ok(None);
    };
    let provider = ProcessCredentialProvider::new().with_command(command);
    ask(&provider, machine, &source).map(Some)
}

fn ask(
    provider: &dyn ProvideCredentialDyn<Credential = Credential>,
    machine: &Context,
    source: &str,
) -> Result<Expiring<Keys>> {
    // Only the error's own message is kept: its causes can quote a secret.
    let credential = pollster::block_on(provider.provide_credential_dyn(machine))
        .map_err(|error| anyhow!("{source} gives no credentials: {error}"))?
        .with_context(|| format!("{source} gives no credentials"))?;
    let ends = credential.expires_in;
    Ok(Expiring {
        ends: ends.and_then(|ends| Timestamp::from_second(ends.as_second()).ok()),
        value: Keys {
            id: credential.access_key_id,
            secret: credential.secret_access_key,
            session_token: credential.session_token,
        },
    })
}

/// Mirrors S3A's `AssumedRoleCredentialProvider`.
fn assume_role(options: &Options, keys: &Keys, region: &str) -> Result<Expiring<Keys>> {
    let Some(role) = options.key("assumed.role.arn") else {
        bail!("it is not set");
    };
    let region_of_sts = options.key("assumed.role.sts.endpoint.region");
    let region = region_of_sts.as_deref().unwrap_or(region);
    let url = match options.key("assumed.role.sts.endpoint") {
        Some(given) => endpoint_url(&given, "https")? + "/",
        None => machine::moved(aws_endpoint("sts", region) + "/"),
    };
    let external_id = options.key("assumed.role.external.id");
    let session = options.key("assumed.role.session.name");
    let query = query_string(&[
        ("Action", "AssumeRole"),
        ("ExternalId", external_id.as_deref().unwrap_or_default()),
        ("RoleArn", &role),
        (
            "RoleSessionName",
            session.as_deref().unwrap_or("splitscope"),
        ),
        ("Version", "2011-06-15"),
    ]);
    let scope = Scope {
        service: "sts",
        region,
        time: Timestamp::now(),
    };
    let request = sign(Request::get(format!("{url}?{query}")), keys, scope);
    let response = credentials_client(&options.access)?.send(&request)?;
    if !response.is_success() {
        return Err(response.refusal(&error_code(&response)).into());
    }
    let field = |name| {
        element(&response, name).ok_or_else(|| response.unreadable(format!("it has no {name}")))
    };
    Ok(Expiring {
        ends: field("Expiration")?.parse().ok(),
        value: Keys {
            id: field("AccessKeyId")?.to_owned(),
            secret: field("SecretAccessKey")?.to_owned(),
            session_token: Some(field("SessionToken")?.to_owned()),
        },
    })
}
