//! Host names for the addresses that fsck prints, from a file in the form of `/etc/hosts`.

use std::collections::HashMap;
use std::io::Read;
use std::net::IpAddr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::lines::Lines;
use crate::input::decode;

#[derive(Clone, Debug, Default)]
pub struct HostNames {
    by_address: HashMap<String, String>,
}

/// From a NameNode, whose addresses have ports.
impl From<HashMap<String, String>> for HostNames {
    fn from(by_address: HashMap<String, String>) -> Self {
        Self { by_address }
    }
}

impl HostNames {
    pub fn read(path: &Path) -> Result<Self> {
        let name = || format!("the hosts file {}", path.display());
        let bytes = decode::read_small_file(path).with_context(name)?;
        Self::parse(decode::utf8(&bytes[..])).with_context(name)
    }

    /// As a resolver does, it takes the first name on the first line for an address.
    fn parse(text: impl Read) -> Result<Self> {
        let mut by_address = HashMap::new();
        let mut lines = Lines::new(text);
        while let Some(line) = lines.read_line()? {
            ensure!(
                !line.text.contains('\0'),
                "it is not text in UTF-8, or in UTF-16 with a byte-order mark"
            );
            let before_comment = line.text.split('#').next().unwrap_or_default();
            let mut words = before_comment.split_whitespace();
            let Some(address) = words.next() else {
                continue;
            };
            let name = words.next().unwrap_or_default();
            ensure!(
                is_address(address) && !name.is_empty() && !name.contains('/'),
                "line {}: expected an IP address and then a host name",
                line.number
            );
            if !by_address.contains_key(address) {
                by_address.insert(address.to_owned(), name.to_owned());
            }
        }
        ensure!(!by_address.is_empty(), "it names no host");
        Ok(Self { by_address })
    }

    pub(super) fn get(&self, address: &str) -> Option<&str> {
        self.by_address.get(address).map(String::as_str)
    }

    /// The address itself, if it has no name.
    pub(super) fn name_of<'a>(&'a self, address: &'a str) -> &'a str {
        self.get(address).unwrap_or(address)
    }
}

/// An IPv6 address can end in `%` and an interface.
fn is_address(word: &str) -> bool {
    let address = word.split('%').next().unwrap_or(word);
    address.parse::<IpAddr>().is_ok()
}
