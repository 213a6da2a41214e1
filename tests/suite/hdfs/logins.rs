//! Delegation tokens, Knox, and the settings that pick a user or a server.

use super::mock::{MockHdfs, exception};
use crate::support::cloud::{CERTIFICATE_FILE, Fault, Received, Reply, SECRET, Server, tls};
use crate::support::{Run, Scratch};

/// Hadoop 3.5's `Credentials` wrote these, in each of its formats. Each holds invented tokens: HDFS's for the name
/// services `other` and `lake`, and a key server's for `lake`.
const TOKEN_FILES: [&[u8]; 2] = [
    include_bytes!("tokens/writable.token"),
    include_bytes!("tokens/protobuf.token"),
];
/// As Hadoop's `encodeToUrlString` gives it, for `127.0.0.1:8020`.
const TOKEN_FOR_LOOPBACK: &str =
    "BGlpaWkRaW52ZW50ZWQtcGFzc3dvcmQSV0VCSERGUyBkZWxlZ2F0aW9uDjEyNy4wLjAuMTo4MDIw";

/// The same for HDFS's token for `lake`, whose identifier is too long for a length of one byte.
fn token_for_lake() -> String {
    let identifier = "aWlp".repeat(43);
    format!(
        "j4Jp{identifier}EWludmVudGVkLXBhc3N3b3JkFUhERlNfREVMRUdBVElPTl9UT0tFTgxoYS1oZGZzOmxha2U"
    )
}

fn cluster() -> MockHdfs {
    let hdfs = MockHdfs::new();
    hdfs.put("/d/a", "one\ntwo\n");
    hdfs
}

/// Counts the rows at a URL. `$KEY` stands for `--conf spark.hadoop`.
fn plan(scratch: &Scratch, arguments: &str, variables: &[(&str, &str)]) -> Run {
    let arguments = arguments.replace("$KEY", "--conf spark.hadoop");
    let mut command = scratch.command(&format!("plan {arguments} --api read.text --records"));
    command.env_clear().envs(variables.iter().copied());
    let run = Run::of(command.env("SSL_CERT_FILE", CERTIFICATE_FILE), b"");
    for secret in [SECRET, TOKEN_FOR_LOOPBACK, &token_for_lake()] {
        assert!(!format!("{run:?}").contains(secret), "{run:?}");
    }
    run
}

fn last_request(hdfs: &MockHdfs) -> Received {
    hdfs.name_node.received().pop().unwrap()
}

#[test]
fn of_a_token_file_only_the_cluster_s_own_token_is_sent() {
    let (hdfs, scratch) = (cluster(), Scratch::new());
    let url_of = |name: &str| {
        let address = hdfs.address();
        format!("hdfs://{name}/d $KEY.dfs.namenode.http-address.{name}={address}")
    };
    let variables = [("HADOOP_TOKEN_FILE_LOCATION", "token"), ("USER", "me")];
    for file in TOKEN_FILES {
        scratch.write("token", file);
        plan(&scratch, &url_of("lake"), &variables).prints("2 rows");
        assert_eq!(
            last_request(&hdfs).parameter("delegation"),
            token_for_lake()
        );
        assert_eq!(last_request(&hdfs).parameter("user.name"), "");

        plan(&scratch, &url_of("pond"), &variables).prints("2 rows");
        assert_eq!(last_request(&hdfs).parameter("delegation"), "");

        scratch.write("token", &file[..file.len() / 2]);
        plan(&scratch, &url_of("lake"), &variables)
            .fails(2, "HADOOP_TOKEN_FILE_LOCATION is not a token file");
    }
}

#[test]
fn a_token_as_text_is_sent_to_its_host_and_its_refusal_has_the_reason() {
    let (hdfs, scratch) = (cluster(), Scratch::new());
    let url = format!("webhdfs://{}/d", hdfs.address());
    let variables = [("HADOOP_TOKEN", TOKEN_FOR_LOOPBACK)];
    plan(&scratch, &url, &variables).prints("2 rows");
    assert_eq!(
        last_request(&hdfs).parameter("delegation"),
        TOKEN_FOR_LOOPBACK
    );

    let reason = format!("token {TOKEN_FOR_LOOPBACK} is expired");
    hdfs.name_node
        .keep_failing(Fault::Reply(exception(403, "InvalidToken", &reason)));
    plan(&scratch, &url, &variables).fails(2, "403 InvalidToken: token REDACTED is expired");
    plan(&scratch, &url, &[("HADOOP_TOKEN", SECRET)]).fails(2, "HADOOP_TOKEN is not a");
}

#[test]
fn knox_gets_the_login_at_its_own_path_and_no_other_server_does() {
    let (hdfs, scratch) = (cluster(), Scratch::new());
    // `etl:` and the secret, in base64.
    let login = "Basic ZXRsOmludmVudGVkU2VjcmV0Rm9yVGVzdHMwMA==";
    let name_node = hdfs.answers();
    let knox = Server::start(move |request| {
        if request.header("authorization") != login {
            return Reply::new(401, "").header("WWW-Authenticate", "BASIC realm=\"application\"");
        }
        let path = request.path.strip_prefix("/gateway/default").unwrap();
        if path == "/webhdfs/data/v1/webhdfs/v1/d/a" && request.parameter("_") == "sealed" {
            return Reply::new(200, "one\ntwo\n");
        }
        if request.parameter("op") == "OPEN" {
            let host = request.header("host");
            let to = format!("https://{host}/gateway/default/webhdfs/data/v1{path}?_=sealed");
            return Reply::new(307, "").header("Location", &to);
        }
        name_node(&Received {
            path: path.to_owned(),
            ..request.clone()
        })
    });
    knox.encrypt(tls);
    let url = knox.url().replace("https", "swebhdfs") + "/d";
    let gateway = knox.url() + "/gateway/default";
    let variables = |gateway, password| {
        [
            ("KNOX_WEBHDFS_URL", gateway),
            ("KNOX_WEBHDFS_USERNAME", "etl"),
            ("KNOX_WEBHDFS_PASSWORD", password),
        ]
    };
    let right = variables(&*gateway, SECRET);
    plan(&scratch, &url, &right).prints("2 rows");
    plan(&scratch, &url, &variables(&gateway, "wrong")).fails(2, "KNOX_WEBHDFS_PASSWORD");
    plan(&scratch, &url, &[]).fails(2, "set KNOX_WEBHDFS_URL");
    let plain = gateway.replace("https", "http");
    plan(&scratch, &url, &variables(&plain, SECRET)).fails(2, "must start with https://");

    // The same server, once as another cluster, and once as where a gateway redirects to.
    plan(&scratch, &format!("webhdfs://{}/d", hdfs.address()), &right).prints("2 rows");
    let name_node = hdfs.answers();
    let open_gateway = Server::start(name_node);
    open_gateway.encrypt(tls);
    let address = open_gateway.url();
    let url = address.replace("https", "swebhdfs") + "/d";
    plan(&scratch, &url, &variables(&address, SECRET)).prints("2 rows");
    let elsewhere = [hdfs.name_node.received(), hdfs.data_node.received()].concat();
    assert!(
        elsewhere
            .iter()
            .all(|request| request.header("authorization").is_empty())
    );
}

#[test]
fn a_setting_that_picks_a_user_or_a_server_is_followed_or_refused_by_name() {
    let (hdfs, scratch) = (cluster(), Scratch::new());
    let url = format!("webhdfs://{}/d", hdfs.address());
    for (key, rest) in [
        ("hadoop.security.authentication", "kerberos"),
        ("dfs.webhdfs.oauth2.enabled", "true"),
        ("dfs.client.failover.resolve-needed.127.0.0.1", "true"),
        (
            "fs.webhdfs.impl",
            "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme $KEY.fs.viewfs.mounttable.127.0.0.1.link./d=/e",
        ),
    ] {
        plan(&scratch, &format!("{url} $KEY.{key}={rest}"), &[]).fails(2, key);
    }
    assert_eq!(hdfs.name_node.requests(), 0);

    plan(
        &scratch,
        &url,
        &[("USER", "me"), ("HADOOP_PROXY_USER", "etl")],
    )
    .prints("2 rows");
    let request = last_request(&hdfs);
    assert_eq!(
        [request.parameter("user.name"), request.parameter("doas")],
        ["me", "etl"]
    );
}
