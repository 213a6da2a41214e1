//! AWS's config and credentials files. aws-config parses them, once the few lines that it would read otherwise than the
//! AWS CLI does are rewritten.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use aws_config::profile::ProfileSet;
use aws_runtime::env_config::EnvConfigValue;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use aws_types::os_shim_internal::{Env, Fs};

use crate::input::stores::given::{first_variable, home_file, variable, variables};
use crate::input::stores::http::block_on;

/// Where a container finds its credentials.
pub const CONTAINER_VARIABLES: [&str; 2] = [
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
];

#[derive(Clone)]
pub struct Profiles {
    pub files: EnvConfigFiles,
    parsed: ProfileSet,
}

impl Profiles {
    /// The two arguments that can be `None` outrank `AWS_PROFILE` and `AWS_SHARED_CREDENTIALS_FILE`.
    pub fn load(
        name: Option<String>,
        credentials_file: Option<String>,
        asks_instance: bool,
    ) -> Result<Self> {
        let read = |given: Option<String>, usual: &str| {
            let path = given.as_deref().unwrap_or(usual);
            let path = match path.strip_prefix("~/") {
                Some(in_home) => home_file(in_home),
                None => Some(PathBuf::from(path)),
            };
            let text = path.and_then(|path| std::fs::read_to_string(path).ok());
            rewritten(&text.unwrap_or_default(), asks_instance)
        };
        let config = read(variable("AWS_CONFIG_FILE"), "~/.aws/config");
        let credentials_file = credentials_file.or_else(|| variable("AWS_SHARED_CREDENTIALS_FILE"));
        let credentials = read(credentials_file, "~/.aws/credentials");
        let files = EnvConfigFiles::builder()
            .with_contents(EnvConfigFileKind::Config, config)
            .with_contents(EnvConfigFileKind::Credentials, credentials)
            .build();
        let name = name.or_else(|| first_variable(&["AWS_PROFILE", "AWS_DEFAULT_PROFILE"]));
        let (disk, environment) = (Fs::real(), Env::from(variables()));
        let parsing = aws_config::profile::load(&disk, &environment, &files, name.map(Into::into));
        // The parser's own words could quote a line with a secret.
        let parsed = block_on(parsing).ok();
        Ok(Self {
            parsed: parsed
                .context("AWS's config or credentials file has a line that cannot be read")?,
            files,
        })
    }

    /// The selected one's.
    pub fn name(&self) -> &str {
        self.parsed.selected_profile()
    }

    /// A key of the selected profile.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.parsed.get(key).filter(|value| !value.is_empty())
    }

    /// A setting as AWS's tools look it up for S3: by its variable, and else by its key in the profile.
    pub fn setting(&self, variable: &str, key: &str) -> Option<String> {
        self.setting_for("S3", variable, key)
    }

    /// The endpoint that is set for another service, such as `glue`.
    pub fn endpoint_of(&self, service: &str) -> Option<String> {
        self.setting_for(service, "AWS_ENDPOINT_URL", "endpoint_url")
    }

    fn setting_for(&self, service: &str, variable: &str, key: &str) -> Option<String> {
        let environment = Env::from(variables());
        let setting = EnvConfigValue::new()
            .env(variable)
            .profile(key)
            .service_id(service);
        let (value, _) = setting.load(&environment, Some(&self.parsed))?;
        Some(value.into_owned())
    }
}

/// For the CLI, an indented line goes on from the one before only if it is indented further than that.
fn rewritten(text: &str, asks_instance: bool) -> String {
    let mut lines = vec![];
    let mut indent_of_key = None;
    for line in text.trim_start_matches('\u{feff}').lines() {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if indent_of_key.is_some_and(|of_key| indent > of_key) {
            lines.push(line.to_owned());
            continue;
        }
        indent_of_key = (!content.starts_with('[')).then_some(indent);
        lines.push(match content.split_once('=') {
            Some((key, command)) if key.trim().eq_ignore_ascii_case("credential_process") => {
                format!("{key}= {}", for_shell(command.trim(), asks_instance))
            }
            _ => content.to_owned(),
        });
    }
    lines.join("\n")
}

/// A `credential_process` gets no terminal, and its errors, which can hold a secret, are dropped. It is often built on
/// one of AWS's libraries, which would ask the machine unbidden.
fn for_shell(command: &str, asks_instance: bool) -> String {
    let [full_uri, relative_uri] = CONTAINER_VARIABLES;
    if cfg!(windows) {
        let guard =
            format!("set AWS_EC2_METADATA_DISABLED=true&set {full_uri}=&set {relative_uri}=&");
        let guard = if asks_instance { "" } else { &guard };
        return format!("{guard}{command} <NUL 2>NUL");
    }
    let guard = format!("export AWS_EC2_METADATA_DISABLED=true; unset {full_uri} {relative_uri}; ");
    let guard = if asks_instance { "" } else { &guard };
    // aws-config takes `;` or `#` after a space for a comment, even within quotes.
    let quoted = command
        .replace('\'', r"'\''")
        .replace(';', "'';")
        .replace('#', "''#");
    format!("{guard}eval '{quoted}' </dev/null 2>/dev/null")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_indented_further_than_its_key_stays_indented() {
        let text = "[default]\n  region = a\n  # note\n  s3 =\n    endpoint_url = b\n  output = c\n [profile d]\n  region = e";
        assert_eq!(
            rewritten(text, false),
            "[default]\nregion = a\ns3 =\n    endpoint_url = b\noutput = c\n[profile d]\nregion = e"
        );
    }

    #[test]
    fn a_process_is_told_not_to_ask_the_machine() {
        assert!(for_shell("keys", false).contains("AWS_EC2_METADATA_DISABLED=true"));
        assert!(!for_shell("keys", true).contains("AWS_"));
    }
}
