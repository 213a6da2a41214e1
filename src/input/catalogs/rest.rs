//! A catalog that speaks Iceberg's REST protocol.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::catalog::IcebergCatalog;
use super::entry::LoggedTable;
use super::file_io::Granted;
use super::paging::{Page, all_pages};
use super::properties::CatalogProperties;
use crate::input::stores::given::endpoint_url;
use crate::input::stores::http::{Client, Request, Response, escape, query_string};
use crate::input::stores::{
    Access, AwsService, Expiring, Renewing, ask_for_token, post_form, refusal,
};
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

pub struct RestCatalog {
    /// With no slash after it.
    uri: String,
    headers: BTreeMap<String, String>,
    sender: Sender,
    settings: Settings,
    /// What the server says of itself. It can name a prefix and a store, but no other server to ask.
    config: BTreeMap<String, String>,
}

enum Sender {
    /// With the `Authorization` header, if there is one.
    Plain(Client, Renewing<Option<String>>),
    Signed(Box<AwsService>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    defaults: BTreeMap<String, String>,
    overrides: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct LoadedTable {
    metadata_location: Option<String>,
    metadata: TableMetadata,
    config: Option<Granted>,
    storage_credentials: Option<Vec<StorageCredential>>,
}

#[derive(Deserialize)]
struct TableMetadata {
    location: String,
}

#[derive(Deserialize)]
struct StorageCredential {
    prefix: String,
    config: Granted,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct TableList {
    identifiers: Option<Vec<Identifier>>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
struct Identifier {
    name: String,
}

impl RestCatalog {
    /// It logs in, and asks for the server's settings.
    pub fn new(properties: &CatalogProperties, access: &Access) -> Result<Self> {
        let key = &properties.key;
        let uri = properties.get("uri");
        let uri = uri.with_context(|| format!("{key}.uri is not set"))?;
        let uri = endpoint_url(uri, "https").with_context(|| format!("{key}.uri"))?;
        let headers = properties.below("header.");
        let headers = headers.map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned()));
        let headers = headers.collect();
        let mut catalog = Self {
            sender: Sender::new(&uri, &headers, properties, access)?,
            uri,
            headers,
            settings: access.settings.clone(),
            config: BTreeMap::new(),
        };
        let query = query_string(&[("warehouse", properties.get("warehouse").unwrap_or(""))]);
        let Config {
            mut defaults,
            overrides,
        } = read(&catalog.get(&format!("config?{query}"))?)?;
        if let Some(prefix) = properties.get("prefix") {
            defaults.insert("prefix".to_owned(), prefix.to_owned());
        }
        defaults.extend(overrides);
        catalog.config = defaults;
        Ok(catalog)
    }

    fn get(&self, path: &str) -> Result<Response> {
        let mut request = Request::get(format!("{}/v1/{}", self.uri, path.trim_end_matches('?')));
        request.headers.clone_from(&self.headers);
        let response = match &self.sender {
            Sender::Signed(service) => service.send(&request),
            Sender::Plain(client, login) => {
                let send = |login: &Option<String>| match login {
                    Some(login) => client.send(&request.clone().header("authorization", login)),
                    None => client.send(&request),
                };
                login.send(&send, |response| matches!(response.status, 401 | 419))
            }
        };
        Ok(response?)
    }

    /// Mirrors `ResourcePaths`, which takes the prefix as it is.
    fn path_of(&self, namespace: &[String]) -> String {
        let separator = self.config.get("namespace-separator");
        let separator = percent_decode_str(separator.map_or("%1F", String::as_str));
        let namespace = escape(&namespace.join(&separator.decode_utf8_lossy()));
        match self
            .config
            .get("prefix")
            .map(|prefix| prefix.trim_matches('/'))
        {
            None | Some("") => format!("namespaces/{namespace}"),
            Some(prefix) => format!("{prefix}/namespaces/{namespace}"),
        }
    }
}

impl IcebergCatalog for RestCatalog {
    fn title(&self) -> String {
        format!("the REST catalog {}", self.uri)
    }

    fn table(&self, namespace: &[String], name: &str) -> Result<Option<LoggedTable>> {
        if namespace.is_empty() {
            return Ok(None);
        }
        let start = self.path_of(namespace);
        // The history is read from the metadata file, so the answer can do without it.
        let response = self.get(&format!("{start}/tables/{}?snapshots=refs", escape(name)))?;
        if response.status == 404 {
            let as_view = self.get(&format!("{start}/views/{}", escape(name)))?;
            if as_view.is_success() {
                bail!("{name} is a view. Name one of the tables that it reads");
            }
            return Ok(None);
        }
        let loaded: LoadedTable = read(&response)?;
        let file = loaded.metadata_location;
        let file =
            file.with_context(|| format!("{} gives no metadata file for {name}", self.title()))?;
        let mut table = LoggedTable::of_iceberg(&loaded.metadata.location, &file, &self.settings)?;
        table.granted.clone_from(&self.config);
        table.granted.extend(loaded.config.unwrap_or_default());
        let credentials = loaded.storage_credentials.into_iter().flatten();
        let fitting = credentials.filter(|credential| file.starts_with(&credential.prefix));
        if let Some(closest) = fitting.max_by_key(|credential| credential.prefix.len()) {
            table.granted.extend(closest.config);
        }
        Ok(Some(table))
    }

    fn table_names(&self, namespace: &[String]) -> Result<Vec<String>> {
        let start = self.path_of(namespace);
        all_pages("tables", &Cancel::default(), |token| {
            // Even an empty token tells the server that it may page.
            let token = escape(token.unwrap_or_default());
            let list: TableList = read(&self.get(&format!("{start}/tables?pageToken={token}"))?)?;
            let identifiers = list.identifiers.into_iter().flatten();
            Ok(Page {
                items: identifiers.map(|table| table.name).collect(),
                next_token: list.next_page_token,
            })
        })
    }

    fn requests(&self) -> u64 {
        match &self.sender {
            Sender::Plain(client, _) => client.requests(),
            Sender::Signed(service) => service.requests(),
        }
    }
}

impl Sender {
    /// Mirrors `AuthManagers.loadAuthManager`.
    fn new(
        uri: &str,
        headers: &BTreeMap<String, String>,
        properties: &CatalogProperties,
        access: &Access,
    ) -> Result<Self> {
        let is_signed = properties.get("rest.sigv4-enabled");
        let kind = match is_signed {
            Some(value) if value.eq_ignore_ascii_case("true") => "sigv4",
            _ => properties.get("rest.auth.type").unwrap_or("oauth2"),
        };
        let client = Client::new(access)?;
        let fixed =
            |login: Option<String>| Renewing::new(move || Ok(Expiring::lasting(login.clone())));
        let login = match kind.to_ascii_lowercase().as_str() {
            "sigv4" => {
                let name = properties.get("rest.signing-name").unwrap_or("execute-api");
                let region = properties.get("rest.signing-region").map(str::to_owned);
                let service = AwsService::new(name, region, access)?;
                return Ok(Self::Signed(Box::new(service)));
            }
            "none" => fixed(None),
            "basic" => {
                let part = |name| properties.get(name).unwrap_or_default();
                let user = part("rest.auth.basic.username");
                let pair = format!("{user}:{}", part("rest.auth.basic.password"));
                fixed(Some(format!("Basic {}", STANDARD.encode(pair))))
            }
            "oauth2" => match properties.get("credential") {
                None => fixed(properties.get("token").map(bearer)),
                Some(credential) => {
                    let mut request = token_request(uri, credential, properties);
                    request.headers.extend(headers.clone());
                    let issuer = client.for_credentials();
                    Renewing::new(move || {
                        let token = ask_for_token(&issuer, &request);
                        let token = token.context("cannot log in to the catalog")?;
                        Ok(token.map(|token| Some(bearer(&token))))
                    })
                }
            },
            _ => bail!(
                "splitscope cannot log in as {0}.rest.auth.type says. Leave that empty, and give a token as {0}.token",
                properties.key
            ),
        };
        Ok(Self::Plain(client, login?))
    }
}

fn bearer(token: &str) -> String {
    format!("Bearer {token}")
}

/// Mirrors `OAuth2Util.fetchToken`.
fn token_request(uri: &str, credential: &str, properties: &CatalogProperties) -> Request {
    let (id, secret) = credential.split_once(':').unwrap_or(("", credential));
    let url = match properties.get("oauth2-server-uri") {
        Some(url) if url.contains("://") => url.to_owned(),
        Some(path) => format!("{uri}/{}", path.trim_start_matches('/')),
        None => format!("{uri}/v1/oauth/tokens"),
    };
    let fields = [
        ("grant_type", "client_credentials"),
        ("client_id", id.trim()),
        ("client_secret", secret.trim()),
        ("scope", properties.get("scope").unwrap_or("catalog")),
        ("audience", properties.get("audience").unwrap_or("")),
        ("resource", properties.get("resource").unwrap_or("")),
    ];
    post_form(&url, &fields)
}

fn read<T: DeserializeOwned>(response: &Response) -> Result<T> {
    if !response.is_success() {
        return Err(refusal(response).into());
    }
    Ok(response.json()?)
}
