//! A log holds secrets, and is not to be trusted.

use super::samples::{job, short_log, write_log};
use crate::support::terminal::Terminal;

const SECRET: &str = "hunter2";

fn with_properties(log: &str, properties: &str) -> String {
    let mut log = log.to_owned();
    for map in [
        "Spark Properties",
        "Hadoop Properties",
        "modifiedConfigs",
        "Properties",
    ] {
        let start = format!("\"{map}\":{{\"");
        log = log.replace(&start, &format!("\"{map}\":{{{properties},\""));
    }
    log
}

#[test]
fn secrets_reach_no_output() {
    let scratch = job("4.3");
    let properties = [
        "spark.hadoop.fs.s3a.secret.key",
        "fs.s3a.access.key",
        "spark.executorEnv.DB",
        "spark.sql.catalog.lake.credential",
        "spark.sql.catalog.lake.warehouse",
        "spark.sql.files.maxPartitionByte",
    ]
    .map(|key| format!("\"{key}\":\"{SECRET}\""));
    let log = with_properties(&short_log(), &properties.join(","));
    write_log(
        &scratch,
        &log.replace("local[2,2]", &format!("k8s://{SECRET}")),
    );
    for arguments in [
        "scans log",
        "scans log --format json",
        "plan --event-log log",
        "plan --event-log log --format json",
        "plan --event-log log --format csv",
        "tune --event-log log --partitions 3",
        "tune --event-log log --format json",
    ] {
        let run = scratch.run(arguments);
        assert_eq!(run.status, 0, "{run:?}");
        assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
    }
    let mut terminal = Terminal::explore(&scratch.path(""), "--event-log log", 120, 60);
    terminal
        .sees("Task time")
        .press("\r")
        .sees("With these settings")
        .press("o")
        .sees("event log")
        .press("y")
        .sees("SparkSession");
    assert_eq!(terminal.press("q").status(), 0);
    assert!(!terminal.output().contains(SECRET));

    // The parser of JSON would quote the value.
    write_log(
        &scratch,
        &log.replace(
            "\"Total Cores\":2",
            &format!("\"Total Cores\":\"{SECRET}\""),
        ),
    );
    let run = scratch.run("scans log");
    run.fails(2, "\"Total Cores\" is damaged");
    assert!(!run.stderr.contains(SECRET));
}

#[cfg(feature = "network")]
#[test]
fn a_store_is_contacted_only_when_asked_and_never_where_the_log_says() {
    use super::samples::LONG_NAME;
    use crate::support::Run;
    use crate::support::cloud::MockStore;

    let scratch = job("4.3");
    let store = MockStore::s3();
    let other = MockStore::s3();
    let folder = format!("{LONG_NAME}-0");
    store.put_folder(&folder, &scratch.path(&format!("data/{folder}")));
    let endpoints = ["spark.hadoop.fs.s3a.endpoint", "fs.s3a.endpoint"]
        .map(|key| format!("\"{key}\":\"{}\"", other.server.url()));
    let log = with_properties(&short_log(), &endpoints.join(","))
        .replace("file:/data/", &format!("s3a://key:{SECRET}@lake/"));
    scratch.write("log", &log);
    let run = |arguments: &str| {
        let run = Run::of(store.configure(&mut scratch.command(arguments)), b"");
        assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
        run
    };

    run("scans log").prints("unreachable: ").prints("6 tasks");
    run("plan --event-log log").fails(2, "add --scan 1");
    assert_eq!(store.server.requests(), 0);
    run("scans log --all").prints("same: ");
    run("plan --event-log log --scan 1").prints("read.csv 6 partitions");

    store.put("logs/eventlog_v2_app/events_1_app", log);
    run("scans s3a://lake/logs/eventlog_v2_app --scan 1").prints("same: ");
    assert_eq!(other.server.requests(), 0);
}

#[cfg(feature = "network")]
#[test]
fn spark_defaults_give_a_logs_store_and_none_of_its_plan() {
    use super::samples::LONG_NAME;
    use crate::support::Run;
    use crate::support::cloud::MockStore;

    let scratch = job("4.3");
    let store = MockStore::s3();
    let in_variables = MockStore::s3();
    let folder = format!("{LONG_NAME}-0");
    store.put_folder(&folder, &scratch.path(&format!("data/{folder}")));
    scratch.write("log", short_log().replace("file:/data/", "s3a://lake/"));
    let defaults = format!(
        "spark.hadoop.fs.s3a.endpoint {}\nspark.sql.files.maxPartitionNum 1\n",
        store.server.url()
    );
    scratch.write("conf/spark-defaults.conf", defaults);
    for (arguments, answer) in [
        ("scans log --all", "same: "),
        ("plan --event-log log --scan 1", "read.csv 6 partitions"),
    ] {
        let mut command = scratch.command(arguments);
        let command = in_variables.configure(&mut command);
        Run::of(command.env("SPARK_CONF_DIR", "conf"), b"").prints(answer);
    }
    assert_eq!(in_variables.server.requests(), 0);
}
