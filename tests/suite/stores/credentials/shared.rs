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

#[test]
fn a_key_that_cannot_be_followed_is_refused_by_name_until_it_is_emptied() {
    let [s3, gcs, azure] =
        [MockStore::s3(), MockStore::gcs(), MockStore::azure()].map(Session::logged_in);
    for (session, key) in [
        (&s3, "s3a.accesspoint.arn"),
        (&s3, "s3a.delegation.token.binding"),
        (&s3, "s3a.security.credential.provider.path"),
        (&gcs, "gs.auth.type"),
        (&gcs, "gs.auth.access.token.provider.impl"),
        (&gcs, "gs.auth.impersonation.service.account.for.user.me"),
        (
            &azure,
            "azure.account.auth.type.invented.dfs.core.windows.net",
        ),
        (&azure, "azure.account.keyprovider"),
        (&azure, "azure.account.oauth.provider.type"),
        (&azure, "azure.sas.token.provider.type"),
    ] {
        session.fails(
            &format!("$KEY.{key}=Custom"),
            &format!("cannot follow fs.{key}."),
        );
        session.plans(&format!("$KEY.{key}=Custom $KEY.{key}="));
    }
}
