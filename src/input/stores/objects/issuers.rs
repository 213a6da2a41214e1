//! Carries the credential libraries' requests over our client. They have no network of their own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use anyhow::{Result, anyhow};
use bytes::Bytes;
use jiff::Timestamp;
use reqsign_core::{Context, FileRead, HttpSend, ProvideCredential, StaticEnv};
use reqsign_crypto_rustcrypto::RustCryptoProvider;

use super::refusal::refusal;
use crate::input::stores::http::{Client, Request, Response, block_on};

/// The services that give out credentials.
#[derive(Clone)]
pub struct Issuers {
    client: Arc<Client>,
    /// Why the last request failed. The libraries' own errors drop the cause, or quote the answer with its secrets.
    failure: Arc<Mutex<Option<String>>>,
    /// A URL that a library cannot be told to change, and the one that the user gave for it.
    moved: Option<(&'static str, String)>,
}

impl Issuers {
    pub fn new(of_store: &Client) -> Self {
        Self {
            client: Arc::new(of_store.for_credentials()),
            failure: Arc::default(),
            moved: None,
        }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    #[must_use]
    pub fn moving(&self, from: &'static str, to: Option<String>) -> Self {
        Self {
            moved: to.map(|to| (from, to)),
            ..self.clone()
        }
    }

    /// Runs a library's call. Its own error is shown only if no request failed.
    pub fn run<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        *self.failure() = None;
        block_on(call).map_err(|own| self.failure().take().map_or(own, anyhow::Error::msg))
    }

    /// Runs one of reqsign's providers, which sees no variables but these.
    pub fn provide<T>(
        &self,
        provider: &impl ProvideCredential<Credential = T>,
        variables: HashMap<String, String>,
    ) -> Result<T> {
        let context = signing_context()
            .with_http_send(self.clone())
            .with_file_read(Files)
            .with_env(StaticEnv {
                home_dir: None,
                envs: variables,
            });
        self.run(async {
            // Only the error's own message is kept: its causes can quote a secret.
            let outcome = provider.provide_credential(&context).await;
            let outcome = outcome.map_err(|error| anyhow!("{error}"))?;
            outcome.ok_or_else(|| anyhow!("something that it needs is missing or empty"))
        })
    }

    pub async fn send(&self, asked: http::Request<Bytes>) -> io::Result<http::Response<Bytes>> {
        let mut request = Request::from_http(asked)?;
        if let Some((from, to)) = &self.moved
            && request.url == *from
        {
            request.url.clone_from(to);
        }
        let client = Arc::clone(&self.client);
        let outcome = tokio::task::spawn_blocking(move || client.send(&request)).await?;
        *self.failure() = match &outcome {
            Ok(response) if response.is_success() => None,
            Ok(response) => Some(refusal(response).to_string()),
            Err(error) => Some(error.to_string()),
        };
        outcome.and_then(Response::into_http)
    }

    fn failure(&self) -> MutexGuard<'_, Option<String>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A context in which reqsign can sign, but has no access to the network, files or variables.
pub fn signing_context() -> Context {
    Context::new().with_crypto(RustCryptoProvider::new())
}

pub fn from_reqsign(time: reqsign_core::time::Timestamp) -> Option<Timestamp> {
    Timestamp::from_second(time.as_second()).ok()
}

impl fmt::Debug for Issuers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Issuers")
    }
}

impl HttpSend for Issuers {
    async fn http_send(
        &self,
        request: http::Request<Bytes>,
    ) -> reqsign_core::Result<http::Response<Bytes>> {
        Ok(self.send(request).await?)
    }
}

#[derive(Debug)]
struct Files;

impl FileRead for Files {
    fn file_read(&self, path: &str) -> impl Future<Output = reqsign_core::Result<Vec<u8>>> + Send {
        std::future::ready(std::fs::read(path).map_err(Into::into))
    }
}
