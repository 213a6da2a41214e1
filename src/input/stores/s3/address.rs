//! Works out a bucket's URL.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use http::Uri;

use super::options::Options;
use super::profiles::Profiles;
use crate::input::stores::given::{endpoint_url, is_true, variable};

/// It answers for every bucket, if only to name the right region.
const FIRST_REGION: &str = "us-east-1";
const CENTRAL_HOST: &str = "s3.amazonaws.com";

/// AWS's separate clouds: how the names of their regions start, and their domains.
const PARTITIONS: [(&str, &str); 6] = [
    ("cn-", "amazonaws.com.cn"),
    ("eusc-", "amazonaws.eu"),
    ("us-gov-", "amazonaws.com"),
    ("us-iso-", "c2s.ic.gov"),
    ("us-isob-", "sc2s.sgov.gov"),
    ("", "amazonaws.com"),
];

enum Endpoint {
    /// One of AWS's, which follows the region. This is what stands before the region, such as `https://s3-fips`.
    OfRegion(String),
    Fixed(String),
}

/// What the user asked for.
#[derive(Default)]
struct Wishes {
    endpoint: Option<String>,
    region: Option<String>,
    has_bucket_in_path: bool,
    /// These two count only without an endpoint.
    is_fips: bool,
    is_dual_stack: bool,
}

pub struct Address {
    bucket: String,
    endpoint: Endpoint,
    has_bucket_in_path: bool,
    /// The one to try first.
    pub region: String,
}

impl Address {
    pub fn find(options: &Options, profiles: &Profiles) -> Result<Self> {
        let is_on = |variable, key| is_true(profiles.setting(variable, key)) == Some(true);
        let mut endpoint = options.key("endpoint");
        let mut has_bucket_in_path = false;
        if endpoint.is_none()
            && !is_on(
                "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
                "ignore_configured_endpoint_urls",
            )
        {
            endpoint = profiles.setting("AWS_ENDPOINT_URL", "endpoint_url");
            // S3A puts the bucket in the host unless told otherwise. AWS's own tools do not, for an endpoint of the user's.
            has_bucket_in_path = endpoint.is_some();
        }
        let is_secure = is_true(options.key("connection.ssl.enabled")).unwrap_or(true);
        let scheme = if is_secure { "https" } else { "http" };
        let region = options
            .key("endpoint.region")
            .or_else(|| variable("AWS_REGION"))
            .or_else(|| profiles.setting("AWS_DEFAULT_REGION", "region"));
        let wishes = Wishes {
            endpoint: endpoint
                .map(|given| endpoint_url(&given, scheme))
                .transpose()?,
            region,
            has_bucket_in_path: is_true(options.key("path.style.access"))
                .unwrap_or(has_bucket_in_path),
            is_fips: is_true(options.key("endpoint.fips")) == Some(true)
                || is_on("AWS_USE_FIPS_ENDPOINT", "use_fips_endpoint"),
            is_dual_stack: is_on("AWS_USE_DUALSTACK_ENDPOINT", "use_dualstack_endpoint"),
        };
        Self::new(&options.bucket, wishes)
    }

    fn new(bucket: &str, wishes: Wishes) -> Result<Self> {
        let url = wishes
            .endpoint
            .as_ref()
            .and_then(|url| url.parse::<Uri>().ok());
        let written_host = url.as_ref().and_then(Uri::host).unwrap_or(CENTRAL_HOST);
        // A host is sent in lower case, and so must be signed in it.
        let host = written_host.to_ascii_lowercase();
        let given = wishes
            .endpoint
            .as_ref()
            .map(|url| url.replacen(written_host, &host, 1));

        // An endpoint of AWS takes no region but its own, whatever the environment says.
        let region = region_in(&host).map(str::to_owned).or(wishes.region);
        let region = region.unwrap_or_else(|| FIRST_REGION.to_owned());
        ensure!(
            is_region(&region),
            "\"{region}\" is not the name of a region"
        );

        let endpoint = match given.filter(|_| host != CENTRAL_HOST) {
            Some(url) => match url.strip_suffix(&after_service(&region)) {
                Some(start) => Endpoint::OfRegion(start.to_owned()),
                None => Endpoint::Fixed(url),
            },
            None => Endpoint::OfRegion(format!(
                "https://s3{}{}",
                if wishes.is_fips { "-fips" } else { "" },
                if wishes.is_dual_stack {
                    ".dualstack"
                } else {
                    ""
                }
            )),
        };
        let takes_no_subdomain =
            host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        // A certificate for `*.host` does not cover a name with a dot.
        let fits_in_host = bucket
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        Ok(Self {
            bucket: bucket.to_owned(),
            endpoint,
            has_bucket_in_path: wishes.has_bucket_in_path || takes_no_subdomain || !fits_in_host,
            region,
        })
    }

    /// Whether a region that the server names may be used. Requests never move from one of AWS's clouds to another.
    pub fn allows(&self, region: &str) -> bool {
        let is_fixed = matches!(self.endpoint, Endpoint::Fixed(_));
        is_region(region) && (is_fixed || partition(region) == partition(&self.region))
    }

    /// With no slash after it.
    pub fn url(&self, region: &str) -> String {
        let endpoint = match &self.endpoint {
            Endpoint::OfRegion(start) => format!("{start}{}", after_service(region)),
            Endpoint::Fixed(url) => url.clone(),
        };
        if self.has_bucket_in_path {
            return format!("{endpoint}/{}", self.bucket);
        }
        endpoint.replacen("://", &format!("://{}.", self.bucket), 1)
    }
}

fn partition(region: &str) -> Option<(&'static str, &'static str)> {
    PARTITIONS
        .into_iter()
        .find(|(start, _)| region.starts_with(start))
}

/// How the region's hosts end.
pub fn after_service(region: &str) -> String {
    let (_, domain) = partition(region).unwrap_or_default();
    format!(".{region}.{domain}")
}

/// A region becomes part of a host's name, and one can come from a server.
pub fn is_region(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    !text.is_empty() && text.chars().all(is_allowed)
}

/// For a host of AWS, such as `s3.REGION.amazonaws.com`, `s3-REGION.amazonaws.com` or that of a VPC endpoint.
fn region_in(host: &str) -> Option<&str> {
    let mut domains = PARTITIONS.into_iter();
    let name = domains.find_map(|(_, domain)| host.strip_suffix(domain)?.strip_suffix('.'))?;
    let last = name.trim_end_matches(".vpce").rsplit('.').next()?;
    let region = last.trim_start_matches("s3-").trim_start_matches("fips-");
    // As `us-east-1` has, and `s3-external-1` or `s3-accelerate` has not.
    (region.matches('-').count() >= 2).then_some(region)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(bucket: &str, endpoint: Option<&str>, region: Option<&str>) -> Address {
        let wishes = Wishes {
            endpoint: endpoint.map(Into::into),
            region: region.map(Into::into),
            ..Wishes::default()
        };
        Address::new(bucket, wishes).unwrap()
    }

    fn first_url(address: &Address) -> String {
        address.url(&address.region)
    }

    #[test]
    fn the_bucket_goes_in_the_host_where_it_can() {
        for (bucket, endpoint, url) in [
            ("lake", None, "https://lake.s3.us-east-1.amazonaws.com"),
            ("a.b", None, "https://s3.us-east-1.amazonaws.com/a.b"),
            (
                "lake",
                Some("https://Store.example:9000"),
                "https://lake.store.example:9000",
            ),
            ("lake", Some("http://[::1]:9"), "http://[::1]:9/lake"),
        ] {
            assert_eq!(first_url(&address(bucket, endpoint, None)), url);
        }
    }

    #[test]
    fn an_endpoint_of_aws_is_kept_and_gives_the_region() {
        for (host, region) in [
            ("s3.us-gov-west-1.amazonaws.com", "us-gov-west-1"),
            ("s3-fips.us-gov-east-1.amazonaws.com", "us-gov-east-1"),
            ("s3-us-gov-west-1.amazonaws.com", "us-gov-west-1"),
            ("s3.cn-north-1.amazonaws.com.cn", "cn-north-1"),
            ("s3.dualstack.eu-west-2.amazonaws.com", "eu-west-2"),
            (
                "bucket.vpce-1a-b.s3.eu-west-2.vpce.amazonaws.com",
                "eu-west-2",
            ),
            ("s3-accelerate.amazonaws.com", "ap-south-1"),
        ] {
            let address = address("lake", Some(&format!("https://{host}")), Some("ap-south-1"));
            assert_eq!(address.region, region);
            assert_eq!(first_url(&address), format!("https://lake.{host}"));
        }
    }

    #[test]
    fn a_bucket_is_followed_to_another_region_but_not_to_another_cloud() {
        let address = address(
            "lake",
            Some("https://s3-fips.us-gov-west-1.amazonaws.com"),
            None,
        );
        assert!(address.allows("us-gov-east-1"));
        assert_eq!(
            address.url("us-gov-east-1"),
            "https://lake.s3-fips.us-gov-east-1.amazonaws.com"
        );
        for region in ["us-east-1", "cn-north-1", "us-gov-a.example/"] {
            assert!(!address.allows(region), "{region}");
        }
    }

    #[test]
    fn the_central_endpoint_stands_for_that_of_the_region() {
        let wishes = Wishes {
            endpoint: Some("https://s3.amazonaws.com".into()),
            region: Some("us-east-2".into()),
            is_fips: true,
            ..Wishes::default()
        };
        let address = Address::new("lake", wishes).unwrap();
        assert_eq!(
            first_url(&address),
            "https://lake.s3-fips.us-east-2.amazonaws.com"
        );
    }
}
