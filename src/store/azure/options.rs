//! What the URL, the settings and the environment say about one container.

use anyhow::{Context, Result, ensure};

use crate::listing::Location;
use crate::store::access::Access;
use crate::store::given::{
    endpoint_url, first_variable, hadoop_key, is_plain_name, is_true, variable,
};
use crate::store::http::escape;

/// A token opens all of a user's accounts, so it goes to no other host unless that is given as the endpoint.
const AZURE_DOMAINS: [&str; 5] = [
    ".core.windows.net",
    ".core.chinacloudapi.cn",
    ".core.usgovcloudapi.net",
    ".fabric.microsoft.com",
    ".storage.azure.net",
];

pub struct Options {
    pub access: Access,
    pub container: String,
    pub account: String,
    /// As the URL has it, such as `account.dfs.core.windows.net`.
    host: String,
}

impl Options {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let authority = location.authority.as_deref().unwrap_or_default();
        let (container, host) = authority.split_once('@').context(
            "the URL must name a container and an account, as in abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH",
        )?;
        Ok(Self {
            access: access.clone(),
            container: container.to_owned(),
            account: host.split('.').next().unwrap_or_default().to_owned(),
            host: host.to_owned(),
        })
    }

    /// `name` is what follows `fs.azure.`. Mirrors `AbfsConfiguration.get`: the account's own key, then the general one.
    pub fn key(&self, name: &str) -> Option<String> {
        let key =
            |suffix: &str| hadoop_key(&self.access.settings, &format!("fs.azure.{name}{suffix}"));
        key(&format!(".{}.{}", self.container, self.host))
            .or_else(|| key(&format!(".{}", self.host)))
            .or_else(|| key(""))
    }

    /// One field of the connection string, unless that is for another account.
    pub fn of_connection_string(&self, name: &str) -> Option<String> {
        let text = variable("AZURE_STORAGE_CONNECTION_STRING")?;
        let field = |wanted: &str| {
            let mut fields = text.split(';').filter_map(|field| field.split_once('='));
            let (_, value) = fields.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
            Some(value.trim().to_owned())
        };
        let is_for_it = match (field("AccountName"), field("BlobEndpoint")) {
            (Some(account), _) => account == self.account,
            // The account starts the host's name or, on an emulator, the path.
            (None, Some(endpoint)) => endpoint.split(['/', '.']).any(|part| part == self.account),
            (None, None) => true,
        };
        field(name).filter(|value| is_for_it && !value.is_empty())
    }

    /// The first of these variables, unless they are for another account.
    pub fn variable(&self, names: &[&str]) -> Option<String> {
        let account = first_variable(&["AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME"]);
        if account.is_some_and(|account| account != self.account) {
            return None;
        }
        first_variable(names)
    }

    /// The container's, with no slash after it.
    pub fn url(&self) -> Result<String> {
        Ok(format!("{}/{}", self.endpoint()?, escape(&self.container)))
    }

    fn endpoint(&self) -> Result<String> {
        if let Some(given) = self.key("abfs.endpoint") {
            let is_secure = is_true(self.key("always.use.https")).unwrap_or(true);
            let url = endpoint_url(&given, if is_secure { "https" } else { "http" })?;
            return Ok(format!("{url}/{}", self.account));
        }
        let given = self.of_connection_string("BlobEndpoint").or_else(|| {
            self.variable(&["AZURE_STORAGE_SERVICE_ENDPOINT", "AZURE_STORAGE_ENDPOINT"])
        });
        if let Some(given) = given {
            return endpoint_url(&given, "https");
        }
        ensure!(
            self.of_connection_string("UseDevelopmentStorage").is_none(),
            "write UseDevelopmentStorage out in the connection string, as AccountName, AccountKey and BlobEndpoint"
        );
        endpoint_of_host(&self.host)
    }
}

fn endpoint_of_host(host: &str) -> Result<String> {
    let for_blobs = host.to_ascii_lowercase().replacen(".dfs.", ".blob.", 1);
    ensure!(
        is_plain_name(host)
            && AZURE_DOMAINS
                .iter()
                .any(|domain| for_blobs.ends_with(domain)),
        "{host} is not a host of Azure, such as ACCOUNT.dfs.core.windows.net. Give any other as AZURE_STORAGE_SERVICE_ENDPOINT"
    );
    Ok(format!("https://{for_blobs}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_of_azure_is_taken_from_the_url() {
        let endpoint = endpoint_of_host("Lake.dfs.core.windows.net").unwrap();
        assert_eq!(endpoint, "https://lake.blob.core.windows.net");
        for host in ["lake", "lake.example", "lake.example:1.core.windows.net"] {
            assert!(endpoint_of_host(host).is_err(), "{host}");
        }
    }
}
