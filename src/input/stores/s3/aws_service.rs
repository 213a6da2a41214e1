//! Sends signed requests to another service of AWS, with the credentials that AWS's own libraries would find.

use std::io;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use aws_credential_types::Credentials;

use super::address::{after_service, is_region};
use super::credentials::CredentialSearch;
use super::options::Options;
use super::profiles::Profiles;
use super::sdk::Sdk;
use super::signature::{Scope, sign};
use crate::input::stores::access::Access;
use crate::input::stores::given::{endpoint_url, variable};
use crate::input::stores::http::{Client, Request, Response};
use crate::input::stores::objects::{Issuers, Renewing, is_refused_as};
use crate::spark::settings::Settings;

pub struct AwsService {
    /// As its signatures name it.
    name: String,
    region: String,
    profiles: Profiles,
    client: Client,
    keys: Renewing<Option<Credentials>>,
}

impl AwsService {
    pub fn new(name: &str, region: Option<String>, access: &Access) -> Result<Self> {
        // Hadoop's keys for S3, and `--anonymous`, are for the files alone.
        let access = Access {
            settings: Settings::new(access.settings.version, 1),
            is_anonymous: false,
            ..access.clone()
        };
        let options = Options::new("", &access)?;
        let profiles = options.profiles()?;
        let region = region
            .or_else(|| variable("AWS_REGION"))
            .or_else(|| profiles.setting("AWS_DEFAULT_REGION", "region"));
        let region =
            region.with_context(|| format!("no region is set for {name}. Set AWS_REGION"))?;
        ensure!(
            is_region(&region),
            "\"{region}\" is not the name of a region"
        );
        let client = Client::by_route(&access, options.route(&profiles)?)?;
        let search = CredentialSearch {
            options,
            sdk: Sdk {
                issuers: Issuers::new(&client),
                region: region.clone(),
            },
        };
        let service = name.to_owned();
        Ok(Self {
            name: name.to_owned(),
            region,
            profiles,
            client,
            keys: Renewing::new(move || search.find_for(&service))?,
        })
    }

    /// The given endpoint, or else the one that AWS's tools would use. It has no slash after it.
    pub fn url(&self, given: Option<&str>) -> Result<String> {
        let of_aws = || self.profiles.endpoint_of(&self.name);
        match given.map(str::to_owned).or_else(of_aws) {
            Some(endpoint) => endpoint_url(&endpoint, "https"),
            None => Ok(format!(
                "https://{}{}",
                self.name,
                after_service(&self.region)
            )),
        }
    }

    /// Gives the response whatever its status.
    pub fn send(&self, request: &Request) -> io::Result<Response> {
        let send = |keys: &Option<Credentials>| {
            let scope = Scope {
                service: &self.name,
                region: &self.region,
                time: SystemTime::now(),
            };
            match keys {
                Some(keys) => self.client.send(&sign(request.clone(), keys, scope)?),
                None => self.client.send(request),
            }
        };
        let have_keys_ended =
            |response: &Response| is_refused_as(response, "ExpiredTokenException");
        self.keys.send(&send, have_keys_ended)
    }

    pub fn requests(&self) -> u64 {
        self.client.requests()
    }
}
