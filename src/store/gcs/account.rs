//! The kinds of account that Google's JSON files describe, and how each gets a token.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use http::Method;
use jiff::Timestamp;
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use crate::store::http::{Client, Request};
use crate::store::objects::{Expiring, ask_for_token, post_form, read_secret_file};

const TOKEN_URL: &str = "https://oauth2.googleapis.com/token";
pub const READ_ONLY: &str = "https://www.googleapis.com/auth/devstorage.read_only";
/// What one account needs in order to act as another.
const WHOLE_PLATFORM: &str = "https://www.googleapis.com/auth/cloud-platform";

#[derive(Deserialize)]
#[serde(tag = "type")]
pub enum Account {
    #[serde(rename = "service_account")]
    Service {
        client_email: String,
        private_key: String,
        token_uri: Option<String>,
    },
    #[serde(rename = "authorized_user")]
    User {
        client_id: String,
        client_secret: String,
        refresh_token: String,
        token_uri: Option<String>,
    },
    #[serde(rename = "impersonated_service_account")]
    Impersonated {
        service_account_impersonation_url: String,
        source_credentials: Box<Account>,
    },
    /// Workload identity federation.
    #[serde(rename = "external_account")]
    External {
        audience: String,
        subject_token_type: String,
        token_url: String,
        credential_source: CredentialSource,
        service_account_impersonation_url: Option<String>,
    },
}

/// Only a file is followed. The other sources are mostly some cloud's metadata address.
#[derive(Deserialize)]
pub struct CredentialSource {
    file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Claims<'a> {
    iss: &'a str,
    scope: &'a str,
    aud: &'a str,
    iat: i64,
    exp: i64,
}

impl Account {
    pub fn token(&self, client: &Client, scope: &str) -> Result<Expiring<String>> {
        match self {
            Self::Service {
                client_email,
                private_key,
                token_uri,
            } => {
                let url = token_uri.as_deref().unwrap_or(TOKEN_URL);
                let now = Timestamp::now().as_second();
                let claims = Claims {
                    iss: client_email,
                    scope,
                    aud: url,
                    iat: now,
                    exp: now + 3600,
                };
                let form = [
                    ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
                    ("assertion", &signed(&claims, private_key)?),
                ];
                ask_for_token(client, &post_form(url, &form))
            }
            Self::User {
                client_id,
                client_secret,
                refresh_token,
                token_uri,
            } => {
                let form = [
                    ("grant_type", "refresh_token"),
                    ("client_id", client_id),
                    ("client_secret", client_secret),
                    ("refresh_token", refresh_token),
                ];
                let url = token_uri.as_deref().unwrap_or(TOKEN_URL);
                ask_for_token(client, &post_form(url, &form))
            }
            Self::Impersonated {
                service_account_impersonation_url: url,
                source_credentials,
            } => {
                let own = source_credentials.token(client, WHOLE_PLATFORM)?;
                impersonate(client, url, &own.value, scope)
            }
            Self::External {
                audience,
                subject_token_type,
                token_url,
                credential_source,
                service_account_impersonation_url,
            } => {
                let Some(file) = &credential_source.file else {
                    bail!("an external account works only with a file as its credential_source");
                };
                let form = [
                    (
                        "grant_type",
                        "urn:ietf:params:oauth:grant-type:token-exchange",
                    ),
                    ("audience", audience),
                    ("scope", WHOLE_PLATFORM),
                    (
                        "requested_token_type",
                        "urn:ietf:params:oauth:token-type:access_token",
                    ),
                    ("subject_token_type", subject_token_type),
                    (
                        "subject_token",
                        &read_secret_file(file, "its credential_source")?,
                    ),
                ];
                let own = ask_for_token(client, &post_form(token_url, &form))?;
                match service_account_impersonation_url {
                    Some(url) => impersonate(client, url, &own.value, scope),
                    None => Ok(own),
                }
            }
        }
    }
}

fn impersonate(client: &Client, url: &str, token: &str, scope: &str) -> Result<Expiring<String>> {
    let request = Request::get(url)
        .with_body(Method::POST, format!(r#"{{"scope":["{scope}"]}}"#))
        .header("content-type", "application/json")
        .header("authorization", format!("Bearer {token}"));
    ask_for_token(client, &request)
}

/// A JSON Web Token.
fn signed(claims: &Claims, private_key: &str) -> Result<String> {
    let key = PrivatePkcs8KeyDer::from_pem_slice(private_key.as_bytes()).ok();
    let key = key.and_then(|key| RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).ok());
    let key = key.context("its private key is not an RSA key in PEM form")?;
    let header = BASE64_URL_SAFE_NO_PAD.encode(r#"{"alg":"RS256","typ":"JWT"}"#);
    let claims = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(claims)?);
    let message = format!("{header}.{claims}");
    let mut signature = vec![0; key.public().modulus_len()];
    let random = SystemRandom::new();
    let outcome = key.sign(
        &RSA_PKCS1_SHA256,
        &random,
        message.as_bytes(),
        &mut signature,
    );
    ensure!(outcome.is_ok(), "its private key cannot sign");
    Ok(format!(
        "{message}.{}",
        BASE64_URL_SAFE_NO_PAD.encode(signature)
    ))
}
