//! Works out a bucket's URL.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use http::Uri;

use super::options::Options;
use crate::store::given::{endpoint_url, first_variable, is_true};

/// It answers for every bucket, if only to name the right region.
const FIRST_REGION: &str = "us-east-1";

pub struct Address {
    bucket: String,
    /// `None` for AWS's own, which follows the region.
    endpoint: Option<String>,
    has_bucket_in_path: bool,
    /// The one to try first.
    pub region: String,
}

impl Address {
    pub fn find(options: &Options) -> Result<Self> {
        let of_settings = options.key("endpoint");
        // S3A puts the bucket in the host unless told otherwise. AWS's own tools do not, for an endpoint of the user's.
        let is_as_s3a = of_settings.is_some();
        let mut endpoint =
            of_settings.or_else(|| first_variable(&["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]));
        if endpoint.is_none() {
            endpoint = options.endpoint_of_profile()?;
        }
        let mut region = options.key("endpoint.region");
        if region.is_none() {
            region = options.profile()?.region().map(str::to_owned);
        }
        let is_secure = is_true(options.key("connection.ssl.enabled")).unwrap_or(true);
        let scheme = if is_secure { "https" } else { "http" };
        let endpoint = endpoint
            .map(|given| endpoint_url(&given, scheme))
            .transpose()?;
        let wants_path =
            is_true(options.key("path.style.access")).unwrap_or(endpoint.is_some() && !is_as_s3a);
        Self::new(&options.bucket, endpoint, region, wants_path)
    }

    fn new(
        bucket: &str,
        mut endpoint: Option<String>,
        mut region: Option<String>,
        wants_path: bool,
    ) -> Result<Self> {
        let url = endpoint.as_ref().and_then(|url| url.parse::<Uri>().ok());
        let host = url.as_ref().and_then(Uri::host).unwrap_or_default();
        if let Some(of_host) = region_of_aws_host(host) {
            region.get_or_insert_with(|| of_host.to_owned());
            endpoint = None;
        }
        let region = region.unwrap_or_else(|| FIRST_REGION.to_owned());
        ensure!(
            is_region(&region),
            "\"{region}\" is not the name of a region"
        );
        let takes_no_subdomain =
            host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        // A certificate for `*.host` does not cover a name with a dot.
        let fits_in_host = bucket
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        Ok(Self {
            bucket: bucket.to_owned(),
            endpoint,
            has_bucket_in_path: wants_path || takes_no_subdomain || !fits_in_host,
            region,
        })
    }

    /// With no slash after it.
    pub fn url(&self, region: &str) -> String {
        let endpoint = self.endpoint.clone();
        let endpoint = endpoint.unwrap_or_else(|| aws_endpoint("s3", region));
        if self.has_bucket_in_path {
            return format!("{endpoint}/{}", self.bucket);
        }
        endpoint.replacen("://", &format!("://{}.", self.bucket), 1)
    }
}

pub fn aws_endpoint(service: &str, region: &str) -> String {
    let country = if region.starts_with("cn-") { ".cn" } else { "" };
    format!("https://{service}.{region}.amazonaws.com{country}")
}

/// A region becomes part of a host's name, and one can come from a server.
pub fn is_region(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    !text.is_empty() && text.chars().all(is_allowed)
}

/// `None` unless it is one of S3's ordinary hosts.
fn region_of_aws_host(host: &str) -> Option<&str> {
    let name = host
        .trim_end_matches(".cn")
        .strip_suffix(".amazonaws.com")?;
    if name == "s3" {
        return Some(FIRST_REGION);
    }
    name.strip_prefix("s3.").filter(|rest| is_region(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(bucket: &str, endpoint: Option<&str>, wants_path: bool) -> String {
        let address = Address::new(bucket, endpoint.map(Into::into), None, wants_path).unwrap();
        address.url(&address.region)
    }

    #[test]
    fn the_bucket_goes_in_the_host_where_it_can() {
        assert_eq!(
            url("lake", None, false),
            "https://lake.s3.us-east-1.amazonaws.com"
        );
        assert_eq!(
            url("a.b", None, false),
            "https://s3.us-east-1.amazonaws.com/a.b"
        );
        let own = Some("https://store.example:9000");
        assert_eq!(url("lake", own, false), "https://lake.store.example:9000");
        assert_eq!(url("lake", own, true), "https://store.example:9000/lake");
        assert_eq!(
            url("lake", Some("http://[::1]:9"), false),
            "http://[::1]:9/lake"
        );
    }

    #[test]
    fn an_endpoint_of_aws_gives_the_first_region_and_follows_the_bucket() {
        let endpoint = "https://s3.eu-west-2.amazonaws.com".to_owned();
        let address = Address::new("lake", Some(endpoint), None, false).unwrap();
        assert_eq!(address.region, "eu-west-2");
        assert_eq!(
            address.url("cn-north-1"),
            "https://lake.s3.cn-north-1.amazonaws.com.cn"
        );
    }
}
