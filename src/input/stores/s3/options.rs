//! What the settings and AWS's own files say about one bucket.

use anyhow::{Result, bail, ensure};

use super::profiles::Profiles;
use crate::input::stores::access::Access;
use crate::input::stores::given::{cannot_follow, class_name, hadoop_key, is_true};
use crate::input::stores::http::{NetworkRoute, Proxy};

/// These pick an identity or an endpoint in ways that need the JVM. Each comes with its value that picks nothing.
const NOT_FOLLOWED: [(&str, &str); 7] = [
    ("access.grants.enabled", "false"),
    ("accesspoint.arn", ""),
    ("custom.signers", ""),
    ("delegation.token.binding", ""),
    ("proxy.domain", ""),
    ("proxy.workstation", ""),
    ("s3.client.factory.impl", "DefaultS3ClientFactory"),
];

#[derive(Clone)]
pub struct Options {
    pub bucket: String,
    pub access: Access,
}

impl Options {
    pub fn new(bucket: &str, access: &Access) -> Result<Self> {
        let options = Self {
            bucket: bucket.to_owned(),
            access: access.clone(),
        };
        for (name, idle_value) in NOT_FOLLOWED {
            let value = options.key(name);
            if value.is_some_and(|value| !class_name(&value).eq_ignore_ascii_case(idle_value)) {
                bail!(cannot_follow(&format!("fs.s3a.{name}")));
            }
        }
        Ok(options)
    }

    /// `name` is what follows `fs.s3a.`. Mirrors `S3AUtils.propagateBucketOptions`.
    pub fn key(&self, name: &str) -> Option<String> {
        let settings = &self.access.settings;
        hadoop_key(settings, &format!("fs.s3a.bucket.{}.{name}", self.bucket))
            .or_else(|| hadoop_key(settings, &format!("fs.s3a.{name}")))
    }

    /// They are read afresh, since a login can rewrite them.
    pub fn profiles(&self) -> Result<Profiles> {
        Profiles::load(
            self.key("auth.profile.name"),
            self.key("auth.profile.file"),
            self.access.asks_instance,
        )
    }

    pub fn route(&self, profiles: &Profiles) -> Result<NetworkRoute> {
        let bundle = profiles.setting("AWS_CA_BUNDLE", "ca_bundle");
        Ok(NetworkRoute {
            proxy: self.proxy()?,
            certificates: bundle.map(Into::into),
        })
    }

    /// Mirrors `AWSClientConfig.createProxyConfiguration`.
    fn proxy(&self) -> Result<Option<Proxy>> {
        let key = |name: &str| self.key(&format!("proxy.{name}"));
        let port = key("port").filter(|port| !port.starts_with('-'));
        let Some(host) = key("host") else {
            ensure!(
                port.is_none(),
                "fs.s3a.proxy.port is given without fs.s3a.proxy.host"
            );
            return Ok(None);
        };
        let is_secure = is_true(key("ssl.enabled")).unwrap_or(false);
        let mut address = match (host.contains("://"), is_secure) {
            (false, true) => format!("https://{host}"),
            _ => host,
        };
        if let Some(port) = port {
            address = format!("{address}:{port}");
        }
        let proxy = Proxy::parse(&address, "fs.s3a.proxy.host with its port")?;
        Ok(Some(proxy.with_login("fs.s3a.proxy", key)?))
    }
}
