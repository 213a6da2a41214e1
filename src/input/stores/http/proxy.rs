//! Chooses the proxy: a store's own, or else that of the variables.

use std::io;

use reqwest::{NoProxy, Url};

use super::message::escape;
use crate::input::stores::given::{first_variable, variable};

/// In the order in which curl takes them.
const VARIABLES: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];

/// It has no `Debug`, since it can hold a password.
pub struct Proxy(Url);

impl Proxy {
    /// `given_in` stands for the address in an error.
    pub fn parse(address: &str, given_in: &str) -> io::Result<Self> {
        let scheme = if address.contains("://") {
            ""
        } else {
            "http://"
        };
        match Url::parse(&format!("{scheme}{address}")) {
            Ok(url) if url.has_host() && SCHEMES.contains(&url.scheme()) => Ok(Self(url)),
            _ => Err(io::Error::other(format!(
                "{given_in} does not give a proxy, such as http://proxy.example:3128"
            ))),
        }
    }

    /// Takes the keys `PREFIX.username` and `PREFIX.password`, which `key` looks up by their last word.
    pub fn with_login(
        mut self,
        prefix: &str,
        key: impl Fn(&str) -> Option<String>,
    ) -> io::Result<Self> {
        match (key("username"), key("password")) {
            (Some(user), Some(password)) => {
                // These fail only for a URL with no host.
                let _ = self.0.set_username(&escape(&user));
                let _ = self.0.set_password(Some(&escape(&password)));
                Ok(self)
            }
            (None, None) => Ok(self),
            _ => Err(io::Error::other(format!(
                "{prefix}.username and {prefix}.password must be given together"
            ))),
        }
    }
}

pub fn choose(of_store: Option<Proxy>) -> io::Result<Option<reqwest::Proxy>> {
    if let Some(Proxy(url)) = of_store {
        return Ok(Some(reqwest::Proxy::custom(move |_| Some(url.clone()))));
    }
    let mut given = VARIABLES.into_iter();
    let Some((name, address)) = given.find_map(|name| Some((name, variable(name)?))) else {
        return Ok(None);
    };
    let Proxy(proxy) = Proxy::parse(&address, name)?;
    let exempt = first_variable(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    let exempt = exempt.replace("*.", ".");
    let by_host = NoProxy::from_string(&exempt);
    // Plain http is for servers nearby.
    let proxy = reqwest::Proxy::custom(move |url| {
        (url.scheme() == "https" && !is_exempt_by_port(url, &exempt)).then(|| proxy.clone())
    });
    Ok(Some(proxy.no_proxy(by_host)))
}

/// reqwest knows hosts, domains and networks in `NO_PROXY`, but not `host:port`, which Python and Go take.
fn is_exempt_by_port(url: &Url, exempt: &str) -> bool {
    let host = url.host_str().unwrap_or_default();
    let port = url.port_or_known_default().unwrap_or_default();
    let server = format!(".{host}:{port}");
    exempt.split(',').any(|entry| {
        let entry = entry.trim().trim_start_matches('.').to_ascii_lowercase();
        server.ends_with(&format!(".{entry}"))
    })
}
