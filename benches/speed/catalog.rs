//! A plan of a table with many partitions in a real metastore, against a warm Spark. The target is a fifth of its time.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::fixtures::made;
use crate::measure::{paired, run};
use crate::spark::{Running, in_kit};
use crate::support::{BINARY, Scratch};

const DAYS: usize = 500;
const SHOPS: usize = 20;
/// Each with the partitions that it keeps.
const FILTERS: [(Option<&str>, usize); 2] =
    [(None, DAYS * SHOPS), (Some("day >= '0493'"), 7 * SHOPS)];

fn metastore(scratch: &Scratch) -> (Running, String) {
    let mut ask_spark = Command::new(in_kit("ask-spark"));
    let jars = ask_spark
        .env("ONLY_PRINT_JARS", "1")
        .output()
        .unwrap()
        .stdout;
    let mut java = Command::new("java");
    java.args(["-cp", String::from_utf8(jars).unwrap().trim()]);
    java.args([in_kit("hive/Metastore.java"), scratch.path("")]);
    let mut server = Running::start(java.stderr(Stdio::null()));
    let mut lines = std::iter::repeat_with(|| server.next_line());
    let port: u16 = lines.find_map(|line| line.parse().ok()).unwrap();
    (
        server,
        format!("spark.hadoop.hive.metastore.uris=thrift://127.0.0.1:{port}"),
    )
}

pub fn measure() {
    let folder = made(&format!("partitions-{}", DAYS * SHOPS), |root| {
        for number in 0..DAYS * SHOPS {
            let folder = root.join(format!("day={:04}/shop={}", number / SHOPS, number % SHOPS));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("part-00000.csv"), "1\n").unwrap();
        }
    });
    let scratch = Scratch::new();
    let (_server, uris) = metastore(&scratch);
    let mut spark = Running::spark(&["spark.sql.catalogImplementation=hive", &uris]);
    let create = format!(
        "CREATE TABLE orders (id BIGINT) USING csv PARTITIONED BY (day STRING, shop INT) LOCATION '{}'",
        folder.display()
    );
    spark.ask(&json!({ "sql": [create, "MSCK REPAIR TABLE orders"] }));

    for (filter, partitions) in FILTERS {
        // Spark would otherwise answer from its cache of files, and miss a new one.
        let mut question =
            json!({ "sql": ["REFRESH TABLE orders"], "api": "table", "table": "orders" });
        let plan = || {
            let mut command = Command::new(BINARY);
            command.args(["plan", "--table", "orders", "--conf", &uris]);
            command.args(filter.iter().flat_map(|filter| ["--where", filter]));
            command
        };
        if let Some(filter) = filter {
            question["where"] = json!(filter);
        }
        let report = plan()
            .args(["--format", "json", "--summary"])
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&report.stdout).unwrap();
        assert_eq!(report["files"], partitions);
        paired(
            &format!(
                "plan --table, {partitions} of {} partitions in a metastore",
                DAYS * SHOPS
            ),
            "a warm Spark",
            || run(&mut plan()),
            || spark.time(&question),
        );
    }
}
