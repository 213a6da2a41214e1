//! A refusal gives the service's own reason, and blames the credentials only if they are bad.

use serde_json::json;

use super::session::Session;
use crate::support::cloud::{Fault, MockStore, Reply, SECRET};

fn xml(code: &str, message: &str) -> String {
    format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>")
}

#[test]
fn each_cloud_is_quoted() {
    let of_gcs = json!({"error": {"code": 403, "message": "The billing account is closed", "errors": [{"reason": "accountDisabled"}]}});
    let of_data_lake = json!({"error": {"code": "AuthorizationPermissionMismatch", "message": "Not with this permission.\nRequestId:1"}});
    for (store, status, body, reason) in [
        (
            MockStore::s3(),
            403,
            xml("AccessDenied", "No policy allows &quot;s3:ListBucket&quot;"),
            "AccessDenied: No policy allows \"s3:ListBucket\"",
        ),
        (
            MockStore::s3(),
            403,
            xml("AccessDenied", "Access Denied"),
            "AccessDenied",
        ),
        (
            MockStore::s3(),
            403,
            xml("RequestTimeTooSkewed", ""),
            "RequestTimeTooSkewed",
        ),
        (
            MockStore::s3(),
            403,
            xml("SignatureDoesNotMatch", ""),
            "SignatureDoesNotMatch; check the credentials",
        ),
        (
            MockStore::gcs(),
            403,
            of_gcs.to_string(),
            "accountDisabled: The billing account is closed",
        ),
        (
            MockStore::gcs(),
            401,
            String::new(),
            "Unauthorized; check the credentials",
        ),
        (
            MockStore::azure(),
            403,
            of_data_lake.to_string(),
            "AuthorizationPermissionMismatch: Not with this permission",
        ),
    ] {
        store
            .server
            .keep_failing(Fault::Reply(Reply::new(status, body)));
        let error = store.connect().list("/data", "").unwrap_err().to_string();
        assert!(
            error.ends_with(&format!("answered {status} {reason}")),
            "{error}"
        );
    }
}

#[test]
fn a_reason_that_repeats_the_requests_secret_is_shown_without_it() {
    let flags = "$KEY.s3a.access.key=a $KEY.s3a.secret.key=b $KEY.s3a.session.token=$SECRET $KEY.azure.sas.fixed.token=sig=$SECRET";
    for store in [MockStore::s3(), MockStore::gcs(), MockStore::azure()] {
        let echo = Reply::new(403, xml("Odd", &format!("{SECRET} is old")));
        store.server.keep_failing(Fault::Reply(echo));
        Session::logged_in(store).fails(flags, "Odd: REDACTED is old");
    }
}
