//! Asks for an access token with a form, in the two cases that reqsign lacks: Google's workforce login, and a token
//! endpoint that Hadoop's settings give as a whole URL.

use std::path::Path;

use anyhow::{Context, Result};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::refusal::refusal;
use super::renewing::Expiring;
use crate::input::stores::http::{Client, Request, query_string};

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    /// Seconds, which Azure can write as text.
    #[serde(default)]
    expires_in: Value,
}

pub fn post_form(url: &str, fields: &[(&str, &str)]) -> Request {
    Request::get(url)
        .with_body(Method::POST, query_string(fields))
        .header("content-type", "application/x-www-form-urlencoded")
}

pub fn ask_for_token(client: &Client, request: &Request) -> Result<Expiring<String>> {
    let response = client.send(request)?;
    if !response.is_success() {
        return Err(refusal(&response).into());
    }
    let grant: Grant = response.json()?;
    let seconds = grant.expires_in.to_string().trim_matches('"').parse().ok();
    let life = seconds.map(SignedDuration::from_secs);
    Ok(Expiring {
        value: grant.access_token,
        ends: life.and_then(|life| Timestamp::now().checked_add(life).ok()),
    })
}

/// `what` stands for the path in an error, since people put the secret itself where its path belongs.
pub fn read_secret_file(path: &Path, what: &str) -> Result<String> {
    let text = std::fs::read_to_string(path).with_context(|| format!("{what} cannot be read"))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}
