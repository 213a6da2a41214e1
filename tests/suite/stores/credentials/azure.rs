//! Azure's keys, signatures and tokens.

use serde_json::json;

use crate::stores::session::Session;
use crate::support::cloud::{Fault, MockStore, Received, Reply, SECRET};

const HOST: &str = "invented.dfs.core.windows.net";

/// The token that it gives is the path that was asked.
fn issue(request: &Received) -> Reply {
    // Only the second version of Entra's endpoint writes a number as one.
    let life = if request.path.contains("/v2.0/") {
        json!(3599)
    } else {
        json!("3599")
    };
    let grant =
        json!({"access_token": request.path, "expires_in": life, "expires_on": "4102444800"});
    Reply::new(200, grant.to_string())
}

fn session() -> Session {
    Session::new(MockStore::azure(), issue)
}

#[test]
fn keys_and_signatures_count_only_for_their_account() {
    let mut session = session();
    session.set(
        "AZURE_STORAGE_CONNECTION_STRING",
        "AccountName=other;AccountKey=$SECRET",
    );
    session.fails(
        "$KEY.azure.account.key.other.dfs.core.windows.net=$SECRET",
        "no credentials for Azure",
    );
    session.set("AZURE_STORAGE_SAS_TOKEN", "?sv=1&sig=a%2Bb");
    assert_eq!(session.plans("").parameter("sig"), "a+b");
    session.set("AZURE_STORAGE_KEY", "$SECRET");
    assert!(
        session
            .plans("")
            .header("authorization")
            .starts_with("SharedKey invented:")
    );
    let of_wasb = format!("$KEY.azure.sas.lake.{HOST}=sig=wasb");
    assert_eq!(session.plans(&of_wasb).parameter("sig"), "wasb");
}

#[test]
fn an_application_gets_a_token_by_the_settings_or_the_environment() {
    let mut session = session();
    let flags = format!(
        "$KEY.azure.account.key=$SECRET $KEY.azure.account.auth.type.{HOST}=OAuth \
         $KEY.azure.account.oauth2.client.id.{HOST}=app $KEY.azure.account.oauth2.client.secret=$SECRET \
         $KEY.azure.account.oauth2.client.endpoint=$ISSUER/oauth2/token"
    );
    assert_eq!(
        session.plans(&flags).header("authorization"),
        "Bearer /oauth2/token"
    );

    session.write("token", "$SECRET\n");
    session.set("AZURE_FEDERATED_TOKEN_FILE", "token");
    session.set("AZURE_CLIENT_ID", "app");
    session.fails("", "AZURE_TENANT_ID is not set");
    session.set("AZURE_TENANT_ID", "tenant");
    assert_eq!(
        session.plans("").header("authorization"),
        "Bearer /tenant/oauth2/v2.0/token"
    );

    let asked = session.issuer.received();
    assert_eq!(asked[0].parameter("client_secret"), SECRET);
    assert_eq!(asked[0].parameter("resource"), "https://storage.azure.com/");
    assert_eq!(asked[1].parameter("client_assertion"), SECRET);
    assert_eq!(
        asked[1].parameter("scope"),
        "https://storage.azure.com/.default"
    );
}

#[test]
fn the_machine_is_asked_only_with_the_flag_also_through_az() {
    let session = session();
    assert_eq!(
        session
            .plans("--instance-credentials")
            .header("authorization"),
        "Bearer /identity"
    );

    session.program(
        "az",
        r#"echo > ran; echo '{"accessToken": "of az", "expires_on": 4102444800}'"#,
    );
    let log_in = |name: &str| {
        let profile = json!({"subscriptions": [{"isDefault": true, "user": {"name": name}}]});
        session.write(".azure/azureProfile.json", &format!("\u{feff}{profile}"));
    };
    log_in("systemAssignedIdentity");
    session.fails("", "az is logged in as this machine");
    assert!(!session.home.path("ran").exists());
    log_in("me@invented");
    assert_eq!(session.plans("").header("authorization"), "Bearer of az");
    session.program("az", "echo $SECRET >&2; exit 1");
    session.fails("", "Run az login again");
}

#[test]
fn az_is_asked_again_for_the_tenant_that_azure_names() {
    let session = session();
    let profile = json!({"subscriptions": [{"isDefault": true, "user": {"name": "me@invented"}}]});
    session.write(".azure/azureProfile.json", &profile.to_string());
    session.program("az", r#"echo "{\"accessToken\": \"for ${8:-home}\"}""#);
    assert_eq!(session.plans("").header("authorization"), "Bearer for home");
    let challenge = format!(
        "Bearer authorization_uri={}/other/oauth2/authorize",
        session.issuer.url()
    );
    let refusal = Reply::new(401, "").header("WWW-Authenticate", &challenge);
    session.store.server.inject([Fault::Reply(refusal)]);
    assert_eq!(
        session.plans("").header("authorization"),
        "Bearer for other"
    );
}

#[test]
fn the_kind_of_credential_that_the_settings_pick_is_the_only_one_used() {
    let mut session = session();
    session.set("AZURE_STORAGE_KEY", "$SECRET");
    session.fails("$KEY.azure.account.auth.type=SAS", "allows only SAS");

    let oauth = |provider: &str| {
        format!(
            "$KEY.azure.account.auth.type=OAuth $KEY.azure.account.oauth.provider.type=a.{provider} \
             $KEY.azure.account.oauth2.client.id=app $KEY.azure.account.oauth2.msi.tenant=own \
             $KEY.azure.account.oauth2.token.file=proof"
        )
    };
    session.fails(
        &oauth("MsiTokenProvider"),
        "Allow that with --instance-credentials",
    );
    assert_eq!(session.issuer.requests(), 0);
    let request = session.plans(&(oauth("MsiTokenProvider") + " --instance-credentials"));
    assert_eq!(request.header("authorization"), "Bearer /identity");
    assert_eq!(session.issuer.received()[0].parameter("client_id"), "app");

    session.write("proof", "$SECRET");
    let request = session.plans(&oauth("WorkloadIdentityTokenProvider"));
    assert_eq!(
        request.header("authorization"),
        "Bearer /own/oauth2/v2.0/token"
    );
}
