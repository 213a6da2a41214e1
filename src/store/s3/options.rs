//! What the settings and AWS's own files say about one bucket.

use anyhow::{Context as _, Result};
use reqsign_aws_core::{Profile, SharedConfig};
use reqsign_core::Context;

use super::machine;
use crate::store::access::Access;
use crate::store::given::{hadoop_key, variable};

#[derive(Clone)]
pub struct Options {
    pub bucket: String,
    pub access: Access,
    pub machine: Context,
}

impl Options {
    pub fn new(bucket: &str, access: &Access) -> Result<Self> {
        Ok(Self {
            bucket: bucket.to_owned(),
            access: access.clone(),
            machine: machine::context(access)?,
        })
    }

    /// `name` is what follows `fs.s3a.`. Mirrors `S3AUtils.propagateBucketOptions`.
    pub fn key(&self, name: &str) -> Option<String> {
        let settings = &self.access.settings;
        hadoop_key(settings, &format!("fs.s3a.bucket.{}.{name}", self.bucket))
            .or_else(|| hadoop_key(settings, &format!("fs.s3a.{name}")))
    }

    /// The one that `AWS_PROFILE` names, or the default. It is empty if there is none.
    pub fn profile(&self) -> Result<Profile> {
        self.load(&SharedConfig::new())
    }

    /// The endpoint that the profile gives S3, in its `services` section or for all services.
    pub fn endpoint_of_profile(&self) -> Result<Option<String>> {
        let profile = self.profile()?;
        if let Some(services) = profile.get("services") {
            // reqsign gives a section by its whole name only from a credentials file, so the file is read as one.
            let file = variable("AWS_CONFIG_FILE").unwrap_or_else(|| "~/.aws/config".into());
            let files = SharedConfig::new().with_credentials_file(file);
            let section = self.load(&files.with_profile(format!("services {services}")))?;
            for line in section.get("s3").unwrap_or_default().lines() {
                if let Some((name, url)) = line.split_once('=')
                    && name.trim() == "endpoint_url"
                {
                    return Ok(Some(url.trim().to_owned()));
                }
            }
        }
        Ok(profile.endpoint_url().map(str::to_owned))
    }

    fn load(&self, files: &SharedConfig) -> Result<Profile> {
        // The parser's own words could quote a line with a secret.
        let profile = pollster::block_on(files.load(&self.machine)).ok();
        profile.context("AWS's config or credentials file has a line that cannot be read")
    }
}
