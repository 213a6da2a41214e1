//! Host names for the addresses that fsck prints, from a file in the form of `/etc/hosts`.

use std::collections::HashMap;
use std::net::IpAddr;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::source::decode;

#[derive(Clone, Debug, Default)]
pub struct HostNames(HashMap<String, String>);

impl HostNames {
    pub fn read(path: &Path) -> Result<Self> {
        decode::small_text_file(path)
            .and_then(|text| Self::parse(&text))
            .with_context(|| format!("the hosts file {}", path.display()))
    }

    /// As a resolver does, it takes the first name on the first line for an address.
    pub fn parse(text: &str) -> Result<Self> {
        let mut names = HashMap::new();
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let mut words = line
                .split('#')
                .next()
                .unwrap_or_default()
                .split_whitespace();
            let is_address = |word: &str| {
                word.split('%')
                    .next()
                    .is_some_and(|address| address.parse::<IpAddr>().is_ok())
            };
            match (words.next(), words.next()) {
                (None, _) => {}
                (Some(address), Some(name)) if is_address(address) && !name.contains('/') => {
                    names
                        .entry(address.to_owned())
                        .or_insert_with(|| name.to_owned());
                }
                _ => bail!("line {number}: expected an IP address and then a host name"),
            }
        }
        ensure!(!names.is_empty(), "it names no host");
        Ok(Self(names))
    }

    pub(super) fn get(&self, address: &str) -> Option<&str> {
        self.0.get(address).map(String::as_str)
    }
}
