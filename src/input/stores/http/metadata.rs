//! Recognises a request for a cloud machine's or container's own credentials.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use reqwest::Url;

use super::message::Request;
use crate::input::stores::given::variable;

const HOSTS: [&str; 5] = [
    "metadata",
    "metadata.google.internal",
    "metadata.goog",
    "instance-data",
    "instance-data.ec2.internal",
];
/// Azure's and Alibaba's. All other IPv4 addresses of this kind are link-local.
const ADDRESSES: [Ipv4Addr; 2] = [
    Ipv4Addr::new(168, 63, 129, 16),
    Ipv4Addr::new(100, 100, 100, 200),
];
/// How AWS's and Google's IPv6 addresses start.
const NETWORKS: [[u16; 2]; 2] = [[0xfd00, 0xec2], [0xfd20, 0xce]];
/// A variable or a setting can move such a service to any address, but it still wants one of these headers.
const HEADERS: [&str; 6] = [
    "metadata",
    "metadata-flavor",
    "secret",
    "x-aws-ec2-metadata-token",
    "x-aws-ec2-metadata-token-ttl-seconds",
    "x-identity-header",
];

/// The one such service that wants no header.
static OF_CONTAINER: LazyLock<Option<Url>> =
    LazyLock::new(|| variable("AWS_CONTAINER_CREDENTIALS_FULL_URI")?.parse().ok());

pub fn is_for_metadata(request: &Request) -> bool {
    let has_header = |name: &&str| request.headers.contains_key(*name);
    // Parsed as it will be sent, since an address can be spelled in many ways.
    let is_at_address = |url: Url| {
        is_metadata_host(url.host_str().unwrap_or_default()) || OF_CONTAINER.as_ref() == Some(&url)
    };
    HEADERS.iter().any(has_header) || request.url.parse().is_ok_and(is_at_address)
}

pub fn is_metadata_host(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse();
    match address.map(|address: IpAddr| address.to_canonical()) {
        Ok(IpAddr::V4(address)) => address.is_link_local() || ADDRESSES.contains(&address),
        Ok(IpAddr::V6(address)) => {
            let [first, second, ..] = address.segments();
            address.is_unicast_link_local() || NETWORKS.contains(&[first, second])
        }
        Err(_) => HOSTS.contains(&host.trim_end_matches('.')),
    }
}
