//! Every command and format on inputs of several shapes, each against a plain `plan` of the same input.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::measure::{paired, run, seconds, splitscope};
use crate::{delta, fixtures, iceberg};

const PLAN: &str = "plan --cores 64";
const COMMANDS: [&str; 9] = [
    "plan --cores 64 --format json",
    "plan --cores 64 --format csv",
    "plan --cores 64 --format markdown",
    "plan --cores 64 --show small-files",
    "plan --cores 64 --partition-by shop:20",
    "tune --cores 64 --size 256m",
    "tune --cores 64 --partitions 500",
    "tune --cores 64",
    "export",
];

pub fn measure() {
    for (shape, input) in [
        ("100 files", fixtures::flat(100)),
        ("50,000 folders of one file", fixtures::keyed(50_000)),
        ("20,000 Parquet files", fixtures::linked_parquet(20_000)),
        ("a Delta table of 200,000 files", delta::table(200_000)),
        ("an Iceberg table of 200,000 files", iceberg::table(200_000)),
    ] {
        let plan = || run(&mut splitscope(PLAN, &input));
        for command in COMMANDS {
            // CSV's notes go to standard error.
            let own = || run(splitscope(command, &input).stderr(Stdio::null()));
            paired(&format!("{command}, {shape}"), "plan", own, plan);
        }
        let name = format!("watch to its first line, {shape}");
        paired(&name, "plan", || first_line_of_watch(&input), plan);
    }
}

fn first_line_of_watch(input: &Path) -> f64 {
    let mut command = splitscope("watch --cores 64 --format json", input);
    let mut watch = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(watch.stdout.take().unwrap());
    let took = seconds(|| assert!(output.read_line(&mut String::new()).unwrap() > 0));
    watch.kill().unwrap();
    watch.wait().unwrap();
    took
}
