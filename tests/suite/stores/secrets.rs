//! No secret reaches any output. `Session::run` checks that of every run.

use super::session::Session;
use crate::support::cloud::{Fault, MockStore, Reply, SECRET};
use crate::support::terminal::Terminal;
use crate::support::{BINARY, words};

const SECRET_KEYS: &str = "$KEY.s3a.access.key=invented $KEY.s3a.bucket.lake.secret.key=$SECRET \
    $KEY.s3a.session.token=$SECRET $KEY.s3a.path.style.access=true $KEY.s3a.endpoint.region=us-east-1 \
    $KEY.azure.sas.fixed.token=sig=$SECRET $KEY.gs.auth.client.secret=$SECRET";

fn sessions() -> [Session; 3] {
    [MockStore::s3(), MockStore::gcs(), MockStore::azure()].map(Session::logged_in)
}

#[test]
fn no_command_shows_a_secret_or_calls_its_key_idle() {
    for session in sessions() {
        for command in [
            "plan --show partitions,log",
            "plan --format json",
            "plan --format csv",
            "tune --api read.csv --partitions 2",
            "tune --api read.csv --partitions 2 --format json",
            "export",
        ] {
            let run = session.run(command, SECRET_KEYS);
            assert_eq!(run.status, 0, "{command}: {run:?}");
            assert!(!run.stdout.contains("no effect"), "{run:?}");
        }
    }
}

#[test]
fn no_error_shows_a_secret_although_the_server_repeats_it() {
    let echo = format!("<Error><Code>InvalidToken</Code><Token-0>{SECRET}</Token-0></Error>");
    for mut session in sessions() {
        session.set("SPLITSCOPE_TIMEOUT", "0.3");
        for fault in [
            Fault::Reply(Reply::new(403, echo.clone())),
            Fault::Reply(Reply::new(200, echo.clone())),
            Fault::Reply(Reply::new(200, format!(r#"{{"items": "{SECRET}"}}"#))),
            Fault::DropConnection,
        ] {
            session.store.server.keep_failing(fault);
            session.fails(SECRET_KEYS, &session.store.server.url());
        }
    }
}

#[test]
fn a_secret_that_is_malformed_or_misplaced_is_not_shown() {
    let [mut s3, mut gcs, azure] = sessions();
    s3.set("AWS_SESSION_TOKEN", "$SECRET\nmore");
    s3.fails("", "a character that HTTP does not allow");
    s3.set(
        "AWS_ENDPOINT_URL",
        &s3.store.server.url().replace("//", "//user:$SECRET@"),
    );
    s3.fails("", "with no user and no query");
    azure.fails("$KEY.azure.account.key=$SECRET!", "not base64");
    azure.fails(
        "'--conf=spark.hadoop.fs.azure.sas.fixed.token=sig= $SECRET'",
        "does not allow",
    );
    gcs.set("GOOGLE_OAUTH_ACCESS_TOKEN", "");
    gcs.set(
        "GOOGLE_APPLICATION_CREDENTIALS",
        r#"{"private_key": "$SECRET"}"#,
    );
    gcs.fails("", "GOOGLE_APPLICATION_CREDENTIALS cannot be read");
    gcs.write("key.json", r#"{"type": "$SECRET"}"#);
    gcs.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    gcs.fails("", "is not the JSON of a service account");
}

#[test]
fn the_explorer_shows_none_on_its_screen_in_its_snippet_or_in_its_last_command() {
    let session = Session::logged_in(MockStore::s3());
    let mut command = words("env -i TERM=xterm-256color");
    command.extend(
        session
            .variables
            .iter()
            .map(|(name, value)| format!("{name}={value}")),
    );
    command.push(BINARY.into());
    command.extend(words(&session.arguments("", SECRET_KEYS)));
    let mut terminal = Terminal::start(&session.home.path(""), command, 120, 40);
    terminal.sees("a.csv").press("y").settled();
    terminal.press("\x03");
    terminal.status();
    terminal.sees("splitscope plan s3a://lake/data");
    assert!(!terminal.output().contains(SECRET));
}
