//! `hashCode` for the kinds of keys that Spark keeps in hash maps.

use std::net::Ipv4Addr;

use crate::spark::files::push_as_in_uri;

/// Mirrors `String.hashCode`.
pub fn string_hash(text: &str) -> u32 {
    let mut hash = 0_u32;
    for unit in text.encode_utf16() {
        hash = hash.wrapping_mul(31).wrapping_add(unit.into());
    }
    hash
}

/// Folds the high bits into the low ones, which choose the bucket. Mirrors `HashMap.hash`.
pub fn spread(hash: u32) -> u32 {
    hash ^ (hash >> 16)
}

/// The hash of a Hadoop `Path`, which is that of its `java.net.URI`. So it depends on the very URL that Spark was given.
pub fn path_hash(scheme: &str, authority: Option<&str>, path: &str) -> u32 {
    let then = |hash: u32, part: &str| hash.wrapping_mul(127).wrapping_add(string_hash(part));
    let mut encoded = String::new();
    push_as_in_uri(path, &mut encoded);
    let mut hash = then(string_hash(scheme), &encoded);
    let Some(authority) = authority.filter(|authority| !authority.is_empty()) else {
        return hash;
    };
    let (user, server) = authority.split_once('@').unwrap_or(("", authority));
    let (host, port) = server.split_once(':').unwrap_or((server, "-1"));
    let (true, Ok(port)) = (is_host_name(host), port.parse::<i32>()) else {
        return then(hash, authority);
    };
    if !user.is_empty() {
        hash = then(hash, user);
    }
    for byte in host.to_ascii_lowercase().bytes() {
        hash = hash.wrapping_mul(31).wrapping_add(byte.into());
    }
    hash.wrapping_add_signed(port.wrapping_mul(1949))
}

/// Java takes any other name, such as `my_bucket`, for an authority with no host in it.
fn is_host_name(host: &str) -> bool {
    let is_label = |label: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
        label.chars().all(is_allowed) && label.trim_matches('-') == label && !label.is_empty()
    };
    let last_label = host.rsplit('.').next().unwrap_or_default();
    let ends_as_a_name = last_label == host || last_label.starts_with(char::is_alphabetic);
    host.parse::<Ipv4Addr>().is_ok() || (host.split('.').all(is_label) && ends_as_a_name)
}
