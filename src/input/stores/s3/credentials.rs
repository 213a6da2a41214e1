//! Finds the keys for a bucket. The first way that is set up is the only one tried, so its failure is what the user sees.

use std::fmt;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use aws_config::Region;
use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::sts::AssumeRoleProvider;
use aws_config::web_identity_token::WebIdentityTokenCredentialsProvider;
use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, future};

use super::options::Options;
use super::profiles::CONTAINER_VARIABLES;
use super::sdk::Sdk;
use crate::input::stores::given::{
    cannot_follow, class_name, endpoint_url, first_variable, key_store_note, variable,
};
use crate::input::stores::http::block_on;
use crate::input::stores::objects::Expiring;

const NONE_FOUND: &str = "no credentials for S3 were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a \
    profile in AWS_PROFILE, or give spark.hadoop.fs.s3a.access.key and secret.key in the settings. Add \
    --instance-credentials on a machine in AWS, or --anonymous for a public bucket. Keys in a URL are never used";

const PROVIDERS: &str = "aws.credentials.provider";
const PROVIDERS_FOR_ROLE: &str = "assumed.role.credentials.provider";

/// A profile with none of these gives only a region or the like.
const PROFILE_WAYS: [&str; 7] = [
    "aws_access_key_id",
    "credential_process",
    "credential_source",
    "login_session",
    "role_arn",
    "sso_session",
    "sso_start_url",
];

/// With what more there is to say.
#[derive(Debug)]
struct NoneFound(&'static str);

impl fmt::Display for NoneFound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{NONE_FOUND}{}", self.0)
    }
}

pub struct CredentialSearch {
    pub options: Options,
    pub sdk: Sdk,
}

impl CredentialSearch {
    /// `None` where requests go unsigned.
    pub fn find(&self) -> Result<Expiring<Option<Credentials>>> {
        if self.options.access.is_anonymous {
            return Ok(Expiring::lasting(None));
        }
        self.find_by_list()
    }

    /// For another service, to which Hadoop's keys and public buckets mean nothing.
    pub fn find_for(&self, service: &str) -> Result<Expiring<Option<Credentials>>> {
        self.find_by_list().map_err(|error| match error.downcast_ref() {
            Some(NoneFound(_)) => anyhow!(
                "no credentials for {service} were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a \
                 profile in AWS_PROFILE, or add --instance-credentials on a machine in AWS"
            ),
            _ => error,
        })
    }

    fn find_by_list(&self) -> Result<Expiring<Option<Credentials>>> {
        let keys = self.of_list(PROVIDERS)?;
        let ends = keys.as_ref().and_then(Credentials::expiry);
        Ok(Expiring {
            ends: ends.and_then(|ends| ends.try_into().ok()),
            value: keys,
        })
    }

    /// `list` is the key that names the providers.
    fn of_list(&self, list: &str) -> Result<Option<Credentials>> {
        let ways = of_list(self.options.key(list).as_deref());
        for way in &ways {
            let keys = match way {
                Way::Anonymous => return Ok(None),
                Way::SessionOfSettings if self.options.key("session.token").is_none() => None,
                Way::Settings | Way::SessionOfSettings => self.of_settings()?,
                Way::Variables => of_variables()?,
                Way::WebIdentity => self.of_web_identity()?,
                Way::Profile => self.of_profile()?,
                Way::Instance => self.of_instance()?,
                Way::AssumedRole => {
                    ensure!(list == PROVIDERS, "fs.s3a.{list} cannot name a role again");
                    let keys = self.of_assumed_role();
                    Some(keys.context("fs.s3a.assumed.role.arn cannot be assumed")?)
                }
                Way::Unknown(class) => bail!(
                    "fs.s3a.{list} names {class}, which splitscope cannot run. To use other credentials, give --conf spark.hadoop.fs.s3a.{list}="
                ),
            };
            if keys.is_some() {
                return Ok(keys);
            }
        }
        let note = key_store_note(&self.options.access.settings);
        ensure!(ways != ALL, NoneFound(note));
        let or_flag = if ways.contains(&Way::Instance) {
            ", or --instance-credentials on a machine in AWS"
        } else {
            ""
        };
        bail!(
            "no provider in fs.s3a.{list} has credentials here. To use other credentials, give --conf spark.hadoop.fs.s3a.{list}={or_flag}{note}"
        )
    }

    fn of_settings(&self) -> Result<Option<Credentials>> {
        let key = |name| self.options.key(name);
        let Some(id) = key("access.key") else {
            ensure!(
                key("security.credential.provider.path").is_none(),
                cannot_follow("fs.s3a.security.credential.provider.path")
            );
            return Ok(None);
        };
        let secret = key("secret.key");
        let secret = secret.context("fs.s3a.access.key is given without fs.s3a.secret.key")?;
        let token = key("session.token");
        Ok(Some(Credentials::new(id, secret, token, None, "settings")))
    }

    fn of_web_identity(&self) -> Result<Option<Credentials>> {
        if variable("AWS_WEB_IDENTITY_TOKEN_FILE").is_none() {
            return Ok(None);
        }
        let provider = WebIdentityTokenCredentialsProvider::builder()
            .configure(&self.sdk.provider_config())
            .build();
        self.ask(&provider, "AWS_WEB_IDENTITY_TOKEN_FILE")
    }

    fn of_profile(&self) -> Result<Option<Credentials>> {
        let profiles = self.options.profiles()?;
        let asks_instance = self.options.access.asks_instance;
        let source = format!("the AWS profile {}", profiles.name());
        if !PROFILE_WAYS.iter().any(|key| profiles.get(key).is_some()) {
            ensure!(
                asks_instance || profiles.name() == "default",
                "{source} does not exist, or gives no credentials"
            );
            return Ok(None);
        }
        ensure!(
            profiles.get("role_arn").is_none() || profiles.get("mfa_serial").is_none(),
            "{source} needs an MFA code (mfa_serial). Set the variables that aws configure export-credentials --format env prints"
        );
        let mut provider = ProfileFileCredentialsProvider::builder()
            .configure(&self.sdk.provider_config())
            .profile_files(profiles.files.clone())
            .profile_name(profiles.name());
        if !asks_instance {
            for name in ["Ec2InstanceMetadata", "EcsContainer"] {
                provider = provider.with_custom_provider(name, NotAllowed(name));
            }
        }
        let keys = self.ask(&provider.build(), &source);
        if profiles
            .get("sso_session")
            .or(profiles.get("sso_start_url"))
            .is_some()
        {
            return keys.map_err(|error| anyhow!("{error:#}. Run aws sso login"));
        }
        keys
    }

    fn of_instance(&self) -> Result<Option<Credentials>> {
        if !self.options.access.asks_instance {
            return Ok(None);
        }
        let config = self.sdk.provider_config();
        if first_variable(&CONTAINER_VARIABLES).is_some() {
            let provider = EcsCredentialsProvider::builder().configure(&config);
            return self.ask(&provider.build(), "this container");
        }
        let provider = ImdsCredentialsProvider::builder().configure(&config);
        self.ask(&provider.build(), "this machine")
    }

    /// Mirrors S3A's `AssumedRoleCredentialProvider`.
    fn of_assumed_role(&self) -> Result<Credentials> {
        let key = |name: &str| self.options.key(&format!("assumed.role.{name}"));
        let role = key("arn").context("it is not set")?;
        let own_keys = self.of_list(PROVIDERS_FOR_ROLE)?;
        let own_keys = own_keys.context("it cannot be assumed without credentials")?;

        let mut loader = self.sdk.loader(&self.options.profiles()?);
        if let Some(given) = key("sts.endpoint") {
            loader = loader.endpoint_url(endpoint_url(&given, "https")?);
        }
        let mut provider = AssumeRoleProvider::builder(role)
            .configure(&block_on(loader.load()))
            .session_name(key("session.name").unwrap_or_else(|| "splitscope".into()));
        if let Some(region) = key("sts.endpoint.region") {
            provider = provider.region(Region::new(region));
        }
        if let Some(id) = key("external.id") {
            provider = provider.external_id(id);
        }
        if let Some(policy) = key("policy") {
            provider = provider.policy(policy);
        }
        self.sdk
            .ask(&block_on(provider.build_from_provider(own_keys)))
    }

    fn ask(&self, provider: &impl ProvideCredentials, source: &str) -> Result<Option<Credentials>> {
        let keys = self.sdk.ask(provider);
        Ok(Some(keys.with_context(|| {
            format!("{source} gives no credentials")
        })?))
    }
}

/// aws-config's provider would pass over half of a pair, and so let another identity be used.
fn of_variables() -> Result<Option<Credentials>> {
    let Some(id) = variable("AWS_ACCESS_KEY_ID") else {
        return Ok(None);
    };
    let secret = variable("AWS_SECRET_ACCESS_KEY");
    let secret = secret.context("AWS_ACCESS_KEY_ID is set without AWS_SECRET_ACCESS_KEY")?;
    let token = variable("AWS_SESSION_TOKEN");
    Ok(Some(Credentials::new(id, secret, token, None, "variables")))
}

/// Stands for a profile's `credential_source`, so that the error can name it.
#[derive(Debug)]
struct NotAllowed(&'static str);

impl ProvideCredentials for NotAllowed {
    fn provide_credentials<'a>(&'a self) -> future::ProvideCredentials<'a>
    where
        Self: 'a,
    {
        let why = format!(
            "it takes them from this machine ({}). Allow that with --instance-credentials",
            self.0
        );
        future::ProvideCredentials::ready(Err(CredentialsError::invalid_configuration(why)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    Anonymous,
    /// `fs.s3a.access.key` and its kin.
    Settings,
    /// The same, but only with a session token.
    SessionOfSettings,
    Variables,
    WebIdentity,
    Profile,
    /// The container, or else the machine.
    Instance,
    AssumedRole,
    /// A class that only the JVM can run.
    Unknown(String),
}

/// Where no list is given.
pub const ALL: [Way; 5] = [
    Way::Settings,
    Way::Variables,
    Way::WebIdentity,
    Way::Profile,
    Way::Instance,
];

/// The list in Hadoop's `core-default.xml`. It is nobody's choice, and so does not rule out a profile.
const HADOOPS_DEFAULT: [Way; 4] = [
    Way::SessionOfSettings,
    Way::Settings,
    Way::Variables,
    Way::Instance,
];

pub fn of_list(classes: Option<&str>) -> Vec<Way> {
    let classes = classes.unwrap_or_default().split(',').map(str::trim);
    let classes = classes.filter(|class| !class.is_empty());
    let ways: Vec<Way> = classes.flat_map(of_class).collect();
    if ways.is_empty() || ways == HADOOPS_DEFAULT {
        return ALL.into();
    }
    ways
}

/// S3A's own classes, and those of both versions of AWS's SDK for Java.
fn of_class(class: &str) -> Vec<Way> {
    vec![match class_name(class) {
        "AnonymousAWSCredentialsProvider" | "AnonymousCredentialsProvider" => Way::Anonymous,
        "SimpleAWSCredentialsProvider" => Way::Settings,
        "TemporaryAWSCredentialsProvider" => Way::SessionOfSettings,
        "EnvironmentVariableCredentialsProvider" => Way::Variables,
        "WebIdentityTokenCredentialsProvider" | "WebIdentityTokenFileCredentialsProvider" => {
            Way::WebIdentity
        }
        "ProfileAWSCredentialsProvider" | "ProfileCredentialsProvider" => Way::Profile,
        "ContainerCredentialsProvider"
        | "EC2ContainerCredentialsProviderWrapper"
        | "IAMInstanceCredentialsProvider"
        | "InstanceProfileCredentialsProvider" => Way::Instance,
        "AssumedRoleCredentialProvider" => Way::AssumedRole,
        "DefaultAWSCredentialsProviderChain" | "DefaultCredentialsProvider" => {
            return ALL
                .into_iter()
                .filter(|way| *way != Way::Settings)
                .collect();
        }
        _ => Way::Unknown(class.to_owned()),
    }]
}
