//! Listing a store that takes 100 ms to answer, against the fastest tools that only list, and tables on it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::measure::{paired, run};
use crate::support::BINARY;
use crate::support::cloud::{MockStore, SECRET};
use crate::{delta, iceberg};

const KEYS: u64 = 100_000;
const FOLDERS: u64 = 200;
const LATENCY: Duration = Duration::from_millis(100);
const PLAN: &str = "plan s3a://lake/t --cores 2 --no-records";

pub fn measure() {
    let spark_name = |number| format!("part-{number:05}-5f0c2a7e-9d41-4b6a-c000.snappy.parquet");
    let random_name =
        |number: u64| format!("{:016x}.json", number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let in_folder = |number| {
        let name = spark_name(number / FOLDERS);
        format!("day={:03}/{name}", number % FOLDERS)
    };
    against(
        "one folder of Spark's names",
        &Peer::S5cmd,
        &lake(spark_name),
    );
    against(
        "one folder of random names",
        &Peer::S5cmd,
        &lake(random_name),
    );
    against("200 folders", &Peer::Rclone, &lake(in_folder));
    #[cfg(feature = "network")]
    {
        against(
            "one folder, over TLS",
            &Peer::S5cmd,
            &over_tls(lake(spark_name)),
        );
        against(
            "200 folders, over TLS",
            &Peer::Rclone,
            &over_tls(lake(in_folder)),
        );
    }
    many_datasets();
    tables();
}

fn on_store(arguments: &str, mock: &MockStore) -> Command {
    let mut command = Command::new(BINARY);
    mock.configure(command.args(arguments.split(' ')));
    command
}

fn many_datasets() {
    const DATASETS: u64 = 200;
    let in_dataset = |number| {
        let dataset = number % DATASETS;
        let day = number / DATASETS % 5;
        format!(
            "team_{}/events_{dataset}/day={day}/{number}.json",
            dataset % 10
        )
    };
    let mock = lake(in_dataset);
    paired(
        "plan of a lake of 200 datasets with 100,000 keys",
        Peer::Rclone.name(),
        || run(&mut on_store("plan s3a://lake/t", &mock)),
        || run(&mut Peer::Rclone.command(&mock)),
    );
}

/// A table's log is read in steps, each of which waits for the one before.
fn tables() {
    const FILES: u64 = 5_000;
    for (format, table) in [
        ("Delta", delta::table(FILES)),
        ("Iceberg", iceberg::table(FILES)),
    ] {
        let mock = MockStore::s3();
        mock.put_folder("t", &table);
        mock.server.set_latency(LATENCY);
        for command in ["plan", "tune --size 256m"] {
            let arguments = format!("{command} s3a://lake/t --cores 2");
            let before = mock.server.requests();
            run(&mut on_store(&arguments, &mock));
            let requests = mock.server.requests() - before;
            paired(
                &format!("{command}, 5,000 files of {format} on a store, {requests} requests"),
                "the latency of one request",
                || run(&mut on_store(&arguments, &mock)),
                || LATENCY.as_secs_f64(),
            );
        }
    }
}

fn lake(name_of: impl Fn(u64) -> String) -> MockStore {
    let mock = MockStore::s3();
    for number in 0..KEYS {
        mock.put_sized(&format!("t/{}", name_of(number)), 1 << 20);
    }
    mock.server.set_latency(LATENCY);
    mock
}

/// Each connection then costs a handshake, and each page its decryption.
#[cfg(feature = "network")]
fn over_tls(mut mock: MockStore) -> MockStore {
    use crate::support::cloud::{CERTIFICATE_FILE, tls};

    mock.server.encrypt(tls);
    mock.variables.push(("AWS_ENDPOINT_URL", mock.server.url()));
    mock.variables
        .push(("SSL_CERT_FILE", CERTIFICATE_FILE.to_owned()));
    mock
}

fn against(shape: &str, peer: &Peer, mock: &MockStore) {
    let plan = || on_store(PLAN, mock);
    let output = plan().args(["--format", "json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["files"], KEYS);
    let listed = peer.command(mock).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&listed).lines().count() as u64 >= KEYS);
    paired(
        &format!(
            "plan of 100,000 keys in {shape}, {} requests",
            report["requests"]
        ),
        peer.name(),
        || run(&mut plan()),
        || run(&mut peer.command(mock)),
    );
}

enum Peer {
    S5cmd,
    Rclone,
}

impl Peer {
    fn name(&self) -> &'static str {
        match self {
            Self::S5cmd => "s5cmd ls",
            Self::Rclone => "rclone lsf",
        }
    }

    fn command(&self, mock: &MockStore) -> Command {
        let endpoint = mock.server.url();
        let (program, arguments) = match self {
            Self::S5cmd => (
                "s5cmd",
                format!("--endpoint-url {endpoint} ls s3://lake/t/"),
            ),
            Self::Rclone => (
                "rclone",
                format!(
                    "lsf -R --disable ListR --checkers 16 --config /dev/null --s3-provider Other --s3-list-version 2 \
                     --s3-endpoint {endpoint} --s3-access-key-id invented --s3-secret-access-key {SECRET} :s3:lake/t/"
                ),
            ),
        };
        let mut command = Command::new(installed(program));
        mock.configure(command.args(arguments.split(' ')))
            .env("AWS_REGION", "us-east-1")
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }
}

fn installed(program: &str) -> PathBuf {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(program);
    let path = prefix.join("bin").join(program);
    if !path.exists() {
        run(Command::new("micromamba")
            .args([
                "create",
                "--quiet",
                "--yes",
                "--channel",
                "conda-forge",
                program,
            ])
            .arg("--prefix")
            .arg(&prefix));
    }
    path
}
