//! Gets a token for an account that one of Google's JSON files describes, or for this machine.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqsign_core::ProvideCredential;
use reqsign_google::{
    Credential, ServiceAccountImpersonationCredentialProvider, ServiceAccountImpersonationGrant,
    ServiceAccountTokenCredentialProvider, StaticCredentialProvider, TokenCredentialProvider,
    VmMetadataCredentialProvider,
};
use serde_json::Value;

use crate::input::stores::given::variables;
use crate::input::stores::objects::{Expiring, Issuers, ask_for_token, from_reqsign, post_form};

const TOKEN_URL: &str = "https://oauth2.googleapis.com/token";
pub const READ_ONLY: &str = "https://www.googleapis.com/auth/devstorage.read_only";
/// What one account needs in order to act as another.
pub const WHOLE_PLATFORM: &str = "https://www.googleapis.com/auth/cloud-platform";

pub const KINDS: [&str; 5] = [
    "authorized_user",
    "external_account",
    "external_account_authorized_user",
    "impersonated_service_account",
    "service_account",
];

pub type Token = Expiring<String>;

pub fn of_json(issuers: &Issuers, account: &Value, scope: &str) -> Result<Token> {
    let own = account.get("source_credentials").unwrap_or(account);
    ensure!(
        own["credential_source"].get("executable").is_none(),
        "splitscope does not run the executable in its credential_source"
    );
    // reqsign does not read `token_uri`, which a private network changes.
    let token_url = account["token_uri"].as_str().or(own["token_uri"].as_str());
    let issuers = issuers.moving(TOKEN_URL, token_url.map(Into::into));
    let provider = StaticCredentialProvider::new(account.to_string()).with_scope(scope);
    match account["type"].as_str() {
        Some("external_account_authorized_user") => of_workforce_login(&issuers, account),
        Some("service_account") => {
            let provider = ServiceAccountTokenCredentialProvider::from_provider(provider);
            ask(&issuers, &provider.with_scope(scope))
        }
        _ => ask(&issuers, &provider),
    }
}

pub fn of_machine(issuers: &Issuers, scope: &str) -> Result<Token> {
    ask(
        issuers,
        &VmMetadataCredentialProvider::new().with_scope(scope),
    )
}

pub fn impersonate(issuers: &Issuers, own: Token, email: &str) -> Result<Token> {
    // reqsign wants to know that the token outlasts this one request. If it does not, Google says so.
    let own = TokenCredentialProvider::new(own.value).with_expires_in(Duration::from_mins(1));
    let grant = ServiceAccountImpersonationGrant::new(email, [READ_ONLY]);
    ask(
        issuers,
        &ServiceAccountImpersonationCredentialProvider::new(own, grant),
    )
}

fn ask(
    issuers: &Issuers,
    provider: &impl ProvideCredential<Credential = Credential>,
) -> Result<Token> {
    let credential = issuers.provide(provider, variables())?;
    let token = credential.token().context("it gives no access token")?;
    Ok(Expiring {
        value: token.access_token().to_owned(),
        ends: token.expires_at().and_then(from_reqsign),
    })
}

/// What `gcloud auth login` leaves for a user of a workforce pool.
fn of_workforce_login(issuers: &Issuers, account: &Value) -> Result<Token> {
    let field = |name: &str| {
        account[name]
            .as_str()
            .with_context(|| format!("it has no {name}"))
    };
    let form = [
        ("grant_type", "refresh_token"),
        ("refresh_token", field("refresh_token")?),
    ];
    let login = format!("{}:{}", field("client_id")?, field("client_secret")?);
    let request = post_form(field("token_url")?, &form).header(
        "authorization",
        format!("Basic {}", BASE64_STANDARD.encode(login)),
    );
    ask_for_token(issuers.client(), &request)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::input::stores::http::RequestRecorder;

    #[test]
    fn no_account_leads_to_a_metadata_address_without_the_flag() {
        let (recorder, client) = RequestRecorder::with_client(false);
        let issuers = Issuers::new(&client);
        let account = json!({
            "type": "external_account", "audience": "pool", "subject_token_type": "jwt",
            "token_url": "http://127.0.0.1/token", "credential_source": {"url": "http://169.254.169.254/token"}
        });
        for token in [
            of_json(&issuers, &account, READ_ONLY),
            of_machine(&issuers, READ_ONLY),
        ] {
            let error = token.err().unwrap().to_string();
            assert!(
                error.contains("Allow that with --instance-credentials"),
                "{error}"
            );
        }
        assert!(recorder.urls().is_empty());
    }

    #[test]
    fn another_account_is_asked_for_by_its_email() {
        let (recorder, client) = RequestRecorder::with_client(false);
        let own = Expiring::lasting("own".to_owned());
        let email = "reader@invented.iam.gserviceaccount.com";
        assert!(impersonate(&Issuers::new(&client), own, email).is_err());
        let asked =
            "/serviceAccounts/reader%40invented.iam.gserviceaccount.com:generateAccessToken";
        assert!(recorder.urls()[0].ends_with(asked));
    }
}
