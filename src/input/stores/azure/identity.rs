//! Gets a token from Microsoft Entra: for an application, for az's login, or for this machine.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use reqsign_azure_storage::{
    ClientCertificateCredentialProvider, ClientSecretCredentialProvider, Credential,
    ImdsCredentialProvider, WorkloadIdentityCredentialProvider,
};
use reqsign_core::ProvideCredential;

use super::az::{Az, RESOURCE};
use super::options::Options;
use crate::input::stores::given::{class_name, endpoint_url, variable, variables};
use crate::input::stores::objects::{
    Expiring, Issuers, ask_for_token, from_reqsign, post_form, read_secret_file,
};

const PROVIDER: &str = "account.oauth.provider.type";
/// Where Kubernetes puts it.
const USUAL_TOKEN_FILE: &str = "/var/run/secrets/azure/tokens/azure-identity-token";

pub type Token = Expiring<String>;

pub struct Identity {
    pub issuers: Issuers,
    pub az: Az,
}

impl Identity {
    /// Mirrors `AbfsConfiguration.getTokenProvider`.
    pub fn of_settings(&self, options: &Options) -> Result<Option<Token>> {
        let provider = options.key(PROVIDER);
        let token = match provider.as_deref().map(class_name) {
            None if oauth_key(options, "client.secret").is_none() => return Ok(None),
            None | Some("ClientCredsTokenProvider") => self.of_client_in_settings(options),
            Some("WorkloadIdentityTokenProvider") => self.of_workload_in_settings(options),
            Some("MsiTokenProvider") => {
                ensure!(
                    options.access.asks_instance,
                    "fs.azure.{PROVIDER} names this machine's identity. Allow that with --instance-credentials, or to \
                     use other credentials, give --conf spark.hadoop.{}=",
                    options.whole_name(PROVIDER)
                );
                self.of_instance(options)
            }
            Some(_) => bail!(options.cannot_follow(PROVIDER)),
        };
        token.map(Some)
    }

    /// From the variables, az's login or the metadata address.
    pub fn of_environment(&self, options: &Options) -> Result<Option<Token>> {
        let asks_instance = options.access.asks_instance;
        let token = if variable("AZURE_CLIENT_SECRET").is_some() {
            self.of_application(&ClientSecretCredentialProvider::new(), variables())
        } else if variable("AZURE_CLIENT_CERTIFICATE_PATH").is_some() {
            self.of_application(&ClientCertificateCredentialProvider::new(), variables())
        } else if let Some(path) = variable("AZURE_FEDERATED_TOKEN_FILE") {
            let proof = read_secret_file(Path::new(&path), "AZURE_FEDERATED_TOKEN_FILE")?;
            let provider = WorkloadIdentityCredentialProvider::new().with_subject_token(proof);
            self.of_application(&provider, variables())
        } else if let Some(token) = self.az.token(asks_instance)? {
            Ok(token)
        } else if asks_instance {
            self.of_instance(options)
        } else {
            return Ok(None);
        };
        token.map(Some)
    }

    fn of_client_in_settings(&self, options: &Options) -> Result<Token> {
        let required = |name| {
            oauth_key(options, name)
                .with_context(|| format!("fs.azure.account.oauth2.{name} is not set"))
        };
        let url = required("client.endpoint")?;
        let scope = format!("{RESOURCE}.default");
        let form = [
            ("grant_type", "client_credentials"),
            ("client_id", &required("client.id")?),
            ("client_secret", &required("client.secret")?),
            if url.contains("/v2.0/") {
                ("scope", &scope)
            } else {
                ("resource", RESOURCE)
            },
        ];
        ask_for_token(self.issuers.client(), &post_form(&url, &form))
            .context("the application gets no token")
    }

    fn of_workload_in_settings(&self, options: &Options) -> Result<Token> {
        let path = oauth_key(options, "token.file").unwrap_or_else(|| USUAL_TOKEN_FILE.into());
        let proof = read_secret_file(Path::new(&path), "fs.azure.account.oauth2.token.file")?;
        let provider = WorkloadIdentityCredentialProvider::new().with_subject_token(proof);
        self.of_application(&provider, variables_with_settings(options))
    }

    fn of_application(
        &self,
        provider: &impl ProvideCredential<Credential = Credential>,
        mut variables: HashMap<String, String>,
    ) -> Result<Token> {
        for name in ["AZURE_TENANT_ID", "AZURE_CLIENT_ID"] {
            ensure!(variables.contains_key(name), "{name} is not set");
        }
        if let Some(authority) = variables.get_mut("AZURE_AUTHORITY_HOST") {
            *authority = endpoint_url(authority, "https")?;
        }
        self.ask(provider, variables)
            .context("the application gets no token")
    }

    fn of_instance(&self, options: &Options) -> Result<Token> {
        let mut variables = variables_with_settings(options);
        // reqsign would take this endpoint of a store for the metadata address.
        variables.remove("AZBLOB_ENDPOINT");
        let token = self.ask(&ImdsCredentialProvider::new(), variables);
        token.context("this machine gives no token")
    }

    fn ask(
        &self,
        provider: &impl ProvideCredential<Credential = Credential>,
        variables: HashMap<String, String>,
    ) -> Result<Token> {
        let Credential::BearerToken { token, expires_in } =
            self.issuers.provide(provider, variables)?
        else {
            bail!("it gives no access token");
        };
        Ok(Expiring {
            value: token,
            ends: expires_in.and_then(from_reqsign),
        })
    }
}

fn oauth_key(options: &Options, name: &str) -> Option<String> {
    options.key(&format!("account.oauth2.{name}"))
}

/// Hadoop's keys, in the place of the variables that mean the same.
fn variables_with_settings(options: &Options) -> HashMap<String, String> {
    let mut variables = variables();
    for (name, key) in [
        ("AZURE_AUTHORITY_HOST", "msi.authority"),
        ("AZURE_CLIENT_ID", "client.id"),
        ("AZURE_IMDS_ENDPOINT", "msi.endpoint"),
        ("AZURE_TENANT_ID", "msi.tenant"),
    ] {
        variables.extend(oauth_key(options, key).map(|value| (name.to_owned(), value)));
    }
    variables
}
