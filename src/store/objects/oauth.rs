//! Gets the access tokens that Google and Azure both use.

use std::path::Path;

use anyhow::{Context, Result};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::renewing::Expiring;
use crate::store::http::{Client, Request, query_string};

#[derive(Deserialize)]
struct Grant {
    #[serde(alias = "accessToken")]
    access_token: String,
    /// Seconds, which Azure can write as text.
    #[serde(default)]
    expires_in: Value,
    /// Google gives this instead for an impersonated account.
    #[serde(default, rename = "expireTime")]
    expire_time: String,
}

#[derive(Deserialize)]
struct Refusal {
    /// Such as `invalid_grant`. The description beside it can repeat a secret.
    error: String,
}

pub fn post_form(url: &str, fields: &[(&str, &str)]) -> Request {
    Request::get(url)
        .with_body(Method::POST, query_string(fields))
        .header("content-type", "application/x-www-form-urlencoded")
}

pub fn ask_for_token(client: &Client, request: &Request) -> Result<Expiring<String>> {
    let response = client.send(request)?;
    if !response.is_success() {
        let reason = response.json().map(|refusal: Refusal| refusal.error);
        return Err(response.refusal(&reason.unwrap_or_default()).into());
    }
    let grant: Grant = response.json()?;
    let seconds = grant.expires_in.to_string().trim_matches('"').parse();
    let ends = match seconds.map(SignedDuration::from_secs) {
        Ok(life) => Timestamp::now().checked_add(life).ok(),
        Err(_) => grant.expire_time.parse().ok(),
    };
    Ok(Expiring {
        value: grant.access_token,
        ends,
    })
}

/// `what` stands for the path in an error, since people put the secret itself where its path belongs.
pub fn read_secret_file(path: &Path, what: &str) -> Result<String> {
    let text = std::fs::read_to_string(path).with_context(|| format!("{what} cannot be read"))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}
