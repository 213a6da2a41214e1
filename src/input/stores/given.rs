//! Reads what the user gave, in the settings or the environment. An empty value counts as none.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use http::Uri;

use crate::spark::settings::{HADOOP_PREFIX, Settings};

pub fn variable(name: &str) -> Option<String> {
    trimmed(&std::env::var(name).ok()?)
}

pub fn first_variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| variable(name))
}

/// All of them, for a library.
pub fn variables() -> HashMap<String, String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names
        .filter_map(|name| variable(&name).map(|value| (name, value)))
        .collect()
}

/// `name` is as Hadoop knows it, such as `fs.s3a.endpoint`.
pub fn hadoop_key(settings: &Settings, name: &str) -> Option<String> {
    let name = format!("{HADOOP_PREFIX}{name}");
    with_variable(settings.other_conf().get(&name)?)
}

/// Mirrors `Configuration.substituteVars` for a value that is wholly `${env.NAME}`, which keeps a secret out of a file.
/// Spark spells it `${env:NAME}`.
pub fn with_variable(value: &str) -> Option<String> {
    let value = trimmed(value)?;
    let reference = value
        .strip_prefix("${env.")
        .or_else(|| value.strip_prefix("${env:"));
    match reference.and_then(|rest| rest.strip_suffix('}')) {
        Some(name) => variable(name),
        None => Some(value),
    }
}

/// Without its package.
pub fn class_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or_default()
}

/// Passing over a key that picks an identity or an endpoint could show other files than the job sees.
pub fn cannot_follow(name: &str) -> String {
    format!(
        "splitscope cannot follow {name}. To go on without it, give --conf {HADOOP_PREFIX}{name}="
    )
}

/// Ends an error that no credentials were found. A cluster's key store mostly holds other secrets, so it is not refused.
pub fn key_store_note(settings: &Settings) -> &'static str {
    match hadoop_key(settings, "hadoop.security.credential.provider.path") {
        Some(_) => ". The key store in hadoop.security.credential.provider.path is not read",
        None => "",
    }
}

/// `None` for what is neither true nor false, where Hadoop takes the default.
pub fn is_true(value: Option<String>) -> Option<bool> {
    value?.to_ascii_lowercase().parse().ok()
}

pub fn home_file(path: &str) -> Option<PathBuf> {
    let home = first_variable(&["HOME", "USERPROFILE"])?;
    Some(PathBuf::from(home).join(path))
}

/// An address as it was given, with `scheme` before it if it has none, and no slash after it.
pub fn endpoint_url(given: &str, scheme: &str) -> Result<String> {
    let mut url = given.trim_end_matches('/').to_owned();
    if !given.contains("://") {
        url = format!("{scheme}://{url}");
    }
    let is_http = url.starts_with("http://") || url.starts_with("https://");
    // It is not repeated, since what is wrong with it may be a password.
    ensure!(
        is_http && !url.contains(['@', '?', '#']) && url.parse::<Uri>().is_ok(),
        "the endpoint must be like https://host:port or http://host:port, with no user and no query"
    );
    Ok(url)
}

/// Whether a bucket's or a host's name can stand in a URL without changing where that leads.
pub fn is_plain_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    !name.is_empty() && name.chars().all(is_allowed)
}

fn trimmed(value: &str) -> Option<String> {
    let value = value.trim();
    (!value.is_empty()).then(|| value.to_owned())
}
