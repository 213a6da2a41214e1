//! Tokens for GCS.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaKeyPair, UnparsedPublicKey};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use crate::stores::session::Session;
use crate::support::cloud::{Fault, MockStore, Received, Reply, SECRET};

const KEY: &str = include_str!("../keys/invented.key");

/// The token that it gives is the client's id, or else the last name of the path.
fn issue(request: &Received) -> Reply {
    let body: Value = serde_json::from_str(&request.body).unwrap_or_default();
    let token = body["client_id"]
        .as_str()
        .or(request.path.rsplit('/').next());
    let grant = if request.body.contains("lifetime") {
        json!({"accessToken": token, "expireTime": "2100-01-01T00:00:00Z"})
    } else {
        json!({"access_token": token, "expires_in": 3600})
    };
    Reply::new(200, grant.to_string())
}

fn session() -> Session {
    Session::new(MockStore::gcs(), issue)
}

fn user(id: &str) -> Value {
    json!({"type": "authorized_user", "client_id": id, "client_secret": SECRET, "refresh_token": SECRET, "token_uri": "$ISSUER/token"})
}

#[test]
fn a_service_account_signs_for_reading_only() {
    let session = session();
    let account = json!({"type": "service_account", "client_email": "reader@invented", "private_key": KEY, "token_uri": "$ISSUER/signed"});
    session.write("key.json", &account.to_string());
    let request = session
        .plans("$KEY.gs.auth.service.account.json.keyfile=key.json $KEY.gs.token.server.url=");
    assert_eq!(request.header("authorization"), "Bearer signed");

    let asked = session.issuer.received().pop().unwrap();
    let (message, signature) = asked.parameter("assertion").rsplit_once('.').unwrap();
    let decode = |text: &str| BASE64_URL_SAFE_NO_PAD.decode(text).unwrap();
    let key = PrivatePkcs8KeyDer::from_pem_slice(KEY.as_bytes()).unwrap();
    let key = RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).unwrap();
    let public = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key.public());
    public
        .verify(message.as_bytes(), &decode(signature))
        .unwrap();
    let claims: Value =
        serde_json::from_slice(&decode(message.split_once('.').unwrap().1)).unwrap();
    assert_eq!(claims["iss"], "reader@invented");
    assert_eq!(
        claims["scope"],
        "https://www.googleapis.com/auth/devstorage.read_only"
    );
}

#[test]
fn the_ways_outrank_each_other_in_order() {
    let mut session = session();
    let token = |session: &Session, flags| {
        session
            .plans(flags)
            .header("authorization")
            .replace("Bearer ", "")
    };
    assert_eq!(token(&session, "--instance-credentials"), "token");
    assert_eq!(
        session.issuer.received()[0].header("metadata-flavor"),
        "Google"
    );

    let write = |path: &str, text: &str| session.write(&format!(".config/gcloud/{path}"), text);
    write("active_config", "work");
    write(
        "configurations/config_work",
        "[core]\naccount = me@invented\n",
    );
    write(
        "legacy_credentials/me@invented/adc.json",
        &user("login").to_string(),
    );
    assert_eq!(token(&session, ""), "login");
    write(
        "application_default_credentials.json",
        &user("default").to_string(),
    );
    assert_eq!(token(&session, ""), "default");
    session.write("key.json", &user("named").to_string());
    session.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    assert_eq!(token(&session, ""), "named");
    session.set("CLOUDSDK_AUTH_ACCESS_TOKEN", "ready");
    assert_eq!(token(&session, ""), "ready");
    let keys = "$KEY.gs.auth.client.id=keys $KEY.gs.auth.client.secret=$SECRET $KEY.gs.auth.refresh.token=$SECRET";
    assert_eq!(token(&session, keys), "keys");
}

#[test]
fn an_account_can_act_as_another_but_not_by_way_of_a_metadata_address() {
    let mut session = session();
    session.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    session.write("token", "$SECRET");
    let account = |source: Value| {
        json!({
            "type": "external_account", "audience": "pool", "subject_token_type": "jwt", "token_url": "$ISSUER/exchanged",
            "credential_source": source, "service_account_impersonation_url": "$ISSUER/serviceAccounts/a@invented:generateAccessToken/other"
        })
    };
    session.write(
        "key.json",
        &account(json!({"url": "$ISSUER/metadata", "headers": {"Metadata": "True"}})).to_string(),
    );
    session.fails("", "Allow that with --instance-credentials");
    assert_eq!(session.issuer.requests(), 0);
    session.write("key.json", &account(json!({"file": "token"})).to_string());
    assert_eq!(session.plans("").header("authorization"), "Bearer other");
    assert_eq!(
        session.issuer.received()[1].header("authorization"),
        "Bearer exchanged"
    );

    let account = json!({
        "type": "impersonated_service_account", "source_credentials": user("own"),
        "service_account_impersonation_url": "$ISSUER/third"
    });
    session.write("key.json", &account.to_string());
    assert_eq!(session.plans("").header("authorization"), "Bearer third");
}

#[test]
fn a_token_is_renewed_when_it_ends_or_is_refused_and_not_otherwise() {
    let mut session = session();
    session.write("key.json", &user("new").to_string());
    session.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    let old = |seconds: u32| {
        Fault::Reply(Reply::new(
            200,
            json!({"access_token": "old", "expires_in": seconds}).to_string(),
        ))
    };
    session.issuer.inject([old(3600)]);
    assert_eq!(session.plans("").header("authorization"), "Bearer old");
    session.issuer.inject([old(0)]);
    assert_eq!(session.plans("").header("authorization"), "Bearer new");
    session.issuer.inject([old(3600)]);
    session.store.server.inject([Fault::Status(401)]);
    assert_eq!(session.plans("").header("authorization"), "Bearer new");
    assert_eq!(session.issuer.requests(), 5);

    let refusal = json!({"error": "invalid_grant", "error_description": SECRET});
    session.issuer.inject([old(0)]);
    session
        .issuer
        .keep_failing(Fault::Reply(Reply::new(400, refusal.to_string())));
    session.fails("", "answered 400 invalid_grant");
}

#[test]
fn a_workforce_and_a_token_in_json_are_taken() {
    let mut session = session();
    session.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    session.write("token.json", r#"{"id_token": "$SECRET"}"#);
    let account = json!({
        "type": "external_account", "subject_token_type": "jwt", "token_url": "$ISSUER/exchanged",
        "audience": "//iam.googleapis.com/locations/global/workforcePools/pool/providers/one",
        "workforce_pool_user_project": "1",
        "credential_source": {"file": "token.json", "format": {"type": "json", "subject_token_field_name": "id_token"}}
    });
    session.write("key.json", &account.to_string());
    assert_eq!(
        session.plans("").header("authorization"),
        "Bearer exchanged"
    );
    let asked = &session.issuer.received()[0];
    assert_eq!(asked.parameter("subject_token"), SECRET);
    assert_eq!(asked.parameter("options"), r#"{"userProject":"1"}"#);

    let login = json!({
        "type": "external_account_authorized_user", "token_url": "$ISSUER/login",
        "refresh_token": SECRET, "client_id": "a", "client_secret": "b"
    });
    session.write("key.json", &login.to_string());
    assert_eq!(session.plans("").header("authorization"), "Bearer login");
    assert_eq!(
        session.issuer.received()[1].header("authorization"),
        "Basic YTpi"
    );
}

#[test]
fn the_type_in_the_settings_picks_the_way() {
    let mut session = session();
    session.set("CLOUDSDK_AUTH_ACCESS_TOKEN", "ready");
    session.write("key.json", &user("file").to_string());
    let flags = |kind: &str| {
        format!("$KEY.gs.auth.service.account.json.keyfile=key.json $KEY.gs.auth.type={kind}")
    };
    for (kind, header) in [
        ("SERVICE_ACCOUNT_JSON_KEYFILE", "Bearer file"),
        ("APPLICATION_DEFAULT", "Bearer ready"),
    ] {
        assert_eq!(session.plans(&flags(kind)).header("authorization"), header);
    }
    session.fails(
        &flags("USER_CREDENTIALS"),
        "the keys that go with that are not set",
    );
    session.fails(
        &flags("COMPUTE_ENGINE"),
        "Allow that with --instance-credentials",
    );
}

#[test]
fn a_project_pays_only_where_the_mode_says_so() {
    let session = Session::logged_in(MockStore::gcs());
    let payer = |flags: &str| {
        let flags = flags.replace("$PAYS", "$KEY.gs.requester.pays") + " $KEY.gs.project.id=own";
        session.plans(&flags).parameter("userProject").to_owned()
    };
    assert_eq!(payer("$PAYS.project.id=named"), "");
    assert_eq!(payer("$PAYS.mode=ENABLED"), "own");
    assert_eq!(payer("$PAYS.mode=ENABLED $PAYS.project.id=named"), "named");
    assert_eq!(payer("$PAYS.mode=CUSTOM $PAYS.buckets=other"), "");
    assert_eq!(payer("$PAYS.mode=CUSTOM $PAYS.buckets=other,lake"), "own");
    assert_eq!(payer("$PAYS.mode=AUTO"), "");
    let asks = json!({"error": {"message": "Bucket is a requester pays bucket but no user project provided."}});
    session
        .store
        .server
        .inject([Fault::Reply(Reply::new(400, asks.to_string()))]);
    assert_eq!(payer("$PAYS.mode=AUTO"), "own");
    session.fails("$KEY.gs.requester.pays.mode=ENABLED", "needs a project");
}
