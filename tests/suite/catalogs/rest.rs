//! Iceberg's REST catalog: logging in, and what it grants.

use serde_json::{Value, json};

use super::{MEANT_FOR_NO_EYES, assert_plans_as, iceberg_metadata, run, run_with};
use crate::project_file;
use crate::support::cloud::{Fault, MockStore, Reply, SECRET, Server};
use crate::support::{Run, Scratch};

const TOKEN: &str = "inventedAccessToken";

/// It has one table, `a.b.events`, and takes only [`TOKEN`]. `table` is added to that table's answer.
fn catalog(metadata_file: &str, table: Value) -> Server {
    let mut loaded = table;
    loaded["metadata-location"] = json!(metadata_file);
    loaded["metadata"] = json!({"location": metadata_file.split("/metadata/").next()});
    Server::start(move |request| {
        let login = request.header("authorization");
        let body = match request.path.as_str() {
            "/v1/oauth/tokens" if request.parameter("client_secret") == MEANT_FOR_NO_EYES => {
                json!({"access_token": TOKEN, "expires_in": 3600})
            }
            _ if login != format!("Bearer {TOKEN}") => {
                let message = format!("{login} {} is wrong", request.body);
                return Reply::new(401, json!({"error": {"message": message}}).to_string());
            }
            // No client may follow this address.
            "/v1/config" => {
                json!({"overrides": {"prefix": request.parameter("warehouse"), "uri": "http://127.0.0.1:1"}})
            }
            "/v1/main/namespaces/a\u{1f}b/tables/events" => loaded.clone(),
            "/v1/main/namespaces/a\u{1f}b/views/recent" => json!({}),
            _ => return Reply::new(404, "{}"),
        };
        Reply::new(200, body.to_string())
    })
}

/// `properties` are each `NAME=VALUE`.
fn arguments(server: &Server, table: &str, properties: &[&str]) -> String {
    let uri = format!("uri={}", server.url());
    let mut words = vec![format!("--table prod.a.b.{table}")];
    words.push("--conf spark.sql.catalog.prod=org.apache.iceberg.spark.SparkCatalog".to_owned());
    for property in [&["type=rest", "warehouse=main", &uri], properties].concat() {
        words.push(format!("--conf spark.sql.catalog.prod.{property}"));
    }
    words.join(" ")
}

fn plan(server: &Server, table: &str, properties: &[&str]) -> Run {
    let arguments = arguments(server, table, properties);
    run(&Scratch::new(), &format!("plan --format json {arguments}"))
}

#[track_caller]
fn assert_hides(run: &Run, secret: &str) {
    assert!(
        !run.stdout.contains(secret) && !run.stderr.contains(secret),
        "{run:?}"
    );
}

fn store_with_events() -> (MockStore, &'static str) {
    let store = MockStore::s3();
    store.put_folder("events", &project_file("tests/tables/iceberg/events"));
    (store, "s3://lake/events/metadata/v2.metadata.json")
}

#[test]
fn a_token_or_a_credential_logs_in() {
    let server = catalog(&iceberg_metadata(2), json!({}));
    for login in [
        format!("token={TOKEN}"),
        format!("credential=me:{MEANT_FOR_NO_EYES}"),
    ] {
        assert_plans_as(
            &Scratch::new(),
            &plan(&server, "events", &[&login]),
            &iceberg_metadata(2),
        );
    }
    let token = format!("token={TOKEN}");
    plan(&server, "other", &[&token]).fails(2, "there is no table a.b.other in the REST catalog");
    plan(&server, "recent", &[&token]).fails(2, "recent is a view");
}

#[test]
fn a_refused_secret_is_not_shown_although_the_server_repeats_it() {
    let server = catalog(&iceberg_metadata(2), json!({}));
    for login in ["token=inventedWrongOne", "credential=me:inventedWrongOne"] {
        let refused = plan(&server, "events", &[login]);
        refused.fails(2, "401");
        assert_hides(&refused, "inventedWrongOne");
    }
}

#[test]
fn an_answer_that_is_cut_off_is_asked_for_again() {
    let server = catalog(&iceberg_metadata(2), json!({}));
    let token = format!("token={TOKEN}");
    server.inject([Fault::None, Fault::CutBody]);
    assert_plans_as(
        &Scratch::new(),
        &plan(&server, "events", &[&token]),
        &iceberg_metadata(2),
    );

    server.keep_failing(Fault::CutBody);
    let impatient = [("SPLITSCOPE_TIMEOUT", "0.5".to_owned())];
    let command = format!("plan {}", arguments(&server, "events", &[&token]));
    run_with(&Scratch::new(), &impatient, &command).fails(2, "no answer from http://127.0.0.1:");
}

#[test]
fn granted_keys_open_the_store_and_are_neither_shown_nor_exported() {
    let (store, file) = store_with_events();
    let keys = |id: &str| json!({"s3.access-key-id": id, "s3.secret-access-key": SECRET, "s3.session-token": MEANT_FOR_NO_EYES});
    let table = json!({
        "config": {"s3.endpoint": store.server.url()},
        "storage-credentials": [
            {"prefix": "s3://lake/events", "config": keys("grantedId")},
            {"prefix": "s3://", "config": keys("forAnotherTable")},
        ],
    });
    let server = catalog(file, table);
    let token = format!("token={TOKEN}");
    let scratch = Scratch::new();
    assert_plans_as(
        &scratch,
        &plan(&server, "events", &[&token]),
        &iceberg_metadata(2),
    );
    for request in store.server.received() {
        assert!(
            request
                .header("authorization")
                .contains("Credential=grantedId/")
        );
    }
    for command in ["export", "plan", "tune --partitions 3"] {
        let output = run(
            &scratch,
            &format!("{command} {}", arguments(&server, "events", &[&token])),
        );
        assert!(!output.stdout.is_empty(), "{output:?}");
        for secret in [TOKEN, SECRET, MEANT_FOR_NO_EYES, "grantedId"] {
            assert_hides(&output, secret);
        }
    }
}

#[test]
fn the_users_own_keys_go_only_to_a_store_that_the_user_names() {
    let (store, file) = store_with_events();
    let server = catalog(file, json!({"config": {"s3.endpoint": store.server.url()}}));
    let token = format!("token={TOKEN}");
    let secret = format!("s3.secret-access-key={SECRET}");
    let own = [token.as_str(), "s3.access-key-id=own", &secret];
    plan(&server, "events", &own)
        .fails(2, "give that address as spark.sql.catalog.prod.s3.endpoint");
    assert_eq!(store.server.requests(), 0);

    let endpoint = format!("s3.endpoint={}", store.server.url());
    let planned = plan(&server, "events", &[&own[..], &[&endpoint]].concat());
    assert_plans_as(&Scratch::new(), &planned, &iceberg_metadata(2));
}

#[test]
fn requests_are_signed_where_the_settings_say_so() {
    let server = catalog(&iceberg_metadata(2), json!({}));
    let signing = [
        "rest.auth.type=sigv4",
        "rest.signing-name=s3tables",
        "rest.signing-region=eu-west-2",
    ];
    let keys = [
        ("AWS_ACCESS_KEY_ID", "own".to_owned()),
        ("AWS_SECRET_ACCESS_KEY", SECRET.to_owned()),
    ];
    run_with(
        &Scratch::new(),
        &keys,
        &format!("plan {}", arguments(&server, "events", &signing)),
    )
    .fails(2, "401");
    assert!(
        server.received()[0]
            .header("authorization")
            .contains("/eu-west-2/s3tables/aws4_request")
    );
}
