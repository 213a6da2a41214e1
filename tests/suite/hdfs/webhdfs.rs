//! Plans of files on a stand-in for HDFS. Every URL names a server on loopback.

use serde_json::{Value, json};
use splitscope::input::stores::{Access, connect};
use splitscope::spark::files::Location;
use splitscope::spark::settings::{Settings, SparkVersion};

use super::mock::{MockHdfs, OWNER, exception};
use super::site_files::site_file;
use crate::stores::contract;
use crate::support::cloud::{Fault, Reply, Server};
use crate::support::{Run, Scratch, counts, items};

fn run_in(scratch: &Scratch, user: &str, arguments: &str) -> Run {
    let mut command = scratch.command(arguments);
    command
        .env("HADOOP_CONF_DIR", scratch.path("conf"))
        .env("HADOOP_USER_NAME", user);
    Run::of(command.env("SPLITSCOPE_TIMEOUT", "10"), b"")
}

fn run(hdfs: &MockHdfs, arguments: &str) -> Run {
    let address = format!(
        "--conf spark.hadoop.dfs.namenode.http-address={}",
        hdfs.address()
    );
    run_in(&Scratch::new(), "guest", &format!("{arguments} {address}"))
}

fn plan(hdfs: &MockHdfs, path: &str, arguments: &str) -> Value {
    run(
        hdfs,
        &format!("plan 'hdfs://127.0.0.1:1{path}' --cores 1 --format json {arguments}"),
    )
    .json()
}

fn of_each_partition(report: &Value, field: &str) -> Value {
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    partitions
        .map(|partition| partition[field].clone())
        .collect()
}

/// Seven files of two blocks each.
fn logs() -> MockHdfs {
    let hdfs = MockHdfs::new();
    for name in ["a", "b", "c", "d", "e", "f g+h", "été"] {
        hdfs.put(&format!("/logs/{name}"), "1234567\n".repeat(256));
    }
    hdfs
}

/// Site files for the name service `lake`.
fn name_service(servers: [&Server; 2]) -> Scratch {
    let scratch = Scratch::new();
    let [first, second] = servers.map(|server| server.url().replace("http://", ""));
    scratch.write(
        "conf/core-site.xml",
        site_file(&[("fs.defaultFS", "hdfs://lake")]),
    );
    let keys = [
        ("dfs.ha.namenodes.lake", "a, b"),
        ("dfs.namenode.http-address.lake.a", &first),
        ("dfs.namenode.http-address.lake.b", &second),
    ];
    scratch.write("conf/hdfs-site.xml", site_file(&keys));
    scratch
}

fn standby() -> Reply {
    exception(
        403,
        "StandbyException",
        "Operation category READ is not supported in state standby",
    )
}

#[test]
fn every_page_is_listed_and_each_file_is_cut_at_its_own_blocks() {
    let hdfs = logs();
    let report = plan(&hdfs, "/logs", "--api textFile");
    assert_eq!(counts(&report), [Some(14)]);
    assert_eq!(hdfs.count_of("LISTSTATUS_BATCH"), 3);
    assert_eq!(
        of_each_partition(&report, "chunks")[0][0]["path"],
        "hdfs://127.0.0.1:1/logs/été"
    );
    let hosts = of_each_partition(&report, "hosts");
    assert_eq!(hosts[0], json!(["node1", "node2"]));
    assert_eq!(hosts[1], json!(["node2", "node3"]));
}

#[test]
fn a_dataframe_reader_asks_for_no_locations() {
    let hdfs = logs();
    let report = plan(&hdfs, "/logs", "--api read.text --records");
    assert_eq!(of_each_partition(&report, "records"), json!([7 * 256]));
    run(&hdfs, "plan hdfs://127.0.0.1:1/logs --api read.text").prints("· HDFS ·");
    assert_eq!(hdfs.count_of("GET_BLOCK_LOCATIONS"), 0);
}

#[test]
fn the_fsck_page_gives_the_same_plan_in_one_call() {
    let hdfs = logs();
    let folder = "/logs+#;delete=1";
    for name in ["a", "b"] {
        hdfs.put(&format!("{folder}/{name}"), [0; 3000]);
    }
    // Its last block is on a node that the NameNode no longer names.
    hdfs.put(&format!("{folder}/c"), [0; 4096]);
    let from_page = plan(&hdfs, folder, "--api textFile --fsck");
    assert_eq!(hdfs.count_of("GET_BLOCK_LOCATIONS"), 1);
    assert_eq!(
        from_page["plans"],
        plan(&hdfs, folder, "--api textFile")["plans"]
    );

    hdfs.put("/logs&delete=1/a", "a");
    let report = plan(&hdfs, "/logs&delete=1", "--api textFile --fsck");
    assert_eq!(counts(&report), [Some(1)]);

    let mut pages = hdfs.name_node.received();
    pages.retain(|request| request.path == "/fsck");
    assert_eq!(pages.len(), 1);
    let keys = pages[0].parameters.keys();
    assert!(keys.eq([
        "blocks",
        "files",
        "openforwrite",
        "path",
        "racks",
        "user.name"
    ]));
    assert_eq!(pages[0].parameter("path"), folder);
}

#[test]
fn a_corrupt_block_fails_the_job() {
    let hdfs = MockHdfs::new();
    hdfs.put("/logs/a", "corrupt");
    let run = run(&hdfs, "plan hdfs://127.0.0.1:1/logs --api textFile");
    assert_eq!(run.status, 1, "{run:?}");
}

#[test]
fn a_name_service_turns_to_its_active_name_node_and_stays_there() {
    let hdfs = logs();
    let other = Server::start(|_| standby());
    let scratch = name_service([&other, &hdfs.name_node]);
    let plan = |url: &str| {
        run_in(
            &scratch,
            OWNER,
            &format!("plan {url} --api textFile --min-partitions 1"),
        )
    };
    plan("hdfs://lake/logs").prints("textFile 14 partitions");
    assert!(other.requests() <= 2, "{:?}", other.received());

    other.stop();
    // For a moment neither is active.
    hdfs.name_node
        .inject([Fault::None, Fault::Reply(standby())]);
    plan("hdfs:///logs").prints("textFile 14 partitions");
    hdfs.name_node.keep_failing(Fault::Reply(standby()));
    let mut command = scratch.command("plan hdfs://lake/logs");
    command.env("HADOOP_CONF_DIR", scratch.path("conf"));
    Run::of(command.env("SPLITSCOPE_TIMEOUT", "0.3"), b"").fails(2, "no NameNode is active");
}

#[test]
fn a_failover_is_waited_for_longer_than_a_wrong_address() {
    let hdfs = logs();
    let other = Server::start(|_| standby());
    let scratch = name_service([&other, &hdfs.name_node]);
    // The waits between seven tries come to more than three seconds.
    hdfs.name_node.inject(vec![Fault::Reply(standby()); 7]);
    run_in(&scratch, OWNER, "plan hdfs://lake/logs/a --api read.text").prints("1 partition");
}

#[test]
fn a_dead_data_node_is_excluded_from_then_on() {
    let hdfs = logs();
    let dead = Server::start(|_| Reply::new(500, ""));
    dead.keep_failing(Fault::DropConnection);
    let dead_url = dead.url();
    let name_node = hdfs.answers();
    let front = Server::start(move |request| {
        let is_excluded = dead_url == format!("http://{}", request.parameter("excludedatanodes"));
        if request.parameter("op") != "OPEN" || is_excluded {
            return name_node(request);
        }
        Reply::new(307, "").header("Location", &format!("{dead_url}{}?op=OPEN", request.path))
    });
    let url = front.url().replace("http", "webhdfs");
    let plan = format!("plan {url}/logs/a --api read.text --records");
    run_in(&Scratch::new(), OWNER, &plan).prints("256 rows");
    assert_eq!(dead.requests(), 1);
}

#[test]
fn an_older_httpfs_has_no_block_locations_and_sends_the_bytes_itself() {
    let hdfs = MockHdfs::new();
    hdfs.put("/logs/a", "one\ntwo\n");
    let name_node = hdfs.answers();
    let httpfs = Server::start(move |request| match request.parameter("op") {
        "GET_BLOCK_LOCATIONS" => exception(400, "IllegalArgumentException", "Invalid Operation"),
        "OPEN" => {
            let offset: usize = request.parameter("offset").parse().unwrap();
            Reply::new(200, &"one\ntwo\n"[offset..])
                .header("Content-Type", "application/octet-stream")
        }
        _ => name_node(request),
    });
    let url = httpfs.url().replace("http", "webhdfs");
    let plan = format!("plan {url}/logs --api textFile,wholeTextFiles --records");
    run_in(&Scratch::new(), OWNER, &plan)
        .prints("simulated")
        .prints("2 rows");
}

#[test]
fn a_cluster_that_wants_kerberos_gets_the_command_to_pipe_in() {
    let hdfs = logs();
    let challenge = Reply::new(401, "<html>").header("WWW-Authenticate", "Negotiate");
    hdfs.name_node.keep_failing(Fault::Reply(challenge));
    run(&hdfs, "plan 'hdfs://127.0.0.1:1/my logs/*.txt'").fails(
        2,
        "hdfs fsck 'hdfs://127.0.0.1:1/my logs' -files -blocks -racks -openforwrite | splitscope --listing -",
    );
}

#[test]
fn the_user_is_the_one_that_hadoop_would_be() {
    let hdfs = MockHdfs::new();
    hdfs.put("/private/a", "a\n");
    let plan = format!("plan webhdfs://{}/private --api read.text", hdfs.address());
    run_in(&Scratch::new(), OWNER, &plan).prints("1 partition");
    run_in(&Scratch::new(), "guest", &plan).fails(2, "HADOOP_USER_NAME");
}

#[test]
fn a_page_that_cannot_be_had_is_an_error_and_no_smaller_plan() {
    let endless = json!({"DirectoryListing": {"partialListing": {"FileStatuses": {"FileStatus": []}}, "remainingEntries": 4}});
    for (reply, cause) in [
        (Reply::new(404, "<html>"), "answered 404"),
        (Reply::new(200, "<html>"), "not what WebHDFS sends"),
        (
            Reply::new(200, endless.to_string()),
            "do not come to an end",
        ),
    ] {
        let hdfs = logs();
        hdfs.name_node.inject([Fault::None, Fault::None]);
        hdfs.name_node.keep_failing(Fault::Reply(reply));
        run(&hdfs, "plan hdfs://127.0.0.1:1/logs --api textFile").fails(2, cause);
    }
}

#[test]
fn it_keeps_the_contract_of_every_store_and_sends_only_get() {
    let hdfs = MockHdfs::new();
    for (name, text) in contract::files() {
        hdfs.put(&format!("/contract/{name}"), text);
    }
    let location = Location::parse(&format!("webhdfs://{}", hdfs.address()));
    let access = Access::new(&Settings::new(SparkVersion::default(), 2));
    contract::check(&*connect(&location, &access).unwrap(), "/contract");
    let received = hdfs.name_node.received();
    assert!(received.iter().all(|request| request.method == "GET"));
}
