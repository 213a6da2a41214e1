//! Secrets in URLs and in mistyped settings, all invented.

use crate::support::terminal::Terminal;
use crate::support::{BINARY, Scratch};

const SECRET: &str = "hunter2";
const KEY: &str = "spark.hadoop.fs.s3a.secret.key";

fn with_listing() -> Scratch {
    let scratch = Scratch::with(&[("a.csv", 1)]);
    let line = "-rw-rw-rw-   1 u g 10 2026-01-01 00:00 s3a://lake/logs/a.csv\n";
    scratch.write("listing", line);
    scratch
}

#[test]
fn a_mistyped_setting_is_refused_without_its_value() {
    let scratch = with_listing();
    for (mistake, cause) in [
        (format!("--conf '{KEY} {SECRET}'"), KEY),
        (format!("--conf '{KEY} {SECRET}=='"), KEY),
        (format!("--conf={KEY}:{SECRET}="), KEY),
        (format!("--conf {KEY} -{SECRET}"), KEY),
        (format!("--conf {KEY} = {SECRET}"), KEY),
        (format!("--conf {KEY}= {SECRET}"), KEY),
        (format!("--conf {KEY}= /{SECRET}"), KEY),
        (format!("--conf {KEY}=my {SECRET}"), KEY),
        (format!("--conf {SECRET}=="), "KEY=VALUE"),
        (format!("--option password:{SECRET}"), "KEY=VALUE"),
        (format!("--option user=me password={SECRET}"), "KEY=VALUE"),
        (format!("'--option password {SECRET}'"), "one word"),
        (format!("--conf{KEY}:{SECRET}"), "unexpected argument"),
    ] {
        for command in ["", "plan", "tune", "watch", "export", "scans"] {
            let run = scratch.run(&format!("{command} data {mistake}"));
            run.fails(2, cause);
            assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
        }
    }
}

#[test]
fn no_output_repeats_a_secret() {
    let scratch = with_listing();
    scratch.write("wrapped", format!("{KEY}\n{SECRET}\n"));
    let mut calls = vec![
        format!("data {KEY}={SECRET}"),
        format!("data --conf 'spark.sql.files.maxPartitionBytes=1m {KEY}={SECRET}'"),
        "data --properties-file wrapped".to_owned(),
    ];
    for url in [
        format!("s3a://id:{SECRET}@lake/logs"),
        format!("s3a://id:1/{SECRET},x@{SECRET}@lake/logs"),
        format!("s3a://id:x@{SECRET}/{SECRET}@lake/logs"),
        format!("s3a://lake/logs?X-Amz-Security-Token={SECRET}&X-Amz-Signature={SECRET}"),
        format!("s3a://lake/logs?a=1&sig={SECRET}&delegation={SECRET}&access_token={SECRET}"),
    ] {
        calls.extend([
            format!("--listing listing '{url}'"),
            format!("--listing '{url}'"),
            format!("data --properties-file '{url}'"),
            format!("data --cores '{url}'"),
            format!("data --api read.csv --option 'basePath={url}'"),
            format!("--listing listing --conf 'spark.hadoop.fs.defaultFS={url}'"),
        ]);
    }
    for call in calls {
        for command in [
            "plan",
            "plan --format json",
            "plan --format prometheus",
            "tune --partitions 2",
        ] {
            let run = scratch.run(&format!("{command} {call}"));
            assert!(!format!("{run:?}").contains(SECRET), "{call}: {run:?}");
        }
    }
}

#[test]
fn json_stays_valid_without_the_secrets_of_a_clause() {
    let clause = format!("url IN ('s3a://id:{SECRET}@lake', 'https://host/a?sig={SECRET}')");
    let report = with_listing().plan(&format!("data --where \"{clause}\""));
    assert_eq!(
        report["where"],
        clause.replace(SECRET, "REDACTED").replace("id:", "")
    );
    assert!(!report.to_string().contains(SECRET), "{report}");
}

#[test]
fn ordinary_names_stay_as_they_are() {
    let scratch = Scratch::new();
    for name in ["token=1", "get?access_token=1", "spark.key=1"] {
        scratch.file(name, 1);
        scratch
            .run(&format!("plan --conf {KEY}={SECRET} '{name}'"))
            .prints(&format!("{name}: 1 file"));
    }
    let url = "abfss://container@account.dfs.core.windows.net/d/me@example.org";
    let line = format!("-rw-rw-rw-   1 u g 10 2026-01-01 00:00 {url}\n");
    scratch.write("listing", line);
    scratch
        .run(&format!("plan --listing listing {url}"))
        .prints(url);
}

#[test]
fn the_explorer_shows_and_prints_no_keys_of_a_url() {
    let scratch = with_listing();
    let url = format!("s3a://id:{SECRET}@lake");
    let arguments = format!(
        "--listing listing {url}/logs --api read.csv --option basePath={url}/logs \
         --conf spark.hadoop.fs.defaultFS={url}"
    );
    let mut terminal = Terminal::explore(&scratch.path(""), &arguments, 200, 50);
    terminal.sees("a.csv").press("y").sees("SparkSession");
    assert_eq!(terminal.press("\x03").status(), 0);
    terminal.sees("basePath=s3a://lake/logs");
    assert!(!terminal.output().contains(SECRET));
}

#[test]
fn the_command_printed_on_quitting_keeps_the_endpoint_and_names_what_it_lacks() {
    let scratch = with_listing();
    let kept = [
        "--conf spark.hadoop.fs.s3a.endpoint=http://127.0.0.1:9",
        "--conf spark.hadoop.fs.s3a.bucket.lake.path.style.access=true",
        "--conf spark.hadoop.fs.s3a.assumed.role.arn=arn:aws:iam::1:role/r",
        "--conf spark.hadoop.dfs.namenode.http-address.lake.a=127.0.0.1:9",
        "--conf 'spark.hadoop.fs.s3a.session.token=${env.TOKEN}'",
        "--option header=true",
    ]
    .join(" ");
    let left_out = [
        KEY,
        "spark.hadoop.fs.gs.auth.service.account.json.keyfile",
        "spark.hadoop.fs.s3a.bucket.endpoint.secret.key",
        "spark.executorEnv.DB",
    ];
    let secrets = left_out
        .map(|key| format!("--conf {key}={SECRET}"))
        .join(" ");
    let arguments = format!("data {secrets} {kept}");
    let mut terminal = Terminal::explore(&scratch.path(""), &arguments, 400, 50);
    assert_eq!(terminal.sees("a.csv").press("q").status(), 0);
    terminal.sees(&format!("splitscope plan data {kept}"));
    terminal.sees("# Settings left out").sees_line(&left_out);
    assert!(!terminal.output().contains(SECRET));
}

#[test]
fn the_command_printed_on_quitting_names_the_variable_that_gave_the_endpoint() {
    let scratch = with_listing();
    let endpoint = "AWS_ENDPOINT_URL=http://127.0.0.1:9";
    let words = [
        "env",
        endpoint,
        BINARY,
        "s3a://lake/logs",
        "--listing",
        "listing",
    ];
    let words = words.map(str::to_owned).to_vec();
    let mut terminal = Terminal::start(&scratch.path(""), words, 200, 50);
    assert_eq!(terminal.sees("a.csv").press("q").status(), 0);
    terminal.sees_line(&["# Variables that it needs", "AWS_ENDPOINT_URL"]);
}
