//! Runs aws-config's providers of credentials, with our client as their only network.

use std::error::Error;
use std::iter::successors;

use anyhow::{Result, anyhow};
use aws_config::provider_config::ProviderConfig;
use aws_config::retry::RetryConfig;
use aws_config::{BehaviorVersion, ConfigLoader, Region};
use aws_credential_types::Credentials;
use aws_credential_types::provider::ProvideCredentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpClient, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;

use super::profiles::Profiles;
use crate::input::stores::objects::Issuers;

pub struct Sdk {
    pub issuers: Issuers,
    /// Always given, since aws-config would otherwise ask the machine for one.
    pub region: String,
}

impl Sdk {
    /// Our client does the retries.
    pub fn provider_config(&self) -> ProviderConfig {
        ProviderConfig::without_region()
            .with_behavior_version(Some(BehaviorVersion::latest()))
            .with_region(Some(Region::new(self.region.clone())))
            .with_http_client(self.http_client())
            .with_retry_config(RetryConfig::disabled())
    }

    /// The same, for a client of STS.
    pub fn loader(&self, profiles: &Profiles) -> ConfigLoader {
        aws_config::defaults(BehaviorVersion::latest())
            .region(Region::new(self.region.clone()))
            .http_client(self.http_client())
            .retry_config(RetryConfig::disabled())
            .profile_files(profiles.files.clone())
            .profile_name(profiles.name())
            .no_credentials()
    }

    pub fn ask(&self, provider: &impl ProvideCredentials) -> Result<Credentials> {
        self.issuers.run(async {
            let outcome = provider.provide_credentials().await;
            outcome.map_err(|error| anyhow!(causes(&error)))
        })
    }

    fn http_client(&self) -> SharedHttpClient {
        let connector = SharedHttpConnector::new(self.issuers.clone());
        http_client_fn(move |_, _| connector.clone())
    }
}

/// Without the layers that only say that loading credentials failed.
fn causes(error: &CredentialsError) -> String {
    let chain = successors(error.source(), |&cause| cause.source());
    let telling = chain.filter(|cause| !cause.is::<CredentialsError>());
    let words: Vec<String> = telling.map(ToString::to_string).collect();
    if words.is_empty() {
        return error.to_string();
    }
    words.join(": ").trim_end_matches(". Stderr: ").to_owned()
}

impl HttpConnector for Issuers {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let issuers = self.clone();
        HttpConnectorFuture::new(async move {
            let exchanged = exchange(&issuers, request).await;
            exchanged.map_err(|error| ConnectorError::other(error, None))
        })
    }
}

async fn exchange(
    issuers: &Issuers,
    request: HttpRequest,
) -> Result<HttpResponse, Box<dyn Error + Send + Sync>> {
    let request = request.try_into_http1x()?;
    let request = request.map(|body| Bytes::copy_from_slice(body.bytes().unwrap_or_default()));
    let response = issuers.send(request).await?;
    Ok(response.map(SdkBody::from).try_into()?)
}

#[cfg(test)]
mod tests {
    use aws_config::imds;

    use super::*;
    use crate::input::stores::http::RequestRecorder;

    /// The default chains, for the region as for credentials, reach the machine through this client of aws-config's.
    fn ask_the_machine(asks_instance: bool) -> (String, usize) {
        let (recorder, client) = RequestRecorder::with_client(asks_instance);
        let sdk = Sdk {
            issuers: Issuers::new(&client),
            region: "us-east-1".into(),
        };
        let machine = imds::Client::builder().configure(&sdk.provider_config());
        let machine = machine.max_attempts(1).build();
        let answer = sdk.issuers.run(async { Ok(machine.get("/latest").await?) });
        (answer.unwrap_err().to_string(), recorder.urls().len())
    }

    #[test]
    fn aws_config_reaches_the_machine_only_through_our_client_and_with_the_flag() {
        let (error, requests) = ask_the_machine(false);
        assert!(
            error.contains("Allow that with --instance-credentials"),
            "{error}"
        );
        assert_eq!(requests, 0);
        let (error, requests) = ask_the_machine(true);
        assert!(error.contains("/latest/api/token answered 404"), "{error}");
        assert_eq!(requests, 1);
    }
}
