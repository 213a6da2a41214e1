//! Azure's keys, signatures and tokens.

use serde_json::json;

use crate::stores::session::Session;
use crate::support::cloud::{MockStore, Received, Reply, SECRET};

const HOST: &str = "invented.dfs.core.windows.net";

/// The token that it gives is the path that was asked.
fn issue(request: &Received) -> Reply {
    Reply::new(
        200,
        json!({"access_token": request.path, "expires_in": "3599"}).to_string(),
    )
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
