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
    let token = match request.parameter("client_id") {
        "" => request.path.rsplit('/').next().unwrap(),
        client => client,
    };
    Reply::new(
        200,
        json!({"access_token": token, "expires_in": 3600}).to_string(),
    )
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
    let request = session.plans("$KEY.gs.auth.service.account.json.keyfile=key.json");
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
            "credential_source": source, "service_account_impersonation_url": "$ISSUER/other"
        })
    };
    session.write(
        "key.json",
        &account(json!({"url": "$ISSUER/metadata"})).to_string(),
    );
    session.fails("", "only with a file");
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
