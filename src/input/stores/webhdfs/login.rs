//! Says who is asking: a user's name, a delegation token, or a login to a Knox gateway.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Url;

use super::addresses::{WEBHDFS, server_of};
use super::tokens;
use crate::input::stores::given::{endpoint_url, first_variable, hadoop_key, is_true, variable};
use crate::input::stores::http::Request;
use crate::spark::files::Location;
use crate::spark::settings::Settings;
use crate::support::text::shell_word;

const GATEWAY_VARIABLE: &str = "KNOX_WEBHDFS_URL";
const USER_VARIABLE: &str = "KNOX_WEBHDFS_USERNAME";
const PASSWORD_VARIABLE: &str = "KNOX_WEBHDFS_PASSWORD";

/// It has no `Debug`, since it can hold a secret.
pub enum Login {
    /// Hadoop's simple authentication, which takes the client's word.
    Name(String),
    /// As it stands in a URL.
    Token(String),
    Knox(Gateway),
}

impl Login {
    /// `urls` are the NameNodes' web addresses. A secret that is for another host is not taken.
    pub fn find(location: &Location, urls: &[String], settings: &Settings) -> Result<Self> {
        if let Some(gateway) = Gateway::given()?
            && urls.iter().all(|url| gateway.serves(url))
        {
            return Ok(Self::Knox(gateway));
        }
        let tokens = tokens::given(settings)?;
        let mut servers = vec![server_of(location, settings)?];
        servers.extend(
            urls.iter()
                .filter_map(|url| Some(url.split('/').nth(2)?.to_owned())),
        );
        if let Some(token) = tokens::pick(&tokens, &servers) {
            return Ok(Self::Token(token.to_url_string()));
        }
        if let Some(name) = variable("HADOOP_USER_NAME") {
            return Ok(Self::Name(name));
        }
        if let Some(key) = key_that_picks_kerberos(settings) {
            let others: Vec<&str> = tokens.iter().map(tokens::Token::server).collect();
            let of_tokens = match &others[..] {
                [] => String::new(),
                _ => format!(" The tokens that were given are for {}.", others.join(", ")),
            };
            bail!(
                "{key} asks for {} If the web address takes a plain name, set HADOOP_USER_NAME.{of_tokens}",
                instead_of_kerberos(location)
            );
        }
        // As in `UserGroupInformation`, the login name stands in.
        let name = first_variable(&["USER", "USERNAME"]);
        Ok(Self::Name(name.unwrap_or_default()))
    }

    /// For a request's query. Mirrors `WebHdfsFileSystem.getAuthParameters`.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let proxy_user = variable("HADOOP_PROXY_USER").unwrap_or_default();
        match self {
            Self::Name(name) => vec![("user.name", name.clone()), ("doas", proxy_user)],
            Self::Token(token) => vec![("delegation", token.clone())],
            Self::Knox(_) => vec![("doAs", proxy_user)],
        }
    }

    /// The password goes only to the gateway, wherever a redirect leads.
    pub fn authorize(&self, request: Request) -> Request {
        match self {
            Self::Knox(gateway) if gateway.serves(&request.url) => {
                request.header("authorization", &gateway.authorization)
            }
            Self::Knox(_) | Self::Name(_) | Self::Token(_) => request,
        }
    }

    /// What to change when a server does not accept it.
    pub fn advice(&self) -> String {
        match self {
            Self::Name(_) => "HADOOP_USER_NAME sets the user".to_owned(),
            Self::Token(_) => "The user is the delegation token's owner".to_owned(),
            Self::Knox(_) => format!("The login is {USER_VARIABLE} and {PASSWORD_VARIABLE}"),
        }
    }
}

pub struct Gateway {
    /// Such as `https://knox.example.org:8443/gateway/default`.
    pub url: String,
    authorization: String,
}

impl Gateway {
    fn given() -> Result<Option<Self>> {
        let password = std::env::var(PASSWORD_VARIABLE).ok();
        let password = password.filter(|password| !password.is_empty());
        let (url, user, password) = match (
            variable(GATEWAY_VARIABLE),
            variable(USER_VARIABLE),
            password,
        ) {
            (None, None, None) => return Ok(None),
            (Some(url), Some(user), Some(password)) => (url, user, password),
            _ => bail!(
                "{GATEWAY_VARIABLE}, {USER_VARIABLE} and {PASSWORD_VARIABLE} must be given together"
            ),
        };
        let url = endpoint_url(&url, "https").context(GATEWAY_VARIABLE)?;
        ensure!(
            url.starts_with("https://"),
            "{GATEWAY_VARIABLE} must start with https://, since the password is sent with each request"
        );
        let login = BASE64_STANDARD.encode(format!("{user}:{password}"));
        Ok(Some(Self {
            url: url.trim_end_matches(WEBHDFS).to_owned(),
            authorization: format!("Basic {login}"),
        }))
    }

    /// Whether a URL has the gateway's scheme, host and port.
    fn serves(&self, url: &str) -> bool {
        match (Url::parse(url), Url::parse(&self.url)) {
            (Ok(url), Ok(own)) => url.origin() == own.origin(),
            _ => false,
        }
    }
}

/// For a server that wants a password and was sent none.
pub fn how_to_log_in_to_knox() -> String {
    format!(
        "For a Knox gateway, set {GATEWAY_VARIABLE} to such as https://HOST:PORT/gateway/default, \
         with this host and port, and set {USER_VARIABLE} and {PASSWORD_VARIABLE}"
    )
}

/// Ends a sentence that says who wants Kerberos.
pub fn instead_of_kerberos(location: &Location) -> String {
    let mut path = format!("/{}", location.start_without_wildcards());
    if location.scheme.as_deref() == Some("hdfs") {
        path.insert_str(0, &location.prefix());
    }
    format!(
        "Kerberos, which splitscope does not speak. After kinit, get a delegation token for this cluster with \
         `hdfs fetchdt FILE` and set HADOOP_TOKEN_FILE_LOCATION=FILE, or pipe in a listing with \
         `hdfs fsck {} -files -blocks -racks -openforwrite | splitscope --listing -`.",
        shell_word(&path)
    )
}

fn key_that_picks_kerberos(settings: &Settings) -> Option<&'static str> {
    let key = "hadoop.security.authentication";
    if hadoop_key(settings, key).is_some_and(|way| way.eq_ignore_ascii_case("kerberos")) {
        return Some(key);
    }
    let of_spark = ["spark.kerberos.principal", "spark.yarn.principal"];
    of_spark
        .into_iter()
        .find(|key| settings.other_conf().contains_key(*key))
}

/// Passing over one of these would ask as another user than the job does.
pub fn refuse_other_logins(
    location: &Location,
    urls: &[String],
    settings: &Settings,
) -> Result<()> {
    let is_set = |key: &str| is_true(hadoop_key(settings, key)) == Some(true);
    ensure!(
        location.scheme.as_deref() == Some("hdfs") || !is_set("dfs.webhdfs.oauth2.enabled"),
        "dfs.webhdfs.oauth2.enabled asks for OAuth, which splitscope does not speak to HDFS. \
         Give a delegation token and set that key to false, or pipe in a listing"
    );
    ensure!(
        !urls[0].starts_with("https:") || !is_set("dfs.client.https.need-auth"),
        "dfs.client.https.need-auth asks for a client certificate, which splitscope cannot show. Pipe in a listing"
    );
    Ok(())
}
