//! Gives reqsign, which knows AWS's profiles and logins, this machine's files, programs and network.

use std::collections::HashMap;
use std::fmt;
use std::future::ready;
use std::io;
use std::process::{Command, Stdio};

use bytes::Bytes;
use reqsign_core::crypto::CryptoProvider;
use reqsign_core::{
    CommandExecute, CommandOutput, Context, Error, FileRead, HttpSend, Result, StaticEnv,
};
use ring::{digest, hmac};

use crate::store::access::Access;
use crate::store::given::{first_variable, home_file, variable};
use crate::store::http::{Client, Request};
use crate::store::objects::{credentials_client, error_code};

/// Where a container finds its credentials.
pub const CONTAINER_VARIABLES: [&str; 2] = [
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
];

/// For each service of AWS that gives credentials: how its URL starts, and the variable that moves it.
const SERVICES: [(&str, &str); 3] = [
    ("https://sts.", "AWS_ENDPOINT_URL_STS"),
    ("https://portal.sso.", "AWS_ENDPOINT_URL_SSO"),
    ("https://oidc.", "AWS_ENDPOINT_URL_SSO_OIDC"),
];

pub fn context(access: &Access) -> io::Result<Context> {
    let programs = Programs {
        asks_instance: access.asks_instance,
    };
    Ok(Context::new()
        .with_env(environment())
        .with_file_read(Files)
        .with_command_execute(programs)
        .with_http_send(Network(credentials_client(access)?))
        .with_crypto(Hashes))
}

/// AWS's variables, but for the empty ones.
pub fn environment() -> StaticEnv {
    let mut envs = HashMap::new();
    for (name, _) in std::env::vars_os() {
        if let Some(name) = name.to_str()
            && name.starts_with("AWS_")
            && let Some(value) = variable(name)
        {
            envs.insert(name.to_owned(), value);
        }
    }
    StaticEnv {
        home_dir: home_file(""),
        envs,
    }
}

#[derive(Debug)]
struct Files;

impl FileRead for Files {
    fn file_read(&self, path: &str) -> impl Future<Output = Result<Vec<u8>>> + Send {
        ready(std::fs::read(path).map_err(|error| Error::unexpected(error.to_string())))
    }
}

#[derive(Debug)]
struct Programs {
    asks_instance: bool,
}

impl CommandExecute for Programs {
    fn command_execute<'a>(
        &'a self,
        program: &'a str,
        arguments: &'a [&'a str],
    ) -> impl Future<Output = Result<CommandOutput>> + Send + 'a {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        // Such a program is often built on one of AWS's libraries, which would ask the machine unbidden.
        if !self.asks_instance {
            command.env("AWS_EC2_METADATA_DISABLED", "true");
            for name in CONTAINER_VARIABLES {
                command.env_remove(name);
            }
        }
        ready(match command.output() {
            Ok(output) => Ok(CommandOutput {
                status: output.status.code().unwrap_or(-1),
                stdout: output.stdout,
                stderr: vec![],
            }),
            Err(error) => Err(Error::unexpected(format!(
                "its credential_process cannot be run: {error}"
            ))),
        })
    }
}

struct Network(Client);

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Network")
    }
}

impl Network {
    fn send(&self, asked: &http::Request<Bytes>) -> anyhow::Result<http::Response<Bytes>> {
        let body = str::from_utf8(asked.body())?.to_owned();
        let mut request =
            Request::get(moved(asked.uri().to_string())).with_body(asked.method().clone(), body);
        for (name, value) in asked.headers() {
            request = request.header(name.as_str(), value.to_str()?);
        }
        let response = self.0.send(&request)?;
        let answer = http::Response::builder().status(response.status);
        if response.is_success() {
            return Ok(answer.body(response.body.into())?);
        }
        // reqsign puts a refusal's text in its error, and that text can repeat a secret.
        Ok(answer.body(error_code(&response).into())?)
    }
}

impl HttpSend for Network {
    fn http_send(
        &self,
        request: http::Request<Bytes>,
    ) -> impl Future<Output = Result<http::Response<Bytes>>> + Send {
        let response = self.send(&request);
        ready(response.map_err(|error| Error::unexpected(error.to_string())))
    }
}

/// Sends a request for one of AWS's services where the endpoint variables say.
pub fn moved(url: String) -> String {
    for (start, name) in SERVICES {
        if let Some(rest) = url.strip_prefix(start)
            && let Some((host, path)) = rest.split_once('/')
            && host.trim_end_matches(".cn").ends_with("amazonaws.com")
            && let Some(endpoint) = first_variable(&[name, "AWS_ENDPOINT_URL"])
        {
            return format!("{}/{path}", endpoint.trim_end_matches('/'));
        }
    }
    url
}

#[derive(Debug)]
struct Hashes;

impl CryptoProvider for Hashes {
    fn sha1(&self, input: &[u8]) -> Result<[u8; 20]> {
        to_array(digest::digest(&digest::SHA1_FOR_LEGACY_USE_ONLY, input).as_ref())
    }

    fn sha256(&self, input: &[u8]) -> Result<[u8; 32]> {
        to_array(digest::digest(&digest::SHA256, input).as_ref())
    }

    fn hmac_sha1(&self, _key: &[u8], _input: &[u8]) -> Result<[u8; 20]> {
        Err(Error::unexpected("AWS does not sign with SHA-1"))
    }

    fn hmac_sha256(&self, key: &[u8], input: &[u8]) -> Result<[u8; 32]> {
        to_array(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), input).as_ref())
    }
}

fn to_array<const N: usize>(bytes: &[u8]) -> Result<[u8; N]> {
    let array = bytes.try_into();
    array.map_err(|_| Error::unexpected("a hash has the wrong length"))
}
