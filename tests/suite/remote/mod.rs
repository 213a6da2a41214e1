//! URLs as PATH, on a mock of S3.

mod archives;
mod key_ranges;
mod live;
mod odd_keys;
mod odd_orders;
mod overwritten;
mod paths;
mod patience;
mod rights;
mod rows;

use std::process::Command;

use serde_json::Value;
use splitscope::input::{Source, SourceRequest, StatisticsWanted, StoreOptions};

use crate::support::cloud::MockStore;
use crate::support::columnar::{group, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{BINARY, Run, Scratch, items, words};

/// In seconds. It shortens the retries.
const SHORT_TIMEOUT: &str = "0.5";

fn lake(keys: &[(&str, u64)]) -> MockStore {
    let mock = MockStore::s3();
    for (key, size) in keys {
        mock.put_sized(key, *size);
    }
    mock
}

/// A Parquet file of 3 rows, which take so many bytes.
fn parquet(bytes: u64) -> Vec<u8> {
    let scratch = Scratch::new();
    write_parquet(scratch.path("file"), &[group(bytes, 3)]);
    std::fs::read(scratch.path("file")).unwrap()
}

fn command(mock: &MockStore, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    mock.configure(command.args(words(arguments)));
    command
}

fn run(mock: &MockStore, arguments: &str) -> Run {
    Run::of(&mut command(mock, arguments), b"")
}

fn plan(mock: &MockStore, arguments: &str) -> Value {
    run(mock, &format!("plan {arguments} --cores 2 --format json")).json()
}

fn source(mock: &MockStore, url: &str) -> Source {
    let request = SourceRequest {
        settings: &mock.settings(),
        readers: &[],
        statistics: StatisticsWanted::ForTheClause,
    };
    Source::open(&[url.to_owned()], &request, StoreOptions::default()).unwrap()
}

/// `variables` are each `NAME=VALUE`.
fn explore(mock: &MockStore, variables: &[String], arguments: &str) -> Terminal {
    let mut command = words("env -i TERM=xterm-256color");
    for (name, value) in &mock.variables {
        command.push(format!("{name}={value}"));
    }
    command.extend_from_slice(variables);
    command.push(BINARY.to_owned());
    command.extend(words(arguments));
    Terminal::start(&std::env::temp_dir(), command, 132, 40)
}

/// The files of the first plan, each once and in the order of their paths.
fn files_read(report: &Value) -> Vec<&str> {
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    let mut paths: Vec<&str> = chunks
        .map(|chunk| chunk["path"].as_str().unwrap())
        .collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// The severity of the first plan's finding of this kind.
fn finding<'a>(report: &'a Value, kind: &str) -> Option<&'a str> {
    let mut findings = items(&report["plans"][0]["findings"]).iter();
    findings.find(|finding| finding["kind"] == kind)?["severity"].as_str()
}
