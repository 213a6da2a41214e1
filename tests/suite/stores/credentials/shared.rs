//! What holds for all three clouds.

use crate::stores::session::Session;
use crate::support::cloud::{MockStore, Reply};

fn sessions() -> [Session; 3] {
    [MockStore::s3(), MockStore::gcs(), MockStore::azure()]
        .map(|store| Session::new(store, |_| Reply::new(404, "")))
}

#[test]
fn with_none_the_ways_are_named_and_nothing_is_asked() {
    for mut session in sessions() {
        session.set("AWS_CONTAINER_CREDENTIALS_FULL_URI", "$ISSUER/container");
        session.set("IDENTITY_ENDPOINT", "$ISSUER/identity");
        session.set("IDENTITY_HEADER", "$SECRET");
        session.fails("", "Add --instance-credentials on a machine in");
        assert_eq!(
            session.issuer.requests() + session.store.server.requests(),
            0
        );
    }
}

#[test]
fn anonymous_sends_none_although_there_are_some() {
    for store in [MockStore::s3(), MockStore::gcs(), MockStore::azure()] {
        let session = Session::logged_in(store);
        assert_ne!(session.plans("").header("authorization"), "");
        assert_eq!(session.plans("--anonymous").header("authorization"), "");
    }
}

#[test]
fn hadoops_keys_can_ask_for_none() {
    let flags = "$KEY.gs.auth.type=UNAUTHENTICATED \
        $KEY.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider";
    for store in [MockStore::s3(), MockStore::gcs()] {
        assert_eq!(
            Session::logged_in(store)
                .plans(flags)
                .header("authorization"),
            ""
        );
    }
}
