//! What the URL, the settings and the environment say about one container.

use anyhow::{Context, Result, ensure};

use crate::input::stores::access::Access;
use crate::input::stores::given::{
    cannot_follow, endpoint_url, first_variable, hadoop_key, is_plain_name, is_true, variable,
};
use crate::input::stores::http::escape;
use crate::spark::files::Location;

/// A token opens all of a user's accounts, so it goes to no other host unless that is given as the endpoint.
const AZURE_DOMAINS: [&str; 5] = [
    ".core.windows.net",
    ".core.chinacloudapi.cn",
    ".core.usgovcloudapi.net",
    ".fabric.microsoft.com",
    ".storage.azure.net",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Blob,
    /// That of the dfs endpoint, which Hadoop's `abfs` driver uses. Many private networks open no other.
    DataLake,
}

pub struct Options {
    pub access: Access,
    pub container: String,
    pub account: String,
    /// As the URL has it, such as `account.dfs.core.windows.net`.
    host: String,
    is_abfs: bool,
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
            is_abfs: matches!(location.scheme.as_deref(), Some("abfs" | "abfss")),
        })
    }

    /// `name` is what follows `fs.azure.`.
    pub fn key(&self, name: &str) -> Option<String> {
        hadoop_key(&self.access.settings, &self.whole_name(name))
    }

    /// Mirrors `AbfsConfiguration.get`: the account's own key if that is set, and else the general one.
    pub fn whole_name(&self, name: &str) -> String {
        let general = format!("fs.azure.{name}");
        let own = [
            format!("{general}.{}.{}", self.container, self.host),
            format!("{general}.{}", self.host),
        ];
        let is_set = |name: &String| hadoop_key(&self.access.settings, name).is_some();
        own.into_iter().find(is_set).unwrap_or(general)
    }

    pub fn cannot_follow(&self, name: &str) -> String {
        cannot_follow(&self.whole_name(name))
    }

    /// One field of the connection string, unless that is for another account.
    pub fn of_connection_string(&self, name: &str) -> Option<String> {
        let text = variable("AZURE_STORAGE_CONNECTION_STRING")?;
        let field = |wanted: &str| {
            let mut fields = text.split(';').filter_map(|field| field.split_once('='));
            let (_, value) = fields.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
            Some(value.trim().to_owned())
        };
        let is_for_it = match (
            field("AccountName"),
            field("BlobEndpoint").or_else(|| field("DfsEndpoint")),
        ) {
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

    /// The container's URL, with no slash after it, and the API that is spoken there.
    pub fn url(&self) -> Result<(String, Api)> {
        let (endpoint, api) = self.endpoint()?;
        Ok((format!("{endpoint}/{}", escape(&self.container)), api))
    }

    fn endpoint(&self) -> Result<(String, Api)> {
        if let Some(given) = self.key("abfs.endpoint") {
            let is_secure = is_true(self.key("always.use.https")).unwrap_or(true);
            let url = endpoint_url(&given, if is_secure { "https" } else { "http" })?;
            return Ok(with_api(format!("{url}/{}", self.account)));
        }
        let for_blobs = self.key("fns.account.service.type");
        let for_blobs = for_blobs.is_some_and(|kind| kind.eq_ignore_ascii_case("BLOB"));
        // The dfs endpoint serves nobody without credentials.
        let wants_data_lake = self.is_abfs && !for_blobs && !self.access.is_anonymous;
        if wants_data_lake && let Some(given) = self.of_connection_string("DfsEndpoint") {
            return Ok((endpoint_url(&given, "https")?, Api::DataLake));
        }
        let given = self.of_connection_string("BlobEndpoint").or_else(|| {
            self.variable(&["AZURE_STORAGE_SERVICE_ENDPOINT", "AZURE_STORAGE_ENDPOINT"])
        });
        if let Some(given) = given {
            return Ok(with_api(endpoint_url(&given, "https")?));
        }
        ensure!(
            self.of_connection_string("UseDevelopmentStorage").is_none(),
            "write UseDevelopmentStorage out in the connection string, as AccountName, AccountKey and BlobEndpoint"
        );
        Ok(with_api(endpoint_of_host(&self.host, wants_data_lake)?))
    }
}

/// An emulator speaks only the Blob API.
fn with_api(endpoint: String) -> (String, Api) {
    let api = if endpoint.contains(".dfs.") {
        Api::DataLake
    } else {
        Api::Blob
    };
    (endpoint, api)
}

fn endpoint_of_host(host: &str, wants_data_lake: bool) -> Result<String> {
    let mut name = host.to_ascii_lowercase();
    ensure!(
        is_plain_name(host) && AZURE_DOMAINS.iter().any(|domain| name.ends_with(domain)),
        "{host} is not a host of Azure, such as ACCOUNT.dfs.core.windows.net. Give any other as AZURE_STORAGE_SERVICE_ENDPOINT"
    );
    if !wants_data_lake {
        name = name.replacen(".dfs.", ".blob.", 1);
    }
    Ok(format!("https://{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_of_azure_is_taken_from_the_url() {
        for host in ["lake", "lake.example", "lake.example:1.core.windows.net"] {
            assert!(endpoint_of_host(host, true).is_err(), "{host}");
        }
    }

    #[test]
    fn abfs_stays_on_the_endpoint_that_its_url_names() {
        for (service, wants_data_lake, used, api) in [
            ("dfs", true, "dfs", Api::DataLake),
            ("blob", true, "blob", Api::Blob),
            ("dfs", false, "blob", Api::Blob),
        ] {
            let host = format!("Lake.{service}.core.windows.net");
            assert_eq!(
                with_api(endpoint_of_host(&host, wants_data_lake).unwrap()),
                (format!("https://lake.{used}.core.windows.net"), api)
            );
        }
    }
}
