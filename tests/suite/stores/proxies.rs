//! Which requests go to a proxy. The session's issuer plays it, and refuses them.

use super::session::Session;
use super::tls::{HEARD, trusting_session};
use crate::support::cloud::MockStore;

const REFUSED: &str = "the proxy refuses to connect";

#[test]
fn https_takes_the_proxy_of_the_variables_unless_it_is_exempt() {
    let mut session = trusting_session();
    let server = session.variables["AWS_ENDPOINT_URL"].replace("https://", "");
    let unused = session.store.server.url();
    let usual = session.variables.clone();
    for (variables, outcome) in [
        (
            [("HTTPS_PROXY", "$ISSUER"), ("ALL_PROXY", &*unused)],
            REFUSED,
        ),
        (
            [("https_proxy", "$ISSUER"), ("HTTPS_PROXY", &unused)],
            REFUSED,
        ),
        ([("HTTPS_PROXY", ""), ("all_proxy", "$ISSUER")], REFUSED),
        (
            [
                ("HTTPS_PROXY", "$ISSUER"),
                ("NO_PROXY", "127.0.0.1:1,a.example"),
            ],
            REFUSED,
        ),
        (
            [("HTTP_PROXY", "$ISSUER"), ("http_proxy", "$ISSUER")],
            HEARD,
        ),
        ([("HTTPS_PROXY", "$ISSUER"), ("NO_PROXY", &server)], HEARD),
        (
            [
                ("HTTPS_PROXY", "$ISSUER"),
                ("no_proxy", "a.example, 127.0.0.0/8"),
            ],
            HEARD,
        ),
        ([("HTTPS_PROXY", "$ISSUER"), ("NO_PROXY", "*")], HEARD),
    ] {
        session.variables.clone_from(&usual);
        for (name, value) in variables {
            session.set(name, value);
        }
        session.fails("", outcome);
    }
    assert_eq!(session.store.server.requests(), 0);
    assert_eq!(session.issuer.received()[0].path, server);
}

#[test]
fn a_proxy_gets_its_login_and_no_error_shows_it() {
    let mut session = trusting_session();
    session.set(
        "HTTPS_PROXY",
        &session.issuer.url().replace("//", "//me:$SECRET@"),
    );
    session.fails("", REFUSED);
    let asked = &session.issuer.received()[0];
    assert!(asked.header("proxy-authorization").starts_with("Basic "));
    session.set("HTTPS_PROXY", "ftp://me:$SECRET@127.0.0.1");
    session.fails("", "HTTPS_PROXY does not give a proxy");
}

#[test]
fn plain_http_takes_no_proxy_from_the_variables() {
    let mut session = Session::logged_in(MockStore::s3());
    for name in ["http_proxy", "https_proxy", "all_proxy"] {
        session.set(name, "$ISSUER");
    }
    session.plans("");
    assert_eq!(session.issuer.requests(), 0);
}

#[test]
fn a_stores_own_proxy_outranks_the_variables_and_takes_plain_http_too() {
    for store in [MockStore::s3(), MockStore::gcs()] {
        let mut session = Session::logged_in(store);
        session.set("NO_PROXY", "*");
        let url = session.issuer.url();
        let port = url.rsplit(':').next().unwrap();
        let flags = format!(
            "$KEY.s3a.proxy.host=127.0.0.1 $KEY.s3a.bucket.lake.proxy.port={port} $KEY.gs.proxy.address=127.0.0.1:{port} \
             $KEY.s3a.proxy.username=a $KEY.gs.proxy.username=a"
        );
        session.fails(&flags, "password must be given together");
        session.fails(
            &(flags + " $KEY.s3a.proxy.password=%41@ $KEY.gs.proxy.password=%41@"),
            "answered 404",
        );
        let asked = &session.issuer.received()[0];
        assert!(asked.path.starts_with(&session.store.server.url()));
        // `a:%41@`
        assert_eq!(asked.header("proxy-authorization"), "Basic YTolNDFA");
        assert_eq!(session.store.server.requests(), 0);
    }
}
